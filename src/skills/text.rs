//! Helpers that the checks share for reading prose and for wording findings.

use crate::code::text::{counted, some_of};

/// How many bytes before a point are read for the words that introduce it: about one sentence.
const LEAD_IN_BYTES: usize = 160;

/// The words between spaces, without the punctuation round them. `I/O` and `us-east` stay whole.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || matches!(letter, '—' | '|' | ','))
        .map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()))
        .filter(|word| !word.is_empty())
}

/// The end of a text, about as long as one sentence.
pub fn lead_in(text: &str) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(LEAD_IN_BYTES))..]
}

/// The text before an offset on its line, cut to the length of a [`lead_in`].
pub fn line_before(text: &str, offset: usize) -> &str {
    let near = lead_in(&text[..offset]);
    near.rsplit('\n').next().unwrap_or(near)
}

/// The text after the last full stop.
pub fn last_sentence(text: &str) -> &str {
    text.rsplit(". ").next().unwrap_or(text)
}

/// Whether a text holds any of the phrases.
pub fn contains_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// Whether a text starts with any of the prefixes.
pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

/// Whether a text ends with any of the suffixes.
pub fn ends_with_any(text: &str, suffixes: &[&str]) -> bool {
    suffixes.iter().any(|suffix| text.ends_with(suffix))
}

/// The text without its quotations and code spans.
pub fn unquoted(text: &str) -> String {
    let mut kept = String::new();
    // The mark that closes the quotation that is open.
    let mut closer = None;
    let mut previous = ' ';
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_apostrophe = matches!(letter, '\'' | '’')
            && letters.peek().is_some_and(|next| next.is_alphanumeric());
        match (closer, letter) {
            (Some(mark), _) if mark == letter && !is_apostrophe => closer = None,
            (Some(_), _) => {}
            (None, '"' | '`' | '\'') if !previous.is_alphanumeric() => closer = Some(letter),
            (None, '“') => closer = Some('”'),
            (None, '‘') => closer = Some('’'),
            (None, '«') => closer = Some('»'),
            (None, _) => kept.push(letter),
        }
        previous = letter;
    }
    kept
}

/// The start of a text, on one line and short enough to quote.
pub fn excerpt(text: &str) -> String {
    const MAX_WORDS: usize = 60;
    // Whole words only, so that a secret is still recognised and masked.
    let mut words: Vec<&str> = text.split_whitespace().take(MAX_WORDS + 1).collect();
    if let Some(last) = words.get_mut(MAX_WORDS) {
        *last = "…";
    }
    words.join(" ")
}

/// The words to add to a finding that stands for `count` places.
pub fn and_others(count: usize) -> String {
    match count {
        0 | 1 => String::new(),
        _ => format!(" (and in {})", counted(count - 1, "more place")),
    }
}

/// The first few names, each in backticks, and how many more there are.
pub fn code_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let in_backticks = names.into_iter().map(|name| format!("`{}`", name.as_ref()));
    some_of(&in_backticks.collect::<Vec<_>>())
}

/// Whether a name is lowercase ASCII letters and digits, in parts joined by single hyphens.
pub fn is_kebab_case(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    name.split('-')
        .all(|part| !part.is_empty() && part.bytes().all(is_allowed))
}

/// The nearest name that is in kebab-case.
pub fn to_kebab_case(name: &str) -> String {
    let parts: Vec<&str> = name
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty())
        .collect();
    parts.join("-").to_ascii_lowercase()
}

/// Whether a host is this domain, or lies under it.
pub fn is_in_domain(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain)
        .is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apostrophe_opens_and_closes_no_quotation() {
        assert_eq!(
            unquoted("the user's 'I'm late', “my” `me` users' x"),
            "the user's ,   users' x"
        );
    }
}
