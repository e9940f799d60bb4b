//! What a program can hold a five-part report to.

mod parts;

pub use self::parts::{NAMES, NO_SCORE_YET};

use self::parts::{Entry, Part, parts};
use crate::checks::{Condition, FILE_NAME, Priority, PriorityCounts, RulesFile, ScoreTable};
use crate::code::text::{Pattern, Text, is_listed};
use crate::report::validate::{
    CitedPlace, Document, Validator, Violation, Violations, without_code_spans,
};

pub const VALIDATOR: Validator = Validator {
    contract: "rules",
    recognises,
    violations,
    citations,
};

fn recognises(document: &Document) -> bool {
    let parts = parts(document);
    let has = |kind| parts.iter().any(|part| part.kind == kind);
    // Other contracts have a scope, findings and a score too.
    (has(1) || has(4)) && (0..NAMES.len()).filter(|&kind| has(kind)).count() >= 3
}

fn citations(document: &Document) -> Vec<CitedPlace> {
    let findings = parts(document).into_iter().filter(|part| part.kind == 2);
    findings
        .flat_map(|part| part.entries())
        .filter_map(|entry| entry.place())
        .collect()
}

fn violations(document: &Document) -> Vec<Violation> {
    let parts = parts(document);
    let mut faults = Violations::default();
    check_order(&parts, &mut faults);
    check_placeholders(&parts, &mut faults);
    let [scope, rules, findings, score, delta] =
        std::array::from_fn(|kind| parts.iter().find(|part| part.kind == kind));
    let entries = findings.map(Part::entries).unwrap_or_default();
    let is_empty = scope.is_some_and(says_it_is_empty);
    scope
        .into_iter()
        .for_each(|part| check_scope(part, &mut faults));
    rules
        .into_iter()
        .for_each(|part| check_rules(part, &mut faults));
    findings
        .into_iter()
        .for_each(|part| check_findings(part, &entries, &mut faults));
    delta
        .into_iter()
        .for_each(|part| check_delta(part, &mut faults));
    match score {
        Some(part) if is_empty && (stated_score(part).is_some() || !entries.is_empty()) => faults
            .add(
                part.line,
                "empty-scope",
                "an empty scope has no findings and gets no score",
            ),
        Some(part) if !is_empty && !part.text().contains(NO_SCORE_YET) => {
            let priorities = entries.iter().map(|entry| Priority::parse(entry.severity));
            check_score(part, findings.and(priorities.collect()), &mut faults);
        }
        _ => {}
    }
    faults.into_violations()
}

/// Whether a value is only a template's blank.
pub(super) fn is_placeholder(value: &str) -> bool {
    static BLANK: Pattern =
        Pattern::new(r"(?i-u)^[*_]*(?:\{[\w :-]+\}|<[\w :-]+>|\[[a-z_ ]{3,}\]|todo|tbd)[*_.]*$");
    BLANK.is_match(value.trim())
}

fn check_order(parts: &[Part], faults: &mut Violations) {
    for (kind, name) in NAMES.iter().enumerate() {
        if parts.iter().all(|part| part.kind != kind) {
            let next = parts.iter().find(|part| part.kind > kind).or(parts.last());
            faults.add(
                next.map_or(1, |it| it.line),
                "section",
                format!("`{name}` is missing"),
            );
        }
    }
    for pair in parts.windows(2).filter(|pair| pair[1].kind <= pair[0].kind) {
        let [before, after] = [0, 1].map(|at| NAMES[pair[at].kind]);
        faults.add(
            pair[1].line,
            "order",
            format!("`{after}` cannot follow `{before}`"),
        );
    }
}

fn check_placeholders(parts: &[Part], faults: &mut Violations) {
    for &(line, text) in parts.iter().flat_map(|part| &part.prose) {
        let value = text
            .split_once(": ")
            .map_or(text.trim_start_matches("- "), |it| it.1);
        if is_placeholder(value) {
            faults.add(
                line,
                "placeholder",
                format!("`{}` was not filled in", value.trim()),
            );
        }
    }
}

fn check_scope(part: &Part, faults: &mut Violations) {
    static COMMIT: Pattern = Pattern::new(r"(?i-u)\b[0-9a-f]{7,64}\b|\bno commits?\b");
    if !COMMIT.is_match(&part.text()) {
        faults.add(
            part.line,
            "commit",
            "the scope does not name the exact commit",
        );
    }
}

fn check_rules(part: &Part, faults: &mut Violations) {
    let text = part.text().to_uppercase().replace('\\', "");
    if !text.contains("CODE_REVIEW_RULES") && !text.contains("BASELINE") {
        let message = "it names no rules file, and does not say that the baseline ran alone";
        faults.add(part.line, "rules-files", message);
    }
}

