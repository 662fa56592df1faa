//! Reading files that anyone may have written, without hanging or running out of memory.
//!
//! Only regular files of a bounded size are opened. Text that could not be written back byte for byte is refused.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use memchr::memchr;
use serde::de::DeserializeOwned;

use crate::note::text::BOM;

pub const MEBIBYTE: u64 = 1 << 20;

/// A larger markdown file is a dump of something, and would take up the whole pass.
pub const LARGEST_NOTE: u64 = 4 * MEBIBYTE;

/// Ledgers and manifests grow far larger than notes. Their limit only keeps a stray file from filling the memory.
const LARGEST_RECORD: u64 = 512 * MEBIBYTE;

/// A file's text, and when it was last written.
pub(super) struct DatedText {
    pub text: String,
    pub modified: Option<SystemTime>,
}

/// The bytes of a regular file. A symlink, a FIFO or a device is refused before it is opened.
pub fn read_bytes(file: &Path) -> io::Result<Vec<u8>> {
    read_up_to(file, &fs::symlink_metadata(file)?, LARGEST_RECORD)
}

fn read_up_to(file: &Path, metadata: &Metadata, most_bytes: u64) -> io::Result<Vec<u8>> {
    if metadata.is_symlink() {
        return Err(io::Error::other("it is a symlink, which is not followed"));
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > most_bytes {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", most_bytes / MEBIBYTE)));
    }
    // The spare byte lets the read find the end of the file without growing the buffer.
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(file)?.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file of note size, if it can be written back byte for byte.
pub fn read_text(file: &Path) -> io::Result<String> {
    Ok(read_dated(file)?.text)
}

/// As [`read_text`], with the time at which the file was last written.
pub(super) fn read_dated(file: &Path) -> io::Result<DatedText> {
    let metadata = fs::symlink_metadata(file)?;
    let bytes = read_up_to(file, &metadata, LARGEST_NOTE)?;
    let text = decode(bytes).map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))?;
    Ok(DatedText { text, modified: metadata.modified().ok() })
}

/// The bytes as text, or what is wrong with them and how to mend it.
fn decode(bytes: Vec<u8>) -> Result<String, &'static str> {
    if is_utf16(&bytes) {
        return Err("it is UTF-16; save it as UTF-8");
    }
    if memchr(0, &bytes).is_some() {
        return Err("it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8");
    }
    if memchr(b'\n', &bytes).is_none() && memchr(b'\r', &bytes).is_some() {
        return Err("its lines end in a bare carriage return; save it with LF or CRLF");
    }
    String::from_utf8(bytes).map_err(|_| "it is not UTF-8 (Latin-1, perhaps); save it as UTF-8")
}

/// Fails if the way from `trusted` down to `file` passes a symlink, which could lead anywhere.
pub fn ensure_no_symlink(trusted: &Path, file: &Path) -> io::Result<()> {
    let mut untrusted_steps = file.ancestors().take_while(|step| !trusted.starts_with(step));
    match untrusted_steps.find(|step| step.is_symlink()) {
        Some(link) => Err(io::Error::other(format!("{} is a symlink, which is not followed", link.display()))),
        None => Ok(()),
    }
}

/// Whether `bytes` start with UTF-16's byte order mark, in either order.
pub fn is_utf16(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff])
}

/// A JSON file, with or without a BOM.
pub fn json_from<T: DeserializeOwned>(file: &Path) -> Result<T> {
    json_in(&read_bytes(file)?)
}

pub fn json_in<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    anyhow::ensure!(!is_utf16(bytes), "it is UTF-16; save it as UTF-8");
    let text = str::from_utf8(bytes).context("it is not UTF-8; save it as UTF-8")?;
    serde_json::from_str(text.strip_prefix(BOM).unwrap_or(text)).context("it is not the JSON that was expected")
}
