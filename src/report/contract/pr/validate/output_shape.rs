//! Validates the output shape: the `- key: value` list that may follow a chat display's headline.

use super::arithmetic::StatedOutcome;
use super::text::{check_order, item_text, items, one_of, unmarked};
use crate::report::contract::pr::template::is_none;
use crate::report::validate::{ContractRule, ReportLine, ReportOutline, ReportPassage, Violations};

#[rustfmt::skip]
const KEYS: [&str; 10] = [
    "findings", "verdict", "score_pct", "tally", "evidence", "unverified", "next", "notes", "comments", "report",
];
const NEXT_STEPS: [&str; 3] = ["implementation", "verify", "docs"];
const POSTING_STATES: [&str; 4] = ["yes", "n/a-no-pr", "failed", "skipped"];

/// A display, split at the keys of the output shape. It may have none of them.
pub(super) struct OutputShape<'a> {
    outline: ReportOutline<'a, ShapeKey<'a>>,
}

/// A `- key: value` line.
struct ShapeKey<'a> {
    name: &'a str,
    value: &'a str,
}

impl<'a> ShapeKey<'a> {
    fn parse(line: ReportLine<'a>) -> Option<Self> {
        let (name, value) = line.text.strip_prefix("- ")?.split_once(':')?;
        if !KEYS.contains(&name) {
            return None;
        }
        let value = unmarked(value);
        Some(Self { name, value })
    }
}

impl<'a> OutputShape<'a> {
    /// Finds the keys among the visible lines of a display.
    pub fn new(lines: &'a [ReportLine<'a>]) -> Self {
        Self {
            outline: ReportOutline::new(lines, ShapeKey::parse),
        }
    }

    /// The lines before the first key.
    pub fn preamble(&self) -> &'a [ReportLine<'a>] {
        self.outline.preamble
    }

    /// What follows a key on its own line.
    pub fn value(&self, key: &str) -> Option<ReportLine<'a>> {
        let entry = self.entry(key)?;
        Some(ReportLine::new(entry.line, entry.head.value))
    }

    /// The indented lines under a key. The findings need not be indented.
    pub fn lines_under(&self, key: &str) -> Option<&'a [ReportLine<'a>]> {
        let lines = self.entry(key)?.body;
        if key == "findings" {
            return Some(lines);
        }
        let indented = lines
            .iter()
            .take_while(|line| line.text.starts_with([' ', '\t']));
        Some(&lines[..indented.count()])
    }

    fn entry(&self, key: &str) -> Option<&ReportPassage<'a, ShapeKey<'a>>> {
        let mut entries = self.outline.passages.iter();
        entries.find(|entry| entry.head.name == key)
    }

    /// Whether the display means to have every key. One may just borrow a few, such as `- notes:`.
    pub fn is_whole(&self) -> bool {
        self.entry("tally").is_some() || self.entry("score_pct").is_some()
    }

    /// Counts the unverified items. Returns `None` if they are neither a list nor `none`.
    pub fn count_unverified(&self) -> Option<usize> {
        match self.value("unverified")?.text {
            "" => {
                let items = items(self.lines_under("unverified")?);
                Some(items.iter().filter(|item| !is_none(item.text)).count())
            }
            value if is_none(value) => Some(0),
            _ => None,
        }
    }

    /// Checks the keys and their values, and returns the outcome that they state.
    pub fn check(&self, violations: &mut Violations) -> StatedOutcome {
        self.check_keys(violations);
        let mut stated = StatedOutcome::default();
        if let Some(word) = self.value("verdict") {
            stated.read_verdict(word, violations);
        }
        if let Some(score) = self.value("score_pct") {
            stated.read_score(score, violations);
        }
        if let Some(tally) = self.entry("tally") {
            stated.read_counts(tally.line, &self.pairs_under("tally"), violations);
        }
        if let Some(next) = self.value("next") {
            one_of(next, "`next`", &NEXT_STEPS, violations);
        }
        if let Some(comments) = self.value("comments") {
            self.check_comments(comments, violations);
        }
        stated
    }

    fn check_keys(&self, violations: &mut Violations) {
        let entries = &self.outline.passages;
        let Some(first) = entries.first() else { return };
        let names = entries
            .iter()
            .map(|entry| ReportLine::new(entry.line, entry.head.name));
        check_order(names, &KEYS, violations);
        for key in KEYS {
            if let Some(value) = self.value(key) {
                if value.text.is_empty() && self.lines_under(key).is_none_or(<[_]>::is_empty) {
                    let message = format!("`- {key}:` is blank");
                    violations.add(value.number, ContractRule::Empty, message);
                }
            } else if self.is_whole() {
                let message = format!("the output shape has no `- {key}:`");
                violations.add(first.line, ContractRule::Missing, message);
            }
        }
    }

    /// The name and the value of each `name: value` line under a key.
    fn pairs_under(&self, key: &str) -> Vec<(&'a str, ReportLine<'a>)> {
        let mut pairs = Vec::new();
        for line in self.lines_under(key).unwrap_or_default() {
            let text = item_text(line.text).unwrap_or(line.text);
            if let Some((name, value)) = unmarked(text).split_once(':') {
                pairs.push((name, line.with_text(unmarked(value))));
            }
        }
        pairs
    }

    /// Checks what `- comments:` says about posting, on its own line and under it.
    fn check_comments(&self, comments: ReportLine, violations: &mut Violations) {
        let pairs = self.pairs_under("comments");
        let get = |key: &str| {
            let pair = pairs.iter().find(|(name, _)| *name == key);
            pair.map(|&(_, value)| value)
        };
        let on_own_line = comments.text.trim_start_matches("posted: ");
        let posted = match get("posted") {
            Some(posted) => posted,
            None if !on_own_line.is_empty() => comments.with_text(on_own_line),
            None => {
                let message = "`- comments:` does not say whether it was `posted`";
                violations.add(comments.number, ContractRule::Missing, message);
                return;
            }
        };
        let state = posted
            .text
            .split([' ', ':', ',', ';'])
            .next()
            .unwrap_or_default();
        let known = one_of(
            posted.with_text(state),
            "`posted`",
            &POSTING_STATES,
            violations,
        );
        if known.is_some()
            && let Some(url) = get("review_url")
        {
            check_review_url(state, url, violations);
        }
        if let Some(folded) = get("plans_folded") {
            one_of(folded, "`plans_folded`", &["yes", "no"], violations);
        }
        if let Some(inline) = get("inline")
            && inline.text != "n/a"
            && inline_counts(inline.text).is_none_or(|(posted, attempted)| posted > attempted)
        {
            let message = "`inline` is `N posted / M attempted (…)`, and N is at most M";
            violations.add(inline.number, ContractRule::Comments, message);
        }
    }
}

fn check_review_url(state: &str, url: ReportLine, violations: &mut Violations) {
    let (prefix, message) = match state {
        "yes" => ("http", "a posted review has its URL"),
        _ => ("n/a", "`review_url` is `n/a` when nothing was posted"),
    };
    if !url.text.starts_with(prefix) {
        violations.add(url.number, ContractRule::Comments, message);
    }
}

/// Reads how many inline comments were posted, and how many were attempted.
fn inline_counts(text: &str) -> Option<(usize, usize)> {
    let (posted, rest) = text.split_once(" posted / ")?;
    let (attempted, _) = rest.split_once(" attempted")?;
    Some((posted.parse().ok()?, attempted.parse().ok()?))
}
