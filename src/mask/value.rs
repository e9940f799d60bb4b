//! What a value looks like: random, made of words, an example, or no literal at all.

use super::{MASK_OPENING, is_listed};
use crate::util::identifier_words;

/// Whether it looks drawn at random, and is long enough to tell.
pub fn is_random(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let class_count = classes.into_iter().filter(|&class| has(class)).count();
    let alphanumerics = value.bytes().filter(u8::is_ascii_alphanumeric).count();
    let is_long = alphanumerics >= 16 || (class_count == 3 && value.len() >= 12);
    is_long
        && class_count >= 2
        && value.bytes().all(|byte| byte.is_ascii_graphic())
        && is_varied(value)
        && !is_wordy(value)
}

/// Whether it has too many different characters to be a short pattern repeated.
pub fn is_varied(value: &str) -> bool {
    value.bytes().fold(0u128, |seen, byte| seen | 1 << (byte & 0x7f)).count_ones() >= 8
}

/// Whether it is mostly words that can be pronounced, as a name is.
pub fn is_wordy(value: &str) -> bool {
    percent_in_words(value) >= 55
}

/// Whether it is all but entirely words, which a random value hardly ever is.
pub fn is_plain_words(value: &str) -> bool {
    percent_in_words(value) >= 80 && identifier_words(value).nth(1).is_some()
}

/// Whether it would stand out in any text, so that masking it everywhere hides nothing else.
pub fn is_distinctive(value: &str) -> bool {
    let has_digit = value.bytes().any(|byte| byte.is_ascii_digit());
    let has_letter = value.chars().any(char::is_alphabetic);
    let has_symbol = value.contains(['!', '#', '$', '%', '&', '*', '@', '^', '~', '?']);
    let is_phrase = value.len() >= 12 && identifier_words(value).nth(2).is_some();
    (value.len() >= 7 && has_letter && (has_digit || has_symbol)) || is_phrase || is_random(value)
}

/// Whether it says that it is made up, by a word or by a run along the alphabet.
pub fn is_example(value: &str) -> bool {
    const MARKS: &str = "example sample dummy fake1 notreal xxxxx 00000000 1234567 abcdefg";
    let lower = value.to_ascii_lowercase();
    MARKS.split(' ').any(|mark| lower.contains(mark))
        || identifier_words(value).any(|word| is_listed("fake mock test testing", word))
}

/// Whether it only holds a value's place: `xxxx`, `****`, `your-key-here`.
pub fn is_filler(value: &str) -> bool {
    const WORDS: &str = "your here changeme placeholder redacted replace insert todo fixme masked";
    let is_blank = |byte: u8| matches!(byte, b'x' | b'X' | b'0') || byte.is_ascii_punctuation();
    value.bytes().filter(|&byte| is_blank(byte)).count() * 10 >= value.len() * 8
        || (is_wordy(value) && identifier_words(value).any(|word| is_listed(WORDS, word)))
}

/// Whether it stands for a value kept elsewhere: a variable, a template, a path or an address.
pub fn is_reference(value: &str) -> bool {
    const INSIDE: [&str; 11] =
        ["${", "{{", "$(", "#{", "%(", "<%", "://", "...", "…", "\\(", MASK_OPENING];
    const STARTS: [&str; 9] = ["./", "../", "~/", "%s", "%v", "ENC[", "ENC(", "arn:", "vault:"];
    let encloses = |open: char, close: char| {
        value
            .split_once(open)
            .and_then(|(_, rest)| rest.split_once(close))
            .is_some_and(|(inside, _)| inside.len() <= 1 || is_wordy(inside) || !is_random(value))
    };
    let is_named_after = |sigil: char| value.strip_prefix(sigil).is_some_and(|it| !is_random(it));
    INSIDE.iter().any(|mark| value.contains(mark))
        || STARTS.iter().any(|start| value.starts_with(start))
        || [('{', '}'), ('<', '>'), ('[', ']'), ('%', '%')].iter().any(|&(a, b)| encloses(a, b))
        || ['$', '/', '@', ':', '#', '.', '-', '\\'].into_iter().any(is_named_after)
}

/// Whether it is a digest with its algorithm's name, as in a lock file or a password table.
pub fn is_digest(value: &str) -> bool {
    const STARTS: &str = "sha1- sha256- sha384- sha512- sha1: sha256: sha512: h1: $2a$ $2b$ $2y$ \
        $argon2 $pbkdf2 pbkdf2_ $scrypt $5$ $6$";
    STARTS.split(' ').any(|start| value.starts_with(start))
}

/// `1.2.3` or `^1.2`, as given to a package whose name ends like a secret's.
pub fn is_version(value: &str) -> bool {
    let numbers = value.trim_start_matches(['^', '~', '>', '=', 'v']);
    numbers.contains('.') && numbers.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

pub fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && value.split('-').all(is_hex)
}

pub fn is_hex(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn percent_in_words(value: &str) -> usize {
    let all = value.bytes().filter(u8::is_ascii_alphanumeric).count();
    let words = identifier_words(value).filter(|word| is_pronounceable(word));
    words.map(str::len).sum::<usize>() * 100 / all.max(1)
}

fn is_pronounceable(word: &str) -> bool {
    let is_vowel = |byte: &u8| b"aeiouy".contains(&byte.to_ascii_lowercase());
    let is_rare = |byte: &&u8| b"jqxz".contains(&byte.to_ascii_lowercase());
    let letters = word.as_bytes();
    letters.len() >= 3
        && word.is_ascii()
        && letters.iter().filter(|byte| is_vowel(byte)).count() * 6 >= letters.len()
        && letters.split(is_vowel).all(|consonants| consonants.len() <= 4)
        && letters.iter().filter(is_rare).count() <= usize::from(letters.len() >= 6)
}