fn check_findings(part: &Part, entries: &[Entry], faults: &mut Violations) {
    static NONE: Pattern = Pattern::new(r"(?i-u)\b(?:no|none|nothing|zero)\b");
    if entries.is_empty() && !NONE.is_match(&part.text()) {
        faults.add(
            part.line,
            "no-findings",
            "it lists no P0, P1 or P2, yet does not say so",
        );
    }
    let mut mildest = Priority::P0;
    for entry in entries {
        let Entry { severity, line, .. } = *entry;
        match Priority::parse(severity) {
            None => faults.add(
                line,
                "vocabulary",
                format!("`{severity}` is not P0, P1 or P2"),
            ),
            Some(own) if own < mildest => faults.add(
                line,
                "order",
                format!("a {severity} follows a {}", mildest.name()),
            ),
            Some(own) => mildest = own,
        }
        if entry.place().is_none() {
            faults.add(line, "location", "the finding has no `path:line`");
        }
        if let Some(lacking) = lacking(entry) {
            faults.add(
                line,
                "field",
                format!("the finding does not give {lacking}"),
            );
        }
    }
}

/// `listed` is `None` if the findings cannot be counted.
fn check_score(part: &Part, listed: Option<PriorityCounts>, faults: &mut Violations) {
    static DEFAULT: Pattern =
        Pattern::new(r"(?i-u)default|baseline|built-in|skill|generic|standard");
    static OWN: Pattern = Pattern::new(r"(?i-u)code\\?_review\\?_rules|\broot\b|\brepo");
    let text = part.text();
    let (score, stated, row) = (stated_score(part), stated_counts(&text), stated_row(&text));
    let line_of = |word: &str| {
        let mut lines = part.prose.iter().filter(|(_, text)| text.contains(word));
        lines.next().map_or(part.line, |&(line, _)| line)
    };
    for (is_absent, what) in [
        (score.is_none(), "the number"),
        (stated.is_none(), "the P0, P1 and P2 counts"),
        (row.is_none(), "the row that produced the number"),
    ] {
        if is_absent {
            faults.add(part.line, "score", format!("the score lacks {what}"));
        }
    }
    if let Some((stated, listed)) = stated.zip(listed).filter(|(one, other)| one != other) {
        let message = format!("it counts {stated}, but the findings are {listed}");
        faults.add(line_of("P2"), "arithmetic", message);
    }
    let Some(counts) = listed.or(stated) else {
        return;
    };
    let table = ScoreTable::default();
    let is_own = OWN.is_match(&text) && !DEFAULT.is_match(&text);
    let expected = table.row_for(counts).filter(|_| !is_own);
    if let Some((line, score)) = score {
        match expected {
            Some(row) if score != u32::from(row.score) => faults.add(
                line,
                "arithmetic",
                format!("{counts} scores {}, not {score}", row.score),
            ),
            None if score > 5 => faults.add(line, "arithmetic", format!("{score} is over 5")),
            _ => {}
        }
    }
    if let Some((phrase, condition)) = row
        && !(condition.holds(counts)
            && expected.is_none_or(|row| Condition::parse(&row.counts) == Some(condition)))
    {
        let message = format!("`{phrase}` is not the first row that matches {counts}");
        faults.add(line_of(&phrase), "arithmetic", message);
    }
}

/// Proposed rows must be ones that a rules file can hold.
fn check_delta(part: &Part, faults: &mut Violations) {
    static NONE: Pattern = Pattern::new(r"(?i-u)\b(?:no|none|nothing|flag|leave[ -]alone)\b");
    let mut rows: Vec<_> = part.prose.iter().chain(&part.fenced).collect();
    if !rows
        .iter()
        .any(|(_, text)| NONE.is_match(text) || text.contains('|'))
    {
        faults.add(
            part.line,
            "delta",
            "it proposes no Flag or Leave-alone row, yet does not say so",
        );
    }
    rows.retain(|(_, text)| text.trim_start().starts_with('|'));
    rows.sort();
    // Rows for a table that is already there come without a header.
    let lines = rows.iter().map(|(_, text)| format!("{text}\n"));
    let table = format!(
        "| Kind | Severity | Rule | Why |\n{}",
        lines.collect::<String>()
    );
    if let Err(error) = RulesFile::parse(FILE_NAME, &Text::new(table), &|_| true) {
        let error = error.to_string();
        let mut pieces = error.splitn(3, ':').skip(1);
        let row = pieces
            .next()
            .and_then(|at| rows.get(at.parse::<usize>().ok()?.checked_sub(2)?));
        let message = format!(
            "the row cannot be pasted:{}",
            pieces.next().unwrap_or_default()
        );
        faults.add(row.map_or(part.line, |it| it.0), "delta", message);
    }
}

fn says_it_is_empty(scope: &Part) -> bool {
    static EMPTY: Pattern = Pattern::new(
        r"(?i-u)scope (?:is|was) empty|empty scope|^empty\b|nothing to review|\b(?:no|0|zero) (?:changed files?|files? (?:were |was |has |have )?changed)(?: at all)?\b *(?:[.,;:)]|$|in |so )",
    );
    // These carry text from elsewhere.
    let is_quoting = |text: &str| {
        let label = text
            .strip_prefix("- ")
            .and_then(|it| it.split([':', ' ']).next());
        label.is_some_and(|it| is_listed("note unverified left partly", it))
    };
    scope
        .prose
        .iter()
        .any(|(_, text)| !is_quoting(text) && EMPTY.is_match(&without_code_spans(text)))
}

