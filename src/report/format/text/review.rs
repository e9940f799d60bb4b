//! A code review for a terminal: the verdict, each finding as a compiler would show it, and the rest.

use crate::report::proof::{self, ProofBlock};
use annotate_snippets::{AnnotationKind, Level, Origin, Snippet};

use super::terminal::{Colour, LabelledLines, wrapped};
use crate::code::change::Side;
use crate::code::finding::Proof;
use crate::code::text::{counted, printable, some_of, visible};
use crate::record::{AcceptedFinding, MergeClass, Review, Status};
use crate::report::contract::{ContractWording, Headline, wording_of};
use crate::report::sentences;

/// The whole report.
pub fn render(review: &Review, colour: Colour) -> String {
    let wording = wording_of(review.contract);
    let mut blocks = vec![heading(review, wording, colour)];

    let mut nits_shown = 0;
    let mut more_nits = Vec::new();
    for accepted in &review.findings {
        if MergeClass::from(accepted.severity()) == MergeClass::Nit {
            if nits_shown == wording.nits_in_full() {
                more_nits.push(accepted);
                continue;
            }
            nits_shown += 1;
        }
        blocks.push(diagnostic(accepted, wording, colour));
    }
    if !more_nits.is_empty() {
        blocks.push(nits_in_brief(&more_nits, colour));
    }

    blocks.push(footer(review, wording).render(colour));
    blocks.join("\n\n") + "\n"
}

fn heading(review: &Review, wording: &dyn ContractWording, colour: Colour) -> String {
    let Headline { verdict, counts } = wording.headline(review);
    if review.status == Status::Empty {
        return colour.bold(&verdict);
    }
    let verdict = colour.verdict(wording.tone(review), &verdict);
    colour.with_warning(
        format!("{verdict}\n{counts}"),
        sentences::status_line(review),
    )
}

fn nits_in_brief(nits: &[&AcceptedFinding], colour: Colour) -> String {
    let count = colour.bold(&counted(nits.len(), "more nit"));
    let mut text = format!("{count}, in full with `--format markdown`:");
    for nit in nits {
        let place = visible(&nit.finding.location.to_string());
        text += &format!(
            "\n  [{}] {place}: {}",
            visible(&nit.id),
            printable(nit.title())
        );
    }
    text
}

fn diagnostic(accepted: &AcceptedFinding, wording: &dyn ContractWording, colour: Colour) -> String {
    let finding = &accepted.finding;
    let level = match MergeClass::from(finding.severity) {
        MergeClass::MustFix => Level::ERROR,
        MergeClass::ShouldFix => Level::WARNING,
        MergeClass::Nit => Level::NOTE,
    };
    let title = level
        .with_name(wording.label(finding))
        .primary_title(printable(&finding.title))
        .id(visible(&accepted.id));

    let path = visible(&finding.location.path);
    let head = match (&accepted.quote, finding.location.lines()) {
        (Some(quote), Some(lines)) => {
            let code = quote.lines().map(visible).collect::<Vec<_>>().join("\n");
            let indent = code.len() - code.trim_start().len();
            let mut underline = AnnotationKind::Primary.span(indent..code.len());
            if finding.location.side == Side::Base {
                underline = underline.label("removed by this change");
            }
            let snippet = Snippet::source(code)
                .path(path)
                .line_start(lines.first as usize);
            title.element(snippet.fold(false).annotation(underline))
        }
        _ => title.element(Origin::path(path)),
    };
    colour.diagnostic(head, facts(accepted))
}

/// The labelled lines under a finding's code.
fn facts(accepted: &AcceptedFinding) -> Vec<(&'static str, String)> {
    let finding = &accepted.finding;
    let mut facts = vec![
        ("impact", wrapped(&finding.impact)),
        ("fix", wrapped(&finding.fix)),
    ];
    if let Some(proof) = &finding.proof {
        facts.extend(proof_facts(proof, &accepted.id));
    }
    for related in &finding.related {
        facts.push((
            "related",
            wrapped(&format!("{}: {}", related.location, related.label)),
        ));
    }
    if finding.predates_change {
        facts.push(("age", "this predates the change".into()));
    }
    let gate = finding
        .gate
        .map_or(String::new(), |gate| format!(", hard gate {gate}"));
    let source = format!("{} ({}{gate})", finding.source, finding.severity.name());
    facts.push(("source", wrapped(&source)));
    facts
}

/// The labelled lines that tell of a finding's probe and its patch.
fn proof_facts(proof: &Proof, id: &str) -> Vec<(&'static str, String)> {
    let label = if proof.is_proven() {
        "proven"
    } else {
        "not proven"
    };
    let mut facts = vec![(label, wrapped(&proof.summary()))];
    if let Some(command) = proof::command(proof) {
        facts.push(("probe", printable(&command)));
    }
    for run in proof::runs(proof) {
        let line = run.line.map_or(String::new(), |line| format!(": {line}"));
        facts.push((run.side, wrapped(&format!("{}{line}", run.ending))));
    }
    if let Some(fix) = proof::fix(proof, id) {
        let mut lines = vec![wrapped(&fix)];
        lines.extend(
            proof::patch(proof)
                .iter()
                .flat_map(ProofBlock::visible_lines),
        );
        facts.push(("patch", lines.join("\n")));
    }
    facts
}

/// All that the review holds besides its findings.
fn footer(review: &Review, wording: &dyn ContractWording) -> LabelledLines {
    let mut lines = LabelledLines::default();
    for criterion in &review.criteria {
        let text = format!(
            "{} of {}, {}: {}",
            criterion.id, criterion.source, criterion.text, criterion.reason
        );
        lines.add(criterion.status.name(), text);
    }
    lines.add_each(
        "unverified",
        review.unverified.iter().map(|item| &item.text),
    );
    for marker in &review.overrides {
        // A marker that the change adds, and that is honoured, is listed above as unverified.
        if !(marker.added && marker.honoured) {
            let place = visible(&sentences::marker_place(marker));
            let subject = sentences::marker_subject(marker);
            lines.add("override", format!("{place} ({subject}) {}", marker.text));
        }
    }
    lines.add_each("rejected", review.rejected.iter().map(sentences::rejection));
    lines.add_notes(&review.notes);
    for (label, text) in wording.remarks(review) {
        lines.add(label, text);
    }
    for gap in sentences::coverage_gaps(review) {
        let paths = visible(&some_of(&gap.paths));
        lines.add(gap.kind.into(), format!("{paths}: {}", gap.reason));
    }
    lines.add("scope", review.scope.to_string());
    if !review.files.is_empty() {
        lines.add("coverage", sentences::coverage_line(review));
    }
    if let Some(model) = sentences::model_line(review) {
        lines.add("model", model);
    }
    lines
}
