//! Reading `autoMemoryDirectory`, the setting with which Claude Code keeps a project's memory in another folder.
//!
//! A settings file that comes with the repository may be a stranger's, so it may only name a folder inside the project.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::place::Place;
use crate::project::Project;
use crate::store::{Problem, json_from};

const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
const SHARED_SETTINGS: &str = ".claude/settings.json";

/// Whose settings a file holds.
#[derive(Clone, Copy)]
pub enum Scope {
    /// The user's, for the subfolder that a session starts in.
    Start,
    /// The user's, for this project.
    Local,
    /// The user's, for the main checkout of this linked worktree.
    MainCheckout,
    /// The project's, for all who work on it.
    Shared,
    /// The user's, for every project.
    User,
}

impl Scope {
    /// The first of these to name a usable folder wins.
    const BY_PRECEDENCE: [Self; 5] = [Self::Start, Self::Local, Self::MainCheckout, Self::Shared, Self::User];

    /// Whether every release has looked in this file.
    pub fn was_always_read(self) -> bool {
        !matches!(self, Self::Start | Self::MainCheckout)
    }

    /// The folder that holds the file's `.claude`, unless that is the project's root under another scope's name.
    fn holder(self, place: &Place) -> Option<PathBuf> {
        match self {
            Self::Start => Some(place.start.clone()).filter(|start| *start != place.project),
            Self::MainCheckout => Some(place.main_checkout()).filter(|main| *main != place.project),
            Self::Local | Self::Shared | Self::User => Some(place.project.clone()),
        }
    }

    /// The settings file, if there is one.
    fn file(self, place: &Place) -> Option<PathBuf> {
        let file = match self {
            Self::Start | Self::Local | Self::MainCheckout => self.holder(place)?.join(LOCAL_SETTINGS),
            Self::Shared => place.project.join(SHARED_SETTINGS),
            // Only the user's own file may be a symlink.
            Self::User => place.config.as_ref()?.join("settings.json").canonicalize().ok()?,
        };
        if file.exists() { Some(file) } else { None }
    }

    /// Whether the user wrote the file, as opposed to whoever made the repository.
    fn is_trusted(self, place: &Place) -> bool {
        match self {
            Self::Start | Self::Local | Self::MainCheckout => {
                !Project::at(self.holder(place).as_ref()).tracks(LOCAL_SETTINGS)
            }
            Self::Shared => false,
            Self::User => true,
        }
    }
}

/// The folder that the settings name. Each file that cannot be read or trusted adds to `problems`.
pub fn custom_memory_folder(place: &Place, problems: &mut Vec<Problem>) -> Option<(PathBuf, Scope)> {
    for scope in Scope::BY_PRECEDENCE {
        let Some(file) = scope.file(place) else { continue };
        match folder_named_in(&file, scope, place) {
            Ok(Some(folder)) => return Some((folder, scope)),
            Ok(None) => {}
            Err(message) => problems.push(Problem::new(file.display(), message)),
        }
    }
    None
}

fn folder_named_in(file: &Path, scope: Scope, place: &Place) -> Result<Option<PathBuf>, String> {
    let settings: Value =
        json_from(file).map_err(|cause| format!("autoMemoryDirectory was not looked up: {cause:#}"))?;
    let Some(written) = settings.get("autoMemoryDirectory").and_then(Value::as_str) else { return Ok(None) };
    let Some(folder) = absolute_folder(written, place) else { return Ok(None) };
    if !scope.is_trusted(place) && !is_inside(&folder, &place.project) {
        return Err(format!(
            "autoMemoryDirectory is not followed out of the project from a checked-in file; \
             use --store {written} if you trust it"
        ));
    }
    Ok(Some(folder))
}

/// The setting counts only if it is absolute or starts with `~/`.
fn absolute_folder(written: &str, place: &Place) -> Option<PathBuf> {
    if let Some(under_home) = written.strip_prefix("~/") {
        return Some(place.home.as_ref()?.join(under_home));
    }
    let folder = PathBuf::from(written);
    if folder.is_absolute() { Some(folder) } else { None }
}

/// Whether `folder`, with its symlinks resolved, lies below `project`.
fn is_inside(folder: &Path, project: &Path) -> bool {
    folder.canonicalize().is_ok_and(|resolved| resolved.starts_with(project) && resolved != project)
}
