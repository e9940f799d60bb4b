//! The `apply` command: writes findings' fixes into the work tree, all of them or none.
//!
//! A fix is placed by the text of the code that it replaces, so edits elsewhere in a file are no
//! obstacle. Git is not run on the files, so the index stays as it is.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::session::Session;
use super::stored::chosen;
use crate::code::change::Side;
use crate::code::error::{Error, Result};
use crate::code::finding::Probe;
use crate::code::fix::{FixPatch, FixedFiles, HunkPlacement, Obstacle, OriginalFile, Originals};
use crate::code::mask::is_withheld;
use crate::code::syntax::Outline;
use crate::code::text::{Lines, Text, is_plain_path};
use crate::record::{AcceptedFinding, Review};
use crate::store::{cannot_use, exists, native_path, place_below, write_all_or_none};

/// Whether `apply` also writes the probes of proven findings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ProbeFiles {
    Add,
    LeaveOut,
}

/// What was done for one finding.
pub struct AppliedFix<'a> {
    pub id: &'a str,
    pub kind: Option<FixKind>,
    /// The paths that its fix edits or adds.
    pub paths: Vec<String>,
    /// Its probe, if that was added.
    pub probe: Option<&'a Probe>,
}

/// Where a fix comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FixKind {
    /// It is a patch that was seen to cure the defect.
    Verified,
    /// It is a replacement that nobody ran.
    Suggested,
}

/// Writes the fixes of the findings with these ids or, with none, of all that have one.
pub fn apply_fixes<'a>(
    session: &Session,
    review: &'a Review,
    ids: &[String],
    probes: ProbeFiles,
) -> Result<Vec<AppliedFix<'a>>> {
    let Some(repo) = session.repo()? else {
        return Err(Error::usage(
            "this is not a git repository",
            "run `apply` in the reviewed checkout",
        ));
    };
    let root = repo.work_tree()?;
    let planned = plan(review, ids, probes)?;
    let originals = read_originals(root, &planned)?;

    let mut files = FixedFiles::new(&originals);
    for (accepted, fix) in &planned {
        add(&mut files, &originals, accepted, fix)
            .map_err(|obstacle| refusal(fix.id, &obstacle))?;
    }
    let contents = files.contents();
    for path in contents
        .keys()
        .filter(|path| !originals.contains_key(*path))
    {
        let is_free = place_below(root, &native_path(path)).is_ok_and(|place| !exists(&place));
        if !is_free || is_withheld(path) {
            let cause = format!(
                "nothing was written: {path} is taken, or is not a path that a fix may add"
            );
            return Err(Error::usage(
                cause,
                "move what is there, or leave that finding out",
            ));
        }
    }
    write_all_or_none(root, &contents)?;
    Ok(planned.into_iter().map(|(_, fix)| fix).collect())
}

/// What is to be done for each chosen finding.
fn plan<'a>(
    review: &'a Review,
    ids: &[String],
    probes: ProbeFiles,
) -> Result<Vec<(&'a AcceptedFinding, AppliedFix<'a>)>> {
    let findings = match ids {
        [] => review.findings().iter().collect(),
        _ => chosen(review, ids, "apply")?,
    };
    let mut planned = Vec::new();
    for accepted in findings {
        let finding = &accepted.finding;
        let mut fix = AppliedFix {
            id: accepted.id(),
            kind: None,
            paths: Vec::new(),
            probe: None,
        };
        if let Some(patch) = finding.verified_patch() {
            let patch = FixPatch::parse(patch).map_err(|obstacle| refusal(fix.id, &obstacle))?;
            fix.kind = Some(FixKind::Verified);
            fix.paths = patch.paths().map(String::from).collect();
        } else if finding.replacement.is_some() {
            fix.kind = Some(FixKind::Suggested);
            fix.paths = vec![accepted.path().to_owned()];
        }
        if probes == ProbeFiles::Add {
            fix.probe = finding.proven().map(|proof| &proof.probe);
        }
        if fix.kind.is_some() || fix.probe.is_some() {
            planned.push((accepted, fix));
        } else if !ids.is_empty() {
            let id = fix.id;
            let help = format!("fix it by hand; `proofmark plan {id}` writes out the steps");
            return Err(Error::usage(
                format!("{id} comes with no code to apply"),
                help,
            ));
        }
    }
    if planned.is_empty() {
        let help = "a review with a model suggests some, and `--prove` verifies them";
        return Err(Error::usage(
            "no finding of this review comes with code to apply",
            help,
        ));
    }
    Ok(planned)
}

