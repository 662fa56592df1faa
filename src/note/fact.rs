//! A note cut into the smallest pieces that can be lost, repeated or contradicted.

use super::Note;
use super::outline::list_marker;
use super::text::{self, Span};
use super::word::{self, Term, Word};

/// Header keys that hold words of the writer's, as opposed to bookkeeping.
const LABEL_KEYS: [&str; 3] = ["description", "summary", "read_when"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sentence,
    /// A row of a table.
    Row,
    /// A line in a code block.
    Code,
    Heading,
    /// A description in the header.
    Label,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub span: Span,
    pub form: Form,
    /// Its ordinary words, sorted.
    pub words: Box<[Term]>,
    /// What must survive exactly: code, paths, URLs and decisive words. Sorted.
    pub values: Box<[Term]>,
    /// In the order written.
    pub numbers: Box<[Term]>,
    /// The first word after each negation.
    pub negated: Box<[Term]>,
    /// Its words and values as written, cut short to save memory.
    order: Box<[u16]>,
}

impl Fact {
    pub fn size(&self) -> usize {
        self.words.len() + self.values.len() + self.numbers.len()
    }

    /// Headings and descriptions only name what a note says.
    pub fn is_body(&self) -> bool {
        !matches!(self.form, Form::Heading | Form::Label)
    }

    pub fn has(&self, term: &Term) -> bool {
        self.words.binary_search(term).is_ok() || self.values.binary_search(term).is_ok()
    }

    /// The share of this fact's words that `other` has too.
    pub fn share_in(&self, other: &Self) -> f32 {
        if self.words.is_empty() {
            return 1.0;
        }
        self.words.iter().filter(|term| other.has(term)).count() as f32 / self.words.len() as f32
    }

    /// Whether `other` has the same values, numbers and negations, and at least `share` of the words.
    pub fn is_said_by(&self, other: &Self, share: f32) -> bool {
        let mut numbers = other.numbers.iter();
        self.values.iter().all(|value| other.has(value))
            && self.numbers.iter().all(|number| numbers.any(|found| found == number))
            && self.share_in(other) >= share
            && !self.is_negated_by(other)
            && (share < 1.0 || self.keeps_order_in(other))
    }

    /// One clause may have moved. Any more, and "A deletes B" could pass for "B deletes A".
    fn keeps_order_in(&self, other: &Self) -> bool {
        let mut twice = other.order.iter().chain(&other.order);
        self.order.iter().all(|term| twice.any(|found| found == term))
    }

    /// Whether a word that one of them negates stands plain in the other.
    pub fn is_negated_by(&self, other: &Self) -> bool {
        let dropped = self
            .negated
            .iter()
            .any(|term| !other.negated.contains(term) && (other.has(term) || other.negated.is_empty()));
        dropped || other.negated.iter().any(|term| self.has(term) && !self.negated.contains(term))
    }

    /// Stricter than `is_negated_by`: one negates a word that the other has, and the other negates nothing.
    pub fn opposes(&self, other: &Self) -> bool {
        let negates =
            |one: &Self, other: &Self| other.negated.is_empty() && one.negated.iter().any(|term| other.has(term));
        negates(self, other) || negates(other, self)
    }

    /// This fact and the next as one, for a sentence that was split in two.
    pub fn joined(&self, next: &Self) -> Self {
        let both = |a: &[Term], b: &[Term]| [a, b].concat();
        Self {
            span: self.span.start..next.span.end,
            form: self.form,
            words: sorted(&mut both(&self.words, &next.words)),
            values: sorted(&mut both(&self.values, &next.values)),
            numbers: both(&self.numbers, &next.numbers).into(),
            negated: both(&self.negated, &next.negated).into(),
            order: [&*self.order, &next.order].concat().into(),
        }
    }
}

fn sorted(terms: &mut Vec<Term>) -> Box<[Term]> {
    terms.sort_unstable();
    terms.dedup();
    terms.as_slice().into()
}

pub(super) fn scan(note: &Note) -> Vec<Fact> {
    let fields = note.header().into_iter().flat_map(|header| &header.fields);
    let labels = fields.filter(|field| LABEL_KEYS.contains(&field.key.as_str()));
    let mut pieces: Vec<_> = labels.map(|field| (field.raw.clone(), Form::Label)).collect();
    for (span, form) in runs(note) {
        match form {
            Form::Sentence => pieces.extend(sentences(note, span).into_iter().map(|span| (span, form))),
            _ => pieces.push((span, form)),
        }
    }
    let mut reader = Reader::default();
    pieces.into_iter().map(|(span, form)| reader.read(&note.text, span, form)).filter(|fact| fact.size() > 0).collect()
}

