//! Runs a probe at the head and at the base, and says what the two runs show.

use super::fix::try_fix;
use super::job::{FileContents, SandboxJob};
use super::session::Sandbox;
use crate::code::change::{Repository, Side};
use crate::code::error::{ErrorKind, Result};
use crate::code::finding::{FixStatus, Probe, ProbeRun, Proof, ProofOutcome};
use crate::code::text::{bytes_in_words, folders_holding, is_plain_path};
use crate::store::StoredRun;

/// The most bytes of a probe's command and files together.
const MAX_PROBE_BYTES: usize = 64 << 10;
const MAX_PATH_BYTES: usize = 200;

/// What came of one probe.
pub struct ProbeTrial {
    pub proof: Proof,
    /// The output that explains the proof's `reason`, for the seat that wrote the probe.
    pub output: String,
}

/// Fails if the head cannot be set up, so that no model writes probes which cannot be run.
pub fn check_setup(sandbox: &Sandbox) -> Result<()> {
    if sandbox.options().setup().is_some() {
        let idle = Probe {
            command: "exit 0".into(),
            ..Probe::default()
        };
        run(sandbox, &idle, Side::Head)?;
    }
    Ok(())
}

/// Runs a new probe and, if it shows a defect of the change, tries the patch. It is an error if the
/// sandbox cannot run it. `cited` is the path of the finding's file.
pub fn try_probe(
    sandbox: &Sandbox,
    probe: Probe,
    patch: Option<&str>,
    cited: &str,
) -> Result<ProbeTrial> {
    if let Some(fault) = why_refused(sandbox, &probe)? {
        let proof = Proof::without_probe(format!("the probe {fault}"));
        return Ok(ProbeTrial {
            proof,
            output: String::new(),
        });
    }
    let mut trial = at_head(sandbox, probe)?;
    if trial.proof.is_proven() {
        compare_with_base(sandbox, &mut trial.proof)?;
    }
    if trial.proof.is_proven()
        && let Some(patch) = patch
    {
        add_fix(sandbox, &mut trial, patch, cited)?;
    }
    Ok(trial)
}

/// Runs the probe of an earlier round at the present head. While it shows the defect, the proof keeps
/// its outcome, and its patch is tried again.
pub fn rerun(sandbox: &Sandbox, earlier: &Proof, cited: &str) -> Result<Proof> {
    // A record may come from anyone. Its files may be in the tree by now, and are then written over.
    if let Some(fault) = why_malformed(&earlier.probe) {
        return Ok(Proof::without_probe(format!("the probe {fault}")));
    }
    let mut trial = at_head(sandbox, earlier.probe.clone())?;
    if trial.proof.is_proven() {
        trial.proof.outcome = earlier.outcome;
        trial.proof.base.clone_from(&earlier.base);
        if let Some(patch) = earlier.verified_patch() {
            add_fix(sandbox, &mut trial, patch, cited)?;
        }
    }
    Ok(trial.proof)
}

/// Runs a probe at the head. If it shows the defect, it is `reproduced` until the base says more.
fn at_head(sandbox: &Sandbox, probe: Probe) -> Result<ProbeTrial> {
    let head = run(sandbox, &probe, Side::Head)?;
    let mut proof = Proof::new(ProofOutcome::Reproduced, probe);
    if head.passes() {
        proof.outcome = ProofOutcome::NotReproduced;
    } else if !head.shows_defect() {
        proof.outcome = ProofOutcome::NotRun;
        let fault = head
            .fault
            .as_deref()
            .unwrap_or("failed without its symptom");
        proof.reason = Some(format!("the probe {fault}"));
    }
    let output = head.run.output.clone();
    proof.head = Some(head.run);
    Ok(ProbeTrial { proof, output })
}

fn compare_with_base(sandbox: &Sandbox, proof: &mut Proof) -> Result<()> {
    if sandbox.subject.trees.id_of(Side::Base).is_none() {
        return Ok(());
    }
    let base = match run(sandbox, &proof.probe, Side::Base) {
        Ok(base) => base,
        // The change may be what makes the setup work, as by adding the file that it installs from.
        Err(error) if error.kind() == ErrorKind::Usage && !sandbox.is_out_of_time() => {
            proof.base = Some(ProbeRun {
                exit: None,
                output: error.to_string(),
            });
            return Ok(());
        }
        Err(error) => return Err(error),
    };
    if let Some(fault) = &base.fault {
        proof.discredit(format!("at the base, the probe {fault}"));
    } else if base.passes() {
        proof.outcome = ProofOutcome::Regression;
    } else if base.shows_defect() {
        proof.outcome = ProofOutcome::Predates;
    }
    proof.base = Some(base.run);
    Ok(())
}

fn add_fix(sandbox: &Sandbox, trial: &mut ProbeTrial, patch: &str, cited: &str) -> Result<()> {
    match try_fix(sandbox, &trial.proof.probe, patch, cited)? {
        Ok(diff) => {
            trial.proof.fix = Some(FixStatus::Verified);
            trial.proof.patch = Some(diff);
        }
        Err(failure) => {
            trial.proof.fix = Some(FixStatus::Failed);
            trial.proof.reason = Some(failure.reason);
            trial.output = failure.output;
        }
    }
    Ok(())
}

fn run(sandbox: &Sandbox, probe: &Probe, side: Side) -> Result<StoredRun> {
    let job = SandboxJob {
        side,
        edits: &FileContents::new(),
        files: &probe.files,
        command: &probe.command,
        time: sandbox.options().probe_time(),
    };
    sandbox.result_of(&job, probe, "a probe")
}

/// Why a new probe is not run, as a clause about it. It may only add files, to either side.
fn why_refused(sandbox: &Sandbox, probe: &Probe) -> Result<Option<String>> {
    if let Some(fault) = why_malformed(probe) {
        return Ok(Some(fault));
    }
    let head = sandbox.subject.trees.index()?;
    let is_file =
        |path: &str| head.mode(path).is_some() || sandbox.subject.change.file(path).is_some();
    for path in probe.files.keys() {
        let mut folders = folders_holding([path.as_str()].into_iter()).into_iter();
        if is_file(path)
            || head.is_folder(path)
            || folders.any(|it| is_file(it.trim_end_matches('/')))
        {
            return Ok(Some(format!(
                "would overwrite {path}, and may only add new files"
            )));
        }
    }
    Ok(None)
}

fn why_malformed(probe: &Probe) -> Option<String> {
    let file_bytes: usize = probe
        .files
        .iter()
        .map(|(path, text)| path.len() + text.len())
        .sum();
    if probe.command.len() + probe.symptom.len() + file_bytes > MAX_PROBE_BYTES {
        return Some(format!(
            "is over {}",
            bytes_in_words(MAX_PROBE_BYTES as u64)
        ));
    }
    if probe.command.contains('\0') {
        return Some("has a NUL in its command".into());
    }
    let mut paths = probe.files.keys();
    let odd = paths.find(|path| !is_plain_path(path) || path.len() > MAX_PATH_BYTES)?;
    Some(format!(
        "names {odd:?}, which is not a plain path below the root"
    ))
}
