//! Finding the citations in a note: its links, and the paths in its description, prose, commands and drawn trees.
//!
//! Where a text can be read in two ways, the project is asked which path it knows. No path leads out of the project.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::cited::{Citation, Shape, Spelling};
use super::trees;
use crate::analysis::reading::{Mention, fields_in_words, file_names};
use crate::note::link::Link;
use crate::note::outline::holding;
use crate::note::text::{Span, pattern};
use crate::note::{Note, NotePath};
use crate::project::Project;
use crate::project::code::is_distinctive;
use crate::words::instructions::IN_ANY_FOLDER;

/// A shorter name with no folder, such as `a.id`, is more likely an expression than a file.
const SHORTEST_BARE_NAME: usize = 5;
/// A block in any other language is an excerpt or an example, whose paths are seldom the project's.
const COMMAND_LANGUAGES: [&str; 10] =
    ["", "sh", "bash", "zsh", "shell", "console", "powershell", "fish", "text", "txt"];

/// What may follow a path: lines, as in `:12-20` or `#L12`, or a symbol, as in `::Store::open` or `#open`.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?-u)(?:(?::|#L)(?<line>[0-9]+)(?:[-:,]L?[0-9]+)*",
        r"|(?:::?|#)(?<symbol>[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*))",
    ))
});

/// The citations of `note`, in order. `place` is where the note lies in the project, if it does.
pub fn scan(note: &Note, place: Option<&NotePath>, project: &Project) -> Vec<Citation> {
    let scanner = Scanner { note, place, project };
    let links = note.links().iter().filter(|link| link.is_markdown()).collect_vec();
    let is_outside_links = |span: &Span| holding(&links, |link| &link.whole, span.start).is_none();

    let mut citations = links.iter().filter_map(|link| scanner.cited_by_link(link)).collect_vec();
    let code_spans = note.outline().code_spans.iter().filter(|code| is_outside_links(code));
    citations.extend(code_spans.filter_map(|code| scanner.cited_by_whole_span(code)));
    citations.extend(scanner.cited_by_trees());
    citations.sort_by_key(|citation| citation.span.start);

    let mut in_prose = Vec::new();
    for span in fields_in_words(note).flat_map(|field| file_names::find_with_folders(&note.text, &field)) {
        let is_taken = holding(&citations, |citation| &citation.span, span.end - 1).is_some();
        if !is_taken && is_outside_links(&span) && scanner.is_cited_in_prose(&span) {
            in_prose.extend(scanner.cited_in_prose(span));
        }
    }
    citations.extend(in_prose);
    if scanner.is_of_instructions() {
        for citation in &mut citations {
            citation.is_exact |= scanner.was_whole_path(citation);
        }
        scanner.read_as_their_neighbours(&mut citations);
    }
    citations.sort_by_key(|citation| citation.span.start);
    citations
}

struct Scanner<'a> {
    note: &'a Note,
    place: Option<&'a NotePath>,
    project: &'a Project,
}

