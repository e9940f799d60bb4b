//! `--format github`: annotations for GitHub Actions, as workflow commands, and the step summary.

use std::collections::BTreeMap;

use super::{markdown, summary};
use crate::code::finding::{Override, Severity};
use crate::code::text::{self, counted, printable, shortened, some_of, visible};
use crate::record::{AcceptedFinding, Review, Status};
use crate::report::sentences;

/// The runner drops a step's annotations past this many of one level.
const MAX_PER_LEVEL: usize = 10;
/// GitHub drops a larger step summary whole.
const MAX_SUMMARY_BYTES: usize = 1 << 20;
const MAX_TITLE_LENGTH: usize = 200;
/// How many reasons the verdict's annotation gives for an incomplete review, or for an empty one.
const MAX_REASONS: usize = 3;
const CUT_NOTICE: &str = "> **This report is cut short** to fit a step summary. `--format markdown` gives all of it.\n\n";

/// How an annotation is shown. In lower case, it is the name of the workflow command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum AnnotationLevel {
    Error,
    Warning,
    Notice,
}

/// Counts the annotations of each level, to keep within what the runner shows.
#[derive(Default)]
struct AnnotationQuota(BTreeMap<AnnotationLevel, usize>);

impl AnnotationQuota {
    /// Takes the room for one annotation, and tells whether there was any.
    fn take(&mut self, level: AnnotationLevel) -> bool {
        let asked = self.0.entry(level).or_default();
        *asked += 1;
        *asked <= MAX_PER_LEVEL
    }
}

/// An annotation for each finding and each marker, the worst first, and one for the verdict.
pub(super) fn render(review: &Review) -> String {
    let verdict_level = match review.status {
        Status::Incomplete => AnnotationLevel::Error,
        Status::Empty => AnnotationLevel::Warning,
        Status::Complete | Status::ChecksOnly => AnnotationLevel::Notice,
    };
    let mut quota = AnnotationQuota::default();
    quota.take(verdict_level);

    let mut annotations = String::new();
    let mut left_out = Vec::new();
    for accepted in review.worst_first() {
        let level = level_of(accepted.severity());
        if quota.take(level) {
            annotations += &finding_annotation(review, accepted, level);
        } else {
            left_out.push(accepted.id());
        }
    }
    for marker in review.honoured_markers() {
        if quota.take(AnnotationLevel::Warning) {
            annotations += &marker_annotation(marker);
        }
    }

    let message = verdict_message(review, &left_out);
    let verdict = command(verdict_level, &[("title", "Proofmark")], &message);
    // An incomplete review says so first, as it does in every format.
    if review.status == Status::Incomplete {
        verdict + &annotations
    } else {
        annotations + &verdict
    }
}

impl Review {
    /// The contract's report, to append to a step summary that already holds `used` bytes. It is
    /// `None` when there is no room for any of it.
    pub(crate) fn step_summary(&self, used: usize) -> Option<String> {
        let gap = if used == 0 { "" } else { "\n\n" };
        let room = MAX_SUMMARY_BYTES.checked_sub(used.saturating_add(gap.len()))?;
        let report = markdown::render(self);
        if report.len() <= room {
            return Some(format!("{gap}{report}"));
        }
        // The notice and the verdict go first: the cut may fall in a code block, or before them.
        let opening = format!(
            "{CUT_NOTICE}{}\n\n",
            text::markdown(&summary::verdict(self))
        );
        let room = room.checked_sub(opening.len())?;
        let fitting = &report[..report.floor_char_boundary(room)];
        // Half a line could leave a code span open, and the markup in it live.
        let whole_lines = fitting.rfind('\n').map_or("", |end| &fitting[..=end]);
        Some(format!("{gap}{opening}{whole_lines}"))
    }
}

fn level_of(severity: Severity) -> AnnotationLevel {
    match severity {
        Severity::Critical | Severity::High => AnnotationLevel::Error,
        Severity::Medium => AnnotationLevel::Warning,
        Severity::Low => AnnotationLevel::Notice,
    }
}

