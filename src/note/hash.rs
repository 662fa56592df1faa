//! Content hashes, and the short ids made from them.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A SHA-256, written `sha256:<hex>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hash([u8; 32]);

impl Hash {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    pub fn hex(&self) -> String {
        let digits = self.0.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
    }

    /// Reads hex of either case, with or without the `sha256:` prefix.
    pub fn parse(written: &str) -> Option<Self> {
        let written = written.trim();
        let hex = written.strip_prefix("sha256:").unwrap_or(written).as_bytes();
        if hex.len() != 64 {
            return None;
        }
        // Without a branch for each digit, since a ledger holds thousands of these.
        let digit = |at: usize| (hex[at] & 15) + 9 * (hex[at] >> 6);
        let is_hex = hex.iter().fold(true, |is_hex, byte| is_hex & byte.is_ascii_hexdigit());
        is_hex.then(|| Self(std::array::from_fn(|at| digit(2 * at) << 4 | digit(2 * at + 1))))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "sha256:{}", self.hex())
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for Hash {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        Self::parse(&written).ok_or_else(|| format!("{written:?} is not a SHA-256"))
    }
}

/// A short id that depends on every part and on their order.
pub fn short_id<S: AsRef<str>>(parts: impl IntoIterator<Item = S>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part.as_ref());
        hasher.update([0]);
    }
    Hash(hasher.finalize().into()).hex()[..10].to_owned()
}
