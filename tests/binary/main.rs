//! The real binary, on scratch folders. One file for each feature, linked once.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod agent;
mod amending;
mod bad_input;
mod changes;
mod citations;
mod citations_in_doubt;
mod commands;
mod compatibility;
mod conflicts;
mod connections;
mod copies;
mod damage;
mod decisions;
mod discovery;
mod drift;
mod duplicates;
mod history;
mod hooks;
mod hostile_repositories;
mod hunks;
mod ideas;
mod index;
mod instructions;
mod job_control;
mod layers;
mod learned;
mod linked_files;
mod links;
mod managed;
mod memory;
mod merging;
mod model_servers;
mod moves;
mod notes;
mod on_request;
mod other_agents;
mod other_writers;
mod providers;
mod restore;
mod rules;
mod sample;
mod screens;
mod screenshots;
mod secrets;
mod stances;
mod subsets;
#[path = "../support/mod.rs"]
mod support;
mod teams;
mod tidy;
mod walk;
mod walk_daily;
mod wiki;
mod wiki_foreign;
