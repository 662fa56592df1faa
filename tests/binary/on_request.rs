//! Faults that an ordinary dream only reports, and that `--rule` still mends.

use crate::support::scenario::Scenario;
use crate::support::*;

const CODE_THAT_WENT: &str = "
%% write kiln.py
def warm_slowly(): pass
def hold_heat(): pass
def cool_down(): pass
%% commit Start
%% write kiln.py
class Kiln: pass
%% commit Fire in one go
";

const MADE_LONG: &str = "
%% repeat 30 append .claude/memory/firing.md
Shelf {n} takes the tall jugs and the widest of the bowls.
";

fn stale_note_listed_as(path: &str, hook: &str) -> String {
    let firing = note("firing", "Thick pots need `warm_slowly` first. Thin ones dry in a day.");
    let index = format!("%% write {MEMORY}/MEMORY.md\n- [Firing]({path}) — {hook}");
    format!("{CODE_THAT_WENT}{index}\n%% write {MEMORY}/{path}\n{firing}")
}

fn proposes(scenario: &str, rule: &str, flags: &[&str]) -> bool {
    let scenario = Scenario::play(&format!("A case.\n\n{scenario}"), flags);
    assert!(!scenario.world.findings(rule).is_empty(), "`{rule}` found nothing");
    scenario.dream();
    scenario.world.waiting().iter().any(|proposal| proposal["rule"] == rule)
}

#[track_caller]
fn is_mended_only_on_request(rule: &str, scenario: &str) {
    assert!(!proposes(scenario, rule, &[]), "an ordinary dream proposes it");
    assert!(proposes(scenario, rule, &["--rule", rule]), "asking for it does not help");
}

#[track_caller]
fn is_mended_unasked(rule: &str, scenario: &str) {
    assert!(proposes(scenario, rule, &[]));
}

#[test]
fn a_dead_name_in_the_plain_prose_of_a_long_note() {
    let long_note = |text: &str| format!("{CODE_THAT_WENT}%% note firing\n{text}{MADE_LONG}");
    is_mended_only_on_request("dead-name", &long_note("Thick pots need warm_slowly first."));
    is_mended_unasked("dead-name", &long_note("Thick pots need `warm_slowly` first."));
    is_mended_unasked("dead-name", &long_note("A firing is warm_slowly, then hold_heat, and cool_down overnight."));
    is_mended_unasked("dead-name", &format!("{CODE_THAT_WENT}%% note firing\nThick pots need warm_slowly first."));
}

#[test]
fn a_note_in_an_archive_folder() {
    let in_folder = |folder: &str| stale_note_listed_as(&format!("{folder}/firing.md"), "thick pots");
    is_mended_only_on_request("dead-name", &in_folder("_archive"));
    is_mended_unasked("dead-name", &in_folder("pottery"));
}

#[test]
fn a_password_that_is_made_up_for_tests() {
    is_mended_only_on_request("secret", "%% note login\nThe throwaway account has the password Harbour2019.");
    is_mended_only_on_request("secret", "%% note login\n## Seeded users\n\nThe password is Harbour2019.");
    is_mended_only_on_request(
        "secret",
        "%% note login\nSet the URL (e.g. `postgres://shop:Harbour2019@localhost/shop`).",
    );
    is_mended_unasked("secret", "%% note login\nThe throwaway account has the token {token}.");
}

#[test]
fn a_password_that_the_code_has_as_plain_text_or_in_a_test() {
    let beside = |file: &str, code: &str| {
        format!("%% write {file}\n{code}\n%% commit Start\n%% note login\nThe password is Harbour2019.")
    };
    is_mended_only_on_request("secret", &beside("page.py", "click('Harbour2019')"));
    is_mended_only_on_request("secret", &beside("tests/login.py", "DB_PASSWORD = 'Harbour2019'"));
    is_mended_only_on_request("secret", &beside("db/seed.py", "DB_PASSWORD = 'Harbour2019'"));
    is_mended_unasked("secret", &beside("deploy.py", "DB_PASSWORD = 'Harbour2019'"));
}

#[test]
fn notes_that_were_committed_without_an_index() {
    let unlisted = format!("%% write {MEMORY}/salt.md\nTwo parts in a hundred.\n");
    is_mended_only_on_request("index-unlisted", &format!("{unlisted}%% commit Keep the notes"));
    is_mended_unasked("index-unlisted", &unlisted);
}

#[test]
fn an_old_note_on_the_project_that_was_committed_without_a_line() {
    let of_type = |kind: &str| {
        let salt = note("salt", "Two parts in a hundred.").replace("type: project", &format!("type: {kind}"));
        format!("%% note rye\nRye needs a sour.\n%% write {MEMORY}/salt.md\n{salt}%% commit Keep the notes")
    };
    is_mended_only_on_request("index-unlisted", &of_type("project"));
    is_mended_unasked("index-unlisted", &of_type("feedback"));
}

