use crate::sample;
use crate::support::terminal::{ENTER, ESC, Walk};
use crate::support::*;

fn undreamt() -> World {
    let world = World::with_notes(&[
        ("session-2026-05-02-relay", "The relay chattered."),
        ("pump", "Air stalls the pump intake."),
        ("copy", "Air stalls the pump intake."),
        ("bare", "x"),
    ]);
    world.put("bare.md", "Quinces need a frost.\n");
    world.put("MEMORY.md", world.get("MEMORY.md").replace(" — about bare", ""));
    world
}

/// Two notes lack a header, and are repaired together.
fn with_a_batch() -> World {
    let world = undreamt();
    world.put("other.md", "Figs split in rain.\n");
    world.append_to_index("- [o](other.md)\n");
    world
}

#[test]
fn dream_accept_amend_reject_and_undo() {
    let world = undreamt();
    let before = world.notes();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.see("Press d").press("d", "3 proposals waiting").press("a", "Accepted repair");
    has!(world.get("bare.md"), "name: bare");
    walk.press("e", "Rationale").press(" Mine.", "Mine.").press(ENTER, "Amended merge").press("r", "The walk is done");
    let entries = world.json(&["log"])["entries"].clone();
    assert!(text(&entries[1]["amended_rationale"]).ends_with("links. Mine.") && entries[2]["decision"] == "rejected");
    walk.press("uuu", "3 waiting").send("q");
    has!(walk.ended(), "3 proposals still waiting");
    assert_eq!(world.notes(), before);
}

#[test]
fn a_dream_from_the_stores_screen_opens_the_walk_and_a_second_finds_nothing_new() {
    let world = World::with_notes(&[("a", "Plums ripen late.")]);
    world.put("MEMORY.md", "- [a](a.md) — plums\n".repeat(202));
    let mut walk = Walk::open(&world, 80, 24, &[]);
    walk.press("3", "findings").press("d", "The dream is done").press("a", "Accepted").press("d", "nothing new");
}

#[test]
fn a_walk_knows_what_an_earlier_dream_held_back() {
    let world = undreamt();
    world.ok(&["dream", "--limit", "1"]);
    Walk::open(&world, 100, 30, &[]).press("a", "held back 2 more");
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.see("held back 2 more").press("d", "2 proposals waiting").press("rr", "Still wrong");
}

