//! Seeded random markdown through every parser and splice: no panic, and untouched bytes unchanged.

use itertools::Itertools;

use crate::analysis::{citation, loss, merge, secret};
use crate::diff::{self, Sign, rebase};
use crate::dream::Edit;
use crate::note::header::{with_fences_mended, with_field};
use crate::note::{Note, NotePath, entry, link, text};
use crate::project::Project;

#[rustfmt::skip]
const PIECES: [&str; 48] = [
    "\n", "\n", "\n", "\n\n", "\r\n", " ", "  ", "\t", "---\n", "name: ", "description: ", "metadata:\n  type: ", "relates_to: [", "- ", "1. ", "# ", "## ",
    "[", "]", "](", ")", "[[", "]]", "[x](a.md)", "a.md", "../b c.md", "`", "```\n", "|", "<!--", "-->", "\"", "'", ": ", " #", ". ", "{", "}", ",",
    "é", "梅。", "🌱", "\u{feff}", "pump stalls ", "not 42 ", "src/x.rs::y", "token=a1b2c3d4e5f6g7", "\\",
];

fn notes(seed: u64) -> impl Iterator<Item = Note> {
    let mut random = fastrand::Rng::with_seed(seed);
    let note = move |_| {
        let head = ["", "---\nname: a\n", "\u{feff}---\r\n"][random.usize(..3)];
        let body: String = (0..random.usize(..40)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        Note::new(NotePath::known("in/note.md"), format!("{head}{body}"))
    };
    (0..4000).map(note)
}

#[test]
fn every_span_lies_on_the_text() {
    for note in notes(1) {
        let fields = note
            .header()
            .into_iter()
            .flat_map(|header| &header.fields)
            .inspect(|field| _ = field.is_misread(&note.text));
        let spans =
            fields.flat_map(|field| field.items(&note.text)).chain(note.facts().iter().map(|fact| fact.span.clone()));
        let spans = spans
            .chain(note.links().iter().flat_map(|link| [link.whole.clone(), link.label.clone(), link.target.clone()]));
        let spans =
            spans.chain(citation::scan(&note, None, &Project::default()).into_iter().map(|citation| citation.outer));
        spans.for_each(|span| assert!(note.text.get(span.clone()).is_some(), "{span:?} in {:?}", note.text));
        entry::entries(&note).iter().for_each(|entry| assert!(note.text.contains(entry.hook(&note))));
        assert_eq!(secret::mask(&note.text).lines().count(), note.text.lines().count());
        assert_eq!(link::rerouted(&note, &(0..note.text.len()), &NotePath::known("in/other.md")), note.text);
        let _ = (note.gist(), note.date(), link::rerouted(&note, &(0..note.text.len()), &NotePath::known("other.md")));
    }
}

#[test]
fn setting_a_field_reads_back_and_keeps_the_body_and_the_other_fields() {
    for (note, value) in notes(2).zip(notes(3)) {
        let mended = Note::new(note.path.clone(), with_fences_mended(&note.text));
        assert!(mended.text.ends_with(note.body()), "{:?}", note.text);
        let value = format!("x{}", text::one_line(&value.text));
        let set = Note::new(note.path.clone(), with_field(&mended.text, "summary", &value, value.len() % 2 == 0));
        assert_eq!(
            (set.field("summary"), set.field("name")),
            (Some(value.as_str()), mended.field("name")),
            "{:?} became {:?}",
            mended.text,
            set.text
        );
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

#[test]
fn a_diff_holds_both_texts_and_a_rebase_keeps_both_additions() {
    for (old, new) in notes(5).tuples() {
        let side = |absent| {
            diff::lines(&old.text, &new.text)
                .into_iter()
                .filter(|line| line.sign != absent)
                .map(|line| line.text)
                .collect_vec()
        };
        assert_eq!(
            [side(Sign::Added), side(Sign::Removed)],
            [&old, &new].map(|note| note.text.lines().map(String::from).collect_vec())
        );
        let base = format!("{}\n", old.text);
        assert_eq!(
            rebase(&base, &format!("ours\n{base}"), &format!("{base}theirs\n")),
            Ok(format!("ours\n{base}theirs\n"))
        );
    }
}

#[test]
fn differing_lines_are_whole_and_take_in_just_the_difference() {
    for (note, other) in notes(7).tuples() {
        let around = format!("{}\n", note.text).repeat(5);
        let [a, b] = ["A", "B"].map(|mark| format!("{around}{mark}{}{mark}\n{around}", other.text));
        let span = around.len()..a.len() - around.len();
        assert_eq!(text::differing_lines(&a, &b), [span.clone(), span]);
        let [own, others] = text::differing_lines(&note.text, &other.text);
        assert_eq!(text::splice(&note.text, vec![(own, other.at(&others).into())]), other.text);
    }
}

#[test]
fn a_merge_keeps_the_survivors_lines_and_a_note_loses_nothing_to_itself() {
    for (survivor, loser) in notes(6).tuples() {
        let merged = merge::draft(&survivor, &[&loser], &[]).text;
        assert!(
            survivor.body().lines().all(|line| merged.contains(line.trim_end())),
            "{:?} and {:?}",
            survivor.text,
            loser.text
        );
        assert!(
            loss::check(&[(&loser, false)], &[&Note::new(survivor.path.clone(), loser.text.as_str())], &[])
                .lost
                .is_empty()
        );
    }
}

#[test]
fn a_dropped_japanese_negation_is_a_lost_fact() {
    let said = |end| Note::new(NotePath::known("a.md"), format!("冬の間は果樹園の散水ポンプが自動的には起動{end}。\n"));
    assert_eq!(loss::check(&[(&said("されない"), false)], &[&said("される")], &[]).lost.len(), 1);
}
