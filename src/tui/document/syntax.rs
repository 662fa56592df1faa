//! Syntax colours, in the terminal's own palette.
//!
//! Each line is parsed on its own, so colouring the lines in view never needs those above them.

use std::rc::Rc;
use std::sync::LazyLock;

use ratatui::style::{Color, Modifier};
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::note::text::{self, Span};
use crate::note::{Note, NotePath, is_markdown};

/// Parsing takes time that grows with the square of a line's length, so bytes past this stay plain.
const LONGEST_PARSED: usize = 600;

/// How one kind of syntax is drawn.
#[derive(Clone, Copy)]
pub struct Look {
    /// `None` keeps the colour of the text around it.
    pub colour: Option<Color>,
    pub modifier: Modifier,
}

impl Look {
    const fn coloured(colour: Color) -> Self {
        Self { colour: Some(colour), modifier: Modifier::empty() }
    }

    const fn modified(modifier: Modifier) -> Self {
        Self { colour: None, modifier }
    }
}

/// A part of a line, with its look.
pub struct Coloured {
    pub bytes: Span,
    pub look: Look,
}

/// By the names that syntax definitions give to what they find.
const LOOKS: &[(&str, Look)] = &[
    ("markup.heading", Look { colour: Some(Color::Blue), modifier: Modifier::BOLD }),
    ("markup.bold", Look::modified(Modifier::BOLD)),
    ("markup.italic", Look::modified(Modifier::ITALIC)),
    ("markup.raw", Look::coloured(Color::Yellow)),
    ("markup.underline.link", Look::coloured(Color::Cyan)),
    ("punctuation.definition.list_item", Look::coloured(Color::Blue)),
    ("entity.name.tag", Look::coloured(Color::Magenta)),
    ("entity.name.function", Look::coloured(Color::Blue)),
    ("keyword", Look::coloured(Color::Magenta)),
    ("storage", Look::coloured(Color::Magenta)),
    ("string.quoted", Look::coloured(Color::Yellow)),
    ("constant.numeric", Look::coloured(Color::Cyan)),
    ("comment", Look::modified(Modifier::DIM)),
];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_nonewlines);
static LOOKS_BY_SCOPE: LazyLock<Vec<(Scope, Look)>> =
    LazyLock::new(|| LOOKS.iter().filter_map(|(name, look)| Some((Scope::new(name).ok()?, *look))).collect());

/// A file's ending names its language. In markdown, the header is YAML and each code block says what it is.
pub fn language_of_each_line(file_name: &str, text: &str) -> Vec<Rc<str>> {
    let file_language: Rc<str> = file_name.rsplit('.').next().unwrap_or_default().into();
    let header_language: Rc<str> = "yaml".into();
    let markdown = if is_markdown(file_name) { text } else { "" };
    let note = Note::new(NotePath::known("note.md"), markdown);
    // Finding code blocks means parsing the whole note, which most notes can be spared.
    let has_fences = note.text.contains("```") || note.text.contains("~~~");
    let mut languages = Vec::new();
    for (bytes, line) in text::lines(text) {
        if bytes.start < note.body_start() {
            languages.push(header_language.clone());
        } else if has_fences
            && let Some(block) = note.outline().code_block_at(bytes.start)
            && !is_fence(line)
        {
            languages.push(block.language.as_str().into());
        } else {
            languages.push(file_language.clone());
        }
    }
    languages
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with(['`', '~'])
}

/// The parts of `line` that have a look, in order.
pub fn colours(language: &str, line: &str) -> Vec<Coloured> {
    if language.is_empty() || line.is_empty() {
        return Vec::new();
    }
    let Some(syntax) = SYNTAXES.find_syntax_by_token(language) else { return Vec::new() };
    // On its own an indented line would be taken for code, so the indent is left out.
    let indent = line.len() - line.trim_start().len();
    let parsed = &line[indent..line.floor_char_boundary(LONGEST_PARSED).max(indent)];
    let steps = ParseState::new(syntax).parse_line(parsed, &SYNTAXES).unwrap_or_default();

    // Each step opens or closes a scope at some offset, and holds until the next step.
    let ends = steps.iter().skip(1).map(|(offset, _)| *offset).chain([parsed.len()]);
    let mut scopes = ScopeStack::new();
    let mut colours = Vec::new();
    for ((start, step), end) in steps.iter().zip(ends) {
        let _ = scopes.apply(step);
        if *start < end
            && let Some(look) = innermost_look(&scopes)
        {
            colours.push(Coloured { bytes: indent + start..indent + end, look });
        }
    }
    colours
}

fn innermost_look(scopes: &ScopeStack) -> Option<Look> {
    scopes.as_slice().iter().rev().find_map(|scope| look_of(*scope))
}

fn look_of(scope: Scope) -> Option<Look> {
    let (_, look) = LOOKS_BY_SCOPE.iter().find(|(known, _)| known.is_prefix_of(scope))?;
    Some(*look)
}
