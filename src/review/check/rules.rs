//! Applies the repository's rules: loads them, adds them to the checks, and records their use.

use std::collections::HashSet;

use serde_json::Value;

use crate::checks::{self, CheckResults, CheckSettings, FILE_NAME, Proposal, Rules, RulesFile};
use crate::code::change::Change;
use crate::code::error::Result;
use crate::code::finding::Finding;
use crate::code::parallel::side_by_side;
use crate::code::text::folders_holding;
use crate::git::{ConfigSource, Repo};
use crate::record::{Contract, Rejected, RulesRecord};
use crate::review::ask::SeatReply;
use crate::review::load::PinnedChange;

/// Of proposed rows, and of questions.
const MAX_KEPT: usize = 10;

/// The rules files of the root and of every folder above a changed file.
pub fn load(change: &Change, repo: &Repo, trusted: &ConfigSource) -> Result<Rules> {
    let folders = folders_holding(change.files.iter().map(|file| file.path.as_str()));
    let paths = trusted.find(repo, &Vec::from_iter(folders), FILE_NAME)?;
    let files = paths
        .iter()
        .zip(trusted.read_binding(repo, &paths)?)
        .filter_map(|(path, text)| {
            Some(RulesFile::parse(path, &text?, &|id| {
                checks::find(id).is_some()
            }))
        });
    Ok(Rules::new(files.collect::<Result<_>>()?))
}

/// The built-in checks and the rows that need no model, as far as the contract has them reach.
pub fn check(loaded: &PinnedChange, settings: &CheckSettings) -> Result<CheckResults> {
    let (change, repository) = (&loaded.change, loaded.repository.as_deref());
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

/// `None` if there is nothing to say of rules.
pub fn record(loaded: &PinnedChange, replies: &[SeatReply]) -> Option<RulesRecord> {
    let (rules, contract) = (&loaded.rules, loaded.config.contract);
    let items = |key: &'static str| {
        let reviews = replies.iter().filter(|it| it.is_reviewers());
        let asked = reviews.filter(move |_| contract == Contract::Rules);
        asked
            .filter_map(move |it| it.reply[key].as_array())
            .flatten()
    };
    let is_new = |proposal: &Proposal| {
        !rules
            .files()
            .iter()
            .flat_map(|file| &file.rules)
            .any(|rule| rule.says(&proposal.rule))
    };
    let question = |item: &Value| {
        let text = item.as_str().or(item["question"].as_str())?.trim();
        (!text.is_empty()).then(|| text.to_owned())
    };
    (contract == Contract::Rules || !rules.files().is_empty()).then(|| RulesRecord {
        reviewed_under: contract,
        files: rules.files().iter().map(|file| file.path.clone()).collect(),
        score_table: rules.score_table().cloned(),
        delta: distinct(
            items("rule_rows")
                .filter_map(Proposal::from_reply)
                .filter(is_new),
        ),
        questions: distinct(items("questions").filter_map(question)),
    })
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if kept.len() < MAX_KEPT && !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
