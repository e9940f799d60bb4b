//! Records of code reviews for tests: plain ones, and ones with hostile text in every field.

use crate::code::finding::{FixStatus, Probe, ProbeRun, Proof, ProofOutcome};
use std::cmp::Reverse;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use strum::VariantArray;

use crate::code::change::{Lines, Side};
use crate::code::finding::{Details, Finding, Gate, Location, Override, Related, Severity, Source};
use crate::record::{
    AcceptedFinding, Contract, Coverage, FileRecord, GateStatus, Note, Rejected, Review, SCHEMA,
    Status, Tally, Unverified, Usage,
};

impl Review {
    /// A complete review of `a.py` with these findings, and the `pr` contract's verdict.
    pub(crate) fn for_test(contract: Contract, findings: Vec<Finding>) -> Self {
        let tally = Tally::new(findings.iter().map(|finding| finding.severity.into()), 0);
        let accept = |(number, finding): (u32, Finding)| AcceptedFinding {
            id: format!("F{number}"),
            fingerprint: format!("{number:016x}"),
            quote: Some("total / count".into()),
            finding,
        };
        let record = json!({
            "schema": SCHEMA, "contract": contract, "tier": "default", "status": "complete",
            "scope": {"kind": "branch", "label": "feature against main", "base": "a".repeat(40), "head": "b".repeat(40)},
            "verdict": tally.verdict(), "score": tally.score(), "tally": tally, "gates": {},
            "files": [{"path": "a.py", "change": "modified", "added": 9, "removed": 1, "coverage": "read"}],
            "findings": (1..).zip(findings).map(accept).collect::<Vec<_>>(),
            "rejected": [], "unverified": [], "overrides": [], "notes": [], "criteria": [],
            "usage": Usage::default(),
        });
        serde_json::from_value(record).unwrap()
    }
}

/// Pieces of text that would act as structure in some contract, were they not escaped.
#[rustfmt::skip]
const HOSTILE: &[&str] = &[
    "\n", "\n\n", "\r\n", "\r", "\u{2028}", "\t", " ", "    ", "`", "``", "```", "\n```\n",
    "\n````md\n", "~~~", "\\", "|", "*", "**", "_", ":", "—", " — ", "- ", "1. ", "> ", "#", "---",
    "\n---\n", "===", "\"", "'", "{", "}", "none", "None", "word", "é漢🔴", "a.py:99", "`b.rs:1`",
    "\n# Title\n", "\n## Findings\n", "\n### Findings\n", "\n#### 🔴 Fake\n", "### [BUG-01] Fake",
    "\n| a | b |\n| --- | --- |\n", "| 🔴 must-fix | 9 |", "<script>alert(1)</script>", "<!--",
    "</details>", "<details>", "[x](http://example.invalid)", "![x](y)", "@someone", "&amp;",
    "{count}", "{score_pct}", "<n>", "<verdict>", "`<finding title>`", "TODO", "TBD", "[placeholder]",
    "clearly", "Obviously", "should work", "definitely", "I'm sure", "trust me", "100%", "guaranteed",
    "ship it · 100%", "must-fix=0 should-fix=0 nit=0 unverified=0", "- verdict: ship it",
    "## ✅ Verdict: `ship it` · Confidence 100%", "- **Merge class**: nit", "❓", "unmet", "LGTM",
    "**Approve**", "Score: 5/5", "[P0]", "\u{1b}[2J", "\u{202e}", "\u{0}", "::error::x", "##[error]",
];

/// Paths that a report could misread or fail to escape.
#[rustfmt::skip]
pub(crate) const ODD_PATHS: &[&str] = &[
    "a.py", "src/deep/b.rs", "Makefile", "with space.js", "tick`s.py", "pipe|d.go", "new\nline.c",
    "-dash", "a:1", "<n>.md", "{count}/TODO", "é漢.java", "back\\slash", "*_#.rb", "../up", " ",
];

/// Up to three hostile pieces, run together.
pub(crate) fn hostile_text() -> impl Strategy<Value = String> + Clone {
    vec(select(HOSTILE), 0..4).prop_map(|pieces| pieces.concat())
}

/// A record of any status with hostile text in every field, and the `pr` contract's verdict.
pub(crate) fn hostile_review(contract: Contract) -> BoxedStrategy<Review> {
    let status = prop_oneof![
        Just(Status::Complete),
        Just(Status::ChecksOnly),
        Just(Status::Incomplete),
    ];
    let with_findings = status.prop_flat_map(move |status| review_with_findings(contract, status));
    prop_oneof![3 => with_findings, 1 => empty_review(contract)].boxed()
}

prop_compose! {
    fn empty_review(contract: Contract)(label in hostile_text()) -> Review {
        let mut review = Review::for_test(contract, Vec::new());
        review.status = Status::Empty;
        review.scope.label = label;
        review.verdict = None;
        review.score = None;
        review.files.clear();
        review
    }
}

