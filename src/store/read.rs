//! Reading files that anyone may have written, without hanging or running out of memory.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use crate::note::text::BOM;

const LARGEST_NOTE: u64 = 4 << 20;
const LARGEST_RECORD: u64 = 512 << 20;

/// The bytes of a regular file. A symlink, a FIFO or a device is refused before it is opened.
pub fn read_bytes(file: &Path) -> io::Result<Vec<u8>> {
    read_up_to(file, &fs::symlink_metadata(file)?, LARGEST_RECORD)
}

fn read_up_to(file: &Path, metadata: &Metadata, most: u64) -> io::Result<Vec<u8>> {
    if metadata.is_symlink() {
        return Err(io::Error::other("it is a symlink, and those are never followed"));
    } else if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    } else if metadata.len() > most {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", most >> 20)));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(file)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file of note size, if it can be written back byte for byte.
pub fn read_text(file: &Path) -> io::Result<String> {
    read_dated(file).map(|(text, _)| text)
}

/// As [`read_text`], with the time at which the file was last written.
pub(super) fn read_dated(file: &Path) -> io::Result<(String, Option<SystemTime>)> {
    let metadata = fs::symlink_metadata(file)?;
    let bytes = read_up_to(file, &metadata, LARGEST_NOTE)?;
    let has = |byte| memchr::memchr(byte, &bytes).is_some();
    let cause = if is_utf16(&bytes) {
        "it is UTF-16; save it as UTF-8"
    } else if has(0) {
        "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8"
    } else if !has(b'\n') && has(b'\r') {
        "its lines end in a bare carriage return; save it with LF or CRLF"
    } else {
        match String::from_utf8(bytes) {
            Ok(text) => return Ok((text, metadata.modified().ok())),
            Err(_) => "it is not UTF-8 (Latin-1, perhaps); save it as UTF-8",
        }
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, cause))
}

/// Fails if the way from `trusted` down to `file` passes a symlink, which could lead anywhere.
pub fn ensure_no_symlink(trusted: &Path, file: &Path) -> io::Result<()> {
    match file.ancestors().take_while(|step| !trusted.starts_with(step)).find(|step| step.is_symlink()) {
        Some(link) => Err(io::Error::other(format!("{} is a symlink, and those are never followed", link.display()))),
        None => Ok(()),
    }
}

fn is_utf16(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff])
}

/// A JSON file, with or without a BOM.
pub fn json_from<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let bytes = read_bytes(file)?;
    anyhow::ensure!(!is_utf16(&bytes), "it is UTF-16; save it as UTF-8");
    let text = str::from_utf8(&bytes).context("it is not UTF-8; save it as UTF-8")?;
    serde_json::from_str(text.strip_prefix(BOM).unwrap_or(text)).context("it is not the JSON that was expected")
}
