//! One waiting proposal, and what can be done with it.

use std::sync::Arc;

use itertools::Itertools;

use super::{LoadedStore, Preview};
use crate::analysis::secret;
use crate::dream::{Action, Amendment, Choice, Evidence, Member, Proposal, Refused, refuse};
use crate::inbox::waiting::Waiting;
use crate::note::{Note, NotePath, text};
use crate::plan::{self, Intent, Plan};
use crate::{diff, interop};

#[derive(Clone)]
pub struct Item {
    pub loaded: Arc<LoadedStore>,
    pub waiting: Waiting,
}

/// What a piece of evidence points to.
pub struct Source {
    pub name: String,
    pub text: String,
    pub line: Option<usize>,
}

impl Item {
    pub fn proposal(&self) -> &Proposal {
        self.waiting.proposal()
    }

    /// What it can do instead of its own action, `keep` last.
    pub fn choices(&self, amendment: &Amendment) -> Vec<Choice> {
        let mut proposal = self.proposal().clone();
        if !amendment.left_out.is_empty() {
            proposal.members.retain(|member| !amendment.left_out.contains(&member.key));
            proposal.targets.retain(|path| proposal.members.iter().any(|member| member.targets.contains(path)));
        }
        let label = match (proposal.action, proposal.targets.len()) {
            (Action::Resolve, 2) => "both are right; change nothing",
            (Action::Resolve, _) => "all are right; change nothing",
            _ => "change nothing",
        };
        let keep = (proposal.action != Action::Keep).then(|| Choice::new(Action::Keep, label, Vec::new()));
        interop::protocol(&self.loaded.open)
            .choices(&self.loaded.open, &proposal)
            .into_iter()
            .chain(proposal.choices)
            .chain(keep)
            .collect()
    }

    pub fn needs_choice(&self, amendment: &Amendment) -> bool {
        amendment.chosen(self.proposal()) == Action::Resolve
            && amendment.keep.is_none()
            && amendment.retouches.is_empty()
    }

    pub fn intent(&self, amendment: &Amendment) -> Result<Intent, Refused> {
        let proposal = self.proposal();
        let action = amendment.chosen(proposal);
        let ticked = proposal.members.iter().filter(|member| !amendment.left_out.contains(&member.key));
        let mut members = ticked.cloned().collect_vec();
        let mut retouches = amendment.retouches.clone();
        retouches.retain(|retouch| !self.is_left_out(&retouch.path, amendment));
        if action != proposal.action || amendment.keep.is_some() {
            let choices = self.choices(amendment);
            let Some(choice) = choices.iter().find(|choice| choice.action == action && choice.keep == amendment.keep)
            else {
                refuse!("that is not one of its choices, which are: {}", choices.iter().map(Choice::flag).join(", "));
            };
            // A `resolve` has no edits of its own but its guards, and those still hold.
            let guards = proposal.edits().filter(|_| action == Action::Resolve).cloned();
            members = vec![Member { edits: guards.chain(choice.edits.clone()).collect(), ..Member::default() }];
        }
        Ok(Intent { action: amendment.outcome(proposal), members, retouches })
    }

    /// Whether only unticked members are about this note. An edit to it is left out with them.
    pub(super) fn is_left_out(&self, path: &NotePath, amendment: &Amendment) -> bool {
        let mut its_own = self.proposal().members.iter().filter(|member| member.paths().contains(path)).peekable();
        its_own.peek().is_some() && its_own.all(|member| amendment.left_out.contains(&member.key))
    }

    pub fn plan(&self, amendment: &Amendment) -> Result<Plan, Refused> {
        let live = self.loaded.open.live().map_err(|cause| Refused(format!("{cause:#}")))?;
        plan::plan(&self.loaded.open, live, self.loaded.history(), &self.intent(amendment)?)
    }

    pub(super) fn unticked(&self, amendment: &Amendment) -> Vec<String> {
        let members = self.proposal().members.iter().filter(|member| amendment.left_out.contains(&member.key));
        members.map(|member| member.label.clone()).collect()
    }

