//! The built binary, against real git repositories, stand-in seats and loopback servers.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail by panicking")]

mod agents;
mod backlog;
mod browser;
mod cache;
mod config;
mod context;
mod declared;
mod eval;
mod exchange;
mod files;
mod formats;
mod gitea;
mod gitlab;
mod import;
mod layers;
mod limits;
mod loops;
mod mcp;
mod model;
mod outputs;
mod patches;
mod posting;
mod pr;
mod pulls;
mod released;
mod reports;
mod rounds;
mod rules;
mod scopes;
mod seats;
mod secrets;
mod setup;
mod shipped_skill;
mod skill_reports;
mod skills;
mod staff;
mod store;
mod suggestions;
mod support;
mod tiers;
mod trust;
mod verify;
mod vetting;
mod worktrees;
