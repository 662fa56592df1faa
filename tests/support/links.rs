//! Which links of a project lead nowhere, worked out from its files with none of dreamwalk's own code.
//!
//! A dead link is known by the file that it points to, and not by where it stands. So a dead link that moves to
//! another note is still the same one, while a link that loses its target is a new one.

use std::path::Path;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::files::Tree;

/// What each dead link points to: a path from the project's root, or a `[[name]]`.
pub fn dead(files: &Tree) -> Vec<String> {
    let mut dead = Vec::new();
    for (path, bytes) in files.iter().filter(|(path, _)| path.ends_with(".md")) {
        let markdown = String::from_utf8_lossy(bytes);
        for event in Parser::new_ext(&markdown, Options::ENABLE_WIKILINKS) {
            if let Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) = event
            {
                dead.extend(missing_target(files, path, link_type, &dest_url));
            }
        }
    }
    dead
}

/// The links that are dead in `after`, less those that were dead in `before`.
pub fn newly_dead(before: &Tree, after: &Tree) -> Vec<String> {
    let mut new = dead(after);
    for known in dead(before) {
        if let Some(at) = new.iter().position(|target| *target == known) {
            new.remove(at);
        }
    }
    new
}

fn missing_target(files: &Tree, from: &str, link_type: LinkType, destination: &str) -> Option<String> {
    let without_anchor = destination.split('#').next().unwrap();
    let is_web_address = destination.contains(':') || link_type == LinkType::Email;
    if without_anchor.is_empty() || is_web_address {
        return None;
    }
    if let LinkType::WikiLink { .. } = link_type {
        if files.keys().any(|path| Path::new(path).ends_with(format!("{without_anchor}.md"))) {
            return None;
        }
        return Some(format!("[[{without_anchor}]]"));
    }
    let folder = from.rsplit_once('/').map_or("", |(folder, _)| folder);
    let target = resolve(folder, &percent_decode_str(without_anchor).decode_utf8_lossy());
    if files.keys().any(|path| Path::new(path).starts_with(&target)) {
        return None;
    }
    Some(target)
}

/// Where `relative` leads from `folder`, with each `.` and `..` worked out.
pub fn resolve(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
