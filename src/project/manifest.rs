//! What a project's manifests declare: scripts, targets, features and dependencies.
//!
//! A manifest that cannot be parsed is no manifest, and then nothing is said about what it might hold.

use serde_json::Value;

use super::paths::last_part;

const NODE_DEPENDENCIES: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const CARGO_DEPENDENCIES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum EntryKind {
    #[strum(to_string = "script")]
    Script,
    #[strum(to_string = "make target")]
    MakeTarget,
    #[strum(to_string = "just recipe")]
    JustRecipe,
    #[strum(to_string = "Cargo feature")]
    Feature,
    #[strum(to_string = "dependency")]
    Dependency,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub kind: EntryKind,
    pub name: String,
    /// The command that it runs, the features that it turns on, or the version that it asks for.
    pub value: String,
}

#[derive(Debug)]
pub struct Manifest {
    pub path: String,
    /// The name of its package.
    pub package: Option<String>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
enum Format {
    Node,
    Cargo,
    PyProject,
    Requirements,
    Go,
    Make,
    Just,
}

fn format_of(path: &str) -> Option<Format> {
    Some(match last_part(path) {
        "package.json" => Format::Node,
        "Cargo.toml" => Format::Cargo,
        "pyproject.toml" => Format::PyProject,
        "go.mod" => Format::Go,
        "Makefile" | "makefile" | "GNUmakefile" => Format::Make,
        "justfile" | "Justfile" | ".justfile" => Format::Just,
        name if name.ends_with(".mk") => Format::Make,
        name if name.ends_with(".just") => Format::Just,
        name if name.starts_with("requirements") && name.ends_with(".txt") => Format::Requirements,
        _ => return None,
    })
}

pub fn is_manifest(path: &str) -> bool {
    format_of(path).is_some() && !path.contains("node_modules/")
}

/// The words of one line of a manifest that may name an entry.
pub fn possible_entries(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"_-@/.:".contains(c));
    words.map(|word| word.trim_matches(':')).filter(|word| !word.is_empty())
}

impl Manifest {
    pub fn parse(path: &str, text: &str) -> Option<Self> {
        let text = text.trim_start_matches(crate::note::text::BOM);
        let mut manifest = Self { path: path.to_owned(), package: None, entries: Vec::new() };
        match format_of(path)? {
            Format::Node => manifest.read_node(&serde_json::from_str(text).ok()?),
            Format::Cargo => manifest.read_cargo(&toml::from_str(text).ok()?),
            Format::PyProject => manifest.read_pyproject(&toml::from_str(text).ok()?),
            Format::Requirements => text.lines().for_each(|line| manifest.add_requirement(line)),
            Format::Go => manifest.read_go(text),
            Format::Make => manifest.read_rules(text, EntryKind::MakeTarget),
            Format::Just => manifest.read_rules(text, EntryKind::JustRecipe),
        }
        Some(manifest)
    }

    pub fn get(&self, kind: EntryKind, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.kind == kind && entry.name == name)
    }

    /// From the project's root, and empty for that itself.
    pub fn folder(&self) -> &str {
        super::paths::folder_of(&self.path)
    }

    fn add(&mut self, kind: EntryKind, name: &str, value: &str) {
        self.entries.push(Entry { kind, name: name.to_owned(), value: value.to_owned() });
    }

    /// A dependency is given by its version, or by a table that may have one.
    fn add_table(&mut self, kind: EntryKind, table: &Value) {
        for (name, value) in table.as_object().into_iter().flatten() {
            match value {
                Value::String(text) => self.add(kind, name, text),
                Value::Array(_) => self.add(kind, name, &value.to_string()),
                _ => self.add(kind, name, value["version"].as_str().unwrap_or_default()),
            }
        }
    }

    fn read_node(&mut self, json: &Value) {
        self.package = json["name"].as_str().map(str::to_owned);
        self.add_table(EntryKind::Script, &json["scripts"]);
        for key in NODE_DEPENDENCIES {
            self.add_table(EntryKind::Dependency, &json[key]);
        }
    }

    fn read_cargo(&mut self, toml: &Value) {
        self.package = toml["package"]["name"].as_str().map(str::to_owned);
        self.add_table(EntryKind::Feature, &toml["features"]);
        let targets = toml["target"].as_object().into_iter().flat_map(|targets| targets.values());
        for table in [toml, &toml["workspace"]].into_iter().chain(targets) {
            for key in CARGO_DEPENDENCIES {
                self.add_table(EntryKind::Dependency, &table[key]);
            }
        }
    }

    fn read_pyproject(&mut self, toml: &Value) {
        let project = &toml["project"];
        self.package = project["name"].as_str().map(str::to_owned);
        let groups = [&project["optional-dependencies"], &toml["dependency-groups"]];
        let grouped = groups.into_iter().filter_map(Value::as_object).flat_map(|groups| groups.values());
        for list in grouped.chain([&project["dependencies"]]).filter_map(Value::as_array) {
            list.iter().filter_map(Value::as_str).for_each(|requirement| self.add_requirement(requirement));
        }
        self.add_table(EntryKind::Dependency, &toml["tool"]["poetry"]["dependencies"]);
    }

    /// As in `httpx[http2]>=0.27`.
    fn add_requirement(&mut self, line: &str) {
        let line = line.split(['#', ';']).next().unwrap_or_default().trim();
        let name_end = line.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).unwrap_or(line.len());
        let (name, rest) = line.split_at(name_end);
        if name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            self.add(EntryKind::Dependency, name, rest.rsplit(']').next().unwrap_or_default().trim());
        }
    }

    fn read_go(&mut self, text: &str) {
        for line in text.lines() {
            let mut words = line.split_whitespace().skip_while(|word| *word == "require");
            if let (Some(module), Some(version)) = (words.next(), words.next())
                && module.contains('/')
                && version.starts_with('v')
            {
                self.add(EntryKind::Dependency, module, version);
            }
        }
    }

    /// In both make and just, a rule is a line with a colon at the margin, and its commands are indented under it.
    fn read_rules(&mut self, text: &str, kind: EntryKind) {
        let lines: Vec<_> = text.lines().collect();
        for (place, line) in lines.iter().enumerate() {
            let Some((head, rest)) = line.split_once(':') else { continue };
            let alias = head.strip_prefix("alias ");
            if line.starts_with([' ', '\t', '#', '.']) || (rest.starts_with('=') && alias.is_none()) {
                continue;
            }
            let commands = lines[place + 1..].iter().take_while(|line| line.starts_with([' ', '\t']));
            let commands: String = commands.map(|line| line.trim()).collect();
            // In just, the words after the first are its parameters.
            let most_names = if kind == EntryKind::JustRecipe { 1 } else { usize::MAX };
            for name in alias.unwrap_or(head).split_whitespace().take(most_names) {
                self.add(kind, name.trim_start_matches('@'), &commands);
            }
        }
    }
}
