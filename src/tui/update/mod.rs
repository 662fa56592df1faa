//! What each key does. Nothing here draws.

mod deciding;
mod dialogs;
mod dreaming;

use std::sync::Arc;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use itertools::Itertools;
use ratatui::layout::Position;

use super::app::App;
use super::dialog::{Dialog, Members, field};
use super::document::FULL_CONTEXT;
use super::filter;
use super::keys::{self, Command, Mode};
use super::listing::{Listing, Row, key_of};
use super::wrap::visible;
use crate::note::Note;
use crate::note::text::{count, one_line};
use crate::review::facets::Tone;
use crate::review::report;

/// What only the loop can do, because it holds the terminal.
pub enum Effect {
    Edit(Arc<Note>, usize),
    Mouse,
    Redraw,
}

impl App {
    pub fn mode(&self) -> Mode {
        self.dialog.as_ref().map_or(self.view, Dialog::mode)
    }

    pub fn input(&mut self, input: Event) -> Option<Effect> {
        self.get_ready();
        let effect = match input {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.key(key),
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::Paste(text) => self.typed(|field| field.insert_str(visible(&one_line(&text)))),
            _ => None,
        };
        self.follow_selection();
        effect
    }

    fn key(&mut self, key: KeyEvent) -> Option<Effect> {
        self.status = None;
        match (keys::command(self.mode(), key), key.code) {
            (Some(command), _) => self.command(command),
            (None, KeyCode::Char('u')) if key.modifiers == KeyModifiers::CONTROL => {
                self.typed(|field| field.delete_line_by_head())
            }
            (None, KeyCode::Char('j' | 'm')) if key.modifiers == KeyModifiers::CONTROL => {
                self.key(KeyCode::Enter.into())
            }
            (None, _) => self.typed(|field| field.input(key)),
        }
    }

    fn typed(&mut self, edit: impl FnOnce(&mut ratatui_textarea::TextArea) -> bool) -> Option<Effect> {
        edit(self.dialog.as_mut()?.field()?);
        if let Some(Dialog::Filter(field)) = &self.dialog {
            self.filter = field.lines().join(" ");
            self.listing = Listing::default();
            self.relist();
        }
        None
    }

    fn mouse(&mut self, mouse: MouseEvent) -> Option<Effect> {
        let at = Position::new(mouse.column, mouse.row);
        let on_list = self.dialog.is_none() && self.areas.list.contains(at);
        let button = self.areas.buttons.iter().find(|(button, _)| button.contains(at)).map(|(_, command)| *command);
        let on_member = matches!(button, Some(Command::ToggleAt(_)));
        let wheel = |by: isize| if on_list || on_member { Command::Select(by) } else { Command::Scroll(3 * by) };
        match mouse.kind {
            MouseEventKind::ScrollDown => self.command(wheel(1)),
            MouseEventKind::ScrollUp => self.command(wheel(-1)),
            MouseEventKind::Down(MouseButton::Left) if on_list => {
                let row = self.listing.offset + usize::from(at.y - self.areas.list.y);
                (row < self.listing.rows.len()).then(|| self.listing.settle_from(row)).and(None)
            }
            MouseEventKind::Down(MouseButton::Left) => {
                self.status = None;
                self.command(button?)
            }
            _ => None,
        }
    }

