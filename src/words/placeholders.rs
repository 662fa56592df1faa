//! What people write in place of a real path or a real secret.

use super::{WordList, list};

/// In a path: it was made up for an example, or a part of it is left out.
pub static EXAMPLE_PATH: WordList = list(r"(?i-u)(?:^|[/_-])(?:foo|bar|baz|example|my|your|path/to)[/_.-]|\.\.\.");

/// In what may be a password, in lower case: it only shows where the real one goes.
pub const EXAMPLE_SECRET: [&str; 6] = ["example", "your", "changeme", "placeholder", "dummy", "password"];

/// In a secret of any shape, in lower case: someone has already crossed it out.
pub const CROSSED_OUT: &str = "xxxxxx";
