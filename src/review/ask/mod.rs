//! The ask stage: seats read the change and make claims. Their prompts are in `seats::prompts`.

mod material;
mod results;
mod stage;
mod tasks;

pub use self::material::SeatMaterial;
pub use self::results::SeatResults;
pub use self::stage::{ask, dry_run};
