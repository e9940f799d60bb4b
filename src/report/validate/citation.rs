//! The places that a report cites, and the commits at which it says they are.
//!
//! A citation is a code span or a word of the form `path:7`. Its path must look like a file's, so that
//! a time, a port or a slice is not taken for one. A path with a space is not found this way. A
//! contract that knows where its citations stand reads those with [`CitedPlace::parse`].

use std::ops::RangeInclusive;

use serde_json::Value;

use super::document::{ReportDocument, ReportLine};
use crate::code::change::Lines;
use crate::code::markdown::code_spans;
use crate::code::text::{WordList, file_name};

/// How many hex digits a commit id has, from an abbreviated one to a whole SHA-256.
const COMMIT_ID_DIGITS: RangeInclusive<usize> = 7..=64;

/// A place in the repository, as a line of a report names it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CitedPlace {
    /// The line of the report that cites the place.
    pub line: u32,
    pub path: String,
    /// The cited lines, or `None` for the whole path.
    pub lines: Option<Lines>,
}

impl CitedPlace {
    /// Reads a text that is known to be a citation: `path:7`, `path:7-9` or a whole `path`.
    pub fn parse(line: u32, text: &str) -> Self {
        if let Some((path, range)) = text.rsplit_once(':')
            && let Some(lines) = parse_range(range)
        {
            return Self {
                line,
                path: path.to_owned(),
                lines: Some(lines),
            };
        }
        Self {
            line,
            path: text.to_owned(),
            lines: None,
        }
    }
}

/// Finds each `path:7` and `path:7-9` of these lines, in a code span or bare. A `:7` by itself means
/// the path that was cited last.
pub fn cited_in<'a>(lines: impl IntoIterator<Item = ReportLine<'a>>) -> Vec<CitedPlace> {
    let mut places = Vec::new();
    let mut last_path = "";
    for line in lines {
        for (path, ranges) in tokens(line.text).into_iter().filter_map(parse_token) {
            if !path.is_empty() {
                last_path = path;
            }
            if last_path.is_empty() {
                continue;
            }
            places.extend(ranges.into_iter().map(|range| CitedPlace {
                line: line.number,
                path: last_path.to_owned(),
                lines: Some(range),
            }));
        }
    }
    places
}

/// Splits a line into its code spans and the words between them.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut from = 0;
    for (span, code) in code_spans(text) {
        tokens.extend(words(&text[from..span.start]));
        tokens.push(code);
        from = span.end;
    }
    tokens.extend(words(&text[from..]));
    tokens
}

fn words(prose: &str) -> impl Iterator<Item = &str> {
    prose
        .split(|character: char| character.is_whitespace() || "()[]*;\"".contains(character))
        .map(|word| word.trim_end_matches(['.', ',', ':']))
}

/// Reads a token as a path, which may be empty, and its ranges of lines. It may list several, as in
/// `path:7,9-12`, and may end in a column, as in `path:7:3`.
fn parse_token(token: &str) -> Option<(&str, Vec<Lines>)> {
    let mut parts = token.split(':');
    let path = parts.next()?;
    let ranges = parts.next()?.split(',').map(parse_range);
    let ranges = ranges.collect::<Option<_>>()?;
    if !path.is_empty() && !looks_like_file(path) {
        return None;
    }
    Some((path, ranges))
}

fn looks_like_file(path: &str) -> bool {
    const DOMAIN_ENDINGS: WordList = WordList("com org net io local internal");
    if path.contains([' ', '=', '"', '\'']) {
        return false;
    }
    let name = file_name(path);
    match name.rsplit_once('.') {
        Some((_, extension)) => {
            extension.starts_with(char::is_alphabetic)
                && extension.chars().all(char::is_alphanumeric)
                && !DOMAIN_ENDINGS.has(extension)
        }
        // Without an extension, it is in a folder or has a name such as `Makefile`.
        None => path.contains('/') || name.ends_with("file"),
    }
}

