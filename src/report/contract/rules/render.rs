//! The report of the `rules` contract, in five parts: Scope, Rules, Findings, Score and Rules delta.
//!
//! Each part is a list of Markdown blocks, of which the empty ones are left out.

use crate::report::proof;
use std::collections::HashSet;

use super::validate::{NAMES, NO_SCORE_YET, is_placeholder};
use crate::checks::{Priority, RuleProposal, pasteable};
use crate::code::change::{Scope, Side};
use crate::code::finding::Location;
use crate::code::text::{code, code_block, markdown, printable};
use crate::record::{AcceptedFinding, Contract, CoverageKind, Review, Status};
use crate::report::sentences::{self, path_list};

const UNDER_ANOTHER_CONTRACT: &str = "The review was made under another contract: its baseline was \
    that contract's own, and what predates the change was not counted.";
const WITHOUT_A_MODEL: &str = "With no model, that means the built-in checks and any rows with a \
    pattern. The six invariants and all other rows were not judged.";

/// A list whose bullets each open with a label of ours, so that outside text never starts a line.
#[derive(Default)]
struct LabelledBullets(Vec<String>);

impl LabelledBullets {
    fn add(&mut self, label: &str, markdown: impl AsRef<str>) {
        self.0.push(format!("- {label}: {}", markdown.as_ref()));
    }

    /// Adds a bullet that lists these paths, unless there are none.
    fn add_paths(&mut self, label: &str, paths: &[&str]) {
        if !paths.is_empty() {
            self.add(label, path_list(paths));
        }
    }

    fn block(self) -> String {
        self.0.join("\n")
    }
}

/// The whole report, in Markdown.
pub(super) fn render(review: &Review) -> String {
    let mut sections = Vec::new();
    if let Some(heading) = sentences::incomplete_heading(review) {
        sections.push(heading + "\n");
    }
    let parts = [
        scope_part(review),
        rules_part(review),
        findings_part(review),
        score_part(review),
        delta_part(review),
    ];
    for (name, mut blocks) in NAMES.into_iter().zip(parts) {
        blocks.retain(|block| !block.is_empty());
        sections.push(format!("## {name}\n\n{}\n", blocks.join("\n\n")));
    }
    sections.join("\n")
}

fn scope_part(review: &Review) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut facts = commit_facts(&review.scope);
    if review.status == Status::Empty {
        blocks.push("The scope is empty: it has no changed file.".into());
    } else {
        add_coverage(&mut facts, review);
        for item in &review.unverified {
            facts.add("Unverified", prose(&item.text));
        }
    }
    for note in &review.notes {
        facts.add("Note", prose(&note.text));
    }
    blocks.push(facts.block());
    blocks
}

/// What was reviewed, and the commits that pin it.
fn commit_facts(scope: &Scope) -> LabelledBullets {
    let mut facts = LabelledBullets::default();
    facts.add("Reviewed", code(&scope.label));
    let ids = [
        ("Head", &scope.head),
        ("Base", &scope.base),
        ("Snapshot", &scope.snapshot),
    ];
    for (label, id) in ids {
        if let Some(id) = id {
            facts.add(label, code(id));
        }
    }
    if scope.head.is_none() && scope.base.is_none() {
        facts.add("Commit", "none, as what was read sits on no commit");
    }
    facts
}

/// Accounts for every file that no finding cites.
fn add_coverage(facts: &mut LabelledBullets, review: &Review) {
    facts.add("Coverage", sentences::coverage_line(review));
    if let Some(model) = sentences::model_line(review) {
        facts.add("Model", code(&model));
    }

    let cited: HashSet<&str> = review.findings.iter().map(AcceptedFinding::path).collect();
    let mut cleared = paths_with(review, CoverageKind::Read);
    cleared.retain(|path| !cited.contains(path));
    facts.add_paths("Read and cleared", &cleared);
    facts.add_paths(
        "Seen by the checks alone",
        &paths_with(review, CoverageKind::Checked),
    );

    for gap in sentences::coverage_gaps(review) {
        let label = match gap.kind {
            CoverageKind::Partial => "Partly read",
            _ => "Left unread",
        };
        facts.add(
            label,
            format!("{} ({})", path_list(&gap.paths), prose(gap.reason)),
        );
    }
}

fn paths_with(review: &Review, kind: CoverageKind) -> Vec<&str> {
    review
        .files_with(kind)
        .map(|file| file.path.as_str())
        .collect()
}

