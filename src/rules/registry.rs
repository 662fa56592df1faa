//! The list of all rules, and running them.
//!
//! The manual, `dreamwalk rules` and every pass come from this one list. Rules run in parallel, and their results are
//! put together in the list's order, so a pass gives the same dream on any number of cores.

use std::cmp::Ordering;

use itertools::Itertools;
use rayon::prelude::*;

use super::context::Context;
use super::output::{Output, Results};
use super::ranking::{Draft, Harm, Proposer};
use super::rule::Rule;
use super::silence::Silence;
use super::{conflicts, damage, drift, duplicates, headers, ideas, index, instructions, memory, perk, safety, wiki};
use crate::dream::{Origin, Proposal};
use crate::store::Keeper;

/// Rules on one subject. It is a section of the manual.
pub struct Family {
    pub title: &'static str,
    ties: Ties,
    pub rules: &'static [&'static Rule],
}

/// Which of a family's equally harmful rules comes first in a dream.
#[derive(Clone, Copy)]
enum Ties {
    /// The one that is listed first.
    AsListed,
    /// The one that concerns the earlier note, so that the reviewer goes through the store in order.
    ByNote,
    /// The one that is surest of its first proposal, and then as by note.
    BySureness,
}

impl Ties {
    /// One list of the drafts of several rules, in which those of each rule keep their order.
    fn interleave(self, by_rule: impl Iterator<Item = Vec<Draft>>) -> Vec<Draft> {
        let numbered = by_rule.enumerate().map(|(rule, drafts)| drafts.into_iter().map(move |draft| (rule, draft)));
        let merged = numbered.kmerge_by(|(rule_a, a), (rule_b, b)| {
            self.order(&a.proposal, &b.proposal).then(rule_a.cmp(rule_b)).is_lt()
        });
        merged.map(|(_, draft)| draft).collect()
    }

    fn order(self, a: &Proposal, b: &Proposal) -> Ordering {
        let by_note = a.targets.first().cmp(&b.targets.first());
        match self {
            Self::AsListed => Ordering::Equal,
            Self::ByNote => by_note,
            Self::BySureness => b.confidence.cmp(&a.confidence).then(by_note),
        }
    }
}

static DAMAGE_RULES: &[&Rule] = &[
    &damage::conflict_markers::RULE,
    &damage::stacked_headers::RULE,
    &damage::toml_header::RULE,
    &damage::tool_residue::RULE,
];

/// Among equally harmful proposals, those of an earlier family come first, and win where two would overlap.
pub static FAMILIES: &[Family] = &[
    Family {
        title: "Secrets and lost text",
        ties: Ties::AsListed,
        rules: &[
            &safety::secret::RULE, //
            &safety::lost_text::RULE,
        ],
    },
    Family { title: "Other tools' damage", ties: Ties::AsListed, rules: DAMAGE_RULES },
    Family {
        title: "The index",
        ties: Ties::AsListed,
        rules: &[
            &index::standing_rule::RULE,
            &index::repeats_note::RULE,
            &index::inline::RULE,
            &index::unlisted::RULE,
            &index::repeated_line::RULE,
            &index::overflow::RULE,
            &index::nearly_full::RULE,
            &index::dead_pointer::RULE,
            &index::long_entry::RULE,
        ],
    },
    Family {
        title: "Headers",
        ties: Ties::ByNote,
        rules: &[
            &headers::damaged::RULE,
            &headers::misread::RULE,
            &headers::invalid::RULE,
            &headers::missing::RULE,
            &headers::unknown_type::RULE,
            &headers::long_description::RULE,
            &headers::missing_frontmatter::RULE,
            &headers::cue_hazard::RULE,
            &headers::cluster_issue::RULE,
        ],
    },
    Family {
        title: "Notes that have had their day",
        ties: Ties::AsListed,
        rules: &[
            &memory::superseded::RULE,
            &memory::stale_work::RULE,
            &memory::session_name::RULE,
            &memory::dated_log::RULE,
            &memory::retired_store::RULE,
        ],
    },
    Family {
        title: "Wikis",
        ties: Ties::AsListed,
        rules: &[
            &wiki::schema_unreadable::RULE,
            &wiki::page_incomplete::RULE,
            &wiki::raw_ready::RULE,
            &wiki::raw_incomplete::RULE,
            &wiki::session_refine::RULE,
            &wiki::session_file_missing::RULE,
        ],
    },
    Family {
        title: "Ideas",
        ties: Ties::BySureness,
        rules: &[
            &ideas::done::RULE, //
            &ideas::ripe::RULE,
            &ideas::sidenote::RULE,
            &ideas::live::RULE,
        ],
    },
    Family {
        title: "perk's docs",
        ties: Ties::AsListed,
        rules: &[
            &perk::overlong_cue::RULE,
            &perk::duplicate_cue::RULE,
            &perk::source_code_block::RULE,
            &perk::oversize_doc::RULE,
            &perk::distillation::RULE,
            &perk::registry_error::RULE,
            &perk::empty_cluster::RULE,
            &perk::overlong_rollup::RULE,
            &perk::ambient_size::RULE,
            &perk::stale_region::RULE,
        ],
    },
    Family {
        title: "Instruction files",
        ties: Ties::AsListed,
        rules: &[
            &instructions::dead_import::RULE,
            &instructions::dead_glob::RULE,
            &instructions::codex_limit::RULE,
            &instructions::agents_unread::RULE,
            &instructions::drifted_copy::RULE,
        ],
    },
    Family {
        title: "Citations and links",
        ties: Ties::ByNote,
        rules: &[
            &drift::broken_link::RULE,
            &drift::citation_moved::RULE,
            &drift::citation_deleted::RULE,
            &drift::subject_deleted::RULE,
            &drift::citation_symbol::RULE,
            &drift::citation_line::RULE,
            &drift::citation_missing::RULE,
            &drift::citation_unknown::RULE,
            &drift::dead_wiki_link::RULE,
        ],
    },
    Family {
        title: "Drift",
        ties: Ties::AsListed,
        rules: &[
            &drift::dead_name::RULE,
            &drift::dead_command::RULE,
            &drift::old_dependency::RULE,
            &drift::landed_work::RULE,
            &drift::old_status::RULE,
            &drift::finished_note::RULE,
            &drift::false_absence::RULE,
            &drift::date_passed::RULE,
            &drift::relative_date::RULE,
        ],
    },
    Family {
        title: "Conflicts",
        ties: Ties::AsListed,
        rules: &[
            &conflicts::conflict::RULE, //
            &conflicts::elsewhere::RULE,
        ],
    },
    Family {
        title: "Duplicates",
        ties: Ties::AsListed,
        rules: &[
            &duplicates::sync_copy::RULE,
            &duplicates::duplicate::RULE,
            &duplicates::repeated_line::RULE,
            &duplicates::repeated_fact::RULE,
            &duplicates::repeats_instructions::RULE,
            &duplicates::repeats_elsewhere::RULE,
        ],
    },
];

