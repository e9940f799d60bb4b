//! GitHub Actions: annotations as workflow commands, and the step summary.

use crate::code::finding::{Override, Severity};
use crate::code::text::{counted, printable, shortened, some_of, visible};
use crate::record::{AcceptedFinding, Review, Status};
use crate::report::{Format, sentences, summary};

/// The runner drops a step's annotations past this many of one level.
const PER_LEVEL: usize = 10;
/// GitHub drops a larger summary whole.
const SUMMARY_BYTES: usize = 1 << 20;
const TITLE_WIDTH: usize = 200;
const CUT_NOTICE: &str = "> **This report is cut short** to fit a step summary. `--format markdown` gives all of it.\n\n";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Level {
    Error,
    Warning,
    Notice,
}

pub fn render(review: &Review) -> String {
    let closing = match review.status {
        Status::Incomplete => Level::Error,
        Status::Empty => Level::Warning,
        Status::Complete | Status::ChecksOnly => Level::Notice,
    };
    let mut room = [PER_LEVEL; 3];
    room[closing as usize] -= 1;

    let (mut commands, mut left_out) = (String::new(), Vec::new());
    for accepted in review.worst_first() {
        let level = Level::of(accepted.severity());
        if room[level as usize] == 0 {
            left_out.push(accepted.id());
        } else {
            room[level as usize] -= 1;
            commands += &annotation(review, accepted, level);
        }
    }

    for marker in review.overrides.iter().filter(|marker| marker.honoured) {
        if room[Level::Warning as usize] > 0 {
            room[Level::Warning as usize] -= 1;
            commands += &marker_annotation(marker);
        }
    }

    let mut lines = vec![summary::verdict(review)];
    if !left_out.is_empty() {
        lines.push(summary::brief(&format!(
            "{} left out, as a step shows {PER_LEVEL} annotations of each level: {}.",
            counted(left_out.len(), "finding"),
            some_of(&left_out)
        )));
    }
    let failures = review.unverified.iter().filter(|item| item.incomplete);
    lines.extend(failures.take(3).map(|item| summary::brief(&item.text)));
    if review.status == Status::Empty {
        lines.extend(
            review
                .notes
                .iter()
                .take(3)
                .map(|note| summary::brief(&note.text)),
        );
    }
    let markers = review.overrides.iter().filter(|marker| marker.honoured);
    let markers: Vec<String> = markers
        .map(|it| format!("{}:{}", it.path, it.line))
        .collect();
    if !markers.is_empty() {
        lines.push(summary::brief(&format!(
            "Markers silence findings at {}.",
            some_of(&markers)
        )));
    }
    let outcome = command(closing, &[("title", "Proofmark".into())], &lines.join("\n"));
    if review.status == Status::Incomplete {
        outcome + &commands
    } else {
        commands + &outcome
    }
}

fn marker_annotation(marker: &Override) -> String {
    let properties = [
        ("file", marker.path.clone()),
        ("line", marker.line.to_string()),
        ("title", "A marker silences a finding".into()),
    ];
    command(
        Level::Warning,
        &properties,
        &summary::brief(&sentences::marker_line(marker)),
    )
}

impl Review {
    /// The contract's report, to append to a step summary that already holds `used` bytes.
    /// `None` when there is no room for any of it.
    pub(crate) fn step_summary(&self, used: usize) -> Option<String> {
        let gap = if used == 0 { "" } else { "\n\n" };
        let room = SUMMARY_BYTES.checked_sub(used.saturating_add(gap.len()))?;
        let report = self.render(Format::Markdown);
        if report.len() <= room {
            return Some(format!("{gap}{report}"));
        }
        // The notice and the verdict go first: the cut may fall in a code block, or before them.
        let verdict = crate::code::text::markdown(&summary::verdict(self));
        let opening = format!("{CUT_NOTICE}{verdict}\n\n");
        let kept = &report[..report.floor_char_boundary(room.checked_sub(opening.len())?)];
        // Half a line could leave a code span open, and the markup in it live.
        Some(format!(
            "{gap}{opening}{}",
            &kept[..kept.rfind('\n').map_or(0, |end| end + 1)]
        ))
    }
}

impl Level {
    fn of(severity: Severity) -> Self {
        match severity {
            Severity::Critical | Severity::High => Self::Error,
            Severity::Medium => Self::Warning,
            Severity::Low => Self::Notice,
        }
    }
}

fn annotation(review: &Review, accepted: &AcceptedFinding, level: Level) -> String {
    let finding = &accepted.finding;
    let lines = review.attachments.lines_at_head(&finding.location);
    let title = format!(
        "{} {}: {}",
        accepted.id,
        finding.severity.name(),
        finding.title
    );
    let properties = [
        ("file", finding.location.path.clone()),
        ("line", lines.first.to_string()),
        ("endLine", lines.last.to_string()),
        ("title", shortened(&printable(&title), TITLE_WIDTH)),
    ];
    command(level, &properties, &summary::message(finding))
}

fn command(level: Level, properties: &[(&str, String)], message: &str) -> String {
    let data = |text: &str| {
        visible(
            &text
                .replace('%', "%25")
                .replace('\r', "%0D")
                .replace('\n', "%0A"),
        )
    };
    let property = |(name, value): &(&str, String)| {
        format!(
            "{name}={}",
            data(value).replace(':', "%3A").replace(',', "%2C")
        )
    };
    let properties: Vec<String> = properties.iter().map(property).collect();
    let level = format!("{level:?}").to_lowercase();
    format!("::{level} {}::{}\n", properties.join(","), data(message))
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
            .map(|&it| Finding::for_test("a.py", 1, it, "t"))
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
        assert_eq!(
            review.step_summary(0),
            Some(review.render(Format::Markdown))
        );
        let cut = review.step_summary(SUMMARY_BYTES - 300).unwrap();
        assert!(cut.len() <= 300 && cut.contains("cut short") && cut.contains("blocked"));
        assert_eq!(review.step_summary(SUMMARY_BYTES - 9), None);
    }
}
