//! Cues that perk would misread. Quoting is left to `header-misread`, so that one value gets one proposal.

use super::repair::set_key;
use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::Doc;
use crate::note::text::one_line;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "cue-hazard",
    summary: "A doc's cue, its `read_when`, runs over several lines, or holds an unquoted `: ` or ` #`.",
    why: "perk would cut the cue short, or break the table in its index.",
    fix: Some("`repair` joins the lines into one."),
    example: "`read_when: |` is followed by two lines of text.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::batched(Harm::Unloaded, 2, "cue", "run over several lines, which breaks the index table."),
    check,
};

/// What YAML reads as syntax in a bare value, each with perk's name for it.
const HAZARDS: [(&str, &str); 2] = [(" #", "space-hash"), (": ", "colon-space")];

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    for Doc { note, cue, .. } in &corpus.docs {
        let Some(field) = note.header_field("read_when") else { continue };
        let written = note.at(&field.raw).trim();
        let is_bare = !written.starts_with(['"', '\'', '|', '>']);
        for (sign, name) in HAZARDS {
            if is_bare && written.contains(sign) {
                out.find(
                    RULE.at(note, field.raw.start, format!("its unquoted cue holds `{sign}` ({name})")).about(name),
                );
            }
        }
        if let Some(cue) = cue
            && cue.contains('\n')
        {
            let finding = RULE.at(note, field.raw.start, "its cue is multiline").about("multiline");
            out.mend(finding, set_key(note, "read_when", &one_line(cue), "the cue runs over several lines"));
        }
    }
}
