//! JSON, TOML and YAML as one flat list of strings, each with its keys and line.

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::code::text::{Text, WordList};

/// No key that declares a path is longer, with all that lead to it.
const KEYS_BYTES: usize = 200;

#[derive(Debug)]
pub(super) struct Field {
    /// The keys and indexes that lead to it, parted by spaces.
    pub keys: String,
    pub value: String,
    pub line: u32,
}

impl Field {
    /// Each word of `pattern` fits one key, as in [`WordList`]. A last `**` fits any that are left.
    pub fn is_at(&self, pattern: &'static str) -> bool {
        let mut keys = self.keys.split_whitespace();
        for word in pattern.split(' ') {
            if word == "**" {
                return true;
            } else if !keys.next().is_some_and(|key| WordList(word).has(key)) {
                return false;
            }
        }
        keys.next().is_none()
    }

    /// The keys of the table that holds it.
    pub fn table(&self) -> &str {
        self.keys.rsplit_once(' ').map_or("", |(table, _)| table)
    }
}

/// `None` if the text is not what its name says.
pub(super) fn fields_of(path: &str, text: &Text) -> Option<Vec<Field>> {
    let mut fields = Vec::new();
    if path.ends_with(".json") {
        let value = serde_json::from_str(text.as_str()).ok()?;
        json(&value, String::new(), text, &mut 0, &mut fields);
    } else if path.ends_with(".toml") {
        let table = DeValue::Table(DeTable::parse(text.as_str()).ok()?.into_inner());
        toml(&table, 0, String::new(), text, &mut fields);
    } else {
        yaml(text, &mut fields)?;
    }
    Some(fields)
}

fn below(keys: &str, key: &str) -> Option<String> {
    (keys.len() + key.len() < KEYS_BYTES).then(|| format!("{keys} {}", key.replace(' ', "_")))
}

/// Values come in the order of the text, so `at` follows them through it.
fn json(value: &Value, keys: String, text: &Text, at: &mut usize, fields: &mut Vec<Field>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => (0..)
            .map(|index: usize| index.to_string())
            .zip(items)
            .collect(),
        Value::String(string) => {
            pass(string, text, at);
            return fields.push(Field {
                keys,
                value: string.clone(),
                line: text.line_at(*at),
            });
        }
        _ => return,
    };
    for (key, child) in children {
        if value.is_object() {
            pass(&key, text, at);
        }
        if let Some(keys) = below(&keys, &key) {
            json(child, keys, text, at, fields);
        }
    }
}

/// Moves to the closing quote of `string`, if it is near.
fn pass(string: &str, text: &Text, at: &mut usize) {
    let literal = Value::from(string).to_string();
    let rest = &text.as_str()[*at..];
    let near = &rest[..rest.floor_char_boundary(literal.len() + 2000)];
    *at += near
        .find(&literal)
        .map_or(0, |start| start + literal.len() - 1);
}

fn toml(value: &DeValue, at: usize, keys: String, text: &Text, fields: &mut Vec<Field>) {
    let children: Vec<(String, _)> = match value {
        DeValue::Table(map) => map
            .iter()
            .map(|(key, it)| (key.get_ref().to_string(), it))
            .collect(),
        DeValue::Array(items) => (0..)
            .map(|it: usize| it.to_string())
            .zip(items.iter())
            .collect(),
        DeValue::String(string) => {
            return fields.push(Field {
                keys,
                value: string.to_string(),
                line: text.line_at(at),
            });
        }
        _ => return,
    };
    for (key, child) in children {
        if let Some(keys) = below(&keys, &key) {
            toml(child.get_ref(), child.span().start, keys, text, fields);
        }
    }
}

/// Where the next value of an open mapping or sequence goes.
enum Next {
    Key,
    Value(String),
    Item(usize),
}

fn yaml(text: &Text, fields: &mut Vec<Field>) -> Option<()> {
    let mut open: Vec<(Option<String>, Next)> = Vec::new();
    for event in Parser::new_from_str(text.as_str()) {
        let (event, span) = event.ok()?;
        let scalar = match &event {
            Event::Scalar(value, ..) => value.as_ref(),
            Event::MappingStart(..) | Event::SequenceStart(..) | Event::Alias(_) => "",
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        let keys = match open.last_mut() {
            None => Some(String::new()),
            Some((keys, next)) => {
                let (key, after) = match next {
                    Next::Key => (None, Next::Value(scalar.to_owned())),
                    Next::Value(key) => (Some(std::mem::take(key)), Next::Key),
                    Next::Item(index) => (Some(index.to_string()), Next::Item(*index + 1)),
                };
                *next = after;
                keys.as_deref()
                    .zip(key)
                    .and_then(|(keys, key)| below(keys, &key))
            }
        };
        match (event, keys) {
            (Event::MappingStart(..), keys) => open.push((keys, Next::Key)),
            (Event::SequenceStart(..), keys) => open.push((keys, Next::Item(0))),
            (Event::Scalar(value, style, ..), Some(keys)) => {
                let line = span.start.line() as u32;
                // A block's text starts below its `|`.
                let is_header = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded)
                    && text
                        .line(line)
                        .trim_end()
                        .trim_end_matches(['-', '+'])
                        .ends_with(['|', '>'])
                    && !value.starts_with(text.line(line).trim());
                fields.push(Field {
                    keys,
                    value: value.into(),
                    line: line + u32::from(is_header),
                });
            }
            _ => {}
        }
    }
    Some(())
}
