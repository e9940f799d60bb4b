//! A review as it is posted on a pull request, and what the record keeps of that.

mod draft;
mod marker;

pub use self::draft::is_quick_action;
pub use self::marker::PostMarker;
