//! What a client runs without being asked: `!` commands, hooks, servers, monitors and the like.

mod collect;
mod command;
mod inline;

pub use self::command::{AutomaticCommand, CommandTrigger};
