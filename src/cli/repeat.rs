//! The command line that goes on from where this run stops. It is edited as a list of arguments,
//! and quoted last.

use crate::code::text::visible;

/// This run's command, without the flags that are meant for one run only.
pub(super) fn command() -> String {
    RepeatedArguments::from_process().to_shell_line()
}

/// This run's `loop` command, with a place for the user's answer.
pub(super) fn command_with_answer() -> String {
    let mut arguments = RepeatedArguments::from_process();
    arguments.flags.retain(|word| word != "--status");
    arguments.flags.push("--answer".into());
    arguments.flags.push("YOUR ANSWER".into());
    arguments.to_shell_line()
}

/// The arguments of the next run.
struct RepeatedArguments {
    /// Every word before `--`.
    flags: Vec<String>,
    /// The `--`, if there is one, and the paths after it.
    paths: Vec<String>,
}

impl RepeatedArguments {
    fn from_process() -> Self {
        let given = std::env::args_os().skip(1);
        let mut words: Vec<String> = given.map(|word| word.to_string_lossy().into()).collect();
        let separator = words.iter().position(|word| word == "--");
        let paths = words.split_off(separator.unwrap_or(words.len()));
        Self {
            flags: without_one_time_flags(words),
            paths,
        }
    }

    fn to_shell_line(&self) -> String {
        let words = self.flags.iter().chain(&self.paths);
        let quoted: Vec<String> = words.map(|word| quote(word)).collect();
        format!("proofmark {}", quoted.join(" "))
    }
}

/// Drops `--answer` with its value, and usually `--no-cache`.
fn without_one_time_flags(words: Vec<String>) -> Vec<String> {
    // With these two, `--no-cache` also decides which seats there are, so it must hold until all
    // have answered.
    let keeps_no_cache = has_flag(&words, "--exchange") && has_flag(&words, "--since");

    let mut kept = Vec::new();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        match word.as_str() {
            "--answer" => {
                // Its value goes with it.
                words.next();
            }
            flag if flag.starts_with("--answer=") => {}
            "--no-cache" if !keeps_no_cache => {}
            _ => kept.push(word),
        }
    }
    kept
}

/// Whether a flag is among the words, alone or as `FLAG=VALUE`.
fn has_flag(words: &[String], flag: &str) -> bool {
    words
        .iter()
        .any(|word| word.split('=').next() == Some(flag))
}

/// Quotes a word for a shell. One with a line end, or with anything else that is never printed as it
/// is, is spelt out for `printf`.
fn quote(word: &str) -> String {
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