/// What a finding leaves out. Free prose cannot be judged, beyond there being some.
fn lacking(entry: &Entry) -> Option<&'static str> {
    static LABEL: Pattern = Pattern::new(
        r"(?i-u)^[ *-]*(?:(problem|consequence|impact|what goes wrong)|(?:smallest )?fix)\**:",
    );
    static FIX: Pattern = Pattern::new(r"(?i-u)\bfix");
    let labels: Vec<_> = entry
        .lines
        .iter()
        .filter_map(|(_, text)| LABEL.captures(text))
        .collect();
    let has_labelled_fault = labels.iter().any(|label| label.get(1).is_some());
    let unlabelled = entry.lines.iter().filter(|(_, text)| !LABEL.is_match(text));
    let has_fix = labels.iter().any(|label| label.get(1).is_none())
        || unlabelled.clone().any(|(_, text)| FIX.is_match(text));
    let words = entry.lines.iter().map(|(_, text)| without_code_spans(text));
    let count = |text: String| {
        text.split_whitespace()
            .filter(|it| it.contains(char::is_alphabetic))
            .count()
    };
    match (
        words.map(count).sum::<usize>(),
        has_labelled_fault && !has_fix,
    ) {
        (..3, _) => Some("what goes wrong"),
        (_, true) => Some("the smallest fix"),
        _ => None,
    }
}

/// With its line.
fn stated_score(part: &Part) -> Option<(u32, u32)> {
    static FORMS: [Pattern; 2] = [
        Pattern::new(r"(?i-u)\b([0-9]{1,4})\** ?(?:/|out of|of) ?5\b"),
        Pattern::new(
            r"(?i-u)^[ *>`-]*(?:(?:the )?(?:score|number)(?: is)?[ *:`]*)?([0-9]{1,4})(?:[*`.,]|$| [(a-oq-z-]| (?u:[—–]))",
        ),
    ];
    FORMS.iter().find_map(|form| {
        part.prose
            .iter()
            .find_map(|&(line, text)| Some((line, form.captures(text)?[1].parse().ok()?)))
    })
}

fn stated_counts(text: &str) -> Option<PriorityCounts> {
    static FORMS: [Pattern; 4] = [
        Pattern::new(
            r"(?i)P0[*` ]*[:=×|(][*` ]*([0-9]+)[^0-9]*P1[*` ]*[:=×|(][*` ]*([0-9]+)[^0-9]*P2[*` ]*[:=×|(][*` ]*([0-9]+)",
        ),
        Pattern::new(
            r"(?i)([0-9]+|no|zero|one|two|three|four|five|six|seven|eight|nine)[ ×x*`]*P0[^0-9]{1,20}?([0-9]+|no|zero|one|two|three|four|five|six|seven|eight|nine)[ ×x*`]*P1[^0-9]{1,20}?([0-9]+|no|zero|one|two|three|four|five|six|seven|eight|nine)[ ×x*`]*P2",
        ),
        Pattern::new(r"(?i)P0[^0-9]+([0-9]+)[^0-9]*P1[^0-9]+([0-9]+)[^0-9]*P2[^0-9]+([0-9]+)"),
        Pattern::new(r"(?i)P0[^0-9]+P1[^0-9]+P2[^0-9]+([0-9]+)[^0-9]+([0-9]+)[^0-9]+([0-9]+)"),
    ];
    let found = FORMS.iter().find_map(|form| form.captures(text))?;
    let number = |word: &str| {
        if word == "no" {
            Some(0)
        } else {
            crate::checks::number(word)
        }
    };
    let [p0, p1, p2] = [1, 2, 3].map(|at| number(&found[at].to_lowercase()));
    Some(PriorityCounts([p0?, p1?, p2?]))
}

/// The first phrase in quotes or a code span that is a row, or else one of the default table's.
fn stated_row(text: &str) -> Option<(String, Condition)> {
    let quoted = text.lines().filter(|it| it.to_lowercase().contains("row"));
    let quoted = quoted.flat_map(|line| line.split(['"', '“', '”', '`', '|']).skip(1));
    let defaults = ScoreTable::default().rows.into_iter().map(|row| row.counts);
    let lower = text.to_lowercase();
    let mut named: Vec<_> = defaults
        .filter_map(|it| Some((lower.find(&it.to_lowercase())?, it)))
        .collect();
    named.sort();
    let mut phrases = quoted
        .map(str::to_owned)
        .chain(named.into_iter().map(|(_, it)| it));
    phrases.find_map(|phrase| Condition::parse(&phrase).map(|condition| (phrase, condition)))
}
