//! Settings, from the strongest source to the weakest: flags, `PROOFMARK_*` variables, the
//! repository's `proofmark.toml`, the user's `config.toml`.

mod layer;
mod models;
mod pinned;
#[cfg(test)]
mod reference;
mod resolved;
mod sources;
mod user;

pub use self::layer::ConfigLayer;
pub use self::models::{Budget, Models};
pub use self::pinned::PinnedSettings;
pub use self::resolved::Config;
pub use self::sources::{ATTRIBUTES_FILE, REPOSITORY_FILE};
pub use self::user::UserSettings;
