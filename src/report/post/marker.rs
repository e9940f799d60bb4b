//! The hidden last line of what Proofmark posts. It tells a resend from a new review, and carries
//! the findings to a later round that has no store.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::code::finding::Severity;
use crate::code::text::{digest, optional_in_key, shortened};
use crate::record::{Memory, Review, Status, Verdict};

const OPENING: &str = "<!-- proofmark:v1 ";
const MAX_STATE: usize = 24_000;

#[derive(Debug, Clone, PartialEq)]
pub enum PostMarker {
    /// The key is the same for two reviews with nothing to tell them apart.
    Review { key: String, state: String },
    /// On an inline comment: its finding's fingerprint.
    Finding(String),
}

impl PostMarker {
    pub fn of(review: &Review) -> Self {
        let mut findings: Vec<String> = review
            .findings
            .iter()
            .map(|it| format!("{} {}", it.fingerprint, severity_in_key(it.severity())))
            .collect();
        findings.sort();
        let rest = format!(
            "{} {} {} {}",
            optional_in_key(review.scope.head.as_ref().map(|id| format!("\"{id}\""))),
            review.contract,
            status_in_key(review.status),
            optional_in_key(review.verdict.map(verdict_in_key)),
        );
        Self::Review {
            key: digest(findings.iter().chain([&rest]))[..16].to_owned(),
            state: state_of(review),
        }
    }

    /// Only the last line counts, so that no quoted text can pass for a marker. Believe one only
    /// if our own account wrote it.
    pub fn ending(body: &str) -> Option<Self> {
        let line = body
            .trim_end()
            .lines()
            .next_back()?
            .strip_prefix(OPENING)?
            .strip_suffix(" -->")?;
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["review", key, state] => Some(Self::Review {
                key: key.into(),
                state: state.into(),
            }),
            ["finding", fingerprint] => Some(Self::Finding(fingerprint.into())),
            _ => None,
        }
    }

    pub fn key(&self) -> Option<&str> {
        if let Self::Review { key, .. } = self {
            Some(key)
        } else {
            None
        }
    }

    /// As much of the review as the next round needs.
    pub fn review(&self) -> Option<Review> {
        let Self::Review { state, .. } = self else {
            return None;
        };
        let json =
            decompress_to_vec_with_limit(&STANDARD_NO_PAD.decode(state).ok()?, 16 << 20).ok()?;
        serde_json::from_slice(&json).ok()
    }
}

impl std::fmt::Display for PostMarker {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Review { key, state } => write!(out, "{OPENING}review {key} {state} -->"),
            Self::Finding(fingerprint) => write!(out, "{OPENING}finding {fingerprint} -->"),
        }
    }
}

// The spellings below are part of format 1. If one changed, every open request would get its
// review a second time.

fn severity_in_key(severity: Severity) -> &'static str {
    match severity {
        Severity::Low => "Low",
        Severity::Medium => "Medium",
        Severity::High => "High",
        Severity::Critical => "Critical",
    }
}

fn status_in_key(status: Status) -> &'static str {
    match status {
        Status::Complete => "Complete",
        Status::ChecksOnly => "ChecksOnly",
        Status::Incomplete => "Incomplete",
        Status::Empty => "Empty",
    }
}

fn verdict_in_key(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::ShipIt => "ShipIt",
        Verdict::NeedsFixes => "NeedsFixes",
        Verdict::Blocked => "Blocked",
        Verdict::Approve => "Approve",
        Verdict::ApproveSecurity => "ApproveSecurity",
        Verdict::ApproveWithFollowUp => "ApproveWithFollowUp",
        Verdict::RequestChanges => "RequestChanges",
        Verdict::SplitRequired => "SplitRequired",
        Verdict::Block => "Block",
        Verdict::BlockSecurity => "BlockSecurity",
    }
}

/// Sheds, until it fits, what costs least to lose: first that means reading files again.
fn state_of(review: &Review) -> String {
    let mut slim = Review {
        pull: None,
        summary: None,
        ..review.clone()
    };
    (slim.rejected, slim.notes, slim.unverified, slim.overrides) = Default::default();
    let sheddings: [fn(&mut Review); 5] = [
        |_| {},
        |slim| {
            slim.memory = Memory {
                last_id: slim.memory.last_id,
                ..Memory::default()
            };
            slim.files.clear();
            slim.criteria.clear();
        },
        |slim| {
            slim.round
                .iter_mut()
                .for_each(|round| (round.earlier, round.deferred) = Default::default());
            for finding in slim.findings.iter_mut().map(|it| &mut it.finding) {
                (finding.impact, finding.fix) =
                    (shortened(&finding.impact, 120), shortened(&finding.fix, 80));
                (finding.title, finding.replacement, finding.duplicates) =
                    (shortened(&finding.title, 160), None, Vec::new());
            }
        },
        |slim| slim.findings.retain(|it| it.severity() > Severity::Low),
        |slim| slim.findings.truncate(slim.findings.len() * 2 / 3),
    ];
    let mut state = String::new();
    for shed in sheddings.iter().chain([&sheddings[4]; 40]) {
        shed(&mut slim);
        state = STANDARD_NO_PAD.encode(compress_to_vec(
            &serde_json::to_vec(&slim).unwrap_or_default(),
            6,
        ));
        if state.len() <= MAX_STATE {
            return state;
        }
    }
    state.truncate(1);
    state
}
