//! dreamwalk reviews what AI agents remember.
//!
//! This is the map of its modules. Imports point down it, and no files import each other in a circle. A test reads
//! the map and checks both.
//!
//! ```text
//! properties   seeded tests of the layers below
//! cli          the commands
//! tui          the walk
//! config       the user's own settings
//! review       previewing proposals, deciding on them, and undoing that
//! agent        the user's agent as the dreamer: its brief, its skill, and taking in what it proposes
//! pipeline     one pass over a store: run the rules, ask a model, rank, and write the dream
//! inbox        what waits for a decision, whoever proposed it
//! interop      other tools' protocols: ctx, perk, a wiki's dreamer and Claude Code's lock
//! vet          the reducers and the gate, for a proposal of any origin
//! rules        what is wrong in a store, and how to mend it
//! provider     models, and how to reach them
//! plan         the file changes that a proposal would make now
//! workspace    finding and opening stores
//! kinds        the layout of each kind of store, and the upkeep of its indexes
//! analysis     what the text of notes tells: similarity, lost facts, merges, citations, secrets
//! project      the code and its history, through git
//! notebook     what we keep on disk: dreams, ledger, journal and undo copies
//! dream        proposals, edits and evidence, as plain data
//! store        reading a folder of notes
//! diff         line diffs, and the three-way merge
//! note         one markdown file
//! words        the words that we look for in notes
//! ```

mod agent;
mod analysis;
mod cli;
mod config;
mod diff;
mod dream;
mod inbox;
mod interop;
mod kinds;
mod note;
mod notebook;
mod pipeline;
mod plan;
mod project;
#[cfg(test)]
mod properties;
mod provider;
mod review;
mod rules;
mod store;
mod tui;
mod vet;
mod words;
mod workspace;

pub use cli::run;