#[test]
fn the_editor_gets_the_terminal_and_the_diff_is_shown_before_it_applies() {
    let mut world = undreamt();
    world.editor(r#"printf '\033[?2026hEditing\033[?2026l'; read -r line; echo "$line" >> "$1""#);
    world.dream();
    let mut walk = Walk::open(&world, 100, 40, &[]);
    walk.press("e\x05", "Editing").press("and quite a rare line\n", "+ and quite a rare line");
    lacks!(world.get("bare.md"), "rare");
    walk.press(ENTER, "Amended");
    has!(world.get("bare.md"), "name: bare", "frost.\nand quite a rare line\n");
}

#[test]
fn an_open_walk_notices_new_dreams_and_never_applies_a_diff_that_it_has_not_shown() {
    let world = undreamt();
    let mut walk = Walk::open(&world, 100, 40, &[]);
    walk.see("Nothing is waiting");
    world.dream();
    walk.see("3 waiting").see("Quinces");
    world.put("bare.md", "Medlars need a frost.\n");
    walk.press("a", "nothing was written");
    assert_eq!(world.get("bare.md"), "Medlars need a frost.\n");
    walk.see("Medlars");
    world.append(&format!("{MEMORY}/copy.md"), "More.\n");
    walk.see("outdated");
}

#[test]
fn a_whole_dream_a_batch_and_the_ledger() {
    let world = with_a_batch();
    world.dream();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.press("m ", "1 of 2 ticked");
    walk.press(ENTER, "in part").press("A", "Accept 3 proposals").press("y", "The walk is done");
    assert!(!world.get("bare.md").starts_with("---") && world.get("other.md").starts_with("---"));
    walk.press("2", "Decisions")
        .press("u", "Undid rename")
        .press("1", "1 of 1")
        .press("n\tnot here", "not here")
        .press(ENTER, "Rejected");
    has!(world.ok(&["log"]), "not here [never this rule here]");
}

#[test]
fn control_characters_pastes_and_the_terminals_answer_are_never_commands() {
    let world = undreamt();
    world.put("bare.md", "梅 🌱 \u{1b}]0;title\u{7} \u{202e}need a frost.\n");
    world.dream();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.see("梅 🌱 ␛]0;title␇").send("\x1b[200~aaa\x1b[201~\x1b]11;rgb:fafa/eeee/dada\x07").press("s", "Skipped");
    lacks!(String::from_utf8_lossy(&walk.raw), "\x1b]0;", "\u{202e}");
    has!(String::from_utf8_lossy(&walk.raw), "48;5;224");
    assert_eq!(world.waiting().len(), 3);
}

#[test]
fn no_color_sends_no_colour_and_still_marks_the_selection() {
    let mut world = sample::world();
    world.set("NO_COLOR", "1");
    let mut walk = Walk::open(&world, 100, 30, &["--theme", "dark"]);
    walk.see("Lost");
    lacks!(String::from_utf8_lossy(&walk.raw), "38;5;", "48;5;", "48;2;");
    assert!(walk.parser.screen().cell(3, 3).unwrap().inverse());
}

#[test]
fn the_mouse_selects_and_can_be_released_and_the_theme_can_be_set() {
    let world = sample::world();
    world.write(SETTINGS, "theme = \"light\"\n");
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.press("\x1b[<0;5;6M", " 3 of ").press("\x1b[<65;5;7M", " 4 of ").press("M", "released");
    assert_eq!(walk.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    has!(String::from_utf8_lossy(&walk.raw), "48;5;194");
}

#[test]
fn a_dream_can_be_cancelled_and_a_signal_restores_the_terminal() {
    let world = sample::world();
    world.program("claude", "exec sleep 60");
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.press("D\t", "● claude")
        .press(ENTER, "Send notes")
        .press("y", "asking claude")
        .press("j", " 2 of ")
        .press(ESC, "cancelled");
    let pid = walk.child.process_id().unwrap().to_string();
    assert!(world.command("sh").args(["-c", "kill $0", &pid]).status().unwrap().success());
    walk.ended();
}

#[test]
fn no_size_and_no_key_breaks_the_walk() {
    let world = World::demo();
    let waiting = world.waiting().len();
    let mut random = fastrand::Rng::with_seed(2);
    let keys = [
        "j", "G", "J", " ", "\t", "]", "+", "-", "v", "z", "1", "2", "3", "s", "?q", "oq", "iq", "\rq", "e\t\x03",
        "n\x03", "D\x03", "An", "/e\x03", "\x1b[F", "4", "4j]z", "4\rq", "4An", "5", "5!j", "5/e\x03", "5jn\x03",
    ];
    for (columns, rows) in [(40, 10), (24, 4), (200, 50)] {
        let mut walk = Walk::open(&world, columns, rows, &[]);
        walk.send(&(0..60).map(|_| format!("1{}", keys[random.usize(..keys.len())])).collect::<String>()).send("q");
        walk.ended();
        assert_eq!(world.waiting().len(), waiting);
    }
}

#[test]
fn with_a_filter_a_whole_decision_takes_what_is_shown_in_every_store() {
    let world = undreamt();
    world.write(".claude/agent-memory/scout/MEMORY.md", "- [bare](bare.md)\n");
    world.write(".claude/agent-memory/scout/bare.md", "Figs split in rain.\n");
    world.dream();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.press("/repair\r", "Filtered").press("A", "Accept 2 proposals in 2 stores?").press("y", "Accepted 2");
    assert_eq!(actions(&world.waiting()), ["merge", "rename"]);
    walk.press("2u", "Undid").press("u", "undone already").press("3j\r", "1 Walk").see(" 3 of 3 ");
}

#[test]
fn a_member_is_seen_alone_and_the_footer_can_be_clicked() {
    let world = with_a_batch();
    world.dream();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    lacks!(walk.press("mj ", "1 of 2 ticked").see("Figs").screen(), "Quinces");
    lacks!(walk.press(ENTER, "other: rejected if").see("Quinces").screen(), "Figs");
    walk.press("\x1b[<0;3;30M", "Partly accepted repair 1 of 2 notes");
}

#[test]
fn ticks_outlive_the_walk_and_an_edit_is_left_out_with_its_member() {
    let mut world = with_a_batch();
    world.program("vi", r#"read -r first < "$2"; { echo "$first"; echo "opened: at $1"; echo ---; } > "$2""#);
    world.set("VISUAL", "vi");
    world.dream();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.press("e\x05", "opened: at +1").press(ESC, "q quit").press("m", "2 of 2 ticked").see("opened: at");
    walk.press("\x1b[<0;40;3M", "1 of 2 ticked").press(ENTER, "saved").send("q");
    walk.ended();
    world.accept("repair");
    assert!(world.get("bare.md") == "Quinces need a frost.\n" && world.get("other.md").starts_with("---"));
}

#[test]
fn the_demos_learned_docs_can_be_accepted_in_order_to_their_end() {
    let world = World::demo();
    let listed = world.json(&["list", "--kind", "learned"]);
    let proposals = list(&listed["proposals"]);
    assert!(proposals.len() > 1, "one must follow another");
    for proposal in proposals {
        world.ok(&["accept", text(&proposal["id"])]);
    }
    assert!(list(&world.json(&["list", "--kind", "learned"])["proposals"]).is_empty());
}

#[test]
fn a_low_pane_folds_a_long_line_around_its_change() {
    let far = "The long walk goes on past the pears. ".repeat(12);
    let world = World::with_notes(&[("a", &format!("{far}Here [it](gone/b.md) is. {far}")), ("b", "Plums ripen.")]);
    world.dream();
    let mut walk = Walk::open(&world, 80, 24, &[]);
    has!(walk.see("Lost").screen(), "+ ⋯", "[it](b.md)");
    lacks!(walk.press("+", "- The long walk").screen(), "+ ⋯");
}

#[test]
fn alike_proposals_of_all_stores_are_one_key_away_and_a_filter_matches_the_starts_of_words() {
    let world = undreamt();
    for name in ["ant", "bee", "cat"] {
        world.write(&format!(".claude/agent-memory/{name}/MEMORY.md"), "- [bare](bare.md)\n");
        world.write(&format!(".claude/agent-memory/{name}/bare.md"), "Figs split in rain.\n");
    }
    world.dream();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.press("/ee", "No match")
        .press("\x15stalls", " 1 of 1 ")
        .press("\x15repair", " 1 of 4 ")
        .press(ESC, "* 4 alike");
    walk.press("*", "4 proposals of this sort")
        .press("A", "Accept 4 proposals in 4 stores?")
        .press("y", "4 proposals: 4 files changed");
    assert_eq!(actions(&world.waiting()), ["merge", "rename"]);
}

#[test]
fn arrows_choose_an_action_and_closing_says_what_it_drops() {
    let world = undreamt();
    world.dream();
    let mut walk = Walk::open(&world, 100, 30, &[]);
    walk.press("e\x1b[B", "● keep").press(ESC, "Closed without saving").press("a", "Accepted repair");
}

#[test]
fn a_last_line_that_only_gains_its_line_end_is_not_shown_as_changed() {
    let world = World::new();
    let said = "The pump draws 4 amps when it starts cold, and trips the fuse behind the tank.";
    world.write("docs/learned/a.md", format!("Pears ripen late.\n\n{said}"));
    world.write("docs/learned/b.md", format!("{said} Figs split."));
    world.dream();
    let mut walk = Walk::open(&world, 120, 30, &[]);
    has!(walk.see("Lost").screen(), "a.md +2 │");
}
