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

pub use self::boundary::Boundary;
pub use self::call::Call;
pub use self::component::Scripts;
pub use self::flow::Indexing;
pub use self::highlight::{Highlights, Token};
pub use self::imports::{ImportForm, Imports, Spelling};
pub use self::languages::{Language, SCRIPT_ENDINGS, is_test_path};
pub use self::node::{Node, NodePath};
pub use self::outline::{Definition, DefinitionKind, Outline};
pub use self::search::CodePattern;
pub use self::sharing::{Locals, Threads};
pub use self::spec::{LanguageSpec, ParseErrorTrust, Role, Slot};
pub use self::tree::SyntaxTree;
