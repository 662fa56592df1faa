//! Why a citation of a file that has gone may be right as it stands.
//!
//! A citation in doubt is still reported, with this reason, but no rule edits it.

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Doubt {
    #[strum(to_string = "that happened on a branch that is not merged")]
    Unmerged,
    #[strum(to_string = "only a merge commit shows that")]
    OnlyInMerge,
    #[strum(to_string = "it may have been moved and rewritten")]
    MayHaveMoved,
    #[strum(to_string = "the note gives only a file name, which may mean another file")]
    Namesake,
    #[strum(to_string = "the note also names the file that took its place")]
    NamesSuccessor,
    #[strum(to_string = "it was written after the file had gone")]
    WrittenAfter,
    #[strum(to_string = "the note may name it as banned, absent or wrong")]
    Denied,
    #[strum(to_string = "it is part of a quotation")]
    Quoted,
    #[strum(to_string = "it may be a file of another repository")]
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
    /// Whether it also holds for the other places where the same note names the same file.
    pub(super) fn covers_the_note(self) -> bool {
        matches!(self, Self::Denied | Self::OtherRepository | Self::Generated | Self::Told)
    }
}
