//! The checks of the skills that a change touches.

mod sides;
mod touched;

pub use self::touched::{DEFECT, UNSAFE, of_change};
