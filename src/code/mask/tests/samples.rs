//! Made-up secrets for the tests, and a short way to search for them.

use crate::code::finding::Confidence;
use crate::code::mask::find_secrets;

/// Letters and digits that look random, and differ with the seed.
pub fn random(length: usize, seed: u64) -> String {
    let alphabet: Vec<char> = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
    let step = |state: &u64| {
        Some(
            state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(7),
        )
    };
    let states = std::iter::successors(Some(seed), step).skip(2);
    states
        .take(length)
        .map(|state| alphabet[(state >> 33) as usize % alphabet.len()])
        .collect()
}

/// The lines of a private key, armour included.
pub fn key_lines() -> Vec<String> {
    let armour = |edge| format!("-----{edge} RSA PRIVATE {}-----", "KEY");
    let last = format!("{}==", random(6, 9));
    vec![
        armour("BEGIN"),
        random(64, 1),
        random(64, 2),
        random(64, 3),
        last,
        armour("END"),
    ]
}

/// Each secret in a text, with its confidence.
pub fn found<'a>(path: &str, text: &'a str) -> Vec<(&'a str, Option<Confidence>)> {
    find_secrets(path, text)
        .into_iter()
        .map(|secret| (&text[secret.range], secret.confidence))
        .collect()
}
