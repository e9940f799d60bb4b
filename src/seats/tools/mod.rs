//! The tools with which a seat looks things up in the repository.
//!
//! `dispatch` lists the tools and answers a call, `read` and `search` implement them, and `toolbox`
//! is their only way to the code.
//!
//! No answer repeats an argument that the repository does not hold: masked on its way back, it
//! would confirm a guess at a secret.

mod arguments;
mod base_tree;
mod dispatch;
mod query;
mod read;
mod search;
#[cfg(test)]
mod tests;
mod toolbox;

pub use self::dispatch::tool_list;
pub use self::query::{NeedleFit, SearchHit, TextQuery, is_within};
pub use self::toolbox::Toolbox;
