//! Cutting a note into facts, and its facts into terms. A pass reads every word of the store here, once.

use super::Note;
use super::fact::{Draft, Fact, Form};
use super::outline::list_marker;
use super::text::{self, Span};
use super::word::{self, Lexicon, Spelling, Term, Word};

/// Header keys that hold words of the writer's, as opposed to bookkeeping.
pub const LABEL_KEYS: [&str; 3] = ["description", "summary", "read_when"];

#[derive(Debug)]
pub struct Prose {
    pub facts: Vec<Fact>,
    /// The body's terms as often as they occur, with code and paths split into words too.
    pub bag: Vec<Term>,
}

impl Prose {
    pub fn of(note: &Note) -> Self {
        let fields = note.header().into_iter().flat_map(|header| &header.fields);
        let labels = fields.filter(|field| LABEL_KEYS.contains(&field.key.as_str()));
        let mut pieces: Vec<_> = labels.map(|field| (field.raw.clone(), Form::Label)).collect();
        for (span, form) in runs(note) {
            match form {
                Form::Sentence => sentences(note, span, |span| pieces.push((span, form))),
                _ => pieces.push((span, form)),
            }
        }
        let mut reader = Reader { bag: Vec::with_capacity(note.text.len() / 8), ..Reader::default() };
        let mut facts = Vec::with_capacity(pieces.len());
        Lexicon::with(|lexicon| {
            let read = pieces.into_iter().map(|(span, form)| reader.fact(lexicon, &note.text, span, form));
            facts.extend(read.filter(|fact| fact.size() > 0));
        });
        Self { facts, bag: reader.bag }
    }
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

fn sentences(note: &Note, run: Span, mut each: impl FnMut(Span)) {
    let source = &note.text[run.clone()];
    let mut start = 0;
    let mut cut = |at: usize, mark_length: usize| {
        let rest = source[at + mark_length..].trim_start_matches(['*', '"', ')', '”']);
        let is_abbreviated =
            || ["e.g", "i.e", "vs", "etc", "cf", "."].iter().any(|short| source[..at].ends_with(short));
        let ends = mark_length > 1 || (rest.starts_with(char::is_whitespace) && !is_abbreviated());
        if ends && at > start && !note.outline().in_code_span(run.start + at) {
            each(run.start + start..run.end - rest.len());
            start = source.len() - rest.trim_start().len();
        }
    };
    // The lead bytes of the full-width marks.
    if memchr::memchr2(0xe3, 0xef, source.as_bytes()).is_some() {
        source.match_indices(['.', '!', '?', '。', '！', '？']).for_each(|(at, mark)| cut(at, mark.len()));
    } else {
        memchr::memchr3_iter(b'.', b'!', b'?', source.as_bytes()).for_each(|at| cut(at, 1));
    }
    if start < source.len() {
        each(run.start + start..run.end);
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '`' | '(' | ')' | '[' | ']' | '|' | '"' | '—' | '、' | '（' | '）')
}

/// The word that starts `text`, if it is plain letters and a space follows, as most are. With it, the text after.
#[inline]
fn plain_word(text: &str) -> Option<(&str, &str)> {
    let (_, tail) = text.as_bytes().split_first().filter(|(first, _)| first.is_ascii_alphabetic())?;
    let length = 1 + tail.iter().position(|byte| !byte.is_ascii_lowercase()).unwrap_or(tail.len());
    let skipped = match &text.as_bytes()[length..] {
        [] => 0,
        [b' ' | b'\n', ..] | [b'.'] => 1,
        [b',', b' ', ..] => 2,
        _ => return None,
    };
    Some((&text[..length], &text[length + skipped..]))
}

#[derive(Default)]
struct Reader<'a> {
    draft: Draft,
    bag: Vec<Term>,
    is_negating: bool,
    /// Plain words in a row, before and after they are looked up.
    spellings: Vec<Spelling<'a>>,
    run: Vec<Word>,
}

impl<'a> Reader<'a> {
    fn fact(&mut self, lexicon: &mut Lexicon, text: &'a str, span: Span, form: Form) -> Fact {
        let (mut rest, mut in_backticks, bagged) = (&text[span.clone()], false, self.bag.len());
        while !rest.is_empty() {
            let is_code = in_backticks || form == Form::Code;
            while let Some((word, after)) = plain_word(rest) {
                self.spellings.push(Spelling::of(word));
                rest = after;
            }
            // In a loop of their own, the look-ups that miss the cache overlap.
            self.run.extend(self.spellings.drain(..).map(|spelling| lexicon.word(spelling)));
            (0..self.run.len()).for_each(|at| self.word(self.run[at], is_code));
            self.run.clear();
            let (chunk, after) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
            self.chunk(lexicon, chunk.trim_matches(|c: char| !c.is_alphanumeric()), is_code);
            let mut after = after.chars();
            in_backticks ^= after.next() == Some('`');
            rest = after.as_str();
        }
        if form == Form::Label {
            self.bag.truncate(bagged);
        }
        self.is_negating = false;
        self.draft.finish(span, form)
    }

    fn chunk(&mut self, lexicon: &mut Lexicon, chunk: &str, is_code: bool) {
        match taken_whole(chunk, is_code) {
            _ if chunk.is_empty() => {}
            Some(whole) => {
                self.add(whole, true);
                lexicon.scan(chunk, |part| self.bag.extend(part.term()));
            }
            None => lexicon.scan(chunk, |word| self.word(word, is_code)),
        }
    }

    #[inline]
    fn word(&mut self, word: Word, is_exact: bool) {
        if let Some(term) = word.term() {
            self.bag.push(term);
        }
        self.add(word, is_exact);
    }

    #[inline]
    fn add(&mut self, word: Word, is_exact: bool) {
        let (list, term) = match word {
            Word::Filler => return self.draft.fillers += 1,
            Word::Negation => return self.is_negating = true,
            Word::Number(term) => (&mut self.draft.numbers, term),
            Word::Content(term) if !is_exact => (&mut self.draft.words, term),
            Word::Content(term) | Word::Decisive(term) => (&mut self.draft.values, term),
        };
        list.push(term);
        self.draft.order.push(term);
        if std::mem::take(&mut self.is_negating) {
            self.draft.negated.push(term);
        }
    }
}

/// A version, date, path or name from code is one term, not several words.
fn taken_whole(chunk: &str, is_code: bool) -> Option<Word> {
    if chunk.bytes().all(|byte| byte.is_ascii_alphabetic()) || !chunk.is_ascii() {
        return None;
    }
    let is_figure = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
    let is_note = super::is_markdown(chunk);
    if is_figure(chunk) && chunk.split(['.', '-', ':', ',']).nth(1).is_some_and(is_figure) && !is_note {
        return Some(Word::Number(word::term(&chunk.replace(',', ""))));
    }
    let is_name =
        is_code || (chunk.len() > 3 && chunk.contains(['_', '.', '=', ':'])) || chunk.matches('/').count() > 1;
    // A link to a note is the same fact from whichever folder it is written.
    is_name.then(|| Word::Content(word::term(if is_note { chunk.rsplit('/').next().unwrap_or(chunk) } else { chunk })))
}
