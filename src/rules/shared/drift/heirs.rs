//! Deleted files whose code lives on in another file, where git saw no rename.
//!
//! What a note says of such code still holds, so the fix is the new path. The proof is a definition that the old file
//! had, and that only the new one has now.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Claim, Fault, Remedy, Standing};
use super::sources::Sources;
use super::{evidence, paths};
use crate::analysis::citation::{self, Citation, Deletion, Shape, Spelling, Status};
use crate::analysis::reading::file_names::is_source;
use crate::dream::{Confidence, Evidence};
use crate::note::{Note, NotePath};
use crate::project::code::{code_lines, defined_in, is_distinctive, is_test};
use crate::project::{Project, last_part};

/// A citation of a deleted file, with the names that may show where its code went.
struct Lead<'c, 'a> {
    note: &'a Note,
    citation: &'c Citation,
    deletion: &'c Deletion,
    /// Those that its sentence ties to it. With none, the one that the file is named for.
    names: Vec<String>,
}

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Vec<Claim<'a>> {
    let leads = leads(sources);
    let project = sources.project;
    project.look_for(leads.iter().flat_map(|lead| &lead.names).map(String::as_str));
    let with_heirs = leads.iter().filter_map(|lead| Some((lead, only_home_of(project, &lead.names)?))).collect_vec();

    let before = |lead: &Lead| format!("{}^", lead.deletion.commit.id);
    let versions =
        with_heirs.iter().flat_map(|(lead, heir)| [&lead.deletion.was, heir].map(|path| (before(lead), path)));
    let versions = versions.unique().collect_vec();
    let texts = project.contents_at(&versions.iter().map(|(id, path)| (id.as_str(), path.as_str())).collect_vec());
    let defined: FxHashMap<_, _> = versions
        .iter()
        .zip(&texts)
        .map(|(version, text)| (version, names_defined(version.1, text.as_deref().unwrap_or_default())))
        .collect();

    // A file in another language is a twin and no heir. So is one in another app that had the name already.
    let has_moved = |lead: &Lead, heir: &String| {
        let was = &lead.deletion.was;
        let [in_old, in_heir] = [was, heir].map(|path| &defined[&(before(lead), path)]);
        let is_in_same_app = was.split('/').next() == heir.split('/').next();
        let has_gone_there =
            |name: &String| in_old.contains(name.as_str()) && (is_in_same_app || !in_heir.contains(name.as_str()));
        is_same_language(was, heir) && lead.names.iter().all(has_gone_there)
    };
    with_heirs.iter().filter(|(lead, heir)| has_moved(lead, heir)).map(|(lead, heir)| claim(lead, heir)).collect()
}

fn is_same_language(one: &str, other: &str) -> bool {
    let is_script = |ending: &&str| ["js", "jsx", "mjs", "cjs", "ts", "tsx"].contains(ending);
    let endings = [one, other].map(|path| path.rsplit('.').next().unwrap_or_default());
    endings[0] == endings[1] || endings.iter().all(is_script)
}

fn leads<'c, 'a>(sources: &Sources<'c, 'a>) -> Vec<Lead<'c, 'a>> {
    let mut leads = Vec::new();
    for cited in sources.citations.all().filter(|cited| cited.doubt.is_none()) {
        let Status::Deleted(deletion @ Deletion { folder: None, .. }) = &cited.status else { continue };
        if !is_source(&deletion.was) {
            continue;
        }
        let is_plain_file = |one: &&Citation| one.shape() == Shape::File && one.spelling == Spelling::Text;
        for citation in cited.all.iter().filter(is_plain_file) {
            let mut names = citation::symbols_of(cited.note, citation);
            if names.is_empty() {
                let stem = NotePath::new(last_part(&deletion.was)).map(|name| name.stem().to_owned());
                names.extend(stem.filter(|stem| is_distinctive(stem)));
            }
            leads.push(Lead { note: cited.note, citation, deletion, names });
        }
    }
    leads
}

/// The one file that declares each of `names`. A test may only declare a stand-in.
fn only_home_of(project: &Project, names: &[String]) -> Option<String> {
    let home_of = |name: &String| {
        let presence = project.presence(name)?;
        let (declaring, _) = presence.declared_at.as_ref()?;
        (presence.homes == [declaring.as_str()] && !is_test(declaring)).then(|| declaring.clone())
    };
    names.iter().map(home_of).all_equal_value().ok()?
}

fn names_defined<'t>(path: &str, text: &'t str) -> FxHashSet<&'t str> {
    code_lines(path, text).filter_map(|line| defined_in(line.trim_start())).map(|(name, _)| name).collect()
}

fn claim<'a>(Lead { note, citation, deletion, names }: &Lead<'_, 'a>, heir: &str) -> Claim<'a> {
    let name = &names[0];
    let truth = format!("was deleted on {}, and `{name}` is now in {heir}", deletion.commit.date);
    // A line of the old file means nothing in the new one.
    let span = if citation.line.is_some() { citation.whole.clone() } else { citation.span.clone() };
    Claim {
        suggestion: Some(heir.to_owned()),
        proof: vec![evidence::of_commit(&deletion.commit), Evidence::in_file(heir, None, format!("declares `{name}`"))],
        standing: Standing::Stale(Remedy::Correct { span, new: heir.to_owned(), confidence: Confidence::Med }),
        ..paths::about(Fault::DeletedPath, note, citation, truth)
    }
}
