//! Regular expressions written in the source.

use std::ops::Deref;
use std::sync::OnceLock;

use regex::{Regex, bytes};

/// A `static` regular expression, compiled on first use so that a small review pays for few.
#[derive(Debug)]
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    /// Wraps the source of an expression, which must be valid.
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
            compiled: OnceLock::new(),
        }
    }
}

impl Deref for Pattern {
    type Target = Regex;

    #[expect(
        clippy::expect_used,
        reason = "the source is a literal of ours, never input"
    )]
    fn deref(&self) -> &Regex {
        self.compiled
            .get_or_init(|| Regex::new(self.source).expect("a built-in pattern is valid"))
    }
}

/// A [`Pattern`] that searches bytes, which need not be UTF-8.
#[derive(Debug)]
pub struct BytePattern {
    source: &'static str,
    compiled: OnceLock<bytes::Regex>,
}

impl BytePattern {
    /// Wraps the source of an expression, which must be valid.
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
            compiled: OnceLock::new(),
        }
    }
}

impl Deref for BytePattern {
    type Target = bytes::Regex;

    #[expect(
        clippy::expect_used,
        reason = "the source is a literal of ours, never input"
    )]
    fn deref(&self) -> &bytes::Regex {
        let compile = || bytes::Regex::new(self.source).expect("a built-in pattern is valid");
        self.compiled.get_or_init(compile)
    }
}
