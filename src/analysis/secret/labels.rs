//! Values that the text itself calls a password, a token or a key.
//!
//! The looser the tie between the word and the value, the less like ordinary text the value must look. `PASSWORD=` may
//! be followed by a plain word. "The password is" needs a digit or a symbol, and "token" needs a generated value.

use std::sync::LazyLock;

use regex::Regex;

use super::found::{Certainty, Secret};
use super::looks::{self, Look};
use super::value::{self, Quoting, Value};
use crate::note::text::{self, Span, pattern};
use crate::words::credentials::{
    ACCOUNT, BEFORE_LABEL, FOR_INSTANCE, KEY_OR_PASS, LEADS_TO_VALUE, NETWORK, PASS, PASSWORD, PUBLIC, SECRET_KEY,
    SHORT_PASSWORD, SHORT_TOKEN, TOKEN, VARIANT,
};

/// A token that is only loosely tied to its word must be this long, which a commit's short id is not.
const SHORTEST_LOOSE_TOKEN: usize = 20;
/// No word of a sentence has this many letters, but several run together do.
const SHORTEST_RUN_OF_WORDS: usize = 18;
/// As in "user name: Ada Potter, pass: …".
const WORDS_TO_ACCOUNT: usize = 4;

/// The list of words that a label is from.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Password,
    ShortPassword,
    Pass,
    KeyOrPass,
    Token,
    ShortToken,
}

/// What a label calls its value.
#[derive(Clone, Copy, PartialEq)]
enum Called {
    Password,
    /// Such as "API key" and "client secret".
    SecretKey,
    /// Such as "token", which has other meanings too.
    Token,
}

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// `name=value`, and the other forms that only settings have.
    Setting,
    /// `name: value` or `name = value`, which prose and code have too.
    Field,
    Sentence,
    /// Only a space is between them.
    Adjacent,
    /// The value is in a cell beside or under the label.
    Cell,
}

struct Label<'a> {
    text: &'a str,
    /// The whole name, such as `DB_PASSWORD_PROD`.
    name: Span,
    called: Called,
}

pub fn words() -> impl Iterator<Item = (&'static str, Meaning)> {
    let lists = [
        (PASSWORD, Meaning::Password),
        (SHORT_PASSWORD, Meaning::ShortPassword),
        (PASS, Meaning::Pass),
        (KEY_OR_PASS, Meaning::KeyOrPass),
        (TOKEN, Meaning::Token),
        (SHORT_TOKEN, Meaning::ShortToken),
    ];
    lists.into_iter().flat_map(|(list, meaning)| list.iter().map(move |word| (*word, meaning)))
}