prop_compose! {
    fn review_with_findings(contract: Contract, status: Status)(
        quoted_findings in vec((hostile_finding(), hostile_text()), 0..5),
        rejected in vec(hostile_rejected(), 0..3),
        unverified in vec(hostile_text(), 0..3),
        notes in vec(hostile_text(), 0..3),
        markers in vec(hostile_marker(), 0..3),
        label in hostile_text(),
        summary in hostile_text(),
        model in hostile_text(),
        reason in hostile_text(),
        skipped_path in select(ODD_PATHS),
    ) -> Review {
        let mut review = review_quoting(contract, quoted_findings);
        review.status = status;
        review.scope.label = label;
        review.rejected = rejected;
        review.unverified = unverified.into_iter().map(Unverified::new).collect();
        review.notes = notes.into_iter().map(Note::new).collect();
        review.overrides = markers;
        review.files.push(FileRecord {
            path: skipped_path.into(),
            coverage: Coverage::Skipped(reason.clone()),
            ..review.files[0].clone()
        });
        if status == Status::ChecksOnly {
            review.files[0].coverage = Coverage::Checked;
            review.unverified.push(Unverified::new(&reason));
        } else {
            review.summary = Some(summary);
            review.model = Some(model);
        }
        if status == Status::Incomplete {
            review.unverified.push(Unverified::failure(&reason));
        }
        make_consistent(&mut review);
        review
    }
}

/// A review of these findings, worst first, each with its quote if it cites any lines.
fn review_quoting(contract: Contract, mut quoted_findings: Vec<(Finding, String)>) -> Review {
    quoted_findings.sort_by_key(|(finding, _)| Reverse(finding.severity));
    let (findings, quotes): (Vec<_>, Vec<_>) = quoted_findings.into_iter().unzip();
    let mut review = Review::for_test(contract, findings);
    for (accepted, quote) in review.findings.iter_mut().zip(quotes) {
        accepted.quote = accepted.line().map(|_| quote);
    }
    review
}

/// Makes the gates, the tally and the `pr` contract's verdict follow from the rest.
fn make_consistent(review: &mut Review) {
    review.gates = Gate::ALL
        .map(|gate| (gate, gate_status(review, gate)))
        .into();
    review.tally.unverified = review.unverified.len();
    if review.has_verdict() {
        review.verdict = Some(review.tally.verdict());
        review.score = Some(review.tally.score());
    } else {
        review.verdict = None;
        review.score = None;
    }
}

fn gate_status(review: &Review, gate: Gate) -> GateStatus {
    if review
        .findings
        .iter()
        .any(|accepted| accepted.finding.gate == Some(gate))
    {
        GateStatus::Triggered
    } else if gate == Gate::G4 && review.status != Status::Complete {
        GateStatus::NotExamined
    } else {
        GateStatus::Passed
    }
}

prop_compose! {
    fn hostile_finding()(
        severity in select(Severity::VARIANTS),
        gate in option::of(select(Gate::ALL.to_vec())),
        seat in option::of(hostile_text()),
        location in odd_location(),
        related in vec((odd_location(), hostile_text()), 0..2),
        title in hostile_text(),
        impact in hostile_text(),
        fix in hostile_text(),
        definition in option::of(hostile_text()),
        replacement in option::of(hostile_text()),
        (details, proof) in (hostile_details(), option::weighted(0.2, hostile_proof())),
    ) -> Finding {
        let related = related.into_iter().map(|(location, label)| Related { location, label });
        Finding {
            source: seat.map_or(Source::Check("swallowed-error".into()), Source::Seat),
            gate: if severity == Severity::High { gate } else { None },
            related: related.collect(),
            details,
            location,
            definition,
            impact,
            fix,
            replacement,
            proof: proof.map(Box::new),
            ..Finding::for_test("", 1, severity, &title)
        }
    }
}

prop_compose! {
    fn hostile_proof()(
        outcome in select(&[ProofOutcome::NotRun, ProofOutcome::Predates, ProofOutcome::Regression][..]),
        fix in select(&[FixStatus::Verified, FixStatus::Failed][..]),
        texts in vec(hostile_text(), 7),
    ) -> Proof {
        let text = |at: usize| texts[at].clone();
        let probe = Probe { command: text(0), files: [(text(1), text(2))].into(), symptom: text(3) };
        let run = Some(ProbeRun { exit: Some(1), output: text(4) });
        let (patch, reason) = (Some(text(5)), Some(text(6)));
        Proof { outcome, probe, fix: Some(fix), patch, head: run.clone(), base: run, reason }
    }
}

prop_compose! {
    fn hostile_details()(
        rule in option::of(hostile_text()),
        dimension in option::of(hostile_text()),
        effort in option::of(hostile_text()),
        risk in option::of(hostile_text()),
        threat in option::of(hostile_text()),
    ) -> Details {
        Details { rule, dimension, effort, risk, threat }
    }
}

prop_compose! {
    fn odd_location()(
        path in select(ODD_PATHS),
        side in prop_oneof![Just(Side::Head), Just(Side::Base)],
        first in option::of(1..99u32),
        more in 0..3u32,
    ) -> Location {
        Location::new(path, side, first.map(|first| Lines::new(first, first + more)))
    }
}

prop_compose! {
    fn hostile_rejected()(
        title in hostile_text(),
        reason in hostile_text(),
        path in select(ODD_PATHS),
    ) -> Rejected {
        Rejected { title, reason, path: path.into(), severity: Severity::High }
    }
}

prop_compose! {
    fn hostile_marker()(
        gate in option::of(Just(Gate::G1)),
        path in select(ODD_PATHS),
        text in hostile_text(),
        honoured in any::<bool>(),
    ) -> Override {
        let check = "swallowed-error".into();
        Override { gate, check, path: path.into(), line: 3, text, honoured, added: false }
    }
}
