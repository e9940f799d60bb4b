//! The body and the inline comments of one review.

use super::marker::PostMarker;
use crate::code::finding::Severity;
use crate::code::text::{code, code_block, markdown, shortened};
use crate::forge::{InlineComment, PostDraft};
use crate::record::{AcceptedFinding, Anchor, ForgeKind, Note, Review};
use crate::report::{Format, sentences, summary};

/// Past this, GitHub has answered 502 to reviews that it went on to create.
const MAX_INLINE: usize = 30;
/// GitHub's limit is 65,536 characters; counting bytes is on the safe side.
const MAX_BYTES: usize = 65_000;

impl PostDraft {
    /// The body holds every finding, so an inline comment can be dropped and nothing is lost.
    /// `is_wanted` says which anchors to use.
    pub fn of(
        review: &Review,
        marker: &PostMarker,
        is_wanted: impl Fn(&AcceptedFinding, &Anchor) -> bool,
    ) -> Self {
        let inline = |finding: &AcceptedFinding| {
            let pull = review
                .pull
                .as_ref()
                .filter(|_| finding.severity() > Severity::Low)?;
            let anchor = pull
                .anchors
                .iter()
                .find(|anchor| anchor.finding == finding.id && is_wanted(finding, anchor))?;
            Some(InlineComment {
                anchor: anchor.clone(),
                body: comment(review, finding, anchor, pull.forge),
            })
        };
        let marker = marker.to_string();
        Self {
            commit: review.scope.head.clone().unwrap_or_default(),
            body: format!("{}\n{marker}", fitted(review, MAX_BYTES - marker.len())),
            inline: review
                .findings
                .iter()
                .filter_map(inline)
                .take(MAX_INLINE)
                .collect(),
        }
    }
}

/// Whether GitLab would run this line of a comment as a command.
pub fn is_quick_action(line: &str) -> bool {
    line.strip_prefix('/')
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

fn without_quick_actions(report: &str) -> String {
    report
        .split_inclusive('\n')
        .flat_map(|line| [if is_quick_action(line) { "\\" } else { "" }, line])
        .collect()
}

fn comment(
    review: &Review,
    accepted: &AcceptedFinding,
    anchor: &Anchor,
    forge: ForgeKind,
) -> String {
    let finding = &accepted.finding;
    let [title, impact, fix] = [&finding.title, &finding.impact, &finding.fix]
        .map(|text| markdown(&shortened(text, 2000)));
    let fence = match forge {
        ForgeKind::Github => "suggestion".to_owned(),
        ForgeKind::Gitlab => format!("suggestion:-0+{}", anchor.last - anchor.first),
        // It cannot apply one.
        ForgeKind::Gitea => String::new(),
    };
    let suggestion = match anchor.suggestion.as_deref() {
        None => String::new(),
        // A block with no line deletes; one with a blank line would leave that.
        Some("") => format!("```{fence}\n```\n\n"),
        Some(lines) => format!("{}\n\n", code_block(&fence, lines)),
    };
    format!(
        "**{} · {}** {title}\n\n- **Evidence**: {}\n- **Impact**: {impact}\n- **Fix sketch**: {fix}\n\n{suggestion}{}",
        markdown(&accepted.id),
        review.contract.label(finding),
        code(&finding.location.to_string()),
        PostMarker::Finding(accepted.fingerprint.clone()),
    )
}

/// The contract's report, cut down until it fits: remarks go first, then words, and blockers never.
fn fitted(review: &Review, limit: usize) -> String {
    let mut short = review.clone();
    for words in [usize::MAX, 600, 200, 60] {
        let report = without_quick_actions(&short.shortened_to(words).render(Format::Markdown));
        if report.len() <= limit {
            return report;
        }
    }
    let mut lists = (0..=8)
        .rev()
        .map(|step| bare_list(review, step * 20, limit));
    lists.find(|list| list.len() <= limit).unwrap_or_else(|| {
        let list = bare_list(review, 0, limit);
        list[..list.floor_char_boundary(limit - 1)].to_owned() + "\n"
    })
}

impl Review {
    fn shortened_to(&mut self, length: usize) -> &Self {
        if length < usize::MAX {
            self.notes = vec![Note::new(
                "This report was shortened to fit; `proofmark render` prints all of it.",
            )];
            self.rejected.clear();
            self.summary = self
                .summary
                .as_deref()
                .map(|summary| shortened(summary, 600));
            self.unverified
                .iter_mut()
                .for_each(|item| item.text = shortened(&item.text, length * 2));
            for finding in self.findings.iter_mut().map(|it| &mut it.finding) {
                (finding.impact, finding.fix) = (
                    shortened(&finding.impact, length),
                    shortened(&finding.fix, length),
                );
                finding.title = shortened(&finding.title, length.max(160));
            }
        }
        self
    }
}

/// One line for every blocker, then for as many others as there is room for.
fn bare_list(review: &Review, title_length: usize, limit: usize) -> String {
    let verdict = review.verdict.map_or(
        format!("{}/5", review.score.unwrap_or_default()),
        |verdict| verdict.to_string(),
    );
    let heading = summary::incomplete_heading(review).unwrap_or(format!("## Verdict: `{verdict}`"));
    let status = sentences::status_line(review)
        .map_or(String::new(), |line| format!("> {}\n\n", markdown(&line)));
    let mut list = format!(
        "{heading}\n\n{status}{}\n\nThere are too many findings for a full report; `proofmark render` prints it.\n\n",
        review.tally.headline()[1]
    );
    for it in review.criteria.iter().filter(|it| it.severity().is_some()) {
        list += &format!(
            "- {} is unmet: {}\n",
            markdown(&it.id),
            markdown(&shortened(&it.text, title_length.max(20)))
        );
    }
    for marker in review
        .overrides
        .iter()
        .filter(|marker| marker.honoured)
        .take(MAX_INLINE)
    {
        list += &format!(
            "- {}\n",
            markdown(&shortened(&sentences::marker_line(marker), 200))
        );
    }
    for it in &review.findings {
        let title = if title_length == 0 {
            String::new()
        } else {
            markdown(&shortened(it.title(), title_length))
        };
        let line = format!(
            "- {} {} {title}\n",
            review.contract.label(&it.finding),
            code(&it.finding.location.to_string())
        );
        if it.severity() >= Severity::High || list.len() + line.len() <= limit {
            list += &line;
        }
    }
    list
}
