//! The one Markdown scanner, on `pulldown-cmark`.

mod blocks;
mod fences;

pub use self::blocks::{Block, BlockKind, LinkKind, Markdown};
pub use self::fences::{Fences, Fencing};