/// The body as paragraphs, items, rows, headings and code lines, without their markers.
fn runs(note: &Note) -> Vec<(Span, Form)> {
    let (start, outline) = (note.body_start(), note.outline());
    let mut runs: Vec<(Span, Form)> = Vec::new();
    let mut continues = false;
    for (at, line) in text::lines(note.body()) {
        let (at, bare) = (at.start + start, line.trim());
        let mut span = at + line.len() - line.trim_start().len()..at + line.trim_end().len();
        let marker = list_marker(line);
        let form = match bare {
            _ if bare.is_empty() || bare.starts_with("```") || bare.starts_with("~~~") => None,
            _ if outline.code_block_at(at).is_some() => Some(Form::Code),
            _ if outline.heading_at(at).is_some() => Some(Form::Heading),
            _ if bare.starts_with('|') => Some(Form::Row),
            _ => Some(Form::Sentence),
        };
        let fresh = marker.is_some() || bare.starts_with("**") || bare.starts_with("<!--");
        match (form, runs.last_mut()) {
            (Some(Form::Sentence), Some((last, _))) if continues && !fresh => last.end = span.end,
            (Some(form), _) => {
                if let Some(marker) = marker.filter(|_| form == Form::Sentence) {
                    span.start = (at + marker).min(span.end);
                }
                runs.push((span, form));
            }
            (None, _) => {}
        }
        continues = form == Some(Form::Sentence);
    }
    runs
}

fn sentences(note: &Note, run: Span) -> Vec<Span> {
    let source = &note.text[run.clone()];
    let mut found = Vec::new();
    let mut start = 0;
    for (at, mark) in source.match_indices(['.', '!', '?', '。', '！', '？']) {
        let rest = source[at + mark.len()..].trim_start_matches(['*', '"', ')', '”']);
        let end = source.len() - rest.len();
        let abbreviated = ["e.g", "i.e", "vs", "etc", "cf", "."].iter().any(|short| source[..at].ends_with(short));
        let ends = mark.len() > 1 || (rest.starts_with(char::is_whitespace) && !abbreviated);
        if ends && at > start && !note.outline().in_code_span(run.start + at) {
            found.push(run.start + start..run.start + end);
            start = source.len() - rest.trim_start().len();
        }
    }
    found.extend((start < source.len()).then(|| run.start + start..run.end));
    found
}

/// Buffers that serve one fact after another.
#[derive(Default)]
struct Reader {
    words: Vec<Term>,
    values: Vec<Term>,
    numbers: Vec<Term>,
    negated: Vec<Term>,
    order: Vec<u16>,
    negating: bool,
}

impl Reader {
    fn read(&mut self, text: &str, span: Span, form: Form) -> Fact {
        for (n, stretch) in text[span.clone()].split('`').enumerate() {
            let is_code = n % 2 == 1 || form == Form::Code;
            let is_gap = |c: char| {
                c.is_whitespace() || matches!(c, '(' | ')' | '[' | ']' | '|' | '"' | '—' | '、' | '（' | '）')
            };
            for chunk in stretch.split(is_gap) {
                self.chunk(chunk.trim_matches(|c: char| !c.is_alphanumeric()), is_code);
            }
        }
        let fact = Fact {
            span,
            form,
            words: sorted(&mut self.words),
            values: sorted(&mut self.values),
            numbers: self.numbers.as_slice().into(),
            negated: self.negated.as_slice().into(),
            order: self.order.as_slice().into(),
        };
        [&mut self.words, &mut self.values, &mut self.numbers, &mut self.negated].into_iter().for_each(Vec::clear);
        self.order.clear();
        self.negating = false;
        fact
    }

    fn chunk(&mut self, chunk: &str, is_code: bool) {
        let is_plain = chunk.bytes().all(|byte| byte.is_ascii_alphabetic());
        if !is_plain && chunk.is_ascii() {
            if chunk.starts_with(|c: char| c.is_ascii_digit())
                && chunk
                    .split(['.', '-', ':', ','])
                    .nth(1)
                    .is_some_and(|next| next.starts_with(|c: char| c.is_ascii_digit()))
                && !super::is_markdown(chunk)
            {
                return self.word(Word::Number(word::term(&chunk.replace(',', ""))), false);
            }
            if is_code || (chunk.len() > 3 && chunk.contains(['_', '.', '=', ':'])) || chunk.matches('/').count() > 1 {
                // A link to a note is the same fact from whichever folder it is written.
                let exact = if super::is_markdown(chunk) { chunk.rsplit('/').next().unwrap_or(chunk) } else { chunk };
                return self.word(Word::Content(word::term(exact)), true);
            }
        }
        word::scan(chunk, |word| self.word(word, is_code));
    }

    fn word(&mut self, word: Word, exact: bool) {
        let (list, term) = match word {
            Word::Filler => return,
            Word::Negation => return self.negating = true,
            Word::Number(term) => (&mut self.numbers, term),
            Word::Content(term) if !exact => (&mut self.words, term),
            Word::Content(term) | Word::Decisive(term) => (&mut self.values, term),
        };
        list.push(term);
        self.order.push(term as u16);
        if std::mem::take(&mut self.negating) {
            self.negated.push(term);
        }
    }
}
