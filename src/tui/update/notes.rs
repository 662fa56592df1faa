//! The commands of the Notes view.
//!
//! None of them writes a note. Each leaves a proposal of the reviewer's own, and shows that in the Walk view.

use std::sync::Arc;

use itertools::Itertools;

use super::effect::{Editing, Effect};
use crate::dream::{Finding, Proposal};
use crate::kinds::memory::pins;
use crate::note::text::count;
use crate::note::{Note, NotePath};
use crate::pipeline;
use crate::review::LoadedStore;
use crate::review::facets::Tone;
use crate::review::moving;
use crate::review::own::{self, Deed};
use crate::tui::app::App;
use crate::tui::command::{Command, Mode};
use crate::tui::dialog::{Dialog, Pick, Picker, RenameForm};
use crate::tui::listing::{NoteLine, RowKey};

impl App {
    pub(super) fn run_on_note(&mut self, command: Command, line: &NoteLine) -> Option<Effect> {
        match command {
            Command::Edit => return self.open_editor_on_note(line),
            Command::Archive => self.propose_for_marked(line, Deed::Archive),
            Command::Delete => self.propose_for_marked(line, Deed::Delete),
            Command::Rename => self.dialog = Some(Dialog::Rename(Box::new(RenameForm::new(line)))),
            Command::Mark => self.toggle_mark(line),
            Command::Merge => self.offer_survivors(),
            Command::Move => self.offer_places(line),
            Command::Pin => self.pin(line),
            Command::Findings => self.offer_findings(line),
            Command::Links => self.offer_links(line),
            Command::Back => self.go_back(),
            _ => {}
        }
        None
    }

    pub(super) fn toggle_only_faulty(&mut self) {
        if self.view != Mode::Notes {
            self.turn_to_view(Mode::Notes);
        }
        self.browsing.only_faulty = !self.browsing.only_faulty;
        self.rebuild_list();
    }

    pub(super) fn carry_out_pick(&mut self, line: &NoteLine, pick: Pick) {
        match pick {
            Pick::Follow(path) => self.follow_link(line, &path),
            Pick::Fix(finding) => self.fix(&line.loaded, &finding),
            Pick::PinLine(number) => self.propose(&line.loaded, Deed::Pin { line: number }),
            Pick::Move(place) => {
                self.inbox.take_in(&place.store);
                self.propose(&line.loaded, Deed::Move(line.note.path.clone(), place));
            }
            Pick::Merge(paths) => self.propose(&line.loaded, Deed::Merge(paths)),
        }
    }

    /// A form stays open if the deed is refused, so that what was typed in it can be corrected.
    pub(super) fn propose(&mut self, loaded: &LoadedStore, deed: Deed) {
        match own::propose(&loaded.open, deed) {
            Ok(id) => {
                self.dialog = None;
                self.browsing.marked.clear();
                self.reload_after_own_write();
                self.take_detour_to(RowKey::of_proposal(loaded, &id));
                self.say(Tone::Plain, "Nothing is written yet. a applies this, r drops it, Esc leaves it waiting.");
            }
            Err(cause) => self.say_error(&cause),
        }
    }

    pub(super) fn propose_edit(&mut self, loaded: &LoadedStore, opened: &Note, text: String) {
        self.propose(loaded, Deed::Edit { path: opened.path.clone(), shown: opened.text.clone(), text });
    }

    fn propose_for_marked(&mut self, selected: &NoteLine, deed: fn(Vec<NotePath>) -> Deed) {
        let lines = if self.browsing.marked.is_empty() { vec![selected.clone()] } else { self.browsing.marked.clone() };
        self.propose(&lines[0].loaded, deed(lines.iter().map(|line| line.note.path.clone()).collect()));
    }

    fn open_editor_on_note(&mut self, NoteLine { loaded, note }: &NoteLine) -> Option<Effect> {
        if let Err(cause) = own::editable(&loaded.open, &note.path) {
            self.say_error(&cause);
            return None;
        }
        let line = self.shown.line_to_edit.unwrap_or_else(|| self.shown.document.line_in_focus());
        Some(Effect::OpenEditor { note: note.clone(), line, editing: Editing::Note(loaded.clone()) })
    }

    fn toggle_mark(&mut self, line: &NoteLine) {
        let marked = &mut self.browsing.marked;
        if marked.iter().any(|other| !other.is_in(&line.loaded)) {
            self.say(Tone::Caution, "The marked notes are in another store. Esc unmarks them.");
            return;
        }
        match marked.iter().position(|other| other.is_same_note(line)) {
            Some(place) => drop(marked.remove(place)),
            None => marked.push(line.clone()),
        }
        self.listing.move_selection(1);
    }

    fn offer(&mut self, title: &str, line: &NoteLine, options: Vec<(String, Pick)>) {
        self.dialog = Some(Dialog::Picker(Box::new(Picker::new(title, line, options))));
    }

    fn offer_survivors(&mut self) {
        let marked = self.browsing.marked.clone();
        if marked.len() < 2 {
            self.say(Tone::Plain, "Mark two notes or more with t, and m merges them.");
            return;
        }
        let paths = marked.iter().map(|line| &line.note.path).collect_vec();
        let into = |survivor: &&NotePath| {
            let in_order = [survivor].into_iter().chain(&paths).unique().map(|path| (*path).clone());
            (survivor.to_string(), Pick::Merge(in_order.collect()))
        };
        self.offer("Which note takes in the others?", &marked[0], paths.iter().map(into).collect());
    }

