//! A scratch checkout of one commit of a cloned repository, which holds nothing later than that commit.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use crate::git::git;
use crate::run::copy_folder;

pub struct Checkout {
    scratch: tempfile::TempDir,
    pub root: PathBuf,
}

impl Checkout {
    pub fn new(clone: &Path, commit: &str) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let root = scratch.path().join("project");
        git(scratch.path(), &["init", "--quiet", "--initial-branch=main", "project"])?;
        let git_folder = git(clone, &["rev-parse", "--absolute-git-dir"])?;
        std::fs::write(root.join(".git/objects/info/alternates"), format!("{git_folder}/objects\n"))?;
        git(&root, &["update-ref", "refs/heads/main", commit])?;
        // A clone may lack a large file, and the others are written all the same.
        if let Err(cause) = git(&root, &["checkout", "--quiet", "--force", "main", "--", "."]) {
            eprintln!("{cause}");
        }
        Ok(Self { scratch, root })
    }

    /// In seconds since 1970.
    pub fn last_commit_of(&self, path: &Path) -> Result<u64> {
        Ok(git(&self.root, &["log", "-1", "--format=%ct", "--", &path.to_string_lossy()])?.parse()?)
    }

    /// A copy of `store` outside git, as most people keep theirs. Each note has the time of its last commit.
    pub fn copy_out(&self, store: &Path) -> Result<PathBuf> {
        let copy = tempfile::tempdir_in(&self.scratch)?.keep().join("memory");
        copy_folder(&self.root.join(store), &copy)?;
        for entry in walkdir::WalkDir::new(&copy).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let seconds = self.last_commit_of(&store.join(entry.path().strip_prefix(&copy)?))?;
            std::fs::File::open(entry.path())?.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))?;
        }
        Ok(copy)
    }
}
