//! Dates that have passed, and days that are given by their distance from when the note was written.

use itertools::Itertools;
use jiff::civil::Date;
use jiff::{Span as Duration, ToSpan};
use rayon::prelude::*;
use regex::{Captures, Regex};

use super::claim::{Claim, Fault, Remedy, Standing};
use super::sources::Sources;
use crate::analysis::reading::{Mention, Surroundings, doubt_of_place, fields_in_words};
use crate::dream::{Confidence, Evidence};
use crate::note::text::{capitalised, count};
use crate::note::{Note, date};
use crate::rules::pass::DateSource;
use crate::store::KindName;
use crate::words::time::{ANY_TIME, FIRST_PERSON, FUTURE, PAST, PREPOSITION, PRESENT, RELATIVE_DAY, SUPPOSING, UNTIL};

/// The header keys that say how long a note holds.
const EXPIRY_KEYS: [&str; 10] = [
    "expires",
    "expires_at",
    "expires_on",
    "expiry",
    "valid_until",
    "review",
    "review_by",
    "review_after",
    "review_date",
    "next_review",
];

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Vec<Claim<'a>> {
    let today = sources.pass.today;
    let with_a_time: Vec<_> = sources.notes.par_iter().copied().filter(|note| ANY_TIME.is_match(&note.text)).collect();
    let mut claims: Vec<_> = sources.notes.par_iter().flat_map_iter(|note| expired(note, today)).collect();
    claims.par_extend(with_a_time.par_iter().flat_map_iter(|note| lapsed(sources, note)));
    // Instructions are written to hold on any day, so their "tomorrow" is none in particular.
    if sources.pass.store.kind == KindName::Instructions {
        return claims;
    }
    let relative: Vec<_> = with_a_time.par_iter().flat_map_iter(|note| relative_days(note)).collect();
    let last_written = sources.pass.dates_with_sources(&relative.iter().map(|day| day.note).collect_vec());
    claims.extend(relative.iter().filter_map(|day| dated(sources, day, *last_written.get(&day.note.path)?)));
    claims
}

fn passed<'a>(note: &'a Note, mention: Mention, day: Date, today: Date, remark: Option<String>) -> Claim<'a> {
    let truth = format!("passed {} ago", count(date::days_between(day, today) as usize, "day"));
    Claim { standing: Standing::Stale(Remedy::Ask { remark }), ..Claim::new(Fault::PassedDate, note, mention, truth) }
}

fn expired(note: &Note, today: Date) -> impl Iterator<Item = Claim<'_>> {
    let fields = note.header().into_iter().flat_map(|header| &header.fields);
    fields.filter(|field| is_expiry_key(&field.key)).filter_map(move |field| {
        let day = date::parse(&field.value).filter(|day| *day < today)?;
        let mention = Mention { span: field.raw.clone(), outer: field.raw.clone() };
        Some(Claim { subject: format!("{}: {}", field.key, field.value), ..passed(note, mention, day, today, None) })
    })
}

/// The lengths are compared first, so that most keys are never copied.
fn is_expiry_key(key: &str) -> bool {
    EXPIRY_KEYS.iter().any(|known| known.len() == key.len() && *known == key.replace('-', "_"))
}

/// As in "a freeze until 2026-11-20". A sentence in the past tense only tells how long something lasted.
fn lapsed<'a>(sources: &Sources, note: &'a Note) -> impl Iterator<Item = Claim<'a>> {
    let today = sources.pass.today;
    UNTIL.captures_iter(&note.text).filter_map(move |found| {
        let day = date::parse(&found["date"]).filter(|day| *day < today)?;
        let mention = Mention::at(note, found.get(0)?.range());
        let is_in_words = fields_in_words(note).any(|field| field.contains(&mention.span.start));
        let is_past = match found.name("foreign") {
            None => Surroundings::of(note, &mention).sentence().iter().any(|text| PAST.is_match(text)),
            // Its tense cannot be read.
            Some(_) => first_committed(sources, note, &mention).is_some_and(|written| written >= day),
        };
        let is_known_to_be_over = note.date().is_some_and(|written| written >= day)
            || date::all_in(note.at(&mention.sentence_in(note))).any(|other| other > day)
            || note.text[mention.outer.end..].starts_with(" (now over)");
        let is_code = mention.is_in_backticks(note) || mention.is_in_code_block(note);
        (is_in_words && !is_past && !is_known_to_be_over && !is_code)
            .then(|| passed(note, mention, day, today, Some("now over".into())))
    })
}

struct RelativeDay<'a> {
    note: &'a Note,
    mention: Mention,
    distance: Duration,
    follows_a_preposition: bool,
}

/// A word such as "yesterday" also names a filter or a card on a screen. So a note must use it as a day
/// more often than not.
fn relative_days(note: &Note) -> Vec<RelativeDay<'_>> {
    let mut days = in_matching_tense(note).collect_vec();
    if days.is_empty() {
        return days;
    }
    let words_of = |day: &RelativeDay| note.at(&day.mention.span).to_lowercase();
    let as_days = days.iter().map(words_of).counts();
    let in_all = RELATIVE_DAY.captures_iter(note.body()).map(|found| found["day"].to_lowercase()).counts();
    days.retain(|day| as_days[&words_of(day)] * 2 > in_all[&words_of(day)]);
    days
}

