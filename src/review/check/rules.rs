//! Runs the built-in checks and the repository's own rules, and applies its Leave-alone rows.

use std::collections::HashSet;

use crate::checks::{self, CheckResults, CheckSettings, Rules};
use crate::code::error::Result;
use crate::code::finding::Finding;
use crate::code::parallel::side_by_side;
use crate::record::{Contract, Rejected};
use crate::review::load::PinnedChange;

/// Runs the built-in checks, and the rows of the rules that need no model. Under the `rules` contract
/// they cover the old code of the changed files too.
pub(super) fn run_checks_and_rows(
    pinned: &PinnedChange,
    settings: &CheckSettings,
) -> Result<CheckResults> {
    let change = &pinned.change;
    let repository = pinned.repository();
    // Looking for skills mostly waits for git.
    let (mut results, of_skills) = side_by_side(
        || checks::run(change, repository, settings),
        || checks::run_on_skills(change, repository, settings),
    );
    let mut of_rows = checks::run_rows(change, &pinned.rules, settings);
    if pinned.config.contract == Contract::Rules {
        let of_old_code = checks::run_on_old_code(change, repository, settings, &results);
        results.extend(of_old_code);
    } else {
        drop_repeats_in_old_code(&mut of_rows.findings);
    }
    results.extend(of_rows);
    results.extend(of_skills?);
    Ok(results)
}

/// Keeps one finding in old code for each row and file. Each becomes a note, and one says enough.
fn drop_repeats_in_old_code(findings: &mut Vec<Finding>) {
    let mut noted = HashSet::new();
    findings.retain(|finding| {
        if !finding.predates_change {
            return true;
        }
        noted.insert((finding.source.to_string(), finding.location.path.clone()))
    });
}

/// Takes out the findings whose check a Leave-alone row names.
pub(super) fn silence(findings: &mut Vec<Finding>, rules: &Rules) -> Vec<Rejected> {
    let mut silenced = Vec::new();
    for finding in std::mem::take(findings) {
        let mut rows = rules.governing(&finding.location.path).into_iter();
        let Some(row) = rows.find(|row| row.silences(&finding.source)) else {
            findings.push(finding);
            continue;
        };
        let location = &finding.location;
        let reason = format!("the Leave-alone row at {} covers {location}", row.place);
        silenced.push(Rejected::new(finding, reason));
    }
    silenced
}
