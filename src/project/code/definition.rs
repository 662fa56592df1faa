//! Which name a line of code defines, by the few shapes that most languages share.

/// The name that follows one of these is being declared.
const KEYWORDS: [&str; 29] = [
    "fn",
    "def",
    "defp",
    "defmodule",
    "func",
    "function",
    "fun",
    "sub",
    "class",
    "struct",
    "enum",
    "trait",
    "interface",
    "protocol",
    "record",
    "object",
    "type",
    "typealias",
    "module",
    "mod",
    "model",
    "message",
    "const",
    "let",
    "var",
    "val",
    "define",
    "table",
    "TABLE",
];
/// These may stand before a keyword or a name, and say nothing themselves.
const MODIFIERS: [&str; 32] = [
    "pub",
    "crate",
    "super",
    "export",
    "default",
    "public",
    "private",
    "protected",
    "internal",
    "fileprivate",
    "static",
    "final",
    "abstract",
    "async",
    "override",
    "virtual",
    "readonly",
    "sealed",
    "partial",
    "open",
    "data",
    "unsafe",
    "mut",
    "local",
    "suspend",
    "lazy",
    "CREATE",
    "create",
    "IF",
    "NOT",
    "EXISTS",
    "mutating",
];
/// A line that starts with one of these uses the names in it.
const STATEMENTS: [&str; 20] = [
    "return", "new", "await", "if", "else", "elif", "for", "while", "switch", "match", "case", "throw", "raise",
    "import", "from", "use", "try", "catch", "with", "guard",
];
/// A definition gives its name within this many bytes.
const LONGEST_HEAD: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Definition {
    /// A function, type, variable or table.
    Declaration,
    /// A name before `=` or `:`. It may be a setting of someone else's library.
    Key,
}

/// `code` is a line without its indent.
pub fn defined_in(code: &str) -> Option<(&str, Definition)> {
    let mut rest = without_receiver(&code[..code.floor_char_boundary(LONGEST_HEAD)]);
    let mut is_declared = rest.len() < code.len().min(LONGEST_HEAD) && code.starts_with("func (");
    let mut has_modifier = false;
    let mut types = 0;
    let is_quoted = rest.starts_with(['"', '\'']);
    rest = rest.trim_start_matches(['#', '"', '\'']);
    loop {
        let (word, after) = rest.split_at(rest.find(|c: char| !is_name_character(c)).unwrap_or(rest.len()));
        if word.is_empty() {
            return None;
        }
        let is_followed_by_more =
            after.starts_with([' ', '*', '!']) && !after.trim_start().starts_with(['=', ':', '(']);
        if MODIFIERS.contains(&word) && (is_followed_by_more || matches!(word, "pub" | "crate" | "super")) {
            has_modifier = true;
            rest = after.trim_start_matches([' ', '(', ')']);
        } else if KEYWORDS.contains(&word) && is_followed_by_more {
            is_declared = true;
            rest = after.trim_start_matches([' ', '*', '"', '`']);
        } else if is_declared {
            return Some((word, Definition::Declaration));
        } else if STATEMENTS.contains(&word) || (is_quoted && !after.starts_with(['"', '\''])) {
            // A key in quotes ends with them. In `"Retry: {count}"` the word only opens a message.
            return None;
        } else if let Some(definition) = by_what_follows(code, after, has_modifier, types) {
            // Without a keyword, `Set-Item (…) {` is a call in a shell.
            return (definition == Definition::Key || !word.contains('-')).then_some((word, definition));
        } else {
            types += 1;
            rest = after_type(after)?;
        }
    }
}

/// Whether the line gives `name` a value that is no function, and has no modifier that would show it to be a member.
pub fn is_variable(code: &str, name: &str) -> bool {
    let after_keyword =
        ["let mut ", "let ", "const ", "var ", "val "].iter().find_map(|keyword| code.strip_prefix(keyword));
    let is_assigned =
        || code.strip_prefix(name).is_some_and(|rest| rest.starts_with(" = ") || rest.starts_with(" := "));
    // As in Java's `Object drawer = till.open();`, where a field would have a modifier.
    let follows_its_type = || {
        code.split_once(' ').is_some_and(|(first, rest)| {
            !MODIFIERS.contains(&first) && rest.strip_prefix(name).is_some_and(|rest| rest.starts_with(" = "))
        })
    };
    (after_keyword.is_some() || is_assigned() || follows_its_type())
        && name.contains(char::is_lowercase)
        && !code.contains("=>")
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The rest of a method in Go, after `func (s *Store)`.
fn without_receiver(code: &str) -> &str {
    code.strip_prefix("func (").and_then(|rest| rest.split_once(") ")).map_or(code, |(_, rest)| rest)
}

/// For a word with no keyword before it, but perhaps a modifier and this many `types`. `after` is what follows it.
fn by_what_follows(code: &str, after: &str, has_modifier: bool, types: usize) -> Option<Definition> {
    let next = after.trim_start_matches(['"', '\'', '?']).trim_start();
    let is_marked = has_modifier || types > 0;
    if next.starts_with('(') {
        // A call may open a block too, but then it has an argument that is a function or a text.
        let opens_a_body = code.ends_with('{') && !next.contains("=>") && !next.contains(['"', '\'']);
        return (opens_a_body || has_modifier || (types > 0 && !code.ends_with(';')))
            .then_some(Definition::Declaration);
    }
    // In JSX, `name={…}` only passes a value to someone else's property.
    let is_assigned = next.starts_with(['=', ':']) && !["==", "::", "={"].iter().any(|other| next.starts_with(other));
    if is_marked && (is_assigned || next.starts_with([';', '{'])) {
        return Some(Definition::Declaration);
    }
    is_assigned.then_some(Definition::Key)
}

/// What follows a type such as `List<Row>[]` and its space. `None` if the word before `after` is no type.
fn after_type(after: &str) -> Option<&str> {
    let after = if after.starts_with('<') { after.split_once("> ").map_or(after, |(_, rest)| rest) } else { after };
    let rest = after.trim_start_matches(['[', ']', '?', '*', '&', ' ']);
    rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_is_known_in_many_languages() {
        for code in [
            "pub(crate) async fn water_beds(hour: u8) {",
            "def water_beds(self):",
            "func (g *Garden) water_beds() error {",
            "export default function water_beds() {",
            "export const water_beds = () => {",
            "private static List<Bed> water_beds(int hour)",
            "public int water_beds { get; set; }",
            "async water_beds(hour: number): Promise<void> {",
            "water_beds() {",
            "void water_beds(int hour)",
            "#define water_beds 3",
            "CREATE TABLE IF NOT EXISTS water_beds (",
            "final class water_beds: Base {",
        ] {
            assert_eq!(defined_in(code), Some(("water_beds", Definition::Declaration)), "{code}");
        }
    }

    #[test]
    fn a_key_is_told_from_a_declaration_and_from_a_use() {
        for code in ["water_beds = 3", "\"water_beds\": true,", "water_beds?: number;"] {
            assert_eq!(defined_in(code), Some(("water_beds", Definition::Key)), "{code}");
        }
        for code in ["water_beds();", "return water_beds(3)", "garden.water_beds(3)", "if (water_beds) {", "a::b();"] {
            assert_eq!(defined_in(code), None, "{code}");
        }
    }
}
