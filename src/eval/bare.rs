//! The baseline for a review: the same model and tools, given the diff and no more.

use crate::code::error::{Error, Result};
use crate::process::{Cancel, Progress};
use crate::review::{ReviewRequest, change_for_seats, masker_for, pin_scope};
use crate::seats::prompts::eval::bare_seat;
use crate::seats::{BareReply, ReplyBackend, SeatError, SeatRun, SeatRunner, ShownChange, ask};

/// Asks the bare model about a change. Gives its reply, and how the run of its seat ended.
pub(super) fn ask_bare_model(
    request: &ReviewRequest,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<(std::result::Result<BareReply, SeatError>, SeatRun)> {
    let pinned = pin_scope(&request.scope, &request.settings, cancel)?;
    let config = &pinned.config;
    let mut masker = masker_for(&pinned)?;
    let backend = ReplyBackend::open(
        &request.mode,
        config.models.as_ref(),
        &request.scope.start()?,
        &mut masker,
    )
    .ok_or_else(|| Error::bug("a bare review has no model"))?;

    let store = pinned.store();
    let context = pinned.seat_context(&masker, progress, cancel);
    let seats = SeatRunner::start(backend, context, config.budget, store.as_ref())?;
    let change = change_for_seats(&pinned.change, &masker);
    let reply = ask(&seats, &bare_seat(&ShownChange::new(&change)));
    Ok((reply, seats.finish()?))
}
