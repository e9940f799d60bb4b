//! Records for tests.

use serde_json::json;

use super::{AcceptedFinding, Review, SCHEMA};
use crate::finding::Finding;
use crate::verdict::{Contract, Tally};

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
            "usage": super::Usage::default(),
        });
        serde_json::from_value(record).unwrap()
    }
}
