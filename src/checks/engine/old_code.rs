//! Runs checks over the code that a change leaves as it was, in the files that it touches.

use std::collections::{BTreeMap, BTreeSet};

use super::change_view::ChangeView;
use super::check::Check;
use super::results::CheckResults;
use super::run::run;
use super::settings::{CheckSettings, CheckSeverity, OverridePolicy};
use crate::code::change::{FileChange, Side};
use crate::code::finding::Finding;

/// Checks each edited file as if all of it were added, and returns what is not among `known`, the
/// results for the change itself. Its findings are marked as predating the change.
pub fn run_on_old_code(
    view: ChangeView,
    catalogue: &[&'static Check],
    levels: BTreeMap<String, CheckSeverity>,
    known: &CheckResults,
) -> CheckResults {
    let files: Vec<FileChange> = view.files.iter().filter_map(as_if_added).collect();
    let whole_files = ChangeView {
        files: &files,
        ..view
    };
    let settings = CheckSettings {
        levels,
        overrides: OverridePolicy::Trust,
        ..CheckSettings::default()
    };
    let mut old = run(whole_files, catalogue, &settings);
    remove_known(&mut old, known);
    for finding in &mut old.findings {
        finding.predates_change = true;
    }
    old
}

/// The head of an edited text file as a new file. `None` if the file is new anyway, or if only some
/// of its text is at hand.
fn as_if_added(file: &FileChange) -> Option<FileChange> {
    let head = file.version(Side::Head)?;
    if head.text().is_none() || !file.is_whole() || file.version(Side::Base).is_none() {
        return None;
    }
    let mut added = FileChange::between(None, Some(head.clone()))?;
    added.class = file.class;
    Some(added)
}

fn remove_known(results: &mut CheckResults, known: &CheckResults) {
    let findings: BTreeSet<_> = known.findings.iter().map(source_and_place).collect();
    results
        .findings
        .retain(|finding| !findings.contains(&source_and_place(finding)));

    let markers: BTreeSet<_> = known
        .overrides
        .iter()
        .map(|marker| (&marker.path, marker.line))
        .collect();
    results
        .overrides
        .retain(|marker| !markers.contains(&(&marker.path, marker.line)));

    let paths_with_gaps: BTreeSet<_> = known.gaps.iter().map(|gap| &gap.path).collect();
    results
        .gaps
        .retain(|gap| !paths_with_gaps.contains(&gap.path));
}

/// A key that is equal for two findings of one check on one line.
fn source_and_place(finding: &Finding) -> (String, String, Option<u32>) {
    let location = &finding.location;
    let line = location.lines().map(|lines| lines.first);
    (finding.source.to_string(), location.path.clone(), line)
}
