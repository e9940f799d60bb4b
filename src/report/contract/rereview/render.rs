//! The compact report of a re-review.

use crate::code::text::{code, markdown};
use crate::record::{AcceptedFinding, Contract, Review, Round};
use crate::report::contract::staff;
use crate::report::sentences;

pub(super) const HEADING: &str = "## Re-Review Round-";
pub(super) const SECTIONS: [&str; 3] = [
    "### Prior Findings Disposition",
    "### New Findings (delta only)",
    "### Recommendation",
];

pub(super) fn role(contract: Contract) -> &'static str {
    match contract {
        Contract::Pr => "pr",
        Contract::Rules => "rules",
        Contract::Staff => "staff-engineer",
        Contract::Security => "security-engineer",
    }
}

pub fn render(review: &Review, round: &Round) -> String {
    let label = |it: &AcceptedFinding| review.contract.label(&it.finding);
    let rows = round.earlier.iter().map(|it| {
        let place = cell(&code(&it.finding.finding.location.to_string()));
        let cells = [
            &markdown(&it.finding.id),
            label(&it.finding),
            &place,
            &prose(it.finding.title()),
            it.disposition.name(),
            &prose(&it.evidence),
        ];
        format!("\n| {} |", cells.join(" | "))
    });
    let rows: String = rows.collect();
    let earlier = match rows.is_empty() {
        true => "None".to_owned(),
        false => format!(
            "| Id | Severity | Location | Finding | Disposition | Evidence |\n|---|---|---|---|---|---|{rows}"
        ),
    };
    let new = review
        .findings
        .iter()
        .filter(|it| round.new.contains(&it.id))
        .map(|it| {
            let finding = &it.finding;
            format!(
                "- **{}** {} — {} — {}",
                label(it),
                code(&finding.location.to_string()),
                markdown(&finding.title),
                markdown(&finding.fix)
            )
        });
    let new = Some(new.collect::<Vec<_>>().join("\n"))
        .filter(|list| !list.is_empty())
        .unwrap_or("None".into());

    let outcome = match (review.verdict, review.score) {
        (Some(verdict), Some(score)) => format!("**{verdict}** · {score}%"),
        (Some(verdict), None) => format!("**{verdict}**"),
        (None, score) => format!("**{}/5**", score.unwrap_or_default()),
    };
    let mut blocks = vec![format!(
        "{HEADING}{} ({})",
        round.number,
        role(review.contract)
    )];
    blocks.extend(
        staff::caveats(review)
            .iter()
            .map(|line| format!("> {}", markdown(line))),
    );
    for (heading, body) in SECTIONS.into_iter().zip([earlier, new, outcome]) {
        blocks.extend([heading.to_owned(), body]);
    }
    blocks.push(remarks(review).join("\n"));
    let closes = matches!(review.contract, Contract::Staff | Contract::Security);
    blocks.extend(
        review
            .verdict
            .filter(|_| closes)
            .map(|verdict| format!("Code review emitted ({verdict}).")),
    );
    blocks.join("\n\n") + "\n"
}

/// What a full report would have said elsewhere, but for what the table holds.
fn remarks(review: &Review) -> Vec<String> {
    let mut lines = vec![format!(
        "- Scope: {}; {}",
        markdown(&review.scope.to_string()),
        sentences::coverage_line(review)
    )];
    lines.extend(review.criteria.iter().map(|it| {
        format!(
            "- Criterion {}: {} — {}",
            it.status.name(),
            markdown(&it.text),
            markdown(&it.reason)
        )
    }));
    lines.extend(
        review
            .unverified
            .iter()
            .map(|item| format!("- Unverified: {}", markdown(&item.text))),
    );
    lines.extend(review.overrides.iter().map(|it| {
        format!(
            "- Override: {} {}",
            code(&format!("{}:{}", it.path, it.line)),
            code(&it.text)
        )
    }));
    lines.extend(
        staff::remarks(review)
            .iter()
            .map(|(label, text)| format!("- Note, {label}: {}", markdown(text))),
    );
    let notes = review.notes.iter().filter(|note| {
        !matches!(
            note.topic.as_deref(),
            Some("resolved" | "outstanding" | "regressed")
        )
    });
    lines.extend(notes.map(|note| format!("- Note: {}", markdown(&note.text))));
    lines
}

fn prose(text: &str) -> String {
    cell(&markdown(text))
}

/// In a table, a bar ends the cell even inside a code span.
fn cell(markdown: &str) -> String {
    markdown.replace("\\|", "|").replace('|', "\\|")
}
