//! Validates an archived report: its front matter, and the body or the chat display below it.

use jiff::civil::Date;

use super::arithmetic::StatedOutcome;
use super::text::{
    check_markdown, has_word, one_of, starts_with_any, unmarked, visible_lines, whole_number,
};
use super::{body, chat, finding_block};
use crate::report::validate::{
    CitedPlace, ContractRule, ReportDocument, ReportLine, ReportOutline, ReportPassage, Validator,
    Violations,
};

/// Validates an archived report.
pub const ARCHIVE: Validator = Validator {
    contract: "pr archive",
    recognises,
    check: |document, violations| {
        check(document, violations);
        check_markdown(document, violations);
    },
    citations,
};

/// Validates a seat's evidence file, whose content the contract leaves free.
pub const EVIDENCE: Validator = Validator {
    contract: "pr evidence",
    recognises: |document| {
        let first = document.lines().first().map_or("", |line| line.text);
        starts_with_any(first, &["# Stage 1 evidence: ", "# Stage 2 evidence: "])
    },
    check: check_markdown,
    citations: |_| Vec::new(),
};

const REQUIRED_KEYS: [&str; 7] = [
    "type",
    "verdict",
    "score_pct",
    "tally",
    "comments",
    "review_url",
    "generated_at",
];
const OPTIONAL_KEYS: [&str; 6] = ["tier", "pr", "url", "head", "base", "pipeline"];
const POSTING_STATES: [&str; 5] = ["posted", "yes", "n/a-no-pr", "failed", "skipped"];
const MIN_COMMIT_DIGITS: usize = 7;

/// The two parts of a document that opens with `---`.
struct ArchiveParts<'a> {
    front_matter: &'a [ReportLine<'a>],
    /// The lines below the front matter, or `None` if that is never closed.
    below: Option<&'a [ReportLine<'a>]>,
}

impl<'a> ArchiveParts<'a> {
    fn split(lines: &'a [ReportLine<'a>]) -> Option<Self> {
        let (first, rest) = lines.split_first()?;
        if first.text != "---" {
            return None;
        }
        let mut parts = rest.splitn(2, |line| line.text == "---");
        Some(Self {
            front_matter: parts.next()?,
            below: parts.next(),
        })
    }
}

fn recognises(document: &ReportDocument) -> bool {
    const SIGNS: [&str; 3] = ["type: pr-review", "score_pct:", "review_url:"];
    let lines = visible_lines(document);
    let Some(parts) = ArchiveParts::split(&lines) else {
        return false;
    };
    let mut front_matter = parts.front_matter.iter();
    front_matter.any(|line| starts_with_any(line.text, &SIGNS))
}

fn citations(document: &ReportDocument) -> Vec<CitedPlace> {
    let lines = visible_lines(document);
    match ArchiveParts::split(&lines).and_then(|parts| parts.below) {
        Some(below) if body::is_body(below) => finding_block::citations(below),
        Some(below) => chat::citations(below),
        None => Vec::new(),
    }
}

fn check(document: &ReportDocument, violations: &mut Violations) {
    let lines = visible_lines(document);
    let Some(ArchiveParts {
        front_matter,
        below: Some(below),
    }) = ArchiveParts::split(&lines)
    else {
        let message = "the front matter has no closing `---`";
        violations.add(1, ContractRule::Literal, message);
        return;
    };
    let keys = ArchiveKeys::new(front_matter);
    keys.check_presence(violations);
    keys.check_values(violations);
    let stated = keys.read_outcome(violations);
    let is_posted = keys.check_posting(violations);

    // Below an optional title comes the body of a posted review, or the display of any other.
    let report = match below {
        [title, rest @ ..] if title.text.starts_with("# ") => rest,
        _ => below,
    };
    let report_line = report
        .first()
        .or(lines.last())
        .map_or(1, |line| line.number);
    let is_body = body::is_body(report);
    if !is_body && !chat::is_chat(report) {
        let message = "neither the posted body nor the chat display follows";
        violations.add(report_line, ContractRule::Missing, message);
        return;
    }
    if is_posted.is_some_and(|is_posted| is_posted != is_body) {
        let message = "a posted review archives its body, and any other its chat display";
        violations.add(report_line, ContractRule::Comments, message);
    }
    let restated = if is_body {
        body::check(document, report, violations)
    } else {
        chat::check(report, violations)
    };
    restated.check_agrees_with(&stated, violations);

    let mentions = |word| report.iter().any(|line| has_word(line.text, word));
    if let Some(tier) = keys.get("tier")
        && tier.text == "quick"
        && !mentions("quick")
        && !mentions("coverage")
    {
        let message = "the quick tier must declare its reduced coverage in the notes";
        violations.add(tier.number, ContractRule::Missing, message);
    }
}

/// The front matter. It is read line by line, as the contract's own `review_url: failed: why` is not YAML.
struct ArchiveKeys<'a> {
    entries: Vec<ReportPassage<'a>>,
}

