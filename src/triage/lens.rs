//! The concerns that seats are asked to keep in mind.

use serde::{Deserialize, Serialize};

use super::facts::ChangeFacts;
use super::file::AuthoredFile;
use super::paths::FileRole;
use super::shape::ChangeShape;
use crate::code::change::ChangeKind;

/// One concern for a seat to keep in mind. Its words for the prompt are in `seats::prompts`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Lens {
    General,
    TechnicalCoverage,
    SilentFailures,
    Types,
    Cleanup,
    Comments,
}

impl Lens {
    /// When the lens applies, in words for the user.
    pub(super) fn why(self) -> &'static str {
        match self {
            Self::General => "always",
            Self::TechnicalCoverage | Self::SilentFailures => "code changes",
            Self::Types => "a schema or an API changes",
            Self::Cleanup => "code moves or goes",
            Self::Comments => "docs change",
        }
    }
}

/// The lenses that apply to a change.
pub fn lenses(facts: &ChangeFacts, files: &[AuthoredFile]) -> Vec<Lens> {
    let mut lenses = vec![Lens::General];
    if facts.is_tiny_and_mechanical() {
        return lenses;
    }
    let has = |shape| facts.shapes.contains(&shape);
    if !has(ChangeShape::DocsOnly) {
        lenses.extend([Lens::TechnicalCoverage, Lens::SilentFailures]);
    }
    if has(ChangeShape::Schema) || has(ChangeShape::ApiContract) {
        lenses.push(Lens::Types);
    }
    if has(ChangeShape::Refactor) || files.iter().any(is_deleted_source) {
        lenses.push(Lens::Cleanup);
    }
    if files.iter().any(|file| file.role == FileRole::Docs) {
        lenses.push(Lens::Comments);
    }
    lenses
}

fn is_deleted_source(file: &AuthoredFile) -> bool {
    file.role == FileRole::Source && file.change.kind() == ChangeKind::Deleted
}
