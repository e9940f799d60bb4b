//! JSON, YAML and TOML as one tree, in which each value knows its line.

mod tree;

pub use self::tree::{Data, DataValue, Malformed};
