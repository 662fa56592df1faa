//! Two projects whose paths give one slug, such as `a-b` and `a_b`, and which therefore share one memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;

use super::slug::slug;
use crate::notebook::names_in;
use crate::store::name_of;

/// Enough transcripts to meet each project, and few enough for a hook to read.
const MOST_TRANSCRIPTS: usize = 24;
/// A transcript says where its session started within this many bytes.
const OPENING: u64 = 64 << 10;

#[derive(Deserialize)]
struct Record {
    cwd: PathBuf,
}

/// The folders other than `project` that still exist, and whose sessions Claude Code filed in `folder`.
pub fn other_projects(folder: &Path, project: &Path) -> Vec<PathBuf> {
    let transcripts = names_in(folder).into_iter().filter(|name| name.ends_with(".jsonl")).take(MOST_TRANSCRIPTS);
    let starts = transcripts.filter_map(|name| start_of(&folder.join(name))).unique();
    let with_this_slug = starts.filter(|start| slug(start) == name_of(folder));
    with_this_slug.filter_map(|start| start.canonicalize().ok()).filter(|start| start != project).collect()
}

fn start_of(transcript: &Path) -> Option<PathBuf> {
    if !transcript.is_file() {
        return None;
    }
    let file = File::open(transcript).ok()?;
    let mut lines = BufReader::new(file.take(OPENING)).lines().map_while(Result::ok);
    lines.find_map(|line| serde_json::from_str::<Record>(&line).ok()).map(|record| record.cwd)
}
