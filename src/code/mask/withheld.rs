//! Splits a withheld file into the key names that may be shown and the values that may not.

use super::name::NameKind;
use super::secrecy::is_key_file;
use super::secret::MASK_OPENING;
use super::slices::{prefix_while, without_comment};
use super::value;
use crate::code::text::{file_name, words_and_numbers};

/// The text with every value and comment hidden, line for line.
pub fn names_only(path: &str, text: &str) -> String {
    let mut shown = String::new();
    for line in split_lines(path, text) {
        shown.push_str(line.shown);
        if !line.hidden.is_empty() {
            let kind = if line.shown.ends_with('#') {
                "comment"
            } else {
                "value"
            };
            shown.extend([MASK_OPENING, kind, "]"]);
        }
        shown.push_str(line.end);
    }
    shown
}

/// The hidden values that look like secrets. A port or a host name does not.
pub fn secret_values<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
    const PGPASS_FIELDS: usize = 5;
    let is_pgpass = file_name(path).contains("pgpass");
    let mut values = Vec::new();
    for line in split_lines(path, text) {
        // What the line gives to a secret's name, or to the password field of its format.
        let whole = without_comment(line.hidden).trim_matches([' ', '"', '\'', ',']);
        let words = line
            .hidden
            .split([' ', '\t', '"', '\'', ':', ',', ';', '@']);
        if NameKind::parse(line.shown).is_some() && !value::is_reference(whole) && stands_out(whole)
        {
            values.push(whole);
        }
        if let Some(in_netrc) = words.clone().skip_while(|&word| word != "password").nth(1)
            && stands_out(in_netrc)
        {
            values.push(in_netrc);
        }
        if is_pgpass
            && let Some(last_field) = whole.splitn(PGPASS_FIELDS, ':').nth(PGPASS_FIELDS - 1)
            && stands_out(last_field)
        {
            values.push(last_field);
        }
        // Any random word, whatever it is given to.
        values.extend(words.filter(|word| value::is_random(word) && !value::is_reference(word)));
    }
    values
}

fn stands_out(value: &str) -> bool {
    value::is_distinctive(value) && !value::is_filler(value)
}

/// One line of a withheld file, in three parts.
struct SplitLine<'a> {
    /// The indentation, and then a key with its `=` or `:`, or the `#` of a comment.
    shown: &'a str,
    hidden: &'a str,
    /// The white space at its end, line end included.
    end: &'a str,
}

fn split_lines<'a>(path: &str, text: &'a str) -> impl Iterator<Item = SplitLine<'a>> + use<'a> {
    let has_names = !is_key_file(path);
    // Inside a value that spans lines, what looks like a name is part of the value.
    let mut closer: Option<&str> = None;
    text.split_inclusive('\n').map(move |line| {
        let content = line.trim_end();
        let indent = content.len() - content.trim_start().len();
        let mut shown = indent;
        if let Some(awaited) = closer {
            if closes(content, awaited) {
                closer = None;
            }
        } else if content[indent..].starts_with('#') {
            shown += 1;
        } else if has_names && let Some(length) = name_length(&content[indent..]) {
            shown += length;
            closer = closer_of(&content[shown..]);
        }
        SplitLine {
            shown: &content[..shown],
            hidden: &content[shown..],
            end: &line[content.len()..],
        }
    })
}

/// The length of the `NAME=` or `"name": ` that a line begins with.
fn name_length(line: &str) -> Option<usize> {
    const MAX_NAME_BYTES: usize = 100;
    let assignment = line.strip_prefix("export ").unwrap_or(line);
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.\"".contains(&byte);
    let name = prefix_while(assignment, MAX_NAME_BYTES, fits);
    let rest = assignment[name.len()..].trim_start();
    let value = match rest.split_at_checked(1)? {
        ("=", value) => value.trim_start(),
        (":", value) if value.is_empty() || value.starts_with([' ', '\t']) => value.trim_start(),
        _ => return None,
    };
    // The last line of a base64 value also ends in `=`, so there the name has to look like one.
    let may_be_padding = value.starts_with('=') || rest == "=";
    let is_name = if name.contains('_') {
        true
    } else if may_be_padding {
        (value::is_plain_words(name) || is_one_word(name)) && !value::is_random(name)
    } else {
        !name.is_empty() && !value::is_random(name)
    };
    if is_name {
        Some(line.len() - value.len())
    } else {
        None
    }
}

fn is_one_word(name: &str) -> bool {
    words_and_numbers(name).count() == 1 && value::is_wordy(name)
}

/// What ends a value that its first line leaves open: a quote, or a here-document's word.
fn closer_of(value: &str) -> Option<&str> {
    if let Some(word) = value.strip_prefix("<<") {
        return Some(word.trim_matches(['-', '"', '\'', ' ']));
    }
    let quote = ["\"\"\"", "'''", "\"", "'", "`"]
        .into_iter()
        .find(|quote| value.starts_with(quote))?;
    if closes(&value[quote.len()..], quote) {
        None
    } else {
        Some(quote)
    }
}

/// Whether a line has `closer` with no backslash before it.
fn closes(line: &str, closer: &str) -> bool {
    line.match_indices(closer)
        .any(|(at, _)| !line[..at].ends_with('\\'))
}
