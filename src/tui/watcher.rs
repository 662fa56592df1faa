//! Noticing when a store or a notebook changes on disk.
//!
//! Watching only keeps the screen fresh. Accepting plans again from the disk, so a watch that fails is not reported.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use walkdir::WalkDir;

use super::event::Event;
use crate::review::{Inbox, LoadedStore};
use crate::store::{Extent, Snapshot};

/// Some file systems round a file's time down by this much.
const COARSEST_FILE_TIME: Duration = Duration::from_secs(2);

struct Watch {
    folder: PathBuf,
    mode: RecursiveMode,
}

impl Watch {
    fn has_changed_since(&self, time: SystemTime) -> bool {
        let depth = if self.mode == RecursiveMode::Recursive { usize::MAX } else { 1 };
        let entries = WalkDir::new(&self.folder).max_depth(depth).into_iter().flatten();
        entries.filter_map(|entry| entry.metadata().ok()?.modified().ok()).any(|modified| modified >= time)
    }
}

pub struct Watcher {
    requests: Sender<Vec<Watch>>,
}

impl Watcher {
    /// Setting up watches takes a while in a large store, so it is done on a thread.
    pub fn start(events: Sender<Event>) -> Self {
        let (requests, received) = mpsc::channel();
        let opened = SystemTime::now() - COARSEST_FILE_TIME;
        thread::spawn(move || serve(received, &events, opened));
        Self { requests }
    }

    /// Watches whichever of the inbox's folders are not watched yet.
    pub fn watch(&self, inbox: &Inbox) {
        let watches = inbox.stores.iter().flat_map(|loaded| watches_for(loaded)).collect();
        let _ = self.requests.send(watches);
    }
}

/// The store and its notebook, and the folders in which a notebook or another tool's dream would appear.
fn watches_for(loaded: &LoadedStore) -> Vec<Watch> {
    let root = &loaded.open.store.root;
    let notebook = &loaded.open.notebook.folder;
    let mut watches = vec![Watch { folder: notebook.clone(), mode: RecursiveMode::Recursive }];
    if loaded.open.store.extent == Extent::Folder {
        watches.push(Watch { folder: root.clone(), mode: RecursiveMode::Recursive });
    } else {
        // A whole project is too much to watch, and every build would wake the walk.
        let notes = loaded.open.already_read().into_iter().flat_map(Snapshot::notes);
        let folders = notes.map(|note| root.join(note.path.folder())).chain([root.clone()]);
        watches.extend(folders.map(|folder| Watch { folder, mode: RecursiveMode::NonRecursive }));
    }
    for dream in &loaded.dreams {
        let is_covered = dream.folder.starts_with(root) || dream.folder.starts_with(notebook);
        if !is_covered && let Some(shelf) = dream.folder.parent() {
            watches.push(Watch { folder: shelf.to_owned(), mode: RecursiveMode::Recursive });
        }
    }
    if !notebook.exists()
        && let Some(highest) = root.parent()
    {
        for above in notebook.ancestors().skip(1).take_while(|above| above.starts_with(highest)) {
            watches.push(Watch { folder: above.to_owned(), mode: RecursiveMode::NonRecursive });
        }
    }
    watches
}

/// Sets up the watches that are asked for, until the walk is over.
fn serve(requests: Receiver<Vec<Watch>>, events: &Sender<Event>, opened: SystemTime) {
    let Ok(mut watcher) = watcher_that_sends_to(events.clone()) else { return };
    let mut watched = HashSet::new();
    for watches in requests {
        let mut begun = Vec::new();
        for watch in watches {
            let is_new = watch.folder.is_dir() && watched.insert(watch.folder.clone());
            if is_new && watcher.watch(&watch.folder, watch.mode).is_ok() {
                begun.push(watch);
            }
        }
        // A folder may have changed after it was read, and before its watch began.
        if begun.iter().any(|watch| watch.has_changed_since(opened)) {
            let _ = events.send(Event::DiskChanged);
        }
    }
}

fn watcher_that_sends_to(events: Sender<Event>) -> notify::Result<RecommendedWatcher> {
    let config = notify::Config::default().with_follow_symlinks(false);
    RecommendedWatcher::new(move |event| report_change(event, &events), config)
}

fn report_change(event: notify::Result<notify::Event>, events: &Sender<Event>) {
    let Ok(event) = event else { return };
    if !matches!(event.kind, EventKind::Access(_)) {
        let _ = events.send(Event::DiskChanged);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_reported(folder: PathBuf, opened: SystemTime) -> bool {
        let (requests, received) = mpsc::channel();
        requests.send(vec![Watch { folder, mode: RecursiveMode::Recursive }]).unwrap();
        drop(requests);
        let (sender, events) = mpsc::channel();
        serve(received, &sender, opened);
        matches!(events.try_recv(), Ok(Event::DiskChanged))
    }

    #[test]
    fn a_change_before_the_first_watch_is_reported_only_if_the_walk_was_open() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("note.md"), "New.").unwrap();
        let (now, hour) = (SystemTime::now(), Duration::from_secs(3600));
        assert!(is_reported(folder.path().into(), now - hour));
        assert!(!is_reported(folder.path().into(), now + hour));
    }
}
