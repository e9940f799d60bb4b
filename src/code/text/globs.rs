//! Path patterns as git reads them in `.gitignore` and `.gitattributes`.
//!
//! The `ignore` crate does the matching. Its dialect differs from git's in a few places, so each
//! pattern is first respelt: braces are literal, `[:digit:]` is a class, and no class matches `/`.

use ignore::Error;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Lists of patterns, each like the lines of one `.gitignore`.
#[derive(Debug, Clone, Default)]
pub struct PathGlobs {
    lists: Vec<Gitignore>,
}

/// What `{` and `}` mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Braces {
    Literal,
    Alternatives,
}

/// The POSIX character classes, each with its members other than `/`.
const NAMED_CLASSES: [(&str, &str); 12] = [
    ("[:alnum:]", "a-zA-Z0-9"),
    ("[:alpha:]", "a-zA-Z"),
    ("[:blank:]", " \t"),
    ("[:cntrl:]", "\x01-\x1f\x7f"),
    ("[:digit:]", "0-9"),
    ("[:graph:]", "0-~!-."),
    ("[:lower:]", "a-z"),
    ("[:print:]", " -.0-~"),
    ("[:punct:]", ":-@!-.[-`{-~"),
    ("[:space:]", " \t\n\r"),
    ("[:upper:]", "A-Z"),
    ("[:xdigit:]", "0-9a-fA-F"),
];

/// Like [`PathGlobs::new`], except that `{a,b}` lists alternatives, as it does in a rules table.
pub fn path_globs(patterns: &[String]) -> Result<PathGlobs, Error> {
    PathGlobs::parse(patterns, Braces::Alternatives)
}

impl PathGlobs {
    /// Reads one list, whose patterns mean what they would in a `.gitignore` at the root.
    pub fn new(patterns: &[String]) -> Result<Self, Error> {
        Self::parse(patterns, Braces::Literal)
    }

    fn parse(patterns: &[String], braces: Braces) -> Result<Self, Error> {
        let mut lines = Vec::new();
        for pattern in patterns {
            // To git, `./docs` names nothing. Whoever writes it means `/docs`.
            let pattern = match pattern.strip_prefix("./") {
                Some(rest) => format!("/{rest}"),
                None => pattern.clone(),
            };
            lines.push(respelt(&pattern, braces)?);
        }
        Ok(Self {
            lists: vec![matcher(&lines)?],
        })
    }

    /// Adds other lists. A `!` in one list takes nothing back from another.
    pub fn extend(&mut self, other: Self) {
        self.lists.extend(other.lists);
    }

    /// Whether a list names this file, or a folder above it. As in git, `!` cannot take back a
    /// file whose folder is named.
    pub fn is_match(&self, path: &str) -> bool {
        self.lists.iter().any(|list| {
            let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
            folders.any(|folder| list.matched(folder, true).is_ignore())
                || list.matched(path, false).is_ignore()
        })
    }
}

/// The pattern of a `.gitattributes` line. Unlike [`PathGlobs`], it does not match a file by
/// matching a folder above it.
#[derive(Debug)]
pub struct FileGlob(Gitignore);

impl FileGlob {
    /// Reads a pattern. `None` if it is malformed.
    pub fn new(pattern: &str) -> Option<Self> {
        let line = respelt(pattern, Braces::Literal).ok()?;
        Some(Self(matcher(&[line]).ok()?))
    }

    /// Whether the pattern names this file.
    pub fn is_match(&self, path: &str) -> bool {
        self.0.matched(path, false).is_ignore()
    }
}

fn matcher(lines: &[String]) -> Result<Gitignore, Error> {
    let mut builder = GitignoreBuilder::new(".");
    for line in lines {
        builder.add_line(None, line)?;
    }
    builder.build()
}

/// Rewrites a line of a `.gitignore` so that the `ignore` crate reads it as git does.
fn respelt(line: &str, braces: Braces) -> Result<String, Error> {
    let (negation, pattern) = match line.strip_prefix('!') {
        Some(pattern) => ("!", pattern),
        None => ("", line),
    };
    if line.starts_with('#') || pattern.trim_end_matches(' ').is_empty() {
        return Ok(String::new());
    }

    let mut glob = String::new();
    let mut rest = pattern;
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '\\' => {
                let (escaped, after) = rest.split_at(rest.ceil_char_boundary(1));
                glob.push('\\');
                glob.push_str(escaped);
                rest = after;
            }
            '{' | '}' if braces == Braces::Literal => glob.extend(['\\', letter]),
            // More than two stars mean what two do.
            '*' if rest.starts_with("**") => {}
            '[' => {
                let Some((class, after)) = class_at(rest) else {
                    let err = "a `[` is not closed, or has a backslash inside".to_owned();
                    return Err(Error::Glob {
                        glob: Some(line.to_owned()),
                        err,
                    });
                };
                glob.push_str(&class);
                rest = after;
            }
            _ => glob.push(letter),
        }
    }

    // The crate would take the `/` in a respelt class to tie the pattern to the root.
    let name = pattern.trim_end_matches(' ');
    let name = name.strip_suffix('/').unwrap_or(name);
    let any_depth = if name.contains('/') || name.is_empty() {
        ""
    } else {
        "**/"
    };
    Ok(format!("{negation}{any_depth}{glob}"))
}

/// Reads what follows a `[`. Gives the whole class, respelt, and the text after it.
fn class_at(text: &str) -> Option<(String, &str)> {
    let is_negated = text.starts_with(['!', '^']);
    let mut rest = if is_negated { &text[1..] } else { text };
    let mut members = String::new();
    while members.is_empty() || !rest.starts_with(']') {
        if let Some((name, named)) = NAMED_CLASSES
            .iter()
            .find(|(name, _)| rest.starts_with(name))
        {
            members.push_str(named);
            rest = &rest[name.len()..];
            continue;
        }
        let letter = rest.chars().next()?;
        if letter == '\\' {
            return None;
        }
        members.push(letter);
        rest = &rest[letter.len_utf8()..];
    }
    if !is_negated {
        return Some((format!("[{members}]"), &rest[1..]));
    }
    // A hyphen is literal only at either end, so it has to stay there.
    let class = match members.strip_suffix('-') {
        Some(others) => format!("[!{others}/-]"),
        None => format!("[!{members}/]"),
    };
    Some((class, &rest[1..]))
}

#[cfg(test)]
mod tests {

    use super::*;

    fn list(patterns: &[&str]) -> PathGlobs {
        let patterns: Vec<String> = patterns.iter().map(ToString::to_string).collect();
        PathGlobs::new(&patterns).unwrap()
    }

    #[test]
    fn one_list_takes_nothing_back_from_another() {
        let mut globs = list(&["*.snap", "!kept.snap"]);
        assert!(!globs.is_match("kept.snap"));
        globs.extend(list(&["kept.*"]));
        globs.extend(list(&["!a.snap"]));
        assert!(globs.is_match("kept.snap"));
        assert!(globs.is_match("a.snap"));
    }

    #[test]
    fn a_leading_dot_is_the_root() {
        let globs = list(&["./docs"]);
        assert_eq!(
            ["docs/a.md", "app/docs/a.md"].map(|path| globs.is_match(path)),
            [true, false]
        );
    }
}
