//! Reads what joins a secret's name to its value: an operator, a tag, a bracket or only a space.

use super::input::Input;
use super::slices::{
    MAX_GAP_BYTES, ends_with_any, prefix_while, skip, skip_blanks, skip_white_space, suffix_while,
};

/// What joins a name to its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameLink {
    /// `name = `, `name: `, `name => `
    Assigned,
    /// `name=`
    Tight,
    /// `<name>`
    Element,
    /// `name(`, `"name", `, `name == `
    Argument,
    /// `--name `, `#define NAME `, `requirepass `
    Spaced,
}

/// Reads what follows a name. Gives the link, and the text from where the value would begin.
pub fn link_after<'a>(input: Input<'a>, name: &str) -> Option<(NameLink, &'a str)> {
    const MAX_CLOSERS: usize = 4;
    const OTHER_ASSIGNMENTS: [&str; 4] = ["<- ", "||= ", "??= ", "+= "];
    let before = input.before(name);
    let after = input.after(name);
    // The name may stand in quotes or brackets, as in `env["TOKEN"]`.
    let closed = skip(without_array_size(after), MAX_CLOSERS, b"\\\"'`]");
    let rest = skip_spaces(closed);
    if let Some(value) = OTHER_ASSIGNMENTS
        .iter()
        .find_map(|operator| rest.strip_prefix(operator))
    {
        return Some((NameLink::Assigned, value));
    }

    let operator = operator_of(rest);
    let value = skip_spaces(&rest[operator.len()..]);
    let is_quoted = after.starts_with(['\\', '"', '\'', '`']);
    let is_spaced = rest.len() < closed.len();
    match operator {
        "=" if value.len() + 1 == after.len() => Some((NameLink::Tight, value)),
        // `hidden ? "password" : "email"`
        ":" if ends_with_any(before, &["? ", "? \"", "? '"]) => None,
        ":" => Some((NameLink::Assigned, after_type(value).unwrap_or(value))),
        "=" | ":=" | "::=" | "=>" | "?=" => Some((NameLink::Assigned, value)),
        ">" if is_in_opening_tag(before) => Some((NameLink::Element, value)),
        "(" | "==" | "===" | "!=" | "!==" => Some((NameLink::Argument, skip_white_space(value))),
        "," if is_quoted => Some((NameLink::Argument, skip_white_space(value))),
        // SQL's `WITH PASSWORD`, or an option in a YAML list, with its value on the next line.
        "" if rest.starts_with('\n') && (name.starts_with("--") || before.ends_with("WITH ")) => {
            let next_line = skip_white_space(rest);
            let value = next_line.strip_prefix("- ").unwrap_or(next_line);
            Some((NameLink::Spaced, value))
        }
        // `<Password Type="text">`
        "" if is_spaced && is_in_opening_tag(before) => {
            let attributes = prefix_while(rest, MAX_GAP_BYTES, |byte| !b"<>".contains(&byte));
            Some((
                NameLink::Element,
                rest[attributes.len()..].strip_prefix('>')?,
            ))
        }
        // `read TOKEN <<EOF`, and C++'s `password{"…"}`
        "" if rest.starts_with("<<E") || after.starts_with('{') => Some((NameLink::Assigned, rest)),
        "" if is_spaced => match after_type(rest) {
            Some(value) => Some((NameLink::Assigned, value)),
            None => Some((NameLink::Spaced, rest)),
        },
        _ => None,
    }
}

/// The operator that text starts with, or else the empty text.
fn operator_of(text: &str) -> &str {
    const LONGEST_FIRST: [&str; 14] = [
        "::=", "===", "!==", "::", ":=", "==", "!=", "=>", "?=", "=", ":", ">", "(", ",",
    ];
    LONGEST_FIRST
        .into_iter()
        .find(|operator| text.starts_with(operator))
        .unwrap_or_default()
}

/// Skips spaces, and a line end that a backslash escapes.
fn skip_spaces(text: &str) -> &str {
    let rest = skip_blanks(text);
    rest.strip_prefix("\\\n").map_or(rest, skip_blanks)
}

/// Skips the `[32]` of `char password[32]`.
fn without_array_size(text: &str) -> &str {
    const MAX_DIGITS: usize = 6;
    let size = text
        .strip_prefix('[')
        .map(|inside| skip(inside, MAX_DIGITS, b"0123456789"));
    size.and_then(|rest| rest.strip_prefix(']')).unwrap_or(text)
}

/// What follows the `=` of `name: &str = ` or `name string = `.
fn after_type(text: &str) -> Option<&str> {
    const MAX_TYPE_BYTES: usize = 32;
    let in_type = |byte: u8| byte.is_ascii_alphanumeric() || b"&'[]<>?|_{;} ".contains(&byte);
    let value = text[prefix_while(text, MAX_TYPE_BYTES, in_type).len()..].strip_prefix('=')?;
    if value.starts_with([' ', '\n']) && text[..text.len() - value.len()].ends_with(" =") {
        return Some(skip_spaces(value));
    }
    None
}

/// Whether `before` ends in `<` or in `<namespace:`.
fn is_in_opening_tag(before: &str) -> bool {
    const MAX_NAMESPACE_BYTES: usize = 20;
    let namespace = suffix_while(before, MAX_NAMESPACE_BYTES, |byte| {
        byte.is_ascii_alphanumeric() || byte == b':'
    });
    before[..before.len() - namespace.len()].ends_with('<')
}
