//! The password in `scheme://user:password@host`.
//!
//! People do not escape the passwords that they paste into a URL, so one may hold `/`, `#` and `@`.

use super::found::{Certainty, Secret};
use super::looks::{self, Look};
use super::value;

pub const CUE: &str = "://";

/// `start` is just after the cue.
pub fn password(text: &str, start: usize) -> Option<Secret> {
    let url = value::after(text, start).split(|c: char| c.is_whitespace() || matches!(c, '`' | '"')).next()?;
    let url = url.split(CUE).next()?;
    let first_at = url.find('@')?;
    // A token may stand for the user. That of Sentry is meant to be published.
    if !url[..first_at].contains([':', '/']) && looks::is_token(&url[..first_at]) && !url.contains("sentry") {
        return Some(Secret { kind: "token in a URL", span: start..start + first_at, certainty: Certainty::Likely });
    }
    let (user, _) = url.split_once(':')?;
    // The user's name may be a mail address.
    let first_at = if first_at < user.len() { user.len() + url[user.len()..].find('@')? } else { first_at };
    let end_of_host = url[first_at..].find(['/', '?', ',']).map_or(url.len(), |length| first_at + length);
    let last_at = url[..end_of_host].rfind('@')?;
    let (password, host) = (&url[user.len() + 1..last_at], &url[last_at + 1..end_of_host]);
    if user.contains(['/', '?', '['])
        || starts_with_port(password)
        || looks::repeats_user(password, user)
        || looks::is_harmless(password)
    {
        return None;
    }
    let certainty = match Look::of(password) {
        _ if looks::is_token(password) => Certainty::Sure,
        Look::Words | Look::Numbered if is_local(host) => return None,
        _ => Certainty::Likely,
    };
    Some(Secret { kind: "password in a URL", span: start + user.len() + 1..start + last_at, certainty })
}

/// As in `host:8080/@scope/package`.
fn starts_with_port(after_colon: &str) -> bool {
    let rest = after_colon.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < after_colon.len() && rest.starts_with(['/', '?'])
}

/// Whether it is this computer, or a container beside it. A plain password for one of those is a project's default.
fn is_local(host: &str) -> bool {
    !host.contains('.') || host.starts_with("127.") || host.starts_with("0.0.0.0")
}
