//! YAML and JSON as one tree, in which each value knows its line.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

const MOST_VALUES: usize = 50_000;
const MOST_BYTES: usize = 8 << 20;
const MOST_DEPTH: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub struct Data {
    /// For a mapping's value, the line of its key.
    pub line: u32,
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Null,
    /// Only `true` and `false`: `on` and `no` stay text.
    Bool(bool),
    /// As written.
    Number(String),
    Text(String),
    List(Vec<Data>),
    /// In the order of the text, with any repeated key.
    Map(Vec<(String, Data)>),
}

/// Why a text is not data.
#[derive(Debug, Clone, PartialEq)]
pub struct Malformed {
    pub line: u32,
    pub cause: String,
}

/// A list or mapping that is not yet closed.
struct Open {
    data: Data,
    anchor: usize,
    key: Option<(String, u32)>,
    /// What had been spent when it opened.
    spent: Cost,
}

/// Values and bytes. An alias costs as much as what it repeats.
type Cost = (usize, usize);

impl Data {
    /// The first document of a text that starts on `first_line` of its file.
    pub fn from_yaml(text: &str, first_line: u32) -> Result<Self, Malformed> {
        let line_of = |line: usize| (line as u32).saturating_add(first_line).saturating_sub(1);
        let (mut open, mut spent) = (Vec::<Open>::new(), (0, 0));
        let mut anchors: HashMap<usize, (Self, Cost)> = HashMap::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| Malformed {
                line: line_of(error.marker().line()),
                cause: error.info().to_owned(),
            })?;
            let (line, mut before) = (line_of(span.start.line()), spent);
            let opened =
                |shape, anchor| Open { data: Self { line, shape }, anchor, key: None, spent };
            let mut finished = None;
            match event {
                Event::SequenceStart(anchor, ..) => open.push(opened(Shape::List(vec![]), anchor)),
                Event::MappingStart(anchor, ..) => open.push(opened(Shape::Map(vec![]), anchor)),
                Event::SequenceEnd | Event::MappingEnd if let Some(closed) = open.pop() => {
                    (finished, before) = (Some((closed.data, closed.anchor)), closed.spent);
                }
                Event::Scalar(text, style, anchor, _) => {
                    spent.1 += text.len();
                    finished =
                        Some((Self { line, shape: scalar(text.into_owned(), style) }, anchor));
                }
                Event::Alias(anchor) => {
                    let null = (Self { line, shape: Shape::Null }, (0, 0));
                    let (data, cost) = anchors.get(&anchor).cloned().unwrap_or(null);
                    (finished, spent) = (Some((data, 0)), (spent.0 + cost.0, spent.1 + cost.1));
                }
                _ => continue,
            }
            spent.0 += 1;
            if spent.0 > MOST_VALUES || spent.1 > MOST_BYTES || open.len() > MOST_DEPTH {
                let cause = format!("it expands past {MOST_VALUES} values or {MOST_DEPTH} levels");
                return Err(Malformed { line, cause });
            }
            let Some((data, anchor)) = finished else { continue };
            if anchor != 0 {
                anchors.insert(anchor, (data.clone(), (spent.0 - before.0, spent.1 - before.1)));
            }
            match open.last_mut() {
                Some(parent) => parent.add(data),
                None => return Ok(data),
            }
        }
        Ok(Self { line: first_line, shape: Shape::Null })
    }

    /// Strict JSON.
    pub fn from_json(text: &str) -> Result<Self, Malformed> {
        let value: serde_json::Value = serde_json::from_str(text)
            .map_err(|error| Malformed { line: error.line() as u32, cause: error.to_string() })?;
        // JSON is YAML, whose parser knows lines, but for tabs and a few escapes.
        Ok(Self::from_yaml(&text.replace('\t', " "), 1).unwrap_or_else(|_| Self::lineless(value)))
    }

    fn lineless(value: serde_json::Value) -> Self {
        use serde_json::Value;
        let shape = match value {
            Value::Null => Shape::Null,
            Value::Bool(it) => Shape::Bool(it),
            Value::Number(it) => Shape::Number(it.to_string()),
            Value::String(it) => Shape::Text(it),
            Value::Array(items) => Shape::List(items.into_iter().map(Self::lineless).collect()),
            Value::Object(map) => {
                Shape::Map(map.into_iter().map(|(key, it)| (key, Self::lineless(it))).collect())
            }
        };
        Self { line: 1, shape }
    }

    /// Of a repeated key, the last value, as most parsers take it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().rev().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn text(&self) -> Option<&str> {
        if let Shape::Text(text) = &self.shape { Some(text) } else { None }
    }

    pub fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// Empty for all but a mapping.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Shape::Map(entries) = &self.shape { entries } else { &[] }
    }

    /// Empty for all but a list.
    pub fn items(&self) -> &[Self] {
        if let Shape::List(items) = &self.shape { items } else { &[] }
    }

    /// A list's items, or else the value itself.
    pub fn one_or_many(&self) -> &[Self] {
        if let Shape::List(items) = &self.shape { items } else { std::slice::from_ref(self) }
    }
}

