//! What this round has learnt that bears on an earlier finding.

use super::trace::Tracer;
use crate::checks::{self, CheckSettings, Rules};
use crate::code::change::Change;
use crate::code::error::Result;
use crate::code::finding::{Finding, Location};
use crate::vet::Cleared;

/// All that an earlier finding's disposition may rest on, besides the fresh findings.
pub struct RoundEvidence<'a> {
    /// How reports name this review's `--verify` command, if it has one.
    pub verify_name: Option<String>,
    /// Whether this review has `--prove`, and so asks whether the change's tests can fail.
    pub has_sandbox: bool,
    /// Whether this review imports other linters' results.
    pub has_imports: bool,
    pub rules: &'a Rules,
    pub tracer: &'a Tracer<'a>,
    pub settings: &'a CheckSettings,
    /// The earlier findings that refuters have shown to be fixed.
    pub cleared: &'a [Cleared],
}

impl RoundEvidence<'_> {
    /// The refuters' reason to hold this finding fixed, if they gave one.
    pub(super) fn why_cleared(&self, finding: &Finding) -> Option<&str> {
        let mut all = self.cleared.iter();
        let asked = Finding {
            proof: None,
            ..finding.clone()
        };
        let cleared = all.find(|cleared| cleared.finding == asked)?;
        Some(&cleared.reason)
    }

    /// Whether this round ran the `--verify` command that the finding's title names.
    pub(super) fn ran_command_of(&self, finding: &Finding) -> bool {
        self.verify_name
            .as_ref()
            .is_some_and(|name| finding.title.contains(name))
    }

    /// Whether this round's change edits the location, so that its checks and imports cover it.
    pub(super) fn is_in_diff(&self, location: &Location) -> bool {
        let Some(file) = self.tracer.change.file(&location.path) else {
            return false;
        };
        location
            .lines()
            .is_none_or(|lines| file.changes(location.side, lines))
    }

    /// Whether a check or a rule still gives this finding when its file is checked whole. It is for
    /// code outside this round's diff, which the checks would otherwise pass over as old.
    pub(super) fn still_fires(&self, finding: &Finding) -> Result<bool> {
        let whole = Change {
            files: self.tracer.files_at_head(&[&finding.location.path])?,
        };
        let mut found = checks::run(&whole, self.tracer.repository, self.settings).findings;
        found.extend(checks::run_rows(&whole, self.rules, self.settings).findings);
        Ok(found
            .iter()
            .any(|other| other.source == finding.source && other.location == finding.location))
    }
}
