//! Asking git for the patches of some commits, even in a clone that lacks the contents of old files.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::patch;
use super::record::Records;
use crate::project::git;

/// Plumbing, so that none of the user's settings for diffs applies.
const DIFF_TREE: [&str; 6] = ["diff-tree", "--stdin", "-r", "--relative", "--no-ext-diff", "--no-textconv"];
const PATCHES: [&str; 5] = ["-p", "-U0", "-M", "--no-prefix", "--no-indent-heuristic"];
/// Lists the ids of the contents that a commit changes, for which git needs none of them.
const CONTENT_IDS: [&str; 4] = ["--raw", "-z", "--no-renames", "--no-abbrev"];
/// Git is spared the largest files that are no code. Each pattern costs it time on every path, so the rest are skipped
/// as they are read.
const BULKY: [&str; 10] =
    [".md", ".lock", "-lock.json", "-lock.yaml", ".jsonl", ".csv", ".svg", ".png", ".jpg", ".pdf"];
/// A command line has room for this many paths to leave out.
const MOST_LEFT_OUT: usize = 200;

#[derive(Default)]
pub struct Scanned {
    pub whole: Records,
    /// Those that lack some file. They are not worth keeping, since a fetch may bring it.
    pub partial: Records,
}

pub fn scan(root: &Path, ids: &[&str]) -> Scanned {
    if let Some(whole) = read_patches(root, ids, &[]) {
        return Scanned { whole, partial: Records::default() };
    }
    let missing = missing_files(root, ids).unwrap_or_default();
    let (lacking, complete): (Vec<&str>, Vec<&str>) =
        ids.iter().partition(|id| missing.iter().any(|file| file.commit == **id));
    let left_out = missing.iter().map(|file| file.path.as_str()).unique().take(MOST_LEFT_OUT).collect_vec();
    Scanned {
        whole: read_patches(root, &complete, &[]).unwrap_or_default(),
        partial: read_patches(root, &lacking, &left_out).unwrap_or_default(),
    }
}

fn read_patches(root: &Path, ids: &[&str], left_out: &[&str]) -> Option<Records> {
    let args = diff_tree(&PATCHES, left_out);
    let args = args.iter().map(String::as_str).collect_vec();
    git::stream(root, &args, lines_of(ids).as_bytes(), |patches| patch::read(ids, patches))
}

fn diff_tree(format: &[&str], left_out: &[&str]) -> Vec<String> {
    let options = DIFF_TREE.iter().chain(format).chain(&["--", "."]).map(ToString::to_string);
    let not_code = BULKY.iter().map(|ending| format!(":(exclude)*{ending}"));
    options.chain(not_code).chain(left_out.iter().map(|path| format!(":(exclude,literal){path}"))).collect()
}

fn lines_of(ids: &[&str]) -> String {
    ids.iter().map(|id| format!("{id}\n")).collect()
}

/// One side of a file in a commit.
struct Content {
    commit: String,
    path: String,
    id: String,
}

fn missing_files(root: &Path, ids: &[&str]) -> Option<Vec<Content>> {
    let args = diff_tree(&CONTENT_IDS, &[]);
    let listed = git::run(root, &args.iter().map(String::as_str).collect_vec(), lines_of(ids).as_bytes())?;
    let mut contents = parse_contents(&listed)?;
    let asked = lines_of(&contents.iter().map(|content| content.id.as_str()).unique().collect_vec());
    let answers = git::run(root, &["cat-file", "--batch-check"], asked.as_bytes())?;
    let answers = String::from_utf8_lossy(&answers);
    let missing: FxHashSet<_> = answers.lines().filter_map(|line| line.strip_suffix(" missing")).collect();
    contents.retain(|content| missing.contains(content.id.as_str()));
    Some(contents)
}

/// A commit's id is one field. Each of its files follows as ":mode mode id id status" and a path.
fn parse_contents(listed: &[u8]) -> Option<Vec<Content>> {
    let mut contents = Vec::new();
    let mut commit = String::new();
    let mut fields = git::fields(listed);
    while let Some(field) = fields.next() {
        let Some(sides) = field.strip_prefix(':') else {
            commit = field;
            continue;
        };
        let path = fields.next()?;
        let (old_mode, new_mode, old_id, new_id) = sides.split(' ').next_tuple()?;
        // Any other mode is that of a submodule, or of a file that is not there.
        for (_, id) in [(old_mode, old_id), (new_mode, new_id)].into_iter().filter(|(mode, _)| is_file(mode)) {
            contents.push(Content { commit: commit.clone(), path: path.clone(), id: id.to_owned() });
        }
    }
    Some(contents)
}

fn is_file(mode: &str) -> bool {
    mode.starts_with("100") || mode.starts_with("120")
}