fn rules_part(review: &Review) -> Vec<String> {
    let applied = match &review.rules {
        Some(rules) if !rules.files.is_empty() => {
            format!(
                "Applied on top of the baseline: {}.",
                path_list(&rules.files)
            )
        }
        _ => "No rules file applies, so the baseline ran alone.".into(),
    };
    let mut blocks = vec![applied];

    let reviewed_under = review.rules.as_ref().map(|rules| rules.reviewed_under);
    if reviewed_under != Some(Contract::Rules) {
        blocks.push(UNDER_ANOTHER_CONTRACT.into());
    } else if review.status == Status::ChecksOnly {
        blocks.push(WITHOUT_A_MODEL.into());
    }

    let mut markers = LabelledBullets::default();
    for marker in &review.overrides {
        let place = code(&sentences::marker_place(marker));
        let subject = prose(&sentences::marker_subject(marker));
        markers.add(
            "Marker",
            format!("{place} ({subject}): {}", code(&marker.text)),
        );
    }
    blocks.push(markers.block());
    blocks
}

fn findings_part(review: &Review) -> Vec<String> {
    let mut ranked: Vec<&AcceptedFinding> = review.findings.iter().collect();
    ranked.sort_by_key(|accepted| Priority::from(accepted.severity()));
    let mut blocks: Vec<String> = ranked.into_iter().map(finding).collect();
    if blocks.is_empty() {
        blocks.push("No findings.".into());
    }

    let mut uncounted = LabelledBullets::default();
    for question in review.rules.iter().flat_map(|rules| &rules.questions) {
        uncounted.add("Question", prose(question));
    }
    for rejected in &review.rejected {
        let title = prose(&rejected.title);
        let reason = prose(&rejected.reason);
        uncounted.add(
            "Rejected",
            format!("{title} ({}): {reason}", code(&rejected.path)),
        );
    }
    let uncounted = uncounted.block();
    if !uncounted.is_empty() {
        blocks.push("### Not counted".into());
        blocks.push(uncounted);
    }
    blocks
}

fn finding(accepted: &AcceptedFinding) -> String {
    let finding = &accepted.finding;
    let mut facts = LabelledBullets::default();
    facts.add("Problem", required_prose(&finding.title));
    facts.add("Consequence", required_prose(&finding.impact));
    facts.add("Smallest fix", required_prose(&finding.fix));
    if let Some((mark, text)) = proof::markdown_field(accepted) {
        facts.add(mark, text);
    }
    for duplicate in &finding.duplicates {
        if duplicate.title != finding.title {
            facts.add("Also reported as", required_prose(&duplicate.title));
        }
    }
    for related in &finding.related {
        let label = required_prose(&related.label);
        facts.add("Related", format!("{}, {label}", place(&related.location)));
    }
    if let Some(rule) = &finding.details.rule {
        facts.add("Rule", code(rule));
    }
    if finding.predates_change {
        facts.add("Age", "this predates the change");
    }
    let source = code(&finding.source.to_string());
    facts.add("Source", format!("{source}, as {}", code(&accepted.id)));

    let priority = Priority::from(finding.severity).name();
    format!(
        "### {priority} {}\n\n{}",
        place(&finding.location),
        facts.block()
    )
}

fn place(location: &Location) -> String {
    let remark = match (location.lines(), location.side) {
        (None, _) => " (whole file)",
        (_, Side::Base) => " (removed lines)",
        (_, Side::Head) => "",
    };
    code(&location.to_string()) + remark
}

fn score_part(review: &Review) -> Vec<String> {
    let Some(score) = review.rules_score() else {
        return vec!["No score: nothing was reviewed.".into()];
    };
    let mut facts = LabelledBullets::default();
    facts.add("Counts", score.counts.to_string());
    if review.status == Status::Incomplete {
        return vec![NO_SCORE_YET.into(), facts.block()];
    }

    facts.add("Row", format!("\"{}\"", prose(&score.row.counts)));
    match &score.table {
        Some(path) => facts.add("Table", format!("the one in {}", code(path))),
        None => facts.add("Table", "the default table"),
    }
    let mut blocks = vec![format!("**{}/5**", score.row.score)];
    if let Some(status) = sentences::status_line(review) {
        blocks.push(format!("> {status}"));
    }
    blocks.push(facts.block());
    blocks
}

/// The rows that the seats would add to the rules file.
fn delta_part(review: &Review) -> Vec<String> {
    let mut rows = Vec::new();
    for proposal in review.rules.iter().flat_map(|rules| &rules.delta) {
        rows.push(RuleProposal {
            flag: proposal.flag,
            rule: printable(&proposal.rule),
            why: printable(&proposal.why),
        });
    }
    if rows.is_empty() {
        return vec!["No rows to propose.".into()];
    }
    vec![
        "To paste into `CODE_REVIEW_RULES.md`:".into(),
        code_block("markdown", &pasteable(&rows)),
    ]
}

/// Escapes outside text. What looks like a template's blank is quoted, so as not to pass for one.
fn prose(text: &str) -> String {
    let escaped = markdown(text);
    if is_placeholder(&escaped) {
        code(&printable(text))
    } else {
        escaped
    }
}

/// Like [`prose`], for a field that must say something.
fn required_prose(text: &str) -> String {
    let escaped = prose(text);
    if escaped.contains(char::is_alphanumeric) {
        escaped
    } else {
        "not stated".into()
    }
}