/// The secrets that the `word` introduces: one, or those of a column.
pub fn secrets(text: &str, word: Span, meaning: Meaning) -> Vec<Secret> {
    let Some(label) = Label::around(text, word, meaning) else { return Vec::new() };
    if label.lead().trim_start().starts_with('|')
        && let Some(cells) = label.column()
    {
        return cells.into_iter().filter_map(|start| label.secret(Tie::Cell, start)).collect();
    }
    let secret_after = label.ties().into_iter().find_map(|(tie, start)| label.secret(tie, start));
    Vec::from_iter(secret_after.or_else(|| label.secret_before()))
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// Whether a word starts at `offset`, also within a name in camel case.
fn starts_word(text: &str, offset: usize) -> bool {
    let Some(before) = text[..offset].chars().next_back() else { return true };
    !before.is_alphabetic() || (before.is_lowercase() && text[offset..].starts_with(char::is_uppercase))
}

/// Where the name ends that has a label's word up to `offset`. `None` if the name goes on to mean something else.
fn end_of_name(text: &str, offset: usize) -> Option<usize> {
    let suffix = value::after(text, offset).split(|c| !is_name_character(c)).next()?;
    let variant = suffix.trim_start_matches(['_', '-']).trim_end_matches(|c: char| c.is_ascii_digit());
    let names_the_value = variant.is_empty() || VARIANT.iter().any(|word| word.eq_ignore_ascii_case(variant));
    names_the_value.then_some(offset + suffix.len())
}

impl<'a> Label<'a> {
    fn around(text: &'a str, word: Span, meaning: Meaning) -> Option<Self> {
        if !matches!(meaning, Meaning::Password | Meaning::Token) && !starts_word(text, word.start) {
            return None;
        }
        let end = end_of_name(text, word.end)?;
        let lead = value::line_before(text, word.start);
        let prefix = &lead[lead.trim_end_matches(is_name_character).len()..];
        let mut label = Self { text, name: word.start - prefix.len()..end, called: Called::Token };
        label.called = match meaning {
            // 1Password is a product.
            Meaning::Password if prefix == "1" => return None,
            Meaning::Password | Meaning::ShortPassword => Called::Password,
            Meaning::Pass if label.is_setting() || label.is_of_account() => Called::Password,
            Meaning::KeyOrPass if label.is_variable() || label.is_of_account() => Called::Password,
            Meaning::Pass | Meaning::KeyOrPass => return None,
            Meaning::Token | Meaning::ShortToken => label.sort_of_token(&text[word], lead)?,
        };
        Some(label)
    }

    /// `lead` is what stands before the label's `word` on its line. `None` if anyone may know such a value.
    fn sort_of_token(&self, word: &str, lead: &str) -> Option<Called> {
        let last_word = lead.strip_suffix(' ').unwrap_or(lead).rsplit(' ').next()?;
        let qualifier = looks::stretches(last_word).pop().unwrap_or_default().to_lowercase();
        if PUBLIC.contains(&qualifier.as_str()) || self.written().contains("PUBLIC") {
            return None;
        }
        let is_qualified = SECRET_KEY.iter().any(|secret| qualifier.ends_with(secret));
        match word.to_lowercase().as_str() {
            "apikey" | "bearer" => Some(Called::SecretKey),
            "key" | "key-data" | "secret" | "token" if is_qualified => Some(Called::SecretKey),
            "key" if NETWORK.contains(&last_word.to_lowercase().as_str()) => Some(Called::Password),
            "key" => (self.is_variable() || self.is_in_query()).then_some(Called::Token),
            "sig" | "signature" => self.is_in_query().then_some(Called::Token),
            _ => Some(Called::Token),
        }
    }

    fn written(&self) -> &'a str {
        &self.text[self.name.clone()]
    }

    /// What stands before the name on its line.
    fn lead(&self) -> &'a str {
        value::line_before(self.text, self.name.start)
    }

    /// Whether it is written as the name of an environment variable.
    fn is_variable(&self) -> bool {
        self.written().contains('_') && self.is_in_capitals()
    }

    fn is_in_capitals(&self) -> bool {
        self.written().contains(char::is_uppercase) && !self.written().contains(char::is_lowercase)
    }

    fn is_in_query(&self) -> bool {
        self.lead().ends_with(['?', '&']) || self.lead().ends_with("&amp;")
    }

    fn is_setting(&self) -> bool {
        let is_name = self.written().contains('_') || self.written().starts_with("--");
        let rest = &self.text[self.name.end..];
        is_name || rest.starts_with('=') || rest.starts_with("\":")
    }

    /// Whether it stands beside a user's name. In capitals it is the verdict of a test.
    fn is_of_account(&self) -> bool {
        let rest = self.text[self.name.end..].trim_start_matches(['*', ' ']);
        let lead = value::before(self.text, self.name.start);
        let mut last_words =
            lead.split_whitespace().rev().filter(|word| word.contains(char::is_alphanumeric)).take(WORDS_TO_ACCOUNT);
        let is_field = rest.starts_with([':', '=']) && last_words.any(|word| ACCOUNT.is_match(word));
        let is_owned =
            rest.starts_with("is ") && lead.split_whitespace().next_back().is_some_and(|word| ACCOUNT.is_match(word));
        (is_field || is_owned) && !self.is_in_capitals()
    }

    /// The ways in which a value may follow, each with the offset at which it would start.
    fn ties(&self) -> Vec<(Tie, usize)> {
        static SETTING: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(?-u)^(?:=|"? value=|["']?\r?\n[ \t]+value: +)"#));
        static FIELD: LazyLock<Regex> = LazyLock::new(|| {
            pattern(concat!(
                r#"^[\\"'`*\]]*[ \t]*(?::=|=>|[:=：])(?:\*\*|__)?[ \t]*"#,
                // The value may be on the next line, as in YAML or in a block of code.
                r"(?:(?:\r?\n)+[ \t]*```[a-z]*\r?\n[ \t]*|(?:[|>]-?)?\r?\n[ \t]+)?",
            ))
        });
        let (end, rest) = (self.name.end, value::after(self.text, self.name.end));
        let mut ties = Vec::new();
        let is_element = self.lead().ends_with('<') && value::line_after(self.text, end).contains("</");
        let is_compared = rest.trim_start().starts_with("==");
        if is_compared
            || self.is_route()
            || rest.starts_with("::")
            || (self.lead().ends_with('$') && !rest.trim_start().starts_with('='))
        {
            return ties;
        }
        if is_element && rest.starts_with('>') {
            ties.push((Tie::Field, end + 1));
        } else if let Some(found) = SETTING.find(rest).filter(|_| !rest.starts_with("=>")) {
            ties.push((Tie::Setting, end + found.end()));
        } else if let Some(found) = FIELD.find(rest) {
            ties.push((Tie::Field, end + found.end()));
        } else if let Some(gap) = gap_to_next_cell(rest).filter(|_| self.lead().trim_start().starts_with('|')) {
            ties.push((Tie::Cell, end + gap));
        } else if self.is_variable() && (rest.starts_with("', '") || rest.starts_with("\", \"")) {
            ties.push((Tie::Sentence, end + "', ".len()));
        } else {
            ties.extend(LEADS_TO_VALUE.find(rest).map(|found| (Tie::Sentence, end + found.end())));
            if rest.starts_with(' ') {
                let tie = if self.is_in_netrc() { Tie::Setting } else { Tie::Adjacent };
                ties.push((tie, end + rest.len() - rest.trim_start_matches(' ').len()));
            }
        }
        ties
    }

    /// As `/reset-password` is.
    fn is_route(&self) -> bool {
        self.lead().ends_with('/') && self.written().contains('-') && !self.lead().contains("secrets/")
    }

    fn is_in_netrc(&self) -> bool {
        let words: Vec<_> = value::before(self.text, self.name.start).split_whitespace().rev().take(4).collect();
        matches!(words[..], [_, "login", _, "machine"])
    }

    /// Where each value starts in the column that the label heads. `None` if it is not in a table's header.
    fn column(&self) -> Option<Vec<usize>> {
        let mut rows = text::lines(&self.text[self.name.end..]);
        let after_name = value::line_after(self.text, self.name.end);
        let ruler = value::after(self.text, self.name.end).lines().nth(1)?;
        if !ruler.contains("-") || !ruler.chars().all(|c| "|-: ".contains(c)) {
            return None;
        }
        gap_to_next_cell(after_name)?;
        rows.nth(1);
        let place = bars(self.lead()).count().checked_sub(1)?;
        let mut starts = Vec::new();
        for (span, row) in rows.take_while(|(_, row)| row.trim_start().starts_with('|')) {
            if let Some(bar) = bars(row).nth(place) {
                starts.push(self.name.end + span.start + row.len() - row[bar + 1..].trim_start().len());
            }
        }
        Some(starts)
    }

    fn secret(&self, tie: Tie, start: usize) -> Option<Secret> {
        let mut value = value::read(self.text, start);
        if self.is_in_query() {
            let length = self.text[value.span.clone()].find(['&', ')', '"', '>']);
            value.span.end = length.map_or(value.span.end, |length| value.span.start + length);
        }
        if self.is_about_a_url() {
            return None;
        }
        if let Some(span) = self.app_password(value.span.start) {
            return Some(Secret { kind: "password", span, certainty: Certainty::Likely });
        }
        let (kind, certainty) = match self.called {
            Called::Password => ("password", self.certainty_of_password(tie, &value)?),
            Called::SecretKey | Called::Token => ("credential", self.certainty_of_token(tie, &value)?),
        };
        Some(Secret { kind, span: value.span, certainty })
    }

    /// Whether the label is the user's name in a URL, or stands in that of a badge, which is meant to be shown.
    fn is_about_a_url(&self) -> bool {
        let word = self.lead().rsplit(' ').next().unwrap_or_default();
        word.ends_with("://") || word.contains(".svg?")
    }

    /// Google writes an app's password as four groups of four letters.
    fn app_password(&self, start: usize) -> Option<Span> {
        static GROUPS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[a-z]{4}(?: [a-z]{4}){3}\b"));
        let name = value::line_before(self.text, self.name.end).to_lowercase().replace(['_', '-'], " ");
        if self.called != Called::Password || !name.ends_with("app password") {
            return None;
        }
        let groups = GROUPS.find(value::after(self.text, start)).filter(|found| !looks::is_harmless(found.as_str()))?;
        Some(start..start + groups.end())
    }

    fn certainty_of_password(&self, tie: Tie, value: &Value) -> Option<Certainty> {
        let password = &self.text[value.span.clone()];
        // As in the selector `input#password`.
        let names_the_field = password.to_lowercase().contains("password") && !password.contains(char::is_numeric);
        if !self.may_be_password(tie, value)
            || looks::is_harmless(password)
            || names_the_field
            || self.is_also_the_user(value)
        {
            return None;
        }
        Some(if tie == Tie::Setting && looks::is_token(password) { Certainty::Sure } else { Certainty::Likely })
    }

    /// As in the settings of a throwaway database.
    fn is_also_the_user(&self, Value { span, .. }: &Value) -> bool {
        let password = &self.text[span.clone()];
        let around = [value::line_before(self.text, span.start), value::line_after(self.text, span.end)];
        let mut settings = around.into_iter().flat_map(str::split_whitespace).filter_map(|word| word.split_once('='));
        Look::of(password) == Look::Words
            && settings.any(|(name, value)| name.to_lowercase().contains("user") && value == password)
    }

    /// Whether `value` is far enough from ordinary text, for a value that is tied in this way.
    fn may_be_password(&self, tie: Tie, value: &Value) -> bool {
        let password = &self.text[value.span.clone()];
        let rest = value::line_after(self.text, value.span.end);
        let is_quoted = value.quoting == Quoting::Quoted;
        let is_flag = self.written().starts_with("--");
        let is_argument = rest.starts_with([',', ')']);
        let ends_line = rest.trim().is_empty() || rest.starts_with(" #");
        let ends_clause = ends_line || !rest.starts_with(' ') || rest.trim_start().starts_with(['|', '(']);
        match (tie, Look::of(password)) {
            _ if password.contains(' ') => is_quoted && self.may_be_a_phrase(tie, password),
            (Tie::Adjacent, _) if !is_flag && !is_quoted => looks::is_password_by_itself(password),
            (_, Look::Generated | Look::Mixed) => true,
            (Tie::Sentence, _) if FOR_INSTANCE.is_match(&self.text[self.name.end..value.span.start]) => false,
            // Words that `_` joins are a name from code, where only a sentence ties them to the label.
            (Tie::Sentence, Look::Words) if password.contains('_') => false,
            (Tie::Adjacent, Look::Words) => is_quoted && (is_flag || self.is_in_capitals()),
            _ if is_quoted => true,
            (Tie::Cell, Look::Words) if value.quoting == Quoting::Marked => looks::has_random_capitals(password),
            (Tie::Setting, _) => !is_argument && (self.is_in_capitals() || !password.contains('_')),
            (_, Look::Numbered) => has_long_number(password) && (ends_clause || password.contains(char::is_alphabetic)),
            (Tie::Field, Look::Words) if ends_line && password.chars().all(char::is_lowercase) => {
                self.is_variable() || self.follows_user_field() || is_run_of_words(password)
            }
            (_, Look::Words) => tie != Tie::Cell && is_run_of_words(password) && ends_clause,
        }
    }

    /// Whether the field before this one holds a user's name.
    fn follows_user_field(&self) -> bool {
        let mut words = value::before(self.text, self.name.start).split_whitespace().rev().take(3);
        words.any(|word| word.contains(':') && ACCOUNT.is_match(word))
    }

    /// The password in "use VALUE as the password".
    fn secret_before(&self) -> Option<Secret> {
        let lead = BEFORE_LABEL.iter().find_map(|words| self.lead().strip_suffix(words))?;
        let start = self.name.start - self.lead().len() + lead.rfind(' ').map_or(0, |space| space + 1);
        let span = value::read(self.text, start).span;
        let is_password = self.called == Called::Password && looks::is_password_by_itself(&self.text[span.clone()]);
        is_password.then_some(Secret { kind: "password", span, certainty: Certainty::Likely })
    }

    /// In a file of messages, "password" is the key of a sentence. A sentence starts with a capital.
    fn may_be_a_phrase(&self, tie: Tie, phrase: &str) -> bool {
        if phrase.starts_with(' ') {
            return false;
        }
        let is_a_setting = self.is_variable() || self.written().to_lowercase().ends_with("phrase");
        is_a_setting
            || (tie != Tie::Adjacent && (!phrase.starts_with(char::is_uppercase) || Look::of(phrase) >= Look::Mixed))
    }

    fn certainty_of_token(&self, tie: Tie, value: &Value) -> Option<Certainty> {
        let token = &self.text[value.span.clone()];
        let is_assigned = matches!(tie, Tie::Setting | Tie::Field);
        let may_be_id = !is_assigned || (self.called == Called::Token && looks::is_hexadecimal(token));
        if may_be_id && token.len() < SHORTEST_LOOSE_TOKEN {
            return None;
        }
        if looks::is_token(token) {
            let is_sure = self.called == Called::SecretKey && tie == Tie::Setting;
            return (is_assigned || is_plain_token(token)).then_some(if is_sure {
                Certainty::Sure
            } else {
                Certainty::Likely
            });
        }
        // People make up the secret of a session or a webhook, as they do a password.
        let is_chosen = is_assigned && self.is_variable() && self.written().contains("SECRET");
        let is_password = !token.contains(' ') && Look::of(token) >= Look::Mixed;
        (is_chosen && is_password && !looks::is_harmless(token)).then_some(Certainty::Likely)
    }
}

/// Whether it has only the characters of Base64 and its relatives, as code and markup do not.
fn is_plain_token(token: &str) -> bool {
    token.chars().all(|c| c.is_ascii_alphanumeric() || "+/=_-.~|%".contains(c))
}

/// Whether it has a number such as a year. A version or a limit has fewer digits.
fn has_long_number(value: &str) -> bool {
    value.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_digit))
}

fn is_run_of_words(value: &str) -> bool {
    let is_joined = value.matches('-').count() >= 3 || !value.contains('-');
    value.len() >= SHORTEST_RUN_OF_WORDS && is_joined && value.chars().all(|c| c.is_ascii_lowercase() || c == '-')
}

/// How far it is to the text of the next cell, if nothing but markup follows in this one.
fn gap_to_next_cell(rest: &str) -> Option<usize> {
    let next = rest.trim_start_matches([' ', '`', '*', ':']).strip_prefix('|')?;
    Some(rest.len() - next.trim_start_matches(' ').len())
}

/// The offsets of the bars that part the cells of a row.
fn bars(row: &str) -> impl Iterator<Item = usize> {
    row.match_indices('|').map(|(offset, _)| offset).filter(|&offset| !row[..offset].ends_with('\\'))
}
