use crate::analysis::succession::{Succession, all};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::rules::{Harvest, Pass};
use crate::store::Role;
pub static SUPERSEDED: Rule = Rule::new("superseded", Severity::Warning, Harm::Wrong, Group::Stale);

/// Proposes to prune what has been superseded or retired.
pub fn prune(pass: &Pass, confidence: Confidence, harvest: &mut Harvest) {
    for Succession { old, new, evidence } in
        all(pass.live).into_iter().filter(|found| pass.role(&found.old.path) == Some(Role::Note))
    {
        let message = new
            .map_or("it is marked as superseded or retired".into(), |new| format!("it is superseded by {}", new.path));
        let rationale = match new {
            Some(new) => format!(
                "{} is superseded by {}, and an agent may still follow it. Its links go to the successor.",
                old.path, new.path
            ),
            None => format!("{} is marked as no longer in force, and an agent may still follow it.", old.path),
        };
        let successor = new.map(|new| Evidence::on(&new.path, format!("the successor: {}", new.title())));
        let proposal = Proposal::new(Action::Prune, &[&old.path], &old.text, rationale)
            .editing([Edit::delete(old, new.map(|new| &new.path))])
            .backed(if new.is_some() { confidence } else { Confidence::Low }, [evidence].into_iter().chain(successor));
        harvest.mend(SUPERSEDED.on(&old.path, message), proposal);
    }
}
