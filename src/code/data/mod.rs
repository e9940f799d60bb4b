//! JSON, YAML and TOML as one tree, in which each value knows its line and a repeated key stays
//! visible.

mod json;
#[cfg(test)]
mod tests;
mod toml;
mod tree;
mod yaml;

pub use self::tree::{Data, DataValue, EntryLine, Malformed};
