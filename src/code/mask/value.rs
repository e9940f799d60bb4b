//! What a value looks like: random, made of words, an example, or no literal at all.
//!
//! Randomness is judged by a value's mix of character classes, and by how little of it splits into
//! words that can be pronounced. A length or a share in a function here is that test's own
//! threshold.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::secret::MASK_OPENING;
use super::slices::{contains_any, starts_with_any};
use crate::code::text::{WordList, words_and_numbers};

/// The symbols that people put in passwords.
const SYMBOLS: [char; 9] = ['!', '#', '$', '%', '&', '*', '@', '^', '?'];

/// Parts of a password that is a default, or only stands in for one.
const STAND_INS: &str = "pass p@ss p4ss secret admin root postgres mysql local demo token key";
/// Words of a message about a password.
const PROSE: WordList =
    WordList("a an the is are be to of for in not no or and must required invalid");

/// Whether a value looks drawn at random, and is long enough to tell.
pub fn is_random(value: &str) -> bool {
    let class_count = class_count(value);
    let is_long = alphanumerics(value) >= 16 || (class_count == 3 && value.len() >= 12);
    is_long
        && class_count >= 2
        && value.bytes().all(|byte| byte.is_ascii_graphic())
        && is_varied(value)
        && !is_wordy(value)
}

/// Whether a value is random beyond what an identifier such as `PBKDF2WithHmacSHA256` or a path can
/// be: a token's alphabet, few separators, and no long runs of letters.
pub fn is_scrambled(value: &str) -> bool {
    let in_token = |byte: u8| byte.is_ascii_alphanumeric() || b"_-/+".contains(&byte);
    let separators = value.bytes().filter(|byte| b"_-/".contains(byte)).count();
    value.len() >= 16
        && value.trim_end_matches('=').bytes().all(in_token)
        && separators * 8 <= value.len()
        && (has_short_words(value, 32) || is_hex(value))
        && percent_in_words(value) < 50
        && is_random(value)
}

/// How many of the three classes a value has: lower case, upper case and digits.
pub fn class_count(value: &str) -> usize {
    let classes = [
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
        u8::is_ascii_digit,
    ];
    classes
        .into_iter()
        .filter(|&class| value.as_bytes().iter().any(class))
        .count()
}

