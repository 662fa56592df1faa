//! A line of the index, which always loads, that a note corrects where the agent may never look.
//!
//! The two are tied together by a name from the code that few notes use. A note never corrects its own index line.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::dispute::{Dispute, MOST_NOTES_ON_A_NAME, Remedy};
use crate::analysis::conflict::Passage;
use crate::dream::Confidence;
use crate::note::fact::{Fact, Form};
use crate::note::word::{self, Term};
use crate::note::{Note, plain, text};
use crate::rules::Pass;
use crate::store::Role;
use crate::words::conflicts::CORRECTS;

/// Far more sentences than an index that loads can hold.
const MOST_STATEMENTS: usize = 2000;
/// A sentence with fewer plain words states nothing, and two that share fewer are not about one thing.
const FEWEST_WORDS: usize = 2;

pub fn find<'a>(pass: &Pass<'a>) -> Vec<Dispute<'a>> {
    let Some(index) = pass.loaded_index else { return Vec::new() };
    let statements = index.facts().iter().filter(|fact| is_about_code(index, fact)).take(MOST_STATEMENTS).collect_vec();
    let uses = uses_of_rare_names(pass, index, &statements);
    statements.into_iter().filter_map(|fact| dispute(Passage { note: index, fact }, &uses)).collect()
}

fn is_about_code(index: &Note, fact: &Fact) -> bool {
    const SIGNS_OF_CODE: [char; 3] = ['`', '_', '/'];
    let written = index.at(&fact.span);
    fact.form == Form::Sentence
        && fact.words().len() >= FEWEST_WORDS
        // The first test is the quick one. The second leaves out the targets of links.
        && written.contains(SIGNS_OF_CODE)
        && plain(written).contains(SIGNS_OF_CODE)
}

/// For each rare name in `statements`, the sentences of the notes that use it.
fn uses_of_rare_names<'a>(pass: &Pass<'a>, index: &Note, statements: &[&Fact]) -> FxHashMap<Term, Vec<Passage<'a>>> {
    let names = statements.iter().flat_map(|fact| fact.values());
    let mut uses: FxHashMap<_, Vec<Passage>> = names.map(|name| (*name, Vec::new())).collect();
    for file_name in index.links().iter().filter_map(|link| index.at(&link.target).rsplit('/').next()) {
        uses.remove(&word::term(file_name));
    }
    for note in pass.notes(&[Role::Note, Role::Log]) {
        for fact in note.facts().iter().filter(|fact| fact.form == Form::Sentence) {
            for name in fact.values() {
                if let Some(passages) = uses.get_mut(name) {
                    passages.push(Passage { note, fact });
                }
            }
        }
    }
    uses.retain(|_, passages| {
        passages.iter().map(|passage| &passage.note.path).dedup().count() <= MOST_NOTES_ON_A_NAME
    });
    uses
}

fn dispute<'a>(loaded: Passage<'a>, uses: &FxHashMap<Term, Vec<Passage<'a>>>) -> Option<Dispute<'a>> {
    let index = loaded.note;
    let line = index.at(&text::whole_lines(&index.text, loaded.fact.span.clone()));
    let on_its_names = loaded.fact.values().iter().filter_map(|name| uses.get(name)).flatten();
    let mut in_other_notes = on_its_names.filter(|other| !line.contains(other.note.path.file_name()));
    let claim = *in_other_notes.find(|other| corrects(other, &loaded))?;
    let why = format!(
        "{} seems to correct a line of {}. The index always loads, and the note may not.",
        claim.note.path, index.path
    );
    Some(Dispute { claim, others: vec![loaded], why, confidence: Confidence::Low, remedy: Remedy::Remove, code: None })
}

/// A mere negation is not enough: most such pairs agree, in other words.
fn corrects(other: &Passage, loaded: &Passage) -> bool {
    word::shared(loaded.fact.words(), other.fact.words()) >= FEWEST_WORDS
        && CORRECTS.is_match(other.text())
        && !CORRECTS.is_match(loaded.text())
}
