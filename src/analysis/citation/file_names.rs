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
/// Anything longer after a dot is more likely a member's name, as in `config.connectionTimeout`.
const LONGEST_EXTENSION: usize = 10;

/// Whether `path` has the extension of a programming language.
pub fn is_source(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| SOURCE_EXTENSIONS.contains(&extension))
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

fn path_characters_around(text: &str, offset: usize) -> Span {
    let start = text[..offset].trim_end_matches(is_path_character).len();
    let end = text.len() - text[offset..].trim_start_matches(is_path_character).len();
    start..end
}

/// Chinese and Japanese put no space around a path, so their characters end one.
fn is_path_character(c: char) -> bool {
    (c.is_alphanumeric() && !word::is_cjk(c)) || "_-./@+".contains(c)
}

fn has_extension(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    !stem.is_empty()
        && (1..=LONGEST_EXTENSION).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
