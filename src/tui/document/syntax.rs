//! Syntax colours, a line at a time and in the terminal's own palette.

use std::rc::Rc;
use std::sync::LazyLock;

use ratatui::style::{Color, Modifier};
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::note::text::{self, Span};
use crate::note::{Note, NotePath, is_markdown};

/// Highlighting takes time that grows with the square of a line's length.
const LONGEST: usize = 600;

pub type Colours = Vec<(Span, Color, Modifier)>;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_nonewlines);
static PALETTE: LazyLock<Vec<(Scope, Color, Modifier)>> = LazyLock::new(|| {
    let plain = Modifier::empty();
    let palette = [
        ("markup.heading", Color::Blue, Modifier::BOLD),
        ("markup.bold", Color::Reset, Modifier::BOLD),
        ("markup.italic", Color::Reset, Modifier::ITALIC),
        ("markup.raw", Color::Yellow, plain),
        ("markup.underline.link", Color::Cyan, plain),
        ("punctuation.definition.list_item", Color::Blue, plain),
        ("entity.name.tag", Color::Magenta, plain),
        ("entity.name.function", Color::Blue, plain),
        ("keyword", Color::Magenta, plain),
        ("storage", Color::Magenta, plain),
        ("string.quoted", Color::Yellow, plain),
        ("constant.numeric", Color::Cyan, plain),
        ("comment", Color::Reset, Modifier::DIM),
    ];
    palette
        .into_iter()
        .filter_map(|(scope, colour, modifier)| Some((Scope::new(scope).ok()?, colour, modifier)))
        .collect()
});

/// The language of each line: a note's header is YAML, and its code blocks say what they are.
pub fn languages(name: &str, text: &str) -> Vec<Rc<str>> {
    let (own, yaml): (Rc<str>, Rc<str>) = (name.rsplit('.').next().unwrap_or_default().into(), "yaml".into());
    let note = Note::new(NotePath::known("note.md"), if is_markdown(name) { text } else { "" });
    let has_fences = note.text.contains("```") || note.text.contains("~~~");
    let language =
        |(span, line): (Span, &str)| match has_fences.then(|| note.outline().code_block_at(span.start)).flatten() {
            _ if span.start < note.body_start() => yaml.clone(),
            Some(block) if !line.trim_start().starts_with(['`', '~']) => block.language.as_str().into(),
            _ => own.clone(),
        };
    text::lines(text).map(language).collect()
}

pub fn colours(language: &str, line: &str) -> Colours {
    let Some(syntax) = SYNTAXES.find_syntax_by_token(language).filter(|_| !language.is_empty() && !line.is_empty())
    else {
        return Vec::new();
    };
    // On its own an indented line would be taken for code.
    let start = line.len() - line.trim_start().len();
    let parsed = &line[start..line.floor_char_boundary(LONGEST).max(start)];
    let steps = ParseState::new(syntax).parse_line(parsed, &SYNTAXES).unwrap_or_default();
    let (mut stack, mut colours) = (ScopeStack::new(), Vec::new());
    let ends = steps.iter().skip(1).map(|(at, _)| *at).chain([parsed.len()]);
    for ((from, step), to) in steps.iter().zip(ends) {
        let _ = stack.apply(step);
        let innermost = stack
            .as_slice()
            .iter()
            .rev()
            .find_map(|scope| PALETTE.iter().find(|(known, ..)| known.is_prefix_of(*scope)));
        colours.extend(
            innermost
                .filter(|_| *from < to)
                .map(|(_, colour, modifier)| (start + from..start + to, *colour, *modifier)),
        );
    }
    colours
}
