//! What `--prove` adds to a review outside vetting: its sandbox, and the probes of the round before.

use super::load::LoadedReview;
use super::request::ReviewRequest;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::history::PreviousRound;
use crate::process::{Cancel, Progress};
use crate::record::Unverified;
use crate::sandbox::{self, Confinement, Sandbox, SandboxSubject};

/// The sandbox, if the request has a use for one. It is an error if none works here, which is known
/// before any model is asked.
pub(super) fn open_sandbox<'a>(
    request: &'a ReviewRequest,
    loaded: &'a LoadedReview,
    masker: &'a Masker,
    progress: &'a dyn Progress,
    cancel: &'a Cancel,
) -> Result<Option<Sandbox<'a>>> {
    let Some(options) = &request.prove else {
        return Ok(None);
    };
    let pinned = &loaded.pinned;
    let Some(trees) = pinned.trees() else {
        let cause = "`--prove` runs code, and a patch has no checkout";
        return Err(Error::usage(cause, "apply the patch, and review that"));
    };
    if request.mode.is_dry_run() || pinned.change.files.is_empty() {
        return Ok(None);
    }
    let subject = SandboxSubject {
        change: &pinned.change,
        trees,
        options,
        verify: request.verify.as_ref(),
        config: &pinned.config,
        store: loaded.store.as_ref(),
        masker,
        progress,
        cancel,
    };
    Sandbox::new(subject, Confinement::find(options, cancel)?).map(Some)
}

/// Runs the probes of the earlier round's proven findings. Says so if the sandbox could not.
pub(super) fn rerun_probes(
    previous: &mut PreviousRound,
    sandbox: &Sandbox,
) -> Result<Option<Unverified>> {
    match previous.rerun_probes(|proof, path| sandbox::rerun(sandbox, proof, path)) {
        Ok(()) => Ok(None),
        Err(error) if error.is_interrupted() => Err(error),
        Err(error) => Ok(Some(Unverified::failure(format!(
            "The probes of earlier findings were not run: {}.",
            error.with_help()
        )))),
    }
}
