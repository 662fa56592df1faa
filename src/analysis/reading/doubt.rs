//! Why a mention of a file or name that has gone may be right as it stands.
//!
//! No rule edits a mention that is in doubt.

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Doubt {
    #[strum(to_string = "that happened on a branch that is not merged")]
    Unmerged,
    #[strum(to_string = "only a merge commit shows that")]
    OnlyInMerge,
    #[strum(to_string = "it may have been moved and rewritten")]
    MayHaveMoved,
    #[strum(to_string = "its files were only put away, and new ones may come")]
    MayFillAgain,
    #[strum(to_string = "the note gives only a file name, which may mean another file")]
    Namesake,
    #[strum(to_string = "the note also names the file that took its place")]
    NamesSuccessor,
    #[strum(to_string = "it was written after that had happened")]
    WrittenAfter,
    #[strum(to_string = "the note may name it as banned, absent or wrong")]
    MayBeDenied,
    #[strum(to_string = "the note bans it, or calls it absent")]
    Denied,
    #[strum(to_string = "it is given as an example")]
    Example,
    #[strum(to_string = "the note tells elsewhere what became of it")]
    ToldElsewhere,
    #[strum(to_string = "it is part of a quotation")]
    Quoted,
    #[strum(to_string = "it may belong to another repository")]
    OtherRepository,
    #[strum(to_string = "it may be a generated file")]
    Generated,
    #[strum(to_string = "the note tells what became of it")]
    Told,
    #[strum(to_string = "it is part of a record of the past")]
    Record,
    #[strum(to_string = "it is part of a rule or a list in a language other than English")]
    Language,
}

impl Doubt {
    /// Whether the note's own words show that it does not claim the thing to be there today.
    pub fn makes_it_no_claim(self) -> bool {
        matches!(self, Self::Denied | Self::Example | Self::Told | Self::NamesSuccessor)
    }

    /// Whether it also holds for the other places where the same note names the same file.
    pub fn covers_the_note(self) -> bool {
        matches!(self, Self::MayBeDenied | Self::OtherRepository | Self::Generated | Self::Told)
    }
}
