//! The one Markdown scanner. It reads a text in either of two ways.
//!
//! [`Markdown`] parses a whole text into blocks, as a renderer would. It serves those who must know
//! what a page shows and what it hides.
//!
//! The rest serves those who go through a text line by line, and must cope with Markdown that its
//! author got slightly wrong. [`Fences`] and [`code_spans`] tell code from prose. Like `Markdown`,
//! they rest on `pulldown-cmark`. Headings, list items and table cells are cut from the line as it
//! was typed, because a CommonMark parser would drop a malformed one, and unescape the others.

mod blocks;
mod fences;
mod lines;
mod parse;
mod spans;
mod tables;

pub use self::blocks::{Block, BlockKind, LinkKind, Markdown};
pub use self::fences::{FenceLine, Fences, Fencing};
pub use self::lines::{HashHeading, ListItem, underline_level};
pub use self::spans::{code_spans, is_code_span, unwrap_code_span, without_code_spans};
pub use self::tables::{is_delimiter_row, row_cells, split_at_bars, unescape_bars};
