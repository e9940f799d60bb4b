//! Validates the output shape: the `- key:` list that may follow the headline.

use super::arithmetic::Stated;
use super::{bare, item, items};
use crate::report::contract::pr::template::is_none;
use crate::report::validate::{Line, Violations};

#[rustfmt::skip]
const KEYS: [&str; 10] = [
    "findings", "verdict", "score_pct", "tally", "evidence", "unverified", "next", "notes", "comments", "report",
];

pub(super) struct Shape<'a> {
    before: &'a [Line<'a>],
    /// Each key's name, its value, and the lines under it.
    entries: Vec<(&'a str, Line<'a>, &'a [Line<'a>])>,
}

impl<'a> Shape<'a> {
    pub fn of(lines: &'a [Line<'a>]) -> Self {
        let key = |text: &'a str| {
            text.strip_prefix("- ")?
                .split_once(':')
                .filter(|(name, _)| KEYS.contains(name))
        };
        let entry = |run: &'a [Line<'a>]| {
            let (name, value) = key(run[0].1)?;
            let is_under = |(_, text): &&Line| name == "findings" || text.starts_with([' ', '\t']);
            Some((
                name,
                (run[0].0, bare(value)),
                &run[1..=run[1..].iter().take_while(is_under).count()],
            ))
        };
        let start = lines
            .iter()
            .position(|(_, text)| key(text).is_some())
            .unwrap_or(lines.len());
        let entries = lines
            .chunk_by(|_, (_, text)| key(text).is_none())
            .filter_map(entry)
            .collect();
        Self {
            before: &lines[..start],
            entries,
        }
    }

    /// The lines before the first key.
    pub fn before(&self) -> &'a [Line<'a>] {
        self.before
    }

    pub fn value(&self, key: &str) -> Option<Line<'a>> {
        self.entries
            .iter()
            .find(|entry| entry.0 == key)
            .map(|entry| entry.1)
    }

    pub fn under(&self, key: &str) -> Option<&'a [Line<'a>]> {
        self.entries
            .iter()
            .find(|entry| entry.0 == key)
            .map(|entry| entry.2)
    }

    /// A display may borrow a key or two, such as `- notes:`, without meaning to be the shape.
    pub fn is_whole(&self) -> bool {
        self.value("tally").or(self.value("score_pct")).is_some()
    }

    /// How many items are unverified; `None` if they are not a list.
    pub fn unverified(&self) -> Option<usize> {
        match self.value("unverified")? {
            (_, "") => Some(
                items(self.under("unverified")?)
                    .iter()
                    .filter(|it| !is_none(it.1))
                    .count(),
            ),
            (_, value) => is_none(value).then_some(0),
        }
    }

    pub fn check(&self, faults: &mut Violations) -> Stated {
        faults.in_order(
            self.entries
                .iter()
                .map(|&(name, (line, _), _)| (line, name)),
            &KEYS,
        );
        for key in KEYS {
            match (self.value(key), self.under(key), self.entries.first()) {
                (Some((line, "")), Some([]), _) => {
                    faults.add(line, "empty", format!("`- {key}:` is blank"))
                }
                (None, _, Some((_, (line, _), _))) if self.is_whole() => {
                    faults.add(
                        *line,
                        "missing",
                        format!("the output shape has no `- {key}:`"),
                    );
                }
                _ => {}
            }
        }
        let mut stated = Stated::default();
        self.value("verdict")
            .into_iter()
            .for_each(|word| stated.read_verdict(word, faults));
        self.value("score_pct")
            .into_iter()
            .for_each(|score| stated.read_score(score, faults));
        if let Some((line, _)) = self.value("tally") {
            stated.read_counts(line, &self.pairs("tally"), faults);
        }
        if let Some(next) = self.value("next") {
            faults.one_of(next, "`next`", &["implementation", "verify", "docs"]);
        }
        self.value("comments")
            .into_iter()
            .for_each(|value| self.check_comments(value, faults));
        stated
    }

    /// The `name: value` items under a key.
    fn pairs(&self, key: &str) -> Vec<(&'a str, Line<'a>)> {
        let pair = |&(line, text): &Line<'a>| {
            let (name, value) = bare(item(text).unwrap_or(text)).split_once(':')?;
            Some((name, (line, bare(value))))
        };
        self.under(key)
            .unwrap_or_default()
            .iter()
            .filter_map(pair)
            .collect()
    }

    fn check_comments(&self, (line, value): Line, faults: &mut Violations) {
        const STATES: [&str; 4] = ["yes", "n/a-no-pr", "failed", "skipped"];
        let pairs = self.pairs("comments");
        let get = |key: &str| {
            pairs
                .iter()
                .find(|(name, _)| *name == key)
                .map(|(_, value)| *value)
        };
        let inline =
            Some((line, value.trim_start_matches("posted: "))).filter(|it| !it.1.is_empty());
        let Some((line, state)) = get("posted").or(inline) else {
            return faults.add(
                line,
                "missing",
                "`- comments:` does not say whether it was `posted`",
            );
        };
        let word = state.split([' ', ':', ',', ';']).next().unwrap_or(state);
        let state = faults.one_of((line, word), "`posted`", &STATES);
        match (state, get("review_url")) {
            (Some(0), Some((line, url))) if !url.starts_with("http") => {
                faults.add(line, "comments", "a posted review has its URL");
            }
            (Some(1..), Some((line, url))) if !url.starts_with("n/a") => {
                faults.add(
                    line,
                    "comments",
                    "`review_url` is `n/a` when nothing was posted",
                );
            }
            _ => {}
        }
        if let Some(folded) = get("plans_folded") {
            faults.one_of(folded, "`plans_folded`", &["yes", "no"]);
        }
        if let Some((line, text)) = get("inline").filter(|(_, text)| *text != "n/a") {
            let counts = || {
                let (posted, rest) = text.split_once(" posted / ")?;
                let (attempted, _) = rest.split_once(" attempted")?;
                posted
                    .parse::<usize>()
                    .ok()
                    .zip(attempted.parse::<usize>().ok())
            };
            if counts().is_none_or(|(posted, attempted)| posted > attempted) {
                faults.add(
                    line,
                    "comments",
                    "`inline` is `N posted / M attempted (…)`, and N is at most M",
                );
            }
        }
    }
}
