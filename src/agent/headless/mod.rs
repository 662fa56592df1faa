//! A dream in which the user's own Claude Code reads the code, with nobody at its keyboard.
//!
//! It is given the same brief and advice as an agent with the skill, and its answer takes the same road as a batch
//! that is handed in. It reads a scratch copy, and can write nothing.

mod copy;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value, json};

use super::batch::{self, Batch};
use super::intake::{self, Mode, Receipt};
use super::{brief, skill};
use crate::analysis::secret;
use crate::dream::Refused;
use crate::note::NotePath;
use crate::note::text::count;
use crate::pipeline::{self, Digest};
use crate::provider::{CodeReader, Progress, Question, Settings};
use crate::workspace::{OpenStore, Options};
use copy::ScratchCopy;

const PROMPT: &str = include_str!("../../../assets/prompts/read-code.md");
const ONE_FIX: &str = include_str!("../../../assets/prompts/one-fix.md");
const MEND: &str = include_str!("../../../assets/prompts/mend.md");
/// No terminal cuts this brief, so it can be longer than the one that is printed.
const BRIEF_BYTES: usize = 2 * brief::DEFAULT_BYTES;
/// The keys of a batch whose values are paths.
const PATH_KEYS: [&str; 4] = ["path", "file", "into", "to"];

/// One fault that the reviewer wants fixed.
#[derive(Clone)]
pub struct OneFix {
    pub notes: Vec<NotePath>,
    pub fault: String,
    /// What the reviewer has to say about it.
    pub word: Option<String>,
}

/// A pass over one store, in whichever way `settings` ask for.
pub fn dream(open: &OpenStore, options: &Options, settings: &Settings, progress: &Progress) -> Result<Digest> {
    if !settings.reads_code {
        return pipeline::dream(open, options, settings, progress);
    }
    let read = read_code(open, options, None, settings, progress)?;
    // The engine goes second, so that it leaves out what the model has mended.
    let mut digest = pipeline::dream(open, options, &Settings::default(), progress)?;
    digest.is_new |= read.is_new;
    digest.handed_in = read.handed_in;
    digest.refused = read.refused;
    digest.usage = read.usage;
    digest.files_left += read.files_left;
    digest.remarks.extend(read.remarks);
    Ok(digest)
}

/// Asks for a proposal that mends one fault, and for nothing else.
pub fn fix(open: &OpenStore, fix: &OneFix, settings: &Settings, progress: &Progress) -> Result<Digest> {
    let options = Options { scopes: fix.notes.iter().map(ToString::to_string).collect(), ..Options::default() };
    read_code(open, &options, Some(fix), settings, progress)
}

fn read_code(
    open: &OpenStore,
    options: &Options,
    fix: Option<&OneFix>,
    settings: &Settings,
    progress: &Progress,
) -> Result<Digest> {
    let mut reader = CodeReader::new(settings)?;
    let open = &open.reopen()?;
    let mut digest = Digest::default();
    progress.step("writing the brief")?;
    let mut whole = brief::of_store(open, options, progress)?;
    if fix.is_none() && whole.notes.iter().all(|lead| lead.checked.is_some()) {
        digest.remarks.push("no note needs checking, so the model was not asked".into());
        return Ok(digest);
    }
    progress.step("copying the project")?;
    let copy = ScratchCopy::of(open, progress)?;
    whole.store.clone_from(&copy.notes);
    whole.project = whole.project.map(|_| "the working folder".into());
    let leads = brief::within(BRIEF_BYTES, &[whole], |stores| brief::leads(stores).len());
    digest.files_left = leads.iter().map(|store| store.unchecked_left_out).sum();

    let dreamer = Dreamer { open, copy: &copy, author: settings.author(), fix, limit: options.limit, progress };
    let mut batch = dreamer.ask(&mut reader, &[brief::leads(&leads), dreamer.task()])?;
    let trial = intake::hand_in(&[open], &batch, Mode::DryRun)?;
    if !trial.refused.is_empty() {
        progress.step(&format!("asking it to mend {}", count(trial.refused.len(), "refusal")))?;
        match dreamer.ask(&mut reader, &[dreamer.request_to_mend(&batch, &trial)]) {
            Ok(mended) => batch = with_mended(batch, &trial, mended),
            Err(cancelled) if cancelled.is::<Refused>() => return Err(cancelled),
            // What was sound the first time has been paid for, and is kept.
            Err(cause) => digest.remarks.push(format!("its refusals were not mended: {cause:#}")),
        }
    }
    let mut receipt = intake::hand_in(&[open], &batch, if fix.is_some() { Mode::OneFix } else { Mode::Shelve })?;
    digest.refused = receipt.refused.into_iter().map(|refusal| refusal.reason).collect();
    digest.handed_in = receipt.dreams.pop();
    digest.is_new = digest.handed_in.is_some();
    digest.usage = reader.usage;
    Ok(digest)
}

