//! The commands that follow from a past review: `render`, `post` and `dismiss`.

use crate::code::text::some_of;
use crate::record::AcceptedFinding;
use std::path::{Path, PathBuf};

use super::session::Session;
use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::forge::ForgeChoice;
use crate::git::{ScopeRequest, SizeLimits};
use crate::history::{self, LatestReview};
use crate::pull_request::post_stored;
use crate::record::{Dismissal, Review, conclude};
use crate::report::{Format, reword_banned_phrases};
use crate::review::{PlaybookFlags, reattach};
use crate::store::{Store, input_name, read_document, read_text, review_in};

/// The largest record or report that a command reads.
const MAX_BYTES: u64 = 256 << 20;
const LIMITS: SizeLimits = SizeLimits {
    file_bytes: MAX_BYTES,
    change_bytes: MAX_BYTES,
    change_files: 1,
};
const INPUT_HELP: &str = "name a text file, or `-` for standard input";

/// Which stored reviews `last` can mean.
#[derive(Debug, Clone, Copy)]
pub enum StoredKind {
    Any,
    PullRequest,
}

/// The text of a JSON file; `-` is standard input.
pub fn read_json(session: &Session, path: &Path) -> Result<Text> {
    read_text(&session.start, path, LIMITS, INPUT_HELP)
}

/// The text of a report, however it was saved; `-` is standard input.
pub fn read_report(session: &Session, path: &Path) -> Result<Text> {
    read_document(&session.start, path, LIMITS, INPUT_HELP)
}

/// A past review. `which` is a file, `-`, a number from `history`, or `last`, which is also the default.
pub fn stored_review(
    session: &Session,
    which: Option<&Path>,
    kind: StoredKind,
) -> Result<LatestReview> {
    let which = which.unwrap_or(Path::new("last"));
    let name = which.display().to_string();
    let review = match name.parse() {
        Ok(number) if !session.start.join(which).is_file() => {
            match session.store()?.review(number)? {
                Some(saved) => saved.review,
                None => return Err(not_stored(&format!("review `{name}`"))),
            }
        }
        _ if name == "last" => return last(session, kind),
        _ => review_in(&read_json(session, which)?, &input_name(which))?,
    };
    Ok(LatestReview {
        review,
        passed_over: None,
    })
}

/// Makes a past review ready to be shown as `format`. `own_files` are those that the command reads
/// and writes, which are no part of the work.
pub fn prepare_to_render(
    session: &Session,
    review: &mut Review,
    format: Format,
    own_files: Vec<PathBuf>,
) -> Result<()> {
    PlaybookFlags {
        format,
        ..PlaybookFlags::default()
    }
    .refuse_unless_playbook(review.contract)?;
    reword_banned_phrases(review);
    // A record's own verdict is not believed: it follows from the findings.
    conclude(review);
    let scope = ScopeRequest {
        outputs: own_files,
        ..session.scope(Vec::new())
    };
    reattach(review, format, scope, session.cancel)
}

/// Posts a past review of a pull request, and stores it again with how that went.
pub fn post(session: &Session, review: &mut Review, mut choice: ForgeChoice) -> Result<()> {
    let (repo, store) = session.repo_and_store()?;
    // Anyone can write a record, so its API gets a token only if the user has named that API here.
    if let Some(pull) = &review.pull
        && choice.api_url.is_none()
        && was_api_given(&store, &pull.api_url)?
    {
        choice.api_url = Some(pull.api_url.clone());
    }
    reword_banned_phrases(review);
    conclude(review);
    post_stored(review, &choice, session.folder.as_deref(), session.cancel)?;
    if let Some(pull) = &mut review.pull {
        pull.api_was_given = choice.api_url.as_ref() == Some(&pull.api_url);
    }
    store.save_review(review, repo.current_branch().unwrap_or_default());
    Ok(())
}

/// Dismisses one of a past review's findings.
pub fn dismiss(session: &Session, review: &Review, id: &str, reason: &str) -> Result<Dismissal> {
    history::dismiss(&session.store()?, review, id, reason)
}

/// Takes a dismissal back. `id` is its own, or that of its finding in `review`.
pub fn undo_dismissal(session: &Session, review: Option<&Review>, id: &str) -> Result<Dismissal> {
    history::undo_dismissal(&session.store()?, id, review)
}

/// The findings with these ids, in the review's order, which is worst first. `verb` is
/// what is to be done with them.
pub(super) fn chosen<'a>(
    review: &'a Review,
    ids: &[String],
    verb: &str,
) -> Result<Vec<&'a AcceptedFinding>> {
    let known: Vec<&str> = review.findings().iter().map(AcceptedFinding::id).collect();
    for id in ids {
        if !known.iter().any(|known| known.eq_ignore_ascii_case(id)) {
            let help = if known.is_empty() {
                format!("it has no findings, so there is nothing to {verb}")
            } else {
                format!("choose from {}", some_of(&known))
            };
            return Err(Error::usage(
                format!("the review has no finding `{id}`"),
                help,
            ));
        }
    }
    let is_chosen =
        |finding: &&AcceptedFinding| ids.iter().any(|id| id.eq_ignore_ascii_case(finding.id()));
    Ok(review.findings().iter().filter(is_chosen).collect())
}

fn last(session: &Session, kind: StoredKind) -> Result<LatestReview> {
    let (repo, store) = session.repo_and_store()?;
    let (latest, name) = match kind {
        StoredKind::Any => (history::latest(&store, &repo, |_| true)?, "review"),
        StoredKind::PullRequest => (
            history::latest(&store, &repo, |review| review.pull.is_some())?,
            "review of a pull request",
        ),
    };
    latest.ok_or_else(|| not_stored(&format!("{name} for this branch")))
}

/// Whether the user named this API for any review in the store.
fn was_api_given(store: &Store, api_url: &str) -> Result<bool> {
    let mut pulls = store
        .reviews()?
        .flatten()
        .filter_map(|saved| saved.review.pull);
    Ok(pulls.any(|pull| pull.api_url == api_url && pull.api_was_given))
}

fn not_stored(what: &str) -> Error {
    Error::usage(
        format!("there is no stored {what}"),
        "run `proofmark review`, or give a number from `proofmark history`",
    )
}
