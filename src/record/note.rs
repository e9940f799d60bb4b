//! What a review says besides its findings: notes, and what it could not settle.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::finding::Finding;

/// Something that the review could not settle. Each one lowers the score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unverified {
    pub text: String,
    /// Whether this is why the review is incomplete.
    pub incomplete: bool,
    /// `no-model` or `marker`, for those two kinds of item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
}

/// Something worth knowing that does not count.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub text: String,
    /// One word for what it is about, such as `deferred`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
}

impl Unverified {
    /// The topic of the item that says that only the checks ran.
    pub const NO_MODEL: &str = "no-model";
    /// The topic of an item for a marker that the change adds.
    pub const MARKER: &str = "marker";

    /// An item that leaves the review complete.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            incomplete: false,
            topic: None,
        }
    }

    /// An item with a topic, by which other code can recognise it.
    pub fn about(topic: &str, text: impl Into<String>) -> Self {
        Self {
            topic: Some(topic.into()),
            ..Self::new(text)
        }
    }

    /// An item for something that was asked for and did not happen. It makes the review incomplete.
    pub fn failure(text: impl Into<String>) -> Self {
        Self {
            incomplete: true,
            ..Self::new(text)
        }
    }
}

impl Note {
    /// The topic of a note that says only how deep the review went.
    pub const DEPTH: &str = "depth";
    /// The topic of a seat's question to the Editor of a loop.
    pub const QUESTION: &str = "question";

    /// A note with no topic.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            topic: None,
        }
    }

    /// The note for a defect that does not count because it predates the change.
    pub fn predates(finding: &Finding) -> Self {
        let Finding {
            location,
            title,
            severity,
            ..
        } = finding;
        Self::new(format!(
            "Predates the change, so not counted: {location}: {title} ({}).",
            severity.name()
        ))
    }

    /// The note that tells how to resume a run that a usage limit stopped.
    pub fn resume(command: &str) -> Self {
        Self::new(format!("To resume once the limit resets, run: {command}"))
    }

    /// A note with a topic, which reports show as its label.
    pub fn about(topic: &str, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            topic: Some(topic.into()),
        }
    }
}
