use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::*;

const REGION: &str = "Mine.\n<!-- BEGIN perk docs-sync (generated — do not edit between these markers) -->\n<!-- END perk docs-sync -->\nAlso mine.\n";
const RUN: &str = ".perk/workflow/scratch/runs/01RUN";

fn doc(world: &World, name: &str, cue: &str, body: &str) {
    world.write(
        &format!("docs/learned/{name}.md"),
        format!("---\ntitle: T\nread_when: {cue}\ncluster: water\n---\n{body}\n"),
    );
}

fn corpus() -> World {
    let world = World::new();
    world.write(
        "docs/learned/clusters.yaml",
        "clusters:\n  - id: water\n    rollup: Pipes.\n  - id: idle\n    rollup: Nothing.\n",
    );
    world.write("docs/learned/index.md", REGION);
    world.write(".pi/APPEND_SYSTEM.md", REGION);
    world
}

fn dream_file(world: &World, name: &str) -> Value {
    serde_json::from_slice(
        world.files("docs/.dreamwalk").iter().find(|(path, _)| path.ends_with(&format!("/{name}"))).unwrap().1,
    )
    .unwrap()
}

#[test]
fn a_plain_folder_is_not_nagged_and_a_generated_index_is_left_alone() {
    let world = World::new();
    let index = "<!-- AUTO-GENERATED FILE - DO NOT EDIT -->\n- [b](b.md)\n- [x](x.md)\n";
    [("a", prose(1, 3)), ("b", prose(1, 3)), ("c", "See `never/seen.rs`.".into()), ("index", index.into())]
        .iter()
        .for_each(|(name, text)| world.write(&format!("docs/learned/{name}.md"), text));
    assert_eq!(world.json(&["check"])["findings"].as_array().unwrap().len(), 1);
    world.settle();
    assert_eq!(world.read("docs/learned/index.md"), index);
}

