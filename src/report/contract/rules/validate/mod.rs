//! Validates the five-part report of the `rules` contract.
//!
//! The contract fixes what each part says, and not how it looks. So the parts, the findings and the
//! score are picked out of free text by their usual English words. A report that says the same in
//! other words may be refused, and whether a finding is right cannot be judged at all.

mod findings;
mod parts;
mod score;

pub use self::parts::NAMES;
pub use self::score::NO_SCORE_YET;

use self::parts::{RulesPart, RulesPartKind, parts};
use crate::checks::{FILE_NAME, Priority, RulesFile};
use crate::code::markdown::without_code_spans;
use crate::code::text::{Pattern, Text, WordList};
use crate::report::validate::{
    CitedPlace, ContractRule, OrderBaseline, OrderChecker, OrderResult, ReportDocument, ReportLine,
    Validator, Violations, is_table_row,
};

/// Validates a report of the `rules` contract.
pub const VALIDATOR: Validator = Validator {
    contract: "rules",
    recognises,
    check,
    citations,
};

fn recognises(document: &ReportDocument) -> bool {
    let mut kinds: Vec<RulesPartKind> = parts(document).iter().map(|part| part.kind).collect();
    kinds.sort();
    kinds.dedup();
    // Other contracts have a scope, findings and a score too.
    let speaks_of_rules =
        kinds.contains(&RulesPartKind::Rules) || kinds.contains(&RulesPartKind::Delta);
    speaks_of_rules && kinds.len() >= parts::ENOUGH_PARTS
}

fn citations(document: &ReportDocument) -> Vec<CitedPlace> {
    parts(document)
        .iter()
        .filter(|part| part.kind == RulesPartKind::Findings)
        .flat_map(findings::read)
        .filter_map(|finding| finding.place())
        .collect()
}

fn check(document: &ReportDocument, violations: &mut Violations) {
    let parts = parts(document);
    check_order(&parts, violations);
    for line in parts.iter().flat_map(RulesPart::prose) {
        check_placeholder(line, violations);
    }

    let find = |kind| parts.iter().find(|part| part.kind == kind);
    let scope = find(RulesPartKind::Scope);
    if let Some(part) = scope {
        check_scope(part, violations);
    }
    if let Some(part) = find(RulesPartKind::Rules) {
        check_rules(part, violations);
    }
    let mut listed = Vec::new();
    let mut counts = None;
    if let Some(part) = find(RulesPartKind::Findings) {
        listed = findings::read(part);
        findings::check(part, &listed, violations);
        counts = listed
            .iter()
            .map(|finding| Priority::parse(finding.severity))
            .collect();
    }
    if let Some(part) = find(RulesPartKind::Delta) {
        check_delta(part, violations);
    }

    let Some(part) = find(RulesPartKind::Score) else {
        return;
    };
    if !scope.is_some_and(says_it_is_empty) {
        score::check(part, counts, violations);
    } else if score::stated_score(part).is_some() || !listed.is_empty() {
        let message = "an empty scope has no findings and gets no score";
        violations.add(part.line, ContractRule::EmptyScope, message);
    }
}

fn check_order(parts: &[RulesPart], violations: &mut Violations) {
    let mut order = OrderChecker::new(NAMES.len(), OrderBaseline::Previous);
    let results: Vec<OrderResult> = parts
        .iter()
        .map(|part| order.add(part.kind as usize, part.line))
        .collect();
    let last_part = parts.last().map_or(1, |part| part.line);
    for index in order.missing() {
        let line = order.line_after(index).unwrap_or(last_part);
        let message = format!("`{}` is missing", NAMES[index]);
        violations.add(line, ContractRule::Section, message);
    }
    // A part may come again, as long as it then follows one that belongs before it.
    for (part, result) in parts.iter().zip(results) {
        let index = part.kind as usize;
        if let OrderResult::Late { after } | OrderResult::Repeated { after } = result
            && index <= after
        {
            let message = format!("`{}` cannot follow `{}`", NAMES[index], NAMES[after]);
            violations.add(part.line, ContractRule::Order, message);
        }
    }
}

