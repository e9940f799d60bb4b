//! The part of a finding's card that tells of its probe and its fix.

use maud::{Markup, html};

use super::markup::{code_line, literal, prose};
use super::parts::{definitions, inline_code, preformatted};
use crate::code::finding::Proof;
use crate::report::proof::{self, ProofBlock, RunInBrief};

/// The outcome, the command and both results, the fix, and folded under them the probe itself.
pub(super) fn proof_section(proof: &Proof, id: &str) -> Markup {
    let mut facts = vec![(
        "Command",
        proof::command(proof).map(|command| inline_code(&command)),
    )];
    for run in proof::runs(proof) {
        let term = if run.side == "head" {
            "With the change"
        } else {
            "Before it"
        };
        facts.push((term, Some(result(&run))));
    }
    facts.push(("Patch", proof::fix(proof, id).map(|fix| prose(&fix))));
    let evidence = proof::evidence(proof);
    html! {
        section class="proof" {
            p { b { (proof::mark(proof)) } " " (prose(&proof.summary())) }
            (definitions(facts))
            @if let Some(patch) = proof::patch(proof) { (figure(&patch)) }
            @if !evidence.is_empty() {
                details { summary { "The probe and its output" } @for block in &evidence { (figure(block)) } }
            }
        }
    }
}

fn result(run: &RunInBrief) -> Markup {
    html! { (run.ending) @if let Some(line) = &run.line { ": " (inline_code(line)) } }
}

fn figure(block: &ProofBlock) -> Markup {
    let lines = block.lines.iter().map(|line| {
        let text = code_line(line, &[]);
        let is_name = line.starts_with("+++ ") || line.starts_with("--- ");
        match line.chars().next() {
            Some('+') if block.is_diff && !is_name => html! { ins { (text) } },
            Some('-') if block.is_diff && !is_name => html! { del { (text) } },
            _ => text,
        }
    });
    html! { figure { figcaption { (literal(&block.caption)) } (preformatted(lines)) } }
}
