//! Reads an assertion's arguments as text, since those of a macro have no syntax tree.

/// Whether an expression is true whatever the code under test does.
pub(super) fn is_always_true(value: &str) -> bool {
    let is_filled_string = is_plain_string(value) && value.len() > 2;
    let comparison = value.split_once(" == ").or(value.split_once(" === "));
    matches!(value, "true" | "True" | "1")
        || is_filled_string
        || is_tuple(value)
        || comparison.is_some_and(|(one, other)| are_same(one, other))
}

/// Whether two expressions must have the same value. Two calls may differ, and comparing them is
/// how determinism is tested.
pub(super) fn are_same(one: &str, other: &str) -> bool {
    one.trim() == other.trim() && !one.contains(['(', '`']) && !one.contains("++")
}

/// Whether an expression is one string literal, with no `$` that could insert a value.
pub(super) fn is_plain_string(value: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| {
        let contents = value
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_suffix(quote));
        contents.is_some_and(|contents| !contents.contains([quote, '$']))
    })
}

/// Splits a list at the commas that lie outside brackets and strings.
pub(super) fn split_arguments(list: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    let mut start = 0;
    for letter in letters_outside_strings(list) {
        if letter.value == ',' && letter.depth == 0 {
            arguments.push(list[start..letter.offset].trim());
            start = letter.offset + 1;
        }
    }
    arguments.push(list[start..].trim());
    arguments.retain(|argument| !argument.is_empty());
    arguments
}

fn is_tuple(value: &str) -> bool {
    let Some(inner) = value
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    else {
        return false;
    };
    // In `(a) + (b)`, the outer brackets do not pair with each other.
    let is_enclosed = letters_outside_strings(inner)
        .iter()
        .all(|letter| letter.depth >= 0);
    is_enclosed && !inner.contains(" for ") && split_arguments(inner).len() > 1
}

/// A character of code, and where it stands.
struct CodeLetter {
    value: char,
    offset: usize,
    /// How many brackets are open after it.
    depth: i32,
}

fn letters_outside_strings(text: &str) -> Vec<CodeLetter> {
    let mut found = Vec::new();
    let mut depth = 0;
    let mut open_quote = None;
    let mut letters = text.char_indices();
    while let Some((offset, value)) = letters.next() {
        if let Some(quote) = open_quote {
            if value == '\\' {
                letters.next();
            } else if value == quote {
                open_quote = None;
            }
            continue;
        }
        match value {
            '"' | '\'' => {
                open_quote = Some(value);
                continue;
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        found.push(CodeLetter {
            value,
            offset,
            depth,
        });
    }
    found
}
