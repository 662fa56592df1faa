//! Short text for titles, names and messages.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::control::is_plain_ascii;
use crate::words::pattern;

/// A slug takes no further word that would make it longer than this many bytes, so that it is easy to read in a path.
const LONGEST_SLUG: usize = 56;

/// A word is cut to this many characters in a slug, since text without spaces is all one word.
const LONGEST_WORD_IN_SLUG: usize = 40;

/// `text` with each stretch of white space made one space, and none at either end.
pub fn one_line(text: &str) -> String {
    let is_single_spaced = is_plain_ascii(text) && !text.contains("  ");
    if is_single_spaced { text.trim().to_owned() } else { text.split_whitespace().join(" ") }
}

/// Markdown as one line of plain words, for a title or a hook.
pub fn plain(markdown: &str) -> String {
    /// An inline link or image with its label in group 1, a wiki link with its name in group 2, or a comment.
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"!?\[([^\[\]]*)\]\([^()]*\)|\[\[([^\[\]]*)\]\]|<!--.*?-->"));
    let words = MARKUP.replace_all(markdown, "$1$2").replace("**", "");
    one_line(&words).trim_start_matches("> ").to_owned()
}

/// One line of at most `most` characters, cut between words where it can be.
pub fn clip(text: &str, most: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= most {
        return line;
    }
    let room_before_ellipsis = most.saturating_sub(1);
    let head: String = line.chars().take(room_before_ellipsis).collect();
    let kept = match head.rfind(' ') {
        // Cutting a word is better than losing half of the line.
        Some(last_space) if last_space > head.len() / 2 => &head[..last_space],
        _ => &head,
    };
    format!("{}…", kept.trim_end_matches([',', ';', ':', ' ']))
}

/// Lower-case words joined by hyphens, short enough for a file name.
pub fn slug(text: &str) -> String {
    let mut slug = String::new();
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if !slug.is_empty() {
            if slug.len() + "-".len() + word.len() > LONGEST_SLUG {
                break;
            }
            slug.push('-');
        }
        let lower_case = word.chars().take(LONGEST_WORD_IN_SLUG).flat_map(char::to_lowercase);
        // The lower case of a letter such as `İ` includes a combining mark.
        slug.extend(lower_case.filter(|c| c.is_alphanumeric()));
    }
    slug
}

/// The form in which names that differ only in case or accent encoding are equal.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfc().collect::<String>().to_lowercase() }
}

/// Whether `text` ends with the colon that announces a list, in bold or not.
pub fn is_lead_in(text: &str) -> bool {
    text.trim_end().trim_end_matches('*').ends_with([':', '：'])
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    match characters.next() {
        Some(first) => first.to_uppercase().chain(characters).collect(),
        None => String::new(),
    }
}

/// "1 note", "2 notes".
pub fn count(n: usize, noun: &str) -> String {
    if n == 1 {
        format!("1 {noun}")
    } else if let Some(root) = noun.strip_suffix('y')
        && !root.ends_with(['a', 'e', 'o'])
    {
        format!("{n} {root}ies")
    } else if noun.ends_with(['s', 'x']) {
        format!("{n} {noun}es")
    } else {
        format!("{n} {noun}s")
    }
}

/// "310 bytes", "48 KB"
pub fn size(bytes: usize) -> String {
    const KB: usize = 1024;
    if bytes < KB { count(bytes, "byte") } else { format!("{} KB", bytes.div_ceil(KB)) }
}

/// Text that stays inside one cell of a markdown table.
pub fn table_cell(text: &str) -> String {
    one_line(text).replace('|', "\\|")
}
