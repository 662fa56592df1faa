//! What people write in place of a real path or a real secret.

use super::{WordList, list};

/// In a path: it was made up for an example, or a part of it is left out.
pub static EXAMPLE_PATH: WordList = list(
    r"(?i-u)(?:^|[/_-])(?:foo|bar|baz|xxx+|example|your|path/to)[/_.-]|(?:^|/)my[/_.-]|(?:^|/)\.\.\.|\.\.\.(?:/|$)",
);

/// Anywhere in a value, in lower case: it is made up, cut short or crossed out. Chance puts none of them in a key.
pub const STAND_IN: &[&str] = &[
    "example",
    "placeholder",
    "changeme",
    "change-me",
    "change_me",
    "changeit",
    "replaceme",
    "redacted",
    "not-a-real",
    "not_a_real",
    "your_",
    "your-",
    "xxxxxx",
    "***",
    "...",
    "…",
    "•",
];

/// As a word of a value, in lower case: the value only shows where the real one goes.
pub const EXAMPLE_WORD: &[&str] = &[
    "your", "dummy", "fake", "mock", "sample", "test", "testing", "testpass", "here", "some", "todo", "invalid",
    "wrong", "replace", "insert", "xxxx", "foobar",
];

/// In a value that is nothing but words: it describes a secret, or is a default for a developer's own computer.
pub const NAMES_A_SECRET: &[&str] =
    &["password", "passwd", "pass", "pwd", "secret", "token", "key", "env", "vault", "local", "dev", "not", "unused"];

/// A value that is made of these alone, with at most a count such as 123, is a default that everyone knows, a type, a
/// state or a technical term.
pub const COMMON_WORD: &[&str] = &[
    // Defaults.
    "abc",
    "admin",
    "app",
    "bar",
    "db",
    "default",
    "demo",
    "dev",
    "development",
    "docker",
    "elastic",
    "foo",
    "grafana",
    "guest",
    "key",
    "keycloak",
    "letmein",
    "local",
    "mariadb",
    "minio",
    "minioadmin",
    "mongo",
    "my",
    "mysql",
    "neo",
    "new",
    "old",
    "pass",
    "passwd",
    "password",
    "postgres",
    "postgresql",
    "pw",
    "pwd",
    "qwerty",
    "rabbitmq",
    "raspberry",
    "redis",
    "root",
    "secret",
    "secure",
    "strong",
    "super",
    "token",
    "ubuntu",
    "user",
    "vagrant",
    "very",
    "xyz",
    // Types and states.
    "blank",
    "boolean",
    "disabled",
    "empty",
    "enabled",
    "encrypted",
    "expired",
    "incorrect",
    "false",
    "hashed",
    "hidden",
    "masked",
    "missing",
    "none",
    "null",
    "optional",
    "plain",
    "prompt",
    "random",
    "required",
    "str",
    "string",
    "text",
    "true",
    "undefined",
    "unset",
    "value",
];

/// The whole of a value, or its start: how a password is kept or measured, and not what it is.
pub static TECHNICAL_TERM: WordList = list(concat!(
    r"(?i-u)^(?:argon2|pbkdf2|bcrypt|scrypt|scram-|sha-?\d|md5|aes-?\d|rsa-?\d|hmac|[hre]s256|ed25519|base(?:32|64)|utf-?\d",
    r"|oauth|fido2|wpa\d|x\.?509|n?varchar|u?int\d|1password|p(?:a|@|%40)ssw0rd\d*!?$|p@ssword\d*!?$|hunter2$|s3cr[e3]t!?$",
    r"|\d+\+?-?(?:char|digit|byte|bit|word|day|hour|min)|v?\d+(?:[.:/-]\d+)+$|\d{4}-\d\d-\d\d)",
));

/// Parts of the keys that manuals, standards and local emulators publish.
pub const PUBLISHED: &[&str] = &[
    "Eby8vdM02xNOcqFl",             // Azure's storage emulator
    "C2y6yDjf5/R+ob0N",             // Azure's Cosmos DB emulator
    "4eC39HqLyjWDarjt",             // Stripe's manual
    "16C7e42F292c6912",             // GitHub's manual
    "eyJzdWIiOiIxMjM0NTY3ODkw",     // jwt.io
    "eyJpc3MiOiJzdXBhYmFzZS1kZW1v", // Supabase's local stack
    "QWxhZGRpbjpvcGVu",             // RFC 7617
    "2YotnFZFEjr1zCsi",             // RFC 6749
    "tGzv3JOkF0XG5Qx2",             // RFC 6749
    "mF_9.B5f-4.1JqM",              // RFC 6750
    "550e8400-e29b-41d4",           // the usual example of a UUID
    "123e4567-e89b-12d3",           // another
];
