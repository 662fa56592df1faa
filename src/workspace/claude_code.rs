//! Where Claude Code keeps a project's memory.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Found;
use super::place::Place;
use crate::kinds::memory::layout::INDEX;
use crate::note::is_markdown;
use crate::notebook::{folders_in, names_in};
use crate::project::Project;
use crate::store::{Home, KindName, Problem, json_from, read_text};

const LONGEST_SLUG: usize = 200;

pub fn discover(place: &Place, found: &mut Found) {
    let home = || Home::Project(place.project.clone());
    let main = place.main_checkout();
    let custom = custom_folder(place, found);
    if let Some(custom) = &custom {
        found.add(KindName::Memory, custom, "memory", home());
    }
    if let Some(projects) = place.config.as_ref().map(|config| config.join("projects")) {
        let renamed = env::var("CLAUDE_CODE_PROJECT_DIR_NAME")
            .ok()
            .filter(|name| !name.is_empty() && env::var_os("CLAUDE_CONFIG_DIR").is_some());
        let default = projects.join(renamed.unwrap_or_else(|| slug(&main))).join("memory");
        match &custom {
            None => found.add(KindName::Memory, &default, "memory", home()),
            Some(custom) if has_notes(&default) && custom.canonicalize().ok() != default.canonicalize().ok() => {
                let message = format!(
                    "autoMemoryDirectory names {}, but this default place holds notes too; both are listed",
                    custom.display()
                );
                found.problems.push(Problem::new(default.display(), message));
                found.add(KindName::Memory, &default, "memory (default place)", home());
            }
            Some(_) => {}
        }
        for store in worktree_slugs(place, &main, &projects)
            .iter()
            .map(|slug| projects.join(slug).join("memory"))
            .filter(|store| has_notes(store))
        {
            found.add(KindName::Memory, &store, "memory (old worktree)", home());
        }
    }
    for holder in place.folders().filter(|folder| Some(*folder) != place.home.as_deref()) {
        let name = if found.stores.iter().any(|store| store.name == "memory" && store.home == home()) {
            ".claude/memory"
        } else {
            "memory"
        };
        found.add_within(place, KindName::Memory, holder, ".claude/memory", name);
        let claude = holder.join(".claude");
        for agents in names_in(&claude).iter().filter(|name| name.starts_with("agent-memory")) {
            for name in names_in(&claude.join(agents)).iter().filter(|name| !name.starts_with('.')) {
                found.add_within(place, KindName::Memory, holder, &format!(".claude/{agents}/{name}"), name);
            }
        }
    }
    if place.start.join(INDEX).is_file() {
        let name = place.start.file_name().unwrap_or_default().to_string_lossy();
        found.add(KindName::Memory, &place.start, &name, home_of(&place.start).unwrap_or_else(home));
    }
    for agent in place.config.iter().flat_map(|config| folders_in(&config.join("agent-memory"))) {
        found.add(
            KindName::Memory,
            &agent,
            &format!("{} (user)", agent.file_name().unwrap_or_default().to_string_lossy()),
            Home::Nowhere,
        );
    }
}

fn has_notes(folder: &Path) -> bool {
    names_in(folder).iter().any(|name| is_markdown(name))
}

/// `autoMemoryDirectory`. A file that comes with the repository may only name a folder inside it.
fn custom_folder(place: &Place, found: &mut Found) -> Option<PathBuf> {
    const LOCAL: &str = ".claude/settings.local.json";
    let files = [
        Some(place.project.join(LOCAL)),
        Some(place.project.join(".claude/settings.json")),
        place.config.as_ref().map(|config| config.join("settings.json")),
    ];
    files.into_iter().enumerate().find_map(|(rank, file)| {
        let is_users = rank == 2;
        let file = file.filter(|file| file.exists())?;
        let file = if is_users { file.canonicalize().ok()? } else { file };
        let mut problem = |message: String| found.problems.push(Problem::new(file.display(), message));
        let settings: Value = json_from(&file).map_err(|cause| problem(format!("autoMemoryDirectory was not looked up: {cause:#}"))).ok()?;
        let written = settings.get("autoMemoryDirectory")?.as_str()?;
        let folder = match written.strip_prefix("~/") {
            Some(rest) => place.home.as_ref()?.join(rest),
            None => Some(PathBuf::from(written)).filter(|folder| folder.is_absolute())?,
        };
        let is_trusted = is_users || (rank == 0 && !Project::at(Some(&place.project)).tracks(LOCAL));
        if !is_trusted && !folder.canonicalize().is_ok_and(|folder| folder.starts_with(&place.project) && folder != place.project) {
            problem(format!("autoMemoryDirectory is not followed out of the project from a checked-in file; use --store {written} if you trust it"));
            return None;
        }
        Some(folder)
    })
}

