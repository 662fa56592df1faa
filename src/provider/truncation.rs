//! Noticing that a server cut a prompt to fit its context window.
//!
//! Ollama drops the front of a long prompt, where our instructions are, and answers as if nothing had happened. Only
//! the token count in its reply gives that away. A server that reports no count is taken to have read everything.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::model::{Question, Usage};

/// No context window is smaller, so a lower count is a placeholder, or leaves out tokens that the server had cached.
const SMALLEST_WINDOW: usize = 500;
/// A window is nearly always a multiple of this, and at least two of them.
const WINDOW_STEP: usize = 1024;
/// A server may keep this many tokens of its window free for the answer to start in.
const WINDOW_SLACK: usize = 1;
/// More than tokenizers put in a token on average, in any alphabet.
const MOST_LETTERS_IN_A_TOKEN: usize = 8;
/// A Chinese character says as much as several letters, so it counts as two.
const CHINESE_CHARACTERS: RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';
/// Enough words to raise any count of tokens.
const PADDING: &str = "\n\nThis line is here only to make the prompt longer, and needs no answer.";
/// The output limit for a request whose answer we do not read. Some servers refuse a lower one.
pub const RECOUNT_OUTPUT_TOKENS: usize = 16;

/// Fails if the server's count of the prompt's tokens is too low for the text that we sent.
pub fn ensure_enough_read(question: &Question, tokens_read: usize) -> Result<()> {
    let fewest = fewest_tokens(&question.system) + fewest_tokens(&question.user);
    if (SMALLEST_WINDOW..fewest).contains(&tokens_read) {
        return fail(tokens_read);
    }
    Ok(())
}

/// Catches a cut that is too small for [`ensure_enough_read`], and gives what that cost.
///
/// A count that is just the size of a window may be chance, so `recount` is given a longer prompt. A full window is
/// the only reason for the count to stay the same.
pub fn ensure_window_not_full(
    question: &Question,
    tokens_read: usize,
    recount: impl FnOnce(&Question) -> Result<Usage>,
) -> Result<Usage> {
    if !is_size_of_a_window(tokens_read) {
        return Ok(Usage::default());
    }
    let longer = Question { user: format!("{}{PADDING}", question.user), ..question.clone() };
    match recount(&longer) {
        Ok(usage) if usage.input_tokens == tokens_read => fail(tokens_read),
        Ok(usage) => Ok(usage),
        // A server that refuses the longer prompt is not one that cuts in silence.
        Err(_) => Ok(Usage::default()),
    }
}

fn is_size_of_a_window(tokens: usize) -> bool {
    let window = tokens.next_multiple_of(WINDOW_STEP);
    window > WINDOW_STEP && window - tokens <= WINDOW_SLACK
}

/// About half of the true count for English, and less for most scripts. A quarter is taken off for tokens that span two words.
fn fewest_tokens(text: &str) -> usize {
    let tokens: usize = text.split_whitespace().map(fewest_tokens_in_word).sum();
    tokens * 3 / 4
}

/// Punctuation and repeated letters count for nothing, since one token can hold a long run of them.
fn fewest_tokens_in_word(word: &str) -> usize {
    let letters = word.chars().filter(|character| character.is_alphanumeric()).dedup();
    let length: usize = letters.map(|letter| if CHINESE_CHARACTERS.contains(&letter) { 2 } else { 1 }).sum();
    if length == 0 {
        return 0;
    }
    (length / MOST_LETTERS_IN_A_TOKEN).max(1)
}

fn fail<T>(tokens_read: usize) -> Result<T> {
    bail!(
        "the server cut the prompt to {tokens_read} tokens, so the model did not read all of it; \
         give the server a larger context window (for Ollama, start it with OLLAMA_CONTEXT_LENGTH=32768)"
    )
}
