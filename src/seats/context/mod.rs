//! Chooses and lays out what a seat is shown.
//!
//! A reviewer reads whole files with the edits marked (`annotated_file`), in bundles that fit its
//! prompt (`pack`). Other seats get an outline and some hunks (`survey`). Both also get the commit
//! messages and the project's guidance (`background`), and the uses of what changed (`callers`).
//! An agent, which reads files for itself, gets a masked copy of the code (`export`).

mod annotated_file;
mod background;
mod bounded_rows;
mod callers;
mod export;
mod export_folder;
mod fence;
mod guidance;
mod pack;
mod secrecy;
mod shown_change;
mod survey;

pub use self::annotated_file::FileSlice;
pub use self::background::Background;
pub use self::bounded_rows::BoundedRows;
pub use self::callers::Callers;
pub use self::export_folder::ExportFolder;
pub use self::fence::fenced;
pub use self::guidance::{Guidance, is_guide};
pub use self::pack::{Bundle, pack};
pub use self::secrecy::{FileSecrecy, is_withheld, masked};
pub use self::shown_change::ShownChange;
pub use self::survey::survey;
