//! A search as a document writes it. It is only read, never run.

use regex::{Regex, RegexBuilder};

use super::dialect::{Dialect, translated};

#[derive(Debug, Default)]
pub(super) struct Grep {
    pub patterns: Vec<String>,
    pub targets: Vec<String>,
    pub dialect: Dialect,
    /// The short options that it has.
    pub flags: String,
    /// Globs for the names of the files to read.
    pub includes: Vec<String>,
    /// Whether `wc -l` counts its output.
    pub is_counted: bool,
    /// Whether it has an option or a pipe whose effect is unknown.
    pub is_opaque: bool,
    pub walk: Walk,
}

/// How a program finds the files that its targets stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Walk {
    #[default]
    Everything,
    /// Ripgrep passes over hidden files and folders, unless they are named.
    Visible,
    /// Git is given the wildcards, and its `*` crosses folders.
    Pathspecs,
}

impl Grep {
    /// `None` unless it is a search of named files, with no variable in it.
    pub fn parse(command: &str) -> Option<Self> {
        let all = shell_words(command.trim_start().trim_start_matches("$ "))?;
        let all: Vec<&str> = all.iter().map(String::as_str).collect();
        let (dialect, flags, rest) = match &all[..] {
            ["grep", rest @ ..] => (Dialect::Basic, "", rest),
            ["egrep", rest @ ..] => (Dialect::Extended, "", rest),
            ["fgrep", rest @ ..] => (Dialect::Fixed, "", rest),
            ["git", "grep", rest @ ..] => (Dialect::Basic, "r", rest),
            ["rg", rest @ ..] => (Dialect::Perl, "r", rest),
            _ => return None,
        };
        let (own, piped) =
            rest.split_at(rest.iter().position(|it| *it == PIPE).unwrap_or(rest.len()));
        let is_counted = piped == [PIPE, "wc", "-l"];
        let is_opaque = !is_counted && !piped.is_empty();
        let mut grep = Self {
            dialect,
            flags: flags.into(),
            is_counted,
            is_opaque,
            ..Self::default()
        };
        let mut words = own.iter().copied();
        while let Some(word) = words.next() {
            match word.strip_prefix('-') {
                Some("-") => grep.targets.extend(words.by_ref().map(Into::into)),
                Some(long) if long.starts_with('-') => grep.long_option(long),
                Some(short) => {
                    let (letters, pattern) = short.split_once('e').unzip();
                    letters
                        .unwrap_or(short)
                        .chars()
                        .for_each(|letter| grep.option(letter));
                    let pattern = pattern.and_then(|it| {
                        if it.is_empty() {
                            words.next()
                        } else {
                            Some(it)
                        }
                    });
                    grep.patterns.extend(pattern.map(Into::into));
                }
                None => grep.targets.push(word.into()),
            }
        }
        if grep.patterns.is_empty() && !grep.targets.is_empty() {
            grep.patterns.push(grep.targets.remove(0));
        }
        // To ripgrep, `-L` means to follow links.
        grep.is_opaque |= all[0] == "rg" && grep.has('L');
        let is_quoted = |target: &String| {
            ['\'', '"']
                .iter()
                .any(|quote| command.contains(&format!("{quote}{target}{quote}")))
        };
        grep.walk = match all[0] {
            "rg" => Walk::Visible,
            "git" if grep.targets.iter().any(is_quoted) => Walk::Pathspecs,
            _ => Walk::Everything,
        };
        (!grep.targets.is_empty()).then_some(grep)
    }

    pub fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    pub fn regex(&self) -> Option<Regex> {
        let arms = self
            .patterns
            .iter()
            .map(|it| Some(format!("(?:{})", translated(it, self.dialect)?)));
        let any = arms.collect::<Option<Vec<_>>>()?.join("|");
        let whole = match (self.has('x'), self.has('w')) {
            (true, _) => format!("^(?:{any})$"),
            (_, true) => format!(r"\b{{start-half}}(?:{any})\b{{end-half}}"),
            _ => any,
        };
        RegexBuilder::new(&whole)
            .case_insensitive(self.has('i'))
            .size_limit(1 << 22)
            .build()
            .ok()
    }

    fn option(&mut self, letter: char) {
        match letter {
            'E' => self.dialect = Dialect::Extended,
            'F' => self.dialect = Dialect::Fixed,
            'G' => self.dialect = Dialect::Basic,
            'P' => self.dialect = Dialect::Perl,
            'R' => self.flags.push('r'),
            _ if "iwxvclLorqnHhsI".contains(letter) => self.flags.push(letter),
            _ => self.is_opaque = true,
        }
    }

    fn long_option(&mut self, name: &str) {
        const NAMES: &str = "E-extended-regexp F-fixed-strings P-perl-regexp i-ignore-case c-count \
            w-word-regexp x-line-regexp v-invert-match l-files-with-matches L-files-without-match \
            o-only-matching r-recursive q-quiet n-line-number";
        match name.strip_prefix("-include=") {
            Some(glob) => self.includes.push(glob.into()),
            None => {
                let listed = NAMES.split(' ').find(|listed| &listed[1..] == name);
                self.option(listed.and_then(|it| it.chars().next()).unwrap_or('?'));
            }
        }
    }
}

/// Stands for an unquoted `|`, which no word can be mistaken for.
const PIPE: &str = "\0";

/// The words of the first command, up to a comment or an arrow. `None` if the shell would expand it.
fn shell_words(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = command.chars().peekable();
    while let Some(letter) = letters.next() {
        let expands = letters
            .peek()
            .is_some_and(|it| it.is_alphabetic() || "{(_".contains(*it));
        let kept = match (quote, letter) {
            (Some(open), _) if open == letter => {
                quote = None;
                None
            }
            (Some('\''), _) => Some(letter),
            (_, '$') if expands => return None,
            (Some(_), '\\') => letters.next_if(|it| "\"\\$`".contains(*it)).or(Some('\\')),
            (Some(_), _) => Some(letter),
            (None, '\'' | '"') => {
                quote = Some(letter);
                None
            }
            (None, '\\') => Some(letters.next()?),
            (None, '#' | '→') if word.is_none() => break,
            (None, '<' | '>' | ';' | '&' | '`' | '{') => return None,
            (None, ' ' | '\t' | '|') => {
                words.extend(word.take());
                words.extend((letter == '|').then(|| PIPE.to_owned()));
                continue;
            }
            (None, _) => Some(letter),
        };
        // A pair of quotes with nothing between them is a word too.
        word.get_or_insert_default().extend(kept);
    }
    words.extend(word);
    quote.is_none().then_some(words)
}
