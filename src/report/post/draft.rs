//! Puts together the body and the inline comments of one review.

use super::body;
use super::marker::PostMarker;
use crate::code::finding::Severity;
use crate::code::text::{code, code_block, markdown, shortened};
use crate::forge::{InlineComment, PostDraft};
use crate::record::{AcceptedFinding, Anchor, ForgeKind, Review};
use crate::report::contract::wording_of;
use crate::report::proof;

/// With more inline comments, GitHub has answered 502 to reviews that it went on to create.
const MAX_INLINE_COMMENTS: usize = 30;
/// GitHub's limit is 65,536 characters; counting bytes is on the safe side.
const MAX_BODY_BYTES: usize = 65_000;
/// How many characters of one field an inline comment shows.
const MAX_FIELD_LENGTH: usize = 2000;

/// The most bytes of a probe, its output and its fix that an inline comment shows.
const MAX_PROOF_BYTES: usize = 20_000;

impl PostDraft {
    /// What is to be posted for a review. `is_wanted` picks the anchors that get an inline comment.
    /// The body holds every finding, so nothing is lost if an inline comment is dropped.
    pub fn new(
        review: &Review,
        marker: &PostMarker,
        is_wanted: impl Fn(&AcceptedFinding, &Anchor) -> bool,
    ) -> Self {
        let marker = marker.to_string();
        let report = body::fitted(review, MAX_BODY_BYTES - marker.len());
        let inline = review
            .findings
            .iter()
            .filter(|accepted| accepted.severity() > Severity::Low)
            .filter_map(|accepted| inline_comment(review, accepted, &is_wanted))
            .take(MAX_INLINE_COMMENTS);
        Self {
            commit: review.scope.head.clone().unwrap_or_default(),
            body: format!("{report}\n{marker}"),
            inline: inline.collect(),
        }
    }
}

/// The comment on a finding's lines, if it has an anchor that is wanted.
fn inline_comment(
    review: &Review,
    accepted: &AcceptedFinding,
    is_wanted: impl Fn(&AcceptedFinding, &Anchor) -> bool,
) -> Option<InlineComment> {
    let pull = review.pull.as_ref()?;
    let anchor = pull
        .anchors
        .iter()
        .find(|anchor| anchor.finding == accepted.id && is_wanted(accepted, anchor))?;

    let finding = &accepted.finding;
    let field = |text: &str| markdown(&shortened(text, MAX_FIELD_LENGTH));
    let label = wording_of(review.contract).label(finding);
    let mark = if finding.is_proven() {
        " · proven"
    } else {
        ""
    };
    let mut blocks = vec![
        format!(
            "**{} · {label}{mark}** {}",
            markdown(&accepted.id),
            field(&finding.title)
        ),
        format!(
            "- **Evidence**: {}\n- **Impact**: {}\n- **Fix sketch**: {}",
            code(&finding.location.to_string()),
            field(&finding.impact),
            field(&finding.fix)
        ),
    ];
    if let Some((mark, text)) = proof::markdown_field(accepted) {
        blocks[1] += &format!("\n- **{mark}**: {text}");
    }
    let details = finding.proven().and_then(proof::markdown_details);
    blocks.extend(details.filter(|details| details.len() <= MAX_PROOF_BYTES));
    // A suggestion that nobody ran must not stand beside a fix that was.
    if let Some(lines) = &anchor.suggestion
        && finding.verified_patch().is_none()
    {
        blocks.push(suggestion_block(lines, anchor, pull.forge));
    }
    blocks.push(PostMarker::Finding(accepted.fingerprint.clone()).to_string());
    Some(InlineComment {
        anchor: anchor.clone(),
        body: blocks.join("\n\n"),
    })
}

/// The replacement of an anchor's lines, in the form that the forge offers to apply.
fn suggestion_block(lines: &str, anchor: &Anchor, forge: ForgeKind) -> String {
    let language = match forge {
        ForgeKind::Github => "suggestion".to_owned(),
        ForgeKind::Gitlab => format!("suggestion:-0+{}", anchor.last - anchor.first),
        // Gitea cannot apply a suggestion.
        ForgeKind::Gitea => String::new(),
    };
    if lines.is_empty() {
        // A block with no line deletes; one with a blank line would leave that.
        return format!("```{language}\n```");
    }
    code_block(&language, lines)
}
