//! A facet: one line that is said about a proposal, under a topic.
//!
//! It holds words and their tone. Colour and layout are left to the front that shows it.

use itertools::Itertools;

use crate::note::text::one_line;

/// From the least alarming to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Plain,
    Good,
    Caution,
    Bad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Topic {
    /// Why the proposal no longer applies.
    Outdated,
    /// An edit of the reviewer's that accepting would not apply.
    Edit,
    /// The members of a batch that the reviewer has left out.
    Unticked,
    /// Why the gate lowered the action to a safer one.
    Gate,
    Evidence,
    /// What the proposal's author says must survive.
    Preserve,
    /// What reducers said when the proposal was made.
    Stances,
    /// What our reducers say now, if they have not judged this text before.
    Advice,
    /// The statements that a handed-in proposal sets right.
    Corrects,
    Lost,
    /// How much of the index an agent would be given.
    Loads,
    Lint,
    /// The members of a batch that no longer apply.
    #[strum(to_string = "Left out")]
    LeftOut,
    Note,
    /// A topic that a front adds.
    #[strum(to_string = "{0}")]
    Other(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Without the stances on an action that the gate has stopped.
    Brief,
    Full,
}

#[derive(Clone, Debug)]
pub struct Facet {
    pub topic: Topic,
    /// Where a piece of evidence is.
    pub place: Option<String>,
    pub parts: Vec<(Tone, String)>,
}

impl Topic {
    /// A facet under this topic, all in one tone.
    pub fn says(self, tone: Tone, text: impl Into<String>) -> Facet {
        Facet { topic: self, place: None, parts: vec![(tone, text.into())] }
    }
}

impl Facet {
    /// The most alarming tone among its parts.
    pub fn tone(&self) -> Tone {
        self.parts.iter().map(|(tone, _)| *tone).max().unwrap_or(Tone::Plain)
    }

    /// Its place and its parts as plain text.
    pub fn line(&self) -> String {
        one_line(&self.place.iter().chain(self.parts.iter().map(|(_, text)| text)).join(" "))
    }
}
