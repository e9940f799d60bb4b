//! Records in which one field names a secret and another holds it.
//!
//! These are Kubernetes' `name:` and `value:`, the same in JSON, a Terraform variable's `default`,
//! and XML's many ways: `<key>` and `<string>`, `name="…" value="…"`, `<string name="…">`.

use super::assignment::{element_text, given_to};
use super::input::Input;
use super::judge::{Tie, judge};
use super::name::NameKind;
use super::secret::Secret;
use super::slices::{
    MAX_GAP_BYTES, first_bytes, indent, last_bytes, last_two_lines, prefix_while, skip,
    starts_with_any, suffix_while,
};
use crate::code::text::{WordList, words_and_numbers};

/// How far a record may reach on either side of its name, in bytes.
const MAX_RECORD_BYTES: usize = 500;
/// The most that is read of a name's earlier parts, such as the `/prod/db/` of `/prod/db/password`.
const MAX_PATH_BYTES: usize = 100;
/// The most that is read of the quotes, spaces and operator between a label and its value.
const MAX_LINK_BYTES: usize = 40;
/// The most that is read of a label: forwards in search of the value, and back from the name.
const MAX_LABEL_BYTES: usize = 40;
const MAX_NAME_LABEL_BYTES: usize = 30;

/// The secrets in the record whose name field holds `written`.
pub fn values(input: Input, written: &str, name: NameKind) -> Vec<Secret> {
    if !is_in_name_field(input, written) {
        return Vec::new();
    }
    if let Some(text) = text_of_own_element(input.after(written)) {
        return Vec::from_iter(judge(input, text, name, Tie::Sure));
    }
    match value_label_after(input, written).or_else(|| value_label_before(input, written)) {
        Some(label) => given_to(input, label, name),
        None => Vec::new(),
    }
}

/// Whether `written` ends the value of a field such as `name`, or labels a Terraform block.
fn is_in_name_field(input: Input, written: &str) -> bool {
    if !input
        .after(written)
        .starts_with(['"', '\'', '\\', '<', ',', '\n', ' '])
    {
        return false;
    }
    let line = input.line_before(written);
    if starts_with_any(line, &["variable ", "output ", "resource \""]) {
        return true;
    }
    // `add_argument("--password", default=…)`
    if written.starts_with("--") && line.ends_with(['"', '\'']) {
        return true;
    }
    // The name may have more parts, as in `/prod/db/password` and `Smtp:Password`.
    let in_path = |byte: u8| byte.is_ascii_alphanumeric() || b"/:._-".contains(&byte);
    let line = &line[..line.len() - suffix_while(line, MAX_PATH_BYTES, in_path).len()];
    let link = suffix_while(line, MAX_LINK_BYTES, |byte| b" \"'\\:=>".contains(&byte));
    let field = suffix_while(
        &line[..line.len() - link.len()],
        MAX_NAME_LABEL_BYTES,
        is_in_label,
    );
    link.contains([':', '=', '>']) && is_name_label(field)
}

/// The text of `<string name="api_key">text</string>`, given what follows the name.
fn text_of_own_element(after: &str) -> Option<&str> {
    let attributes = prefix_while(after, MAX_GAP_BYTES, |byte| !b"<>\n".contains(&byte));
    let rest = after[attributes.len()..].strip_prefix('>')?;
    if attributes.contains("value=") {
        return None;
    }
    element_text(rest).filter(|text| !text.is_empty())
}

/// The label of the value field, if one comes before the record ends or the next one starts.
fn value_label_after<'a>(input: Input<'a>, written: &str) -> Option<&'a str> {
    let column = indent(input.line_of(written));
    let mut depth = 0_usize;
    let mut rest = first_bytes(input.after(written), MAX_RECORD_BYTES);
    while let Some(first) = rest.chars().next() {
        let word = prefix_while(rest, MAX_LABEL_BYTES, is_in_label);
        rest = &rest[word.len().max(first.len_utf8())..];
        match first {
            '{' | '(' => depth += 1,
            '}' | ')' => depth = depth.checked_sub(1)?,
            '/' if rest.starts_with('>') => return None,
            '\n' if starts_next_item(rest, column) => return None,
            _ if !is_label(input, word) => {}
            _ if is_value_label(input, word) => return Some(word),
            // A Terraform resource is named twice: by its label, and by a field.
            _ if is_name_label(word) && depth == 0 => return None,
            _ => {}
        }
    }
    None
}

/// The label of a value field that comes just before the name field, in the same record.
fn value_label_before<'a>(input: Input<'a>, written: &str) -> Option<&'a str> {
    if input.line_before(written).trim_start().starts_with("- ") {
        return None;
    }
    let before = last_bytes(input.before(written), MAX_RECORD_BYTES);
    let record = last_two_lines(before).rsplit(['{', '}', '<', '(']).next()?;
    let mut words = record.rsplit(|letter: char| !letter.is_ascii_alphanumeric());
    words.find(|word| word.eq_ignore_ascii_case("value") && is_label(input, word))
}

/// Whether a line starts the next YAML document, or the next item of a list at `column`.
fn starts_next_item(line: &str, column: usize) -> bool {
    line.starts_with("---")
        || (skip(line, MAX_GAP_BYTES, b" ").starts_with("- ") && indent(line) <= column)
}

/// Whether `word` is followed by `:` or `=`, or is an opening tag.
fn is_label(input: Input, word: &str) -> bool {
    let link = skip(input.after(word), MAX_LINK_BYTES, b"\\\"' ");
    let is_tag = input.before(word).ends_with('<') && link.starts_with('>');
    !word.is_empty() && (is_tag || link.starts_with([':', '=']))
}

/// Whether a label is that of the field that names a record.
fn is_name_label(label: &str) -> bool {
    const LAST_WORDS: WordList = WordList("name key variable id");
    words_and_numbers(label)
        .last()
        .is_some_and(|word| LAST_WORDS.has_any_case(word))
}

/// Whether a label is that of the field that holds a record's value.
fn is_value_label(input: Input, label: &str) -> bool {
    const FIELDS: WordList = WordList("default content val secret_string secret_data plaintext");
    const TAGS: WordList = WordList("string data");
    let is_tag = input.before(label).ends_with('<');
    FIELDS.has_any_case(label)
        || (is_tag && TAGS.has_any_case(label))
        || words_and_numbers(label)
            .last()
            .is_some_and(|word| word.eq_ignore_ascii_case("value"))
}

fn is_in_label(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}
