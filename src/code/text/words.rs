//! Splits names such as `parseHTTPHeader_v2` into their words.
//!
//! A word ends at punctuation or a space, and before a capital that starts a new word. The two
//! ways to split differ only in what they do with digits and with letters outside ASCII.

/// Splits text into ASCII words. A digit stays in its word, and any other letter is a separator.
///
/// `parseHTTPHeader_v2` gives `parse`, `HTTP`, `Header` and `v2`.
pub fn ascii_words(text: &str) -> impl Iterator<Item = &str> {
    split(text, |letter| letter.is_ascii_alphanumeric(), |_| false)
}

/// Splits text into words of any alphabet, and gives each number as a word of its own.
///
/// `parseHTTPHeader_v2` gives `parse`, `HTTP`, `Header`, `v` and `2`.
pub fn words_and_numbers(text: &str) -> impl Iterator<Item = &str> {
    split(text, char::is_alphanumeric, char::is_numeric)
}

/// Splits text into words. `is_in_word` tells the characters of words from separators, and
/// `is_number` tells which of those characters are kept apart from the others.
fn split(
    text: &str,
    is_in_word: impl Fn(char) -> bool + Copy,
    is_number: impl Fn(char) -> bool + Copy,
) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter| !is_in_word(letter));
        let (word, after) = rest.split_at(first_word_length(rest, is_in_word, is_number)?);
        rest = after;
        Some(word)
    })
}

/// The length in bytes of the word that `text` starts with. `None` if the text is empty.
fn first_word_length(
    text: &str,
    is_in_word: impl Fn(char) -> bool,
    is_number: impl Fn(char) -> bool,
) -> Option<usize> {
    let mut letters = text.char_indices();
    let (_, mut previous) = letters.next()?;
    while let Some((at, letter)) = letters.next() {
        if !is_in_word(letter) || is_number(letter) != is_number(previous) {
            return Some(at);
        }
        if letter.is_uppercase() {
            // In a run of capitals, the last one starts a word if a small letter follows it.
            let is_small = |next: char| is_in_word(next) && next.is_lowercase();
            if !previous.is_uppercase() || letters.as_str().starts_with(is_small) {
                return Some(at);
            }
        }
        previous = letter;
    }
    Some(text.len())
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn ascii_words_keep_their_digits() {
        let words: Vec<_> = ascii_words("$myHTTPClient.save_all(é, s3)").collect();
        assert_eq!(words, ["my", "HTTP", "Client", "save", "all", "s3"]);
    }

    #[test]
    fn the_two_ways_differ_on_digits_and_other_alphabets() {
        let name = "naïveURLé_sha256Sum";
        let ascii: Vec<_> = ascii_words(name).collect();
        assert_eq!(ascii, ["na", "ve", "URL", "sha256", "Sum"]);
        let any: Vec<_> = words_and_numbers(name).collect();
        assert_eq!(any, ["naïve", "UR", "Lé", "sha", "256", "Sum"]);
    }
}