impl Scanner<'_> {
    /// `None` for a link to a folder, or to something outside the project.
    fn cited_by_link(&self, link: &Link) -> Option<Citation> {
        let (span, line) = self.without_line(&link.target);
        let written = self.note.at(&span);
        let target = link.path().and_then(|target| {
            NotePath::new(target.as_str().strip_suffix(self.note.at(&(span.end..link.target.end)))?)
        });
        let from_note = target.and_then(|target| match self.place {
            Some(place) => place.resolve(&self.note.path.route_to(&target)),
            None => Some(target),
        });
        let from_root = NotePath::new(written).filter(|path| {
            let is_other_reading = from_note.as_ref().is_none_or(|other| other != path && !self.has_had(other));
            is_other_reading && !path.is_outside() && self.has_had(path)
        });
        let (path, spelling) = match from_root {
            Some(path) => (path, Spelling::LinkFromRoot),
            None => (from_note?, Spelling::Link),
        };
        if path.is_outside() || written.ends_with('/') {
            return None;
        }
        let mention = Mention { span, outer: link.whole.clone() };
        Some(Citation { line, ..Citation::new(mention, path.to_string(), spelling) })
    }

    /// The path in a link's target, and the line that follows it, as in `a.rs:12` or `a.rs#L12`.
    fn without_line(&self, target: &Span) -> (Span, Option<usize>) {
        let end = self.note.at(target).find(':').map_or(target.end, |colon| target.start + colon);
        match Suffix::at_start_of(&self.note.text[end..]).and_then(|suffix| suffix.line) {
            Some(line) => (target.start..end, Some(line)),
            None => (target.clone(), None),
        }
    }

    fn has_had(&self, path: &NotePath) -> bool {
        self.project.is_on_disk(path.as_str()) || self.project.fate_of(path.as_str()).is_some()
    }

    /// A code span that is a pattern, a folder with no last slash, or a path with spaces or CJK in it.
    fn cited_by_whole_span(&self, code: &Span) -> Option<Citation> {
        let written = self.note.at(code).trim_matches('`');
        let start = code.start + (code.len() - written.len()) / 2;
        let is_plain = |extra: &str| written.chars().all(|c| file_names::is_path_character(c) || extra.contains(c));
        if !written.contains('/') && (written.is_ascii() || !written.contains('.')) {
            return None;
        }
        let path = self.path_in_project(written)?;
        let path = if written.contains('*') {
            let names_something = written.contains(char::is_alphabetic) && !written.starts_with('@');
            (is_plain("*") && names_something).then(|| path.to_string())?
        } else if !is_plain("()[]") {
            let is_known =
                !self.project.live(path.as_str()).is_empty() || !self.project.fates(path.as_str()).is_empty();
            is_known.then(|| path.to_string())?
        } else if !path.file_name().contains('.') && !written.ends_with('/') {
            format!("{path}/")
        } else {
            return None;
        };
        Some(Citation::new(Mention { span: start..start + written.len(), outer: code.clone() }, path, Spelling::Text))
    }

    fn cited_by_trees(&self) -> Vec<Citation> {
        let mut citations = Vec::new();
        for block in self.note.outline().code_blocks.iter().filter(|block| is_for_commands(&block.language)) {
            for trees::Leaf { span, path } in trees::leaves(self.note, &block.span) {
                let slash = if path.ends_with('/') { "/" } else { "" };
                let Some(path) = self.path_in_project(self.below_checkout(&path)) else { continue };
                let mention = Mention { span: span.clone(), outer: span };
                citations.push(Citation::new(mention, format!("{path}{slash}"), Spelling::Tree));
            }
        }
        citations
    }

    /// A tree often has the project's own name at its top, which is no folder in it.
    fn below_checkout<'p>(&self, path: &'p str) -> &'p str {
        match path.split_once('/') {
            Some((top, rest)) if !rest.is_empty() && !self.project.has_had_folder(top) => rest,
            _ => path,
        }
    }

    fn is_cited_in_prose(&self, span: &Span) -> bool {
        let note = self.note;
        let written = note.at(span);
        let block = note.outline().code_block_at(span.start);
        let is_marked = Mention::at(note, span.clone()).is_in_backticks(note);
        let stands_out = match written.strip_suffix('/') {
            Some(folder) => is_marked || folder.contains('/'),
            None if written.contains('/') => true,
            None if is_marked => written.len() >= SHORTEST_BARE_NAME,
            None => block.is_none() && file_names::is_source(written) && is_distinctive(written),
        };
        stands_out
            && !continues_another_path(&note.text[..span.start])
            && block.is_none_or(|block| is_for_commands(&block.language))
    }

    /// What `written` means from the project's root. `None` if it leads out of the project.
    fn path_in_project(&self, written: &str) -> Option<NotePath> {
        let root = self.project.root.as_ref().and_then(|root| root.to_str());
        let below_root = root.and_then(|root| written.strip_prefix(root)?.strip_prefix('/'));
        let relative = below_root.unwrap_or(written);
        let path = match self.place {
            Some(place) if relative.starts_with("../") => place.resolve(relative)?,
            _ => self.in_own_folder(relative).filter(|_| below_root.is_none()).or_else(|| NotePath::new(relative))?,
        };
        if path.is_outside() { None } else { Some(path) }
    }

    fn is_of_instructions(&self) -> bool {
        self.place.is_some_and(|place| IN_ANY_FOLDER.contains(&place.file_name()) || place.folder().ends_with("/rules"))
    }

    /// An agent follows its instructions to the letter. So a path that was whole once is stale when it has moved, even
    /// into a folder where it is still the tail of the new one.
    fn was_whole_path(&self, citation: &Citation) -> bool {
        let path = citation.path.trim_end_matches('/');
        let is_spelled_out = !citation.is_bare() && self.note.at(&citation.span).contains(path);
        let is_at_or_under =
            |removed: &str| removed.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        // A rule for some files only may speak from their package.
        let is_scoped = ["paths", "globs", "applyto"].iter().any(|key| self.note.field(key).is_some());
        is_spelled_out
            && !is_scoped
            && citation.shape() != Shape::Pattern
            && self.project.removed_paths().any(is_at_or_under)
    }

    /// A path that has moved into a folder is right as it stands, if the file gives other paths from that folder.
    fn read_as_their_neighbours(&self, citations: &mut [Citation]) {
        let written = |citation: &Citation| self.note.at(&citation.span);
        let folders_of = |citation: &Citation| {
            let files = self.project.live(written(citation));
            files.iter().filter_map(|file| file.strip_suffix(written(citation))).map(str::to_owned).collect::<Vec<_>>()
        };
        let is_path = |citation: &Citation| citation.spelling == Spelling::Text && written(citation).contains('/');
        let tails = citations.iter().filter(|one| is_path(one) && !one.is_exact && one.path == written(one));
        let usual_folders: FxHashSet<_> = tails.flat_map(folders_of).filter(|folder| !folder.is_empty()).collect();
        for citation in citations.iter_mut().filter(|one| is_path(one) && !self.project.is_on_disk(&one.path)) {
            if folders_of(citation).iter().any(|folder| usual_folders.contains(folder)) {
                citation.path = written(citation).to_owned();
                citation.is_exact = false;
            }
        }
    }

    /// The instructions of a subfolder speak of that folder first.
    fn in_own_folder(&self, relative: &str) -> Option<NotePath> {
        let place = self.place.filter(|_| self.is_of_instructions())?;
        let folder = place.folder().split("/.").next().filter(|folder| !folder.starts_with('.'))?;
        let path = NotePath::new(&format!("{folder}/{relative}"))?;
        // A package's instructions may also speak from the root of its workspace.
        let mut above =
            folder.rmatch_indices('/').filter_map(|(end, _)| NotePath::new(&format!("{}/{relative}", &folder[..end])));
        let in_workspace = || above.find(|path| relative.contains('/') && self.project.is_on_disk(path.as_str()));
        // A bare name that is gone from the folder may well mean the one at the root.
        let is_there = self.project.is_on_disk(path.as_str());
        let was_there = || self.project.fate_of(path.as_str()).is_some() || self.project.has_had_folder(path.as_str());
        let is_meant = is_there || ((relative.contains('/') || !self.project.is_on_disk(relative)) && was_there());
        is_meant.then_some(path).or_else(in_workspace)
    }

    fn cited_in_prose(&self, span: Span) -> Option<Citation> {
        let written = self.note.at(&span);
        let path = self.path_in_project(written)?;
        let suffix = Suffix::at_start_of(&self.note.text[span.end..]).unwrap_or_default();
        let whole = span.start..span.end + suffix.length;
        let outer = Mention::at(self.note, whole.clone()).outer;
        // After a markdown file, `#name` is a heading.
        let symbol = if path.is_markdown() { None } else { suffix.symbol.map(str::to_owned) };
        let path = if written.ends_with('/') { format!("{path}/") } else { path.to_string() };
        Some(Citation {
            whole,
            line: suffix.line,
            symbol,
            ..Citation::new(Mention { span, outer }, path, Spelling::Text)
        })
    }
}

fn is_for_commands(language: &str) -> bool {
    COMMAND_LANGUAGES.contains(&language)
}

/// Whether what follows `before` is the rest of a URL, a home folder, a variable, a glob or a Windows path.
fn continues_another_path(before: &str) -> bool {
    let opens_bold_text = before.ends_with("**");
    before.ends_with([':', '~', '$', '*', '}', '>', '\\']) && !opens_bold_text
}

/// The line or symbol that follows a path.
#[derive(Default)]
struct Suffix<'a> {
    /// In bytes.
    length: usize,
    /// The first line, if several are given.
    line: Option<usize>,
    /// The last part of the symbol.
    symbol: Option<&'a str>,
}

impl<'a> Suffix<'a> {
    fn at_start_of(text: &'a str) -> Option<Self> {
        // Most paths have no suffix, and this test is cheaper than the pattern.
        if !text.starts_with([':', '#']) {
            return None;
        }
        let found = SUFFIX.captures(text)?;
        Some(Self {
            length: found[0].len(),
            line: found.name("line").and_then(|line| line.as_str().parse().ok()),
            symbol: found.name("symbol").and_then(|symbol| symbol.as_str().rsplit(['.', ':']).next()),
        })
    }
}