#[test]
fn a_header_that_would_only_repeat_the_title_of_a_listed_note() {
    let listed_as = |line: &str| {
        format!("%% write {MEMORY}/MEMORY.md\n{line}\n%% write {MEMORY}/salt.md\n# Salting dough\n\n- Two parts.")
    };
    is_mended_only_on_request("header-missing", &listed_as("- [salt](salt.md)"));
    is_mended_unasked("header-missing", &listed_as("- [salt](salt.md) — how much goes into a loaf"));
}

#[test]
fn two_sentences_that_differ_in_a_number_where_one_is_in_a_long_note() {
    let sentence = |number| format!("The slow cooling curve for thick stoneware comes from table {number}.");
    let pair = format!("%% note sources\nBooks help.\n{}\n%% note firing\nJugs crack.\n{}", sentence(12), sentence(14));
    is_mended_only_on_request("conflict", &format!("{pair}{MADE_LONG}"));
    is_mended_unasked("conflict", &pair);
}

#[test]
fn a_merge_that_would_paste_more_than_four_sentences() {
    let retold = |sentences| {
        let original = prose(7, sentences);
        let retold = original.replace("The ", "Each ").replace(" near the ", " quietly beside that old ");
        format!("%% note starter\n{original}\n%% note leaven\n{retold}")
    };
    is_mended_only_on_request("duplicate", &retold(6));
    is_mended_unasked("duplicate", &retold(4));
}

#[test]
fn prose_that_runs_over_the_limit_of_the_index() {
    let lines = "%% repeat 60 append .claude/memory/MEMORY.md\n- Never leave shelf {n} wet,\n  or pot {n}\n  and jug {n}\n  and bowl {n}\n  will mould.";
    is_mended_only_on_request("index-overflow", &format!("%% write {MEMORY}/MEMORY.md\n## Rules\n{lines}"));
}

#[test]
fn a_note_that_the_index_calls_superseded() {
    let with_hook = |hook: &str| stale_note_listed_as("firing.md", hook);
    is_mended_only_on_request("dead-name", &with_hook("thick pots. Superseded by the kiln's own programme"));
    is_mended_unasked("dead-name", &with_hook("thick pots"));
}

#[test]
fn the_key_of_a_firebase_app() {
    let key = format!("AIza{}", "k7Qw2Rx".repeat(5));
    is_mended_only_on_request("secret", &format!("%% note shop\nThe shop's Firebase key is {key}."));
    is_mended_unasked("secret", &format!("%% note shop\nThe shop's key for maps is {key}."));
}

#[test]
fn a_relative_day_in_a_long_note() {
    let short = "%% note firing\nWe relined the kiln yesterday.";
    is_mended_only_on_request("relative-date", &format!("{short}{MADE_LONG}"));
    is_mended_unasked("relative-date", short);
}

#[test]
fn a_key_that_the_note_calls_public() {
    let under = |title: &str| format!("%% note scores\n**{title}:**\n```\nAPI key: 7c1e94b0a3d85f26\n```");
    is_mended_only_on_request("secret", &under("Credentials (public, in every page)"));
    is_mended_unasked("secret", &under("Credentials (public site, in every page)"));
}

#[test]
fn a_dead_name_late_in_a_sentence_of_a_long_note() {
    let late = "%% note firing\nThick pots crack if the air around them gets hot too soon, as `warm_slowly` shows.";
    is_mended_only_on_request("dead-name", &format!("{CODE_THAT_WENT}{late}{MADE_LONG}"));
    is_mended_unasked("dead-name", &format!("{CODE_THAT_WENT}{late}"));
}

#[test]
fn dead_names_in_a_long_report_of_some_work() {
    let long_note =
        |name: &str, text: &str| format!("{CODE_THAT_WENT}%% note {name}\n{text}{}", MADE_LONG.replace("firing", name));
    let account = "A firing is `warm_slowly`, then `hold_heat`, and `cool_down` overnight.";
    is_mended_only_on_request("dead-name", &long_note("kiln_phase2", account));
    is_mended_only_on_request("dead-name", &long_note("kiln-overhaul", account));
    is_mended_unasked("dead-name", &long_note("kiln", account));
    is_mended_unasked("dead-name", &long_note("kiln_phase2", "Always call `warm_slowly` first."));
}

#[test]
fn a_note_that_says_it_is_generated() {
    let under =
        |notice: &str| format!("{CODE_THAT_WENT}%% note firing\n{notice}\n\n# Pots\n\nThick pots need `warm_slowly`.");
    is_mended_only_on_request("dead-name", &under("<!-- Generated by notes.py. Do not edit. -->"));
    is_mended_only_on_request("dead-name", &under("Kept by the kiln. Do not edit manually."));
    is_mended_unasked("dead-name", &under("Do not edit the glaze tables."));
}

#[test]
fn an_index_that_says_it_is_generated() {
    let under = |notice: &str| {
        let salt = note("salt", "Two parts in a hundred.");
        format!("%% write {MEMORY}/MEMORY.md\n{notice}\n%% note rye\nIt is sticky.\n%% write {MEMORY}/salt.md\n{salt}")
    };
    is_mended_only_on_request("index-unlisted", &under("<!-- Generated by notes.py. Do not edit. -->"));
    is_mended_unasked("index-unlisted", &under("<!-- Keep it short. -->"));
}