/// The verdict, and under it all that the other annotations do not show.
fn verdict_message(review: &Review, left_out: &[&str]) -> String {
    let mut remarks = Vec::new();
    if !left_out.is_empty() {
        remarks.push(format!(
            "{} left out, as a step shows {MAX_PER_LEVEL} annotations of each level: {}.",
            counted(left_out.len(), "finding"),
            some_of(left_out)
        ));
    }
    let failures = review.unverified.iter().filter(|item| item.incomplete);
    remarks.extend(failures.take(MAX_REASONS).map(|item| item.text.clone()));
    if review.status == Status::Empty {
        remarks.extend(
            review
                .notes
                .iter()
                .take(MAX_REASONS)
                .map(|note| note.text.clone()),
        );
    }
    let markers: Vec<String> = review
        .honoured_markers()
        .map(sentences::marker_place)
        .collect();
    if !markers.is_empty() {
        remarks.push(format!(
            "Markers silence findings at {}.",
            some_of(&markers)
        ));
    }

    let mut lines = vec![summary::verdict(review)];
    lines.extend(remarks.iter().map(|remark| summary::brief(remark)));
    lines.join("\n")
}

fn finding_annotation(
    review: &Review,
    accepted: &AcceptedFinding,
    level: AnnotationLevel,
) -> String {
    let finding = &accepted.finding;
    let lines = review.attachments.lines_at_head(&finding.location);
    let title = format!(
        "{} {}: {}",
        accepted.id,
        finding.severity.name(),
        finding.title
    );
    let properties = [
        ("file", accepted.path()),
        ("line", &lines.first.to_string()),
        ("endLine", &lines.last.to_string()),
        ("title", &shortened(&printable(&title), MAX_TITLE_LENGTH)),
    ];
    command(level, &properties, &summary::message(finding))
}

fn marker_annotation(marker: &Override) -> String {
    let properties = [
        ("file", marker.path.as_str()),
        ("line", &marker.line.to_string()),
        ("title", "A marker silences a finding"),
    ];
    let message = summary::brief(&sentences::marker_line(marker));
    command(AnnotationLevel::Warning, &properties, &message)
}

/// One workflow command: `::level name=value,…::message`.
fn command(level: AnnotationLevel, properties: &[(&str, &str)], message: &str) -> String {
    let properties: Vec<String> = properties
        .iter()
        .map(|(name, value)| format!("{name}={}", escape_property(value)))
        .collect();
    format!(
        "::{level} {}::{}\n",
        properties.join(","),
        escape_message(message)
    )
}

fn escape_message(text: &str) -> String {
    visible(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::finding::Finding;
    use crate::record::Contract;

    #[test]
    fn properties_and_messages_are_escaped() {
        let mut finding = Finding::for_test("a,b:c%\n.py", 3, Severity::High, "50%\n::stop::x");
        finding.fix = "Do ##[this].".into();
        assert_eq!(
            render(&Review::for_test(Contract::Pr, vec![finding]))
                .lines()
                .next()
                .unwrap(),
            "::error file=a%2Cb%3Ac%25%0A.py,line=3,endLine=3,title=F1 high%3A 50%25 \
             %3A%3Astop%3A%3Ax::50%25 ::stop::x%0A%0AFix: Do ##\\[this]."
        );
    }

    #[test]
    fn the_worst_are_kept_and_the_rest_are_counted() {
        let severities = [[Severity::High; 12].as_slice(), &[Severity::Critical]].concat();
        let findings = severities
            .iter()
            .map(|&severity| Finding::for_test("a.py", 1, severity, "t"))
            .collect();
        let mut review = Review::for_test(Contract::Pr, findings);
        review.status = Status::Incomplete;
        let text = render(&review);
        assert_eq!(
            text.lines()
                .filter(|line| line.starts_with("::error "))
                .count(),
            10
        );
        assert!(text.starts_with("::error title=Proofmark::incomplete · blocked so far"));
        assert!(text.lines().nth(1).unwrap().contains("F13 critical"));
        assert!(
            text.contains("not a pass") && text.contains("4 findings left out"),
            "{text}"
        );
    }

    #[test]
    fn a_summary_fits_the_room_that_is_left() {
        let findings = (1..50).map(|line| Finding::for_test("a.py", line, Severity::High, "é"));
        let review = Review::for_test(Contract::Pr, findings.collect());
        assert_eq!(review.step_summary(0), Some(markdown::render(&review)));
        let cut = review.step_summary(MAX_SUMMARY_BYTES - 300).unwrap();
        assert!(cut.len() <= 300 && cut.contains("cut short") && cut.contains("blocked"));
        assert_eq!(review.step_summary(MAX_SUMMARY_BYTES - 9), None);
    }
}
