//! Chooses and lays out what a seat is shown.
//!
//! A file is laid out with its edits marked (`annotated_file`). A reviewer is shown every edit and
//! some of the code round it (`surroundings`, which goes by `indentation`), in one bundle if that fits
//! its prompt (`pack`). A collector gets an outline and some hunks (`survey`). Reviewers also get the
//! commit messages and the project's guidance (`background`), the uses of what changed (`callers`)
//! and, if they cannot look things up, what it calls (`callees`). An agent, which reads files for
//! itself, gets a masked copy of the code (`export`).

mod annotated_file;
mod background;
mod bounded_rows;
mod callees;
mod callers;
mod excerpt;
mod export;
mod export_folder;
mod fence;
mod guidance;
mod handed_over;
mod indentation;
mod notebook;
mod pack;
mod secrecy;
mod shown_change;
mod signatures;
mod surroundings;
mod survey;

pub use self::background::Background;
pub use self::bounded_rows::BoundedRows;
pub use self::callees::Callees;
pub use self::callers::Callers;
pub use self::excerpt::{Excerpt, Omission};
pub use self::export::BASE_FOLDER;
pub use self::export_folder::ExportFolder;
pub use self::fence::fenced;
pub use self::guidance::{gather_guidance, is_guide};
pub use self::handed_over::HandedOver;
pub use self::notebook::{Notebook, is_notebook};
pub use self::pack::{Bundle, pack};
pub use self::secrecy::{FileSecrecy, is_withheld, masked, withholds};
pub use self::shown_change::ShownChange;
pub use self::surroundings::{
    ContextSize, EDIT_MARGIN, LinesToReread, excerpt_for_citation, excerpts_for_review,
};
pub use self::survey::{outline, survey};
