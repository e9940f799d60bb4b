//! A JSON document whose values know their lines.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Violation;
use super::document::Document;

/// The line of each value, under its JSON pointer.
pub struct JsonLines(HashMap<String, u32>);

/// No contract has a field whose pointer is longer.
const LONGEST_POINTER: usize = 100;

impl JsonLines {
    /// For a document that is valid JSON, in which no string spans lines.
    pub fn of(document: &Document) -> Self {
        // For each open value: the length of its pointer, and the next index if it is an array.
        let mut open: Vec<(usize, Option<usize>)> = Vec::new();
        let (mut lines, mut pointer, mut wants_key) = (HashMap::new(), String::new(), false);
        for (number, mut rest) in document.lines() {
            while let Some(token) = next_token(&mut rest) {
                match (token, open.last_mut()) {
                    ("}" | "]", _) => drop(open.pop()),
                    (",", Some((_, index))) => wants_key = index.is_none(),
                    (":", _) => wants_key = false,
                    (_, parent) => {
                        if let Some((length, index)) = parent
                            && (wants_key || index.is_some())
                        {
                            pointer.truncate(*length);
                            let step =
                                index.map_or(token.trim_matches('"').into(), |it| it.to_string());
                            pointer += &format!("/{step:.LONGEST_POINTER$}");
                            *index = index.map(|index| index + 1);
                        }
                        if pointer.len() <= LONGEST_POINTER {
                            lines.entry(pointer.clone()).or_insert(number);
                        }
                        if matches!(token, "{" | "[") {
                            open.push((pointer.len(), (token == "[").then_some(0)));
                            wants_key = token == "{";
                        }
                    }
                }
            }
        }
        Self(lines)
    }

    /// The line of a value or, if it is missing, of the nearest one that would hold it.
    pub fn line(&self, mut pointer: &str) -> u32 {
        loop {
            match (self.0.get(pointer), pointer.rsplit_once('/')) {
                (Some(&line), _) => return line,
                (None, Some((parent, _))) => pointer = parent,
                (None, None) => return 1,
            }
        }
    }
}

impl Document<'_> {
    /// The document's value, or null if it is not JSON.
    pub fn value(&self) -> &Value {
        self.json()
            .and_then(|parsed| parsed.as_ref().ok())
            .unwrap_or(&Value::Null)
    }

    /// The document as one of our records, or where its shape is wrong.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Violation> {
        let text = self
            .lines()
            .map(|(_, text)| text)
            .collect::<Vec<_>>()
            .join("\n");
        serde_json::from_str(&text).map_err(|error| {
            Violation::new(
                u32::try_from(error.line()).unwrap_or(1),
                "shape",
                error.to_string(),
            )
        })
    }
}

fn next_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    const MARKS: [char; 6] = ['{', '}', '[', ']', ',', ':'];
    let text = rest.trim_start();
    let length = match text.chars().next()? {
        '"' => {
            let mut is_escaped = true;
            let closes = |byte| {
                let closes = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            };
            text.bytes()
                .position(closes)
                .map_or(text.len(), |at| at + 1)
        }
        mark if MARKS.contains(&mark) => 1,
        _ => text.find(MARKS).unwrap_or(text.len()),
    };
    let token;
    (token, *rest) = text.split_at(length);
    Some(token)
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn each_value_has_its_line() {
        let text = "\n{\"a\": \"\\\"[\\\\\", \"e\": {},\n\"b\": [\n1,\n{\"c\":\n null}, [],\n2],\n\"d\": 3}";
        let lines = JsonLines::of(&Document::new(text));
        let pointers = [
            "/a",
            "/b",
            "/b/0",
            "/b/1/c",
            "/b/3",
            "/d",
            "/b/1/gone",
            "/gone",
        ];
        assert_eq!(pointers.map(|it| lines.line(it)), [2, 3, 4, 5, 7, 8, 5, 2]);
    }
}
