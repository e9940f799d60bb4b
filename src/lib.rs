//! Proofmark reviews a change and returns a verdict that can be checked.

mod change;
mod checks;
mod finding;
mod mask;
mod syntax;
mod util;
mod vet;
