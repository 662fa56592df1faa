//! What the reviewer can ask for, and the modes in which keys mean different things.
//!
//! A key and a click both become a [`Command`] before anything acts on them, so the two always behave alike.

/// One of the views, or the kind of dialog that is open over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
pub enum Mode {
    Walk,
    Ledger,
    Stores,
    Changes,
    Notes,
    #[strum(to_string = "Amend dialog")]
    Amend,
    #[strum(to_string = "Forms")]
    Form,
    #[strum(to_string = "Members and hunks")]
    Ticks,
    #[strum(to_string = "Hunks of a change")]
    TicksOfChange,
    #[strum(to_string = "Menus")]
    Picker,
    #[strum(to_string = "Confirmation")]
    Confirm,
    #[strum(to_string = "Reading")]
    Pager,
    Filter,
    Help,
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
    Hunks,
    Alike,
    Evidence,
    Details,
    Report,
    DreamWith,
    AskForFix,
    Problems,
    WalkStore,
    Keep,
    Revert,
    KeepAll,
    RevertAll,
    Edit,
    Archive,
    Delete,
    Rename,
    Mark,
    Merge,
    Pin,
    Move,
    Findings,
    OnlyFaulty,
    Links,
    Back,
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
    Suspend,
    View(Mode),
    /// The next or previous option.
    Cycle(isize),
    Editor,
    DropEdit,
    Save,
    Toggle,
    TickAll,
    TickNone,
    /// A click on the member or hunk that has this index.
    ToggleAt(usize),
    Apply,
    Close,
}

/// The index that is `steps` away from `index` among `count` things, going round at the ends.
pub fn cycled(index: usize, steps: isize, count: usize) -> usize {
    (index as isize + steps).rem_euclid(count.max(1) as isize) as usize
}
