//! Links follow the notes that move, merge or go.
//!
//! Only a link that leads nowhere is ever touched, so forwarding twice changes nothing.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::dream::{Action, Forwarding};
use crate::note::entry::{Entry, entry_at};
use crate::note::link::{self, Link, Style, Target};
use crate::note::text::{self, Span, fold};
use crate::note::{Note, NotePath, is_markdown};
use crate::store::{Names, Role, Snapshot};
use crate::workspace::OpenStore;

/// A longer hook is an account of its own. If its note vanished unseen, it is all that is left, and stays.
const LONGEST_HOOK: usize = 60;

/// The notes that may hold a link for `forwardings` to follow.
pub fn linkers(live: &Snapshot, forwardings: &[Forwarding]) -> BTreeSet<NotePath> {
    let names = forwardings.iter().flat_map(|gone| gone.names.iter().cloned().chain([fold(gone.from.stem())]));
    live.linking_by(&names.collect_vec())
}

/// Forwards the links in those of the notes at `paths` that may be written.
pub fn in_notes<'a>(
    open: &OpenStore,
    live: &mut Snapshot,
    forwardings: &[Forwarding],
    paths: impl IntoIterator<Item = &'a NotePath>,
) {
    if forwardings.is_empty() {
        return;
    }
    let names = live.names();
    let forward = |note: &Note| {
        let role = open.role(note);
        let is_index = role == Role::Index || note.path.stem().eq_ignore_ascii_case("index");
        let is_ours = role != Role::Generated && open.may_write(&note.path, Action::Relink);
        Some((note.path.clone(), is_ours.then(|| in_note(note, &names, forwardings, is_index))??))
    };
    let changed = paths.into_iter().filter_map(|path| forward(live.get(path)?)).collect_vec();
    changed.into_iter().for_each(|(path, text)| live.put(&path, text));
}

/// The end of the chain that starts at `path`: a note that is there, or `None` if it was deleted.
pub fn destination(
    path: &NotePath,
    forwardings: &[Forwarding],
    is_there: impl Fn(&NotePath) -> bool,
) -> Option<NotePath> {
    let next = |path: &NotePath| forwardings.iter().rfind(|forwarding| forwarding.from == *path)?.to.clone();
    std::iter::successors(Some(path.clone()), next).take(forwardings.len() + 1).find(is_there)
}

/// A note's text with its links forwarded, if that changes it. An index loses the lines that no longer point anywhere new.
pub fn in_note(note: &Note, names: &Names, forwardings: &[Forwarding], is_index: bool) -> Option<String> {
    let mut replacements = Vec::new();
    for link in note.links() {
        let Some(forwarding) = matching(note, link, forwardings).filter(|_| names.follow(note, link).is_none()) else {
            continue;
        };
        let to = forwarding.to.as_ref().and_then(|to| destination(to, forwardings, |path| names.get(path).is_some()));
        let to = to.and_then(|to| names.get(&to)).filter(|to| to.path != note.path);
        let line = text::whole_lines(&note.text, link.whole.clone());
        let is_last_trace = |entry: &Entry| forwarding.went_unseen() && entry.hook(note).chars().count() > LONGEST_HOOK;
        let is_own_line = is_index
            && entry_at(note, line.clone()).is_some_and(|entry| {
                entry.links.len() == 1
                    && entry.links[0].whole == link.whole
                    && !entry.continued
                    && !is_last_trace(&entry)
            });
        let is_listed = |to: &Note| {
            let mut sure = note.links().iter().filter(|other| other.style != Style::Mention);
            sure.any(|other| names.leads_to(note, other, &to.path))
        };
        // A bare name such as `notes.md` may well be about some other file.
        let is_vague = link.style == Style::Mention && !is_index && !forwarding.from.stem().contains(['-', '_']);
        match to {
            _ if is_vague => {}
            _ if is_own_line && to.is_none_or(is_listed) => replacements.push((line, String::new())),
            Some(to) => replacements.extend(repointed(note, link, to, names)),
            None => replacements.extend(unlinked(note, link, line)),
        }
    }
    (!replacements.is_empty()).then(|| text::splice(&note.text, replacements))
}

fn matching<'a>(note: &Note, link: &Link, forwardings: &'a [Forwarding]) -> Option<&'a Forwarding> {
    let target = link.to.as_ref()?;
    let is_at = |from: &NotePath, path: &str| {
        from.as_str().eq_ignore_ascii_case(path) || (!path.is_ascii() && fold(from.as_str()) == fold(path))
    };
    forwardings.iter().rfind(|forwarding| match target {
        Target::Name(name) => forwarding.names.contains(name),
        Target::Path(path) => {
            is_at(&forwarding.from, path.as_str())
                || (link.style == Style::Key && is_at(&forwarding.from, note.at(&link.target)))
        }
    })
}

fn repointed(note: &Note, link: &Link, to: &Note, names: &Names) -> Vec<(Span, String)> {
    let (written, route) = (note.at(&link.target), note.path.route_to(&to.path));
    let ending = if is_markdown(written) { &to.path.file_name()[to.path.stem().len()..] } else { "" };
    let new = match link.style {
        Style::Inline | Style::Definition => link::encode(&route),
        Style::Mention => route.clone(),
        Style::Wiki | Style::Key => {
            let is_safe = |name: &&str| {
                !name.contains(['[', ']', '|', '#', ',', ':', '/', '"', '\''])
                    && names.named(&fold(name)) == Some(&to.path)
            };
            // Claude Code follows a `[[link]]` by name, so a name that looks like one comes first.
            let name = to
                .field("name")
                .filter(|name| ending.is_empty() && !name.contains(' '))
                .into_iter()
                .chain([to.path.stem()])
                .find(is_safe);
            let whole = to.path.as_str().rsplit_once('.').map_or(to.path.as_str(), |(whole, _)| whole);
            format!("{}{ending}", name.filter(|_| !written.contains('/')).unwrap_or(whole))
        }
    };
    let label = (link.style == Style::Inline && note.at(&link.label) == written).then(|| (link.label.clone(), route));
    label.into_iter().chain([(link.target.clone(), new)]).collect()
}

/// The link goes and its words stay.
fn unlinked(note: &Note, link: &Link, line: Span) -> Option<(Span, String)> {
    match link.style {
        Style::Inline | Style::Wiki => Some((link.whole.clone(), note.at(&link.label).to_owned())),
        Style::Definition => Some((line, String::new())),
        Style::Mention => None,
        Style::Key if note.at(&line).trim_start().starts_with("- ") => Some((line, String::new())),
        Style::Key => {
            let (head, tail) = (&note.text[..link.whole.start], &note.text[link.whole.end..]);
            let (head, tail) = head.strip_suffix("[[").zip(tail.strip_prefix("]]")).unwrap_or((head, tail));
            let (head, tail) =
                head.strip_suffix(['"', '\'']).zip(tail.strip_prefix(['"', '\''])).unwrap_or((head, tail));
            let (head, tail) = match tail.trim_start_matches(' ').strip_prefix(',') {
                Some(rest) => (head, rest.trim_start_matches(' ')),
                None => (head.trim_end_matches([' ', ',']), tail),
            };
            Some((head.len()..note.text.len() - tail.len(), String::new()))
        }
    }
}