/// Older versions kept a store for each worktree.
fn worktree_slugs(place: &Place, main: &Path, projects: &Path) -> Vec<String> {
    let linked = folders_in(&main.join(".git/worktrees"))
        .into_iter()
        .filter_map(|private| Some(slug(Path::new(read_text(&private.join("gitdir")).ok()?.trim()).parent()?)));
    let prefix = format!("{}--claude-worktrees-", slug(main));
    let removed = names_in(projects).into_iter().filter(|name| name.starts_with(&prefix));
    linked.chain(removed).chain([slug(&place.project)]).filter(|other| *other != slug(main)).collect()
}

fn dashed(path: &Path) -> String {
    let keep = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    path.to_string_lossy().encode_utf16().map(keep).collect()
}

fn slug(path: &Path) -> String {
    let dashed = dashed(path);
    if dashed.len() <= LONGEST_SLUG {
        return dashed;
    }
    let hash =
        path.to_string_lossy().encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let rests = std::iter::successors(Some(hash.unsigned_abs()), |rest| Some(rest / 36).filter(|rest| *rest > 0));
    let digits: Vec<_> = rests.filter_map(|rest| char::from_digit(rest % 36, 36)).collect();
    format!("{}-{}", &dashed[..LONGEST_SLUG], digits.iter().rev().collect::<String>())
}

/// A slug cannot be reversed, so this walks down the folders whose names fit it.
fn project_with(wanted: &str, folder: &Path, beyond: usize) -> Option<PathBuf> {
    if slug(folder) == wanted {
        return Some(folder.to_owned());
    }
    let known = wanted.get(..LONGEST_SLUG).unwrap_or(wanted);
    let children = names_in(folder).into_iter().map(|name| folder.join(name));
    children.filter(|child| beyond < 4 && dashed(child).bytes().zip(known.bytes()).all(|(a, b)| a == b)).find_map(
        |child| {
            let is_beyond = dashed(&child).len() > known.len();
            let may_fit = child.is_dir() && !child.is_symlink() && (!is_beyond || wanted.len() > LONGEST_SLUG);
            may_fit.then(|| project_with(wanted, &child, beyond + usize::from(is_beyond)))?
        },
    )
}

/// The project of a store that lies in Claude Code's own folder.
pub fn home_of(root: &Path) -> Option<Home> {
    let named = root.parent().filter(|parent| {
        root.ends_with("memory") && parent.parent().is_some_and(|above| above.ends_with("projects"))
    })?;
    let slug = named.file_name()?.to_str().filter(|slug| slug.starts_with('-') || cfg!(windows))?;
    Some(project_with(slug, root.ancestors().last()?, 0).map_or(Home::Stranded, Home::Project))
}

/// The projects that Claude Code has worked in. A store whose project is gone is added to `found`.
pub fn all_projects(place: &Place, found: &mut Found) -> Vec<PathBuf> {
    let mut projects = Vec::new();
    for folder in place.config.iter().flat_map(|config| folders_in(&config.join("projects"))) {
        let store = folder.join("memory");
        let home = home_of(&store).unwrap_or(Home::Stranded);
        let name = if home == Home::Stranded {
            folder.file_name().unwrap_or_default().to_string_lossy()
        } else {
            "memory".into()
        };
        if has_notes(&store) {
            found.add(KindName::Memory, &store, &name, home.clone());
        }
        if let Home::Project(project) = home {
            projects.push(project);
        }
    }
    projects
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_counts_utf16_units_and_hashes_past_200() {
        assert_eq!(slug(Path::new("/a/my_app.v2")), "-a-my-app-v2");
        assert_eq!(slug(Path::new("/é/🌱")), "-----");
        let long = format!("/{}", "a".repeat(210));
        assert_eq!(slug(Path::new(&long)), format!("-{}-djaaup", "a".repeat(199)));
    }
}
