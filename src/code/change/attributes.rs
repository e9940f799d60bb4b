//! The `linguist-generated` and `linguist-vendored` marks of `.gitattributes` files, as
//! `git check-attr` would give them.
//!
//! No other attribute is read here, so none can hide a file or run a filter.

use std::collections::HashMap;

use crate::code::text::{FileGlob, folders_holding, path_from_bytes};

/// Git passes over a line of this length or more.
const MAX_LINE_BYTES: usize = 2048;
const BLANKS: [char; 3] = [' ', '\t', '\r'];

/// The marks of a set of attribute files.
#[derive(Debug, Default)]
pub struct Attributes {
    /// The lines of each folder's file.
    rules: HashMap<String, Vec<AttributeLine>>,
    /// What each `[attr]NAME` line stands for.
    macros: HashMap<String, Vec<AttributeSetting>>,
}

/// One line: the files that it is about, and what it says of them.
#[derive(Debug)]
struct AttributeLine {
    paths: FileGlob,
    settings: Vec<AttributeSetting>,
}

/// One word of a line, such as `-linguist-generated`.
#[derive(Debug)]
struct AttributeSetting {
    name: String,
    state: AttributeState,
}

/// What a setting does to its attribute, by how it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum AttributeState {
    /// `name`
    Set,
    /// `name=value`, with whether the value means yes.
    Value(bool),
    /// `-name`
    Unset,
    /// `!name`, which takes an earlier mark back.
    Unspecified,
}

impl Attributes {
    /// Adds the file of `folder`, which is empty or ends in `/`. Add the root's file first.
    pub fn add_file(&mut self, folder: &str, text: &str) {
        let mut lines = Vec::new();
        for (pattern, settings) in text.lines().filter_map(parse_line) {
            match pattern.strip_prefix("[attr]") {
                Some(name) if folder.is_empty() => {
                    self.macros.insert(name.to_owned(), settings);
                }
                // Only the root's file may define a macro.
                Some(_) => {}
                None => lines.push((pattern, settings)),
            }
        }
        let mut rules = Vec::new();
        for (pattern, settings) in lines {
            // Git, too, passes over a pattern that it cannot read.
            if settings.iter().any(|setting| self.is_relevant(setting))
                && let Some(paths) = FileGlob::new(&pattern)
            {
                rules.push(AttributeLine { paths, settings });
            }
        }
        self.rules.insert(folder.to_owned(), rules);
    }

    /// Whether a setting is one of Linguist's, or a macro that may stand for one.
    fn is_relevant(&self, setting: &AttributeSetting) -> bool {
        setting.name.starts_with("linguist-") || self.macros.contains_key(&setting.name)
    }

    /// Whether the attribute is set, unset or not mentioned for a path.
    pub fn get(&self, path: &str, name: &str) -> Option<bool> {
        // The strongest setting ends up last: that of the last line in the innermost folder.
        let mut pending: Vec<&AttributeSetting> = Vec::new();
        for folder in folders_holding([path].into_iter()) {
            for rule in self.rules.get(folder).into_iter().flatten() {
                if rule.paths.is_match(&path[folder.len()..]) {
                    pending.extend(&rule.settings);
                }
            }
        }

        // The first setting taken for a name wins. A macro that is set adds its own settings.
        let mut states: HashMap<&str, AttributeState> = HashMap::new();
        while let Some(setting) = pending.pop() {
            if states.contains_key(setting.name.as_str()) {
                continue;
            }
            states.insert(&setting.name, setting.state);
            if setting.state == AttributeState::Set {
                pending.extend(self.macros.get(&setting.name).into_iter().flatten());
            }
        }
        match states.get(name)? {
            AttributeState::Set | AttributeState::Value(true) => Some(true),
            AttributeState::Unset | AttributeState::Value(false) => Some(false),
            AttributeState::Unspecified => None,
        }
    }
}

/// A line's pattern and settings. `None` for a comment, or a line that git refuses.
fn parse_line(line: &str) -> Option<(String, Vec<AttributeSetting>)> {
    if line.len() >= MAX_LINE_BYTES {
        return None;
    }
    let line = line.trim_start_matches(BLANKS);
    if line.starts_with('#') {
        return None;
    }
    let (pattern, words) = match unquoted(line) {
        Some(quoted) => quoted,
        None => {
            let (pattern, words) = line.split_once(BLANKS)?;
            (pattern.to_owned(), words)
        }
    };
    let words = words.split(BLANKS).filter(|word| !word.is_empty());
    Some((pattern, words.map(parse_setting).collect::<Option<_>>()?))
}

fn parse_setting(word: &str) -> Option<AttributeSetting> {
    let (name, state) = match word.split_once('=') {
        Some((name, value)) => (name, AttributeState::Value(value != "false")),
        None => (word, AttributeState::Set),
    };
    let (name, state) = if let Some(name) = name.strip_prefix('-') {
        (name, AttributeState::Unset)
    } else if let Some(name) = name.strip_prefix('!') {
        (name, AttributeState::Unspecified)
    } else {
        (name, state)
    };
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
    if name.is_empty() || name.starts_with('-') || !name.chars().all(is_allowed) {
        return None;
    }
    Some(AttributeSetting {
        name: name.to_owned(),
        state,
    })
}

/// Reads the C-style quoted string that opens a line. Gives it with the rest of the line.
fn unquoted(line: &str) -> Option<(String, &str)> {
    let mut rest = line.strip_prefix('"')?;
    let mut bytes = Vec::new();
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend(plain.bytes());
        let (byte, length) = match special.as_bytes() {
            [b'"', ..] => return Some((path_from_bytes(&bytes), &special[1..])),
            [_, byte @ (b'"' | b'\\'), ..] => (*byte, 2),
            [_, b't', ..] => (b'\t', 2),
            [_, b'n', ..] => (b'\n', 2),
            [_, b'r', ..] => (b'\r', 2),
            _ => (u8::from_str_radix(special.get(1..4)?, 8).ok()?, 4),
        };
        bytes.push(byte);
        rest = &special[length..];
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_nested_file_overrides_its_parent() {
        let mut attributes = Attributes::default();
        attributes.add_file(
            "",
            "*.g.py text linguist-generated\n/top.py linguist-generated=true\n",
        );
        attributes.add_file("app/", "keep.g.py -linguist-generated\n");
        let marks = ["a/b.g.py", "app/keep.g.py", "top.py", "a/top.py"]
            .map(|path| attributes.get(path, "linguist-generated"));
        assert_eq!(marks, [Some(true), Some(false), Some(true), None]);
    }
}
