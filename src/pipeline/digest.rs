//! What one pass came to, for a front to tell the user. It holds counts and remarks, and no note text of its own.

use crate::dream::Dream;
use crate::note::text::{clip, count};
use crate::provider::Usage;
use crate::store::{Problem, Snapshot};

/// In characters. An aside is a part of one line.
const LONGEST_REASON: usize = 100;

#[derive(Debug, Default)]
pub struct Digest {
    /// The dream that now holds what waits, if anything does.
    pub dream: Option<Dream>,
    /// What a model that read the code handed in.
    pub handed_in: Option<Dream>,
    /// False if an earlier dream already said the same.
    pub is_new: bool,
    /// How many proposals wait for a later dream.
    pub held_back: usize,
    /// How many files a bound left for the next pass.
    pub files_left: usize,
    /// How many proposals never reach the reviewer.
    pub dropped: usize,
    /// How many of those cited something that does not exist.
    pub invented: usize,
    /// Why each proposal of a model that read the code was refused.
    pub refused: Vec<String>,
    pub usage: Usage,
    pub remarks: Vec<String>,
    /// A last line, for another tool that waits for one.
    pub closing_line: Option<String>,
    pub problems: Vec<Problem>,
    /// Freeing a large store takes a while, so that is left to the caller, who may be about to exit.
    pub(super) _notes: Snapshot,
}

impl Digest {
    /// Our own dream comes first.
    pub fn dreams(&self) -> impl Iterator<Item = &Dream> {
        self.dream.iter().chain(&self.handed_in)
    }

    /// What several passes came to, in numbers.
    pub fn sum<'a>(passes: impl Iterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for pass in passes {
            sum.usage.add(pass.usage);
            sum.held_back += pass.held_back;
            sum.dropped += pass.dropped;
            sum.invented += pass.invented;
            sum.files_left += pass.files_left;
            sum.refused.extend_from_slice(&pass.refused);
            sum.is_new |= pass.is_new;
        }
        sum
    }

    /// What to say beside the proposals.
    pub fn asides(&self) -> Vec<String> {
        let mut asides = Vec::new();
        if self.held_back > 0 {
            asides.push(format!("{} more once these are decided", self.held_back));
        }
        if self.files_left > 0 {
            asides.push(format!("{} left for the next pass", count(self.files_left, "file")));
        }
        if self.dropped > self.invented {
            asides.push(format!("{} stopped by the gate", self.dropped - self.invented));
        }
        if self.invented > 0 {
            asides.push(format!("{} dropped for citing evidence that does not exist", self.invented));
        }
        if let Some(first) = self.refused.first() {
            asides.push(format!("{} of the model's refused ({})", self.refused.len(), clip(first, LONGEST_REASON)));
        }
        if self.usage != Usage::default() {
            asides.push(self.usage.to_string());
        }
        asides.extend(self.remarks.iter().cloned());
        asides
    }
}
