//! The concerns that seats are asked to keep in mind.

use serde::{Deserialize, Serialize};

use super::paths::Role;
use super::shape::Shape;
use super::subject::Subject;
use super::tier::Facts;
use crate::code::change::ChangeKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lens {
    General,
    TechnicalCoverage,
    SilentFailures,
    Types,
    Cleanup,
    Comments,
}

impl Lens {
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// What to look for, in a few words for a prompt.
    pub fn hint(self) -> &'static str {
        self.words()[1]
    }

    pub fn why(self) -> &'static str {
        self.words()[2]
    }

    fn words(self) -> [&'static str; 3] {
        match self {
            Self::General => ["general", "wrong or unsafe behaviour", "always"],
            Self::TechnicalCoverage => [
                "technical-coverage",
                "risky behaviour that no test would catch",
                "code changes",
            ],
            Self::SilentFailures => [
                "silent-failures",
                "failures that pass for success",
                "code changes",
            ],
            Self::Types => [
                "types",
                "types that no longer fit their data",
                "a schema or an API changes",
            ],
            Self::Cleanup => [
                "cleanup",
                "code left unused or doubled",
                "code moves or goes",
            ],
            Self::Comments => ["comments", "docs that the code contradicts", "docs change"],
        }
    }
}

pub fn lenses(facts: &Facts, subjects: &[Subject]) -> Vec<Lens> {
    if facts.is_tiny_and_mechanical() {
        return vec![Lens::General];
    }
    let has = |shape| facts.shapes.contains(&shape);
    let is_deleted_source =
        |it: &Subject| it.role == Role::Source && it.file.kind() == ChangeKind::Deleted;
    let lenses = [
        (Lens::General, true),
        (Lens::TechnicalCoverage, !has(Shape::DocsOnly)),
        (Lens::SilentFailures, !has(Shape::DocsOnly)),
        (Lens::Types, has(Shape::Schema) || has(Shape::ApiContract)),
        (
            Lens::Cleanup,
            has(Shape::Refactor) || subjects.iter().any(is_deleted_source),
        ),
        (
            Lens::Comments,
            subjects.iter().any(|subject| subject.role == Role::Docs),
        ),
    ];
    lenses
        .into_iter()
        .filter_map(|(lens, applies)| applies.then_some(lens))
        .collect()
}