#[track_caller]
fn is_mended_only_on_request_once_committed(rule: &str, scenario: &str) {
    is_mended_only_on_request(rule, &format!("{scenario}\n%% commit Keep the notes"));
    is_mended_unasked(rule, scenario);
}

#[test]
fn a_cosmetic_fault_in_a_committed_note() {
    let line = "- Drain the lowest row of pipes last in autumn.";
    is_mended_only_on_request_once_committed("repeated-line", &format!("%% note pipes\n{line}\n- Plums.\n{line}"));
}

#[test]
fn a_committed_file_with_no_header_and_no_line() {
    let bare = format!("%% note rye\nRye needs a sour.\n%% write {MEMORY}/salt.md\nTwo parts in a hundred.");
    is_mended_only_on_request_once_committed("index-unlisted", &bare);
}

#[test]
fn old_open_work_in_a_committed_note() {
    let open = "%% note oven\nIt heats slowly.\n\n## Next steps\n\n- Reline the door.";
    is_mended_only_on_request("stale-work", &format!("{open}\n%% commit Keep the notes"));
}

#[test]
fn a_description_that_only_loses_its_tail_is_mended_beside_one_that_loses_most() {
    let world = World::with_notes(&[("rye", "Rye needs a sour."), ("salt", "Two parts in a hundred.")]);
    let describe = |name: &str, words: &str| {
        world.put(
            &format!("{name}.md"),
            format!("---\nname: {name}\ndescription: {words}\ntype: project\n---\n\nOn {name}.\n"),
        );
        world.commit("Describe it");
    };
    describe("rye", "Why the rye dough would not rise in batch #12");
    assert_eq!(actions(&world.dream()), [""; 0]);
    describe("salt", "Batch #14 had twice the salt that it should");
    assert_eq!(world.dream()[0]["targets"], serde_json::json!(["rye.md", "salt.md"]));
}

#[test]
fn a_committed_note_without_a_header() {
    let index = format!("%% write {MEMORY}/MEMORY.md\n- [salt](salt.md) — how much goes into a loaf");
    is_mended_only_on_request_once_committed(
        "header-missing",
        &format!("{index}\n%% write {MEMORY}/salt.md\nTwo parts."),
    );
}

#[test]
fn facts_in_a_committed_index_that_still_loads_whole() {
    for notes in [140, 165] {
        let pointers = format!("%% repeat {notes} note batch-{{n}}\nBatch {{n}} came out well.");
        let tins = format!("%% repeat 20 append {MEMORY}/MEMORY.md\n- Tin {{n}} holds a rye loaf.");
        let index = format!("{pointers}\n%% append {MEMORY}/MEMORY.md\n\n## Tins\n{tins}");
        is_mended_only_on_request_once_committed("index-inline", &index);
    }
}

#[test]
fn landed_work_in_a_long_log() {
    let after = |days: &str| {
        let landing = "%% write door.py\nlining = 2\n%% commit feat: reline the door (KILN-12)";
        let body = format!("{days}\n\n## Next\n\n- KILN-12: reline the door\n\n## Shelves\n");
        let firing = note("firing", &body).replace("type: project", "type: project\nmodified: 2026-04-01");
        format!("{CODE_THAT_WENT}{landing}\n%% write {MEMORY}/firing.md\n{firing}{MADE_LONG}")
    };
    is_mended_only_on_request("landed-work", &after("It was lit on 2026-01-05, and cracked on 2026-01-09."));
    is_mended_unasked("landed-work", &after("It was lit, and cracked."));
}

#[test]
fn the_key_of_a_posthog_project() {
    let with_prefix = |prefix: &str| format!("%% note shop\napi_key = \"{prefix}_{}\"", "k7Qw2Rx".repeat(6));
    is_mended_only_on_request("secret", &with_prefix("phc"));
    is_mended_unasked("secret", &with_prefix("phx"));
}

#[test]
fn an_option_that_a_long_note_explains() {
    let history = "%% write kiln.js\nfire({\n  slowCooling: true,\n});\n%% commit Start\n%% write kiln.js\nfire({});\n%% commit Hurry";
    let short = format!("{history}\n%% note firing\nWith `slowCooling` the vents stay shut. Thin pots dry in a day.");
    is_mended_only_on_request("dead-name", &format!("{short}{MADE_LONG}"));
    is_mended_unasked("dead-name", &short);
}

#[test]
fn more_committed_notes_than_an_index_has_ever_listed() {
    let salt = note("salt-{n}", "Batch {n} had enough.").replace("type: project", "type: reference");
    let unlisted = format!("%% note rye\nRye needs a sour.\n%% repeat 21 write {MEMORY}/salt-{{n}}.md\n{salt}");
    is_mended_only_on_request_once_committed("index-unlisted", &unlisted);
}

#[test]
fn more_unlisted_notes_than_one_dream_could_list() {
    let salt = note("salt-{n}", "Batch {n}.");
    let unlisted = format!("%% note rye\nRye needs a sour.\n%% repeat 1001 write {MEMORY}/salt-{{n}}.md\n{salt}");
    assert!(!proposes(&unlisted, "index-unlisted", &[]));
}
