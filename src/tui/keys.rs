//! The one table of keys. Dispatch, the footer, the help and the manual all come from it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumIter)]
pub enum Mode {
    Walk,
    Ledger,
    Stores,
    #[strum(to_string = "Amend dialog")]
    Amend,
    #[strum(to_string = "Reject and dream dialogs")]
    Form,
    #[strum(to_string = "Batch members")]
    Members,
    #[strum(to_string = "Confirmation")]
    Confirm,
    #[strum(to_string = "Reading")]
    Pager,
    Filter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Accept,
    Reject,
    Amend,
    Skip,
    Undo,
    Dream,
    Filter,
    Help,
    Quit,
    RejectWithNote,
    AcceptDream,
    RejectDream,
    Members,
    Alike,
    Evidence,
    Details,
    Report,
    DreamWith,
    Problems,
    WalkStore,
    Select(isize),
    Scroll(isize),
    /// In halves of the pane.
    Page(isize),
    Hunk(isize),
    File(isize),
    Context(isize),
    SideBySide,
    Zoom,
    Mouse,
    Redraw,
    View(Mode),
    /// The next or previous option.
    Cycle(isize),
    Editor,
    DropEdit,
    Save,
    Toggle,
    /// A click on a member.
    ToggleAt(usize),
    Apply,
    Close,
}

pub struct Binding {
    /// Each key's name, with what it does.
    keys: &'static [(&'static str, Command)],
    modes: &'static [Mode],
    /// Its word in the footer, if it is shown there.
    footer: &'static str,
    help: &'static str,
}

const VIEWS: &[Mode] = &[Mode::Walk, Mode::Ledger, Mode::Stores];
const LISTS: &[Mode] = &[Mode::Walk, Mode::Ledger, Mode::Stores, Mode::Members];
const DIFFS: &[Mode] = &[Mode::Walk, Mode::Ledger];
const PANES: &[Mode] = &[Mode::Walk, Mode::Ledger, Mode::Stores, Mode::Pager];
const WALK: &[Mode] = &[Mode::Walk];
const FAR: isize = 1 << 30;

const fn bind(
    keys: &'static [(&'static str, Command)],
    modes: &'static [Mode],
    footer: &'static str,
    help: &'static str,
) -> Binding {
    Binding { keys, modes, footer, help }
}

