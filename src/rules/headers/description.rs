//! A description for a note that has none, in words that its owner chose to describe it.
//!
//! That is the hook in the index, or else the note's title. It is never a path, a label or a list of headings, and a
//! note that offers nothing better gets none.

use rustc_hash::FxHashMap;

use crate::analysis::secret;
use crate::note::entry::{Entry, entry_at};
use crate::note::fact::Form;
use crate::note::outline::list_marker;
use crate::note::text::{self, clip, slug};
use crate::note::{Note, NotePath, plain};
use crate::rules::Pass;
use crate::store::Role;

/// In characters. An owner's hook is seldom longer, and `long-description` starts above this.
const LONGEST_DESCRIPTION: usize = 250;
/// Fewer words than this are a label, such as "Done" or "Notes".
const FEWEST_WORDS: usize = 2;
/// Text in a script without spaces has about this many characters to a word.
const CHARACTERS_IN_UNSPACED_WORD: usize = 2;
/// The scripts from here on in Unicode, and Thai and its neighbours, are written without spaces.
const FIRST_UNSPACED: char = '\u{2e80}';
const THAI_TO_KHMER: std::ops::RangeInclusive<char> = '\u{e00}'..='\u{17ff}';

/// What the indexes say of each note that they say something of.
#[derive(Default)]
pub struct Pointers(FxHashMap<NotePath, Pointer>);

#[derive(Default)]
struct Pointer {
    hook: Option<String>,
    /// The words of the link.
    title: Option<String>,
}

impl Pointers {
    pub fn of(pass: &Pass) -> Self {
        let names = pass.live.names();
        let mut pointers = Self::default();
        for index in pass.notes(&[Role::Index]) {
            for link in index.links().iter().filter(|link| !index.outline().in_comment(link.whole.start)) {
                let Some(note) = names.follow(index, link).and_then(|path| names.get(&path)) else { continue };
                if note.field("description").is_some() {
                    continue;
                }
                let line = text::whole_lines(&index.text, link.whole.clone());
                if !is_telling(&plain(index.at(&line)), note) || index.outline().in_definition(link.whole.start) {
                    continue;
                }
                let pointer = pointers.0.entry(note.path.clone()).or_default();
                if let Some(entry) = entry_at(index, line).filter(|entry| entry.links.len() == 1)
                    && entry.links[0].whole == link.whole
                    && pointer.hook.is_none()
                {
                    pointer.hook = hook_of(index, &entry).filter(|hook| is_telling(hook, note));
                    pointer.title = Some(plain(index.at(&link.label)));
                }
            }
        }
        pointers
    }

    pub fn describe(&self, note: &Note) -> bool {
        self.0.contains_key(&note.path)
    }

    pub fn description_of(&self, note: &Note) -> Option<String> {
        let pointer = self.0.get(&note.path);
        let hook = pointer.and_then(|pointer| pointer.hook.clone());
        let title = note.field("title").or(note.heading()).map(plain);
        let titles = [title.clone(), pointer.and_then(|pointer| pointer.title.clone())];
        let telling = [hook, note.label().map(plain)].into_iter().chain(titles).flatten();
        // A title that only repeats the file's name is better than nothing, and worse than an opening sentence.
        let last_resort = title.filter(|title| count_words(title) >= FEWEST_WORDS);
        let candidates = telling.chain(opening_sentence(note)).filter(|words| is_telling(words, note));
        let chosen = candidates.chain(last_resort).find(|words| secret::find(words).is_empty())?;
        Some(clip(&chosen, LONGEST_DESCRIPTION))
    }
}

/// The entry's hook, with the lines that continue it. `None` if the sentence runs on, as in "See x.md for more".
fn hook_of(index: &Note, entry: &Entry) -> Option<String> {
    let after_link = index.text.get(entry.links[0].whole.end..entry.span.end)?;
    let hook = entry.hook(index);
    if after_link.trim_start_matches(['*', '`']).trim() == hook {
        return hook.strip_prefix('(')?.strip_suffix(')').map(plain);
    }
    let line = index.at(&entry.span);
    if line.starts_with('|') {
        return hook.split(" | ").map(|cell| plain(cell.trim_end_matches('|'))).max_by_key(|cell| count_words(cell));
    }
    let mut whole = hook.to_owned();
    for next in index.text[entry.span.end..].lines() {
        if text::indent_len(next) <= text::indent_len(line) || list_marker(next).is_some() {
            break;
        }
        whole.push_str(next);
    }
    Some(plain(&whole))
}

/// The sentence of plain prose with which the note opens, before any section.
fn opening_sentence(note: &Note) -> Option<String> {
    let outline = note.outline();
    let mut body = note.facts().iter().filter(|fact| fact.is_body() && !outline.in_comment(fact.span.start));
    let first = body.next().filter(|fact| fact.form == Form::Sentence)?;
    let line = note.at(&text::whole_lines(&note.text, first.span.clone()));
    let sentence = plain(note.at(&first.span));
    let is_labelled = sentence.split_once([':', '：']).is_some_and(|(label, _)| count_words(label) <= FEWEST_WORDS);
    let is_plain_prose = list_marker(line).is_none() && !is_labelled && !sentence.ends_with([':', '：']);
    if is_plain_prose && outline.section_at(first.span.start).is_none() { Some(sentence) } else { None }
}

/// Whether `words` say more than a label, a path or the note's file name.
fn is_telling(words: &str, note: &Note) -> bool {
    count_words(words) >= FEWEST_WORDS && slug(words) != slug(note.path.stem())
}

/// Paths, file names and numbers do not count.
fn count_words(text: &str) -> usize {
    let unspaced = text.chars().filter(|c| c.is_alphabetic() && (*c >= FIRST_UNSPACED || THAI_TO_KHMER.contains(c)));
    let is_word = |chunk: &&str| {
        let word = chunk.trim_matches(|c: char| !c.is_alphanumeric());
        word.contains(char::is_alphabetic) && !word.contains(['/', '\\', '.', '_'])
    };
    text.split_whitespace().filter(is_word).count().max(unspaced.count() / CHARACTERS_IN_UNSPACED_WORD)
}