impl Open {
    fn add(&mut self, data: Data) {
        match (&mut self.data.shape, self.key.take(), data.shape) {
            (Shape::List(items), _, shape) => items.push(Data { line: data.line, shape }),
            (Shape::Map(entries), Some((key, _)), Shape::Map(merged)) if key == "<<" => {
                entries.extend(merged);
            }
            (Shape::Map(entries), Some((key, line)), shape) => {
                entries.push((key, Data { line, shape }));
            }
            (_, _, Shape::Text(key) | Shape::Number(key)) => self.key = Some((key, data.line)),
            (_, _, Shape::Bool(key)) => self.key = Some((key.to_string(), data.line)),
            _ => self.key = Some((String::new(), data.line)),
        }
    }
}

fn scalar(text: String, style: ScalarStyle) -> Shape {
    let is_number = || text.parse::<f64>().is_ok() && text.contains(|it: char| it.is_ascii_digit());
    match text.as_str() {
        _ if style != ScalarStyle::Plain => Shape::Text(text),
        "" | "~" | "null" | "Null" | "NULL" => Shape::Null,
        "true" | "True" | "TRUE" => Shape::Bool(true),
        "false" | "False" | "FALSE" => Shape::Bool(false),
        _ if is_number() => Shape::Number(text),
        _ => Shape::Text(text),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::util::seeded;

    #[test]
    fn values_know_their_lines() {
        let yaml = Data::from_yaml("a: no\nb:\n  - &x [1, true]\n  - *x\n", 2).unwrap();
        assert_eq!((yaml.text_at("a"), yaml.get("b").unwrap().line), (Some("no"), 3));
        assert_eq!(yaml.get("b").unwrap().items()[1].items()[1].shape, Shape::Bool(true));
        let json = Data::from_json("{\n\t\"a\": 1,\n\t\"b\": \"\\ud83d\\ude00\"\n}").unwrap();
        assert_eq!(json.text_at("b"), Some("😀"));
        assert_eq!(Data::from_json("{\n\"a\": 1,\n}").unwrap_err().line, 3);
    }

    #[test]
    fn aliases_and_nesting_are_within_a_budget() {
        let level = |at: usize| format!("k{at}: &k{at} [{}]\n", format!("*k{},", at - 1).repeat(9));
        let bomb = "k0: &k0 x\n".to_owned() + &(1..30).map(level).collect::<String>();
        assert!(Data::from_yaml(&bomb, 1).unwrap_err().cause.contains("expands"));
        assert!(Data::from_yaml(&"- ".repeat(10_000), 1).is_err());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn json_reads_as_serde_reads_it(key in "\\PC{0,6}", text in "[\\PC\n\t]{0,20}") {
            let data = Data::from_json(&format!("{:#}", serde_json::json!({&key: [text]}))).unwrap();
            prop_assert_eq!(data.get(&key).unwrap().items()[0].text(), Some(text.as_str()));
        }
    }
}
