//! The check stage: everything that finds defects without a model.

mod external;
mod rules;
mod secrets;
mod settings;
mod stage;

pub use self::secrets::masker_for;
pub use self::stage::{CheckedChange, check};
