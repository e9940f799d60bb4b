//! Who looked at each file of the change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::code::change::ChangeKind;

/// One path of the change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileRecord {
    pub path: String,
    pub old_path: Option<String>,
    pub change: ChangeKind,
    pub added: usize,
    pub removed: usize,
    #[serde(flatten)]
    pub coverage: Coverage,
    /// How much of the file a seat was shown. It is absent if no seat read the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extent: Option<Extent>,
}

/// How much of a file a seat was shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    /// Every line.
    Whole,
    /// The edits, and some of the code round them.
    Changes,
}

/// Who looked at a file. Whatever falls short carries its reason.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "CoverageFields", try_from = "CoverageFields")]
pub enum Coverage {
    /// By a seat, which read every changed line in its context.
    Read,
    /// By the checks alone.
    Checked,
    Partial(String),
    Skipped(String),
}

/// A [`Coverage`] without its reason, for counting and grouping files.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum CoverageKind {
    Read,
    Checked,
    Partial,
    Skipped,
}

// A coverage as the two keys that the record has for it.
#[derive(Serialize, Deserialize, JsonSchema)]
struct CoverageFields {
    coverage: String,
    reason: Option<String>,
}

impl Coverage {
    /// The coverage without its reason.
    pub fn kind(&self) -> CoverageKind {
        match self {
            Self::Read => CoverageKind::Read,
            Self::Checked => CoverageKind::Checked,
            Self::Partial(_) => CoverageKind::Partial,
            Self::Skipped(_) => CoverageKind::Skipped,
        }
    }

    /// The kind of coverage, as records and reports spell it.
    pub fn name(&self) -> &'static str {
        self.kind().into()
    }

    /// Why the file was read only in part, or skipped.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Read | Self::Checked => None,
            Self::Partial(reason) | Self::Skipped(reason) => Some(reason),
        }
    }
}

impl From<Coverage> for CoverageFields {
    fn from(coverage: Coverage) -> Self {
        Self {
            coverage: coverage.name().into(),
            reason: coverage.reason().map(Into::into),
        }
    }
}

impl TryFrom<CoverageFields> for Coverage {
    type Error = String;

    fn try_from(fields: CoverageFields) -> Result<Self, String> {
        match (fields.coverage.as_str(), fields.reason) {
            ("read", _) => Ok(Self::Read),
            ("checked", _) => Ok(Self::Checked),
            ("partial", Some(reason)) => Ok(Self::Partial(reason)),
            ("skipped", Some(reason)) => Ok(Self::Skipped(reason)),
            (other, _) => Err(format!(
                "coverage `{other}` is unknown, or lacks its reason"
            )),
        }
    }
}