    fn command(&mut self, command: Command) -> Option<Effect> {
        let document = if let Some(Dialog::Pager(pager)) = &mut self.dialog {
            &mut pager.document
        } else {
            &mut self.shown.document
        };
        match command {
            Command::Scroll(by) => document.scroll(by, self.theme),
            Command::Page(halves) => document.page(halves, self.theme),
            Command::Hunk(by) => document.turn_to_hunk(by),
            Command::File(by) => document.turn_to_file(by),
            _ if self.dialog.is_some() => return self.in_dialog(command),
            Command::Select(by) => self.listing.step(by),
            Command::Context(by) => {
                let now = self.last_layout.context;
                self.context = Some(if by > 0 { (now * 2).clamp(FULL_CONTEXT, 1 << 20) } else { now / 2 });
            }
            Command::SideBySide => self.is_split = Some(!self.last_layout.is_split),
            Command::Zoom => self.is_zoomed = !self.is_zoomed,
            Command::Redraw => return Some(Effect::Redraw),
            Command::Mouse => {
                self.has_mouse = !self.has_mouse;
                self.say(
                    Tone::Plain,
                    if self.has_mouse {
                        "The mouse scrolls and selects rows."
                    } else {
                        "The mouse is released, so you can select text. M takes it back."
                    },
                );
                return Some(Effect::Mouse);
            }
            Command::View(view) if view != self.view => self.turn_to(view),
            Command::Filter => self.dialog = Some(Dialog::Filter(Box::new(field(&self.filter)))),
            Command::Help => self.dialog = Some(Dialog::help(self.view)),
            Command::Problems => {
                let problems = self
                    .inbox
                    .all_problems()
                    .iter()
                    .map(|problem| format!("- `{}` {}", problem.path, one_line(&problem.message)))
                    .join("\n");
                self.dialog = Some(Dialog::reading(
                    "Problems",
                    "problems.md",
                    if problems.is_empty() { "Every file was read." } else { &problems },
                ));
            }
            Command::Quit => self.is_done = true,
            Command::Close => self.back_out(),
            Command::Dream => self.dream(),
            Command::DreamWith => self.dialog = Some(Dialog::dream(&self.settings)),
            Command::Undo => self.undo(),
            Command::WalkStore => self.walk_store(),
            Command::View(_) => {}
            _ => self.on_proposal(command),
        }
        None
    }

    pub(super) fn turn_to(&mut self, view: Mode) {
        if self.view == Mode::Walk {
            self.left_at = self.listing.row().and_then(Row::key);
        }
        (self.view, self.listing) = (view, Listing::default());
        self.filter.clear();
        self.relist();
        if let Some(key) = &self.left_at {
            self.listing.select(key);
        }
    }

    fn walk_store(&mut self) {
        let Some(Row::Store(loaded)) = self.listing.row() else { return };
        let Some(first) = self.inbox.items_of(loaded).next().map(key_of) else {
            return self.say(Tone::Plain, "Nothing is waiting in this store. Press d to dream.");
        };
        self.left_at = Some(first);
        self.turn_to(Mode::Walk);
    }

    fn back_out(&mut self) {
        match &mut self.dreaming {
            Some(dreaming) => {
                dreaming.progress.cancel();
                dreaming.step = "cancelling".into();
            }
            None => {
                (self.filter, self.is_zoomed) = (String::new(), false);
                self.relist();
            }
        }
    }

    fn on_proposal(&mut self, command: Command) {
        let Some(item) = self.item().cloned() else {
            self.status =
                self.dreaming.is_none().then(|| (Tone::Plain, "No proposal is selected. Press d to dream.".into()));
            return;
        };
        match command {
            Command::Accept => self.accept(&item, self.amendment(&item)),
            Command::Reject => self.reject(&item, None, None),
            Command::RejectWithNote => self.dialog = Some(Dialog::reject(&item)),
            Command::Amend => self.open_amend(&item),
            Command::AcceptDream | Command::RejectDream => self.confirm_dream(&item, command == Command::AcceptDream),
            Command::Skip => {
                let was = self.listing.selected;
                self.listing.settle_from(was + 1);
                self.say(
                    Tone::Plain,
                    if self.listing.selected > was {
                        "Skipped; it keeps waiting."
                    } else {
                        "That was the last. What you skipped keeps waiting."
                    },
                );
            }
            Command::Members if item.proposal().members.len() > 1 => {
                self.dialog =
                    Some(Dialog::Members(Box::new(Members { amendment: self.amendment(&item), item, cursor: 0 })));
                self.show_afresh();
            }
            Command::Members => self.say(Tone::Plain, "This is a single change. To edit it, press e, then Ctrl-e."),
            Command::Alike => {
                self.filter = filter::alike(item.proposal());
                self.relist();
                let alike = count(self.listing.items().count(), "proposal");
                self.say(Tone::Plain, format!("{alike} of this sort. A or R decides them all; Esc shows the rest."));
            }
            Command::Details => {
                self.dialog = self.shown.preview.as_ref().map(|preview| Dialog::details(&item, preview))
            }
            Command::Report => {
                self.dialog = Some(Dialog::reading(
                    "Report",
                    "report.md",
                    &report::markdown(&self.inbox, &item.loaded, &item.waiting.dream, report::Rows::List),
                ))
            }
            Command::Evidence => match Dialog::evidence(&item, 0) {
                None => self.say(Tone::Plain, "Its evidence names no file or commit to open."),
                dialog => self.dialog = dialog,
            },
            _ => {}
        }
    }
}