    /// "12 of 13 sections", once one of them is left out.
    pub fn label(&self, amendment: &Amendment) -> String {
        let (Proposal { label, members, .. }, unticked) = (self.proposal(), self.unticked(amendment).len());
        let is_counted = unticked > 0 && label.starts_with(&format!("{} ", members.len()));
        if is_counted { format!("{} of {label}", members.len() - unticked) } else { label.clone() }
    }

    /// Its evidence, each line followed through what has been written since the dream.
    pub fn evidence(&self) -> Vec<Evidence> {
        let (open, mut evidence) = (&self.loaded.open, self.proposal().evidence.clone());
        let texts = |path: &NotePath| {
            let (judged, now) = (*self.waiting.dream.base_file_hashes.get(path)?, open.live().ok()?.get(path)?);
            (judged != now.hash()).then(|| open.text_with(path, judged).zip(Some(&now.text)))?
        };
        let placed = evidence.iter_mut().filter_map(|evidence| evidence.path.as_ref().zip(evidence.line.as_mut()));
        for (path, numbers) in placed.into_group_map() {
            let Some(lines) = texts(path).map(|(judged, now)| diff::lines(&judged, now)) else { continue };
            for number in numbers {
                let mut from_there = lines.iter().skip_while(|line| line.old != Some(*number));
                *number = from_there.find_map(|line| line.new).unwrap_or(*number);
            }
        }
        evidence
    }

    /// The texts that the reviewer can edit: what the plan writes, else the targets as they are.
    pub fn editable(&self, plan: &Plan, amendment: &Amendment) -> Vec<Arc<Note>> {
        let written = plan.changes.iter().filter(|change| !change.derived).filter_map(|change| change.after.as_ref());
        let targets = self.proposal().targets.iter().filter_map(|path| plan.after.get(path));
        let all = written.chain(targets).unique_by(|note| &note.path);
        all.filter(|note| !self.is_left_out(&note.path, amendment)).cloned().collect()
    }

    /// Where an editor should open `note`: at the first line that would change, else at the first that is cited.
    pub fn line_to_edit(&self, note: &Note) -> usize {
        let live =
            self.loaded.open.live().ok().and_then(|live| live.get(&note.path)).filter(|live| live.text != note.text);
        let changed = live.map(|live| note.line_of(text::differing_lines(&note.text, &live.text)[0].start));
        let cited = || self.evidence().iter().find(|evidence| evidence.path.as_ref() == Some(&note.path))?.line;
        changed.or_else(cited).unwrap_or(1)
    }

    /// The targets to show whole, because no diff does: when nothing changes, and always for an idea.
    pub fn unshown(&self, preview: &Preview) -> Vec<Arc<Note>> {
        let changes = preview.plan.as_ref().map_or(&[][..], |plan| &plan.changes);
        let is_in_diff =
            |path: &&NotePath| changes.iter().any(|change| change.path() == *path || change.moved_from() == Some(path));
        let wanted =
            (changes.is_empty() && preview.stranded.is_empty()) || !self.loaded.open.kind.profile().notes_can_go_stale;
        let targets = self.proposal().targets.iter().filter(|path| wanted && !is_in_diff(path)).take(50);
        targets.filter_map(|path| self.loaded.open.live().ok()?.get(path).cloned()).collect()
    }

    pub fn source(&self, evidence: &Evidence) -> Option<Source> {
        let open = &self.loaded.open;
        let (name, text) = match (&evidence.commit, &evidence.path, &evidence.file) {
            (Some(commit), ..) => ("commit.txt".to_owned(), open.project.show(commit)?),
            (_, Some(path), _) => (path.to_string(), open.live().ok()?.get(path)?.text.clone()),
            (_, _, Some(file)) => (file.to_string(), open.project.read(file.as_str())?),
            _ => return None,
        };
        Some(Source { name, text: secret::mask(&text).into_owned(), line: evidence.line })
    }
}
