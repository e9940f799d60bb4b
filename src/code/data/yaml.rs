//! Reads YAML into the tree, from the events of `saphyr-parser`.
//!
//! There are two readings. One resolves the text as a program that loads it would: it gives scalars
//! their types, repeats what an alias names, and applies `<<`. A few aliases can stand for gigabytes,
//! so this reading has a budget. The other takes the text as it was written, and needs no budget.
//!
//! Tags other than `!!merge` are ignored, and a key that is a list or a mapping reads as empty.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span};

use super::tree::{Data, DataValue, EntryLine, Malformed};

const MAX_VALUES: usize = 50_000;
const MAX_BYTES: usize = 8 << 20;
const MAX_DEPTH: usize = 64;
/// In a text that is taken as written, a list or a mapping below this depth reads as null. Dropping
/// a deeper tree could overflow the stack.
const MAX_DEPTH_AS_WRITTEN: usize = 256;
/// The anchor id that the parser gives to a value without an anchor.
const NO_ANCHOR: usize = 0;

impl Data {
    /// Reads and resolves the first document of a text that starts on `first_line` of its file. An
    /// entry gets its key's line.
    pub fn from_yaml(text: &str, first_line: u32) -> Result<Self, Malformed> {
        let mut resolver = YamlResolver::default();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| malformed(&error, first_line))?;
            if let Some(document) = resolver.read(event, line_of(span, first_line))? {
                return Ok(document);
            }
        }
        Ok(Self::new(first_line, DataValue::Null))
    }

    /// Reads every document of a text as it was written. Each scalar is text, an alias is null, and
    /// `<<` is an ordinary key. So every text in the tree stands once in the file. An entry gets its
    /// value's line.
    pub fn from_yaml_as_written(text: &str) -> Result<Vec<Self>, Malformed> {
        let mut documents = Vec::new();
        let mut open: Vec<OpenCollection> = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| malformed(&error, 1))?;
            let line = line_of(span, 1);
            let finished = match event {
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    open.push(OpenCollection::new(&event, line, EntryLine::OfValue));
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                    Some(closed) if open.len() < MAX_DEPTH_AS_WRITTEN => closed.close(),
                    _ => Self::new(line, DataValue::Null),
                },
                Event::Scalar(text, style, ..) => Self::new(
                    first_line_of_text(style, line),
                    DataValue::Text(text.into_owned()),
                ),
                Event::Alias(_) => Self::new(line, DataValue::Null),
                _ => continue,
            };
            match open.last_mut() {
                Some(parent) => parent.add(finished),
                None => documents.push(finished),
            }
        }
        Ok(documents)
    }
}

/// Builds one document, with its aliases and merge keys resolved.
#[derive(Default)]
struct YamlResolver {
    /// The lists and mappings around the current event, outermost first.
    open: Vec<(OpenCollection, ValueStart)>,
    spent: ExpandedSize,
    /// The value and the size of each anchor.
    anchors: HashMap<usize, (Data, ExpandedSize)>,
    /// The anchors of the scalars that are merge keys.
    merge_anchors: HashSet<usize>,
}

/// How large a tree is. An alias counts for as much as the value that it repeats.
#[derive(Default, Clone, Copy)]
struct ExpandedSize {
    values: usize,
    bytes: usize,
}

/// What must be remembered from the start of a value, to store the value under its anchor.
#[derive(Clone, Copy)]
struct ValueStart {
    anchor: usize,
    spent: ExpandedSize,
}

impl YamlResolver {
    /// Takes one event. Returns the document once it is complete.
    fn read(&mut self, event: Event, line: u32) -> Result<Option<Data>, Malformed> {
        let mut start = ValueStart {
            anchor: NO_ANCHOR,
            spent: self.spent,
        };
        let is_merge_key = self.is_merge_key(&event);
        let finished = match event {
            Event::SequenceStart(anchor, ..) | Event::MappingStart(anchor, ..) => {
                start.anchor = anchor;
                let collection = OpenCollection::new(&event, line, EntryLine::OfKey);
                self.open.push((collection, start));
                None
            }
            Event::SequenceEnd | Event::MappingEnd
                if let Some((collection, its_start)) = self.open.pop() =>
            {
                start = its_start;
                Some(collection.close())
            }
            Event::Scalar(text, style, anchor, _) => {
                start.anchor = anchor;
                if is_merge_key {
                    self.merge_anchors.insert(anchor);
                }
                self.spent.bytes += text.len();
                Some(Data::new(line, typed(text.into_owned(), style)))
            }
            Event::Alias(anchor) => Some(self.repeat(anchor, line)),
            _ => return Ok(None),
        };
        self.spend_one_value(line)?;

        let Some(value) = finished else {
            return Ok(None);
        };
        self.remember(&value, start);
        match self.open.last_mut() {
            Some((parent, _)) if is_merge_key => parent.add_merge_key(value),
            Some((parent, _)) => parent.add(value),
            None => return Ok(Some(value)),
        }
        Ok(None)
    }

    /// Whether the event would be a merge key, if it stood in the place of a key.
    fn is_merge_key(&self, event: &Event) -> bool {
        match event {
            Event::Scalar(_, _, _, Some(tag)) => tag.suffix.rsplit(':').next() == Some("merge"),
            Event::Scalar(text, style, _, None) => *style == ScalarStyle::Plain && text == "<<",
            Event::Alias(anchor) => self.merge_anchors.contains(anchor),
            _ => false,
        }
    }

