//! What a seat is shown.

mod annotated_file;
mod background;
mod callers;
mod export;
mod fence;
mod folder;
mod guidance;
mod pack;
mod page;
mod shown;
mod shown_change;
mod survey;

pub use self::annotated_file::FileSlice;
pub use self::background::Background;
pub use self::callers::Callers;
pub use self::fence::fenced;
pub use self::folder::ExportFolder;
pub use self::guidance::{Guidance, is_guide};
pub use self::pack::{Bundle, pack};
pub use self::page::{Page, quoted};
pub use self::shown::{is_withheld, masked, secrecy};
pub use self::shown_change::ShownChange;
pub use self::survey::survey;
