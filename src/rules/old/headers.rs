//! Frontmatter that other tools would read differently from how it was meant.

use itertools::Itertools;

use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::note::Note;
use crate::note::header::{Damage, Header};
use crate::note::text::clip;
use crate::rules::Harvest;

static MISREAD: Rule = Rule::new("header-misread", Severity::Warning, Harm::Unloaded, Group::Format).batched(
    2,
    "header",
    "hold a value that strict YAML refuses or cuts short. Quoting it keeps every word.",
);
static DAMAGED: Rule = Rule::new("header-damaged", Severity::Error, Harm::Unloaded, Group::Format).batched(
    2,
    "header",
    "have a `---` fence missing or out of place, so no parser sees their keys.",
);
static INVALID: Rule = Rule::new("header-invalid", Severity::Warning, Harm::Unloaded, Group::Format);

pub fn audit(note: &Note, harvest: &mut Harvest) {
    let Some(header) = note.header() else { return };
    let written = note.at(&header.span);
    if let Some(damage) = header.damage {
        let cause = match damage {
            Damage::Late => "blank lines come before its frontmatter",
            Damage::Unclosed => "its frontmatter has no closing `---`",
        };
        let rationale = format!("In {}, {cause}, so no parser sees its keys.", note.path);
        let proposal = Proposal::new(Action::Repair, &[&note.path], &format!("fences {written}"), rationale)
            .editing([Edit::MendFences { path: note.path.clone() }])
            .backed(Confidence::High, [Evidence::at(note, header.span.start, cause)]);
        harvest.mend(DAMAGED.at(note, header.span.start, cause), proposal);
    }
    let misread = header.fields.iter().filter(|field| field.is_misread(&note.text)).collect_vec();
    let is_alone = |key: &str| header.fields.iter().filter(|field| field.key == key).count() == 1;
    let mendable = misread.iter().filter(|field| is_alone(&field.key)).collect_vec();
    if let Some(first) = mendable.first() {
        let keys = mendable.iter().map(|field| format!("`{}`", field.key)).join(" and ");
        let message = format!("strict YAML refuses or cuts short the unquoted {keys}");
        let about = mendable.iter().map(|field| note.at(&field.raw)).join("\n");
        let proposal = Proposal::new(
            Action::Repair,
            &[&note.path],
            &about,
            format!("In {}, {message}. Quoting keeps every word.", note.path),
        )
        .editing(mendable.iter().map(|field| Edit::set_field(note, &field.key, &field.value, field.nested)))
        .backed(
            Confidence::High,
            [Evidence::at(note, first.raw.start, format!("{}: {}", first.key, clip(note.at(&first.raw), 160)))],
        );
        harvest.mend(MISREAD.at(note, first.raw.start, message), proposal);
    } else if let Some(Err(cause)) = (!is_plain(note, header)).then(|| header.strict(&note.text)) {
        harvest.find(INVALID.at(
            note,
            header.span.start,
            format!("its frontmatter is not valid YAML, and needs mending by hand: {cause}"),
        ));
    }
}

/// Whether each line is one distinct field that has already been checked, which spares the strict parser.
fn is_plain(note: &Note, header: &Header) -> bool {
    let inner = note.at(&header.inner);
    inner.lines().count() == header.fields.len()
        && !inner.contains(['\t', '[', '{'])
        && header.fields.iter().map(|field| (&field.key, field.nested)).all_unique()
}
