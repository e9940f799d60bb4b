//! The two sides of a change, and the edits between two texts.
//!
//! The diff is made in process from decoded text, so no git setting or attribute can shape it.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::text::Text;

/// The state before the change, or after it.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Default,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    #[default]
    Head,
    Base,
}

/// A run of old lines replaced by a run of new ones. An empty run starts at the line it precedes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub removed: Range<u32>,
    pub added: Range<u32>,
}

impl Edit {
    /// The lines added (at the head) or removed (at the base).
    pub fn run(&self, side: Side) -> Range<u32> {
        match side {
            Side::Head => self.added.clone(),
            Side::Base => self.removed.clone(),
        }
    }
}

/// The edits that turn `old` into `new`, in order.
pub fn between(old: Option<&Text>, new: Option<&Text>) -> Vec<Edit> {
    let (Some(old), Some(new)) = (old, new) else {
        let edit = Edit {
            removed: all_lines(old),
            added: all_lines(new),
        };
        if edit.removed.is_empty() && edit.added.is_empty() {
            return Vec::new();
        }
        return vec![edit];
    };
    let input = InternedInput::new(old.as_str(), new.as_str());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let from_one = |run: Range<u32>| run.start + 1..run.end + 1;
    diff.hunks()
        .map(|hunk| Edit {
            removed: from_one(hunk.before),
            added: from_one(hunk.after),
        })
        .collect()
}

fn all_lines(text: Option<&Text>) -> Range<u32> {
    1..text.map_or(0, Text::line_count) + 1
}
