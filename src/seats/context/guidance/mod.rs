//! The documents that a project keeps for its reviewers, and which changed files each is about.
//!
//! `guides` knows the files that teams write for Proofmark and for other reviewers, `includes` the
//! pages that those pull in, and `specs` the designs that mention a changed file. `gather` reads them.

mod document;
mod gather;
mod guides;
mod includes;
mod specs;
#[cfg(test)]
mod tests;

pub use self::document::Guidance;
pub use self::gather::gather_guidance;
pub use self::guides::is_guide;
#[cfg(test)]
pub use self::tests::guidance_among;