    /// Copies the value that an alias names, and counts its size again.
    fn repeat(&mut self, anchor: usize, line: u32) -> Data {
        let Some((value, size)) = self.anchors.get(&anchor) else {
            return Data::new(line, DataValue::Null);
        };
        self.spent.values += size.values;
        self.spent.bytes += size.bytes;
        value.clone()
    }

    fn spend_one_value(&mut self, line: u32) -> Result<(), Malformed> {
        self.spent.values += 1;
        let is_too_large = self.spent.values > MAX_VALUES || self.spent.bytes > MAX_BYTES;
        if is_too_large || self.open.len() > MAX_DEPTH {
            let cause = format!("it expands past {MAX_VALUES} values or {MAX_DEPTH} levels");
            return Err(Malformed { line, cause });
        }
        Ok(())
    }

    /// Stores a finished value under its anchor, if it has one.
    fn remember(&mut self, value: &Data, start: ValueStart) {
        if start.anchor == NO_ANCHOR {
            return;
        }
        let size = ExpandedSize {
            values: self.spent.values - start.spent.values,
            bytes: self.spent.bytes - start.spent.bytes,
        };
        self.anchors.insert(start.anchor, (value.clone(), size));
    }
}

/// A list or a mapping whose end is still to come.
struct OpenCollection {
    data: Data,
    entry_line: EntryLine,
    key: Option<PendingKey>,
    /// The entries of each mapping that `<<` merges in, the weakest first.
    merged: Vec<Vec<(String, Data)>>,
}

/// A key whose value is still to come.
struct PendingKey {
    name: String,
    line: u32,
    is_merge_key: bool,
}

impl OpenCollection {
    /// Opens the list or the mapping that an event starts.
    fn new(start: &Event, line: u32, entry_line: EntryLine) -> Self {
        let shape = match start {
            Event::SequenceStart(..) => DataValue::List(Vec::new()),
            _ => DataValue::Map(Vec::new()),
        };
        Self {
            data: Data::new(line, shape),
            entry_line,
            key: None,
            merged: Vec::new(),
        }
    }

    /// Adds the next item of a list, or the next key or value of a mapping.
    fn add(&mut self, child: Data) {
        match (&mut self.data.shape, self.key.take()) {
            (DataValue::List(items), _) => items.push(child),
            (DataValue::Map(_), Some(key)) if key.is_merge_key && is_mergeable(&child) => {
                for mapping in child.one_or_many().iter().rev() {
                    self.merged.push(mapping.entries().to_vec());
                }
            }
            (DataValue::Map(entries), Some(key)) => {
                entries.push((key.name, child.under_key(key.line, self.entry_line)));
            }
            _ => {
                self.key = Some(PendingKey {
                    name: key_name(child.shape),
                    line: child.line,
                    is_merge_key: false,
                });
            }
        }
    }

    /// Adds a `<<`, which is special only where it turns out to be a key.
    fn add_merge_key(&mut self, child: Data) {
        self.add(child);
        if let Some(key) = &mut self.key {
            key.is_merge_key = true;
        }
    }

    /// Finishes the value. A mapping's own key wins over a merged one, and in `<<: [*a, *b]` a key
    /// of `a` wins over one of `b`.
    fn close(mut self) -> Data {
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
        self.data
    }
}

/// Whether `<<` can merge a value: it is a mapping, or a list of mappings.
fn is_mergeable(value: &Data) -> bool {
    let mut parts = value.one_or_many().iter();
    parts.all(|part| matches!(part.shape, DataValue::Map(_)))
}

fn key_name(key: DataValue) -> String {
    match key {
        DataValue::Text(name) | DataValue::Number(name) => name,
        DataValue::Bool(flag) => flag.to_string(),
        DataValue::Null | DataValue::List(_) | DataValue::Map(_) => String::new(),
    }
}

/// Where the text of a scalar on `line` starts. That of a block starts below its `|` or `>`.
fn first_line_of_text(style: ScalarStyle, line: u32) -> u32 {
    match style {
        ScalarStyle::Literal | ScalarStyle::Folded => line + 1,
        _ => line,
    }
}

/// Gives a scalar its type. One in quotes or in a block is always text.
fn typed(text: String, style: ScalarStyle) -> DataValue {
    if style != ScalarStyle::Plain {
        return DataValue::Text(text);
    }
    match text.as_str() {
        "" | "~" | "null" | "Null" | "NULL" => DataValue::Null,
        "true" | "True" | "TRUE" => DataValue::Bool(true),
        "false" | "False" | "FALSE" => DataValue::Bool(false),
        _ if is_number(&text) => DataValue::Number(text),
        _ => DataValue::Text(text),
    }
}

/// Whether a text is a number. It needs a digit, because Rust also parses `inf` and `nan`.
fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() && text.bytes().any(|byte| byte.is_ascii_digit())
}

fn line_of(span: Span, first_line: u32) -> u32 {
    line_in_file(span.start.line(), first_line)
}

fn line_in_file(line: usize, first_line: u32) -> u32 {
    (line as u32).saturating_add(first_line).saturating_sub(1)
}

fn malformed(error: &ScanError, first_line: u32) -> Malformed {
    Malformed {
        line: line_in_file(error.marker().line(), first_line),
        cause: error.info().to_owned(),
    }
}
