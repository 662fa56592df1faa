//! What a folder holds, in an order that is the same on every system. A folder that cannot be read holds nothing.

use std::fs;
use std::path::{Path, PathBuf};

/// The names in `folder`, sorted. Those that are not UTF-8 are left out.
pub fn names_in(folder: &Path) -> Vec<String> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut names: Vec<_> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The folders in `folder` that are neither hidden nor symlinks, sorted.
pub fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let visible = names_in(folder).into_iter().filter(|name| !name.starts_with('.')).map(|name| folder.join(name));
    visible.filter(|path| path.symlink_metadata().is_ok_and(|found| found.is_dir())).collect()
}
