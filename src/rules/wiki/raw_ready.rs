//! Raw entries that are ready to be typed pages. None is promoted unless it then satisfies its schema.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::raw_entry::{self, RawEntry};
use crate::dream::{Action, Base, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::kinds::wiki::index;
use crate::kinds::wiki::layout::is_page;
use crate::kinds::wiki::schema::Schema;
use crate::note::text::{self, pattern};
use crate::note::{Note, NotePath};
use crate::rules::request::{Answer, Request, Task};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Snapshot;

pub static RULE: Rule = Rule {
    name: "raw-ready",
    summary: "An entry in `raw/` has all that a typed page needs.",
    why: "Agents look for a gotcha in `gotchas/`, and seldom in `raw/`.",
    fix: Some(
        "`promote` moves it to its type's folder, named as the pages there are. With a model, an entry that lacks \
        something is completed first.",
    ),
    example: "`raw/2026-03-08-retry-storm.md` has every key and section of a gotcha.",
    stores: Stores::Wiki,
    severity: Severity::Note,
    group: Group::Promotions,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

/// The first decision record is `0001-…`.
const DIGITS_IN_A_NUMBER: usize = 4;

fn check<'a>(context: &'a Context<'a>, out: &mut Output<'a>) {
    let mut taken = context.pass.live.clone();
    for RawEntry { note: raw, schema } in raw_entry::all(context) {
        let Ok(schema) = schema else { continue };
        let lacks = schema.lacks(raw);
        if !lacks.is_empty() && !context.pass.has_model() {
            continue;
        }
        let to = taken.free_path(&name_in_folder(&taken, raw, schema));
        taken.put(&to, "");
        if lacks.is_empty() {
            let finding = RULE.on(&raw.path, format!("it satisfies the {} schema", schema.name));
            out.mend(finding.suggesting(&to), promotion_as_it_is(raw, schema, &to));
        } else {
            out.ask(request_to_complete(raw, schema, &lacks, to));
        }
    }
}

fn promotion_as_it_is(raw: &Note, schema: &Schema, to: &NotePath) -> Proposal {
    let rationale =
        format!("{} has all that a {} needs. It becomes {to}, where agents look for one.", raw.path, schema.name);
    let parts = schema.keys.iter().chain(&schema.sections).join(", ");
    let confidence = if raw.field("type").is_some() { Confidence::High } else { Confidence::Med };
    promotion(raw, to, None, &rationale).backed(confidence, [Evidence::on(&raw.path, format!("it has {parts}"))])
}

fn request_to_complete<'a>(raw: &'a Note, schema: &'a Schema, lacks: &[String], to: NotePath) -> Request<'a> {
    let brief = format!(
        "Type: {}\nRequired keys: {}\nRequired sections: {}\nIt lacks: {}",
        schema.name,
        schema.keys.join(", "),
        schema.sections.join(", "),
        lacks.join(", ")
    );
    let build = Box::new(move |answer: &Answer| promotion_as_completed(raw, schema, &to, answer));
    Request { task: Task::Page, notes: vec![raw], brief, replaces: None, build }
}

fn promotion_as_completed(raw: &Note, schema: &Schema, to: &NotePath, answer: &Answer) -> Option<Proposal> {
    let written = text::with_line_ends_of(&raw.text, answer.text.as_ref()?);
    let page = Note::new(raw.path.clone(), text::append_lines(&written, ""));
    if !schema.lacks(&page).is_empty() {
        return None;
    }
    Some(promotion(raw, to, Some(page.text), &answer.rationale))
}

fn promotion(raw: &Note, to: &NotePath, new_text: Option<String>, rationale: &str) -> Proposal {
    let mut edits = vec![Edit::expect(raw)];
    if let Some(text) = new_text {
        edits.push(Edit::Rewrite { path: raw.path.clone(), base: Base::Known(raw.hash()), text });
    }
    edits.push(Edit::Move { path: raw.path.clone(), to: to.clone() });
    Proposal::new(Action::Promote, &[&raw.path], &raw.text, rationale).labelled(topic(raw)).editing(edits)
}

fn topic(raw: &Note) -> String {
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]{4}-?[0-9]{2}-?[0-9]{2}(?:[-_T][0-9]{4,6})?"));
    let slugs = [text::slug(&DATE.replace(raw.path.stem(), "")), text::slug(raw.title())];
    slugs.into_iter().find(|slug| slug.contains(char::is_alphabetic)).unwrap_or("entry".into())
}

/// A name like those of most pages in the schema's folder: numbered, dated or plain.
/// In an empty folder, decisions are numbered and gotchas are dated.
fn name_in_folder(live: &Snapshot, raw: &Note, schema: &Schema) -> NotePath {
    let pages = live.notes().filter(|page| page.path.folder() == schema.folder && is_page(&page.path)).collect_vec();
    let numbers = pages.iter().filter_map(|page| number_and_width(page)).collect_vec();
    let dated = pages.iter().filter(|page| page.log_date().is_some()).count();
    let are_numbered = if pages.is_empty() { schema.name == "decision" } else { numbers.len() * 2 >= pages.len() };
    let are_dated = if pages.is_empty() { schema.name == "gotcha" } else { dated * 2 >= pages.len() };
    let prefix = if are_numbered {
        let (last, width) = numbers.into_iter().max().unwrap_or((0, DIGITS_IN_A_NUMBER));
        format!("{:0width$}-", last.saturating_add(1))
    } else if are_dated && let Some(date) = index::date_of(raw).or(raw.log_date()) {
        format!("{date}-")
    } else {
        String::new()
    };
    NotePath::new(&format!("{}/{prefix}{}.md", schema.folder, topic(raw))).unwrap_or_else(|| raw.path.clone())
}

/// The number that starts a page's name, and how many digits it is written with. A year is no such number.
fn number_and_width(page: &Note) -> Option<(u32, usize)> {
    if page.log_date().is_some() {
        return None;
    }
    let digits = page.path.stem().split('-').next()?;
    Some((digits.parse().ok()?, digits.len()))
}
