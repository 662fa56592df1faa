//! Dates as people write them.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::Regex;

use super::text::{count, pattern};

static YEAR_FIRST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[^0-9])((?:19|20)[0-9]{2})[-_/.]([0-9]{1,2})[-_/.]([0-9]{1,2})(?:[^0-9]|$)"));

/// Every year-first date in `text`.
pub fn all_in(text: &str) -> impl Iterator<Item = Date> {
    YEAR_FIRST
        .captures_iter(text)
        .filter_map(|found| Date::new(found[1].parse().ok()?, found[2].parse().ok()?, found[3].parse().ok()?).ok())
}

/// A header's date. `01/02/2026` could be either of two days, so it is not read.
pub fn parse(value: &str) -> Option<Date> {
    const SPELLINGS: [&str; 7] = ["%Y%m%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y", "%d.%m.%Y"];
    all_in(value).next().or_else(|| {
        let value = value.trim().replace(',', "");
        let read = |spelling| Date::strptime(spelling, &value).ok().filter(|date| date.year() >= 1900);
        SPELLINGS.into_iter().find_map(read).or_else(|| match (read("%d/%m/%Y"), read("%m/%d/%Y")) {
            (Some(one), Some(other)) => (one == other).then_some(one),
            (one, other) => one.or(other),
        })
    })
}

pub fn day_of(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}

pub fn days_between(earlier: Date, later: Date) -> i64 {
    later.duration_since(earlier).as_hours() / 24
}

/// "just now", "2 hours ago", "yesterday".
pub fn ago(then: Timestamp, now: Timestamp) -> String {
    match usize::try_from(now.duration_since(then).as_mins()).unwrap_or(0) {
        0 => "just now".into(),
        minutes @ 1..60 => format!("{} ago", count(minutes, "minute")),
        minutes @ 60..1440 => format!("{} ago", count(minutes / 60, "hour")),
        1440..2880 => "yesterday".into(),
        minutes => format!("{} ago", count(minutes / 1440, "day")),
    }
}
