//! Small helpers that know nothing about reviews.

mod digest;
mod fences;
mod globs;
mod parallel;
mod pattern;
mod words;

pub use digest::{digest, optional_in_key};
pub use fences::{Fences, Fencing};
pub use globs::{FileGlob, PathGlobs, path_globs};
pub use parallel::{into_map_on_cores, map_on_cores, map_on_threads, side_by_side};
pub use pattern::{BytePattern, Pattern};
pub use words::{bytes_in_words, counted, identifier_words, is_listed, shortened, some_of};

/// Settings that make a property test quick, and the same on every run.
#[cfg(test)]
pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Holds a generated page to its committed copy, or rewrites that under `UPDATE_DOCS`.
#[cfg(test)]
pub fn assert_page_is_current(name: &str, page: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap().lines().eq(page.lines());
    assert!(is_current, "{name} is stale: run `UPDATE_DOCS=1 cargo test`");
}
