//! Whether to send a failed request again, and how long to wait first.
//!
//! A request that creates something is sent again only when the server's answer shows that nothing was created.

use std::time::Duration;

use jiff::Timestamp;
use ureq::http::Response;

/// Two more tries ride out a brief fault, and do not keep the user waiting on a server that is down.
pub const MAX_RETRIES: u32 = 2;
/// The wait before the first retry, if the server names none. It doubles with each further retry.
const FIRST_BACKOFF: Duration = Duration::from_millis(500);

const TIMED_OUT: u16 = 408;
const CONFLICT: u16 = 409;
const RATE_LIMITED: u16 = 429;
const FIRST_SERVER_ERROR: u16 = 500;
const UNAVAILABLE: u16 = 503;
/// Anthropic's own status.
const OVERLOADED: u16 = 529;

/// What it would do if the server got the same request twice.
#[derive(Clone, Copy, PartialEq)]
pub enum Repetition {
    Harmless,
    /// It would make a second store or job, whose id we would never learn.
    CreatesAnother,
}

/// The wait after the server answered with an error, or `None` if another try is of no use.
pub fn wait_after_error(response: &Response<String>, repetition: Repetition, retries: u32) -> Option<Duration> {
    if !is_worth_retrying(response, repetition) {
        return None;
    }
    Some(wait_asked_for(response).unwrap_or(backoff(retries)))
}

/// The wait after no answer came, or `None` if the request must not be repeated, since it may have got through.
pub fn wait_after_silence(repetition: Repetition, retries: u32) -> Option<Duration> {
    match repetition {
        Repetition::Harmless => Some(backoff(retries)),
        Repetition::CreatesAnother => None,
    }
}

fn backoff(retries: u32) -> Duration {
    FIRST_BACKOFF * 2_u32.pow(retries)
}

fn is_worth_retrying(response: &Response<String>, repetition: Repetition) -> bool {
    if let Some(advice) = header(response, "x-should-retry") {
        return advice == "true";
    }
    match response.status().as_u16() {
        // The server turned the request away without acting on it.
        RATE_LIMITED | UNAVAILABLE | OVERLOADED => true,
        // A conflict over a memory, such as a path that is taken, would only happen again.
        CONFLICT => !response.body().contains("memory_"),
        // The server may have acted before it failed.
        TIMED_OUT | FIRST_SERVER_ERROR.. => repetition == Repetition::Harmless,
        _ => false,
    }
}

/// A server may give the wait in milliseconds, in seconds, or as a date.
fn wait_asked_for(response: &Response<String>) -> Option<Duration> {
    duration_in(response, "retry-after-ms", 1000.0)
        .or_else(|| duration_in(response, "retry-after", 1.0))
        .or_else(|| time_until(header(response, "retry-after")?))
}

fn duration_in(response: &Response<String>, header_name: &str, units_per_second: f64) -> Option<Duration> {
    let units: f64 = header(response, header_name)?.parse().ok()?;
    Duration::try_from_secs_f64(units / units_per_second).ok()
}

/// `None` for a date that cannot be read, or that has passed.
fn time_until(http_date: &str) -> Option<Duration> {
    let until = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(http_date).ok()?;
    until.duration_since(Timestamp::now()).try_into().ok()
}

fn header<'a>(response: &'a Response<String>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}