#[rustfmt::skip]
static BINDINGS: &[Binding] = {
    use Command::*;
    &[
        bind(&[("a", Accept)], WALK, "accept", "Accept, and go to the next"),
        bind(&[("r", Reject)], WALK, "reject", "Reject; it stays away until its text changes"),
        bind(&[("e", Amend)], WALK, "amend", "Amend: rationale, action or text"),
        bind(&[("s", Skip)], WALK, "skip", "Skip; it keeps waiting"),
        bind(&[("u", Undo)], DIFFS, "undo", "Undo the latest decision; in the ledger, the selected one"),
        bind(&[("d", Dream)], VIEWS, "dream", "Dream now"),
        bind(&[("/", Filter)], DIFFS, "filter", "Filter the list"),
        bind(&[("?", Help)], VIEWS, "help", "These keys"),
        bind(&[("q", Quit), ("Ctrl-c", Quit)], VIEWS, "quit", "Quit"),
        bind(&[("Enter", Details)], WALK, "", "Read every reason, stance and lost fact in full"),
        bind(&[("Enter", WalkStore)], &[Mode::Stores], "", "Walk this store's proposals"),
        bind(&[("o", Evidence)], WALK, "", "Open the evidence: cited lines, commit, other note"),
        bind(&[("n", RejectWithNote)], WALK, "", "Reject with a note, or for good"),
        bind(&[("m", Members)], WALK, "", "See each member of a batch alone, and untick some"),
        bind(&[("*", Alike)], WALK, "", "List only the proposals of this sort, from every store"),
        bind(&[("A", AcceptDream), ("R", RejectDream)], WALK, "", "Accept or reject the whole dream, or all that a filter shows, after a count"),
        bind(&[("i", Report)], WALK, "", "Read the dream's report"),
        bind(&[("D", DreamWith)], VIEWS, "", "Dream with a model"),
        bind(&[("p", Problems)], VIEWS, "", "Read what could not be loaded"),
        bind(&[("1", View(Mode::Walk)), ("2", View(Mode::Ledger)), ("3", View(Mode::Stores))], VIEWS, "", "Walk, Ledger, Stores"),
        bind(&[("j", Select(1)), ("k", Select(-1)), ("Down", Select(1)), ("Up", Select(-1))], LISTS, "", "Next or previous in the list"),
        bind(&[("g", Select(-FAR)), ("G", Select(FAR))], LISTS, "", "First or last in the list"),
        bind(&[("J", Scroll(1)), ("K", Scroll(-1))], VIEWS, "", "Scroll by a line"),
        bind(&[("j", Scroll(1)), ("k", Scroll(-1)), ("Down", Scroll(1)), ("Up", Scroll(-1))], &[Mode::Pager], "scroll", "Scroll by a line"),
        bind(&[("Space", Page(2)), ("b", Page(-2)), ("PageDown", Page(2)), ("PageUp", Page(-2))], PANES, "", "Scroll by a page"),
        bind(&[("Ctrl-d", Page(1)), ("Ctrl-u", Page(-1))], PANES, "", "Scroll by half a page"),
        bind(&[("Home", Scroll(-FAR)), ("End", Scroll(FAR))], PANES, "", "Scroll to the start or the end"),
        bind(&[("Tab", File(1)), ("Shift-Tab", File(-1)), ("Right", File(1)), ("Left", File(-1))], VIEWS, "", "Next or previous file"),
        bind(&[("]", Hunk(1)), ("[", Hunk(-1))], DIFFS, "", "Next or previous change"),
        bind(&[("+", Context(1)), ("-", Context(-1))], DIFFS, "", "More or less context"),
        bind(&[("v", SideBySide)], DIFFS, "", "Unified or side by side"),
        bind(&[("z", Zoom)], VIEWS, "", "Give the diff the whole screen"),
        bind(&[("M", Mouse)], VIEWS, "", "Release the mouse, to select text"),
        bind(&[("Ctrl-l", Redraw)], VIEWS, "", "Draw the screen again"),
        bind(&[("Esc", Close)], VIEWS, "", "Cancel a running dream, or clear the filter"),
        bind(&[("Enter", Apply)], &[Mode::Amend, Mode::Form], "apply", "Apply"),
        bind(&[("Tab", Cycle(1)), ("Shift-Tab", Cycle(-1)), ("Down", Cycle(1)), ("Up", Cycle(-1))], &[Mode::Amend], "action", "Another action"),
        bind(&[("Ctrl-e", Editor)], &[Mode::Amend], "editor", "Open the file in view in $VISUAL or $EDITOR"),
        bind(&[("Ctrl-s", Save)], &[Mode::Amend], "save", "Save the changes, and leave it waiting"),
        bind(&[("Ctrl-x", DropEdit)], &[Mode::Amend], "", "Go back to the proposed text"),
        bind(&[("Ctrl-n", File(1))], &[Mode::Amend], "file", "Next file"),
        bind(&[("PageDown", Page(2)), ("PageUp", Page(-2))], &[Mode::Amend, Mode::Members], "", "Scroll the diff"),
        bind(&[("Tab", Cycle(1)), ("Shift-Tab", Cycle(-1))], &[Mode::Form], "option", "Another option"),
        bind(&[("Down", Select(1)), ("Up", Select(-1))], &[Mode::Form], "", "Another field"),
        bind(&[("Space", Toggle)], &[Mode::Members], "tick", "Tick or untick; accepting rejects what is unticked"),
        bind(&[("y", Apply)], &[Mode::Confirm], "yes", "Go ahead"),
        bind(&[("n", Close)], &[Mode::Confirm], "no", "Do nothing"),
        bind(&[("Tab", Cycle(1)), ("Shift-Tab", Cycle(-1)), ("o", Cycle(1))], &[Mode::Pager], "", "Next or previous piece of evidence"),
        bind(&[("Enter", Apply)], &[Mode::Members], "save", "Save the ticks, and leave it waiting"),
        bind(&[("Enter", Apply)], &[Mode::Filter], "done", "Back to the list"),
        bind(&[("Esc", Close), ("Ctrl-c", Close)], &[Mode::Amend, Mode::Form, Mode::Members, Mode::Confirm, Mode::Pager, Mode::Filter], "close", "Close"),
        bind(&[("q", Close), ("Enter", Close), ("?", Close)], &[Mode::Pager], "", "Close"),
    ]
};

fn name_of(key: KeyEvent) -> Option<String> {
    Some(match key.code {
        _ if key.modifiers.contains(KeyModifiers::ALT) => return None,
        KeyCode::Char(c) if key.modifiers.contains(KeyModifiers::CONTROL) => format!("Ctrl-{c}"),
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(c) => c.to_string(),
        KeyCode::BackTab => "Shift-Tab".into(),
        code => format!("{code:?}"),
    })
}

fn bindings(mode: Mode) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(move |binding| binding.modes.contains(&mode))
}

pub fn command(mode: Mode, key: KeyEvent) -> Option<Command> {
    let name = name_of(key)?;
    bindings(mode).flat_map(|binding| binding.keys).find(|(key, _)| *key == name).map(|(_, command)| *command)
}

/// A key in the footer.
pub struct Hint {
    pub key: &'static str,
    pub word: &'static str,
    pub command: Command,
}

impl Hint {
    pub fn width(&self) -> usize {
        self.key.len() + 1 + self.word.len()
    }
}

pub fn footer(mode: Mode) -> Vec<Hint> {
    let shown = bindings(mode).filter(|binding| !binding.footer.is_empty());
    shown.map(|binding| Hint { key: binding.keys[0].0, word: binding.footer, command: binding.keys[0].1 }).collect()
}

/// Each line's keys, and what they do.
pub fn help(mode: Mode) -> Vec<(String, &'static str)> {
    bindings(mode).map(|binding| (binding.keys.iter().map(|(key, _)| key).join(" "), binding.help)).collect()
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

    #[test]
    fn the_manual_has_this_table() {
        let row = |binding: &Binding| {
            let keys = binding.keys.iter().map(|(key, _)| format!("`{key}`")).join(" ");
            format!(
                "| {keys} | {} | {} |\n",
                binding.help,
                if binding.modes == VIEWS { "Every view".into() } else { binding.modes.iter().join(", ") }
            )
        };
        let table: String = BINDINGS.iter().map(row).collect();
        assert!(include_str!("../../docs/walk.md").contains(&table), "docs/walk.md should hold:\n{table}");
    }
}
