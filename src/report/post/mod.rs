//! A review as it is posted on a pull request: its body, its inline comments and their markers.

mod body;
mod draft;
mod marker;

pub use self::body::is_quick_action;
pub use self::marker::PostMarker;
