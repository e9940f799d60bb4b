//! The command line that goes on from where this run stops. It is edited as a list of arguments,
//! and quoted last.

use crate::code::text::visible;

/// The same command, without the flags that are meant for one run.
pub(super) fn command() -> String {
    quoted(&arguments())
}

/// The same command of a loop, with a place for the user's answer.
pub(super) fn with_answer() -> String {
    let mut words = arguments();
    let paths = words.split_off(start_of_paths(&words));
    words.retain(|word| word != "--status");
    words.extend(["--answer".to_owned(), "YOUR ANSWER".to_owned()]);
    words.extend(paths);
    quoted(&words)
}

fn arguments() -> Vec<String> {
    let given = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    let mut flags: Vec<String> = given.collect();
    let paths = flags.split_off(start_of_paths(&flags));
    let has = |flag: &str| {
        flags
            .iter()
            .any(|word| word.split('=').next() == Some(flag))
    };
    // There it also says which seats there are, and so must hold until all have answered.
    let keeps_no_cache = has("--exchange") && has("--since");

    let mut words = Vec::new();
    let mut flags = flags.into_iter();
    while let Some(word) = flags.next() {
        match word.as_str() {
            "--answer" => _ = flags.next(),
            "--no-cache" if !keeps_no_cache => {}
            flag if flag.starts_with("--answer=") => {}
            _ => words.push(word),
        }
    }
    words.extend(paths);
    words
}

fn start_of_paths(words: &[String]) -> usize {
    words
        .iter()
        .position(|word| word == "--")
        .unwrap_or(words.len())
}

fn quoted(words: &[String]) -> String {
    let words: Vec<String> = words.iter().map(|word| for_a_shell(word)).collect();
    format!("proofmark {}", words.join(" "))
}

/// A word with a line end in it, or anything else that is never printed as it is, is left to `printf`.
fn for_a_shell(word: &str) -> String {
    if visible(word) == word {
        // Only a NUL cannot be quoted, and no argument holds one.
        return shlex::try_quote(word).unwrap_or_default().into_owned();
    }
    let mut escaped = String::new();
    for byte in word.bytes() {
        match byte {
            b'\n' => escaped.push_str("\\n"),
            b'\'' | b'\\' | b'#' | ..b' ' | 0x7f.. => escaped.push_str(&format!("\\0{byte:03o}")),
            plain => escaped.push(char::from(plain)),
        }
    }
    format!("\"$(printf %b '{escaped}')\"")
}
