//! Content hashes, and the short ids made from them.
//!
//! Both are stored in ledgers and dreams, so the same input must give the same spelling in every version.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The hex digits of a short id: few enough to type, and enough that two ids in one store do not collide.
const SHORT_ID_LENGTH: usize = 10;

const HASH_BYTES: usize = 32;

/// A SHA-256, written `sha256:<hex>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hash([u8; HASH_BYTES]);

impl Hash {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    pub fn hex(&self) -> String {
        let digits = self.0.iter().flat_map(|byte| [byte >> 4, byte & 0x0f]);
        digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
    }

    /// Reads hex of either case, with or without the `sha256:` prefix.
    pub fn parse(written: &str) -> Option<Self> {
        let written = written.trim();
        let hex = written.strip_prefix("sha256:").unwrap_or(written).as_bytes();
        if hex.len() != 2 * HASH_BYTES {
            return None;
        }
        // A ledger holds thousands of hashes, so neither the check nor the decoding branches on each digit.
        let is_hex = hex.iter().fold(true, |is_hex, byte| is_hex & byte.is_ascii_hexdigit());
        if !is_hex {
            return None;
        }
        let bytes = std::array::from_fn(|at| (digit_value(hex[2 * at]) << 4) | digit_value(hex[2 * at + 1]));
        Some(Self(bytes))
    }
}

/// The value of an ASCII hex digit. The low four bits of `0` to `9` are their values. Those of a letter are nine
/// less than its value, and only a letter has the seventh bit set.
fn digit_value(digit: u8) -> u8 {
    (digit & 0x0f) + 9 * (digit >> 6)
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
        // The separator keeps "ab", "c" apart from "a", "bc".
        hasher.update([0]);
    }
    Hash(hasher.finalize().into()).hex()[..SHORT_ID_LENGTH].to_owned()
}
