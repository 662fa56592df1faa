//! The generated store of [`crate::stores::Shape::Imported`].

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use itertools::Itertools;

use crate::words::{word, words};

const FOOTER: &str = "*(Gathered from past sessions by a nightly job, and kept until someone tidies up.)*";
const BAD_HEADER_EVERY: usize = 9;
/// Of this many notes in a row, the later half retell the first.
const GROUP: usize = 6;
const SENTENCES: usize = 3;
/// A retelling has another word in one place out of this many.
const REWORDED_EVERY: usize = 4;
const INDEX_LINES: usize = 120;

pub fn write(store: &Path, notes: usize) -> Result<()> {
    let mut index = String::new();
    for number in 0..notes {
        let mut own = Rng::with_seed(!(number as u64));
        let title = words(&mut own, 6);
        let hazard = if number.is_multiple_of(BAD_HEADER_EVERY) { ": see the log" } else { "" };
        let tags = [(); 3].map(|()| word(&mut own)).join(", ");
        let header =
            format!("name: {title}\ndescription: {title}{hazard}\nmetadata:\n  type: reference\n  tags: [{tags}]");
        let name = format!("import_{}_{number}.md", title.replace(' ', "-"));
        fs::write(store.join(&name), format!("---\n{header}\n---\n\n{}\n\n{FOOTER}\n", body(number, &mut own)))?;
        if number < INDEX_LINES {
            index += &format!("- [{title}](gone_{number}.md) — {}\n", words(&mut own, 10));
        }
    }
    Ok(fs::write(store.join("MEMORY.md"), index)?)
}

fn body(number: usize, own: &mut Rng) -> String {
    let retells = number % GROUP >= GROUP / 2;
    let mut original = Rng::with_seed((if retells { number - number % GROUP } else { number }) as u64);
    let mut sentence = || {
        let drawn = (0..16).map(|_| word(&mut original)).collect_vec();
        let mut told =
            drawn.into_iter().map(|one| if retells && own.usize(..REWORDED_EVERY) == 0 { word(own) } else { one });
        format!("The {}.", told.join(" "))
    };
    (0..SENTENCES).map(|_| sentence()).join(" ")
}