    fn offer_places(&mut self, line: &NoteLine) {
        match moving::places_for(&self.inbox, &line.loaded, &line.note) {
            Ok(places) if places.is_empty() => self.say(Tone::Plain, "There is no other store to move it to."),
            Ok(places) => {
                let options = places.into_iter().map(|place| (place.name(), Pick::Move(Box::new(place))));
                self.offer(&format!("Move {} to", line.note.path), line, options.collect());
            }
            Err(cause) => self.say_error(&cause),
        }
    }

    fn pin(&mut self, line: &NoteLine) {
        let NoteLine { loaded, note } = line;
        if loaded.reach().is_the_index(&note.path) {
            self.offer_lines_to_pin(line);
        } else if let Some(number) = own::index_line_of(&loaded.open, &note.path) {
            self.propose(loaded, Deed::Pin { line: number });
        } else {
            self.say(Tone::Plain, "No line of an index that loads points to this note, so there is none to pin.");
        }
    }

    /// The menu opens at the line in view.
    fn offer_lines_to_pin(&mut self, index: &NoteLine) {
        let lines = pins::candidates(&index.note).collect_vec();
        if lines.is_empty() {
            self.say(Tone::Plain, "The index has no line to pin.");
            return;
        }
        let options = lines.iter().map(|(number, text)| (format!("{number} {}", text.trim()), Pick::PinLine(*number)));
        let mut picker = Picker::new("Pin or unpin which line?", index, options.collect());
        let in_focus = self.shown.document.line_in_focus();
        picker.move_by(lines.iter().take_while(|(number, _)| *number < in_focus).count() as isize);
        self.dialog = Some(Dialog::Picker(Box::new(picker)));
    }

    fn offer_findings(&mut self, line: &NoteLine) {
        if let Some(why) = self.failure_of_check(&line.loaded) {
            return self.say(Tone::Caution, format!("This note could not be checked: {why}"));
        }
        let Some(findings) = self.findings_of(line) else {
            self.say(Tone::Plain, "This note is still being checked.");
            return;
        };
        match findings.into_iter().cloned().sorted_by_key(|finding| finding.line).collect_vec().as_slice() {
            [] => {
                self.say(Tone::Plain, "No rule finds fault with this note. e edits it, and f has Claude Code check it.")
            }
            [only] => self.fix(&line.loaded, only),
            several => {
                let option = |finding: &Finding| {
                    let place = finding.line.map(|number| format!("line {number}: ")).unwrap_or_default();
                    (format!("{place}{}", finding.claim()), Pick::Fix(Box::new(finding.clone())))
                };
                self.offer("Fix which finding?", line, several.iter().map(option).collect());
            }
        }
    }

    fn fix(&mut self, loaded: &Arc<LoadedStore>, finding: &Finding) {
        match pipeline::fix_for(&loaded.open, finding) {
            Ok(Some(fix)) => match self.waiting_with_members_of(loaded, &fix) {
                Some(waiting) => {
                    self.take_detour_to(waiting);
                    self.say(Tone::Plain, "This fix was waiting already. Decide it, or go back with Esc.");
                }
                None => self.propose(loaded, Deed::Fix(Box::new(fix))),
            },
            Ok(None) => {
                self.shown.line_to_edit = finding.line;
                self.say(
                    Tone::Caution,
                    "No rule can fix this one. e edits the note at that line, and f asks Claude Code.",
                );
            }
            Err(cause) => self.say_error(&cause),
        }
    }

    fn waiting_with_members_of(&self, loaded: &LoadedStore, fix: &Proposal) -> Option<RowKey> {
        let keys = |proposal: &Proposal| proposal.members.iter().map(|member| member.key.clone()).collect_vec();
        let mut of_store = self.inbox.items.iter().filter(|item| item.loaded.open.store.root == loaded.open.store.root);
        of_store
            .find(|item| keys(item.proposal()) == keys(fix) && item.plan(&item.waiting.amendment).is_ok())
            .map(RowKey::of_item)
    }

    fn offer_links(&mut self, line: &NoteLine) {
        let links = self.shown.links.iter().map(|path| (format!("→ {path}"), Pick::Follow(path.clone())));
        let backlinks = self.shown.backlinks.iter().map(|path| (format!("← {path}"), Pick::Follow(path.clone())));
        let title = format!("{}, {}", count(links.len(), "link"), count(backlinks.len(), "backlink"));
        match links.chain(backlinks).collect_vec() {
            options if options.is_empty() => {
                self.say(Tone::Plain, "This note links to no other, and none links to it.")
            }
            options => self.offer(&title, line, options),
        }
    }

    fn follow_link(&mut self, from: &NoteLine, to: &NotePath) {
        self.browsing.trail.push((RowKey::of_note(&from.loaded, &from.note.path), self.filter.clone()));
        self.select_note(&RowKey::of_note(&from.loaded, to), String::new());
    }

    fn go_back(&mut self) {
        if let Some((key, search)) = self.browsing.trail.pop() {
            self.select_note(&key, search);
        }
    }

    fn select_note(&mut self, key: &RowKey, search: String) {
        (self.filter, self.browsing.only_faulty) = (search, false);
        self.rebuild_list();
        self.listing.select(key);
    }
}
