//! What a run prints in place of a review: its plan, or what it waits for.

use serde::Serialize;

use super::format::Format;
use super::format::text::LabelledLines;
use crate::code::change::Scope;
use crate::code::text::{counted, json, printable, some_of, visible};
use crate::record::{SeatEstimate, Tier, Waiting};
use crate::triage::Triage;

/// The plan of a review, which `--dry-run` shows.
#[derive(Debug, Serialize)]
#[serde(tag = "schema", rename = "proofmark.plan/v1")]
pub struct DryRun {
    pub scope: Scope,
    pub tier: Tier,
    pub model: Option<String>,
    pub triage: Triage,
    pub seats: Vec<SeatEstimate>,
    /// The tokens of the seats' first requests. Look-ups and refuters come on top.
    pub estimated_tokens: usize,
}

impl DryRun {
    /// The plan as JSON if that is the format, and otherwise as text.
    pub fn render(&self, format: Format) -> String {
        if format == Format::Json {
            return json(self);
        }
        let mut lines = LabelledLines::default();
        lines.add("scope", self.scope.to_string());
        for (label, reason) in self.triage.reasons() {
            lines.add(label, reason);
        }
        lines.add_each("note", &self.triage.split_advice);
        lines.add_each("note", &self.triage.notes);
        lines.add_each("seat", self.seats.iter().map(seat_line));
        let model = self.model.as_deref();
        lines.add(
            "model",
            model.unwrap_or("none named, so only the checks would run"),
        );
        let seats = counted(self.seats.len(), "seat");
        let tokens = self.estimated_tokens;
        lines.add(
            "tokens",
            format!("about {tokens} in {seats}, plus look-ups and refuters"),
        );
        format!("dry run: no model was called\n\n{}\n", lines.plain())
    }
}

fn seat_line(seat: &SeatEstimate) -> String {
    format!(
        "{} ({}), about {} tokens: {}",
        seat.name,
        seat.role,
        seat.estimated_tokens,
        some_of(&seat.paths)
    )
}

impl Waiting {
    /// What is awaited and how to go on: as JSON if that is the format, and otherwise as text.
    pub fn render(&self, format: Format) -> String {
        if format == Format::Json {
            return json(self);
        }
        let seats = counted(self.pending.len(), "seat");
        let mut text = format!("waiting for {}: {seats}\n", self.waiting_for);
        for seat in &self.pending {
            text += &format!("\n   prompt: {}\n", visible(&seat.prompt));
            text += &format!("    reply: {}\n", visible(&seat.reply));
            if let Some(error) = &seat.error {
                text += &format!("  invalid: {}\n", printable(error));
            }
        }
        let task = if self.pending.iter().any(|seat| seat.role == "editor") {
            "This prompt is for the author. Edit the work and write the reply"
        } else {
            "Answer each prompt, by hand or with `proofmark seat PROMPT`"
        };
        text + &format!("\n{task}, then run:\n  {}\n", visible(&self.next))
    }
}