impl<'a> ArchiveKeys<'a> {
    fn new(lines: &'a [ReportLine<'a>]) -> Self {
        let outline = ReportOutline::new(lines, |line| {
            let is_first = lines.first() == Some(&line);
            if !is_first && line.text.starts_with([' ', '\t', '}']) {
                return None;
            }
            Some(line.text)
        });
        Self {
            entries: outline.passages,
        }
    }

    /// Each entry with this key.
    fn entries(&self, key: &str) -> impl Iterator<Item = &ReportPassage<'a>> {
        self.entries
            .iter()
            .filter(move |entry| split_pair(entry.head_line()).is_some_and(|(name, _)| name == key))
    }

    /// The value on a key's own line.
    fn get(&self, key: &str) -> Option<ReportLine<'a>> {
        let (_, value) = split_pair(self.entries(key).next()?.head_line())?;
        Some(value)
    }

    /// The names and values of a key's mapping, which is in braces or indented.
    fn mapping(&self, key: &str) -> Vec<(&'a str, ReportLine<'a>)> {
        let Some((value, entry)) = self.get(key).zip(self.entries(key).next()) else {
            return Vec::new();
        };
        let mut pairs = Vec::new();
        for line in [&value].into_iter().chain(entry.body) {
            let parts = line.text.split(['{', ',', '}']);
            pairs.extend(parts.filter_map(|part| split_pair(line.with_text(part))));
        }
        pairs
    }

    fn check_presence(&self, violations: &mut Violations) {
        for key in REQUIRED_KEYS {
            if self.get(key).is_none() {
                let message = format!("the front matter has no `{key}`");
                violations.add(1, ContractRule::Missing, message);
            }
        }
        for key in REQUIRED_KEYS.iter().chain(&OPTIONAL_KEYS) {
            if let Some(second) = self.entries(key).nth(1) {
                let message = format!("`{key}` comes twice");
                violations.add(second.line, ContractRule::Duplicate, message);
            }
        }
    }

    /// Checks the values that stand by themselves.
    fn check_values(&self, violations: &mut Violations) {
        if let Some(word) = self.get("type") {
            one_of(word, "`type`", &["pr-review"], violations);
        }
        if let Some(word) = self.get("tier") {
            one_of(word, "`tier`", &["quick", "default", "deep"], violations);
        }
        let pipeline = self.mapping("pipeline");
        if let Some(&(_, stages)) = pipeline.iter().find(|(name, _)| *name == "stages") {
            one_of(stages, "`stages`", &["3"], violations);
        }
        if let Some(number) = self.get("pr") {
            whole_number(number, "`pr`", violations);
        }
        self.check_form("generated_at", "a date, as YYYY-MM-DD", is_date, violations);
        self.check_form("head", "a commit id, or left out", is_commit_id, violations);
        self.check_form("url", "a URL, or left out", is_url, violations);
    }

    fn check_form(
        &self,
        key: &str,
        form: &str,
        fits: fn(&str) -> bool,
        violations: &mut Violations,
    ) {
        if let Some(value) = self.get(key)
            && !fits(value.text)
        {
            let message = format!("`{key}` must be {form}");
            violations.add(value.number, ContractRule::Vocabulary, message);
        }
    }

    fn read_outcome(&self, violations: &mut Violations) -> StatedOutcome {
        let mut stated = StatedOutcome::default();
        if let Some(word) = self.get("verdict") {
            stated.read_verdict(word, violations);
        }
        if let Some(score) = self.get("score_pct") {
            stated.read_score(score, violations);
        }
        if let Some(tally) = self.get("tally") {
            stated.read_counts(tally.number, &self.mapping("tally"), violations);
        }
        stated.check_formula(violations);
        stated
    }

    /// Checks the keys on posting. Returns whether the review was posted, if that can be told.
    fn check_posting(&self, violations: &mut Violations) -> Option<bool> {
        let comments = self.get("comments")?;
        one_of(comments, "`comments`", &POSTING_STATES, violations)?;
        let state = comments.text;
        let (prefixes, form): (&[&str], _) = match state {
            "posted" | "yes" => (&["http"], "the review's URL"),
            "failed" => (&["failed: "], "`failed: WHY`"),
            "skipped" => (&["n/a", "skipped"], "`n/a-no-pr`"),
            _ => (&["n/a"], "`n/a-no-pr`"),
        };
        if let Some(url) = self.get("review_url")
            && !starts_with_any(url.text, prefixes)
        {
            let message = format!("with `comments: {state}`, `review_url` is {form}");
            violations.add(url.number, ContractRule::Comments, message);
        }
        if state == "n/a-no-pr" && self.get("pr").is_some() {
            let message = "a review of a pull request is never `n/a-no-pr`";
            violations.add(comments.number, ContractRule::Comments, message);
        }
        Some(matches!(state, "posted" | "yes"))
    }
}

/// Splits `name: value # comment` into the name and the value, without their quotes.
fn split_pair(line: ReportLine<'_>) -> Option<(&str, ReportLine<'_>)> {
    let (name, value) = line.text.split(" #").next()?.split_once(':')?;
    Some((unmarked(name), line.with_text(unmarked(value))))
}

fn is_date(text: &str) -> bool {
    text.len() == "YYYY-MM-DD".len() && text.parse::<Date>().is_ok()
}

fn is_commit_id(text: &str) -> bool {
    text.len() >= MIN_COMMIT_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_url(text: &str) -> bool {
    text.starts_with("http")
}
