//! Reads a `grep`, `git grep` or `rg` command as a document writes it. It is never run.

use regex::{Regex, RegexBuilder};

use super::dialect::{GrepDialect, translated};

/// The short options, apart from those of dialects, whose effect is known or does not matter.
const KNOWN_FLAGS: &str = "iwxvclLorqnHhsI";
/// The long options that are understood, each with its short form.
const LONG_OPTIONS: [(&str, char); 14] = [
    ("extended-regexp", 'E'),
    ("fixed-strings", 'F'),
    ("perl-regexp", 'P'),
    ("ignore-case", 'i'),
    ("count", 'c'),
    ("word-regexp", 'w'),
    ("line-regexp", 'x'),
    ("invert-match", 'v'),
    ("files-with-matches", 'l'),
    ("files-without-match", 'L'),
    ("only-matching", 'o'),
    ("recursive", 'r'),
    ("quiet", 'q'),
    ("line-number", 'n'),
];
/// The most memory that a compiled pattern may take.
const MAX_REGEX_BYTES: usize = 4 << 20;
/// The word that stands for an unquoted `|`. No real word can be mistaken for it.
const PIPE: &str = "\0";

/// A search of some files for some patterns.
#[derive(Debug, Default)]
pub(super) struct Grep {
    pub patterns: Vec<String>,
    /// The files, folders and globs to search, as they are written.
    pub targets: Vec<String>,
    pub dialect: GrepDialect,
    /// The letters of its short options.
    pub flags: String,
    /// Globs for the names of the files to read.
    pub includes: Vec<String>,
    /// Whether `wc -l` counts its output.
    pub is_counted: bool,
    /// Whether it has an option or a pipe whose effect is unknown.
    pub is_opaque: bool,
    pub walk: FileWalk,
}

/// How a program finds the files that its targets stand for.
///
/// The names of the variants are part of a stored digest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, strum::Display)]
pub(super) enum FileWalk {
    /// The shell expands the wildcards, and every file in a folder is read.
    #[default]
    Everything,
    /// Ripgrep passes over hidden files and folders, unless they are named.
    Visible,
    /// Git is given the wildcards, and its `*` crosses folders.
    Pathspecs,
}

impl Grep {
    /// Reads a command line. Returns `None` unless it is a search of named files with no variable.
    pub fn parse(command: &str) -> Option<Self> {
        let words = shell_words(command.trim_start().trim_start_matches("$ "))?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (dialect, rest) = match &words[..] {
            ["grep", rest @ ..] | ["git", "grep", rest @ ..] => (GrepDialect::Basic, rest),
            ["egrep", rest @ ..] => (GrepDialect::Extended, rest),
            ["fgrep", rest @ ..] => (GrepDialect::Fixed, rest),
            ["rg", rest @ ..] => (GrepDialect::Perl, rest),
            _ => return None,
        };
        let program = words[0];
        let pipe = rest.iter().position(|word| *word == PIPE);
        let (arguments, piped) = rest.split_at(pipe.unwrap_or(rest.len()));
        let is_counted = piped == [PIPE, "wc", "-l"];
        let mut grep = Self {
            dialect,
            is_counted,
            is_opaque: !is_counted && !piped.is_empty(),
            ..Self::default()
        };
        if program == "git" || program == "rg" {
            grep.flags.push('r');
        }
        grep.add_arguments(arguments);
        if grep.targets.is_empty() {
            return None;
        }

        if program == "rg" {
            grep.walk = FileWalk::Visible;
            // To ripgrep, `-L` means to follow links.
            grep.is_opaque |= grep.has_flag('L');
        } else if program == "git" && grep.targets.iter().any(|target| is_quoted(target, command)) {
            grep.walk = FileWalk::Pathspecs;
        }
        Some(grep)
    }

