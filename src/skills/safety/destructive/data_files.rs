//! Finds the commands in YAML and JSON, such as a CI workflow or a `package.json`.
//!
//! Every text at or under a key that usually holds commands is scanned as a snippet. A file that
//! does not parse is read line by line instead, going by those keys and by indentation.
//!
//! A command under any other key is missed. Each text is scanned alone, so a variable or a backup
//! in one step is not known in the next.

use super::other_languages::{code_lines, string_literals};
use super::scan::DamageScan;
use super::snippet::scan_unlabelled;
use crate::code::change::Lines;
use crate::code::data::{Data, DataValue};
use crate::code::text::{Pattern, Text, WordList};

/// The keys whose values are run.
const COMMAND_KEYS: WordList = WordList(
    "run script scripts before_script after_script command commands cmd cmds shell \
    bash entry entrypoint postCreateCommand postStartCommand initializeCommand onCreateCommand",
);
/// A key and its colon, in either format.
static KEY: Pattern = Pattern::new(r#"(?-u)(\w+)["']? *:"#);
/// What a key and the indentation may add to the bytes of a value.
const VALUE_OVERHEAD_BYTES: usize = 200;

/// Scans a text that is meant to be YAML or JSON.
pub fn scan(source: &str) -> DamageScan {
    match Data::from_json(source).or_else(|_| Data::from_yaml(source, 1)) {
        Ok(root) => scan_tree(source, &root),
        Err(_) => scan_lines(source),
    }
}

fn scan_tree(source: &str, root: &Data) -> DamageScan {
    let text = Text::new(source);
    let mut scan = DamageScan::default();
    // The values that are still to be visited, each with whether it lies under a command key.
    let mut pending = vec![(root, false)];
    while let Some((value, is_run)) = pending.pop() {
        match &value.shape {
            DataValue::Text(script) if is_run => {
                let start = text.byte_range(Lines::one(value.line)).start;
                scan.add(scan_value(source, start, script));
            }
            DataValue::List(items) => pending.extend(items.iter().map(|item| (item, is_run))),
            DataValue::Map(entries) => {
                for (key, entry) in entries {
                    let is_label = key == "name" || key == "description";
                    pending.push((
                        entry,
                        COMMAND_KEYS.has_any_case(key) || (is_run && !is_label),
                    ));
                }
            }
            _ => {}
        }
    }
    scan
}

/// Scans the text of a value whose line starts at `start`. Escapes and indentation have moved its
/// commands, so each is sought again in the source.
fn scan_value(source: &str, start: usize, script: &str) -> DamageScan {
    let mut scan = scan_unlabelled(script, "");
    let end = source.floor_char_boundary(start + 2 * script.len() + VALUE_OVERHEAD_BYTES);
    let written = source.get(start..end).unwrap_or_default();
    for command in &mut scan.commands {
        let first_line = command.quote.lines().next().unwrap_or_default();
        command.offset = start + written.find(first_line).unwrap_or(0);
    }
    scan
}

/// Scans what follows a command key on its line, or is indented under it.
fn scan_lines(source: &str) -> DamageScan {
    let mut scan = DamageScan::default();
    // The indentation of the command key that the lines lie under.
    let mut key_indent = None;
    for (offset, line) in code_lines(source) {
        let indent = line.len() - line.trim_start_matches([' ', '\t', '-']).len();
        // The items of a list may be indented no further than its key.
        let is_item = line.trim_start().starts_with('-');
        let is_under_key = key_indent.is_some_and(|key| indent > key || (is_item && indent == key));
        let value_start = if is_under_key {
            indent
        } else if let Some(key_end) = end_of_command_key(line) {
            key_indent = Some(indent);
            key_end
        } else {
            key_indent = None;
            continue;
        };

        let value = line[value_start..].trim();
        let is_quoted = value.starts_with(['"', '\'', '{', '[']);
        let scripts = if is_quoted {
            string_literals(value)
        } else {
            vec![value.to_owned()]
        };
        for script in scripts {
            let mut found = scan_unlabelled(&script, "");
            for command in &mut found.commands {
                command.offset = offset;
            }
            scan.add(found);
        }
    }
    scan
}

fn end_of_command_key(line: &str) -> Option<usize> {
    let key = KEY
        .captures_iter(line)
        .find(|key| COMMAND_KEYS.has_any_case(&key[1]))?;
    Some(key.get_match().end())
}