/// A secret or a loss matters even in a store that nobody keeps any more.
static IN_A_RETIRED_STORE: [&Rule; 3] = [&safety::secret::RULE, &safety::lost_text::RULE, &memory::retired_store::RULE];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(|family| family.rules).copied()
}

pub fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// Runs every rule that applies to this store and that the pass asks for.
pub fn run<'a>(context: &'a Context<'a>) -> Results<'a> {
    let silence = Silence::of(context.pass);
    let mut by_family: Vec<_> = FAMILIES.iter().map(|_| Results::default()).collect();
    // The family that is spawned last starts first, and the duplicates take the longest.
    rayon::scope(|scope| {
        let silence = &silence;
        for (family, results) in FAMILIES.iter().zip(&mut by_family) {
            scope.spawn(move |_| *results = run_family(family, context, silence));
        }
    });
    let mut results = Results::default();
    for of_family in by_family {
        results.append(of_family);
    }
    safety::withhold::withhold_secrets(context.pass, &mut results);
    let unknown = context.pass.store.ignored.rules.iter().filter(|name| named(name).is_none());
    results.remarks.extend(unknown.map(|name| format!(".dreamwalk.toml ignores {name}, and there is no such rule.")));
    let why_no_fixes = context.pass.store.keeper.and_then(Keeper::bars_writing);
    results.remarks.extend(why_no_fixes.map(|why| format!("{why}, so no fix is proposed.")));
    results
}

fn run_family<'a>(family: &Family, context: &'a Context<'a>, silence: &Silence) -> Results<'a> {
    let mut by_rule: Vec<_> =
        family.rules.par_iter().with_max_len(1).map(|rule| run_rule(rule, context, silence)).collect();
    let drafts = family.ties.interleave(by_rule.iter_mut().map(|results| std::mem::take(&mut results.drafts)));
    let mut results = Results { drafts, ..Results::default() };
    for of_rule in by_rule {
        results.append(of_rule);
    }
    results
}

fn run_rule<'a>(rule: &Rule, context: &'a Context<'a>, silence: &Silence) -> Results<'a> {
    if !rule.applies_in(context) || !context.pass.options.asks_for_rule(rule.name) || silence.covers_rule(rule.name) {
        return Results::default();
    }
    if context.pass.retirement.is_some() && !IN_A_RETIRED_STORE.iter().any(|other| other.name == rule.name) {
        return Results::default();
    }
    let proposer = Proposer { origin: Origin::Rule(rule.name.to_owned()), ranking: rule.ranking };
    let mut results = Output::collect(proposer, |out| (rule.check)(context, out));
    silence.apply(rule.name, &mut results);
    if waits_for_damage(rule) {
        let damaged = &context.damaged;
        results.findings.retain(|finding| !damaged.puts_in_doubt(finding));
        results.drafts.retain(|draft| !damaged.holds_back(&draft.proposal));
        results.requests.retain(|(_, request)| !request.notes.iter().any(|note| damaged.includes(&note.path)));
    }
    results
}

/// Whether `rule` leaves a damaged note alone until it is mended.
fn waits_for_damage(rule: &Rule) -> bool {
    rule.ranking.harm > Harm::Loss && !DAMAGE_RULES.iter().any(|other| other.name == rule.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_one_rule_and_no_other_origin() {
        assert_eq!(all().map(|rule| rule.name).duplicates().next(), None);
        for rule in all() {
            assert_eq!(Origin::from(rule.name), Origin::Rule(rule.name.to_owned()));
        }
    }
}
