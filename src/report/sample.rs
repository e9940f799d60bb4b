//! Records for tests.

use std::cmp::Reverse;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::{array, option};
use serde_json::json;

use crate::code::change::{Lines, Side};
use crate::code::finding::{Details, Finding, Gate, Location, Override, Related, Severity, Source};
use crate::record::{
    AcceptedFinding, Contract, Coverage, FileRecord, GateStatus, Note, Rejected, Review, SCHEMA,
    Status, Tally, Unverified,
};

impl Review {
    /// A complete review of `a.py` with these findings, and the `pr` contract's verdict.
    pub(crate) fn for_test(contract: Contract, findings: Vec<Finding>) -> Self {
        let tally = Tally::of(findings.iter().map(|finding| finding.severity.into()), 0);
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
            "usage": crate::record::Usage::default(),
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

#[rustfmt::skip]
pub(crate) const ODD_PATHS: &[&str] = &[
    "a.py", "src/deep/b.rs", "Makefile", "with space.js", "tick`s.py", "pipe|d.go", "new\nline.c",
    "-dash", "a:1", "<n>.md", "{count}/TODO", "é漢.java", "back\\slash", "*_#.rb", "../up", " ",
];

pub(crate) fn hostile_text() -> impl Strategy<Value = String> + Clone {
    vec(select(HOSTILE), 0..4).prop_map(|pieces| pieces.concat())
}

/// A record of any status with hostile text in every field, and the `pr` contract's verdict.
pub(crate) fn hostile_review(contract: Contract) -> BoxedStrategy<Review> {
    let status = select(
        &[
            Status::Complete,
            Status::ChecksOnly,
            Status::Incomplete,
            Status::Empty,
        ][..],
    );
    let texts = || vec(hostile_text(), 0..3);
    let lists = (texts(), texts(), texts(), texts());
    let parts = (
        status,
        vec(hostile_finding(), 0..5),
        lists,
        array::uniform4(hostile_text()),
        select(ODD_PATHS),
    );
    let build = move |(status, mut findings, lists, texts, path): (
        _,
        Vec<(Finding, String)>,
        _,
        _,
        &str,
    )| {
        let (rejected, unverified, notes, markers): (
            Vec<String>,
            Vec<String>,
            Vec<String>,
            Vec<String>,
        ) = lists;
        let [label, summary, model, reason]: [String; 4] = texts;
        findings.sort_by_key(|(finding, _)| Reverse(finding.severity));
        let (findings, quotes): (Vec<_>, Vec<_>) = findings.into_iter().unzip();
        let mut review = Review::for_test(
            contract,
            if status == Status::Empty {
                vec![]
            } else {
                findings
            },
        );
        (review.status, review.scope.label) = (status, label);
        if status == Status::Empty {
            (review.verdict, review.score, review.files) = (None, None, Vec::new());
            return review;
        }
        for (accepted, quote) in review.findings.iter_mut().zip(quotes) {
            accepted.quote = accepted.finding.location.lines().map(|_| quote);
        }
        let coverage = Coverage::Skipped(reason.clone());
        review.files.push(FileRecord {
            path: path.into(),
            coverage,
            ..review.files[0].clone()
        });
        let reject = |title| Rejected {
            title,
            reason: reason.clone(),
            path: path.into(),
            severity: Severity::High,
        };
        review.rejected = rejected.into_iter().map(reject).collect();
        review.unverified = unverified.into_iter().map(Unverified::new).collect();
        review.notes = notes.into_iter().map(Note::new).collect();
        let marker = |text: String| Override {
            gate: (text.len() > 4).then_some(Gate::G1),
            check: "swallowed-error".into(),
            path: path.into(),
            line: 3,
            honoured: text.len().is_multiple_of(2),
            added: false,
            text,
        };
        review.overrides = markers.into_iter().map(marker).collect();
        match status {
            Status::ChecksOnly => review.files[0].coverage = Coverage::Checked,
            _ => (review.summary, review.model) = (Some(summary), Some(model)),
        }
        if status != Status::Complete {
            review.unverified.push(Unverified {
                incomplete: status == Status::Incomplete,
                ..Unverified::new(reason)
            });
        }
        let gate_status = |gate| match gate {
            _ if review
                .findings
                .iter()
                .any(|it| it.finding.gate == Some(gate)) =>
            {
                GateStatus::Triggered
            }
            Gate::G4 if status != Status::Complete => GateStatus::NotExamined,
            _ => GateStatus::Passed,
        };
        review.gates = Gate::ALL
            .into_iter()
            .map(|gate| (gate, gate_status(gate)))
            .collect();
        review.tally.unverified = review.unverified.len();
        if review.has_verdict() {
            (review.verdict, review.score) =
                (Some(review.tally.verdict()), Some(review.tally.score()));
        } else {
            (review.verdict, review.score) = (None, None);
        }
        review
    };
    parts.prop_map(build).boxed()
}

/// With its quote.
fn hostile_finding() -> impl Strategy<Value = (Finding, String)> {
    let severity = select(
        &[
            Severity::Low,
            Severity::Medium,
            Severity::High,
            Severity::Critical,
        ][..],
    );
    let place = (
        select(ODD_PATHS),
        select(&[Side::Head, Side::Base][..]),
        option::of((1..99u32, 0..3u32)),
    );
    let place = place.prop_map(|(path, side, lines)| {
        Location::new(
            path,
            side,
            lines.map(|(first, more)| Lines::new(first, first + more)),
        )
    });
    let kinds = (
        severity,
        option::of(select(Gate::ALL.to_vec())),
        option::of(hostile_text()),
    );
    let optional = array::uniform6(option::of(hostile_text()));
    let parts = (
        kinds,
        place.clone(),
        vec((place, hostile_text()), 0..2),
        array::uniform4(hostile_text()),
        optional,
    );
    parts.prop_map(
        |((severity, gate, seat), location, related, [title, impact, fix, quote], optional)| {
            let [definition, replacement, rule, dimension, effort, risk] = optional;
            let finding = Finding {
                source: seat.map_or(Source::Check("swallowed-error".into()), Source::Seat),
                gate: gate.filter(|_| severity == Severity::High),
                related: related
                    .into_iter()
                    .map(|(location, label)| Related { location, label })
                    .collect(),
                details: Details {
                    threat: risk.clone(),
                    rule,
                    dimension,
                    effort,
                    risk,
                },
                location,
                definition,
                impact,
                fix,
                replacement,
                ..Finding::for_test("", 1, severity, &title)
            };
            (finding, quote)
        },
    )
}
