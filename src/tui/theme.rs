//! Colours.
//!
//! Text uses the terminal's own palette wherever that can be read. The tints behind changes depend on whether the
//! background is dark or light, so none is used until that is known.

use std::env;

use ratatui::style::{Color, Style};

use crate::config::ThemeName;
use crate::diff::Sign;
use crate::review::facets::Tone;

/// Most light palettes have a yellow and a cyan that cannot be read, so these darker ones stand in.
const YELLOW_ON_LIGHT: Color = Color::Indexed(130);
const CYAN_ON_LIGHT: Color = Color::Indexed(30);
const GREY_ON_DARK: Color = Color::Indexed(245);
const GREY_ON_LIGHT: Color = Color::Indexed(242);

#[derive(Clone, Copy, PartialEq)]
pub struct Theme {
    name: ThemeName,
    has_true_colour: bool,
}

/// A background colour, with its stand-in for a terminal that has only 256.
struct Tint {
    rgb: u32,
    indexed: u8,
}

/// The backgrounds of one side of a change.
struct Tints {
    line: Tint,
    words: Tint,
}

pub fn wants_no_colour() -> bool {
    env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

impl Theme {
    /// `Auto` looks like `Plain` until the terminal has said what its background is.
    pub fn new(name: ThemeName) -> Self {
        let name = if wants_no_colour() { ThemeName::Mono } else { name };
        let has_true_colour = env::var("COLORTERM").is_ok_and(|depth| matches!(depth.as_str(), "truecolor" | "24bit"));
        Self { name, has_true_colour }
    }

    pub fn switch_to(&mut self, name: ThemeName) {
        self.name = name;
    }

    pub fn foreground(self, colour: Color) -> Style {
        match (self.name, colour) {
            (ThemeName::Mono, _) => Style::new(),
            (ThemeName::Light, Color::Yellow) => Style::new().fg(YELLOW_ON_LIGHT),
            (ThemeName::Light, Color::Cyan) => Style::new().fg(CYAN_ON_LIGHT),
            _ => Style::new().fg(colour),
        }
    }

    pub fn faint(self) -> Style {
        match self.name {
            ThemeName::Dark => Style::new().fg(GREY_ON_DARK),
            ThemeName::Light => Style::new().fg(GREY_ON_LIGHT),
            _ => Style::new().dim(),
        }
    }

    pub fn accent(self) -> Style {
        self.foreground(Color::Cyan).bold()
    }

    pub fn tone(self, tone: Tone) -> Style {
        match tone {
            Tone::Plain => Style::new(),
            Tone::Good => self.foreground(Color::Green),
            Tone::Caution => self.foreground(Color::Yellow),
            Tone::Bad => self.foreground(Color::Red),
        }
    }

    /// The style of a line's numbers, and of its `+` or `-`.
    pub fn sign(self, sign: Sign) -> Style {
        match sign {
            Sign::Same => self.faint(),
            Sign::Added => self.foreground(Color::Green),
            Sign::Removed => self.foreground(Color::Red),
        }
    }

    /// The style of a whole line in a diff.
    pub fn changed_line(self, sign: Sign) -> Style {
        match self.tints(sign) {
            Some(tints) => self.background(tints.line),
            None if sign == Sign::Same => Style::new(),
            None => self.sign(sign),
        }
    }

    /// The style that picks out the changed words within a line, or the searched ones in an unchanged line.
    pub fn changed_words(self, sign: Sign) -> Style {
        match self.tints(sign) {
            Some(tints) => self.background(tints.words),
            None if sign == Sign::Same => self.accent().reversed(),
            None => self.sign(sign).bold().underlined(),
        }
    }

    fn tints(self, sign: Sign) -> Option<Tints> {
        let tints = match (self.name, sign) {
            (ThemeName::Dark, Sign::Added) => {
                Tints { line: Tint { rgb: 0x12_3220, indexed: 22 }, words: Tint { rgb: 0x1d_6b38, indexed: 28 } }
            }
            (ThemeName::Dark, Sign::Removed) => {
                Tints { line: Tint { rgb: 0x3d_181c, indexed: 52 }, words: Tint { rgb: 0x84_252c, indexed: 88 } }
            }
            (ThemeName::Light, Sign::Added) => {
                Tints { line: Tint { rgb: 0xdc_f7e1, indexed: 194 }, words: Tint { rgb: 0x9f_e6b0, indexed: 157 } }
            }
            (ThemeName::Light, Sign::Removed) => {
                Tints { line: Tint { rgb: 0xff_e4e2, indexed: 224 }, words: Tint { rgb: 0xff_b5b0, indexed: 217 } }
            }
            _ => return None,
        };
        Some(tints)
    }

    fn background(self, tint: Tint) -> Style {
        let colour = if self.has_true_colour { Color::from_u32(tint.rgb) } else { Color::Indexed(tint.indexed) };
        Style::new().bg(colour)
    }
}