/// The proposals that were taken on trial, and then the `mended` ones in place of the rest.
fn with_mended(mut batch: Batch, trial: &Receipt, mended: Batch) -> Batch {
    let sound = trial.taken.iter().map(|taken| batch.proposals[taken.index].clone());
    batch.proposals = sound.chain(mended.proposals).collect();
    batch
}

struct Dreamer<'a> {
    open: &'a OpenStore,
    copy: &'a ScratchCopy,
    author: String,
    fix: Option<&'a OneFix>,
    /// The most proposals that it is to make. 0 is no limit.
    limit: usize,
    progress: &'a Progress,
}

impl Dreamer<'_> {
    fn task(&self) -> String {
        match self.fix {
            Some(OneFix { notes, fault, word }) => {
                let word = word.as_ref().map(|word| format!("\nThe owner says: {word}")).unwrap_or_default();
                format!("{ONE_FIX}\nNotes: {}\nFault: {fault}{word}", notes.iter().join(", "))
            }
            None if self.limit == 0 => "Check these notes.".to_owned(),
            None => format!("Check these notes, and make at most {} proposals.", self.limit),
        }
    }

    fn request_to_mend(&self, batch: &Batch, trial: &Receipt) -> String {
        let refusals = trial
            .refused
            .iter()
            .map(|refusal| json!({"proposal": batch.proposals[refusal.index], "refused_because": refusal.reason}));
        format!("{MEND}\nThe notes are in {}.\n\n{:#}", self.copy.notes, Value::from_iter(refusals))
    }

    fn ask(&self, reader: &mut CodeReader, parts: &[String]) -> Result<Batch> {
        let question = Question {
            system: format!("{PROMPT}\n{}\n{}", skill::advice(), brief::FORMAT),
            user: secret::mask(&parts.join("\n\n")).into_owned(),
            schema: batch::schema(),
        };
        let mut answer = reader.ask(&question, self.copy.root(), self.progress)?;
        answer["author"] = json!(self.author);
        self.take_paths_out_of_the_copy(&mut answer);
        let mut batch: Batch = serde_json::from_value(answer).context("claude's answer is no batch of proposals")?;
        batch.checked = batch.checked.iter().map(|path| self.copy.outside_form(path).to_owned()).collect();
        for proposal in batch.proposals.iter_mut().filter_map(Value::as_object_mut) {
            // It was shown one store, under another name.
            proposal.remove("store");
        }
        if let Some(fix) = self.fix {
            batch.proposals.retain(|proposal| self.edits_one_of(&fix.notes, proposal));
            batch.checked.clear();
        }
        batch.within_limits()
    }

    fn take_paths_out_of_the_copy(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.take_paths_out_of_the_copy(item)),
            Value::Object(object) => {
                for (key, item) in object {
                    match item.as_str().filter(|_| PATH_KEYS.contains(&key.as_str())) {
                        Some(path) => *item = json!(self.copy.outside_form(path)),
                        None => self.take_paths_out_of_the_copy(item),
                    }
                }
            }
            _ => {}
        }
    }

    fn edits_one_of(&self, notes: &[NotePath], proposal: &Value) -> bool {
        let edits = proposal["edits"].as_array().into_iter().flatten();
        let mut paths = edits.filter_map(|edit| intake::note_path(self.open, edit["path"].as_str()?));
        paths.any(|path| notes.contains(&path))
    }
}
