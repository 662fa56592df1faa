//! The card of a note: its type, size and age, how it reaches an agent, and what it is linked with.

use itertools::Itertools;
use jiff::civil::Date;
use ratatui::style::Style;

use super::parts::{Card, plain_facet};
use crate::note::NotePath;
use crate::note::date::days_between;
use crate::note::text::{count, size};
use crate::review::facets::{Facet, Tone, Topic, tone_of};
use crate::review::notes::Loading;
use crate::tui::app::App;
use crate::tui::listing::NoteLine;
use crate::tui::wrap::safe_span;

/// More links than these are only counted.
const MOST_LINKS_NAMED: usize = 2;

pub fn card(app: &App, line: &NoteLine) -> Card {
    let NoteLine { loaded, note } = line;
    let study = app.study_of(loaded);
    let mut facts = Vec::from_iter(note.field("type").map(str::to_owned));
    facts.push(size(note.text.len()));
    facts.extend(study.and_then(|study| study.written.get(&note.path)).map(|day| age(*day, app.inbox.clock.today())));

    let loading = loaded.reach().loading(&note.path);
    let tone =
        if matches!(loading, Loading::Unlisted | Loading::ListedOutOfSight) { Tone::Caution } else { Tone::Plain };
    let mut facets = vec![plain_facet("Note", facts.join(", ")), Topic::Loads.says(tone, loading.to_string())];
    // The index is given to the agent, which has no need to read it.
    let reads = study.and_then(|study| study.activity.times_read(&note.path)).filter(|_| loading != Loading::Always);
    facets.extend(reads.map(|reads| match reads {
        0 => plain_facet("Read", "in no transcript"),
        _ => plain_facet("Read", format!("{} in the transcripts", count(reads, "time"))),
    }));
    let links = [named("to", &app.shown.links), named("from", &app.shown.backlinks)].into_iter().flatten().join("; ");
    facets.extend((!links.is_empty()).then(|| plain_facet("Links", links)));
    facets.push(health(app, line));
    Card { title: vec![safe_span(note.path.as_str(), Style::new().bold())], facets, ..Card::default() }
}

fn age(written: Date, today: Date) -> String {
    match usize::try_from(days_between(written, today)) {
        Ok(0) | Err(_) => "from today".into(),
        Ok(days) => format!("{} old", count(days, "day")),
    }
}

/// "to pump, relay", "from 12 notes"
fn named(direction: &str, paths: &[NotePath]) -> Option<String> {
    match paths.len() {
        0 => None,
        1..=MOST_LINKS_NAMED => Some(format!("{direction} {}", paths.iter().map(NotePath::topic).join(", "))),
        many => Some(format!("{direction} {many} notes")),
    }
}

fn health(app: &App, line: &NoteLine) -> Facet {
    if let Some(why) = app.failure_of_check(&line.loaded) {
        return Topic::Other("Health").says(Tone::Caution, format!("it could not be checked: {why}"));
    }
    let Some(findings) = app.findings_of(line) else { return plain_facet("Health", "checking…") };
    match findings.as_slice() {
        [] => Topic::Other("Health").says(Tone::Good, "no findings"),
        all @ [gravest, ..] => {
            Topic::Other("Health").says(tone_of(gravest), format!("{}, shown in the text", count(all.len(), "finding")))
        }
    }
}
