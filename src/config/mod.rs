//! Settings, from the strongest source to the weakest: flags, `PROOFMARK_*` variables, the
//! repository's `proofmark.toml`, the user's `config.toml`.
//!
//! Each source is read into a [`ConfigLayer`], in which every setting is optional. [`UserSettings`]
//! puts the layers in order, and resolves them to a [`Config`].

mod budget;
mod layer;
mod models;
mod pinned;
#[cfg(test)]
mod reference;
mod resolved;
mod sources;
mod user;

pub use self::budget::Budget;
pub use self::layer::ConfigLayer;
pub use self::models::Models;
pub use self::pinned::PinnedSettings;
pub use self::resolved::Config;
pub use self::sources::{ATTRIBUTES_FILE, REPOSITORY_FILE};
pub use self::user::UserSettings;
