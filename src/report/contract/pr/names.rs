//! Makes outside text safe to use in a file's name or in a command.

const MAX_SLUG_LENGTH: usize = 60;

/// The text as lower-case words and hyphens, which any system takes in a name. It may be empty.
pub(super) fn slug(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut slug = words.join("-").to_ascii_lowercase();
    slug.truncate(MAX_SLUG_LENGTH);
    slug.trim_end_matches('-').to_owned()
}

/// Only the hexadecimal digits of a commit id. It comes from a record, which anyone may have edited.
pub(super) fn hex_digits(id: &str) -> String {
    id.chars().filter(char::is_ascii_hexdigit).collect()
}
