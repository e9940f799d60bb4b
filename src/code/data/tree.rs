//! YAML and JSON as one tree, in which each value knows its line.

use std::collections::{HashMap, HashSet};

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::code::text::Text;

const MAX_VALUES: usize = 50_000;
const MAX_BYTES: usize = 8 << 20;
const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub struct Data {
    /// For a mapping's value, the line of its key.
    pub line: u32,
    pub shape: DataValue,
}

#[derive(Debug, Clone, PartialEq)]
pub enum DataValue {
    Null,
    /// Only `true` and `false`: `on` and `no` stay text.
    Bool(bool),
    /// As written.
    Number(String),
    Text(String),
    List(Vec<Data>),
    /// In the order of the text, with any repeated key, after those that `<<` merges in.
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
    key: Option<Key>,
    /// The entries of each mapping that `<<` merges in, the weakest first.
    merged: Vec<Vec<(String, Data)>>,
    /// What had been spent when it opened.
    spent: Cost,
}

/// A key whose value is still to come.
struct Key {
    name: String,
    line: u32,
    merges: bool,
}

/// Values and bytes. An alias costs as much as what it repeats.
type Cost = (usize, usize);

impl Data {
    /// The first document of a text that starts on `first_line` of its file.
    pub fn from_yaml(text: &str, first_line: u32) -> Result<Self, Malformed> {
        let line_of = |line: usize| (line as u32).saturating_add(first_line).saturating_sub(1);
        let (mut open, mut spent) = (Vec::<Open>::new(), (0, 0));
        let mut anchors: HashMap<usize, (Self, Cost)> = HashMap::new();
        // The anchors of scalars that are merge keys.
        let mut merge_anchors = HashSet::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| Malformed {
                line: line_of(error.marker().line()),
                cause: error.info().to_owned(),
            })?;
            let (line, mut before) = (line_of(span.start.line()), spent);
            let opened = |shape, anchor| Open {
                data: Self { line, shape },
                anchor,
                key: None,
                merged: Vec::new(),
                spent,
            };
            let mut finished = None;
            let mut merges = false;
            match event {
                Event::SequenceStart(anchor, ..) => {
                    open.push(opened(DataValue::List(vec![]), anchor))
                }
                Event::MappingStart(anchor, ..) => {
                    open.push(opened(DataValue::Map(vec![]), anchor))
                }
                Event::SequenceEnd | Event::MappingEnd if let Some(closed) = open.pop() => {
                    before = closed.spent;
                    finished = Some(closed.close());
                }
                Event::Scalar(text, style, anchor, tag) => {
                    merges = match tag {
                        Some(tag) => tag.suffix.rsplit(':').next() == Some("merge"),
                        None => style == ScalarStyle::Plain && text == "<<",
                    };
                    if merges {
                        merge_anchors.insert(anchor);
                    }
                    spent.1 += text.len();
                    finished = Some((
                        Self {
                            line,
                            shape: scalar(text.into_owned(), style),
                        },
                        anchor,
                    ));
                }
                Event::Alias(anchor) => {
                    merges = merge_anchors.contains(&anchor);
                    let null = (
                        Self {
                            line,
                            shape: DataValue::Null,
                        },
                        (0, 0),
                    );
                    let (data, cost) = anchors.get(&anchor).cloned().unwrap_or(null);
                    (finished, spent) = (Some((data, 0)), (spent.0 + cost.0, spent.1 + cost.1));
                }
                _ => continue,
            }
            spent.0 += 1;
            if spent.0 > MAX_VALUES || spent.1 > MAX_BYTES || open.len() > MAX_DEPTH {
                let cause = format!("it expands past {MAX_VALUES} values or {MAX_DEPTH} levels");
                return Err(Malformed { line, cause });
            }
            let Some((data, anchor)) = finished else {
                continue;
            };
            if anchor != 0 {
                anchors.insert(
                    anchor,
                    (data.clone(), (spent.0 - before.0, spent.1 - before.1)),
                );
            }
            match open.last_mut() {
                Some(parent) => parent.add(data, merges),
                None => return Ok(data),
            }
        }
        Ok(Self {
            line: first_line,
            shape: DataValue::Null,
        })
    }

    /// Strict JSON.
    pub fn from_json(text: &str) -> Result<Self, Malformed> {
        // Serde is the judge of what is JSON. The other parser is laxer, but knows positions.
        serde_json::from_str::<serde_json::Value>(text).map_err(|error| Malformed {
            line: error.line() as u32,
            cause: error.to_string(),
        })?;
        let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
            .map_err(|error| Malformed {
                line: error.line_display() as u32,
                cause: error.to_string(),
            })?;
        Ok(match parsed.value {
            Some(value) => Self::from_json_value(value, &Text::new(text)),
            None => Self {
                line: 1,
                shape: DataValue::Null,
            },
        })
    }

    fn from_json_value(value: ast::Value<'_>, text: &Text) -> Self {
        let line = text.line_at(value.start());
        let entry = |property: ast::ObjectProp<'_>| {
            let line = text.line_at(property.name.start());
            (
                property.name.into_string(),
                Self {
                    line,
                    ..Self::from_json_value(property.value, text)
                },
            )
        };
        let shape = match value {
            ast::Value::NullKeyword(_) => DataValue::Null,
            ast::Value::BooleanLit(it) => DataValue::Bool(it.value),
            ast::Value::NumberLit(it) => DataValue::Number(it.value.to_owned()),
            ast::Value::StringLit(it) => DataValue::Text(it.value.into_owned()),
            ast::Value::Array(array) => {
                let items = array.elements.into_iter();
                DataValue::List(
                    items
                        .map(|item| Self::from_json_value(item, text))
                        .collect(),
                )
            }
            ast::Value::Object(object) => {
                DataValue::Map(object.properties.into_iter().map(entry).collect())
            }
        };
        Self { line, shape }
    }

    /// Of a repeated key, the last value, as most parsers take it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries()
            .iter()
            .rev()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value)
    }

    pub fn text(&self) -> Option<&str> {
        if let DataValue::Text(text) = &self.shape {
            Some(text)
        } else {
            None
        }
    }

    pub fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// Empty for all but a mapping.
    pub fn entries(&self) -> &[(String, Self)] {
        if let DataValue::Map(entries) = &self.shape {
            entries
        } else {
            &[]
        }
    }

    /// Empty for all but a list.
    pub fn items(&self) -> &[Self] {
        if let DataValue::List(items) = &self.shape {
            items
        } else {
            &[]
        }
    }

    /// A list's items, or else the value itself.
    pub fn one_or_many(&self) -> &[Self] {
        if let DataValue::List(items) = &self.shape {
            items
        } else {
            std::slice::from_ref(self)
        }
    }
}

