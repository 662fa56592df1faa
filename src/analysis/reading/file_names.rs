//! What looks like the name of a file.
//!
//! Only the spelling counts here: nothing asks whether the file exists.

use crate::note::text::Span;
use crate::note::word;

/// A bare name with one of these extensions is a source file. `plan.md` or `config.json` could be anything.
const SOURCE_EXTENSIONS: [&str; 28] = [
    "rs", "py", "ts", "tsx", "js", "jsx", "mjs", "go", "java", "kt", "cs", "c", "h", "cc", "cpp", "hpp", "rb", "php",
    "swift", "scala", "ex", "exs", "sh", "lua", "zig", "dart", "vue", "svelte",
];
const OTHER_EXTENSIONS: [&str; 20] = [
    "md", "mdx", "txt", "json", "jsonl", "yml", "yaml", "toml", "xml", "html", "css", "scss", "sql", "csv", "png",
    "svg", "ps1", "bat", "cjs", "ipynb",
];
/// Anything longer after a dot is more likely a member's name, as in `config.connectionTimeout`.
const LONGEST_EXTENSION: usize = 10;

/// Whether `path` has the extension of a programming language.
pub fn is_source(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| SOURCE_EXTENSIONS.contains(&extension))
}

/// Whether `name` ends like a file of code, settings or text, and so is no member such as `config.port`.
pub fn has_known_extension(name: &str) -> bool {
    is_source(name) || name.rsplit_once('.').is_some_and(|(_, extension)| OTHER_EXTENSIONS.contains(&extension))
}

/// The runs of path characters that end in something like a file extension, from the offset `from` onwards.
pub fn find(text: &str, from: usize) -> Vec<Span> {
    let mut names = Vec::new();
    let mut read_up_to = from;
    // Every file name has a dot, and dots are quick to find.
    for dot in memchr::memchr_iter(b'.', text.as_bytes()) {
        let is_before_letter = text.as_bytes().get(dot + 1).is_some_and(u8::is_ascii_alphabetic);
        if dot < read_up_to || !is_before_letter {
            continue;
        }
        let run = path_characters_around(text, dot);
        read_up_to = run.end;
        let name = text[run.clone()].trim_end_matches(['.', '-']);
        if run.start >= from && has_extension(name) {
            names.push(run.start..run.start + name.len());
        }
    }
    names
}

/// As [`find`] within one part of `text`, and then the runs that end in a slash.
pub fn find_with_folders(text: &str, part: &Span) -> Vec<Span> {
    let text = &text[..part.end];
    let mut found = find(text, part.start);
    for slash in memchr::memchr_iter(b'/', &text.as_bytes()[part.clone()]).map(|offset| part.start + offset) {
        let next = text[slash + 1..].trim_start_matches('.');
        let goes_on = next.starts_with(|c| is_path_character(c) || "([{<$…".contains(c))
            || (next.starts_with('*') && !next.starts_with("** "));
        let run = if goes_on { slash..slash } else { path_characters_around(text, slash) };
        if run.start < slash && run.start >= part.start && run.end <= slash + "/.".len() {
            found.push(run.start..slash + 1);
        }
    }
    found
}

fn path_characters_around(text: &str, offset: usize) -> Span {
    let mut before = text[..offset].trim_end_matches(is_path_character);
    while let Some(rest) = without_bracketed_part(before, &text[before.len()..]) {
        before = rest.trim_end_matches(is_path_character);
    }
    let end = text.len() - text[offset..].trim_start_matches(is_path_character).len();
    before.len()..end
}

/// Web frameworks put brackets around a part of a path, as in `(shop)/[slug]/page.tsx` and `pages/[id].tsx`.
fn without_bracketed_part<'a>(before: &'a str, after: &str) -> Option<&'a str> {
    let inside = before.strip_suffix([')', ']'])?.trim_end_matches(']');
    let rest = inside.trim_end_matches(|c| c != '/' && is_path_character(c)).strip_suffix(['(', '['])?;
    let rest = rest.trim_end_matches('[');
    let is_whole_part = !rest.ends_with(|c: char| c.is_alphanumeric() || c == ']');
    (is_whole_part && (after.starts_with('/') || (after.starts_with('.') && rest.ends_with('/')))).then_some(rest)
}

/// Chinese and Japanese put no space around a path, so their characters end one.
pub fn is_path_character(c: char) -> bool {
    (c.is_alphanumeric() && !word::is_cjk(c)) || "_-./@+".contains(c)
}

fn has_extension(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    !stem.is_empty()
        && (1..=LONGEST_EXTENSION).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
