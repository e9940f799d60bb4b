//! Runs the checks that see the whole change and the repository round it.

use std::collections::BTreeMap;

use super::check::{Check, Hit, Method};
use super::gap::{GapKind, Problem, contained};
use super::source::is_in_reach;
use crate::code::change::{FileChange, Repository, Version};
use crate::code::finding::Gate;
use crate::code::syntax::is_test_path;
use crate::code::text::Text;

/// What such a check is shown.
#[derive(Clone, Copy)]
pub struct ChangeView<'a> {
    /// Sorted by path.
    pub files: &'a [FileChange],
    /// `None` for a patch.
    pub repository: Option<&'a dyn Repository>,
}

/// What it found. It reports only what the change brings in or causes: nothing is paired with the
/// base afterwards. Files of the change are given by index.
#[derive(Debug, Default)]
pub struct CrossFileHits {
    /// Hits at the head of changed files.
    pub hits: Vec<(usize, Hit)>,
    pub bystanders: Vec<AffectedFile>,
    /// What could not be looked at, with the file that called for it.
    pub problems: Vec<(usize, String)>,
}

/// A file outside the change, which the change breaks.
#[derive(Debug)]
pub struct AffectedFile {
    pub file: FileChange,
    /// Each with the changed file that causes it, which its finding cites.
    pub hits: Vec<(usize, Hit)>,
}

/// What all such checks found, by the changed file that it concerns.
#[derive(Default)]
pub(super) struct Surveyed {
    pub hits: BTreeMap<usize, Vec<(&'static Check, Hit)>>,
    pub bystanders: Vec<(&'static Check, AffectedFile)>,
    pub problems: Vec<(usize, Problem)>,
}

impl AffectedFile {
    pub fn new(path: &str, text: Text) -> Option<Self> {
        let head = Version::text_file(path, text);
        Some(Self {
            file: FileChange::with_edits(None, Some(head), Vec::new())?,
            hits: Vec::new(),
        })
    }
}

pub(super) fn survey(scene: ChangeView, checks: &[&'static Check]) -> Surveyed {
    let mut all = Surveyed::default();
    for &check in checks {
        let Method::Change(look) = check.method else {
            continue;
        };
        let survey = contained(check.id, || look(scene)).unwrap_or_else(|problem| {
            all.problems.push((0, problem));
            CrossFileHits::default()
        });
        let is_read = |&(index, _): &(usize, Hit)| {
            scene
                .files
                .get(index)
                .is_some_and(|file| is_in_reach(file, check.reach, || is_test_path(&file.path)))
        };
        for (index, hit) in survey.hits.into_iter().filter(is_read) {
            all.hits.entry(index).or_default().push((check, hit));
        }
        for mut bystander in survey.bystanders {
            bystander.hits.retain(is_read);
            all.bystanders.push((check, bystander));
        }
        let kind = if check.gate == Some(Gate::G5) {
            GapKind::SearchNotRun
        } else {
            GapKind::Partial
        };
        let problems = survey.problems.into_iter();
        all.problems
            .extend(problems.map(|(index, reason)| (index, (kind, reason))));
    }
    all
}