/// Reads `7`, `7-9` or `L7-L9`. A range that runs backwards is kept so, and never resolves.
fn parse_range(text: &str) -> Option<Lines> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    Some(Lines {
        first: parse_line_number(first)?,
        last: parse_line_number(last)?,
    })
}

fn parse_line_number(text: &str) -> Option<u32> {
    let digits = text.trim().trim_start_matches('L');
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(digits.parse().unwrap_or(u32::MAX))
}

/// The commit ids that a report gives for the two ends of its change.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct CitedCommits {
    pub head: Option<String>,
    pub base: Option<String>,
}

impl CitedCommits {
    /// Finds both ends. Front matter and JSON name them by key, and prose as in `head 0123abc`.
    pub(super) fn named_in(document: &ReportDocument) -> Self {
        Self {
            head: commit_named("head", document).map(str::to_owned),
            base: commit_named("base", document).map(str::to_owned),
        }
    }
}

/// Finds the commit of one end of the change, which is `head` or `base`.
fn commit_named<'a>(end: &str, document: &'a ReportDocument) -> Option<&'a str> {
    if let Some(Ok(json)) = document.json() {
        return commit_in_json(end, json);
    }
    commit_in_front_matter(end, document.lines()).or_else(|| {
        document
            .prose()
            .find_map(|line| commit_in_prose(end, line.text))
    })
}

/// Looks in a review's record, or else in an envelope.
fn commit_in_json<'a>(end: &str, json: &'a Value) -> Option<&'a str> {
    if json["scope"].is_object() {
        return json["scope"][end].as_str();
    }
    let by_key = json["target"][format!("{end}_sha")].as_str();
    by_key.or_else(|| commit_in_prose(end, json["summary_md"].as_str()?))
}

fn commit_in_front_matter<'a>(end: &str, lines: &[ReportLine<'a>]) -> Option<&'a str> {
    let (first, rest) = lines.split_first()?;
    if first.text != "---" {
        return None;
    }
    let key = format!("{end}:");
    let mut front_matter = rest.iter().take_while(|line| line.text != "---");
    let value = front_matter.find_map(|line| line.text.strip_prefix(&key))?;
    let before_comment = value.split(" #").next()?;
    Some(before_comment.trim().trim_matches(['"', '\'']))
}

fn commit_in_prose<'a>(end: &str, text: &'a str) -> Option<&'a str> {
    let words = text
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut pairs = words.clone().zip(words.skip(1));
    let (_, id) =
        pairs.find(|(word, next)| word.eq_ignore_ascii_case(end) && is_commit_id(next))?;
    Some(id)
}

fn is_commit_id(word: &str) -> bool {
    COMMIT_ID_DIGITS.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn citations_come_whole_as_ranges_and_bare() {
        let text = ":1 `a.rs:851-854`, `:635` (src/b.py:7,9). At 10:30 `x[1:2]` on example.com:80";
        let places: Vec<_> = cited_in([ReportLine::new(3, text)])
            .into_iter()
            .map(|place| (place.path, place.lines))
            .collect();
        let expected = [
            ("a.rs", 851, 854),
            ("a.rs", 635, 635),
            ("src/b.py", 7, 7),
            ("src/b.py", 9, 9),
        ];
        assert_eq!(
            places,
            expected.map(|(path, a, b)| (path.to_owned(), Some(Lines::new(a, b))))
        );
    }

    #[test]
    fn the_ends_are_named_by_key_or_in_prose() {
        let head = |text| CitedCommits::named_in(&ReportDocument::new(text)).head;
        for text in [
            "---\nhead: \"0123abc\"\n---",
            "**Head**: `0123abc`",
            r#"{"target": {"head_sha": "0123abc"}}"#,
        ] {
            assert_eq!(head(text).as_deref(), Some("0123abc"), "{text}");
        }
        assert_eq!(head("the head moved"), None);
    }
}
