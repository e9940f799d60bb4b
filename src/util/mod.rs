//! Small helpers that know nothing about reviews.

mod digest;
mod parallel;
mod pattern;
mod words;

pub use digest::digest;
pub use parallel::{map_on_cores, map_on_threads};
pub use pattern::Pattern;
pub use words::{counted, identifier_words, shortened, some_of};
