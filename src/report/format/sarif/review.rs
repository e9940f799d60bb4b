//! A code review as SARIF: a result for each finding, and for each marker that silences one.

use super::log::{
    Alert, LogBuilder, MAX_RESULTS, MAX_RULE_ID_LENGTH, RuleDescription, RunNotice, gap_level,
    level_of, security_score, span,
};
use super::wire::{
    AlertProperties, RelatedLocation, RunProperties, WrittenLevel, WrittenMessage, WrittenSpan,
};
use crate::code::change::{Lines, Side};
use crate::code::finding::{Category, Finding, Location, Override, Source};
use crate::code::text::{digest, printable, shortened, some_of};
use crate::record::{AcceptedFinding, Attachments, Review, Status};
use crate::report::format::summary;
use crate::report::sentences;

const MAX_RELATED: usize = 20;

/// The log, as JSON.
pub fn render(review: &Review) -> String {
    let attachments = &review.attachments;
    let mut log = LogBuilder::default();
    for accepted in review.worst_first().into_iter().take(MAX_RESULTS) {
        let describe = || describe_rule(&accepted.finding, attachments);
        log.add(finding_alert(accepted, attachments), describe);
    }
    for marker in review.honoured_markers() {
        log.add(marker_alert(marker), describe_marker_rule);
    }
    let properties = RunProperties {
        contract: review.contract.to_string(),
        status: review.status,
        verdict: summary::verdict(review),
        scope: printable(&review.scope.to_string()),
    };
    log.finish(properties, review.findings.len(), notices(review))
}

fn finding_alert(accepted: &AcceptedFinding, attachments: &Attachments) -> Alert {
    let finding = &accepted.finding;
    let mut related = Vec::new();
    for (id, other) in (1..=MAX_RELATED).zip(&finding.related) {
        related.push(RelatedLocation {
            id,
            physical_location: span_at_head(&other.location, None, attachments),
            message: WrittenMessage::plain(&summary::brief(&format!("Related: {}", other.label))),
        });
    }
    Alert {
        rule_id: rule_id(finding),
        level: level_of(finding.severity),
        message: summary::message(finding),
        span: span_at_head(&finding.location, accepted.quote.as_deref(), attachments),
        related,
        fingerprint: accepted.fingerprint.clone(),
        properties: properties(finding),
    }
}

fn marker_alert(marker: &Override) -> Alert {
    Alert {
        rule_id: "review/marker".into(),
        level: WrittenLevel::Note,
        message: summary::brief(&sentences::marker_line(marker)),
        span: span(&marker.path, Lines::one(marker.line.max(1)), 0),
        related: Vec::new(),
        fingerprint: format!(
            "{:.16}",
            digest([&marker.path, &marker.check, &marker.text])
        ),
        properties: AlertProperties {
            tags: vec!["suppression".into()],
            security_severity: None,
        },
    }
}

/// A location as lines of the head. If the file is not attached, the quote tells their width.
fn span_at_head(
    location: &Location,
    quote: Option<&str>,
    attachments: &Attachments,
) -> WrittenSpan {
    let lines = attachments.lines_at_head(location);
    let file = attachments.change.file(&location.path);
    let last_line = match file.and_then(|file| file.text(Side::Head)) {
        Some(head) => head.line(lines.last),
        None => quote
            .and_then(|quote| quote.lines().last())
            .unwrap_or_default(),
    };
    span(&location.path, lines, last_line.encode_utf16().count())
}

/// The id of the rule that a finding is filed under. It must be the same from run to run, so it
/// names no seat: which one reports a defect varies.
fn rule_id(finding: &Finding) -> String {
    let id = match &finding.source {
        Source::Check(id) if !id.trim().is_empty() => id.clone(),
        Source::Seat(_) => format!("review/{}", topic(finding.category)),
        other => other.to_string().replacen(':', "/", 1),
    };
    shortened(&printable(&id), MAX_RULE_ID_LENGTH)
}

fn describe_rule(finding: &Finding, attachments: &Attachments) -> RuleDescription {
    let id = rule_id(finding);
    let docs = match &finding.source {
        Source::Check(check) => attachments.check_docs.get(check.as_str()),
        _ => None,
    };
    let summary = match (docs, &finding.source) {
        (Some(docs), _) => docs.summary.to_owned(),
        (None, Source::Seat(_)) => format!("A model's finding: {}", topic(finding.category)),
        (None, Source::Rule(_)) => format!("The repository's {}", id.replacen('/', " ", 1)),
        (None, Source::Verify) => "The command given to --verify fails with the change".into(),
        (None, _) => format!("A finding of {id}"),
    };
    RuleDescription {
        summary,
        advice: "Each result gives its own impact and fix.",
        manual: docs.map(|docs| docs.page.clone()),
    }
}

