//! The checks of how well a skill is written, and of whether a client loads it.

pub mod description;
pub mod examples;
pub mod hedges;
pub mod keys;
pub mod layout;
mod load_reporter;
pub mod loading;
pub mod machine_paths;
mod path_finder;
pub mod portability;
pub mod references;
pub mod siblings;
pub mod testing;
pub mod waste;
