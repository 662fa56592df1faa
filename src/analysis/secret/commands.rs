//! Passwords that only their place gives away: after a program's short flag, or after a user's name.
//!
//! A flag such as `-p` means something else to nearly every program, so it counts only after one that is listed here.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::found::{Certainty, Secret};
use super::looks::{self, Look};
use super::value;
use crate::note::text::{Span, pattern};

/// Words after which people write `user / password`.
pub const PAIR_CUES: [&str; 8] = ["admin", "login", "log in", "sign in", "creds", "credentials", "/password", "/pass"];

/// How a flag takes the password.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-pVALUE`. After a space comes something else.
    Attached,
    /// `-p VALUE` or `-pVALUE`.
    Either,
    /// `-u user:VALUE`, with this character between them.
    AfterUser(char),
}

/// A flag with the space before it, the starts of the names of programs, and how those read it.
const FLAGS: [(&str, &[&str], Form); 9] = [
    (" -p", &["mysql", "mariadb", "7z"], Form::Attached),
    (" -p", &["sshpass", "mongo", "login", "cqlsh", "cypher-shell"], Form::Either),
    (" -P", &["sqlcmd", "bcp", "zip", "unzip", "mosquitto_", "ipmitool"], Form::Either),
    (" -a", &["redis-cli", "valkey-cli"], Form::Either),
    (" -w", &["ldap", "add-generic-password"], Form::Either),
    (" -u", &["curl"], Form::AfterUser(':')),
    (" --user", &["curl"], Form::AfterUser(':')),
    (" -a", &["http"], Form::AfterUser(':')),
    (" -U", &["smbclient", "rpcclient"], Form::AfterUser('%')),
];

pub fn flags() -> impl Iterator<Item = &'static str> {
    FLAGS.iter().map(|(flag, ..)| *flag).unique_by(|flag| flag.to_lowercase())
}

pub fn after_flag(text: &str, flag: Span) -> Option<Secret> {
    let form = form_of(&text[flag.clone()], value::before(text, flag.start))?;
    let is_attached = !text[flag.end..].starts_with([' ', '=']);
    if form == Form::Attached && !is_attached {
        return None;
    }
    let mut span = value::read(text, flag.end + usize::from(!is_attached)).span;
    if let Form::AfterUser(mark) = form {
        let (user, password) = text[span.clone()].split_once(mark).unwrap_or((&text[span.clone()], ""));
        if password.is_empty() && looks::is_token(user) {
            return Some(likely(span.start..span.start + user.len()));
        }
        span.start = span.end - password.len();
    }
    let password = &text[span.clone()];
    // In a sentence about the flag, a plain word follows it.
    let is_word_of_sentence = form == Form::Either && !is_attached && text[..span.start].ends_with(' ');
    let is_default = looks::repeats_user(password, value::line_before(text, span.start));
    if is_default || looks::is_harmless(password) || (is_word_of_sentence && Look::of(password) == Look::Words) {
        return None;
    }
    Some(likely(span))
}

/// How the nearest listed program in the same command reads `flag`. `lead` is the text before the flag.
fn form_of(flag: &str, lead: &str) -> Option<Form> {
    let joined = lead.replace("\\\r\n", " ").replace("\\\n", " ");
    let command = joined.rsplit(['\n', '|', ';', '`']).next()?.rsplit("&&").next()?;
    for word in command.split_whitespace().rev() {
        let name = word.rsplit(['/', '(', '"', '\'']).next()?;
        for (listed, programs, form) in FLAGS {
            if listed == flag && programs.iter().any(|program| name.starts_with(program)) {
                return Some(form);
            }
        }
    }
    None
}

/// The password in "login: admin / VALUE" and in "creds: admin:VALUE".
pub fn in_pair(text: &str, cue: Span) -> Option<Secret> {
    static USER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)^(?:\**:\**| is| are| as| with| =) +`?[A-Za-z][\w.@+-]*(?:`? / |`/|[/:])"));
    let user = USER.find(value::after(text, cue.end))?;
    let span = value::read(text, cue.end + user.end()).span;
    let password = &text[span.clone()];
    // A path has this form too.
    (!password.contains('/') && looks::is_password_by_itself(password)).then(|| likely(span))
}

fn likely(span: Span) -> Secret {
    Secret { kind: "password", span, certainty: Certainty::Likely }
}
