//! Reads JSON into the tree.
//!
//! Two parsers share the work. `serde_json` decides what is JSON, and words the errors.
//! `jsonc-parser` would accept more, but it knows where each value is.

use std::fmt;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::tree::{Data, DataValue, EntryLine, Malformed};

impl Data {
    /// Reads strict JSON, which has no comments and no trailing commas. An entry gets its key's line.
    pub fn from_json(text: &str) -> Result<Self, Malformed> {
        Self::from_json_with(text, EntryLine::OfKey)
    }

    /// Reads strict JSON, and gives each entry the line that `entry_line` names.
    pub fn from_json_with(text: &str, entry_line: EntryLine) -> Result<Self, Malformed> {
        serde_json::from_str::<AnyJson>(text).map_err(|error| Malformed {
            line: error.line() as u32,
            cause: error.to_string(),
        })?;
        let parsed =
            jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
        let parsed = parsed.map_err(|error| Malformed {
            line: error.line_display() as u32,
            cause: error.to_string(),
        })?;
        let mut lines = LineCursor {
            text,
            offset: 0,
            line: 1,
        };
        Ok(match parsed.value {
            Some(value) => convert(value, entry_line, &mut lines),
            None => Self::new(1, DataValue::Null),
        })
    }
}

fn convert(value: ast::Value<'_>, entry_line: EntryLine, lines: &mut LineCursor) -> Data {
    let line = lines.advance_to(value.start());
    let shape = match value {
        ast::Value::NullKeyword(_) => DataValue::Null,
        ast::Value::BooleanLit(literal) => DataValue::Bool(literal.value),
        ast::Value::NumberLit(literal) => DataValue::Number(literal.value.to_owned()),
        ast::Value::StringLit(literal) => DataValue::Text(literal.value.into_owned()),
        ast::Value::Array(array) => {
            let items = array.elements.into_iter();
            DataValue::List(items.map(|item| convert(item, entry_line, lines)).collect())
        }
        ast::Value::Object(object) => {
            let mut entries = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let key_line = lines.advance_to(property.name.start());
                let value =
                    convert(property.value, entry_line, lines).under_key(key_line, entry_line);
                entries.push((property.name.into_string(), value));
            }
            DataValue::Map(entries)
        }
    };
    Data::new(line, shape)
}

/// Counts lines while it moves forward through a text.
struct LineCursor<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
}

impl LineCursor<'_> {
    /// Moves to a later byte offset, and returns its line.
    fn advance_to(&mut self, offset: usize) -> u32 {
        let passed = &self.text.as_bytes()[self.offset..offset];
        self.line += memchr::memchr_iter(b'\n', passed).count() as u32;
        self.offset = offset;
        self.line
    }
}

/// Accepts the same texts as `serde_json::Value`, without the cost of building one. `IgnoredAny`
/// would not do: it lets through broken escapes, numbers out of range and any depth of nesting.
struct AnyJson;

impl<'de> Deserialize<'de> for AnyJson {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

impl<'de> Visitor<'de> for AnyJson {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        while entries.next_entry::<Self, Self>()?.is_some() {}
        Ok(self)
    }
}