    /// Whether it has the short option `flag`, or the long form of it.
    pub fn has_flag(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    /// One regex for all its patterns, or `None` if one of them cannot be translated.
    pub fn regex(&self) -> Option<Regex> {
        let mut alternatives = Vec::new();
        for pattern in &self.patterns {
            alternatives.push(format!("(?:{})", translated(pattern, self.dialect)?));
        }
        let any = alternatives.join("|");
        let whole = if self.has_flag('x') {
            format!("^(?:{any})$")
        } else if self.has_flag('w') {
            format!(r"\b{{start-half}}(?:{any})\b{{end-half}}")
        } else {
            any
        };
        RegexBuilder::new(&whole)
            .case_insensitive(self.has_flag('i'))
            .size_limit(MAX_REGEX_BYTES)
            .build()
            .ok()
    }

    fn add_arguments(&mut self, arguments: &[&str]) {
        let mut words = arguments.iter().copied();
        while let Some(word) = words.next() {
            if word == "--" {
                self.targets.extend(words.by_ref().map(str::to_owned));
            } else if let Some(name) = word.strip_prefix("--") {
                self.add_long_option(name);
            } else if let Some(letters) = word.strip_prefix('-') {
                // `-e` takes a pattern: the rest of its word, or else the next word.
                let (letters, pattern) = match letters.split_once('e') {
                    Some((before, "")) => (before, words.next()),
                    Some((before, attached)) => (before, Some(attached)),
                    None => (letters, None),
                };
                for letter in letters.chars() {
                    self.add_option(letter);
                }
                if let Some(pattern) = pattern {
                    self.patterns.push(pattern.to_owned());
                }
            } else {
                self.targets.push(word.to_owned());
            }
        }
        // With no `-e`, the first operand is the pattern.
        if self.patterns.is_empty() && !self.targets.is_empty() {
            self.patterns.push(self.targets.remove(0));
        }
    }

    fn add_option(&mut self, letter: char) {
        match letter {
            'E' => self.dialect = GrepDialect::Extended,
            'F' => self.dialect = GrepDialect::Fixed,
            'G' => self.dialect = GrepDialect::Basic,
            'P' => self.dialect = GrepDialect::Perl,
            'R' => self.flags.push('r'),
            _ if KNOWN_FLAGS.contains(letter) => self.flags.push(letter),
            _ => self.is_opaque = true,
        }
    }

    fn add_long_option(&mut self, name: &str) {
        if let Some(glob) = name.strip_prefix("include=") {
            self.includes.push(glob.to_owned());
        } else if let Some(&(_, letter)) = LONG_OPTIONS.iter().find(|(long, _)| *long == name) {
            self.add_option(letter);
        } else {
            self.is_opaque = true;
        }
    }
}

/// Whether `command` has `word` in quotes, so that the shell does not expand its wildcards.
fn is_quoted(word: &str, command: &str) -> bool {
    command.contains(&format!("'{word}'")) || command.contains(&format!("\"{word}\""))
}

/// Splits a pipeline into words, up to a comment or an arrow. Returns `None` if the shell would
/// expand or redirect something, or if a quote is left open.
fn shell_words(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    // `None` between words. A pair of quotes with nothing between them is a word too.
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut letters = command.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_before_name = letters
            .peek()
            .is_some_and(|next| next.is_alphabetic() || "{(_".contains(*next));
        let literal = match (open_quote, letter) {
            (Some(quote), _) if quote == letter => {
                open_quote = None;
                continue;
            }
            (Some('\''), _) => letter,
            (_, '$') if is_before_name => return None,
            (Some(_), '\\') => letters
                .next_if(|next| "\"\\$`".contains(*next))
                .unwrap_or('\\'),
            (Some(_), _) => letter,
            (None, '\'' | '"') => {
                open_quote = Some(letter);
                word.get_or_insert_default();
                continue;
            }
            (None, '\\') => letters.next()?,
            (None, '#' | '→') if word.is_none() => break,
            (None, '<' | '>' | ';' | '&' | '`' | '{') => return None,
            (None, ' ' | '\t' | '|') => {
                if let Some(word) = word.take() {
                    words.push(word);
                }
                if letter == '|' {
                    words.push(PIPE.to_owned());
                }
                continue;
            }
            (None, _) => letter,
        };
        word.get_or_insert_default().push(literal);
    }
    if open_quote.is_some() {
        return None;
    }
    if let Some(word) = word {
        words.push(word);
    }
    Some(words)
}