fn in_matching_tense(note: &Note) -> impl Iterator<Item = RelativeDay<'_>> {
    RELATIVE_DAY.captures_iter(note.body()).filter_map(move |found| {
        let words = found.name("day")?;
        let mention = Mention::at(note, note.body_start() + words.start()..note.body_start() + words.end());
        let distance = distance(&found)?;
        let around = Surroundings::of(note, &mention);
        let tense = if distance.is_positive() { &FUTURE } else { &PAST };
        let is_day = tense.is_match(&around.before) || (around.before.is_empty() && tense.is_match(&around.after));
        // Mostly "today" only means "now". It is a day when the writer tells what they did.
        let is_day = is_day && (!distance.is_zero() || tells_of_a_deed(&around));
        let shows_a_date =
            [note.at(&mention.sentence_in(note)), &around.lead].iter().any(|text| date::all_in(text).next().is_some());
        // Beside code, "in 3 days" is counted from each time that the code runs.
        let is_period = found.name("ahead").is_some() && note.at(&mention.sentence_in(note)).contains('`');
        // "Today it is one shop. Tomorrow it will be ten" only means "some day".
        let is_figure = words.as_str().eq_ignore_ascii_case("tomorrow") && around.lead.to_lowercase().contains("today");
        let is_day = is_day && !is_period && !is_figure && !SUPPOSING.is_match(&around.before);
        let is_code = mention.is_in_backticks(note) || mention.is_in_code_block(note);
        let follows_a_preposition = PREPOSITION.is_match(&around.before);
        (is_day && !shows_a_date && !is_code).then_some(RelativeDay { note, mention, distance, follows_a_preposition })
    })
}

fn tells_of_a_deed(around: &Surroundings) -> bool {
    let says = |list: &Regex| [around.just_before(), around.just_after()].iter().any(|text| list.is_match(text));
    says(&FIRST_PERSON) && says(&PAST) && !around.sentence().iter().any(|text| PRESENT.is_match(text))
}

fn distance(found: &Captures) -> Option<Duration> {
    let words = found["day"].to_lowercase();
    let is_past = words.starts_with("last") || words.ends_with("ago") || words == "yesterday";
    let amount: i32 =
        found.name("ahead").or(found.name("behind")).map_or(Some(1), |number| number.as_str().parse().ok())?;
    let amount = if is_past { -amount } else { amount };
    Some(match words {
        _ if words == "today" => 0.days(),
        _ if words.contains("week") => amount.weeks(),
        _ if words.contains("month") => amount.months(),
        _ => amount.days(),
    })
}

fn dated<'a>(sources: &Sources, relative: &RelativeDay<'a>, last_written: (Date, DateSource)) -> Option<Claim<'a>> {
    let RelativeDay { note, mention, distance, follows_a_preposition } = relative;
    if doubt_of_place(note, mention, sources.pass.store.reads_as()).is_some() {
        return None;
    }
    let (written, source) =
        first_committed(sources, note, mention).map_or(last_written, |day| (day, DateSource::FirstCommit));
    if written >= sources.pass.today {
        return None;
    }
    let day = written.checked_add(*distance).ok()?;
    let (preposition, when) = match (distance.get_months(), distance.get_weeks()) {
        (0, 0) => ("on ", day.to_string()),
        (0, _) => {
            ("in ", format!("the week of {}", day.checked_sub(day.weekday().to_monday_zero_offset().days()).ok()?))
        }
        _ => ("in ", day.strftime("%B %Y").to_string()),
    };
    let mut new = if *follows_a_preposition { when.clone() } else { format!("{preposition}{when}") };
    if note.at(&mention.span).starts_with(char::is_uppercase) {
        new = capitalised(&new);
    }
    // The note may have been saved again since the sentence was written.
    let confidence = if matches!(source, DateSource::FileTime) { Confidence::Low } else { Confidence::Med };
    let span = mention.span.clone();
    // Only its tense says that the word is a day, and a long note has many chances to use it otherwise.
    let remedy = if sources.pass.is_long_account(note) {
        Remedy::Offer { span, new: new.clone(), remark: when.clone() }
    } else {
        Remedy::Correct { span, new: new.clone(), confidence }
    };
    Some(Claim {
        suggestion: Some(new),
        proof: vec![Evidence::on(&note.path, format!("the note {source} {written}"))],
        standing: Standing::Stale(remedy),
        ..Claim::new(Fault::RelativeDate, note, mention.clone(), format!("meant {when}"))
    })
}

/// The day on which git first saw the words, unless the note gives an earlier date of its own.
fn first_committed(sources: &Sources, note: &Note, mention: &Mention) -> Option<Date> {
    let sentence = note.at(&mention.sentence_in(note));
    let line = sentence.lines().find(|line| line.contains(note.at(&mention.span)))?;
    sources.pass.first_committed(note, line).filter(|day| note.date().is_none_or(|own| own >= *day))
}