fn describe_marker_rule() -> RuleDescription {
    RuleDescription {
        summary: "A marker silences a finding".into(),
        advice: "Check that its reason holds.",
        manual: None,
    }
}

fn properties(finding: &Finding) -> AlertProperties {
    let mut tags = vec![topic(finding.category).to_owned()];
    if let Some(gate) = finding.gate {
        tags.push(format!("hard-gate/{gate}"));
    }
    let security_severity = match finding.category {
        Category::Sec => Some(security_score(finding.severity)),
        _ => None,
    };
    AlertProperties {
        tags,
        security_severity,
    }
}

/// A category as a tag.
fn topic(category: Category) -> &'static str {
    match category {
        Category::Bug => "correctness",
        Category::Sec => "security",
        Category::Perf => "performance",
        Category::Test => "tests",
        Category::Debt => "maintainability",
        Category::Dep => "dependencies",
        Category::Dx => "tooling",
        Category::Docs => "documentation",
        Category::Dir => "direction",
    }
}

/// What the review could not settle or did not read, and why an empty one is empty.
fn notices(review: &Review) -> Vec<RunNotice> {
    let mut notices = Vec::new();
    for item in &review.unverified {
        notices.push((
            gap_level(item.incomplete),
            format!("Unverified: {}", item.text),
        ));
    }
    if review.status == Status::Empty {
        for note in &review.notes {
            notices.push((WrittenLevel::Note, note.text.clone()));
        }
    }
    for gap in sentences::coverage_gaps(review) {
        let paths = some_of(&gap.paths);
        let text = format!("Coverage is {} for {paths}: {}", gap.kind, gap.reason);
        notices.push((WrittenLevel::Note, text));
    }
    notices
}

#[cfg(test)]
mod tests {

    use serde_json::{Value, json};

    use super::*;
    use crate::code::change::FileChange;
    use crate::code::finding::Severity;
    use crate::record::Contract;

    fn run(review: &Review) -> Value {
        serde_json::from_str::<Value>(&render(review)).unwrap()["runs"][0].take()
    }

    #[test]
    fn removed_lines_and_whole_paths_are_pinned_at_the_head() {
        let path = r"a b/#é:\xff.py";
        let at = |side, lines| Finding {
            location: Location::new(path, side, lines),
            ..Finding::for_test(path, 1, Severity::Low, "t")
        };
        let findings = vec![at(Side::Base, Some(Lines::one(5))), at(Side::Head, None)];
        let mut review = Review::for_test(Contract::Pr, findings);
        let file = FileChange::for_test(path, "a\nb\nc\nd\ne\nlast\n", "a\nc\nd\nlast\n");
        review.attachments.change.files.push(file);
        let run = run(&review);
        let place = |at: usize| &run["results"][at]["locations"][0]["physicalLocation"];
        assert_eq!(
            place(0)["artifactLocation"]["uri"],
            "a%20b/%23%C3%A9%3A%FF.py"
        );
        assert_eq!(
            place(0)["region"],
            json!({"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 5})
        );
        assert_eq!(place(1)["region"]["startLine"], 2);
    }

    #[test]
    fn the_worst_results_are_kept_and_set_their_rules_score() {
        let finding = |severity| Finding {
            category: Category::Sec,
            ..Finding::for_test("a.py", 1, severity, "[x](https://example.invalid)")
        };
        let mut findings = vec![finding(Severity::Low); MAX_RESULTS];
        findings.push(finding(Severity::Critical));
        let run = run(&Review::for_test(Contract::Pr, findings));
        assert_eq!(run["results"].as_array().unwrap().len(), MAX_RESULTS);
        assert_eq!(
            run["results"][0]["message"]["text"],
            "[x] (https://example.invalid)"
        );
        let rule = &run["tool"]["driver"]["rules"][0];
        assert_eq!(rule["id"], "review/security");
        assert_eq!(rule["properties"]["security-severity"], "9.5");
        assert!(
            run["invocations"]
                .to_string()
                .contains("1 finding left out")
        );
    }
}
