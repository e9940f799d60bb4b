//! The hidden last line of what Proofmark posts. It tells a resend from a new review, and carries
//! the findings to a later round that has no store.

use std::fmt;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

use crate::code::finding::Severity;
use crate::code::text::{digest, optional_in_key, shortened};
use crate::record::{Memory, Review, Status, Verdict};

const OPENING: &str = "<!-- proofmark:v1 ";
const CLOSING: &str = " -->";
/// How much of a comment the encoded review may take.
const MAX_STATE_BYTES: usize = 24_000;
/// How large a review may be once it is decompressed.
const MAX_DECODED_BYTES: u64 = 16 << 20;
/// How often a third of the findings is dropped before the state is given up.
const MAX_THINNINGS: usize = 41;
// How much of a finding's prose is kept when the state is too large.
const SHORT_TITLE_LENGTH: usize = 160;
const SHORT_IMPACT_LENGTH: usize = 120;
const SHORT_FIX_LENGTH: usize = 80;

/// An HTML comment that marks a post as Proofmark's.
#[derive(Debug, Clone, PartialEq)]
pub enum PostMarker {
    /// The marker under the body of a review.
    Review {
        /// A digest that is the same for two reviews with nothing to tell them apart.
        key: String,
        /// As much of the record as fits, as JSON that is deflated and then in base 64.
        state: String,
    },
    /// The marker under an inline comment, with its finding's fingerprint.
    Finding(String),
}

impl PostMarker {
    /// The marker for the body of a review.
    pub fn new(review: &Review) -> Self {
        Self::Review {
            key: key_of(review),
            state: state_of(review),
        }
    }

    /// Reads the marker that ends a post. Only the last line counts, so that no quoted text can
    /// pass for a marker. Believe one only if our own account wrote it.
    pub fn parse_last_line(body: &str) -> Option<Self> {
        let last_line = body.trim_end().lines().next_back()?;
        let content = last_line.strip_prefix(OPENING)?.strip_suffix(CLOSING)?;
        let words: Vec<&str> = content.split(' ').collect();
        match words[..] {
            ["review", key, state] => Some(Self::Review {
                key: key.into(),
                state: state.into(),
            }),
            ["finding", fingerprint] => Some(Self::Finding(fingerprint.into())),
            _ => None,
        }
    }

    /// The key of a review's marker.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Review { key, .. } => Some(key),
            Self::Finding(_) => None,
        }
    }

    /// As much of the review as the marker carries for the next round, if it can be read.
    pub fn review(&self) -> Option<Review> {
        match self {
            Self::Review { state, .. } => decode(state),
            Self::Finding(_) => None,
        }
    }
}

impl fmt::Display for PostMarker {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Review { key, state } => write!(out, "{OPENING}review {key} {state}{CLOSING}"),
            Self::Finding(fingerprint) => write!(out, "{OPENING}finding {fingerprint}{CLOSING}"),
        }
    }
}

/// A digest of the findings, the head, the contract, the status and the verdict.
fn key_of(review: &Review) -> String {
    let mut parts: Vec<String> = review
        .findings
        .iter()
        .map(|accepted| {
            let mark = if accepted.finding.is_proven() {
                " proven"
            } else {
                ""
            };
            format!(
                "{} {}{mark}",
                accepted.fingerprint,
                severity_in_key(accepted.severity())
            )
        })
        .collect();
    parts.sort();
    parts.push(format!(
        "{} {} {} {}",
        optional_in_key(review.scope.head.as_ref().map(|id| format!("\"{id}\""))),
        review.contract,
        status_in_key(review.status),
        optional_in_key(review.verdict.map(verdict_in_key)),
    ));
    format!("{:.16}", digest(&parts))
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

/// Encodes the review. Until it fits, it sheds whatever costs the next round least to lose.
fn state_of(review: &Review) -> String {
    let mut slim = Review {
        pull: None,
        summary: None,
        rejected: Vec::new(),
        notes: Vec::new(),
        unverified: Vec::new(),
        overrides: Vec::new(),
        ..review.clone()
    };
    let mut savings: Vec<fn(&mut Review)> =
        vec![forget_files, shorten_findings, drop_nits, forget_proofs];
    savings.resize(savings.len() + MAX_THINNINGS, drop_last_third);

    let mut state = encode(&slim);
    for save in savings {
        if state.len() <= MAX_STATE_BYTES {
            break;
        }
        save(&mut slim);
        state = encode(&slim);
    }
    if state.len() > MAX_STATE_BYTES {
        // The marker keeps its form and its key, with a state that reads as none.
        state.truncate(1);
    }
    state
}

/// Forgets what was read. That only makes the next round read it again.
fn forget_files(review: &mut Review) {
    review.memory = Memory {
        last_id: review.memory.last_id,
        ..Memory::default()
    };
    review.files.clear();
    review.criteria.clear();
}

fn shorten_findings(review: &mut Review) {
    if let Some(round) = &mut review.round {
        round.earlier.clear();
        round.deferred.clear();
    }
    for accepted in &mut review.findings {
        let finding = &mut accepted.finding;
        finding.title = shortened(&finding.title, SHORT_TITLE_LENGTH);
        finding.impact = shortened(&finding.impact, SHORT_IMPACT_LENGTH);
        finding.fix = shortened(&finding.fix, SHORT_FIX_LENGTH);
        finding.replacement = None;
        finding.duplicates.clear();
        if let Some(proof) = &mut finding.proof {
            proof.keep_only_probe();
        }
    }
}

fn drop_nits(review: &mut Review) {
    review
        .findings
        .retain(|accepted| accepted.severity() > Severity::Low);
}

/// Makes ordinary findings of the proven ones, which a refuter can then close.
fn forget_proofs(review: &mut Review) {
    for accepted in &mut review.findings {
        accepted.finding.proof = None;
    }
}

fn drop_last_third(review: &mut Review) {
    review.findings.truncate(review.findings.len() * 2 / 3);
}

fn encode(review: &Review) -> String {
    // Neither step can fail: the record has only string keys, and all of it is in memory.
    let json = serde_json::to_vec(review).unwrap_or_default();
    let mut deflated = Vec::new();
    match DeflateEncoder::new(json.as_slice(), Compression::default()).read_to_end(&mut deflated) {
        Ok(_) => STANDARD_NO_PAD.encode(deflated),
        Err(_) => String::new(),
    }
}

fn decode(state: &str) -> Option<Review> {
    let deflated = STANDARD_NO_PAD.decode(state).ok()?;
    let mut json = Vec::new();
    let mut inflated = DeflateDecoder::new(deflated.as_slice()).take(MAX_DECODED_BYTES);
    inflated.read_to_end(&mut json).ok()?;
    serde_json::from_slice(&json).ok()
}
