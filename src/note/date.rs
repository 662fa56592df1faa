//! Dates as people write them, and ages as people say them.
//!
//! A date that could be either of two days is not read at all. Days begin and end in UTC.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::{Captures, Regex};

use super::text::{count, pattern};

/// `2026-01-31`, with any of `-_/.` between the year, the month and the day.
static YEAR_FIRST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[^0-9])((?:19|20)[0-9]{2})[-_/.]([0-9]{1,2})[-_/.]([0-9]{1,2})(?:[^0-9]|$)"));

/// The other formats that can be read in only one way.
const UNAMBIGUOUS_FORMATS: [&str; 7] =
    ["%Y%m%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y", "%d.%m.%Y"];

/// An earlier year is a misreading, such as of a year that was written with two digits.
const EARLIEST_YEAR: i16 = 1900;

const MINUTES_PER_HOUR: usize = 60;
const HOURS_PER_DAY: usize = 24;

/// Every year-first date in `text`.
pub fn all_in(text: &str) -> impl Iterator<Item = Date> {
    let may_have_one = text.contains("20") || text.contains("19");
    let first = if may_have_one { YEAR_FIRST.captures(text) } else { None };
    // The mark after one date may be the mark before the next, as in a range.
    let all = std::iter::successors(first, move |found| YEAR_FIRST.captures_at(text, found.get(3)?.end()));
    all.filter_map(|found| year_first_date(&found))
}

fn year_first_date(found: &Captures) -> Option<Date> {
    let year = found[1].parse().ok()?;
    let month = found[2].parse().ok()?;
    let day = found[3].parse().ok()?;
    Date::new(year, month, day).ok()
}

/// A header's date. `01/02/2026` could be either of two days, so it is not read.
pub fn parse(value: &str) -> Option<Date> {
    if let Some(date) = all_in(value).next() {
        return Some(date);
    }
    let value = value.trim().replace(',', "");
    if let Some(date) = UNAMBIGUOUS_FORMATS.iter().find_map(|format| parse_as(format, &value)) {
        return Some(date);
    }
    let day_first = parse_as("%d/%m/%Y", &value);
    let month_first = parse_as("%m/%d/%Y", &value);
    match (day_first, month_first) {
        (Some(one), Some(other)) if one != other => None,
        _ => day_first.or(month_first),
    }
}

fn parse_as(format: &str, value: &str) -> Option<Date> {
    Date::strptime(format, value).ok().filter(|date| date.year() >= EARLIEST_YEAR)
}

pub fn day_of(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}

pub fn days_between(earlier: Date, later: Date) -> i64 {
    later.duration_since(earlier).as_hours() / HOURS_PER_DAY as i64
}

/// "just now", "2 hours ago", "yesterday". A time in the future is "just now".
pub fn ago(then: Timestamp, now: Timestamp) -> String {
    let minutes = usize::try_from(now.duration_since(then).as_mins()).unwrap_or(0);
    let hours = minutes / MINUTES_PER_HOUR;
    let days = hours / HOURS_PER_DAY;
    if minutes == 0 {
        "just now".into()
    } else if hours == 0 {
        format!("{} ago", count(minutes, "minute"))
    } else if days == 0 {
        format!("{} ago", count(hours, "hour"))
    } else if days == 1 {
        "yesterday".into()
    } else {
        format!("{} ago", count(days, "day"))
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn both_ends_of_a_range_are_read() {
        assert_eq!(all_in("2026-01-01–2026-03-01").collect::<Vec<_>>(), [date(2026, 1, 1), date(2026, 3, 1)]);
    }
}