/// Whether a value has both letters and digits.
pub fn is_mixed(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Whether a person could have chosen a value as a password that is no plain word: `hunter2`,
/// `let!me!in`.
pub fn is_password_like(value: &str) -> bool {
    let fits = |byte: u8| byte.is_ascii_graphic() && !b":/|\\()[]{}<>,".contains(&byte);
    let has_inner_symbol = value.trim_end_matches(['!', '?', '*']).contains(SYMBOLS);
    let is_jumble = value.len() >= 12 && !value.contains(['_', '-']) && has_short_words(value, 28);
    let is_address = value
        .rsplit_once('@')
        .is_some_and(|(_, host)| host.contains('.'));
    value.len() >= 7
        && value.bytes().all(fits)
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
        && (is_mixed(value) || has_inner_symbol || is_jumble)
        && !is_address
}

/// Whether a value looks like a password and hardly anything else: `Summer2024`, `P@ssw0rd`,
/// `x7Kq2mVz9`.
pub fn is_strong_password(value: &str) -> bool {
    if !is_password_like(value) || !is_mixed(value) || value.len() > 64 || value.contains('=') {
        return false;
    }
    if value.contains(SYMBOLS) {
        // Not `return!1`, `Name#to_utf8` or `a%2Fb`.
        return value.starts_with(|letter: char| letter.is_ascii_alphanumeric())
            && (class_count(value) == 3 || value.ends_with('!'))
            && !(value.contains('#') && value.contains(['_', '.']))
            && (!value.contains('%') || cannot_be_code(value));
    }
    let is_year =
        |word: &str| word.len() == 4 && (word.starts_with("19") || word.starts_with("20"));
    let has_usual_number =
        words_and_numbers(value).any(|word| is_year(word) || word.starts_with("123"));
    let is_word_and_number = has_usual_number && percent_in_words(value) >= 40;
    value.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && (is_word_and_number || (class_count(value) == 3 && has_short_words(value, 22)))
}

/// Whether a value is a password that someone may really use, and no default or stand-in.
pub fn is_real_password(value: &str) -> bool {
    value.len() >= 8
        && is_password_like(value)
        && !is_example(value)
        && !contains_any(value, STAND_INS)
}

/// Whether a value is a real password that has only letters: `moonlightcat`,
/// `correct horse battery`.
pub fn is_password_of_words(value: &str) -> bool {
    const DEFAULTS: &str = "change default develop production staging test guest letmein qwerty \
        enabled disabled generate random unsafe insecure unused whatever anything something \
        database docker vagrant homestead laravel symfony django drupal wordpress magento maria \
        mongo redis rabbit elastic clickhouse cassandra influx oracle minio grafana airflow superset";
    value.len() >= 8
        && value
            .chars()
            .all(|letter| letter.is_alphabetic() || [' ', '-'].contains(&letter))
        && !value.split([' ', '-']).any(|word| PROSE.has_any_case(word))
        && !is_example(value)
        && !contains_any(value, STAND_INS)
        && !contains_any(value, DEFAULTS)
}

/// Whether a value is a few words, none of which a message about a password would use.
pub fn is_passphrase(value: &str) -> bool {
    value.split(' ').count() >= 4
        && value
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b' ')
        && !value.split(' ').any(|word| PROSE.has_any_case(word))
}

/// Whether a value is one capitalised word, as a label is in any language: `Passwort`, `Пароль`,
/// `密码`.
pub fn is_capitalised_word(value: &str) -> bool {
    let word = value.trim_end_matches(':');
    word.chars().all(char::is_alphabetic)
        && !word.starts_with(char::is_lowercase)
        && !word.chars().skip(1).any(char::is_uppercase)
}

