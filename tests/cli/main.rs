//! The built binary, against real git repositories, stand-in seats and loopback servers.
#![cfg(unix)]
#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test's helpers fail by panicking"
)]

mod agent_settings;
mod agents;
mod backlog;
mod branches;
mod browser;
mod cache;
mod claims;
mod config;
mod context;
mod cost;
mod declared;
mod disclosures;
mod encodings;
mod eval;
mod exchange;
mod exemptions;
mod files;
mod filters;
mod formats;
mod gitea;
mod gitlab;
mod globs;
mod hooks;
mod import;
mod incomplete;
mod layers;
mod limits;
mod logging;
mod loops;
mod manual;
mod markers;
mod mcp;
mod model;
mod outputs;
mod patches;
mod plans;
mod posting;
mod pr;
mod prove;
mod pulls;
mod released;
mod reports;
mod rounds;
mod rules;
mod scopes;
mod seats;
mod secret_forms;
mod secret_history;
mod secrets;
mod setup;
mod shipped_skill;
mod skill_branches;
mod skill_incomplete;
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
