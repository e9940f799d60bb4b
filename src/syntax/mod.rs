//! Source code as a tree, in terms that every language shares.
//!
//! What is known about a language is data, in one file under `languages/`. Checks see a [`Node`]
//! by its [`Role`] and [`Slot`]s; tree-sitter's types and a grammar's own names stay in here.

mod boundary;
mod call;
pub mod commands;
mod component;
mod flow;
mod highlight;
mod hunk;
mod imports;
mod languages;
mod node;
mod outline;
mod parse;
mod preamble;
mod search;
mod sharing;
mod signature;
mod skim;
mod spec;
mod tree;
mod words;

pub use boundary::Boundary;
pub use call::Call;
pub use component::Scripts;
pub use flow::{Flow, Indexing};
pub use highlight::{Highlights, Token};
pub use imports::{ImportForm, Imports, Spelling};
pub use languages::{Language, SCRIPT_ENDINGS, is_test_path};
pub use node::{Node, Place};
pub use outline::{Definition, DefinitionKind, Outline};
pub use search::CodePattern;
pub use sharing::{Locals, Sharing, Threads};
pub use spec::{Role, Slot, Spec, Trust};
pub use tree::Tree;
pub use words::{Words, words_of};
