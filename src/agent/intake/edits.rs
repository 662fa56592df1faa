//! Turning the edits that were handed in into our own typed edits.
//!
//! Every anchor is looked for in the note as it is now, and never in the result of another edit. So the order in which
//! the edits are written makes no difference.

use itertools::Itertools;
use similar::TextDiff;

use super::places;
use crate::agent::batch::{Offer, OfferedEdit, all_or_faults};
use crate::analysis::secret::{self, MASK};
use crate::dream::{Action, Base, Edit, IndexEdit, Refused, occurrences, refuse};
use crate::note::text::{self, BOM, clip, one_line};
use crate::note::{Note, NotePath};
use crate::store::{Role, Snapshot};
use crate::workspace::OpenStore;

/// In bytes. No note that an agent should read is longer.
const LONGEST_TEXT: usize = 256 << 10;
/// In bytes. Most file systems allow no longer name.
const LONGEST_PATH: usize = 255;
/// In characters: how much of a line a refusal quotes, and how much of it is compared to find the nearest.
const LONGEST_QUOTE: usize = 200;
/// A line that is less alike than this is no help in mending an anchor.
const LEAST_LIKENESS: f32 = 0.5;
const MOST_LINES_COMPARED: usize = 2000;
const MOST_LINES_NAMED: usize = 5;

/// The action that the reviewer is shown. It says what the edits do, whatever their author called that.
pub fn action_of(offer: &Offer) -> Action {
    let mut successors = offer.edits.iter().filter_map(|edit| match edit {
        OfferedEdit::Delete { into, .. } => Some(into),
        _ => None,
    });
    let deletes = successors.clone().next().is_some();
    let discards = successors.any(Option::is_none);
    match offer.action {
        Action::Archive => Action::Archive,
        _ if discards => Action::Prune,
        _ if deletes => Action::Merge,
        // Each of these means more to us than a change of text.
        Action::Keep | Action::Resolve | Action::Redact | Action::Restore | Action::Revert | Action::Prune => {
            Action::Revise
        }
        action => action,
    }
}

/// In the order in which they apply.
pub fn of(open: &OpenStore, live: &Snapshot, offer: &Offer) -> Result<Vec<Edit>, Refused> {
    let editor = Editor { open, live, action: action_of(offer) };
    let mut edits = all_or_faults("edits", offer.edits.iter().map(|edit| editor.edit(edit)))?;
    for [(first_place, first), (second_place, second)] in edits.iter().enumerate().array_combinations() {
        if let Some(path) = clash(live, first, second) {
            refuse!(
                "edits[{first_place}] and edits[{second_place}] both change the same text of {path}; make them one"
            );
        }
    }
    edits.sort_by_key(|edit| match edit {
        Edit::Move { .. } => 1,
        Edit::Delete { .. } => 2,
        Edit::Index { .. } => 3,
        _ => 0,
    });
    Ok(edits)
}

/// The note in which two edits get in each other's way, if they do. A note may be edited and then moved.
fn clash<'e>(live: &Snapshot, first: &'e Edit, second: &Edit) -> Option<&'e NotePath> {
    let path = first.path().filter(|path| second.path() == Some(path))?;
    let do_clash = match (first, second) {
        (Edit::Replace { old: first, .. }, Edit::Replace { old: second, .. }) => {
            let text = &live.get(path)?.text;
            text::overlap(occurrences(text, first).first()?, occurrences(text, second).first()?)
        }
        (Edit::Replace { .. } | Edit::Rewrite { .. }, Edit::Move { .. }) => false,
        (Edit::Move { .. }, Edit::Replace { .. } | Edit::Rewrite { .. }) => false,
        _ => true,
    };
    do_clash.then_some(path)
}

struct Editor<'a> {
    open: &'a OpenStore,
    live: &'a Snapshot,
    action: Action,
}

