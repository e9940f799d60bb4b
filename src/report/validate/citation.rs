//! The places that a report cites, and the commits at which it says they are.

use super::document::{Document, code_spans};
use crate::code::change::Lines;

/// A place in the repository, as a line of a report names it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CitedPlace {
    pub line: u32,
    pub path: String,
    /// `None` for the whole path.
    pub lines: Option<Lines>,
}

/// The commit ids that a report gives for the ends of its change.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct CitedCommits {
    pub head: Option<String>,
    pub base: Option<String>,
}

/// Each `path:7` and `path:7-9` of these lines, in a code span or bare, and each `:7` after one.
pub fn cited_in<'a>(lines: impl IntoIterator<Item = (u32, &'a str)>) -> Vec<CitedPlace> {
    let mut all: Vec<CitedPlace> = Vec::new();
    for (line, text) in lines {
        for (path, spans) in tokens(text).into_iter().filter_map(place) {
            let path = if path.is_empty() {
                all.last().map(|it| &it.path[..])
            } else {
                Some(path)
            };
            if let Some(path) = path.map(str::to_owned) {
                let cite = |lines| CitedPlace {
                    line,
                    path: path.clone(),
                    lines: Some(lines),
                };
                all.extend(spans.into_iter().map(cite));
            }
        }
    }
    all
}

impl CitedPlace {
    /// `path:7`, `path:7-9` or a whole `path`, where the text is known to be a citation.
    pub fn parse(line: u32, text: &str) -> Self {
        let split = text
            .rsplit_once(':')
            .and_then(|(path, lines)| Some((path, range(lines)?)));
        let (path, lines) = split.map_or((text, None), |(path, lines)| (path, Some(lines)));
        Self {
            line,
            path: path.to_owned(),
            lines,
        }
    }
}

impl CitedCommits {
    /// Front matter and JSON name the ends by key; prose, as `head 0123abc`.
    pub(super) fn named_in(document: &Document) -> Self {
        let named = |end: &str| match document.json() {
            Some(Ok(json)) if json["scope"].is_object() => {
                json["scope"][end].as_str().map(Into::into)
            }
            Some(Ok(json)) => (json["target"][format!("{end}_sha")]
                .as_str()
                .map(Into::into))
            .or_else(|| id_after(end, json["summary_md"].as_str()?)),
            _ => {
                let front = document
                    .lines()
                    .skip(1)
                    .take_while(|(_, text)| *text != "---");
                let mut front = front.filter(|_| document.lines().next() == Some((1, "---")));
                let key = format!("{end}:");
                let value = front.find_map(|(_, text)| text.strip_prefix(&key)?.split(" #").next());
                (value.map(|value| value.trim().trim_matches(['"', '\'']).to_owned()))
                    .or_else(|| document.prose().find_map(|(_, text)| id_after(end, text)))
            }
        };
        Self {
            head: named("head"),
            base: named("base"),
        }
    }
}

fn id_after(label: &str, text: &str) -> Option<String> {
    let words = text
        .split(|it: char| !it.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty());
    let is_id = |word: &str| {
        (7..=64).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let mut pairs = words.clone().zip(words.skip(1));
    pairs
        .find(|(word, id)| word.eq_ignore_ascii_case(label) && is_id(id))
        .map(|(_, id)| id.into())
}

/// The code spans, and the words between them.
fn tokens(text: &str) -> Vec<&str> {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        let words = text.split(|it: char| it.is_whitespace() || "()[]*;\"".contains(it));
        words.map(|word| word.trim_end_matches(['.', ',', ':']))
    }
    let (mut tokens, mut from) = (Vec::new(), 0);
    for (span, code) in code_spans(text) {
        tokens.extend(words(&text[from..span.start]).chain([code]));
        from = span.end;
    }
    tokens.extend(words(&text[from..]));
    tokens
}

/// Also `path:7,9-12`, and `path:7:3` with a column. A time, a port or a slice is no place.
fn place(token: &str) -> Option<(&str, Vec<Lines>)> {
    let (path, rest) = token.split_once(':')?;
    let spans = rest
        .split(':')
        .next()?
        .split(',')
        .map(range)
        .collect::<Option<_>>()?;
    let name = path.rsplit('/').next()?;
    let is_file = match name.rsplit_once('.') {
        Some((_, extension)) => {
            extension.starts_with(char::is_alphabetic)
                && extension.chars().all(char::is_alphanumeric)
                && !["com", "org", "net", "io", "local", "internal"].contains(&extension)
        }
        None => name.ends_with("file") || name.len() < path.len(),
    };
    (path.is_empty() || is_file && !path.contains([' ', '=', '"', '\''])).then_some((path, spans))
}

/// A range that runs backwards is kept so, and never resolves.
fn range(text: &str) -> Option<Lines> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let number = |text: &str| {
        let digits = text.trim().trim_start_matches('L');
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(u32::MAX))
    };
    Some(Lines {
        first: number(first)?,
        last: number(last)?,
    })
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn citations_come_whole_as_ranges_and_bare() {
        let text = ":1 `a.rs:851-854`, `:635` (src/b.py:7,9). At 10:30 `x[1:2]` on example.com:80";
        let places: Vec<_> = cited_in([(3, text)])
            .into_iter()
            .map(|it| (it.path, it.lines))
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
        let head = |text| CitedCommits::named_in(&Document::new(text)).head;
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
