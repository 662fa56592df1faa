//! The loss check against an oracle that knows nothing of markdown.
//!
//! A note is made from a list of sayings, each laid out in a random way. So the oracle only has to compare two lists:
//! a saying is lost if the second list lacks it. The check must name exactly those.

use fastrand::Rng;
use itertools::Itertools;

use super::{Lost, OldNote, check};
use crate::note::{Note, NotePath};
use crate::store::Role;

const ROUNDS: usize = 500;
const MOST_SAYINGS: usize = 7;
const MOST_WORDS: usize = 12;

/// Small words, negations, words with one stem, numbers, several scripts, and symbols.
#[rustfmt::skip]
const WORDS: [&str; 32] = [
    "the", "a", "if", "or", "and", "may", "must", "not", "rarely", "nicht", "не", "değil", "لا", "नहीं", "ไม่", "不", "しない",
    "valve", "valves", "opens", "opened", "5", "-5", "5%", "<", "≥", "✅", "❌", "→", "`-r`", "`-R`", "~~shut~~",
];

type Saying = Vec<&'static str>;

fn random_saying(random: &mut Rng) -> Saying {
    (0..random.usize(1..=MOST_WORDS)).map(|_| random_word(random)).collect()
}

fn random_word(random: &mut Rng) -> &'static str {
    WORDS[random.usize(..WORDS.len())]
}

/// Swaps, drops, adds or moves one word, drops the whole saying, or leaves it.
fn changed(saying: &Saying, random: &mut Rng) -> Option<Saying> {
    let mut words = saying.clone();
    let place = random.usize(..words.len());
    match random.usize(..10) {
        0 => words[place] = random_word(random),
        1 => drop(words.remove(place)),
        2 => words.insert(random.usize(..=words.len()), random_word(random)),
        3 => words.swap(0, place),
        4 => words.clear(),
        _ => {}
    }
    (!words.is_empty()).then_some(words)
}

/// Each saying as a header value, a sentence, an item, a hook, a row, code or a link definition.
fn laid_out(sayings: &[Option<Saying>], layouts: &[usize], path: &str) -> Note {
    let mut header = String::from("---\nname: valve\n");
    let mut body = String::new();
    for (place, saying) in sayings.iter().enumerate() {
        let Some(words) = saying else { continue };
        let said = words.join(" ");
        match layouts[place] {
            0 => header += &format!("key{place}: \"{said}\"\n"),
            1 => header += &format!("key{place}:\n  - kept\n  - {said}\n"),
            2 => body += &format!("{said}.\n\n"),
            3 => body += &format!("- {said}\n\n"),
            4 => body += &format!("- [slot{place}](slot{place}.md) — {said}\n\n"),
            5 => body += &format!("| slot{place} | {said} |\n\n"),
            6 => body += &format!("```\n{said}\n```\n\n"),
            _ => body += &format!("[slot{place}]: https://example.test \"{said}\"\n\n"),
        }
    }
    Note::new(NotePath::known(path), format!("{header}---\n\n{body}"))
}

fn lost_between(old: &Note, role: Role, new: &Note) -> Vec<Lost> {
    check(&[OldNote { note: old, role }], &[new], &[]).lost
}

#[test]
fn every_changed_saying_is_lost_and_no_other() {
    let mut random = Rng::with_seed(11);
    for _ in 0..ROUNDS {
        let before = (0..random.usize(1..=MOST_SAYINGS)).map(|_| Some(random_saying(&mut random))).collect_vec();
        let after = before.iter().flatten().map(|saying| changed(saying, &mut random)).collect_vec();
        let layouts = before.iter().map(|_| random.usize(..8)).collect_vec();
        let old = laid_out(&before, &layouts, "old.md");
        let new = laid_out(&after, &layouts, if random.bool() { "old.md" } else { "heir.md" });
        let lost = lost_between(&old, if random.bool() { Role::Index } else { Role::Note }, &new);

        for saying in before.iter().filter(|saying| !after.contains(saying)).flatten() {
            let is_listed = lost.iter().any(|lost| lost.text.contains(&saying.join(" ")));
            assert!(is_listed, "{saying:?} is missed between {:?} and {:?}", old.text, new.text);
        }
        assert!(before != after || lost.is_empty(), "{lost:?} in {:?}", old.text);
    }
}

fn lost_texts(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| Note::new(NotePath::known("a.md"), text));
    lost_between(&old, Role::Note, &new).into_iter().map(|lost| lost.text).collect()
}

#[test]
fn layout_and_our_own_remarks_lose_nothing() {
    for (old, new) in [
        ("Shut the **main** valve\nbefore frost.", "- shut the main valve before frost"),
        ("Run `drain` — it’s quick.", "> Run drain - it's quick."),
        ("See [the map](../maps/yard.md).", "See [the map](yard.md)."),
        ("## Next\n\nOil the hinge.", "## Next (as of 2026-03-01; may be done)\n\nOil the hinge."),
        ("---\ntags: [a, b]\nsource: x\n---\n", "---\ntags:\n  - b\n  - a\n  - c\nsource: [x, y]\n---\n"),
        ("---\ndescription: Valve: which way\n---\n", "---\ndescription: \"Valve: which way\"\n---\n"),
    ] {
        assert_eq!(lost_texts(old, new), [""; 0]);
    }
}

#[test]
fn words_that_stay_can_still_lose_their_meaning() {
    for (old, new, lost) in [
        (
            "## Do\n\n- Oil it\n- Wash it in the rain\n\n## Don't\n",
            "## Do\n\n- Oil it\n\n## Don't\n\n- Wash it in the rain\n",
            "Wash it in the rain",
        ),
        ("North gate:\n- Open\n\nSouth gate:\n- Open\n", "North gate:\n- Open\n\nSouth gate:\n- Shut\n", "Open"),
        ("Prune in March.", "Prune in March (or rather not).", "Prune in March."),
        ("Prune in March.", "Prune in March?", "Prune in March."),
        ("Use 5 mW.", "Use 5 MW.", "Use 5 mW."),
        ("See [the map](yard.md) first.", "See [the map](barn.md) first.", "See [the map](yard.md) first."),
        ("```\nturn\nwait\nturn\n```\n", "```\nturn\nwait\n```\n", "turn"),
        ("---\nsource: ticket #12\n---\n", "---\nsource: ticket\n---\n", "source: ticket #12"),
    ] {
        assert_eq!(lost_texts(old, new), [lost]);
    }
}

#[test]
fn a_short_line_is_at_home_in_an_unrelated_note_only_with_its_neighbour() {
    let note = |path, text| Note::new(NotePath::known(path), text);
    let old = note("a.md", "Is the well water safe to drink?\n\n- Yes\n");
    let lost_beside = |other: &Note| check(&OldNote::all(&[&old]), &[], &[other]).lost.len();
    assert_eq!(lost_beside(&note("b.md", "Does the barn need paint this year?\n\n- Yes\n")), 2);
    assert_eq!(lost_beside(&note("b.md", "More.\n\nIs the well water safe to drink?\n\n- Yes\n")), 0);
}
