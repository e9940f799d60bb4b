//! `--prove`, `--setup` and `apply`.
//!
//! These tests run with `--no-sandbox`, unless `PROOFMARK_TEST_SANDBOX` is set. Those in `confinement`
//! always need bubblewrap.

mod apply;
mod confinement;
mod fixes;
mod outcomes;
mod project;
mod rounds;
mod setup;
mod shown;
