//! The record of what the reviewer last saw of a store.
//!
//! It is one line of JSON that lists the notes, and then their texts end to end. So asking what has changed reads only
//! the texts of the notes that have. Like the baseline, it is as of one length of the ledger.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::files::{Notebook, VersionOnly};
use super::ledger::GitMoment;
use crate::dream::{FORMAT, ensure_known};
use crate::note::NotePath;
use crate::store::Stamp;

const FILE: &str = "seen.txt";

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u32,
    ledger_length: usize,
    moment: Option<GitMoment>,
    /// In the order of their texts.
    notes: Vec<Listed>,
}

/// A note's path, its stamp if it was then as it was seen, and the length of its text.
#[derive(Serialize, Deserialize)]
struct Listed(NotePath, Option<Stamp>, u64);

/// Where a text lies in the file.
#[derive(Clone, Copy)]
pub struct Place {
    pub stamp: Option<Stamp>,
    start: u64,
    length: u64,
}

pub struct Record {
    pub ledger_length: usize,
    pub moment: Option<GitMoment>,
    pub notes: BTreeMap<NotePath, Place>,
    path: PathBuf,
    /// It stays open, so that a record which is replaced meanwhile is still read whole.
    file: File,
}

impl Record {
    pub fn exists(notebook: &Notebook) -> bool {
        notebook.file(FILE).is_ok_and(|file| file.is_file())
    }

    /// `None` before the first look.
    pub fn read(notebook: &Notebook) -> Result<Option<Self>> {
        let path = notebook.file(FILE)?;
        if !path.is_file() {
            return Ok(None);
        }
        let cannot = format!("cannot read {}; move it away to start from what the notes say now", path.display());
        Self::open(path).map(Some).context(cannot)
    }

    fn open(path: PathBuf) -> Result<Self> {
        let file = File::open(&path)?;
        let mut first_line = String::new();
        BufReader::new(&file).read_line(&mut first_line)?;
        let contents = serde_json::from_str::<Contents>(&first_line);
        let version = match &contents {
            Ok(contents) => contents.version,
            Err(_) => serde_json::from_str::<VersionOnly>(&first_line)?.version,
        };
        ensure_known(version)?;
        let Contents { ledger_length, moment, notes: listed, .. } = contents?;
        let mut end = first_line.len() as u64;
        let mut notes = Vec::new();
        for Listed(path, stamp, length) in listed {
            notes.push((path, Place { stamp, start: end, length }));
            end = end.saturating_add(length);
        }
        ensure!(end == file.metadata()?.len(), "it is not as long as it says");
        Ok(Self { ledger_length, moment, notes: notes.into_iter().collect(), path, file })
    }

    /// `None` if the reviewer has not seen such a note.
    pub fn text(&self, path: &NotePath) -> Result<Option<String>> {
        let Some(place) = self.notes.get(path) else { return Ok(None) };
        let mut text = String::new();
        let mut file = &self.file;
        file.seek(SeekFrom::Start(place.start))?;
        file.take(place.length)
            .read_to_string(&mut text)
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        Ok(Some(text))
    }

    /// Call this with the lock held. A note has a stamp only if its file then held what was seen.
    pub fn write(
        notebook: &Notebook,
        ledger_length: usize,
        moment: Option<GitMoment>,
        notes: &BTreeMap<NotePath, (Option<Stamp>, String)>,
    ) -> Result<()> {
        let listed = notes.iter().map(|(path, (stamp, text))| Listed(path.clone(), *stamp, text.len() as u64));
        let mut whole =
            serde_json::to_string(&Contents { version: FORMAT, ledger_length, moment, notes: listed.collect() })?;
        whole.push('\n');
        whole.extend(notes.values().map(|(_, text)| text.as_str()));
        notebook.write_bytes(FILE, whole.as_bytes())
    }
}
