//! Small functions on text that every layer shares.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

pub use crate::words::pattern;

pub type Span = Range<usize>;

pub const BOM: &str = "\u{feff}";

/// Each line with its line end, and where it lies.
pub fn lines(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    let spans = ends.map(move |end| std::mem::replace(&mut start, end)..end).filter(|span| !span.is_empty());
    spans.map(|span| (span.clone(), &text[span]))
}

/// The 1-based line that holds `offset`.
pub fn line_number(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// Widens a span to whole lines, the last line end included and a BOM left out.
pub fn whole_lines(text: &str, span: Span) -> Span {
    let first = bom_len(text).min(span.start);
    let start = text[..span.start].rfind('\n').map_or(first, |at| at + 1);
    if span.end > start && text[..span.end].ends_with('\n') {
        return start..span.end;
    }
    start..text[span.end..].find('\n').map_or(text.len(), |at| span.end + at + 1)
}

/// In each text, the whole lines that are left once those that both start and end with are set aside.
pub fn differing_lines(a: &str, b: &str) -> [Span; 2] {
    fn same<'a>(pieces: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
        pieces.take_while(|(a, b)| a == b).map(|(piece, _)| piece.len()).sum()
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    // In blocks first, since an index may have thousands of lines.
    let sizes = [256, 1].into_iter();
    let head = sizes.clone().fold(0, |at, size| at + same(a[at..].chunks(size).zip(b[at..].chunks(size))));
    let head = memchr::memrchr(b'\n', &a[..head]).map_or(0, |at| at + 1);
    let tail = sizes.fold(0, |tail, size| {
        tail + same(a[head..a.len() - tail].rchunks(size).zip(b[head..b.len() - tail].rchunks(size)))
    });
    let starts_line = |text: &[u8], tail: usize| text.len() - tail == head || text[text.len() - tail - 1] == b'\n';
    let tail = (0..=tail).rfind(|tail| starts_line(a, *tail) && starts_line(b, *tail)).unwrap_or(0);
    [head..a.len() - tail, head..b.len() - tail]
}

pub fn bom_len(text: &str) -> usize {
    if text.starts_with(BOM) { BOM.len() } else { 0 }
}

pub fn overlap(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}

/// The line end that `text` uses.
pub fn line_end(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// `new` with the line ends of `host`.
pub fn with_line_ends_of(host: &str, new: &str) -> String {
    match line_end(host) {
        "\n" if !new.contains('\r') => new.to_owned(),
        end => new.replace("\r\n", "\n").replace('\n', end),
    }
}

/// Applies replacements that do not overlap, in any order.
pub fn splice(text: &str, mut replacements: Vec<(Span, String)>) -> String {
    replacements.sort_by_key(|(span, _)| (span.start, span.end));
    let mut out = String::with_capacity(text.len());
    let mut at = 0;
    for (span, new) in replacements {
        out.push_str(&text[at..span.start.max(at)]);
        out.push_str(&new);
        at = at.max(span.end);
    }
    out + &text[at..]
}

/// `text`, then `more` starting on a line of its own.
pub fn append_lines(text: &str, more: &str) -> String {
    let ended = text.len() == bom_len(text) || text.ends_with('\n');
    let gap = if ended { "" } else { line_end(text) };
    format!("{text}{gap}{}", with_line_ends_of(text, more))
}

/// `text`, a blank line, then `more`.
pub fn append_paragraph(text: &str, more: &str) -> String {
    let spaced = text.lines().next_back().is_none_or(|last| last.trim().is_empty());
    append_lines(text, &format!("{}{more}", if spaced { "" } else { "\n" }))
}

/// Whether `text` has only spaces and visible ASCII. It looks at every byte, so that it can look at many at once.
pub fn is_plain_ascii(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'))
}

pub fn one_line(text: &str) -> String {
    let is_already = is_plain_ascii(text) && !text.contains("  ");
    if is_already { text.trim().to_owned() } else { text.split_whitespace().join(" ") }
}

/// One line of at most `most` characters, cut between words where it can be.
pub fn clip(text: &str, most: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= most {
        return line;
    }
    let head: String = line.chars().take(most.saturating_sub(1)).collect();
    let cut = head.rfind(' ').filter(|at| *at > head.len() / 2).unwrap_or(head.len());
    format!("{}…", head[..cut].trim_end_matches([',', ';', ':', ' ']))
}

/// Lower-case words joined by hyphens, short enough for a file name.
pub fn slug(text: &str) -> String {
    let mut slug = String::new();
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if !slug.is_empty() && slug.len() + word.len() >= 56 {
            break;
        }
        slug.push_str(if slug.is_empty() { "" } else { "-" });
        slug.extend(word.chars().take(40).flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()));
    }
    slug
}

/// The form in which names that differ only in case or accent encoding are equal.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfc().collect::<String>().to_lowercase() }
}

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// "1 note", "2 notes".
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(root)) if !root.ends_with(['a', 'e', 'o']) => format!("{n} {root}ies"),
        _ if noun.ends_with(['s', 'x']) => format!("{n} {noun}es"),
        _ => format!("{n} {noun}s"),
    }
}

/// A stand-in for a character that a terminal would obey instead of showing.
pub fn stand_in(c: char) -> Option<char> {
    match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('�'),
        _ => None,
    }
}

/// Text that is safe to print: only tabs and line ends stay control characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    let replacement = |c| stand_in(c).filter(|_| c != '\n' && c != '\t');
    if text.chars().all(|c| replacement(c).is_none()) {
        return text.into();
    }
    text.replace("\r\n", "\n").chars().map(|c| replacement(c).unwrap_or(c)).collect()
}

/// Text that stays inside one cell of a markdown table.
pub fn table_cell(text: &str) -> String {
    one_line(text).replace('|', "\\|")
}
