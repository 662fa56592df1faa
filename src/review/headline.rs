//! What a proposal does, in the few words of a row.
//!
//! It is worked out when shown, from what a proposal and a ledger entry both have, so stored rows get it too.

use crate::dream::Action;

/// A rule, the action of its fix, and the words for one fix and for several. `{}` is the label or the count.
const PHRASES: [(&str, Action, &str, &str); 15] = [
    ("index-dead-pointer", Action::Reindex, "clear dead pointer {}", "clear {} dead pointers"),
    ("index-unlisted", Action::Reindex, "list {} in the index", "list {} unlisted notes"),
    ("index-repeated-line", Action::Reindex, "drop repeats of {}", "drop {} repeated lines"),
    ("index-overflow", Action::Reindex, "make the index fit", "make the index fit"),
    ("index-long-entry", Action::Reindex, "shorten hook of {}", "shorten {} hooks"),
    ("stale-region", Action::Reindex, "rebuild the indexes", "rebuild the indexes"),
    ("header-missing", Action::Repair, "fill header {}", "fill {} headers"),
    ("header-damaged", Action::Repair, "mend header {}", "mend {} headers"),
    ("header-misread", Action::Repair, "quote header {}", "quote {} headers"),
    ("header-stacked", Action::Repair, "join headers of {}", "join headers of {} notes"),
    ("missing-frontmatter", Action::Repair, "fill header {}", "fill {} headers"),
    ("cue-hazard", Action::Repair, "mend cue of {}", "mend {} cues"),
    ("cluster-issue", Action::Repair, "set cluster of {}", "set {} clusters"),
    ("citation-moved", Action::Relink, "update path in {}", "update {} paths"),
    ("broken-link", Action::Relink, "mend link in {}", "mend {} links"),
];

/// Such as "clear 9 dead pointers". A batch is labelled with its count, as in "9 index lines" or "3 of 9 index lines".
pub fn headline(rule: &str, action: Action, label: &str) -> String {
    let phrases = PHRASES.iter().find(|(of_rule, of_action, ..)| *of_rule == rule && *of_action == action);
    match (phrases, count_in(label)) {
        (Some((.., several)), Some(count)) => several.replace("{}", count),
        (Some((_, _, one, _)), None) => one.replace("{}", label),
        (None, _) if rule == "own" && action == Action::Prune => format!("delete {label}"),
        (None, _) if rule == "tidy" => format!("make {label}"),
        (None, _) if action == Action::Reindex && label.contains("pin line ") => label.to_owned(),
        (None, _) => format!("{action} {label}"),
    }
}

/// A note's name has no spaces after a leading number, as a rule, and a count has.
fn count_in(label: &str) -> Option<&str> {
    let words = label.split(' ').take_while(|word| *word == "of" || word.parse::<usize>().is_ok());
    let length = words.map(|word| word.len() + 1).sum::<usize>().checked_sub(1)?;
    (length < label.len()).then(|| &label[..length])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_phrase_is_for_a_fix_that_its_rule_makes() {
        for (name, action, ..) in PHRASES {
            let rule = crate::rules::all().find(|rule| rule.name == name).unwrap();
            assert!(rule.fix.unwrap().contains(&format!("`{action}`")), "{name}");
        }
    }

    #[test]
    fn a_batch_is_counted_and_a_single_fix_is_named() {
        let clearing = |label| headline("index-dead-pointer", Action::Reindex, label);
        assert_eq!(clearing("9 index lines"), "clear 9 dead pointers");
        assert_eq!(clearing("3 of 9 index lines"), "clear 3 of 9 dead pointers");
        assert_eq!(clearing("2026"), "clear dead pointer 2026");
        assert_eq!(headline("index-dead-pointer", Action::Keep, "probe"), "keep probe");
    }
}