/// Whether a value is only a slot of a template, such as `{scope}` or `TBD`.
pub(super) fn is_placeholder(value: &str) -> bool {
    static SLOT: Pattern =
        Pattern::new(r"(?i-u)^[*_]*(?:\{[\w :-]+\}|<[\w :-]+>|\[[a-z_ ]{3,}\]|todo|tbd)[*_.]*$");
    SLOT.is_match(value.trim())
}

fn check_placeholder(line: ReportLine, violations: &mut Violations) {
    let value = match line.text.split_once(": ") {
        Some((_, value)) => value,
        None => line.text.trim_start_matches("- "),
    };
    if is_placeholder(value) {
        let message = format!("`{}` was not filled in", value.trim());
        violations.add(line.number, ContractRule::Placeholder, message);
    }
}

fn check_scope(part: &RulesPart, violations: &mut Violations) {
    static COMMIT: Pattern = Pattern::new(r"(?i-u)\b[0-9a-f]{7,64}\b|\bno commits?\b");
    if !COMMIT.is_match(&part.text()) {
        let message = "the scope does not name the exact commit";
        violations.add(part.line, ContractRule::Commit, message);
    }
}

fn says_it_is_empty(scope: &RulesPart) -> bool {
    static EMPTY: Pattern = Pattern::new(
        r"(?i-u)scope (?:is|was) empty|empty scope|^empty\b|nothing to review|\b(?:no|0|zero) (?:changed files?|files? (?:were |was |has |have )?changed)(?: at all)?\b *(?:[.,;:)]|$|in |so )",
    );
    let mut own_words = scope.prose().filter(|line| !quotes_other_text(line.text));
    own_words.any(|line| EMPTY.is_match(&without_code_spans(line.text)))
}

/// Whether a line of the scope is a bullet that carries text from elsewhere, such as a note.
fn quotes_other_text(line: &str) -> bool {
    const LABELS: WordList = WordList("note unverified left partly");
    let label = line
        .strip_prefix("- ")
        .and_then(|item| item.split([':', ' ']).next());
    label.is_some_and(|label| LABELS.has_any_case(label))
}

fn check_rules(part: &RulesPart, violations: &mut Violations) {
    let text = part.text().to_uppercase().replace('\\', "");
    if !text.contains("CODE_REVIEW_RULES") && !text.contains("BASELINE") {
        let message = "it names no rules file, and does not say that the baseline ran alone";
        violations.add(part.line, ContractRule::RulesFiles, message);
    }
}

/// Checks that the Rules delta proposes rows that a rules file can hold, or says that it has none.
fn check_delta(part: &RulesPart, violations: &mut Violations) {
    static ANSWER: Pattern = Pattern::new(r"(?i-u)\b(?:no|none|nothing|flag|leave[ -]alone)\b|\|");
    if !part.lines.iter().any(|line| ANSWER.is_match(line.text)) {
        let message = "it proposes no Flag or Leave-alone row, yet does not say so";
        violations.add(part.line, ContractRule::Delta, message);
    }

    // Rows for a table that is already there come without a header, so they are given one.
    let rows: Vec<&ReportLine> = part
        .lines
        .iter()
        .filter(|line| is_table_row(line.text))
        .collect();
    let mut table = String::from("| Kind | Severity | Rule | Why |\n");
    for row in &rows {
        table.push_str(row.text);
        table.push('\n');
    }
    let Err(error) = RulesFile::parse(FILE_NAME, &Text::new(table), &|_| true) else {
        return;
    };

    // The error reads `FILE:LINE: cause`, and the first row is on line 2.
    let error = error.to_string();
    let mut pieces = error.splitn(3, ':').skip(1);
    let line_in_table = pieces
        .next()
        .and_then(|number| number.parse::<usize>().ok());
    let cause = pieces.next().unwrap_or_default();
    let row = line_in_table.and_then(|line| rows.get(line.checked_sub(2)?));
    let line = row.map_or(part.line, |row| row.number);
    let message = format!("the row cannot be pasted:{cause}");
    violations.add(line, ContractRule::Delta, message);
}
