//! Runs checks over a change, from its files to its findings.

use std::collections::BTreeSet;

use super::change_view::ChangeView;
use super::check::Check;
use super::located_hit::LocatedHit;
use super::per_file::{FileChecker, FileHits};
use super::results::CheckResults;
use super::settings::CheckSettings;
use super::silencing::Silencer;
use super::{cross_file, novelty, test_modules};
use crate::code::change::Side;
use crate::code::parallel::side_by_side;

/// Runs the checks of `catalogue` that are turned on, and returns their findings in the order of
/// files and lines. Checks of skills are left to [`run_on_skills`](super::run_on_skills).
pub fn run(
    view: ChangeView,
    catalogue: &[&'static Check],
    settings: &CheckSettings,
) -> CheckResults {
    let mut checks = catalogue.to_vec();
    checks.retain(|check| settings.is_on(check.id));

    // Check the head. The checks of the whole change mostly wait for git, so they get a thread.
    let (mut head, mut cross_file) = side_by_side(
        || check_head(view, &checks, catalogue),
        || cross_file::run(view, &checks),
    );
    let head_hits: Vec<LocatedHit> = head
        .files
        .iter_mut()
        .flat_map(|file| file.hits.drain(..))
        .collect();

    // Look for the same hits at the base, with only the checks that found something.
    checks.retain(|check| head_hits.iter().any(|hit| hit.check.id == check.id));
    let base_checker = FileChecker {
        files: view.files,
        side: Side::Base,
        checks: &checks,
        catalogue,
        test_modules: &head.test_modules,
    };
    let base_hits: Vec<LocatedHit> = base_checker
        .check(&novelty::possible_origins(view.files, &head_hits))
        .into_iter()
        .flat_map(|file| file.hits)
        .collect();
    let are_old = novelty::are_old(view.files, &head_hits, &base_hits);

    // In each file, make findings of the new hits that no marker silences.
    let mut results = CheckResults::default();
    let mut dated_hits = head_hits.into_iter().zip(are_old).peekable();
    for (index, (file, checked)) in view.files.iter().zip(head.files).enumerate() {
        let mut silencer = Silencer::new(&file.path, checked.markers, settings);
        while let Some((hit, is_old)) = dated_hits.next_if(|(hit, _)| hit.file == index) {
            if is_old {
                silencer.add_old(&hit);
            } else {
                silencer.add_new(hit);
            }
        }
        for hit in cross_file.take_hits_in(file, index) {
            silencer.add_new(hit);
        }
        results.extend(silencer.finish(catalogue));
        results.gaps.extend(checked.gaps);
    }

    // Add what the change breaks in other files.
    results.extend(cross_file.into_results(view.files, settings));
    results
        .findings
        .sort_by(|one, other| one.location.cmp(&other.location));
    results
}

/// What the checks found at the head of each changed file.
struct HeadHits {
    /// One entry for each changed file, in order.
    files: Vec<FileHits>,
    /// The indexes of the files that turned out to be Rust test modules.
    test_modules: BTreeSet<usize>,
}

/// Checks the head of every file.
///
/// Telling whether a file is a test module takes a look at the repository. So that is asked only
/// of the files with a hit, and those that are test modules are checked again as test code.
fn check_head(
    view: ChangeView,
    checks: &[&'static Check],
    catalogue: &[&'static Check],
) -> HeadHits {
    let checker = FileChecker {
        files: view.files,
        side: Side::Head,
        checks,
        catalogue,
        test_modules: &BTreeSet::new(),
    };
    let all: Vec<usize> = (0..view.files.len()).collect();
    let mut files = checker.check(&all);

    let with_hits = all.into_iter().filter(|&index| files[index].has_hits());
    let test_modules = test_modules::among(view, with_hits);
    let checker = FileChecker {
        test_modules: &test_modules,
        ..checker
    };
    let indexes: Vec<usize> = test_modules.iter().copied().collect();
    for (&index, hits) in indexes.iter().zip(checker.check(&indexes)) {
        let path = &view.files[index].path;
        tracing::debug!(path, "checked as test code, since only tests compile it");
        files[index] = hits;
    }
    HeadHits {
        files,
        test_modules,
    }
}
