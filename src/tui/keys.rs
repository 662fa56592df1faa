//! The one table of keys.
//!
//! Dispatch, the footer and the help all come from it, and a test holds the manual to it, so they cannot disagree.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use itertools::Itertools;

use super::command::{Command, Mode};

/// Keys that belong together, and share a line in the help.
pub struct Binding {
    modes: &'static [Mode],
    /// Each key's name, with what it does.
    keys: &'static [(&'static str, Command)],
    pub help: &'static str,
    /// The word that the footer shows after the first key, if the footer shows this binding.
    footer_word: Option<&'static str>,
}

const fn bind(modes: &'static [Mode], keys: &'static [(&'static str, Command)], help: &'static str) -> Binding {
    Binding { modes, keys, help, footer_word: None }
}

impl Binding {
    const fn in_footer(self, word: &'static str) -> Self {
        Self { footer_word: Some(word), ..self }
    }

    /// Such as "q Ctrl-c".
    pub fn key_names(&self) -> String {
        self.keys.iter().map(|(name, _)| name).join(" ")
    }
}

/// The views, in the order of their tabs.
pub const VIEWS: &[Mode] = &[Mode::Walk, Mode::Ledger, Mode::Stores, Mode::Changes, Mode::Notes];
/// The modes that have a list to move through.
const LISTS: &[Mode] = &[
    Mode::Walk,
    Mode::Ledger,
    Mode::Stores,
    Mode::Changes,
    Mode::Notes,
    Mode::Ticks,
    Mode::TicksOfChange,
    Mode::Picker,
];
/// The views that show diffs.
const DIFFS: &[Mode] = &[Mode::Walk, Mode::Ledger, Mode::Changes];
/// The modes whose main pane scrolls.
const PANES: &[Mode] = &[Mode::Walk, Mode::Ledger, Mode::Stores, Mode::Changes, Mode::Notes, Mode::Pager, Mode::Help];
/// The dialogs in which every letter is typed.
const TYPING: &[Mode] = &[Mode::Amend, Mode::Form, Mode::Filter];
const NOT_TYPING: &[Mode] = &[Mode::Ticks, Mode::TicksOfChange, Mode::Picker, Mode::Confirm, Mode::Pager];
const DIALOGS: &[Mode] = &[
    Mode::Amend,
    Mode::Form,
    Mode::Ticks,
    Mode::TicksOfChange,
    Mode::Picker,
    Mode::Confirm,
    Mode::Pager,
    Mode::Filter,
    Mode::Help,
];
const WALK: &[Mode] = &[Mode::Walk];
const CHANGES: &[Mode] = &[Mode::Changes];
const NOTES: &[Mode] = &[Mode::Notes];
const AMEND: &[Mode] = &[Mode::Amend];
const FORM: &[Mode] = &[Mode::Form];
const TICKS: &[Mode] = &[Mode::Ticks, Mode::TicksOfChange];
const CONFIRM: &[Mode] = &[Mode::Confirm];
const READING: &[Mode] = &[Mode::Pager, Mode::Help];

/// More steps than any list or document has.
const ALL_THE_WAY: isize = 1 << 30;

/// The footer, the help and the manual keep this order.
static BINDINGS: &[Binding] = {
    use Command::*;
    &[
        bind(WALK, &[("a", Accept)], "Accept, and go to the next").in_footer("accept"),
        bind(WALK, &[("r", Reject)], "Reject; it stays away until its text changes").in_footer("reject"),
        bind(WALK, &[("e", Amend)], "Amend: rationale, action or text").in_footer("amend"),
        bind(CHANGES, &[("a", Keep)], "Keep the change").in_footer("keep"),
        bind(CHANGES, &[("r", Revert)], "Revert it; its index line and links to it follow").in_footer("revert"),
        bind(NOTES, &[("/", Filter)], "Search the text of every note").in_footer("search"),
        bind(NOTES, &[("Enter", Findings)], "Fix one of this note's findings").in_footer("fix"),
        bind(&[Mode::Changes, Mode::Notes], &[("e", Edit)], "Edit the note in $VISUAL or $EDITOR").in_footer("edit"),
        bind(NOTES, &[("l", Links)], "Follow a link or a backlink").in_footer("links"),
        bind(NOTES, &[("Backspace", Back)], "Go back to where a link was followed").in_footer("back"),
        bind(NOTES, &[("m", Merge)], "Merge the marked notes").in_footer("merge"),
        bind(NOTES, &[("a", Archive)], "Archive the note, or the marked ones").in_footer("archive"),
        bind(NOTES, &[("x", Delete)], "Delete the note, or the marked ones").in_footer("delete"),
        bind(NOTES, &[("t", Mark)], "Mark or unmark the note").in_footer("mark"),
        bind(NOTES, &[("n", Rename)], "Rename the note; links follow").in_footer("rename"),
        bind(NOTES, &[(">", Move)], "Move the note into the instructions, or to another store").in_footer("move"),
        bind(NOTES, &[("P", Pin)], "Pin its line so that it stays in the index, or unpin it").in_footer("pin"),
        bind(&[Mode::Walk, Mode::Changes], &[("s", Skip)], "Skip; it keeps waiting").in_footer("skip"),
        bind(
            &[Mode::Walk, Mode::Ledger, Mode::Changes, Mode::Notes],
            &[("u", Undo)],
            "Undo the latest decision; in the ledger, the selected one",
        )
        .in_footer("undo"),
        bind(&[Mode::Walk, Mode::Changes], &[("h", Hunks)], "Take some hunks, and leave the others").in_footer("hunks"),
        bind(VIEWS, &[("d", Dream)], "Dream now").in_footer("dream"),
        bind(DIFFS, &[("/", Filter)], "Filter the list").in_footer("filter"),
        bind(VIEWS, &[("?", Help), ("F1", Help)], "These keys").in_footer("help"),
        bind(VIEWS, &[("q", Quit), ("Ctrl-c", Quit)], "Quit").in_footer("quit"),
        bind(&[Mode::Walk, Mode::Changes], &[("Enter", Details)], "Read all that the card says, in full"),
        bind(CHANGES, &[("A", KeepAll), ("R", RevertAll)], "Keep or revert all that is listed, after a count"),
        bind(&[Mode::Walk, Mode::Stores, Mode::Notes], &[("!", OnlyFaulty)], "List only the notes that have findings"),
        bind(&[Mode::Stores], &[("Enter", WalkStore)], "Walk this store's proposals"),
        bind(WALK, &[("o", Evidence)], "Open the evidence: cited lines, commit, other note"),
        bind(WALK, &[("n", RejectWithNote)], "Reject with a comment, or for good"),
        bind(WALK, &[("m", Members)], "See each member of a batch alone, and untick some"),
        bind(WALK, &[("*", Alike)], "List only the proposals of this sort, from every store"),
        bind(
            WALK,
            &[("A", AcceptDream), ("R", RejectDream)],
            "Accept or reject the whole dream, or all that a filter shows, after a count",
        ),
        bind(WALK, &[("i", Report)], "Read the dream's report"),
        bind(VIEWS, &[("D", DreamWith)], "Dream with a model, which may read the code"),
        bind(
            &[Mode::Walk, Mode::Stores, Mode::Notes],
            &[("f", AskForFix)],
            "Ask Claude Code to fix this fault, or a finding",
        ),
        bind(VIEWS, &[("p", Problems)], "Read what could not be loaded"),
        bind(
            VIEWS,
            &[
                ("1", View(Mode::Walk)),
                ("2", View(Mode::Ledger)),
                ("3", View(Mode::Stores)),
                ("4", View(Mode::Changes)),
                ("5", View(Mode::Notes)),
            ],
            "Walk, Ledger, Stores, Changes, Notes",
        ),
        bind(
            LISTS,
            &[("j", Select(1)), ("k", Select(-1)), ("Down", Select(1)), ("Up", Select(-1))],
            "Next or previous in the list",
        ),
        bind(LISTS, &[("g", Select(-ALL_THE_WAY)), ("G", Select(ALL_THE_WAY))], "First or last in the list"),
        bind(VIEWS, &[("J", Scroll(1)), ("K", Scroll(-1))], "Scroll by a line"),
        bind(
            READING,
            &[("j", Scroll(1)), ("k", Scroll(-1)), ("Down", Scroll(1)), ("Up", Scroll(-1))],
            "Scroll by a line",
        )
        .in_footer("scroll"),
        bind(
            PANES,
            &[("Space", HalfPages(2)), ("b", HalfPages(-2)), ("PageDown", HalfPages(2)), ("PageUp", HalfPages(-2))],
            "Scroll by a page",
        ),
        bind(PANES, &[("Ctrl-d", HalfPages(1)), ("Ctrl-u", HalfPages(-1))], "Scroll by half a page"),
        bind(PANES, &[("Home", Scroll(-ALL_THE_WAY)), ("End", Scroll(ALL_THE_WAY))], "Scroll to the start or the end"),
        bind(
            VIEWS,
            &[("Tab", File(1)), ("Shift-Tab", File(-1)), ("Right", File(1)), ("Left", File(-1))],
            "Next or previous file",
        ),
        bind(DIFFS, &[("]", Hunk(1)), ("[", Hunk(-1))], "Next or previous change"),
        bind(NOTES, &[("]", Hunk(1)), ("[", Hunk(-1))], "Next or previous match or finding"),
        bind(DIFFS, &[("+", MoreContext), ("-", LessContext)], "More or less context"),
        bind(DIFFS, &[("v", SideBySide)], "Unified or side by side"),
        bind(VIEWS, &[("z", Zoom)], "Give the diff the whole screen"),
        bind(VIEWS, &[("M", Mouse)], "Release the mouse, to select text"),
        bind(VIEWS, &[("Ctrl-l", Redraw)], "Draw the screen again"),
        bind(VIEWS, &[("Ctrl-z", Suspend)], "Suspend; `fg` brings the walk back"),
        bind(VIEWS, &[("Esc", Close)], "Cancel a running dream, or clear the filter and marks"),
        bind(&[Mode::Amend, Mode::Form], &[("Enter", Apply)], "Apply").in_footer("apply"),
        bind(
            AMEND,
            &[("Tab", Cycle(1)), ("Shift-Tab", Cycle(-1)), ("Down", Cycle(1)), ("Up", Cycle(-1))],
            "Another action",
        )
        .in_footer("action"),
        bind(AMEND, &[("Ctrl-e", Editor)], "Open the file in view in $VISUAL or $EDITOR").in_footer("editor"),
        bind(AMEND, &[("Ctrl-s", Save)], "Save the changes, and leave it waiting").in_footer("save"),
        bind(AMEND, &[("Ctrl-x", DropEdit)], "Go back to the proposed text"),
        bind(AMEND, &[("Ctrl-n", File(1))], "Next file").in_footer("file"),
        bind(
            &[Mode::Amend, Mode::Ticks, Mode::TicksOfChange],
            &[("PageDown", HalfPages(2)), ("PageUp", HalfPages(-2))],
            "Scroll the diff",
        ),
        bind(FORM, &[("Tab", Cycle(1)), ("Shift-Tab", Cycle(-1))], "Another option").in_footer("option"),
        bind(FORM, &[("Down", Select(1)), ("Up", Select(-1))], "Another field"),
        bind(TICKS, &[("Space", Toggle)], "Tick or untick; what is unticked is rejected or reverted").in_footer("tick"),
        bind(TICKS, &[("a", TickAll)], "Tick all").in_footer("all"),
        bind(TICKS, &[("n", TickNone)], "Tick none").in_footer("none"),
        bind(CONFIRM, &[("y", Apply)], "Go ahead").in_footer("yes"),
        bind(CONFIRM, &[("n", Close)], "Do nothing").in_footer("no"),
        bind(
            &[Mode::Pager],
            &[("Tab", Cycle(1)), ("Shift-Tab", Cycle(-1)), ("o", Cycle(1))],
            "Next or previous piece of evidence",
        ),
        bind(&[Mode::Ticks], &[("Enter", Apply)], "Save the ticks, and leave it waiting").in_footer("save"),
        bind(&[Mode::TicksOfChange], &[("Enter", Apply)], "Keep what is ticked, and revert the rest")
            .in_footer("keep ticked, revert rest"),
        bind(&[Mode::Picker], &[("Enter", Apply)], "Choose this one").in_footer("choose"),
        bind(&[Mode::Filter], &[("Enter", Apply)], "Back to the list").in_footer("done"),
        bind(&[Mode::Filter], &[("Down", Select(1)), ("Up", Select(-1))], "Next or previous in the list"),
        bind(TYPING, &[("F1", Help)], "These keys").in_footer("help"),
        bind(NOT_TYPING, &[("?", Help), ("F1", Help)], "These keys").in_footer("help"),
        bind(DIALOGS, &[("Ctrl-z", Suspend)], "Suspend"),
        bind(DIALOGS, &[("Esc", Close), ("Ctrl-c", Close)], "Close").in_footer("close"),
        bind(READING, &[("q", Close), ("Enter", Close)], "Close"),
        bind(&[Mode::Help], &[("?", Close), ("F1", Close)], "Close"),
    ]
};

pub fn bindings(mode: Mode) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(move |binding| binding.modes.contains(&mode))
}

pub fn command_for(mode: Mode, key: KeyEvent) -> Option<Command> {
    let pressed = name_of(key)?;
    let (_, command) = bindings(mode).flat_map(|binding| binding.keys).find(|(name, _)| *name == pressed)?;
    Some(*command)
}

/// The key's name as the table spells it. Nothing is bound with Alt.
fn name_of(key: KeyEvent) -> Option<String> {
    if key.modifiers.contains(KeyModifiers::ALT) {
        return None;
    }
    let name = match key.code {
        KeyCode::Char(c) if key.modifiers.contains(KeyModifiers::CONTROL) => format!("Ctrl-{c}"),
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(c) => c.to_string(),
        KeyCode::F(number) => format!("F{number}"),
        KeyCode::BackTab => "Shift-Tab".into(),
        code => format!("{code:?}"),
    };
    Some(name)
}

/// A key in the footer, such as "a accept".
pub struct Hint {
    pub key: &'static str,
    pub word: &'static str,
    pub command: Command,
}

impl Hint {
    pub fn width(&self) -> usize {
        self.key.len() + " ".len() + self.word.len()
    }
}

pub fn footer_hints(mode: Mode) -> Vec<Hint> {
    let mut hints = Vec::new();
    for binding in bindings(mode) {
        if let Some(word) = binding.footer_word {
            let (key, command) = binding.keys[0];
            hints.push(Hint { key, word, command });
        }
    }
    hints
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        for mode in Mode::iter() {
            let twice = bindings(mode).flat_map(|binding| binding.keys).map(|(key, _)| key).duplicates().collect_vec();
            assert!(twice.is_empty(), "{mode}: {twice:?}");
        }
    }

    fn row_in_the_manual(binding: &Binding) -> String {
        let keys = binding.keys.iter().map(|(key, _)| format!("`{key}`")).join(" ");
        let modes = if binding.modes == VIEWS { "Every view".into() } else { binding.modes.iter().join(", ") };
        format!("| {keys} | {} | {modes} |\n", binding.help)
    }

    fn section_in_the_manual(binding: &Binding) -> &'static str {
        match binding.modes {
            [Mode::Walk] => "Proposals",
            [Mode::Changes] => "Changes",
            [Mode::Notes] => "Notes",
            modes if modes.iter().any(|mode| VIEWS.contains(mode)) => "Moving about, and other keys",
            _ => "Dialogs",
        }
    }

    #[test]
    fn the_manual_has_these_tables() {
        for (section, bindings) in BINDINGS.iter().into_group_map_by(|binding| section_in_the_manual(binding)) {
            let rows: String = bindings.into_iter().map(row_in_the_manual).collect();
            let table = format!("### {section}\n\n| Keys | Does | Where |\n|---|---|---|\n{rows}");
            assert!(include_str!("../../docs/walk.md").contains(&table), "docs/walk.md should hold:\n{table}");
        }
    }
}
