//! The tree that every data format is read into, and the ways to look into it.

use std::borrow::Cow;

/// A value of a JSON, YAML or TOML text, with its place there.
#[derive(Debug, Clone, PartialEq)]
pub struct Data {
    /// The line of the value. For a mapping's value, [`EntryLine`] says which line that is.
    pub line: u32,
    pub shape: DataValue,
}

/// What a [`Data`] holds.
#[derive(Debug, Clone, PartialEq)]
pub enum DataValue {
    Null,
    /// A plain `true` or `false`. YAML's `on` and `no` stay text.
    Bool(bool),
    /// A number as it was written, or a TOML date.
    Number(String),
    Text(String),
    List(Vec<Data>),
    /// The entries in the order of the text, with every repetition of a key. Those that YAML's `<<`
    /// merges in come first. TOML's are in the order that its parser gives.
    Map(Vec<(String, Data)>),
}

/// Which line a mapping's value gets, where it starts below its key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryLine {
    /// The key's line, which suits a remark on the entry as a whole.
    OfKey,
    /// The line on which the value itself starts, which suits a remark on its text.
    OfValue,
}

/// Why a text is not data.
#[derive(Debug, Clone, PartialEq)]
pub struct Malformed {
    pub line: u32,
    pub cause: String,
}

impl Data {
    /// Makes a value that starts on `line`.
    pub(super) fn new(line: u32, shape: DataValue) -> Self {
        Self { line, shape }
    }

    /// Makes this the value of a key that stands on `key_line`.
    pub(super) fn under_key(mut self, key_line: u32, entry_line: EntryLine) -> Self {
        if entry_line == EntryLine::OfKey {
            self.line = key_line;
        }
        self
    }

    /// Finds a key's value in a mapping. Of a repeated key the last counts, as in most parsers.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let entry = self.entries().iter().rfind(|(name, _)| name == key);
        entry.map(|(_, value)| value)
    }

    /// The value, if it is text.
    pub fn text(&self) -> Option<&str> {
        match &self.shape {
            DataValue::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a mapping's key, if it is text.
    pub fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// The entries of a mapping. Any other value has none.
    pub fn entries(&self) -> &[(String, Self)] {
        match &self.shape {
            DataValue::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The items of a list. Any other value has none.
    pub fn items(&self) -> &[Self] {
        match &self.shape {
            DataValue::List(items) => items,
            _ => &[],
        }
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> &[Self] {
        match &self.shape {
            DataValue::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The values right inside a mapping or a list, each with its key or its index.
    pub fn children(&self) -> impl Iterator<Item = (Cow<'_, str>, &Self)> {
        let entries = self.entries().iter();
        let entries = entries.map(|(key, value)| (Cow::from(key), value));
        let items = self.items().iter().enumerate();
        entries.chain(items.map(|(index, item)| (Cow::from(index.to_string()), item)))
    }
}
