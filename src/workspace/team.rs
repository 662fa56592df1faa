//! `.dreamwalk.toml`, which a team commits: further stores, and what not to report.
//!
//! It may be a stranger's. So it names only what lies inside its project, and never a provider, a URL or a command.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use globset::{GlobBuilder, GlobSetBuilder};
use serde::Deserialize;

use crate::note::NotePath;
use crate::note::text::{BOM, line_number};
use crate::store::{Ignored, KindName, read_text};

pub const FILE: &str = ".dreamwalk.toml";

#[derive(Default)]
pub struct Team {
    /// Each path from the project's root, with its kind if that is given. `None` stands for the root.
    pub stores: Vec<(Option<NotePath>, Option<KindName>)>,
    pub ignored: Arc<Ignored>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    stores: Vec<WrittenStore>,
    ignore: WrittenIgnore,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a path, or a table with a `path` and a `kind`")]
enum WrittenStore {
    Path(String),
    Table { path: String, kind: Option<KindName> },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenIgnore {
    rules: Vec<String>,
    paths: Vec<String>,
}

impl Team {
    /// A project with no such file has the default.
    pub fn of(project: &Path) -> Result<Self> {
        let file = project.join(FILE);
        if file.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        Self::parse(&read_text(&file)?).context("it has a fault, so it is not used")
    }

    fn parse(text: &str) -> Result<Self> {
        let text = text.strip_prefix(BOM).unwrap_or(text);
        let Written { stores, ignore } = toml::from_str(text).map_err(|cause: toml::de::Error| {
            let line = line_number(text, cause.span().map_or(0, |span| span.start));
            anyhow!("line {line}: {}", cause.message())
        })?;
        let mut paths = GlobSetBuilder::new();
        for written in &ignore.paths {
            // A folder stands for all that is in it.
            let glob = written.trim_start_matches("./").trim_matches('/');
            for glob in [glob, &format!("{glob}/**")] {
                paths.add(GlobBuilder::new(glob).literal_separator(true).build()?);
            }
        }
        let stores = stores.into_iter().map(WrittenStore::checked).collect::<Result<_>>()?;
        Ok(Self { stores, ignored: Arc::new(Ignored { rules: ignore.rules, paths: paths.build()? }) })
    }
}

impl WrittenStore {
    fn checked(self) -> Result<(Option<NotePath>, Option<KindName>)> {
        let (written, kind) = match self {
            Self::Path(path) => (path, None),
            Self::Table { path, kind } => (path, kind),
        };
        if written == "." {
            return Ok((None, kind));
        }
        let path = NotePath::new(&written)
            .filter(|path| !path.is_outside() && !path.as_str().split('/').any(|part| part == ".git"));
        ensure!(path.is_some(), "the store {written} does not lie inside the project");
        Ok((path, kind))
    }
}