/// Whether a value could name a variable or a function.
pub fn is_identifier(value: &str) -> bool {
    !value.starts_with(|letter: char| letter.is_ascii_digit())
        && value
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether a value has a symbol where neither an identifier nor an expression would.
pub fn cannot_be_code(value: &str) -> bool {
    value.ends_with('!') || value.contains(['@', '#'])
}

/// Whether an address names a developer's own machine or an example.
pub fn is_local(address: &str) -> bool {
    contains_any(address, "localhost 127.0.0.1 0.0.0.0 (local example .test")
}

/// The text that a value encodes in base64, if it encodes any.
pub fn decoded_text(value: &str) -> Option<String> {
    let bytes = STANDARD_NO_PAD.decode(value.trim_end_matches('=')).ok()?;
    let text = String::from_utf8(bytes).ok()?;
    let is_control = |letter: char| letter.is_control() && !letter.is_whitespace();
    if text.contains(is_control) {
        None
    } else {
        Some(text)
    }
}

/// Whether a value has too many different characters to be a short pattern repeated.
pub fn is_varied(value: &str) -> bool {
    const MIN_DIFFERENT: u32 = 8;
    // One bit for each ASCII character.
    let mut seen = 0_u128;
    for byte in value.bytes() {
        seen |= 1 << (byte & 0x7f);
    }
    seen.count_ones() >= MIN_DIFFERENT
}

/// Whether a value is mostly words that can be pronounced, as a name is.
pub fn is_wordy(value: &str) -> bool {
    percent_in_words(value) >= 55
}

/// Whether a value has a word of six or more letters that can be pronounced.
pub fn has_long_word(value: &str) -> bool {
    words_and_numbers(value).any(|word| word.len() >= 6 && is_pronounceable(word))
}

/// Whether a value is all but entirely words, which a random value hardly ever is.
pub fn is_plain_words(value: &str) -> bool {
    percent_in_words(value) >= 80 && words_and_numbers(value).nth(1).is_some()
}

/// Whether a value would stand out in any text, so that masking it everywhere hides nothing else.
pub fn is_distinctive(value: &str) -> bool {
    let has_digit = value.bytes().any(|byte| byte.is_ascii_digit());
    let has_letter = value.chars().any(char::is_alphabetic);
    let has_symbol = value.contains(['!', '#', '$', '%', '&', '*', '@', '^', '~', '?']);
    let is_phrase = value.len() >= 12 && words_and_numbers(value).nth(2).is_some();
    (value.len() >= 7 && has_letter && (has_digit || has_symbol)) || is_phrase || is_random(value)
}

/// Whether a value says that it is made up, by a word or by a run along the alphabet.
pub fn is_example(value: &str) -> bool {
    const MARKS: &str = "example sample dummy fake1 notreal xxxxx 00000000 1234567 abcdefg";
    const TEST_WORDS: WordList = WordList("fake mock test testing");
    contains_any(value, MARKS) || words_and_numbers(value).any(|word| TEST_WORDS.has_any_case(word))
}

/// Whether a value only holds a value's place: `xxxx`, `****`, `your-key-here`.
pub fn is_filler(value: &str) -> bool {
    const WORDS: WordList =
        WordList("your here changeme placeholder redacted replace insert todo fixme masked");
    const CHANGE_ME: &str = "changeme change_me change-me changethis change_this change-this";
    let is_blank = |byte: &u8| matches!(byte, b'x' | b'X' | b'0') || byte.is_ascii_punctuation();
    let is_mostly_blank = value.bytes().filter(is_blank).count() * 10 >= value.len() * 8;
    is_mostly_blank
        || (is_wordy(value) && words_and_numbers(value).any(|word| WORDS.has_any_case(word)))
        || contains_any(value, CHANGE_ME)
}

/// Whether a value stands for a value kept elsewhere: a variable, a template, a pattern, a path or
/// an address.
pub fn is_reference(value: &str) -> bool {
    const INSIDE: [&str; 11] = [
        "${",
        "{{",
        "$(",
        "#{",
        "%(",
        "<%",
        "://",
        "...",
        "…",
        "\\(",
        MASK_OPENING,
    ];
    const STARTS: [&str; 7] = ["./", "../", "~/", "%s", "%v", "arn:", "vault:"];
    const CHARACTER_CLASSES: [&str; 3] = ["[A-Z", "[a-z", "[0-9"];
    const BRACKETS: [(char, char); 3] = [('{', '}'), ('<', '>'), ('[', ']')];
    const SIGILS: [char; 8] = ['$', '/', '@', ':', '#', '.', '-', '\\'];
    INSIDE.iter().any(|mark| value.contains(mark))
        || CHARACTER_CLASSES.iter().any(|class| value.contains(class))
        || starts_with_any(value, &STARTS)
        || BRACKETS
            .iter()
            .any(|&(open, close)| has_placeholder(value, open, close))
        || (has_placeholder(value, '%', '%') && !is_percent_encoded(value))
        || value
            .strip_prefix(SIGILS)
            .is_some_and(|name| !is_random(name))
}

/// Whether a value has a placeholder between `open` and `close`. A random value may hold the two
/// by chance, so there they must enclose words or next to nothing.
fn has_placeholder(value: &str, open: char, close: char) -> bool {
    let Some((_, rest)) = value.split_once(open) else {
        return false;
    };
    let Some((inside, _)) = rest.split_once(close) else {
        return false;
    };
    inside.len() <= 1 || is_wordy(inside) || !is_random(value)
}

/// Whether a digit follows each `%`, as in a URL.
fn is_percent_encoded(value: &str) -> bool {
    let mut escapes = value.split('%').skip(1);
    escapes.all(|escape| escape.starts_with(|first: char| first.is_ascii_digit()))
}

/// Whether a value is a digest with its algorithm's name, as in a lock file or a password table.
pub fn is_digest(value: &str) -> bool {
    const STARTS: &str = "sha1- sha256- sha384- sha512- sha1: sha256: sha512: h1: $2a$ $2b$ $2y$ \
        $argon2 $pbkdf2 pbkdf2_ $scrypt $1$ $5$ $6$ $7$ $y$ $apr1$ $P$ $S$ $$2 $$apr1 pbkdf2: scrypt: \
        {SHA {SSHA {MD5} {CRYPT} {bcrypt} SCRAM-SHA- AQAAAA";
    let is_postgres_hash = value
        .strip_prefix("md5")
        .is_some_and(|hash| is_hex_of(32, hash));
    let is_mysql_hash = value
        .strip_prefix('*')
        .is_some_and(|hash| is_hex_of(40, hash));
    STARTS.split(' ').any(|start| value.starts_with(start)) || is_postgres_hash || is_mysql_hash
}

/// Whether a value begins as the output of sops, Jasypt, Jenkins, AWS KMS, OpenSSL, Fernet or the
/// like.
pub fn is_ciphertext(value: &str) -> bool {
    const STARTS: &str = "ENC[ ENC( EJ[ {cipher} {AES} {AQAAAB $ANSIBLE_VAULT encrypted: enc: \
        AQICAH AQECAH U2FsdGVkX1 gAAAAA";
    let is_sealed_secret = value.starts_with("Ag") && value.len() >= 300;
    let is_from_maven = value.starts_with('{') && value.ends_with("=}");
    STARTS.split(' ').any(|start| value.starts_with(start)) || is_sealed_secret || is_from_maven
}

/// Whether a value has the form of a commit's full SHA-1 id.
pub fn is_commit_id(value: &str) -> bool {
    is_hex_of(40, value)
}

/// Whether a value is a version such as `^1.2`, as given to a package whose name ends like a
/// secret's.
pub fn is_version(value: &str) -> bool {
    let numbers = value.trim_start_matches(['^', '~', '>', '=', 'v']);
    numbers.contains('.')
        && numbers
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// Whether a value has the form of a UUID.
pub fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && value.split('-').all(is_hex)
}

/// Whether a value has only hexadecimal digits.
pub fn is_hex(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_hex_of(digits: usize, value: &str) -> bool {
    value.len() == digits && is_hex(value)
}

fn alphanumerics(value: &str) -> usize {
    value.bytes().filter(u8::is_ascii_alphanumeric).count()
}

/// Whether its words and numbers are on average at most `tenths` tenths of a character long.
fn has_short_words(value: &str, tenths: usize) -> bool {
    alphanumerics(value) * 10 <= words_and_numbers(value).count() * tenths
}

/// How much of a value's letters and digits lie in words that can be pronounced.
fn percent_in_words(value: &str) -> usize {
    let words = words_and_numbers(value).filter(|word| is_pronounceable(word));
    words.map(str::len).sum::<usize>() * 100 / alphanumerics(value).max(1)
}

/// Whether a word could be English or an abbreviation of it: it has enough vowels, no long run of
/// consonants, and hardly any rare letters.
fn is_pronounceable(word: &str) -> bool {
    let is_vowel = |byte: &u8| b"aeiouy".contains(&byte.to_ascii_lowercase());
    let is_rare = |byte: &&u8| b"jqxz".contains(&byte.to_ascii_lowercase());
    let letters = word.as_bytes();
    letters.len() >= 3
        && word.is_ascii()
        && letters.iter().filter(|byte| is_vowel(byte)).count() * 6 >= letters.len()
        && letters
            .split(is_vowel)
            .all(|consonants| consonants.len() <= 4)
        && letters.iter().filter(is_rare).count() <= usize::from(letters.len() >= 6)
}
