//! Shortening the long paths in a sentence, for a narrow card.
//!
//! The end of a path says most, and is the part that cutting a line would lose. Two paths that differ are never
//! shortened to look the same.

use itertools::Itertools;

use crate::analysis::secret;

/// A card of this width has room for whole paths.
const WIDTH_FOR_WHOLE_PATHS: usize = 72;
/// A longer path keeps only its last folder and its name.
const LONGEST_WHOLE_PATH: usize = 28;
/// A longer name loses its middle.
const LONGEST_WHOLE_NAME: usize = 44;
/// What a long name keeps of its start, which tells its subject, and of its end, which has its extension.
const NAME_HEAD: usize = 28;
const NAME_TAIL: usize = 6;

/// `text` for a card of this width.
pub fn paths_in(text: &str, width: usize) -> String {
    // A secret that has lost its middle would not be recognised, so masking comes first.
    let text = secret::mask(text);
    if width >= WIDTH_FOR_WHOLE_PATHS {
        return text.into_owned();
    }
    let short_words = text.split(' ').map(shorten_word).collect_vec();
    let confuses_two_words = count_distinct(short_words.iter().map(String::as_str)) < count_distinct(text.split(' '));
    if confuses_two_words { text.into_owned() } else { short_words.join(" ") }
}

fn shorten_word(word: &str) -> String {
    let slash_before_last_folder = word.rmatch_indices('/').nth(1);
    match slash_before_last_folder {
        Some((slash, _)) if word.len() > LONGEST_WHOLE_PATH && !word.contains("://") => {
            let opening_marks = word.len() - word.trim_start_matches(['`', '(', '“']).len();
            format!("{}…{}", &word[..opening_marks], &word[slash..])
        }
        None if word.len() > LONGEST_WHOLE_NAME && word.is_ascii() => {
            format!("{}…{}", &word[..NAME_HEAD], &word[word.len() - NAME_TAIL..])
        }
        _ => word.to_owned(),
    }
}

/// A comma or a full stop after a word does not make it another word.
fn count_distinct<'a>(words: impl Iterator<Item = &'a str>) -> usize {
    words.map(|word| word.trim_end_matches([',', '.'])).unique().count()
}
