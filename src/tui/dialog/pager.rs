//! The texts that open over the walk to be read: keys, details, evidence, the report and problems.
//!
//! Each is a [`Document`], so it is masked, wrapped and scrolled in the same way as a diff.

use itertools::Itertools;

use crate::dream::Evidence;
use crate::note::text::one_line;
use crate::review::facets::{Detail, Facet};
use crate::review::{Inbox, Item, Preview, facets, report};
use crate::tui::command::{Mode, cycled};
use crate::tui::document::{Document, File, Mark};
use crate::tui::keys::{self, Binding};

/// The column at which the help of each key starts. The legend explains its marks in the same column.
const HELP_COLUMN: usize = 13;
/// It takes two spaces for a wrapped line to hang under its column, so longer key names get a line of their own.
const LONGEST_KEY_NAMES: usize = HELP_COLUMN - 2;

const DIFF_LEGEND: &str = "# Marks
!            A fact that would be lost
»            A line that only moves
↪            A long line goes on
⋯            Unchanged text is folded; + unfolds it";

const NOTES_LEGEND: &str = "# Marks
!2           The note has two findings
×            No index line that loads points to it
*            It is marked
▶            A line that holds what you searched for
└            A finding, under its line

Whatever you do to a note is first shown as a proposal, with its diff.";

const PROPOSAL_LEGEND: &str = "●●● ●●○ ●○○  High, medium or low confidence

# Stances
Three checks, called reducers, endorse (✓) or challenge (✗) each proposal.
preservation   Does every fact keep a home?
currency       Is it true of the code as it is now?
architecture   Will an agent still find and load it?";

pub struct Pager {
    pub title: String,
    pub document: Document,
    /// Which piece of evidence this is, if it is one.
    evidence_index: Option<usize>,
}

impl Pager {
    fn of_markdown(title: &str, text: &str) -> Self {
        // The file's name is never shown. Its ending chooses the syntax colours.
        let document = Document::new(vec![File::prose("text.md", text)]);
        Self { title: title.to_owned(), document, evidence_index: None }
    }

    pub fn help(mode: Mode) -> Self {
        let legend = match mode {
            Mode::Walk | Mode::Ledger => [DIFF_LEGEND, PROPOSAL_LEGEND].join("\n"),
            Mode::Changes => DIFF_LEGEND.to_owned(),
            Mode::Notes => NOTES_LEGEND.to_owned(),
            _ => String::new(),
        };
        Self::of_markdown(&format!("Keys · {mode}"), format!("{}\n\n{legend}", help_lines(mode)).trim_end())
    }

    /// All that the card says of a change, with nothing cut.
    pub fn of_facets(title: &str, facets: &[Facet]) -> Self {
        Self::of_markdown(title, &by_topic(facets))
    }

    pub fn problems(inbox: &Inbox) -> Self {
        let problems = inbox.all_problems();
        if problems.is_empty() {
            return Self::of_markdown("Problems", "Every file was read.");
        }
        let mut lines = problems.iter().map(|problem| format!("- `{}` {}", problem.path, one_line(&problem.message)));
        Self::of_markdown("Problems", &lines.join("\n"))
    }

    /// The report of the dream that `item` is from.
    pub fn report(inbox: &Inbox, item: &Item) -> Self {
        Self::of_markdown("Report", &report::markdown(inbox, &item.loaded, &item.waiting.dream, report::Rows::List))
    }

    /// Everything that the card says of a proposal, with nothing cut.
    pub fn details(item: &Item, preview: &Preview) -> Self {
        let proposal = item.proposal();
        let dream = &item.waiting.dream;
        let mut sections = vec![proposal.rationale.clone(), by_topic(&facets(item, preview, Detail::Full))];
        sections.extend(what_reducers_checked(item, preview));
        let origin = match &dream.author {
            Some(author) => format!("handed in by {author}"),
            None => format!("from the rule {}", proposal.origin),
        };
        sections.push(format!("# Origin\nProposal {} of dream {}, {origin}. {}", proposal.id, dream.id, dream.summary));
        Self::of_markdown(&format!("{} {}", proposal.action, proposal.label), &sections.join("\n\n"))
    }

    /// `None` if none of the evidence points at something that can be opened.
    pub fn first_evidence(item: &Item) -> Option<Self> {
        Self::evidence(item, 0, 0)
    }

    /// The evidence that is `steps` away from this piece. `None` if this is no evidence.
    pub fn other_evidence(&self, item: &Item, steps: isize) -> Option<Self> {
        Self::evidence(item, self.evidence_index?, steps)
    }

    fn evidence(item: &Item, from: usize, steps: isize) -> Option<Self> {
        let placed = item.evidence().into_iter().filter(Evidence::can_be_opened).collect_vec();
        let index = cycled(from, steps, placed.len());
        let evidence = placed.get(index)?;
        let next = if placed.len() > 1 { " · Tab for the next" } else { "" };
        // Evidence that names both a note and a commit opens the commit.
        let opened = evidence.short_commit().or_else(|| evidence.place()).unwrap_or_else(|| "as it was checked".into());
        Some(Self {
            title: format!("Evidence {} of {} · {opened}{next}", index + 1, placed.len()),
            document: Document::new(vec![cited_file(item, evidence)]),
            evidence_index: Some(index),
        })
    }
}

fn help_lines(mode: Mode) -> String {
    keys::bindings(mode).map(help_line).join("\n")
}

fn help_line(binding: &Binding) -> String {
    let names = binding.key_names();
    if names.len() > LONGEST_KEY_NAMES {
        format!("{names}\n{:HELP_COLUMN$}{}", "", binding.help)
    } else {
        format!("{names:HELP_COLUMN$}{}", binding.help)
    }
}

fn by_topic(facets: &[Facet]) -> String {
    let mut sections = Vec::new();
    for same_topic in facets.chunk_by(|a, b| a.topic == b.topic) {
        let lines = same_topic.iter().map(|facet| format!("- {}", facet.line())).join("\n");
        sections.push(format!("# {}\n{lines}", same_topic[0].topic));
    }
    sections.join("\n\n")
}

fn what_reducers_checked(item: &Item, preview: &Preview) -> Option<String> {
    let stances = item.proposal().stances.iter().chain(&preview.advice);
    let lines = stances.map(|stance| format!("- {}: {}", stance.angle, stance.checked.join(", "))).join("\n");
    if lines.is_empty() {
        return None;
    }
    Some(format!("# What each reducer checked\n{lines}"))
}

/// What a piece of evidence points at, with the cited line marked.
fn cited_file(item: &Item, evidence: &Evidence) -> File {
    if evidence.place().is_none() {
        return File::prose("", &format!("{}\n\nThis was true when the proposal was handed in.", evidence.text));
    }
    let Some(source) = item.source(evidence) else {
        return File::prose("", &format!("{}\n\nIt cannot be opened: it is no longer there.", evidence.text));
    };
    let mut file = File::numbered(&source.name, "", &source.text);
    if let Some(cited) = source.line {
        file.mark(Mark::Cited, |line| line.new == Some(cited));
    }
    file
}
