//! What a seat is shown.

mod background;
mod callers;
mod export;
mod fence;
mod folder;
mod guidance;
mod listing;
mod pack;
mod page;
mod shown;
mod survey;
mod toolbox;
mod tools;

pub use background::Background;
pub use callers::Callers;
pub use fence::fenced;
pub use folder::Folder;
pub use guidance::{Guidance, is_guide};
pub use listing::{Listing, Piece};
pub use pack::{Bundle, pack};
pub use shown::{is_withheld, masked};
pub use survey::survey;
pub use toolbox::Toolbox;
pub use tools::tool_list;
