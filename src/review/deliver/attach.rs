//! Hands a finished review what its formats need beyond the record.

use crate::code::fix::{FixPatch, Originals};
use crate::sandbox;
use std::collections::BTreeSet;

use tracing::debug;

use crate::checks;
use crate::code::change::{FileChange, Scope, ScopeKind};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::parallel::map_on_cores;
use crate::config::UserSettings;
use crate::git::ScopeRequest;
use crate::history::retain_unedited_files;
use crate::process::Cancel;
use crate::record::{CheckDocs, Review, Suggestions};
use crate::report::Format;
use crate::review::check::masker_for;
use crate::review::load::{PinnedChange, pin_scope};
use crate::seats::{is_withheld, masked};

/// The length of the shortest full id that git gives an object.
const MIN_OBJECT_ID_DIGITS: usize = 40;

/// Attaches the masked files, the checks' pages and the suggested edits, as far as `formats` show them.
pub(super) fn attach(
    review: &mut Review,
    formats: &[Format],
    pinned: &PinnedChange,
    masker: &Masker,
) -> Result<()> {
    let wants = |format| formats.contains(&format);
    if !formats.iter().any(|format| format.shows_code()) {
        return Ok(());
    }
    let mut files: Vec<&FileChange> = pinned.change.files.iter().collect();
    // Only HTML shows the files that have no finding.
    if !wants(Format::Html) {
        let cited: BTreeSet<&str> = review.findings.iter().map(|found| found.path()).collect();
        files.retain(|file| cited.contains(file.path.as_str()));
    }
    files.retain(|file| !is_withheld(file));
    review.attachments.change.files = map_on_cores(&files, |file| masked(file, masker));

    if wants(Format::Sarif) {
        attach_manuals(review);
    }
    if wants(Format::Patch) {
        let suggestions = Suggestions::new(review, &originals(review, pinned, masker)?);
        review.attachments.suggestions = Some(suggestions);
    }
    Ok(())
}

/// Attaches the same to a stored review, as far as the repository still holds exactly what it read.
/// `place` is any scope in that repository.
pub fn reattach(
    review: &mut Review,
    format: Format,
    place: ScopeRequest,
    cancel: &Cancel,
) -> Result<()> {
    attach_manuals(review);
    if !format.shows_code() {
        return Ok(());
    }
    let Some(request) = request_for(&review.scope, place) else {
        return Ok(());
    };
    let pinned = pin_scope(&request, &UserSettings::default(), cancel);
    cancel.check()?;
    let mut pinned = match pinned {
        Ok(pinned) if has_same_commits(&pinned.scope, &review.scope) => pinned,
        _ => {
            debug!("the review is shown without its diff, as that cannot be read again");
            return Ok(());
        }
    };
    let masker = masker_for(&pinned)?;
    // Even the file that `render > FILE` makes moves the snapshot.
    if pinned.scope.snapshot != review.scope.snapshot {
        retain_unedited_files(review, &mut pinned.change);
    }
    attach(review, &[format], &pinned, &masker)
}

/// The request that would pin a stored review's scope again, if there is one.
fn request_for(scope: &Scope, mut request: ScopeRequest) -> Option<ScopeRequest> {
    // A record may come from anyone, so nothing but an id goes from it to git.
    if !scope
        .base
        .iter()
        .chain(&scope.head)
        .all(|id| is_object_id(id))
    {
        return None;
    }
    request.base = None;
    match scope.kind {
        ScopeKind::Paths | ScopeKind::Diff => return None,
        ScopeKind::Staged => request.words = vec!["staged".into()],
        ScopeKind::Uncommitted => request.words = vec!["uncommitted".into()],
        _ => {
            request.words = Vec::from_iter(scope.head.clone());
            request.base.clone_from(&scope.base);
        }
    }
    Some(request)
}

fn is_object_id(id: &str) -> bool {
    id.len() >= MIN_OBJECT_ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn has_same_commits(one: &Scope, other: &Scope) -> bool {
    one.base == other.base && one.head == other.head
}

/// Attaches the summary and the page of every built-in check.
fn attach_manuals(review: &mut Review) {
    for check in checks::catalogue() {
        let docs = CheckDocs {
            summary: check.summary,
            page: check.manual(),
        };
        review.attachments.check_docs.insert(check.id, docs);
    }
}

/// The files that the findings' fixes edit. A patch has none.
fn originals(review: &Review, pinned: &PinnedChange, masker: &Masker) -> Result<Originals> {
    let Some(head) = pinned.repository() else {
        return Ok(Originals::new());
    };
    let mut paths = BTreeSet::new();
    for accepted in &review.findings {
        if let Some(Ok(patch)) = accepted.finding.verified_patch().map(FixPatch::parse) {
            paths.extend(patch.paths().map(String::from));
        } else if accepted.finding.replacement.is_some()
            && review.attachments.change.file(accepted.path()).is_some()
        {
            paths.insert(accepted.path().to_owned());
        }
    }
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    sandbox::originals(&paths, head, &pinned.change, masker)
}
