//! The shape of the source: imports point down the map in `src/lib.rs`, and no files import each other in a circle.
//!
//! A name counts as imported from the file that defines it, whatever `pub use` it passed on the way. Declaring a
//! module, or passing on its names, is no import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree, Visibility};

/// A path such as `note::text::clip`, in parts. The path of a module starts below the crate's root.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each `use` brings into scope, as it is written.
    in_scope: BTreeMap<String, Name>,
    /// The private imports, and every path in the code, as they are written.
    mentions: BTreeSet<Name>,
}

struct Source(BTreeMap<Name, Module>);

impl Module {
    fn parse(code: &str) -> Self {
        let mut module = Self::default();
        for item in syn::parse_file(code).unwrap().items {
            match item {
                Item::Use(import) => {
                    for (local_name, path) in imports(&import.tree, &[]) {
                        if matches!(import.vis, Visibility::Inherited) {
                            module.mentions.insert(path.clone());
                        }
                        module.in_scope.insert(local_name, path);
                    }
                }
                // A module's own tests may reach for anything.
                Item::Mod(_) => {}
                item => collect_paths(item.to_token_stream(), &mut module.mentions),
            }
        }
        module
    }
}

/// Each name that a `use` brings into scope, with its whole path.
fn imports(tree: &UseTree, prefix: &[String]) -> Vec<(String, Name)> {
    let with = |last: &syn::Ident| [prefix, &[last.to_string()]].concat();
    match tree {
        UseTree::Path(path) => imports(&path.tree, &with(&path.ident)),
        UseTree::Group(group) => group.items.iter().flat_map(|tree| imports(tree, prefix)).collect(),
        UseTree::Name(name) if name.ident == "self" => vec![(prefix.last().unwrap().clone(), prefix.to_vec())],
        UseTree::Name(name) => vec![(name.ident.to_string(), with(&name.ident))],
        UseTree::Rename(rename) => vec![(rename.rename.to_string(), with(&rename.ident))],
        UseTree::Glob(_) => vec![("*".to_owned(), prefix.to_vec())],
    }
}

/// Tokens are read rather than syntax, so that paths inside macros count too.
fn collect_paths(tokens: TokenStream, paths: &mut BTreeSet<Name>) {
    let mut path = Name::new();
    let mut colons = 0;
    for token in tokens {
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
            TokenTree::Ident(word) => {
                if colons != 2 {
                    paths.insert(std::mem::take(&mut path));
                }
                path.push(word.to_string());
                colons = 0;
            }
            TokenTree::Group(group) => {
                collect_paths(group.stream(), paths);
                colons = 0;
            }
            _ => colons = 0,
        }
    }
    // A lone `super` or `crate` is a visibility, as in `pub(super)`.
    if path != ["super"] && path != ["crate"] {
        paths.insert(path);
    }
}

impl Source {
    fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let modules = files.into_iter().map(|(path, code)| {
            let parts = path.trim_end_matches(".rs").split('/').filter(|part| !["mod", "lib"].contains(part));
            (parts.map(str::to_owned).collect(), Module::parse(code))
        });
        Self(modules.collect())
    }

    /// The module that defines what `path` names when it is written in `within`. `None` for another crate's name.
    fn home_of(&self, within: &[String], path: &[String]) -> Option<Name> {
        let (first, rest) = path.split_first()?;
        let child = [within, std::slice::from_ref(first)].concat();
        let module = match first.as_str() {
            "crate" => Name::new(),
            "super" => within.split_last()?.1.to_vec(),
            _ if self.0.contains_key(&child) && !rest.is_empty() => child,
            _ => {
                let imported = self.0[within].in_scope.get(first).filter(|imported| imported[0] != *first)?;
                return self.home_of(within, &[imported, rest].concat());
            }
        };
        Some(self.descend(module, rest))
    }

    fn descend(&self, module: Name, path: &[String]) -> Name {
        let child = [&module, &path[..path.len().min(1)]].concat();
        if path.len() == 1 && self.0.contains_key(&child) {
            return child;
        }
        self.home_of(&module, path).unwrap_or(module)
    }

    fn imported_by(&self, module: &Name) -> BTreeSet<Name> {
        let homes = self.0[module].mentions.iter().filter_map(|path| self.home_of(module, path));
        homes.filter(|home| home != module && !home.is_empty()).collect()
    }

    /// Each import of a layer that comes earlier in `top_down`.
    fn upward_imports(&self, top_down: &[&str]) -> Vec<String> {
        let level = |module: &Name| top_down.iter().position(|layer| *layer == module[0]).expect(&module[0]);
        let mut upward = Vec::new();
        for module in self.0.keys().filter(|module| !module.is_empty()) {
            for import in self.imported_by(module).iter().filter(|import| level(import) < level(module)) {
                upward.push(format!("{} imports {}", module.join("::"), import.join("::")));
            }
        }
        upward
    }

    /// The groups of files in which each leads to every other.
    fn circles(&self) -> Vec<String> {
        let graph: BTreeMap<_, _> = self.0.keys().map(|module| (module, self.imported_by(module))).collect();
        let reached: BTreeMap<_, _> = graph.keys().map(|module| (*module, reached_from(module, &graph))).collect();
        let circles = reached.iter().map(|(module, others)| {
            others.iter().filter(|other| reached[*other].contains(module)).map(|other| other.join("::")).join(", ")
        });
        circles.filter(|circle| !circle.is_empty()).unique().collect()
    }
}

fn reached_from<'a>(start: &Name, graph: &'a BTreeMap<&Name, BTreeSet<Name>>) -> BTreeSet<&'a Name> {
    let mut reached = BTreeSet::new();
    let mut to_visit = Vec::from_iter(&graph[start]);
    while let Some(module) = to_visit.pop() {
        if reached.insert(module) {
            to_visit.extend(&graph[module]);
        }
    }
    reached
}

fn our_source() -> Source {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = crate::support::tree(&root, |path| path.ends_with(".rs") && path != "main.rs");
    Source::of(files.iter().map(|(path, bytes)| (path.as_str(), str::from_utf8(bytes).unwrap())))
}

/// The first word of each line of the map in `src/lib.rs`.
fn our_layers() -> Vec<&'static str> {
    let map = include_str!("../../src/lib.rs").split("```").nth(1).unwrap();
    map.lines().filter_map(|line| line.split_whitespace().nth(1)).collect()
}

#[test]
fn imports_point_down() {
    assert_eq!(our_source().upward_imports(&our_layers()), [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(our_source().circles(), [""; 0]);
}

#[test]
fn every_way_of_writing_an_import_is_seen() {
    for code in [
        "use crate::top::Thing;",
        "use crate::{low, top::{Other, Thing as Renamed}};",
        "use super::top::*;",
        "fn f() { println!(\"{}\", crate::top::name()); }",
    ] {
        let source = Source::of([("lib.rs", ""), ("top.rs", ""), ("low.rs", code)]);
        assert_eq!(source.upward_imports(&["top", "low"]), ["low imports top"], "{code}");
    }
}

#[test]
fn a_circle_is_followed_through_names_that_are_passed_on() {
    let circles = |b: &'static str| {
        let parent = "mod a; mod b; pub use a::A; pub use b::B;";
        Source::of([("lib.rs", ""), ("p/mod.rs", parent), ("p/a.rs", "use super::B;"), ("p/b.rs", b)]).circles()
    };
    assert_eq!(circles("use crate::p::A;"), ["p::a, p::b"]);
    assert_eq!(circles("pub(super) struct B;"), [""; 0]);
}
