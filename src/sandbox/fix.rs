//! Tries whether a patch cures what a probe shows.

use crate::code::syntax::is_test_path;
use std::collections::BTreeMap;

use super::job::{FileContents, SandboxJob};
use super::session::Sandbox;
use crate::code::change::{Change, FileMode, Repository, Side};
use crate::code::error::Result;
use crate::code::finding::Probe;
use crate::code::fix::{FixPatch, FixedFiles, HunkPlacement, Obstacle, OriginalFile, Originals};
use crate::code::mask::Masker;
use crate::code::text::Text;
use crate::seats::{masked, withholds};

/// Why a patch is not a verified fix.
pub(super) struct FixFailure {
    pub reason: String,
    /// What the run that failed printed.
    pub output: String,
}

/// Runs the probe, and then the command of `--verify`, with the patch at the head. If both pass, it gives
/// the patch as git would write it. `cited` is the path of the finding's file.
pub(super) fn try_fix(
    sandbox: &Sandbox,
    probe: &Probe,
    patch: &str,
    cited: &str,
) -> Result<std::result::Result<String, FixFailure>> {
    let (edits, diff) = match patched(sandbox, probe, patch, cited)? {
        Ok(patched) => patched,
        Err(obstacle) => {
            let reason = format!("the patch does not apply: {obstacle}");
            return Ok(Err(FixFailure {
                reason,
                output: String::new(),
            }));
        }
    };

    let no_files = BTreeMap::new();
    let with_patch = |files, command, time| SandboxJob {
        side: Side::Head,
        edits: &edits,
        files,
        command,
        time,
    };
    let mut jobs = vec![(
        "the probe",
        with_patch(&probe.files, &probe.command, sandbox.options().probe_time()),
    )];
    if let Some(verify) = sandbox.subject.verify {
        jobs.push((
            "the command of `--verify`",
            with_patch(&no_files, verify.command(), verify.timeout),
        ));
    }
    for (name, job) in jobs {
        let result = sandbox.result_of(&job, probe, "a fix")?;
        if !result.passes() {
            return Ok(Err(FixFailure {
                reason: format!(
                    "with the patch, {name} {}",
                    result.fault.as_deref().unwrap_or("fails")
                ),
                output: result.run.output,
            }));
        }
    }
    Ok(Ok(diff))
}

/// The files that a patch makes, and its diff.
fn patched(
    sandbox: &Sandbox,
    probe: &Probe,
    patch: &str,
    cited: &str,
) -> Result<std::result::Result<(FileContents, String), Obstacle>> {
    let mut patch = match FixPatch::parse(patch) {
        Ok(patch) => patch,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    let subject = sandbox.subject;
    let head = subject.trees.index()?;
    // A patch that weakens a test would pass too, so what it does to the tests is dropped.
    if !is_test_path(cited) {
        patch.retain(|path| !is_test_path(path) || head.mode(path).is_none());
    }
    let paths: Vec<&str> = patch.paths().collect();
    if paths.is_empty() {
        return Ok(Err(Obstacle::OnlyTests));
    }
    let originals = originals(&paths, subject.trees, subject.change, subject.masker)?;

    for &path in &paths {
        let is_there = head.mode(path).is_some() || head.is_folder(path);
        let is_closed = (is_there && !originals.contains_key(path)) || !sandbox.shows(path);
        if is_closed || probe.files.contains_key(path) {
            return Ok(Err(Obstacle::NotEditable(path.to_owned())));
        }
    }
    let mut files = FixedFiles::new(&originals);
    if let Err(obstacle) = files.patch(&patch, HunkPlacement::Likeliest, "another of its hunks") {
        return Ok(Err(obstacle));
    }
    let contents = files.contents();
    if contents.is_empty() {
        return Ok(Err(Obstacle::NoChange));
    }
    Ok(Ok((contents, files.diff_text())))
}

/// The files of the head at these paths that a fix may edit: those that are ordinary, and not withheld.
pub fn originals(
    paths: &[&str],
    head: &dyn Repository,
    change: &Change,
    masker: &Masker,
) -> Result<Originals> {
    let index = head.index()?;
    let mut paths = paths.to_vec();
    paths.retain(|&path| {
        let is_file = matches!(
            index.mode(path),
            Some(FileMode::File | FileMode::Executable)
        );
        is_file && !withholds(change, path)
    });
    let mut originals = Originals::new();
    for (&path, bytes) in paths.iter().zip(head.bytes(&paths)?) {
        let Some(bytes) = bytes else { continue };
        let changed = change.file(path).map(|file| masked(file, masker));
        let masked = match changed.as_ref().and_then(|file| file.text(Side::Head)) {
            Some(text) => text.clone(),
            None => {
                let text = Text::decode(bytes.clone());
                text.rewritten(masker.mask_file(path, text.as_str()).into_owned())
            }
        };
        originals.insert(path.to_owned(), OriginalFile { bytes, masked });
    }
    Ok(originals)
}
