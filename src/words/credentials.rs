//! The words with which people introduce a password or a key.
//!
//! None of them proves a secret: the value that follows must look like one too. The plain lists are in lower case.

use super::{WordList, list};

/// They mean a password wherever they stand, also at the end of a longer name such as `PGPASSWORD`. Only ASCII
/// letters match in either case, so others are listed in each.
pub const PASSWORD: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "pass phrase",
    "passcode",
    "sshpass",
    "requirepass",
    "masterauth",
    "storepass",
    "keypass",
    "convertto-securestring",
    "passwort",
    "kennwort",
    "mot de passe",
    "contraseña",
    "CONTRASEÑA",
    "contrasena",
    "senha",
    "wachtwoord",
    "lösenord",
    "passord",
    "adgangskode",
    "salasana",
    "hasło",
    "heslo",
    "jelszó",
    "parola",
    "şifre",
    "Şifre",
    "şifresi",
    "mật khẩu",
    "kata sandi",
    "пароль",
    "Пароль",
    "ПАРОЛЬ",
    "パスワード",
    "密码",
    "密碼",
    "口令",
    "비밀번호",
];

/// They mean a password if they are a word of their own.
pub const SHORT_PASSWORD: &[&str] = &["pw", "pwd", "psk", "mdp"];

/// They mean a password only in a setting or beside an account. Tests pass too.
pub const PASS: &[&str] = &["pass"];

/// They mean any key, and a password only in the name of a variable or beside an account.
pub const KEY_OR_PASS: &[&str] = &["clave"];

/// Before a key, or in a title over it: the key itself is called public. "Public" alone may be said of a site.
pub static PUBLISHED: WordList = list(r"(?i)\b(?:keys?|tokens?|credentials?)\W*(?:\(|is |are )public(?:[,.;:)]|$)");

/// Before a Google key, in its line: it is the one that identifies an app.
pub static FIREBASE: WordList = list(r"(?i)firebase|firestore");

/// In the sentence of a password, or in a title over it: it was made up for tests.
pub static MADE_UP: WordList = list(
    r"(?i)\b(?:dummy|fake|throw-?away|seed(?:ed)?|fixtures?|mock(?:ed)?|test (?:accounts?|users?|logins?))\b|@example\.(?:com|org|net)\b",
);

/// They mean a value that a machine made.
pub const TOKEN: &[&str] =
    &["secret", "token", "apikey", "credential", "credentials", "bearer", "トークン", "密钥", "токен", "Токен"];

/// They may mean such a value if they are a word of their own.
pub const SHORT_TOKEN: &[&str] = &["auth", "authorization", "pat", "sig", "signature", "cookie", "key", "key-data"];

/// Before "key": it opens something, and is no key of a map or a cache.
pub const SECRET_KEY: &[&str] = &[
    "access",
    "account",
    "admin",
    "api",
    "app",
    "application",
    "auth",
    "client",
    "deploy",
    "encryption",
    "hmac",
    "licence",
    "license",
    "master",
    "preshared",
    "private",
    "role",
    "secret",
    "service",
    "shared",
    "signing",
    "storage",
    "subscription",
];

/// Before "key" or "token": anyone may know it.
pub const PUBLIC: &[&str] = &[
    "anon",
    "cache",
    "continuation",
    "csrf",
    "cursor",
    "design",
    "doc",
    "document",
    "fencing",
    "folder",
    "gpg",
    "host",
    "idempotency",
    "next",
    "page",
    "partition",
    "pub",
    "public",
    "publishable",
    "sheet",
    "site",
    "sync",
    "xsrf",
];

/// At the end of a name such as `DB_PASSWORD_PROD`: it still names the value itself, as `_FILE` and `_HASH` do not.
pub const VARIANT: &[&str] =
    &["admin", "base", "dev", "live", "new", "old", "prod", "production", "root", "stage", "staging", "value"];

/// Before "key": it is a password that a person chose.
pub const NETWORK: &[&str] = &["wifi", "wi-fi", "wlan", "wpa", "wpa2", "wpa3"];

/// Between a value and the word for a password that follows it.
pub const BEFORE_LABEL: &[&str] = &[" as the ", " as ", " als "];

/// Shortly before a password: whose it is.
pub static ACCOUNT: WordList = list(r"(?i-u)user|log ?in|account|e-?mail|admin|root|sudo|benutzer|usuario|ssid|wi-?fi");

/// All that stands between a word for a password and its value in a sentence: " for the router is now ".
pub static LEADS_TO_VALUE: WordList = list(concat!(
    r#"^["'`*]*"#,
    // Whose it is.
    r"(?: \([^()\n]*\)| (?:for|of|on|to|at|für|fürs|vom|zum|de|du|del|des|da|do|para|pour|per|voor|för|do|для|от|к)",
    r"(?: [^ \n]*[^ \n.,;:]){1,5}?)??",
    r"(?:\** ?[:=]\**| [-–—→]| ->|(?: (?:is|was|are|ist|lautet|war|est|es|era|é|è|är|er|to|jest|это|has been",
    r"|now|still|just|currently|jetzt|set|reset|changed|rotated))+:?) +",
    r"|^ ?(?:は|是|为|為|는|은)[:：、]? *",
));

/// Between a label and a plain word: the word is an example. Several languages shorten that in their own way.
pub static FOR_INSTANCE: WordList = list(r"(?i-u)\b(?:e\.?g|ex|ej|z\. ?b|example|exemple|exemplo|ejemplo|beispiel)\b");
