//! The steps of the check stage.

use std::path::PathBuf;

use super::external::ExternalFindings;
use super::rules::{run_checks_and_rows, silence};
use super::secrets::{SecretSearch, masker_before_search};
use super::settings::check_settings;
use crate::checks::{CheckResults, CheckSettings};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::parallel::side_by_side;
use crate::process::{Cancel, keep_out_of_log};
use crate::record::Rejected;
use crate::review::load::LoadedReview;
use crate::review::skip::log_hidden_files;
use crate::sandbox::{self, Sandbox, Verification, VerifyCommand};

/// What was found with no model.
pub struct CheckedChange {
    /// The findings of the checks, the rules, the imports and the search for secrets.
    pub results: CheckResults,
    /// The findings that Leave-alone rows took out of those.
    pub silenced: Vec<Rejected>,
    /// The notes and the doubts of the imports and the search, and all that `--verify` showed.
    pub external: ExternalFindings,
    /// The settings that the checks ran with.
    pub settings: CheckSettings,
}

/// Runs the checks, and reads the SARIF files that `imports` names. Also gives a masker that knows
/// every secret of the change and of its commits.
pub fn check(loaded: &LoadedReview, imports: &[PathBuf]) -> Result<(CheckedChange, Masker)> {
    let pinned = &loaded.pinned;
    let settings = check_settings(pinned)?;
    let mut masker = masker_before_search(pinned)?;
    if let Some(pull) = &loaded.requirements.pull
        && let Some(token) = &pull.token
    {
        masker.learn(token);
    }
    keep_out_of_log(&masker);

    let (results, secrets) = side_by_side(
        || run_checks_and_rows(pinned, &settings),
        || SecretSearch::run(pinned),
    );
    let mut results = results?;
    secrets.teach(&mut masker, &pinned.change);
    keep_out_of_log(&masker);
    log_hidden_files(&pinned.change);

    let mut external = ExternalFindings::imported(imports, &loaded.start, pinned, &masker)?;
    external.extend(secrets.into_findings(&settings));
    results.findings.append(&mut external.findings);
    let silenced = silence(&mut results.findings, &pinned.rules);
    let checked = CheckedChange {
        results,
        silenced,
        external,
        settings,
    };
    Ok((checked, masker))
}

impl CheckedChange {
    /// Runs `--verify`, and adds what it shows. In the sandbox, a command that passes is also asked
    /// whether the change's tests can fail.
    pub fn verify(
        &mut self,
        command: &VerifyCommand,
        loaded: &LoadedReview,
        sandbox: Option<&Sandbox>,
        masker: &Masker,
        cancel: &Cancel,
    ) -> Result<()> {
        let pinned = &loaded.pinned;
        match sandbox::verify(
            command,
            &pinned.change,
            pinned.trees(),
            sandbox,
            masker,
            cancel,
        )? {
            Some(Verification::Passed(note)) => {
                self.external.notes.push(note);
                if let Some(sandbox) = sandbox {
                    let mut descriptions = pinned.commit_messages()?;
                    descriptions.push(loaded.requirements.context.description.clone());
                    let weak = sandbox::tests_that_cannot_fail(command, sandbox, &descriptions)?;
                    self.external.findings.extend(weak);
                }
            }
            Some(Verification::Broken(finding)) => self.external.findings.push(*finding),
            Some(Verification::Inconclusive(item)) => self.external.unverified.push(item),
            None => {}
        }
        Ok(())
    }
}