#[test]
fn every_finding_family_is_reported() {
    let world = corpus();
    world.write("src/pump.rs", "fn start() {}");
    doc(&world, "a/pointers", "Same cue", "`src/pump.rs::stop`, `src/none.rs`, [x](none.md) and `docs/none.md`.");
    doc(&world, "a/big", "same  cue", &format!("```rust\n{}```\n{}", "let x = 1;\n".repeat(10), prose(1, 300)));
    doc(&world, "a/hash", &format!("After #12 {}", "long ".repeat(50)), "x");
    doc(&world, "a/long", &"long ".repeat(50), "y");
    world.write("docs/learned/a/bare.md", "# Bare\n");
    let rules = world.json(&["check"])["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| text(&finding["rule"]).to_owned())
        .filter(|rule| rule != "duplicate")
        .sorted()
        .dedup()
        .join(" ");
    assert_eq!(
        rules,
        "broken-link citation-missing citation-symbol cluster-issue cue-hazard distillation duplicate-cue empty-cluster header-misread missing-frontmatter overlong-cue oversize-doc source-code-block stale-region"
    );
    world.dreams_of_no("prune");
    world.write("docs/learned/clusters.yaml", "clusters: []\n");
    assert_eq!(world.findings("registry-error").len(), 1);
}

#[test]
fn regions_are_rendered_as_perk_does_and_nothing_else_is_touched() {
    let world = corpus();
    doc(&world, "top", "Using a | b", "x");
    world.write("docs/learned/z/loose.md", "---\ntitle: L\nread_when: Loose\n---\n");
    world.settle();
    let table = "| Category | Doc | Cluster | When to read |\n|----------|-----|---------|-------------|\n| . | [top.md](./top.md) | water | Using a \\| b |\n| z | [loose.md](z/loose.md) |  | Loose |\n<!-- END";
    assert_eq!(world.read("docs/learned/index.md"), REGION.replace("<!-- END", table));
    assert_eq!(
        world.read(".pi/APPEND_SYSTEM.md"),
        REGION.replace(
            "<!-- END",
            "- **water** — Pipes. (./top)\n- **idle** — Nothing.\n- **z/loose** — Loose\n<!-- END"
        )
    );
    world.write("docs/learned/index.md", "- [a](a.md)\n- [b](b.md)\n");
    ["a", "b"].iter().for_each(|name| doc(&world, name, name, &prose(1, 3)));
    world.settle();
    assert!(!world.has("docs/learned/b.md") && world.read("docs/learned/index.md") == "- [a](a.md)\n- [b](b.md)\n");
}

#[test]
fn our_dream_is_recorded_in_perks_shapes_and_the_cap_is_silence() {
    let world = World::new();
    (0..244).for_each(|n| world.write(&format!("docs/learned/g/n{n:03}.md"), prose(n / 2, 2)));
    assert_eq!(world.dream().len(), 120);
    let (manifest, bundle) = (dream_file(&world, "dream-manifest.json"), dream_file(&world, "dream-analyses.json"));
    assert_eq!((&manifest["lanes"][30]["id"], &manifest["doc_count"]), (&json!("g-31"), &json!(244)));
    let row = &bundle["lanes"][0]["report"]["docs"][1];
    assert_eq!([&row["disposition"], &row["merge_target"]], ["merge-into", "docs/learned/g/n000.md"]);
    assert_eq!(
        bundle["reducers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|report| (report["stances"].as_array().unwrap().len(), report["stances_omitted"].as_u64().unwrap()))
            .collect_vec(),
        [(120, 2); 3]
    );
    has!(world.ok(&["report"]), "## Dispositions", "preservation did not endorse it", "120 files deleted");
}

/// Each doc's name, disposition, merge target and the three stances: `y`, `n` or silence.
const ROWS: [(&str, &str, &str, &str); 9] = [
    ("copy", "merge-into", "kept", "yy-"),
    ("kept", "keep", "", "---"),
    ("old", "retire", "", "yyy"),
    ("into-old", "merge-into", "old", "yy-"),
    ("this", "merge-into", "that", "yy-"),
    ("that", "merge-into", "this", "yy-"),
    ("quiet", "retire", "", "y-y"),
    ("fought", "merge-into", "kept", "yyn"),
    ("wordy", "revise", "", "--n"),
];

fn perk_run(change: impl Fn(&mut Value)) -> World {
    let world = corpus();
    let path = |name: &str| format!("docs/learned/{name}.md");
    ROWS.iter()
        .zip(0..)
        .for_each(|((name, ..), seed)| doc(&world, name, name, &format!("{}See [old](old.md).", prose(seed, 2))));
    let mut bundle = json!({"schema_version": "1", "commit_sha": world.commit("Docs"), "registry_mode": "clusters", "doc_count": 9, "total_bytes": 1});
    let mut manifest = bundle.clone();
    manifest["lanes"] =
        json!([{"id": "water-1", "docs": ROWS.map(|(name, ..)| json!({"path": path(name), "bytes": 1}))}]);
    let docs = ROWS.map(|(name, disposition, target, _)| json!({"path": path(name), "disposition": disposition, "merge_target": (!target.is_empty()).then(|| path(target)), "rationale": "Why.", "preserve": ["Seedlings need shade cloth in July."], "evidence_checked": [], "confidence": "medium"}));
    let stances = |at: usize| {
        ROWS.iter().filter(|row| &row.3[at..=at] != "-").map(|row| json!({"doc": path(row.0), "disposition": row.1, "stance": if &row.3[at..=at] == "y" { "endorse" } else { "challenge" }, "reason": "So.", "evidence_checked": []})).collect_vec()
    };
    let angles = ["consolidation-preservation", "currency-accuracy", "knowledge-architecture"].into_iter().enumerate();
    bundle["manifest_digest"] = json!(format!("sha256:{}", sha256(manifest.to_string())));
    bundle["lanes"] = json!([{"lane": "water-1", "report": {"docs": docs, "overlap_signals": [], "harvest_followups": [{"title": "Add a test", "pointer": "x", "evidence": "y"}], "uncertainties": ["Unsure."], "overlap_signals_omitted": 0, "harvest_followups_omitted": 0, "uncertainties_omitted": 0}}]);
    bundle["reducers"] = angles.map(|(at, angle)| json!({"angle": angle, "stances": stances(at), "angle_findings": [], "uncertainties": [], "stances_omitted": 0, "angle_findings_omitted": 0, "uncertainties_omitted": 0})).collect();
    change(&mut bundle);
    world.write(&format!("{RUN}/dream-manifest.json"), manifest.to_string());
    world.write(&format!("{RUN}/dream-analyses.json"), bundle.to_string());
    world
}

#[test]
fn a_perk_run_is_gated_and_given_real_edits() {
    let world = perk_run(|_| ());
    assert_eq!(
        actions(&world.waiting()),
        ["prune", "merge", "revise", "revise", "revise", "revise", "revise", "revise"]
    );
    has!(
        world.ok(&["report"]),
        "would each be merged into the other",
        "old.md is itself to be pruned",
        "currency did not endorse",
        "architecture challenged",
        "Add a test",
        "Unsure."
    );
    has!(world.shown("merge")["lost"], "shade cloth");
    let run = world.files(".perk");
    world.accept("prune");
    world.accept("merge");
    has!(world.read("docs/learned/kept.md"), prose(0, 2), "See old.");
    lacks!(world.read("docs/learned/index.md"), "copy.md", "[old.md]");
    assert_eq!(world.files(".perk"), run);
    world.append("docs/learned/wordy.md", "Since.\n");
    assert_eq!(world.waiting().iter().filter(|proposal| proposal["state"] == "outdated").count(), 1);
}

#[test]
fn a_bundle_without_reducers_endorses_nothing_and_a_bad_digest_is_refused() {
    let unfinished = perk_run(|bundle| {
        bundle.as_object_mut().unwrap().retain(|key, _| key != "reducers" && key != "manifest_digest")
    });
    assert_eq!(actions(&unfinished.waiting()), ["revise"; 8]);
    let list = perk_run(|bundle| bundle["manifest_digest"] = json!("0".repeat(64))).json(&["list"]);
    has!(list["problems"], "manifest_digest");
    assert_eq!(list["proposals"], json!([]));
}

#[test]
fn an_odd_corpus_is_listed_as_perk_lists_it() {
    let world = World::new();
    world.write("docs/learned/index.md", REGION);
    let docs = [
        (".drafts/a.md", "---\ntitle: T\nread_when: Hidden\n---\n"),
        ("node_modules/b.md", "---\ntitle: T\nread_when: Vendored\n---\n"),
        ("x/C.MD", "---\ntitle: T\nread_when: Skipped\n---\n"),
        ("x/bom.md", "\u{feff}---\ntitle: T\nread_when: Unread\n---\n"),
        ("x/date.md", "---\ntitle: 2026-01-05\nread_when: Unread\n---\n"),
        ("x/quoted.md", "---\ntitle: \"2026-01-05\"\nread_when: \"First\"\nread_when: \"Quoted\"\n---\n"),
        ("x/space.md", "--- \ntitle: T\nread_when: Unread\n---\n"),
        ("x/twice.md", "---\ntitle: T\nread_when: First\nread_when: Last\n---\n"),
    ];
    docs.iter().for_each(|(name, text)| world.write(&format!("docs/learned/{name}"), text));
    world.ok(&["dream", "--rule", "stale-region"]);
    world.accept("reindex");
    let index = world.read("docs/learned/index.md");
    let rows =
        index.lines().filter(|line| line.contains("](")).map(|row| row.split_once("](").unwrap().1).collect_vec();
    let expected = [
        ".drafts/a.md) | Hidden |",
        "node_modules/b.md) | Vendored |",
        "x/bom.md) |  |",
        "x/date.md) |  |",
        "x/quoted.md) | Quoted |",
        "x/space.md) |  |",
        "x/twice.md) | Last |",
    ];
    assert_eq!(rows, expected);
}
