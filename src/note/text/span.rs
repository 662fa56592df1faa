//! Places in a text, and the lines that hold them.
//!
//! A line ends after its `\n`, so the spans of all lines cover the text with no gap.

use std::ops::Range;

/// A range of bytes.
pub type Span = Range<usize>;

/// The byte order mark, which some editors put at the start of a file.
pub const BOM: &str = "\u{feff}";

/// An index may have thousands of lines, so two texts are compared in blocks first, and only then byte by byte.
const BLOCK_SIZES: [usize; 2] = [256, 1];

/// The length of the BOM with which `text` starts, or 0.
pub fn bom_len(text: &str) -> usize {
    if text.starts_with(BOM) { BOM.len() } else { 0 }
}

/// The length of the white space with which `line` starts.
pub fn indent_len(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub fn overlap(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}

/// Each line with its line end, and where it lies.
pub fn lines(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1).chain([text.len()]);
    let mut start = 0;
    ends.filter_map(move |end| {
        let span = start..end;
        start = end;
        if span.is_empty() { None } else { Some((span.clone(), &text[span])) }
    })
}

/// The number of the line that holds `offset`, counted from 1.
pub fn line_number(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    memchr::memchr_iter(b'\n', before).count() + 1
}

/// Widens a span to whole lines, the last line end included and a BOM left out.
pub fn whole_lines(text: &str, span: Span) -> Span {
    let start = match text[..span.start].rfind('\n') {
        Some(newline) => newline + 1,
        None => bom_len(text).min(span.start),
    };
    let already_ends_a_line = span.end > start && text[..span.end].ends_with('\n');
    if already_ends_a_line {
        return start..span.end;
    }
    match text[span.end..].find('\n') {
        Some(newline) => start..span.end + newline + 1,
        None => start..text.len(),
    }
}

/// In each text, the whole lines that are left once those that both start and end with are set aside.
pub fn differing_lines(a: &str, b: &str) -> [Span; 2] {
    let start = common_first_lines_len(a.as_bytes(), b.as_bytes());
    let tail = common_last_lines_len(&a.as_bytes()[start..], &b.as_bytes()[start..]);
    [start..a.len() - tail, start..b.len() - tail]
}

/// The length of the whole lines with which both texts start.
fn common_first_lines_len(a: &[u8], b: &[u8]) -> usize {
    let mut common = 0;
    for size in BLOCK_SIZES {
        common += equal_blocks_len(a[common..].chunks(size), b[common..].chunks(size));
    }
    match memchr::memrchr(b'\n', &a[..common]) {
        Some(newline) => newline + 1,
        None => 0,
    }
}

/// The length of the whole lines with which both texts end.
fn common_last_lines_len(a: &[u8], b: &[u8]) -> usize {
    let mut common = 0;
    for size in BLOCK_SIZES {
        common += equal_blocks_len(a[..a.len() - common].rchunks(size), b[..b.len() - common].rchunks(size));
    }
    while common > 0 && !(starts_line(a, a.len() - common) && starts_line(b, b.len() - common)) {
        common -= 1;
    }
    common
}

/// The length of the blocks that come before the first two that differ.
fn equal_blocks_len<'a>(a: impl Iterator<Item = &'a [u8]>, b: impl Iterator<Item = &'a [u8]>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(block, _)| block.len()).sum()
}

fn starts_line(text: &[u8], offset: usize) -> bool {
    offset == 0 || text[offset - 1] == b'\n'
}

/// Where `slice` lies in `text`, from which it was cut.
pub fn span_of_slice(text: &str, slice: &str) -> Span {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}
