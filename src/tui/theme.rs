//! Colours. Text uses the terminal's own palette; only the tints behind changes depend on dark or light.

use std::env;

use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyModifiers};
use ratatui::style::{Color, Style};

use super::terminal::Screen;
use crate::config::ThemeName;
use crate::diff::Sign;
use crate::review::facets::Tone;

#[derive(Clone, Copy, PartialEq)]
pub struct Theme {
    name: ThemeName,
    has_true_colour: bool,
}

fn wants_no_colour() -> bool {
    env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

impl Theme {
    /// `Auto` looks like `Plain` until the terminal has answered.
    pub fn new(name: ThemeName) -> Self {
        let has_true_colour = env::var("COLORTERM").is_ok_and(|depth| matches!(depth.as_str(), "truecolor" | "24bit"));
        Self { name: if wants_no_colour() { ThemeName::Mono } else { name }, has_true_colour }
    }

    pub fn fg(self, colour: Color) -> Style {
        match (self.name, colour) {
            (ThemeName::Mono, _) => Style::new(),
            // Most light palettes have a yellow and a cyan that cannot be read.
            (ThemeName::Light, Color::Yellow) => Style::new().fg(Color::Indexed(130)),
            (ThemeName::Light, Color::Cyan) => Style::new().fg(Color::Indexed(30)),
            _ => Style::new().fg(colour),
        }
    }

    pub fn faint(self) -> Style {
        match self.name {
            ThemeName::Dark => Style::new().fg(Color::Indexed(245)),
            ThemeName::Light => Style::new().fg(Color::Indexed(242)),
            _ => Style::new().dim(),
        }
    }

    pub fn accent(self) -> Style {
        self.fg(Color::Cyan).bold()
    }

    pub fn tone(self, tone: Tone) -> Style {
        match tone {
            Tone::Plain => Style::new(),
            Tone::Good => self.fg(Color::Green),
            Tone::Caution => self.fg(Color::Yellow),
            Tone::Bad => self.fg(Color::Red),
        }
    }

    pub fn sign(self, sign: Sign) -> Style {
        match sign {
            Sign::Same => self.faint(),
            Sign::Added => self.fg(Color::Green),
            Sign::Removed => self.fg(Color::Red),
        }
    }

    /// The style of a changed line, or of the changed words in it.
    pub fn change(self, sign: Sign, is_word: bool) -> Style {
        let (rgb, indexed) = match (self.name, sign, is_word) {
            (_, Sign::Same, _) => return Style::new(),
            (ThemeName::Dark, Sign::Added, false) => (0x12_3220, 22),
            (ThemeName::Dark, Sign::Added, true) => (0x1d_6b38, 28),
            (ThemeName::Dark, Sign::Removed, false) => (0x3d_181c, 52),
            (ThemeName::Dark, Sign::Removed, true) => (0x84_252c, 88),
            (ThemeName::Light, Sign::Added, false) => (0xdc_f7e1, 194),
            (ThemeName::Light, Sign::Added, true) => (0x9f_e6b0, 157),
            (ThemeName::Light, Sign::Removed, false) => (0xff_e4e2, 224),
            (ThemeName::Light, Sign::Removed, true) => (0xff_b5b0, 217),
            (.., false) => return self.sign(sign),
            (.., true) => return self.sign(sign).bold().underlined(),
        };
        Style::new().bg(if self.has_true_colour { Color::from_u32(rgb) } else { Color::Indexed(indexed) })
    }
}

/// Asks the terminal for its background, without waiting.
///
/// The answer arrives as key presses, and spells `rgb:` and hex digits: `r`, `a`, `d` and `e` among them.
/// So it is picked out of the input here, however late it comes.
#[derive(Default)]
pub struct Query {
    is_awaited: bool,
    answer: Option<String>,
}

impl Query {
    pub fn start(name: ThemeName, screen: &mut Screen) -> Result<Self> {
        let can_answer = cfg!(unix) && env::var("TERM").is_ok_and(|term| !matches!(term.as_str(), "linux" | "dumb"));
        let is_awaited = name == ThemeName::Auto && can_answer && !wants_no_colour();
        if is_awaited {
            screen.send("\x1b]11;?\x07")?;
        }
        Ok(Self { is_awaited, answer: None })
    }

    /// Whether `input` was a part of the answer.
    pub fn takes(&mut self, input: &Event, theme: &mut Theme) -> bool {
        let Event::Key(key) = input else { return false };
        let is_plain = (key.modifiers - KeyModifiers::SHIFT).is_empty();
        match (&mut self.answer, key.code) {
            (None, KeyCode::Char(']')) if self.is_awaited => self.answer = Some(String::new()),
            (None, _) => return false,
            (Some(answer), KeyCode::Char(c)) if answer.is_empty() && c != '1' => return self.answer.take().is_none(),
            (Some(answer), KeyCode::Char(c)) if is_plain && answer.len() < 40 => answer.push(c),
            (Some(answer), _) => {
                let channels = answer
                    .split(':')
                    .nth(1)
                    .unwrap_or_default()
                    .split('/')
                    .filter_map(|hex| u8::from_str_radix(hex.get(..2)?, 16).ok());
                let brightness: u32 =
                    channels.zip([3, 6, 1]).map(|(channel, weight)| u32::from(channel) * weight).sum();
                theme.name = if brightness > 1280 { ThemeName::Light } else { ThemeName::Dark };
                *self = Self::default();
            }
        }
        true
    }
}