impl Open {
    /// `merges` says whether `data` would be a merge key, if it is a key.
    fn add(&mut self, data: Data, merges: bool) {
        match (&mut self.data.shape, self.key.take()) {
            (DataValue::List(items), _) => items.push(data),
            (DataValue::Map(_), Some(key)) if key.merges && is_mergeable(&data) => {
                let mappings = data.one_or_many().iter().rev();
                self.merged
                    .extend(mappings.map(|mapping| mapping.entries().to_vec()));
            }
            (DataValue::Map(entries), Some(key)) => entries.push((
                key.name,
                Data {
                    line: key.line,
                    ..data
                },
            )),
            _ => {
                let name = match data.shape {
                    DataValue::Text(name) | DataValue::Number(name) => name,
                    DataValue::Bool(name) => name.to_string(),
                    _ => String::new(),
                };
                self.key = Some(Key {
                    name,
                    line: data.line,
                    merges,
                });
            }
        }
    }

    /// The finished value and its anchor. A key of the mapping's own wins over a merged one, and
    /// in `<<: [*a, *b]` a key of `a` wins over one of `b`.
    fn close(mut self) -> (Data, usize) {
        if let DataValue::Map(entries) = &mut self.data.shape
            && !self.merged.is_empty()
        {
            let mut taken: HashSet<String> = entries.iter().map(|(key, _)| key.clone()).collect();
            for mapping in self.merged.iter_mut().rev() {
                mapping.retain(|(key, _)| !taken.contains(key));
                taken.extend(mapping.iter().map(|(key, _)| key.clone()));
            }
            entries.splice(..0, self.merged.into_iter().flatten());
        }
        (self.data, self.anchor)
    }
}

