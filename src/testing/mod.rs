//! Helpers that unit tests share.

mod scratch;
mod script;

pub use self::scratch::{ScratchRepo, in_clean_process};
pub use self::script::ScriptedReplies;

/// Settings that make a property test quick, and the same on every run.
pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Holds a generated page to its committed copy, or rewrites that under `UPDATE_DOCS`.
pub fn assert_page_is_current(name: &str, page: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page).unwrap();
    }
    let is_current = std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .eq(page.lines());
    assert!(
        is_current,
        "{name} is stale: run `UPDATE_DOCS=1 cargo test`"
    );
}
