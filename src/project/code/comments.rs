//! Telling code from comments, line by line.
//!
//! A block comment is only known if it opens its line, since `/*` elsewhere is as often part of a pattern.

use crate::project::paths::last_part;

const DOCSTRING_MARKS: [&str; 2] = ["\"\"\"", "'''"];

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Slashes,
    Hash,
    Python,
    Dashes,
    /// Markup, which may hold a script.
    Tags,
    Unknown,
}

impl Syntax {
    fn of(path: &str) -> Self {
        match last_part(path).rsplit('.').next().unwrap_or_default() {
            "rs" | "c" | "h" | "cc" | "cpp" | "hpp" | "m" | "mm" | "cs" | "go" | "java" | "kt" | "kts" | "scala"
            | "swift" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "php" | "dart" | "zig" | "css"
            | "scss" | "proto" | "gradle" | "groovy" | "jsonc" | "sol" | "prisma" | "gs" | "mod" => Self::Slashes,
            "sh" | "bash" | "zsh" | "fish" | "ps1" | "rb" | "pl" | "r" | "R" | "ex" | "exs" | "nix" | "tf" | "yml"
            | "yaml" | "toml" | "cmake" | "mk" | "gd" | "jl" | "conf" | "Makefile" | "Dockerfile" | "justfile" => {
                Self::Hash
            }
            "py" | "pyi" => Self::Python,
            "sql" | "lua" | "hs" | "elm" => Self::Dashes,
            "html" | "xml" | "vue" | "svelte" | "astro" | "csproj" | "razor" | "xaml" => Self::Tags,
            _ => Self::Unknown,
        }
    }

    fn line_mark(self) -> Option<&'static str> {
        match self {
            Self::Slashes | Self::Tags => Some("//"),
            Self::Hash | Self::Python => Some("#"),
            Self::Dashes => Some("--"),
            Self::Unknown => None,
        }
    }

    /// How each kind of block comment opens and closes.
    fn blocks(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Slashes | Self::Dashes => &[("/*", "*/"), ("{/*", "*/")],
            Self::Tags => &[("<!--", "-->"), ("/*", "*/")],
            Self::Hash | Self::Python | Self::Unknown => &[],
        }
    }
}

/// Whether the file is named as one of a language whose comments are known.
pub fn has_known_syntax(path: &str) -> bool {
    Syntax::of(path) != Syntax::Unknown
}

/// What a line starts in. A comment and a string each have the mark that ends them.
#[derive(Clone, Copy)]
enum Within {
    Code,
    Comment(&'static str),
    String(&'static str),
}

/// Reads the lines of one file, in order.
#[derive(Clone, Copy)]
pub struct Comments {
    syntax: Syntax,
    within: Within,
    /// In Python, a string that opens a file or a block is its documentation.
    is_block_start: bool,
}

impl Comments {
    pub fn of(path: &str) -> Self {
        Self { syntax: Syntax::of(path), within: Within::Code, is_block_start: true }
    }

    /// The code of a line that is seen without those above it, as in a diff.
    pub fn code_of_lone_line(mut self, line: &str) -> &str {
        let goes_on_with_a_block = !self.syntax.blocks().is_empty() && line.trim_start().starts_with("* ");
        if goes_on_with_a_block { "" } else { self.code_of(line) }
    }

    /// The next line, without its indent and its comment.
    pub fn code_of<'a>(&mut self, line: &'a str) -> &'a str {
        let line = line.trim_ascii();
        match self.within {
            Within::Comment(end) => self.after_comment(line, end),
            Within::String(end) => {
                if line.matches(end).count() % 2 == 1 {
                    self.within = Within::Code;
                }
                line
            }
            Within::Code => match self.block_opened_by(line) {
                Some((rest, end)) => self.after_comment(rest, end),
                None => self.before_comment(line),
            },
        }
    }

    /// The rest of the line, and the mark that will end the comment.
    fn block_opened_by<'a>(&self, line: &'a str) -> Option<(&'a str, &'static str)> {
        if self.syntax == Syntax::Python && self.is_block_start {
            return DOCSTRING_MARKS.into_iter().find_map(|mark| Some((line.strip_prefix(mark)?, mark)));
        }
        self.syntax.blocks().iter().find_map(|(start, end)| Some((line.strip_prefix(start)?, *end)))
    }

    fn after_comment<'a>(&mut self, line: &'a str, end: &'static str) -> &'a str {
        let Some((_, rest)) = line.split_once(end) else {
            self.within = Within::Comment(end);
            return "";
        };
        self.within = Within::Code;
        self.is_block_start = false;
        rest
    }

    fn before_comment<'a>(&mut self, line: &'a str) -> &'a str {
        let comment = self.syntax.line_mark().and_then(|mark| comment_start(line, mark));
        let code = line[..comment.unwrap_or(line.len())].trim_ascii_end();
        if self.syntax == Syntax::Python && !code.is_empty() {
            self.is_block_start = code.ends_with(':');
            if let Some(mark) = DOCSTRING_MARKS.into_iter().find(|mark| code.matches(mark).count() % 2 == 1) {
                self.within = Within::String(mark);
            }
        }
        code
    }
}

/// A mark only starts a comment after a space, and outside quotes.
fn comment_start(line: &str, mark: &str) -> Option<usize> {
    memchr::memchr_iter(mark.as_bytes()[0], line.as_bytes()).take(MOST_MARKS_TRIED).find(|&at| {
        let before = &line[..at];
        let is_quoted = || ['"', '\'', '`'].iter().any(|quote| before.matches(*quote).count() % 2 == 1);
        line[at..].starts_with(mark) && (before.is_empty() || before.ends_with([' ', '\t'])) && !is_quoted()
    })
}

/// Bounds the work on a very long line.
const MOST_MARKS_TRIED: usize = 16;

/// The code of each line of a file. That of a comment is empty, so the lines keep their numbers.
pub fn code_lines<'a>(path: &str, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let mut comments = Comments::of(path);
    text.lines().map(move |line| comments.code_of(line))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn code(path: &str, text: &str) -> String {
        code_lines(path, text).filter(|line| !line.is_empty()).join("|")
    }

    #[test]
    fn comments_are_left_out() {
        assert_eq!(code("a.ts", "// one\n/* two\nthree */\nrun(); // four\n{/* five */}"), "run();|}");
        assert_eq!(code("a.py", "\"\"\"One\ntwo\"\"\"\ndef f():\n    '''three'''\n    go()  # four"), "def f():|go()");
        assert_eq!(code("a.sql", "-- one\nselect 1 -- two"), "select 1");
        assert_eq!(code("a.vue", "<!-- one\ntwo -->\n<Row/>"), "<Row/>");
    }

    #[test]
    fn what_only_looks_like_a_comment_is_code() {
        assert_eq!(code("a.ts", "glob('src/*');\nget('a // b', c);"), "glob('src/*');|get('a // b', c);");
        assert_eq!(code("a.py", "run(\n\"\"\"\n# one\n\"\"\")\ngo()"), "run(|\"\"\"|# one|\"\"\")|go()");
        assert_eq!(code("a.c", "#define ONE 1"), "#define ONE 1");
        assert_eq!(code("a.unknown", "# one"), "# one");
    }
}
