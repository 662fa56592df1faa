//! Dreams that an agent has left where we do not read them. Each gets a hint, so that its work is not missed in silence.

use std::path::{Path, PathBuf};

use crate::interop;
use crate::notebook::dreams::{MANIFEST, Shelf};
use crate::notebook::folders_in;
use crate::store::{Extent, KindName, Problem};
use crate::workspace::OpenStore;

/// What dreamers call the folder of their dreams, and the file that lists what one proposes.
const SHELVES: [&str; 3] = ["proposed", "dreams", ".dreams"];
const LISTS: [&str; 3] = [MANIFEST, "manifest.json", "proposals.json"];

const HINT: &str = "this looks like a dream, and is not read here; have its author hand it in with `dreamwalk propose`";

/// `others` are the folders on our `shelf` that hold no dream of ours.
pub fn hints(open: &OpenStore, shelf: &Shelf, others: &[PathBuf]) -> Vec<Problem> {
    let mut folders = Vec::new();
    if !interop::protocol(open).leaves_dreams_on_our_shelf() {
        folders.extend_from_slice(others);
    }
    for holder in likely_holders(open) {
        for unread in SHELVES.iter().map(|name| holder.join(name)).filter(|unread| *unread != shelf.folder) {
            folders.extend(folders_in(&unread));
            folders.push(unread);
        }
    }
    folders.retain(|folder| LISTS.iter().any(|list| folder.join(list).is_file()));
    folders.iter().map(|folder| Problem::new(folder.display(), HINT)).collect()
}

/// The store, and the folder above a memory store. Beside `ideas/`, a folder of dreams is that store's own.
fn likely_holders(open: &OpenStore) -> impl Iterator<Item = &Path> {
    let root = open.store.root.as_path();
    let above = root.parent().filter(|above| open.store.kind == KindName::Memory && !above.join("ideas").exists());
    (open.store.extent == Extent::Folder).then_some(root).into_iter().chain(above)
}