impl Editor<'_> {
    fn edit(&self, offered: &OfferedEdit) -> Result<Edit, Refused> {
        match offered {
            OfferedEdit::Replace { path, old, new } => replacement(self.note(path)?, old, new),
            OfferedEdit::Create { path, text } => {
                ensure_writable_text(text, "")?;
                Ok(Edit::Create { path: self.free_path(path)?, text: whole_text(text)? })
            }
            OfferedEdit::Rewrite { path, text } => rewriting(self.note(path)?, text),
            OfferedEdit::Delete { path, into } => {
                let note = self.movable_note(path)?;
                let successor = into.as_deref().map(|into| self.path(into)).transpose()?;
                if successor.as_ref() == Some(&note.path) {
                    refuse!("{} cannot go `into` itself", note.path);
                }
                Ok(Edit::delete(note, successor.as_ref()))
            }
            OfferedEdit::Move { path, to } => {
                Ok(Edit::Move { path: self.movable_note(path)?.path.clone(), to: self.free_path(to)? })
            }
            OfferedEdit::List { path, hook } => {
                let path = self.path(path)?;
                let Some(hook) = hook.as_deref().map(one_line) else { return Ok(IndexEdit::List(path).into()) };
                ensure_writable_text(&hook, "")?;
                Ok(IndexEdit::ListAs { path, hook }.into())
            }
        }
    }

    fn path(&self, written: &str) -> Result<NotePath, Refused> {
        let is_plain = written.len() <= LONGEST_PATH && written.chars().all(|c| text::stand_in(c).is_none());
        match places::note_path(self.open, written) {
            Some(path) if is_plain && self.open.may_write(&path, self.action) => Ok(path),
            _ => refuse!(
                "“{}” is not a path that may be written in this {} store; name a .md note within it",
                clip(written, LONGEST_QUOTE),
                self.open.store.kind
            ),
        }
    }

    fn note(&self, written: &str) -> Result<&Note, Refused> {
        let path = self.path(written)?;
        match (self.live.get(&path), self.live.find(&path)) {
            (Some(note), _) if self.open.role(note) == Role::Generated => {
                refuse!("{path} is generated by a tool; edit the notes that it is made from")
            }
            (Some(note), _) => Ok(note),
            (None, Some(alike)) if alike != path => refuse!("there is no note {path}; the store has {alike}"),
            (None, Some(_)) => refuse!("{path} cannot be read as a note, so it is never edited"),
            (None, None) => refuse!("there is no note {path}; name one that exists now, or use `create`"),
        }
    }

    fn movable_note(&self, written: &str) -> Result<&Note, Refused> {
        let note = self.note(written)?;
        if self.open.kind.load(self.live).is_some_and(|(index, _)| index.path == note.path) {
            refuse!("{} is what the agent loads, so it must stay where it is", note.path);
        }
        Ok(note)
    }

    fn free_path(&self, written: &str) -> Result<NotePath, Refused> {
        let path = self.path(written)?;
        if let Some(taken) = self.live.find(&path) {
            refuse!("{taken} already exists; choose another name, or `rewrite` it");
        }
        if path.on_disk(&self.open.store.root).ancestors().any(|above| above.is_file()) {
            refuse!("{path} would lie within a file");
        }
        Ok(path)
    }
}

fn replacement(note: &Note, old: &str, new: &str) -> Result<Edit, Refused> {
    ensure_writable_text(new, old)?;
    if old.trim().is_empty() {
        refuse!("`old` is blank; copy the words to replace from {}", note.path);
    }
    // An agent is shown a note without its carriage returns.
    let old = if note.text.contains(old) { old.to_owned() } else { text::with_line_ends_of(&note.text, old) };
    let places = occurrences(&note.text, &old);
    let span = match places.as_slice() {
        [span] => span,
        [] => refuse!("`old` is not in {}; copy it exactly{}", note.path, nearest_line(note, &old)),
        several => refuse!(
            "`old` stands {} times in {} (lines {}); take in more of the words around it, so that it stands once",
            several.len(),
            note.path,
            several.iter().take(MOST_LINES_NAMED).map(|span| note.line_of(span.start)).join(", ")
        ),
    };
    if secret::find(&note.text).iter().any(|secret| text::overlap(&secret.span, span)) {
        refuse!("`old` takes in a secret; anchor on the words beside it, and leave the secret to `dreamwalk dream`");
    }
    Ok(Edit::replace(note, span.clone(), new))
}

/// The end of a refusal, which quotes the line that is most like the start of `old`.
fn nearest_line(note: &Note, old: &str) -> String {
    let wanted = clip(old.trim().lines().next().unwrap_or_default(), LONGEST_QUOTE);
    let masked = secret::mask(&note.text);
    let lines = masked.lines().take(MOST_LINES_COMPARED).map(|line| clip(line, LONGEST_QUOTE)).enumerate();
    let rated = lines.map(|(place, line)| (TextDiff::from_words(&wanted, &line).ratio(), place + 1, line));
    match rated.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, number, line)) if likeness >= LEAST_LIKENESS => format!(". Line {number} reads: {line}"),
        _ => String::new(),
    }
}

/// The note keeps its line ends and its byte order mark.
fn rewriting(note: &Note, text: &str) -> Result<Edit, Refused> {
    ensure_writable_text(text, &note.text)?;
    let bom = &note.text[..text::bom_len(&note.text)];
    let text = text::with_line_ends_of(&note.text, &whole_text(text.trim_start_matches(BOM))?);
    Ok(Edit::Rewrite { path: note.path.clone(), base: Base::Known(note.hash()), text: format!("{bom}{text}") })
}

fn whole_text(text: &str) -> Result<String, Refused> {
    if text.trim().is_empty() {
        refuse!("`text` is blank; to take a note away, use `delete`");
    }
    Ok(text::append_lines(text, ""))
}

/// `new` may hold an odd character only if the `old` text had it too.
fn ensure_writable_text(new: &str, old: &str) -> Result<(), Refused> {
    if new.len() > LONGEST_TEXT {
        refuse!("its text is longer than the limit of {} KiB", LONGEST_TEXT >> 10);
    }
    if let Some(secret) = secret::find(new).first() {
        refuse!("its text holds a secret ({}); leave that out, or use `replace` on the words beside it", secret.kind);
    }
    if new.contains(MASK) && !old.contains(MASK) {
        refuse!("its text holds {MASK}, which only masks a secret; use `replace` on the words beside it");
    }
    let is_hidden = |c: &char| !matches!(c, '\n' | '\t') && text::stand_in(*c).is_some();
    if let Some(hidden) = new.replace("\r\n", "\n").chars().filter(is_hidden).find(|c| !old.contains(*c)) {
        refuse!("its text holds the control character {}; take it out", hidden.escape_unicode());
    }
    Ok(())
}
