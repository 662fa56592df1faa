//! Asking the terminal whether its background is dark or light, without waiting for the answer.
//!
//! The answer arrives as key presses, such as `]11;rgb:1e1e/1e1e/2e2e`. It spells `r`, `a`, `d` and `e`, which are
//! commands. So it is picked out of the input here however late it comes, and none of it reaches the walk.

use std::env;

use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::terminal::Screen;
use super::theme::{Theme, wants_no_colour};
use crate::config::ThemeName;

const ASK_FOR_BACKGROUND: &str = "\x1b]11;?\x07";
/// No answer is this long. The limit keeps one that never ends from swallowing every key.
const LONGEST_ANSWER: usize = 40;
/// Roughly how much red, green and blue each add to brightness, in tenths.
const CHANNEL_WEIGHTS: [u32; 3] = [3, 6, 1];
/// The weighted brightness of a grey halfway between black and white.
const MIDDLE_BRIGHTNESS: u32 = 128 * 10;

pub enum BackgroundQuery {
    /// Nothing was asked, or the answer has been read.
    Settled,
    Awaited,
    /// The last key was Esc, which may be the start of an answer that came in two pieces.
    AfterEscape,
    /// The answer has begun, and this much of it has come after its `]`.
    Reading(String),
}

impl BackgroundQuery {
    pub fn start(name: ThemeName, screen: &mut Screen) -> Result<Self> {
        if name != ThemeName::Auto || !terminal_can_answer() || wants_no_colour() {
            return Ok(Self::Settled);
        }
        screen.send(ASK_FOR_BACKGROUND)?;
        Ok(Self::Awaited)
    }

    /// Whether `input` was a part of the answer. The last part sets the theme.
    pub fn consumes(&mut self, input: &Event, theme: &mut Theme) -> bool {
        let Event::Key(key) = input else { return false };
        match (&mut *self, key.code) {
            (Self::Settled, _) => return false,
            (Self::AfterEscape, KeyCode::Char(']')) => *self = Self::Reading(String::new()),
            // Esc and `]` in one piece arrive as Alt-]. A bare `]` is the reviewer's.
            (Self::Awaited, KeyCode::Char(']')) if key.modifiers.contains(KeyModifiers::ALT) => {
                *self = Self::Reading(String::new())
            }
            (Self::Awaited | Self::AfterEscape, code) => {
                *self = if code == KeyCode::Esc { Self::AfterEscape } else { Self::Awaited };
                return false;
            }
            // An answer goes on with `11;`, so it was the reviewer who pressed `]`.
            (Self::Reading(answer), KeyCode::Char(c)) if answer.is_empty() && c != '1' => {
                *self = Self::Awaited;
                return false;
            }
            (Self::Reading(answer), KeyCode::Char(c)) if is_text(key) && answer.len() < LONGEST_ANSWER => {
                answer.push(c);
            }
            (Self::Reading(answer), _) => {
                theme.switch_to(theme_for(answer));
                *self = Self::Settled;
            }
        }
        true
    }
}

fn terminal_can_answer() -> bool {
    cfg!(unix) && env::var("TERM").is_ok_and(|term| !matches!(term.as_str(), "linux" | "dumb"))
}

/// The sequence that ends an answer arrives as a key with Ctrl or Alt.
fn is_text(key: &KeyEvent) -> bool {
    (key.modifiers - KeyModifiers::SHIFT).is_empty()
}

fn theme_for(answer: &str) -> ThemeName {
    let colour = answer.split(':').nth(1).unwrap_or_default();
    let channels = colour.split('/').filter_map(high_byte);
    let brightness: u32 = channels.zip(CHANNEL_WEIGHTS).map(|(channel, weight)| u32::from(channel) * weight).sum();
    if brightness > MIDDLE_BRIGHTNESS { ThemeName::Light } else { ThemeName::Dark }
}

fn high_byte(hex: &str) -> Option<u8> {
    u8::from_str_radix(hex.get(..2)?, 16).ok()
}
