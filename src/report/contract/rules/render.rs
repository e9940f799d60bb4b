//! The five parts: Scope, Rules, Findings, Score and Rules delta.

use super::validate::{NAMES, NO_SCORE_YET, is_placeholder};
use crate::checks::{Priority, Proposal, pasteable};
use crate::code::change::Side;
use crate::code::finding::Location;
use crate::code::text::{code, code_block, markdown, printable};
use crate::record::{AcceptedFinding, Contract, Review, RulesScore, Status};
use crate::report::{sentences, summary};

pub fn render(review: &Review) -> String {
    let parts = [scope, rules, findings, score, delta].map(|part| part(review));
    let part = |(name, blocks): (&str, Vec<String>)| {
        let blocks: Vec<String> = blocks.into_iter().filter(|it| !it.is_empty()).collect();
        format!("## {name}\n\n{}\n", blocks.join("\n\n"))
    };
    let heading = summary::incomplete_heading(review).map(|heading| heading + "\n");
    heading
        .into_iter()
        .chain(NAMES.into_iter().zip(parts).map(part))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Bullets, each opened by a label of ours, so that outside text never starts a line.
fn list(items: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let items = items
        .into_iter()
        .map(|(label, text)| format!("- {label}: {text}"));
    items.collect::<Vec<_>>().join("\n")
}

/// Text that looks like a template's blank is quoted, so that it is not taken for one of ours.
fn prose(text: &str) -> String {
    let shown = markdown(text);
    if is_placeholder(&shown) {
        code(&printable(text))
    } else {
        shown
    }
}

fn scope(review: &Review) -> Vec<String> {
    let scope = &review.scope;
    let mut facts = vec![("Reviewed", code(&scope.label))];
    let ends = [
        ("Head", &scope.head),
        ("Base", &scope.base),
        ("Snapshot", &scope.snapshot),
    ];
    facts.extend(
        ends.into_iter()
            .filter_map(|(end, id)| Some((end, code(id.as_ref()?)))),
    );
    if scope.head.is_none() && scope.base.is_none() {
        facts.push(("Commit", "none, as what was read sits on no commit".into()));
    }
    if review.status == Status::Empty {
        facts.extend(review.notes.iter().map(|it| ("Note", prose(&it.text))));
        return vec![
            "The scope is empty: it has no changed file.".into(),
            list(facts),
        ];
    }
    facts.push(("Coverage", sentences::coverage_line(review)));
    facts.extend(sentences::model_line(review).map(|line| ("Model", code(&line))));
    let cited: std::collections::HashSet<&str> =
        review.findings.iter().map(|it| it.path()).collect();
    for (label, coverage) in [
        ("Read and cleared", "read"),
        ("Seen by the checks alone", "checked"),
    ] {
        let files = review
            .files
            .iter()
            .filter(|it| it.coverage.name() == coverage);
        let files = files.filter(|it| coverage != "read" || !cited.contains(it.path.as_str()));
        let paths: Vec<String> = files.map(|it| code(&it.path)).collect();
        facts.extend((!paths.is_empty()).then(|| (label, paths.join(", "))));
    }
    for ((coverage, reason), paths) in sentences::shortfalls(review) {
        let label = if coverage == "partial" {
            "Partly read"
        } else {
            "Left unread"
        };
        let paths: Vec<String> = paths.into_iter().map(code).collect();
        facts.push((label, format!("{} ({})", paths.join(", "), prose(reason))));
    }
    facts.extend(
        review
            .unverified
            .iter()
            .map(|it| ("Unverified", prose(&it.text))),
    );
    facts.extend(review.notes.iter().map(|it| ("Note", prose(&it.text))));
    vec![list(facts)]
}

fn rules(review: &Review) -> Vec<String> {
    let record = review.rules.as_ref();
    let files: Vec<String> = record
        .iter()
        .flat_map(|it| &it.files)
        .map(|it| code(it))
        .collect();
    let applied = match files.is_empty() {
        true => "No rules file applies, so the baseline ran alone.".to_owned(),
        false => format!("Applied on top of the baseline: {}.", files.join(", ")),
    };
    let limit = if record.is_none_or(|it| it.reviewed_under != Contract::Rules) {
        "The review was made under another contract: its baseline was that contract's own, and \
         what predates the change was not counted."
    } else if review.status == Status::ChecksOnly {
        "With no model, that means the built-in checks and any rows with a pattern. The six \
         invariants and all other rows were not judged."
    } else {
        ""
    };
    let markers = review.overrides.iter().map(|marker| {
        let place = code(&format!("{}:{}", marker.path, marker.line));
        let subject = prose(&sentences::override_subject(marker));
        (
            "Marker",
            format!("{place} ({subject}): {}", code(&marker.text)),
        )
    });
    vec![applied, limit.into(), list(markers)]
}

fn findings(review: &Review) -> Vec<String> {
    let mut ranked: Vec<&AcceptedFinding> = review.findings.iter().collect();
    ranked.sort_by_key(|it| Priority::from(it.severity()));
    let mut blocks: Vec<String> = ranked.into_iter().map(finding).collect();
    if blocks.is_empty() {
        blocks.push("No findings.".into());
    }
    let questions = review.rules.iter().flat_map(|it| &it.questions);
    let rejected = review.rejected.iter().map(|it| {
        (
            "Rejected",
            format!(
                "{} ({}): {}",
                prose(&it.title),
                code(&it.path),
                prose(&it.reason)
            ),
        )
    });
    let uncounted = list(questions.map(|it| ("Question", prose(it))).chain(rejected));
    if !uncounted.is_empty() {
        blocks.extend(["### Not counted".into(), uncounted]);
    }
    blocks
}

fn finding(accepted: &AcceptedFinding) -> String {
    let finding = &accepted.finding;
    let said = |text: &str| match prose(text) {
        text if text.contains(char::is_alphanumeric) => text,
        _ => "not stated".to_owned(),
    };
    let mut facts = vec![
        ("Problem", said(&finding.title)),
        ("Consequence", said(&finding.impact)),
        ("Smallest fix", said(&finding.fix)),
    ];
    let others = finding
        .duplicates
        .iter()
        .filter(|it| it.title != finding.title);
    facts.extend(others.map(|it| ("Also reported as", said(&it.title))));
    let related = finding.related.iter();
    facts.extend(related.map(|it| {
        (
            "Related",
            format!("{}, {}", place(&it.location), said(&it.label)),
        )
    }));
    facts.extend(finding.details.rule.as_ref().map(|id| ("Rule", code(id))));
    if finding.predates_change {
        facts.push(("Age", "this predates the change".into()));
    }
    facts.push((
        "Source",
        format!(
            "{}, as {}",
            code(&finding.source.to_string()),
            code(&accepted.id)
        ),
    ));
    let priority = Priority::from(finding.severity).name();
    format!(
        "### {priority} {}\n\n{}",
        place(&finding.location),
        list(facts)
    )
}

fn place(location: &Location) -> String {
    let remark = match (location.lines(), location.side) {
        (None, _) => " (whole file)",
        (_, Side::Base) => " (removed lines)",
        (_, Side::Head) => "",
    };
    code(&location.to_string()) + remark
}

fn score(review: &Review) -> Vec<String> {
    let Some(RulesScore { row, counts, table }) = review.rules_score() else {
        return vec!["No score: nothing was reviewed.".into()];
    };
    if review.status == Status::Incomplete {
        return vec![NO_SCORE_YET.into(), list([("Counts", counts.to_string())])];
    }
    let table = table.map_or("the default table".into(), |path| {
        format!("the one in {}", code(&path))
    });
    let row_name = format!("\"{}\"", prose(&row.counts));
    vec![
        format!("**{}/5**", row.score),
        sentences::status_line(review).map_or(String::new(), |line| format!("> {line}")),
        list([
            ("Counts", counts.to_string()),
            ("Row", row_name),
            ("Table", table),
        ]),
    ]
}

fn delta(review: &Review) -> Vec<String> {
    let shown = |it: &Proposal| Proposal {
        rule: printable(&it.rule),
        why: printable(&it.why),
        ..*it
    };
    let rows: Vec<Proposal> = review
        .rules
        .iter()
        .flat_map(|it| &it.delta)
        .map(shown)
        .collect();
    if rows.is_empty() {
        return vec!["No rows to propose.".into()];
    }
    vec![
        "To paste into `CODE_REVIEW_RULES.md`:".into(),
        code_block("markdown", &pasteable(&rows)),
    ]
}