/// The ordinary files of the work tree that the fixes and the probes name.
fn read_originals(root: &Path, planned: &[(&AcceptedFinding, AppliedFix)]) -> Result<Originals> {
    let mut paths = BTreeSet::new();
    for (_, fix) in planned {
        paths.extend(&fix.paths);
        paths.extend(fix.probe.iter().flat_map(|probe| probe.files.keys()));
    }
    let mut originals = Originals::new();
    for path in paths {
        // A record may come from anyone, and the change may have put a symlink on the way.
        if is_plain_path(path)
            && !is_withheld(path)
            && let Ok(place) = place_below(root, &native_path(path))
            && place.symlink_metadata().is_ok_and(|found| found.is_file())
        {
            let bytes = fs::read(&place).map_err(cannot_use(&place))?;
            let masked = Text::decode(bytes.clone());
            originals.insert(path.clone(), OriginalFile { bytes, masked });
        }
    }
    Ok(originals)
}

fn add(
    files: &mut FixedFiles,
    originals: &Originals,
    accepted: &AcceptedFinding,
    fix: &AppliedFix,
) -> std::result::Result<(), Obstacle> {
    let finding = &accepted.finding;
    if let Some(patch) = finding.verified_patch() {
        files.patch(&FixPatch::parse(patch)?, HunkPlacement::Certain, fix.id)?;
    } else if let Some(code) = &finding.replacement {
        let lines = present_lines(files, originals, accepted, code)?;
        files.replace(accepted.path(), lines, code, fix.id)?;
    }
    for (path, text) in fix.probe.iter().flat_map(|probe| &probe.files) {
        let is_there = originals
            .get(path)
            .is_some_and(|file| file.bytes == text.as_bytes());
        if !is_there {
            files.add_file(path, text)?;
        }
    }
    Ok(())
}

/// Where the lines that a finding cites are now. They may have moved, if they are still in the same
/// definition and nowhere else in the file.
fn present_lines(
    files: &FixedFiles,
    originals: &Originals,
    accepted: &AcceptedFinding,
    code: &str,
) -> std::result::Result<Lines, Obstacle> {
    let (path, location) = (accepted.path(), &accepted.finding.location);
    let (Side::Head, Some(cited), Some(quote)) = (location.side, location.lines(), &accepted.quote)
    else {
        return Err(Obstacle::NoLines);
    };
    let Some(original) = originals.get(path) else {
        return Err(Obstacle::NotEditable(path.to_owned()));
    };
    if quote.split('\n').count() != cited.count() {
        return Err(Obstacle::NotQuoted);
    }
    let places = files.places_of(path, quote);
    let lines = match places[..] {
        _ if places.contains(&cited) => cited,
        [] => return Err(Obstacle::NotFound(path.to_owned())),
        [only] => {
            let outline = Outline::parse(path, &original.masked);
            let definition = outline.as_ref().and_then(|it| it.enclosing(only.first));
            if definition.map(|it| &it.name) != accepted.finding.definition.as_ref() {
                return Err(Obstacle::NotFound(path.to_owned()));
            }
            only
        }
        _ => return Err(Obstacle::Ambiguous(path.to_owned())),
    };
    // The new code may hold the old, or the old may have a twin.
    let is_made = |made: &Lines| {
        let holds_old = made.count() > lines.count() && made.overlaps(lines);
        holds_old || (lines != cited && made.first == cited.first)
    };
    if files
        .places_of(path, code.trim_end_matches('\n'))
        .iter()
        .any(is_made)
    {
        return Err(Obstacle::AlreadyMade(path.to_owned()));
    }
    Ok(lines)
}

fn refusal(id: &str, obstacle: &Obstacle) -> Error {
    let help = match obstacle {
        Obstacle::Overlap(_) => "apply one of the two, and review again",
        Obstacle::AlreadyMade(_) => "name only the other findings, or review again",
        Obstacle::NotFound(_) | Obstacle::Ambiguous(_) | Obstacle::NotEditable(_) => {
            "the code has moved on since the review, so review it again"
        }
        Obstacle::Exists(_) => "move that file away, or leave out `--with-test` if it is a probe's",
        _ => "name only the other findings, and fix this one by hand",
    };
    Error::usage(
        format!("nothing was written, as {id} cannot be applied: {obstacle}"),
        help,
    )
}
