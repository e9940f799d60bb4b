//! SARIF 2.1.0, within the limits of GitHub's code scanning.

mod rule;
pub mod skills;
mod wire;

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use self::wire::{
    ArtifactLocation, Driver, Fingerprints, Invocation, Item, Level, Log, Message, Notification,
    PhysicalLocation, Region, Related, Rule, Run, RunProperties, Tool,
};
use crate::code::change::{Lines, Side};
use crate::code::finding::{Location, Override};
use crate::code::text::{counted, digest, json, path_to_bytes, printable, some_of};
use crate::record::{AcceptedFinding, Review, Status};
use crate::report::{sentences, summary};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub keeps no more of a run.
const RESULTS: usize = 5000;
const RELATED: usize = 20;
const NOTIFICATIONS: usize = 200;
const NOT_IN_A_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub fn render(review: &Review) -> String {
    let (mut rules, mut indexes, mut results) = (Vec::new(), HashMap::new(), Vec::new());
    for accepted in review.worst_first().into_iter().take(RESULTS) {
        let index = *indexes
            .entry(rule::id(&accepted.finding))
            .or_insert_with(|| {
                rules.push(rule::describe(&accepted.finding, &review.attachments));
                rules.len() - 1
            });
        results.push(result(review, accepted, index));
    }
    let mut markers = review
        .overrides
        .iter()
        .filter(|marker| marker.honoured)
        .peekable();
    if markers.peek().is_some() {
        rules.push(rule::for_markers());
    }
    let room = RESULTS - results.len();
    results.extend(
        markers
            .take(room)
            .map(|marker| marker_result(marker, rules.len() - 1)),
    );
    let properties = RunProperties {
        contract: review.contract.to_string(),
        status: review.status,
        verdict: summary::verdict(review),
        scope: printable(&review.scope.to_string()),
    };
    let invocation = invocation(&properties, review.findings.len(), shortfalls(review));
    log(rules, results, invocation, properties)
}

fn log(
    rules: Vec<Rule>,
    results: Vec<Item>,
    invocation: Invocation,
    properties: RunProperties,
) -> String {
    let driver = Driver {
        name: "Proofmark",
        semantic_version: env!("CARGO_PKG_VERSION"),
        rules,
    };
    let run = Run {
        tool: Tool { driver },
        invocations: [invocation],
        column_kind: "utf16CodeUnits",
        results,
        properties,
    };
    json(&Log {
        schema: SCHEMA,
        version: "2.1.0",
        runs: [run],
    })
}

fn result(review: &Review, accepted: &AcceptedFinding, rule_index: usize) -> Item {
    let finding = &accepted.finding;
    let related = (1..=RELATED)
        .zip(&finding.related)
        .map(|(id, other)| Related {
            id,
            physical_location: place(review, &other.location, None),
            message: Message::plain(&summary::brief(&format!("Related: {}", other.label))),
        });
    let physical_location = place(review, &finding.location, accepted.quote.as_deref());
    Item {
        rule_id: rule::id(finding),
        rule_index,
        level: rule::level(finding.severity),
        message: Message::plain(&summary::message(finding)),
        locations: [wire::Location { physical_location }],
        related_locations: related.collect(),
        partial_fingerprints: Fingerprints {
            primary_location_line_hash: accepted.fingerprint.clone(),
        },
        properties: rule::properties(finding),
    }
}

fn marker_result(marker: &Override, rule_index: usize) -> Item {
    let Rule { id, properties, .. } = rule::for_markers();
    let fingerprint = digest([&marker.path, &marker.check, &marker.text]);
    Item {
        rule_id: id,
        rule_index,
        level: Level::Note,
        message: Message::plain(&summary::brief(&sentences::marker_line(marker))),
        locations: [wire::Location {
            physical_location: span(&marker.path, Lines::one(marker.line.max(1)), 0),
        }],
        related_locations: Vec::new(),
        partial_fingerprints: Fingerprints {
            primary_location_line_hash: fingerprint[..16].to_owned(),
        },
        properties,
    }
}

fn place(review: &Review, location: &Location, quote: Option<&str>) -> PhysicalLocation {
    let lines = review.attachments.lines_at_head(location);
    let head = review
        .attachments
        .change
        .file(&location.path)
        .and_then(|it| it.text(Side::Head));
    let last_line = head
        .map(|text| text.line(lines.last))
        .or_else(|| quote?.lines().last());
    span(
        &location.path,
        lines,
        last_line.map_or(0, |line| line.encode_utf16().count()),
    )
}

/// Whole lines, of which the last has `width` columns.
fn span(path: &str, lines: Lines, width: usize) -> PhysicalLocation {
    let path = Some(path.trim_start_matches('/')).filter(|path| !path.is_empty());
    let uri = percent_encode(&path_to_bytes(path.unwrap_or(".")), NOT_IN_A_URI).to_string();
    PhysicalLocation {
        artifact_location: ArtifactLocation { uri },
        region: Region {
            start_line: lines.first,
            start_column: 1,
            end_line: lines.last,
            // The end is exclusive, so at column 1 it would take nothing of the last line.
            end_column: width.max(1) + 1,
        },
    }
}

fn shortfalls(review: &Review) -> impl Iterator<Item = (Level, String)> {
    let unverified = review.unverified.iter().map(|item| {
        let level = if item.incomplete {
            Level::Error
        } else {
            Level::Warning
        };
        (level, format!("Unverified: {}", item.text))
    });
    let notes = review
        .notes
        .iter()
        .filter(|_| review.status == Status::Empty);
    let notes = notes.map(|note| (Level::Note, note.text.clone()));
    unverified
        .chain(notes)
        .chain(
            sentences::shortfalls(review)
                .into_iter()
                .map(|((coverage, reason), paths)| {
                    (
                        Level::Note,
                        format!("Coverage is {coverage} for {}: {reason}", some_of(&paths)),
                    )
                }),
        )
}

/// A run that read nothing has not succeeded either: its lack of results would close alerts.
fn invocation(
    run: &RunProperties,
    findings: usize,
    shortfalls: impl Iterator<Item = (Level, String)>,
) -> Invocation {
    let execution_successful = matches!(run.status, Status::Complete | Status::ChecksOnly);
    let level = if execution_successful {
        Level::Note
    } else {
        Level::Error
    };
    let mut notices = vec![(level, run.verdict.clone())];
    if let left_out @ 1.. = findings.saturating_sub(RESULTS) {
        let count = counted(left_out, "finding");
        notices.push((
            Level::Warning,
            format!("{count} left out after the worst {RESULTS}."),
        ));
    }
    notices.extend(shortfalls);
    let notification = |(level, text): (Level, String)| Notification {
        level,
        message: Message::plain(&summary::brief(&text)),
    };
    let notifications = notices.into_iter().take(NOTIFICATIONS).map(notification);
    Invocation {
        execution_successful,
        tool_execution_notifications: notifications.collect(),
    }
}

#[cfg(test)]
mod tests {

    use serde_json::{Value, json};

    use super::*;
    use crate::code::change::FileChange;
    use crate::code::finding::{Category, Finding, Severity};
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
        let mut findings = vec![finding(Severity::Low); RESULTS];
        findings.push(finding(Severity::Critical));
        let run = run(&Review::for_test(Contract::Pr, findings));
        assert_eq!(run["results"].as_array().unwrap().len(), RESULTS);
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
