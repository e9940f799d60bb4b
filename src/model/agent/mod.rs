//! A coding agent's command line as a seat: read-only, and never in the checkout.
//!
//! An agent runs in a masked copy of the code, with its own flags and settings turned against
//! writing, the network and the project's configuration. Only the user's choice of server and login
//! is passed on. The confinement is the agent's own, so it is as good as that agent's obedience to
//! its flags.
//!
//! Each agent implements `AgentCli` in a file of its own, and has a row in `catalog`.

mod catalog;
mod claude;
mod claude_settings;
mod cli;
mod codex;
mod codex_config;
mod environment;
mod events;
mod gemini;
mod launch;
mod opencode;
mod program;
mod seat;
mod user_files;

pub use self::catalog::{AGENTS, Agent};
pub use self::environment::is_on_path;
pub(super) use self::seat::AgentSeat;
