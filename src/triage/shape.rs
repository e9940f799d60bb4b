//! The shapes that a change can have.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::mechanical;
use super::paths::{Role, is_ui};
use super::subject::Subject;
use super::vocabulary::Topic;
use crate::code::change::{Change, ChangeKind, Side};

/// The first four hold only when every file has one of them. For the others, one file is enough.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    DocsOnly,
    Rename,
    Formatting,
    PureDeletion,
    Schema,
    ApiContract,
    NewDependency,
    PerformancePath,
    Ui,
    Refactor,
}

impl Shape {
    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn why(self) -> &'static str {
        self.words().1
    }

    pub fn is_mechanical(self) -> bool {
        matches!(
            self,
            Self::DocsOnly | Self::Rename | Self::Formatting | Self::PureDeletion
        )
    }

    /// Whether the shape calls for closer reading. It raises neither the tier nor a severity.
    pub fn escalates(self) -> bool {
        matches!(
            self,
            Self::Schema | Self::ApiContract | Self::NewDependency | Self::PerformancePath
        )
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::DocsOnly => ("docs-only", "only documentation changes"),
            Self::Rename => ("rename", "files move with their text unchanged"),
            Self::Formatting => ("formatting", "only the layout of code changes"),
            Self::PureDeletion => ("pure-deletion", "whole files or definitions are removed"),
            Self::Schema => ("schema", "a migration or a table definition changes"),
            Self::ApiContract => ("api-contract", "an interface definition or a route changes"),
            Self::NewDependency => ("new-dependency", "a manifest gains a package"),
            Self::PerformancePath => ("performance-path", "code that is tuned for speed changes"),
            Self::Ui => ("ui", "a component, template or style sheet changes"),
            Self::Refactor => ("refactor", "much of the changed code only moves"),
        }
    }
}

pub fn shapes(change: &Change, subjects: &[Subject]) -> Vec<Shape> {
    let mut shapes = BTreeSet::new();
    for subject in subjects {
        shapes.extend(subject.hits.iter().filter_map(|hit| match hit.topic {
            Topic::Shape(shape) => Some(shape),
            Topic::Surface(_) => None,
        }));
        if subject.dependencies.as_ref().is_some_and(|it| it.has_new) {
            shapes.insert(Shape::NewDependency);
        }
        if is_ui(subject.path()) && subject.role != Role::Test {
            shapes.insert(Shape::Ui);
        }
    }
    match mechanical::shapes(change) {
        Some(mechanical) => shapes.extend(mechanical),
        None => shapes.extend(is_refactor(subjects).then_some(Shape::Refactor)),
    }
    shapes.into_iter().collect()
}

/// Whether most removed lines of source come back, and are a fair part of what is added.
fn is_refactor(subjects: &[Subject]) -> bool {
    const SAMPLE: usize = 2000;
    let sources = || {
        subjects
            .iter()
            .filter(|it| it.role == Role::Source)
            .map(|it| it.file)
    };
    let lines = |side| {
        let changed = sources().filter_map(move |file| Some((file, file.text(side)?)));
        let changed = changed.flat_map(move |(file, text)| {
            file.changed_lines(side)
                .map(|at| text.line(at).trim_ascii())
        });
        changed
            .filter(|line| line.len() > 8)
            .take(SAMPLE)
            .collect::<HashSet<&str>>()
    };
    let (removed, added) = (lines(Side::Base), lines(Side::Head));
    let moved = removed.intersection(&added).count();
    let renamed = sources()
        .filter(|file| file.kind() == ChangeKind::Renamed)
        .count();
    (moved >= 8 && moved * 2 > removed.len() && moved * 3 > added.len())
        || renamed * 2 > sources().count()
}
