//! Which files of a project are code. Docs, logs, data and what tools generate keep no name alive.

use crate::project::paths::last_part;

/// How the names of all other files end.
const NOT_CODE: [&str; 30] = [
    ".md",
    ".mdx",
    ".mdc",
    ".markdown",
    ".rst",
    ".adoc",
    ".org",
    ".log",
    ".jsonl",
    ".ndjson",
    ".csv",
    ".tsv",
    ".svg",
    ".map",
    ".min.js",
    ".min.css",
    ".snap",
    ".patch",
    ".diff",
    ".lock",
    "-lock.json",
    "-lock.yaml",
    "go.sum",
    ".tsbuildinfo",
    ".png",
    ".jpg",
    ".pdf",
    ".bak",
    ".orig",
    ".har",
];

pub fn is_code(path: &str) -> bool {
    let is_page_of_docs = path.ends_with(".html") && path.split('/').any(|folder| folder == "docs");
    !is_page_of_docs && !NOT_CODE.iter().any(|ending| path.ends_with(ending))
}

/// Whether it is of a type that programs write as they run. Their caches and reports are often JSON.
pub fn is_data(path: &str) -> bool {
    let endings = [".db", ".duckdb", ".sqlite", ".sqlite3", ".csv", ".parquet", ".xlsx", ".json", ".jsonl", ".log"];
    endings.iter().any(|ending| path.ends_with(ending))
}

pub fn is_test(path: &str) -> bool {
    let is_test_word = |word: &str| ["test", "tests", "spec", "e2e"].contains(&word) || word.ends_with("Tests");
    path.split(['/', '.', '_', '-']).any(is_test_word)
}

/// Whether the file is named for a tool that reads it, as `.eslintrc.json`, `tsconfig.json` and `jest-config.yaml` are,
/// or is one of GitHub's.
pub fn is_settings_of_a_tool(path: &str) -> bool {
    let name = last_part(path);
    let Some((stem, "json" | "jsonc" | "yaml" | "yml" | "toml")) = name.rsplit_once('.') else { return false };
    path.split('/').any(|part| part.starts_with('.')) || (stem.contains("config") && !stem.starts_with("config"))
}
