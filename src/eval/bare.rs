//! The yardstick for a review: the same model and tools, given the diff and no more.

use crate::code::error::{Error, Result};
use crate::process::{Cancel, Progress};
use crate::review::{PinnedChange, ReviewRequest, load, readable};
use crate::seats::{
    AnnotatedFile, BareReply, ReplyBackend, ReplySource, ReviewComment, Seat, SeatContext,
    SeatError, SeatRole, SeatRun, Toolbox, ask, masked,
};

/// As `git diff` shows.
const CONTEXT_LINES: usize = 3;

pub fn bare(
    request: &ReviewRequest,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<SeatRun<std::result::Result<Vec<ReviewComment>, SeatError>>> {
    let loaded = load(request, None, cancel)?;
    let PinnedChange {
        change,
        config,
        repository,
        ..
    } = &loaded;
    let mut masker = crate::review::masker(&loaded)?;
    let answerer = ReplyBackend::open(
        &request.mode,
        config.models.as_ref(),
        &request.scope.start()?,
        &mut masker,
    );
    let answerer = answerer.ok_or_else(|| Error::bug("a bare review has no model"))?;
    let diff = change
        .files
        .iter()
        .filter(|file| readable(file))
        .map(|file| {
            let file = masked(file, &masker);
            AnnotatedFile::of(&file)
                .hunks(CONTEXT_LINES)
                .iter()
                .map(|hunk| hunk.render())
                .collect::<String>()
        });
    let seat = Seat::new("bare", SeatRole::Bare, "", diff.collect());
    let toolbox = repository
        .as_deref()
        .map(|head| Toolbox::new(head, change, &masker));
    let around = SeatContext {
        masker: &masker,
        toolbox: toolbox.as_ref(),
        tree: &loaded.tree(),
        progress,
        cancel,
    };
    let review =
        |seating: &dyn ReplySource| ask::<BareReply>(seating, &seat).map(|reply| reply.comments);
    answerer.sit(around, config.spending, loaded.store().as_ref(), review)
}
