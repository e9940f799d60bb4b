//! Hands a finished review what its formats need beyond the record.

use std::collections::{BTreeMap, BTreeSet};

use crate::checks;
use crate::code::change::{FileChange, FileMode, Repository, Scope, ScopeKind, Side};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::parallel::map_on_cores;
use crate::config::UserSettings;
use crate::git::ScopeRequest;
use crate::history::keep_as_read;
use crate::process::Cancel;
use crate::record::{CheckDocs, Review, Suggestions};
use crate::report::{Format, OriginalFile};
use crate::review::check::masker_for;
use crate::review::load::{Origin, PinnedChange, pin_scope};
use crate::seats::{is_withheld, masked};

/// Those that show more than the record.
const FORMATS: [Format; 4] = [Format::Sarif, Format::Github, Format::Patch, Format::Html];

pub fn attach(
    review: &mut Review,
    formats: &[Format],
    loaded: &PinnedChange,
    masker: &Masker,
) -> Result<()> {
    let wants = |format| formats.contains(&format);
    if !FORMATS.into_iter().any(wants) {
        return Ok(());
    }
    let cited: BTreeSet<&str> = review.findings.iter().map(|it| it.path()).collect();
    let is_wanted = |file: &&FileChange| {
        !is_withheld(file) && (wants(Format::Html) || cited.contains(file.path.as_str()))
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

/// The same for a stored review, as far as the repository still holds exactly what it read.
pub fn reattach(
    review: &mut Review,
    format: Format,
    mut scope: ScopeRequest,
    cancel: &Cancel,
) -> Result<()> {
    attach_manuals(review);
    let Scope {
        kind,
        base,
        head,
        snapshot,
        ..
    } = review.scope.clone();
    let is_id = |id: &String| id.len() >= 40 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !FORMATS.contains(&format) || !base.iter().chain(&head).all(is_id) {
        return Ok(());
    }
    (scope.words, scope.base) = match (kind, &head) {
        (ScopeKind::Paths | ScopeKind::Diff, _) => return Ok(()),
        (ScopeKind::Staged, _) => (vec!["staged".into()], None),
        (ScopeKind::Uncommitted, _) => (vec!["uncommitted".into()], None),
        (_, head) => (Vec::from_iter(head.clone()), base.clone()),
    };
    let loaded = pin_scope(&scope, &UserSettings::default(), cancel);
    cancel.check()?;
    let Some(mut loaded) = loaded
        .ok()
        .filter(|it| (&it.scope.base, &it.scope.head) == (&base, &head))
    else {
        return Ok(());
    };
    let masker = masker_for(&loaded)?;
    // Even the file that `render > FILE` makes moves the snapshot.
    if loaded.scope.snapshot != snapshot {
        keep_as_read(review, &mut loaded.change);
    }
    attach(review, &[format], &loaded, &masker)
}

fn attach_manuals(review: &mut Review) {
    let manuals = checks::catalogue().iter();
    review.attachments.manuals = manuals
        .map(|it| {
            (
                it.id,
                CheckDocs {
                    summary: it.summary,
                    page: it.manual(),
                },
            )
        })
        .collect();
}

/// The ordinary files that have a replacement.
fn originals<'a>(
    review: &'a Review,
    loaded: &PinnedChange,
) -> Result<BTreeMap<&'a str, OriginalFile>> {
    let Origin::Git(pinned) = &loaded.origin else {
        return Ok(BTreeMap::new());
    };
    let suggested = review
        .findings
        .iter()
        .filter(|it| it.finding.replacement.is_some());
    let texts: BTreeMap<&str, _> = suggested
        .filter_map(|accepted| {
            let head = review
                .attachments
                .change
                .file(accepted.path())?
                .version(Side::Head)?;
            let text = head.text().filter(|_| head.mode != FileMode::Symlink)?;
            Some((head.path.as_str(), text))
        })
        .collect();
    let bytes = pinned.bytes(&texts.keys().copied().collect::<Vec<_>>())?;
    let originals = texts
        .into_iter()
        .zip(bytes)
        .filter_map(|((path, masked), bytes)| {
            Some((
                path,
                OriginalFile {
                    bytes: bytes?,
                    masked: masked.clone(),
                },
            ))
        });
    Ok(originals.collect())
}
