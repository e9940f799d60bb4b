//! What a run prints in place of a review: its plan, or what it waits for.

use serde::Serialize;

use super::Format;
use crate::code::change::Scope;
use crate::code::text::{counted, json, printable, some_of, visible};
use crate::record::{PendingSeat, SeatEstimate, Tier, Waiting};
use crate::triage::Triage;

/// What `--dry-run` shows.
#[derive(Debug, Serialize)]
#[serde(tag = "schema", rename = "proofmark.plan/v1")]
pub struct DryRun {
    pub scope: Scope,
    pub tier: Tier,
    pub model: Option<String>,
    pub triage: Triage,
    pub seats: Vec<SeatEstimate>,
    /// Of the seats' first requests. Look-ups and refuters come on top.
    pub estimated_tokens: usize,
}

impl DryRun {
    pub fn render(&self, format: Format) -> String {
        if format == Format::Json {
            return json(self);
        }
        let mut rows = vec![("scope", self.scope.to_string())];
        rows.extend(self.triage.reasons());
        rows.extend(
            self.triage
                .split_advice
                .iter()
                .chain(&self.triage.notes)
                .map(|note| ("note", note.clone())),
        );
        rows.extend(self.seats.iter().map(|seat| {
            let SeatEstimate {
                name,
                role,
                paths,
                estimated_tokens,
            } = seat;
            (
                "seat",
                format!(
                    "{name} ({role}), about {estimated_tokens} tokens: {}",
                    some_of(paths)
                ),
            )
        }));
        rows.push((
            "model",
            self.model
                .clone()
                .unwrap_or("none named, so only the checks would run".into()),
        ));
        let total = format!(
            "about {} in {}, plus look-ups and refuters",
            self.estimated_tokens,
            counted(self.seats.len(), "seat")
        );
        rows.push(("tokens", total));
        let rows = rows
            .iter()
            .map(|(label, text)| format!("{label:>10}: {}\n", printable(text)));
        std::iter::once("dry run: no model was called\n\n".to_owned())
            .chain(rows)
            .collect()
    }
}

impl Waiting {
    pub fn render(&self, format: Format) -> String {
        if format == Format::Json {
            return json(self);
        }
        let mut text = format!(
            "waiting for {}: {}\n",
            self.waiting_for,
            counted(self.pending.len(), "seat")
        );
        for PendingSeat {
            prompt,
            reply,
            error,
            ..
        } in &self.pending
        {
            text += &format!(
                "\n   prompt: {}\n    reply: {}\n",
                visible(prompt),
                visible(reply)
            );
            text.extend(
                error
                    .iter()
                    .map(|error| format!("  invalid: {}\n", printable(error))),
            );
        }
        let task = match self.pending.iter().any(|seat| seat.role == "editor") {
            true => "This prompt is for the author. Edit the work and write the reply",
            false => "Answer each prompt, by hand or with `proofmark seat PROMPT`",
        };
        text + &format!("\n{task}, then run:\n  {}\n", visible(&self.next))
    }
}
