//! Runs the checks over what a change leaves as it was in the files that it touches.

use std::collections::BTreeSet;

use super::run::{CheckResults, CheckSettings, CheckSeverity, OverridePolicy, run};
use crate::checks::builtin::{long_file, unused_marker};
use crate::code::change::{Change, FileChange, Repository, Side};
use crate::code::finding::Finding;

/// What `known`, the outcome for the change itself, lacks. Its findings predate the change.
pub fn run_on_old_code(
    change: &Change,
    repository: Option<&dyn Repository>,
    settings: &CheckSettings,
    known: &CheckResults,
) -> CheckResults {
    let as_if_added = |file: &FileChange| {
        let head = file
            .version(Side::Head)
            .filter(|it| it.text().is_some() && file.is_whole())?;
        let mut added = file
            .version(Side::Base)
            .and(FileChange::between(None, Some(head.clone())))?;
        added.class = file.class;
        Some(added)
    };
    let whole = Change {
        files: change.files.iter().filter_map(as_if_added).collect(),
    };
    // These two judge an edit, and every marker here only seems to be new.
    let moot =
        [&long_file::CHECK, &unused_marker::CHECK].map(|it| (it.id.to_owned(), CheckSeverity::Off));
    let levels = settings.levels.clone().into_iter().chain(moot).collect();
    let mut old = run(
        &whole,
        repository,
        &CheckSettings {
            levels,
            overrides: OverridePolicy::Trust,
            ..CheckSettings::default()
        },
    );

    let place = |it: &Finding| {
        (
            it.source.to_string(),
            it.location.path.clone(),
            it.location.lines().map(|it| it.first),
        )
    };
    let places: BTreeSet<_> = known.findings.iter().map(place).collect();
    old.findings
        .retain(|finding| !places.contains(&place(finding)));
    old.findings
        .iter_mut()
        .for_each(|finding| finding.predates_change = true);
    let listed: BTreeSet<_> = known
        .overrides
        .iter()
        .map(|it| (&it.path, it.line))
        .collect();
    old.overrides
        .retain(|it| !listed.contains(&(&it.path, it.line)));
    let gapped: BTreeSet<_> = known.gaps.iter().map(|gap| &gap.path).collect();
    old.gaps.retain(|gap| !gapped.contains(&gap.path));
    old
}
