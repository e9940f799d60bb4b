//! Runs the built-in checks and the repository's own rules, and applies its Leave-alone rows.

use std::collections::HashSet;

use crate::checks::{self, CheckResults, CheckSettings, Rules};
use crate::code::error::Result;
use crate::code::finding::Finding;
use crate::code::parallel::side_by_side;
use crate::record::{Contract, Rejected};
use crate::review::load::PinnedChange;

/// The built-in checks and the rows that need no model, as far as the contract has them reach.
pub(super) fn run_checks_and_rows(
    loaded: &PinnedChange,
    settings: &CheckSettings,
) -> Result<CheckResults> {
    let (change, repository) = (&loaded.change, loaded.repository());
    // Looking for skills mostly waits for git.
    let (mut outcome, skills) = side_by_side(
        || checks::run(change, repository, settings),
        || checks::of_change(change, repository, settings),
    );
    let mut rows = checks::run_rows(change, &loaded.rules, settings);
    if loaded.config.contract == Contract::Rules {
        outcome.extend(checks::run_on_old_code(
            change, repository, settings, &outcome,
        ));
    } else {
        // Each becomes a note, and one for a row and a file says enough.
        let mut noted = HashSet::new();
        rows.findings.retain(|it| {
            !it.predates_change || noted.insert((it.source.to_string(), it.location.path.clone()))
        });
    }
    outcome.extend(rows);
    outcome.extend(skills?);
    Ok(outcome)
}

/// Takes out the findings whose check a Leave-alone row names.
pub fn silence(findings: &mut Vec<Finding>, rules: &Rules) -> Vec<Rejected> {
    let mut silenced = Vec::new();
    findings.retain(|finding| {
        let Finding {
            source, location, ..
        } = finding;
        let rule = rules
            .governing(&location.path)
            .into_iter()
            .find(|it| it.silences(source));
        silenced.extend(rule.map(|rule| {
            let reason = format!("the Leave-alone row at {} covers {location}", rule.place);
            Rejected::of(finding.clone(), reason)
        }));
        rule.is_none()
    });
    silenced
}
