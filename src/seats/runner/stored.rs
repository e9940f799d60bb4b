//! When a stored reply may stand in for a model's.
//!
//! A reply is stored under a key of all that shaped it: the model, the role and the prompt. For a
//! model with tools, each look-up is stored too, and the reply is reused only while every look-up
//! gives the same result. For one whose look-ups cannot be seen, the key names the whole tree.

use tracing::debug;

use super::source::SeatContext;
use crate::code::text::digest;
use crate::model::{CodeAccess, ModelSpec};
use crate::seats::seat::Seat;
use crate::seats::tools::Toolbox;
use crate::store::{Store, StoredReply, ToolUse};

/// The key under which this model's reply to this seat is stored.
pub(super) fn reply_key(seat: &Seat, spec: &ModelSpec, context: &SeatContext) -> String {
    // A model without tools of ours may have read any of the tree unseen.
    let tree = match spec.access() {
        CodeAccess::Tools => "",
        _ => &context.tree,
    };
    let tools = match context.toolbox {
        Some(_) => "tools",
        None => "",
    };
    let model = spec.identity();

    // With a short digest of each part, two runs' logs show which part differs.
    let short = |part: &str| format!("{:.8}", digest([part]));
    debug!(
        seat = seat.name,
        model = %short(&model),
        instructions = %short(&seat.instructions),
        shared = %short(&seat.shared),
        own = %short(&seat.material),
        tree = %short(tree),
        "a reply's key"
    );

    let number = seat.number.to_string();
    let prompt = seat.stable_prompt();
    digest([&model, seat.role.name(), &number, &prompt, tree, tools])
}

/// What the seat's prompt got before, if that still holds for the present code.
pub(super) fn still_valid(
    store: &Store,
    key: &str,
    seat: &Seat,
    toolbox: Option<&Toolbox>,
) -> Option<StoredReply> {
    let seat = seat.name.as_str();
    let Some(stored) = store.reply(key) else {
        debug!(
            seat,
            "no stored reply: none is stored for this model and this prompt"
        );
        return None;
    };
    let StoredReply::Reply { lookups, .. } = &stored else {
        debug!(seat, "this prompt is stored as too long for the model");
        return Some(stored);
    };
    if let Some(stale) = lookups.iter().find(|lookup| is_stale(lookup, toolbox)) {
        debug!(
            seat,
            tool = stale.tool,
            arguments = %stale.arguments,
            "the stored reply is stale: code that it looked up has changed"
        );
        return None;
    }
    debug!(seat, "the stored reply is used");
    Some(stored)
}

/// Whether a stored look-up has another result on the present code, or cannot be made again.
fn is_stale(lookup: &ToolUse, toolbox: Option<&Toolbox>) -> bool {
    let Some(toolbox) = toolbox else {
        return true;
    };
    digest([toolbox.call(&lookup.tool, &lookup.arguments)]) != lookup.result
}
