//! What the reviewer can ask for, and the modes in which keys mean different things.
//!
//! A key and a click both become a [`Command`] before anything acts on them, so the two always behave alike.

/// One of the three views, or the kind of dialog that is open over it.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumIter)]
pub enum Mode {
    Walk,
    Ledger,
    Stores,
    #[strum(to_string = "Amend dialog")]
    Amend,
    #[strum(to_string = "Forms")]
    Form,
    #[strum(to_string = "Batch members")]
    Members,
    #[strum(to_string = "Confirmation")]
    Confirm,
    #[strum(to_string = "Reading")]
    Pager,
    Filter,
}

/// The table in `keys` says what each of these does. A signed number is a count of steps, and a negative one goes back.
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
    AskForFix,
    Problems,
    WalkStore,
    Select(isize),
    Scroll(isize),
    HalfPages(isize),
    Hunk(isize),
    File(isize),
    MoreContext,
    LessContext,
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
    /// A click on the member of a batch that has this index.
    ToggleAt(usize),
    Apply,
    Close,
}

/// The index that is `steps` away from `index` among `count` things, going round at the ends.
pub fn cycled(index: usize, steps: isize, count: usize) -> usize {
    (index as isize + steps).rem_euclid(count.max(1) as isize) as usize
}
