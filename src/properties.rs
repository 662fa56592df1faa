//! Seeded random markdown through every parser and splice: no panic, and untouched bytes unchanged.
//!
//! Each test has a seed of its own, so a failure comes back on every run.

use fastrand::Rng;
use itertools::Itertools;

use crate::analysis::{citation, loss, merge, secret};
use crate::diff::{self, Sign, rebase};
use crate::dream::Edit;
use crate::note::header::{Placement, with_fences_mended, with_field};
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath, entry, link};
use crate::project::Project;

/// Enough for rare pairs of pieces to meet, and few enough that each test stays quick.
const NOTES_PER_SEED: usize = 4000;

/// A note has fewer pieces than this, so that one that fails can be read.
const PIECE_LIMIT: usize = 40;

/// No header, the start of one, and the start of one as Windows writes it.
const OPENINGS: [&str; 3] = ["", "---\nname: a\n", "\u{feff}---\r\n"];

/// Bits of the syntax that the parsers know, and characters of every width.
#[rustfmt::skip]
const PIECES: [&str; 48] = [
    "\n", "\n", "\n", "\n\n", "\r\n", " ", "  ", "\t",
    "---\n", "name: ", "description: ", "metadata:\n  type: ", "relates_to: [",
    "- ", "1. ", "# ", "## ",
    "[", "]", "](", ")", "[[", "]]", "[x](a.md)", "a.md", "../b c.md",
    "`", "```\n", "|", "<!--", "-->", "\"", "'", ": ", " #", ". ", "{", "}", ",",
    "é", "梅。", "🌱", "\u{feff}",
    "pump stalls ", "not 42 ", "src/x.rs::y", "token=a1b2c3d4e5f6g7", "\\",
];

fn notes(seed: u64) -> impl Iterator<Item = Note> {
    let mut random = Rng::with_seed(seed);
    (0..NOTES_PER_SEED).map(move |_| random_note(&mut random))
}

fn random_note(random: &mut Rng) -> Note {
    let mut text = OPENINGS[random.usize(..OPENINGS.len())].to_owned();
    for _ in 0..random.usize(..PIECE_LIMIT) {
        text.push_str(PIECES[random.usize(..PIECES.len())]);
    }
    Note::new(NotePath::known("in/note.md"), text)
}

/// Every span that the parsers find in `note`.
fn spans_in(note: &Note) -> Vec<Span> {
    let mut spans = Vec::new();
    for field in note.header().into_iter().flat_map(|header| &header.fields) {
        spans.extend(field.items(&note.text));
    }
    spans.extend(note.facts().iter().map(|fact| fact.span.clone()));
    for link in note.links() {
        spans.extend([link.whole.clone(), link.label.clone(), link.target.clone()]);
    }
    spans.extend(citation::scan(note, None, &Project::default()).into_iter().map(|citation| citation.outer));
    spans
}

fn rerouted_to(path: &str, note: &Note) -> String {
    link::rerouted(note, &(0..note.text.len()), &NotePath::known(path))
}

/// Runs the readers of which nothing is asked but that they do not panic.
fn read_the_rest(note: &Note) {
    for field in note.header().into_iter().flat_map(|header| &header.fields) {
        field.is_misread(&note.text);
    }
    note.gist();
    note.date();
    rerouted_to("other.md", note);
}

#[test]
fn every_span_lies_on_the_text() {
    for note in notes(1) {
        for span in spans_in(&note) {
            assert!(note.text.get(span.clone()).is_some(), "{span:?} in {:?}", note.text);
        }
        for entry in entry::entries(&note) {
            assert!(note.text.contains(entry.hook(&note)));
        }
        assert_eq!(secret::mask(&note.text).lines().count(), note.text.lines().count());
        assert_eq!(rerouted_to("in/other.md", &note), note.text);
        read_the_rest(&note);
    }
}

#[test]
fn setting_a_field_reads_back_and_keeps_the_body_and_the_other_fields() {
    for (note, other) in notes(2).zip(notes(3)) {
        let mended = Note::new(note.path.clone(), with_fences_mended(&note.text));
        assert!(mended.text.ends_with(note.body()), "{:?}", note.text);

        let value = format!("x{}", text::one_line(&other.text));
        let placement = if value.len() % 2 == 0 { Placement::UnderMetadata } else { Placement::Top };
        let set = Note::new(note.path.clone(), with_field(&mended.text, "summary", &value, placement));
        assert_eq!(set.field("summary"), Some(value.as_str()), "{:?} became {:?}", mended.text, set.text);
        assert_eq!(set.field("name"), mended.field("name"), "{:?} became {:?}", mended.text, set.text);
        assert!(set.text.ends_with(mended.body()), "{:?}", note.text);
    }
}

#[test]
fn an_anchor_finds_exactly_its_span() {
    for note in notes(4) {
        for span in note.facts().iter().map(|fact| fact.span.clone()) {
            let Edit::Replace { old, which, of, .. } = Edit::replace(&note, span.clone(), "") else { unreachable!() };
            assert_eq!(Edit::anchors(&note.text, &old, &which, of), Some(vec![span]));
        }
    }
}

fn texts_without(sign: Sign, lines: &[diff::Line]) -> Vec<&str> {
    lines.iter().filter(|line| line.sign != sign).map(|line| line.text.as_str()).collect()
}

#[test]
fn a_diff_holds_both_texts_and_a_rebase_keeps_both_additions() {
    for (old, new) in notes(5).tuples() {
        let lines = diff::lines(&old.text, &new.text);
        assert_eq!(texts_without(Sign::Added, &lines), old.text.lines().collect_vec());
        assert_eq!(texts_without(Sign::Removed, &lines), new.text.lines().collect_vec());

        let base = format!("{}\n", old.text);
        let merged = rebase(&base, &format!("ours\n{base}"), &format!("{base}theirs\n"));
        assert_eq!(merged, Ok(format!("ours\n{base}theirs\n")));
    }
}

#[test]
fn differing_lines_are_whole_and_take_in_just_the_difference() {
    for (note, other) in notes(7).tuples() {
        let around = format!("{}\n", note.text).repeat(5);
        let a = format!("{around}A{}A\n{around}", other.text);
        let b = format!("{around}B{}B\n{around}", other.text);
        let middle = around.len()..a.len() - around.len();
        assert_eq!(text::differing_lines(&a, &b), [middle.clone(), middle]);

        let [in_note, in_other] = text::differing_lines(&note.text, &other.text);
        assert_eq!(text::splice(&note.text, vec![(in_note, other.at(&in_other).into())]), other.text);
    }
}

#[test]
fn a_merge_keeps_the_survivors_lines_and_a_note_loses_nothing_to_itself() {
    for (survivor, loser) in notes(6).tuples() {
        let merged = merge::draft(&survivor, &[&loser], &[]).text;
        for line in survivor.body().lines() {
            assert!(merged.contains(line.trim_end()), "{:?} and {:?}", survivor.text, loser.text);
        }
        let copy = Note::new(survivor.path.clone(), loser.text.as_str());
        assert!(loss::check(&loss::OldNote::all(&[&loser]), &[&copy], &[]).lost.is_empty());
    }
}

#[test]
fn a_dropped_japanese_negation_is_a_lost_fact() {
    let negated = Note::new(NotePath::known("a.md"), "冬の間は果樹園の散水ポンプが自動的には起動されない。\n");
    let affirmed = Note::new(NotePath::known("a.md"), "冬の間は果樹園の散水ポンプが自動的には起動される。\n");
    assert_eq!(loss::check(&loss::OldNote::all(&[&negated]), &[&affirmed], &[]).lost.len(), 1);
}
