//! Source code as a tree, in terms that every language shares.
//!
//! Tree-sitter parses a file within a budget of steps. What is known about a language is data, in
//! one file under `languages/`: a table maps its grammar's kinds of node to a [`Role`] and their
//! parts to [`Slot`]s, and word lists name its libraries' calls. Checks see a [`Node`] only in
//! those terms, so tree-sitter's types and a grammar's own names stay in here. Where a patch shows
//! only hunks, each is completed with the brackets or blocks that it cuts through, and parsed by
//! itself.
//!
//! Nothing here knows types, resolves names or expands macros, so a call is known only by how it is
//! spelt. A kind of node that the table does not list is [`Role::Other`]. Searches round a node
//! stop after a fixed number of steps, and can miss what lies further off. In a Vue or Svelte
//! component, only the scripts are parsed.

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
mod node_path;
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
pub use self::node::Node;
pub use self::node_path::NodePath;
pub use self::outline::{Definition, DefinitionKind, Outline};
pub use self::search::CodePattern;
pub use self::sharing::{Locals, Threads};
pub use self::spec::{LanguageSpec, ParseErrorTrust, Role, Slot};
pub use self::tree::SyntaxTree;
