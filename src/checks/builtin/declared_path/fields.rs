//! The strings of a JSON, TOML or YAML file as one flat list, each with its keys and its line.

use std::collections::HashSet;

use crate::code::data::{Data, DataValue, EntryLine};
use crate::code::text::{Text, WordList};

/// The keys that lead to a declared path are never longer than this together, so a value with
/// longer ones is left out.
const MAX_KEYS_BYTES: usize = 200;

/// One string of a file. In YAML, every scalar counts as a string.
#[derive(Debug)]
pub(super) struct Field {
    /// The keys and indexes that lead to the string, each after a space.
    pub keys: String,
    pub value: String,
    /// The line on which the string starts.
    pub line: u32,
}

impl Field {
    /// Whether the keys fit a pattern. Each word of the pattern fits one key, as in a [`WordList`].
    /// A last `**` fits any keys that are left.
    pub fn is_at(&self, pattern: &'static str) -> bool {
        let mut keys = self.keys.split_whitespace();
        for word in pattern.split(' ') {
            if word == "**" {
                return true;
            }
            if !keys.next().is_some_and(|key| WordList(word).has(key)) {
                return false;
            }
        }
        keys.next().is_none()
    }

    /// The keys of the table that holds the string.
    pub fn table(&self) -> &str {
        self.keys.rsplit_once(' ').map_or("", |(table, _)| table)
    }
}

/// Lists the strings of a file. Returns `None` if the text is not in the format that its name says.
pub(super) fn fields_of(path: &str, text: &Text) -> Option<Vec<Field>> {
    let documents = if path.ends_with(".json") {
        Data::from_json_with(text.as_str(), EntryLine::OfValue).map(|mut document| {
            drop_overridden_keys(&mut document);
            vec![document]
        })
    } else if path.ends_with(".toml") {
        Data::from_toml(text).map(|document| vec![document])
    } else {
        Data::from_yaml_as_written(text.as_str())
    };
    let documents = documents
        .inspect_err(|error| tracing::debug!(path, line = error.line, "manifest does not parse"))
        .ok()?;

    let mut fields = Vec::new();
    for document in &documents {
        collect(document, &mut String::new(), &mut fields);
    }
    Some(fields)
}

/// Keeps only the last value of each repeated key, as the tools that read JSON manifests do.
fn drop_overridden_keys(data: &mut Data) {
    match &mut data.shape {
        DataValue::Map(entries) => {
            if has_repeated_key(entries) {
                let mut seen = HashSet::new();
                entries.reverse();
                entries.retain(|(key, _)| seen.insert(key.clone()));
                entries.reverse();
            }
            for (_, value) in entries {
                drop_overridden_keys(value);
            }
        }
        DataValue::List(items) => {
            for item in items {
                drop_overridden_keys(item);
            }
        }
        _ => {}
    }
}

fn has_repeated_key(entries: &[(String, Data)]) -> bool {
    let keys: HashSet<&str> = entries.iter().map(|(key, _)| key.as_str()).collect();
    keys.len() < entries.len()
}

/// Adds the strings in `data`, which `keys` lead to.
fn collect(data: &Data, keys: &mut String, fields: &mut Vec<Field>) {
    if let Some(value) = data.text() {
        fields.push(Field {
            keys: keys.clone(),
            value: value.to_owned(),
            line: data.line,
        });
    }
    let own_length = keys.len();
    for (key, child) in data.children() {
        if own_length + key.len() >= MAX_KEYS_BYTES {
            continue;
        }
        keys.push(' ');
        if key.contains(' ') {
            keys.push_str(&key.replace(' ', "_"));
        } else {
            keys.push_str(&key);
        }
        collect(child, keys, fields);
        keys.truncate(own_length);
    }
}