fn is_mergeable(value: &Data) -> bool {
    value
        .one_or_many()
        .iter()
        .all(|it| matches!(it.shape, DataValue::Map(_)))
}

fn scalar(text: String, style: ScalarStyle) -> DataValue {
    let is_number = || text.parse::<f64>().is_ok() && text.contains(|it: char| it.is_ascii_digit());
    match text.as_str() {
        _ if style != ScalarStyle::Plain => DataValue::Text(text),
        "" | "~" | "null" | "Null" | "NULL" => DataValue::Null,
        "true" | "True" | "TRUE" => DataValue::Bool(true),
        "false" | "False" | "FALSE" => DataValue::Bool(false),
        _ if is_number() => DataValue::Number(text),
        _ => DataValue::Text(text),
    }
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn values_know_their_lines() {
        let yaml = Data::from_yaml("a: no\nb:\n  - &x [1, true]\n  - *x\n", 2).unwrap();
        assert_eq!(
            (yaml.text_at("a"), yaml.get("b").unwrap().line),
            (Some("no"), 3)
        );
        assert_eq!(
            yaml.get("b").unwrap().items()[1].items()[1].shape,
            DataValue::Bool(true)
        );
        let json = Data::from_json("{\n\t\"a\": 1,\n\t\"b\": \"\\ud83d\\ude00\"\n}").unwrap();
        assert_eq!(json.text_at("b"), Some("😀"));
        assert_eq!(Data::from_json("{\n\"a\": 1,\n}").unwrap_err().line, 3);
    }

    #[test]
    fn merge_keys_resolve_as_yaml_defines_them() {
        let anchors = "a: &a {x: a}\nb: &b {x: b, y: b}\n";
        for (mapping, x, y) in [
            ("{x: own, <<: *b}", Some("own"), Some("b")),
            ("{<<: *b, x: own}", Some("own"), Some("b")),
            ("{<<: [*a, *b]}", Some("a"), Some("b")),
            ("{<<: {<<: *b, x: inner}}", Some("inner"), Some("b")),
            ("{!!merge m: *a}", Some("a"), None),
            ("{k: &m <<, *m : *a}", Some("a"), None),
            ("{\"<<\": *b}", None, None),
            ("{'<<': *b}", None, None),
            ("{!!str <<: *b}", None, None),
        ] {
            let data = Data::from_yaml(&format!("{anchors}c: {mapping}\n"), 1).unwrap();
            let merged = data.get("c").unwrap();
            assert_eq!(
                (merged.text_at("x"), merged.text_at("y")),
                (x, y),
                "{mapping}"
            );
            assert!(
                merged
                    .entries()
                    .iter()
                    .filter(|(key, _)| key == "x")
                    .count()
                    <= 1
            );
        }
    }

    #[test]
    fn json_merges_nothing_and_keeps_its_lines_and_repeated_keys() {
        let text = "{\"a\": \"\\ud83d\\ude00\",\n\"<<\": {\"b\": 1},\n\"a\"\n: 2}";
        let data = Data::from_json(text).unwrap();
        let keys: Vec<_> = data
            .entries()
            .iter()
            .map(|(key, it)| (key.as_str(), it.line))
            .collect();
        assert_eq!(keys, [("a", 1), ("<<", 2), ("a", 3)]);
    }

    #[test]
    fn aliases_and_nesting_are_within_a_budget() {
        let level = |at: usize| format!("k{at}: &k{at} [{}]\n", format!("*k{},", at - 1).repeat(9));
        let bomb = "k0: &k0 x\n".to_owned() + &(1..30).map(level).collect::<String>();
        assert!(
            Data::from_yaml(&bomb, 1)
                .unwrap_err()
                .cause
                .contains("expands")
        );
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
