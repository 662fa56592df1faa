//! Raw entries that are ready to be typed pages.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::dream::{Action, Base, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::kinds::wiki::index;
use crate::kinds::wiki::layout::{RAW, is_page};
use crate::kinds::wiki::schema::{Schema, Schemas};
use crate::note::text::{self, pattern};
use crate::note::{Note, NotePath};
use crate::rules::request::{Answer, Request, Task};
use crate::rules::{Harvest, Pass};
use crate::store::{Role, Snapshot};

static READY: Rule = Rule::new("raw-ready", Severity::Note, Harm::Unloaded, Group::Renames);
pub static INCOMPLETE: Rule = Rule::new("raw-incomplete", Severity::Note, Harm::Untidy, Group::Format);

pub fn audit<'a>(pass: &'a Pass, schemas: &Schemas, harvest: &mut Harvest<'a>) {
    let mut taken = pass.live.clone();
    for raw in pass.notes(&[Role::Log]).into_iter().filter(|note| note.path.is_in(RAW)) {
        let schema = match schema_for(raw, schemas) {
            Ok(schema) => schema.clone(),
            Err(why) => {
                harvest.find(INCOMPLETE.on(&raw.path, format!("it stays raw: {why}")));
                continue;
            }
        };
        let (to, lacks) = (taken.free_path(&name_in(&taken, raw, &schema)), schema.lacks(raw));
        if lacks.is_empty() || pass.has_model {
            taken.put(&to, "");
        }
        if lacks.is_empty() {
            let rationale = format!(
                "{} has all that a {} needs. It becomes {to}, where agents look for one.",
                raw.path, schema.name
            );
            let evidence =
                Evidence::on(&raw.path, format!("it has {}", schema.keys.iter().chain(&schema.sections).join(", ")));
            let confidence = if raw.field("type").is_some() { Confidence::High } else { Confidence::Med };
            let proposal = promotion(raw, &to, None, &rationale).backed(confidence, [evidence]);
            harvest.mend(
                READY.on(&raw.path, format!("it satisfies the {} schema", schema.name)).suggesting(&to),
                proposal,
            );
            continue;
        }
        harvest.find(
            INCOMPLETE.on(&raw.path, format!("it stays raw: as a {} it lacks {}", schema.name, lacks.join(", "))),
        );
        let brief = format!(
            "Type: {}\nRequired keys: {}\nRequired sections: {}\nIt lacks: {}",
            schema.name,
            schema.keys.join(", "),
            schema.sections.join(", "),
            lacks.join(", ")
        );
        let build = move |answer: &Answer| {
            let page = Note::new(
                raw.path.clone(),
                text::append_lines(&text::with_line_ends_of(&raw.text, answer.text.as_ref()?), ""),
            );
            schema.lacks(&page).is_empty().then(|| promotion(raw, &to, Some(page.text), &answer.rationale))
        };
        harvest.requests.push(Request {
            task: Task::Page,
            rule: &READY,
            notes: vec![raw],
            brief,
            replaces: None,
            build: Box::new(build),
        });
    }
}

fn promotion(raw: &Note, to: &NotePath, completed: Option<String>, rationale: &str) -> Proposal {
    let rewrite = completed.map(|text| Edit::Rewrite { path: raw.path.clone(), base: Base::Known(raw.hash()), text });
    let edits =
        [Edit::expect(raw)].into_iter().chain(rewrite).chain([Edit::Move { path: raw.path.clone(), to: to.clone() }]);
    Proposal::new(Action::Promote, &[&raw.path], &raw.text, rationale).labelled(topic(raw)).editing(edits)
}

/// The type that an entry declares, else the one whose sections it has most of.
fn schema_for<'a>(raw: &Note, schemas: &'a Schemas) -> Result<&'a Schema, String> {
    let is_promotable = |schema: &&Schema| schema.name != "session" && schema.folder != RAW;
    if let Some(declared) =
        ["type", "schema"].iter().find_map(|key| raw.field(key)).filter(|name| !name.eq_ignore_ascii_case(RAW))
    {
        return schemas
            .named(declared)
            .filter(is_promotable)
            .ok_or_else(|| format!("there is no usable schema for its type `{declared}`"));
    }
    let present =
        |schema: &Schema| schema.sections.iter().filter(|title| raw.outline().section(title).is_some()).count();
    let likely = schemas.all.iter().filter(is_promotable).filter(|schema| present(schema) > 0);
    likely
        .max_by_key(|schema| (schema.lacks(raw).is_empty(), present(schema), schema.size()))
        .ok_or_else(|| "it names no type, and has the sections of none".into())
}

fn topic(raw: &Note) -> String {
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]{4}-?[0-9]{2}-?[0-9]{2}(?:[-_T][0-9]{4,6})?"));
    let slugs = [text::slug(&DATE.replace(raw.path.stem(), "")), text::slug(raw.title())];
    slugs.into_iter().find(|slug| slug.contains(char::is_alphabetic)).unwrap_or("entry".into())
}

/// A name like those of the folder's other pages: numbered, dated or plain.
fn name_in(live: &Snapshot, raw: &Note, schema: &Schema) -> NotePath {
    let pages = live.notes().filter(|page| page.path.folder() == schema.folder && is_page(&page.path)).collect_vec();
    let prefixes =
        pages.iter().filter(|page| page.log_date().is_none()).filter_map(|page| page.path.stem().split('-').next());
    let numbers = prefixes.filter_map(|digits| Some((digits.parse::<u32>().ok()?, digits.len()))).collect_vec();
    let prevails = |count: usize, by_default: &str| {
        if pages.is_empty() { schema.name == by_default } else { count * 2 >= pages.len() }
    };
    let prefix = if prevails(numbers.len(), "decision") {
        let (last, width) = numbers.into_iter().max().unwrap_or((0, 4));
        format!("{:0width$}-", last.saturating_add(1))
    } else if prevails(pages.iter().filter(|page| page.log_date().is_some()).count(), "gotcha") {
        index::date_of(raw).or(raw.log_date()).map(|date| format!("{date}-")).unwrap_or_default()
    } else {
        String::new()
    };
    NotePath::new(&format!("{}/{prefix}{}.md", schema.folder, topic(raw))).unwrap_or_else(|| raw.path.clone())
}
