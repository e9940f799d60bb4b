//! Hands a finished review what its formats need beyond the record.

use std::collections::{BTreeMap, BTreeSet};

use super::load::{Loaded, Origin};
use crate::change::{FileChange, Mode, Side};
use crate::checks;
use crate::context::masked;
use crate::error::Result;
use crate::mask::{Masker, is_withheld};
use crate::report::{Format, Manual, Original, Review, Suggestions};
use crate::util::map_on_cores;

pub(super) fn attach(
    review: &mut Review,
    formats: &[Format],
    loaded: &Loaded,
    masker: &Masker,
) -> Result<()> {
    let wants = |format| formats.contains(&format);
    if ![Format::Sarif, Format::Github, Format::Patch, Format::Html].into_iter().any(wants) {
        return Ok(());
    }
    let cited: BTreeSet<&str> = review.findings.iter().map(|it| it.path()).collect();
    let is_wanted = |file: &&FileChange| {
        !file.old_path().into_iter().chain([file.path.as_str()]).any(is_withheld)
            && (wants(Format::Html) || cited.contains(file.path.as_str()))
    };
    let files: Vec<&FileChange> = loaded.change.files.iter().filter(is_wanted).collect();
    review.attachments.change.files = map_on_cores(&files, |file| masked(file, masker));

    if wants(Format::Sarif) {
        attach_manuals(review);
    }
    if wants(Format::Patch) {
        let suggestions = Suggestions::of(review, &originals(review, loaded)?);
        review.attachments.suggestions = Some(suggestions);
    }
    Ok(())
}

/// These need no repository, so a stored review can have them too.
pub fn attach_manuals(review: &mut Review) {
    let manuals = checks::catalogue().iter();
    review.attachments.manuals =
        manuals.map(|it| (it.id, Manual { summary: it.summary, page: it.manual() })).collect();
}

/// The ordinary files that have a replacement.
fn originals<'a>(review: &'a Review, loaded: &Loaded) -> Result<BTreeMap<&'a str, Original>> {
    let Origin::Git(pinned) = &loaded.origin else { return Ok(BTreeMap::new()) };
    let suggested = review.findings.iter().filter(|it| it.finding.replacement.is_some());
    let texts: BTreeMap<&str, _> = suggested
        .filter_map(|accepted| {
            let head = review.attachments.change.file(accepted.path())?.version(Side::Head)?;
            let text = head.text().filter(|_| head.mode != Mode::Symlink)?;
            Some((head.path.as_str(), text))
        })
        .collect();
    let bytes = pinned.bytes(&texts.keys().copied().collect::<Vec<_>>())?;
    let originals = texts.into_iter().zip(bytes).filter_map(|((path, masked), bytes)| {
        Some((path, Original { bytes: bytes?, masked: masked.clone() }))
    });
    Ok(originals.collect())
}
