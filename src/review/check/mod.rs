//! The check stage: everything that finds defects without a model.

mod external;
mod markers;
mod rules;
mod secrets;

pub use self::external::ExternalFindings;
pub use self::markers::{apply, committed_versions, unverified};
pub use self::rules::{check, load, record, silence};
pub use self::secrets::{Searched, Unshown, masker, masker_before_search, unshown_in_patch};
