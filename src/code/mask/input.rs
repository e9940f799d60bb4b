//! The text being scanned, and what its file's name says about how values are written in it.
//!
//! Rules pass slices of that text around, and [`Input::range_of`] turns one back into a position.
//! Every look along a line is bounded, so that one huge line keeps the scan linear.

use std::ops::Range;

use super::withheld::Secrecy;
use crate::code::change::is_source_path;
use crate::code::text::{extension_of, file_name, is_listed};

/// How far a rule looks along a line, in bytes.
const REACH: usize = 1000;

/// How a file writes its literals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Source, or text of unknown origin: a bare word is a variable.
    Code,
    /// Prose or data: a bare word may be anything.
    Text,
    /// A bare word is a value.
    Config,
    /// Like `Config`, in a file that is known to hold secrets.
    Secrets,
    /// Like `Secrets`, in a shell script, where a command may follow a value.
    SecretsScript,
    /// Like `Config`, but the value of `password` is usually the word for it.
    Translations,
}

impl Syntax {
    pub fn of(path: &str) -> Self {
        const CONFIG: &str = "bash bat cfg cmd cnf conf containerfile dockerfile env fish \
            gnumakefile ini makefile mk properties service sh yaml yml zsh";
        let name = file_name(path);
        let is_source = is_source_path(path);
        let is_config = match name.rsplit_once('.') {
            Some((_, extension)) if is_source => is_listed(CONFIG, extension),
            _ => name.split('.').any(|part| is_listed(CONFIG, part)),
        };
        if Secrecy::of_path(path) != Secrecy::Ordinary {
            let is_script = is_source || name.starts_with(".envrc") || path.contains("bin/");
            if is_script {
                Self::SecretsScript
            } else {
                Self::Secrets
            }
        } else if is_translation(path) {
            Self::Translations
        } else if is_config {
            Self::Config
        } else if is_source || is_listed("hcl ipynb json toml", extension_of(path)) {
            Self::Code
        } else {
            Self::Text
        }
    }

    pub fn has_bare_values(self) -> bool {
        matches!(self, Self::Config | Self::Translations) || self.holds_secrets()
    }

    pub fn holds_secrets(self) -> bool {
        matches!(self, Self::Secrets | Self::SecretsScript)
    }
}

/// A folder named `messages` is not enough: the file must be JSON, or its path name a language.
fn is_translation(path: &str) -> bool {
    const FOLDERS: &str = "i18n l10n lang langs languages locale locales messages translations";
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let parts = || stem.split(['/', '_', '.', '-']);
    let is_language = |part: &str| part.len() == 2 && !is_listed("db mq ci qa", part);
    let is_catalogue = path.ends_with(".json") || parts().any(is_language);
    is_listed("messages strings", file_name(stem))
        || is_listed("po resx", extension_of(path))
        || (parts().any(|part| is_listed(FOLDERS, part)) && is_catalogue)
}

/// A text to scan. Each `part` that its methods take must be a slice of that text.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
}

impl<'a> Input<'a> {
    pub fn range_of(self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// All the text before `part`.
    pub fn before(self, part: &str) -> &'a str {
        &self.text[..self.range_of(part).start]
    }

    /// All the text after `part`.
    pub fn after(self, part: &str) -> &'a str {
        &self.text[self.range_of(part).end..]
    }

    /// All the text from the start of `part` on.
    pub fn onwards(self, part: &str) -> &'a str {
        &self.text[self.range_of(part).start..]
    }

    /// What precedes `part` on its line.
    pub fn line_before(self, part: &str) -> &'a str {
        let before = last_bytes(self.before(part), REACH);
        memchr::memrchr(b'\n', before.as_bytes()).map_or(before, |at| &before[at + 1..])
    }

    /// The line on which `part` starts, without its line end.
    pub fn line_of(self, part: &str) -> &'a str {
        let start = self.range_of(self.line_before(part)).start;
        let end = self.range_of(first_line(self.onwards(part))).end;
        &self.text[start..end]
    }

    /// The lines under the one on which `part` ends. There are none if that line is very long.
    pub fn lines_below(self, part: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let rest = self.after(first_line(self.after(part)));
        rest.strip_prefix('\n').into_iter().flat_map(str::lines)
    }

    /// Whether `part` lies in a string that opens on its line.
    pub fn is_in_string(self, part: &str) -> bool {
        let mut open = None;
        for byte in self.line_before(part).bytes() {
            if open == Some(byte) {
                open = None;
            } else if open.is_none() && b"\"'`".contains(&byte) {
                open = Some(byte);
            }
        }
        open.is_some()
    }

    /// Whether `part` lies in source, outside the strings and comments of its line.
    pub fn is_in_code(self, part: &str) -> bool {
        let before = self.line_before(part);
        let is_comment = ["// ", "/* ", "# ", "-- "]
            .iter()
            .any(|mark| before.contains(mark))
            || before.trim_start().starts_with("* ");
        self.syntax == Syntax::Code && !is_comment && !self.is_in_string(part)
    }
}

/// The start of `text`, up to its first line end.
pub fn first_line(text: &str) -> &str {
    let text = first_bytes(text, REACH);
    memchr::memchr(b'\n', text.as_bytes()).map_or(text, |at| &text[..at])
}

/// At most `limit` bytes from the start of `text`.
pub fn first_bytes(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// At most `limit` bytes from the end of `text`.
pub fn last_bytes(text: &str, limit: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(limit))..]
}

/// The longest start of `text`, of at most `limit` bytes, whose bytes all pass `test`.
pub fn prefix_while(text: &str, limit: usize, test: impl Fn(u8) -> bool) -> &str {
    first_bytes(
        text,
        text.bytes()
            .take(limit)
            .take_while(|&byte| test(byte))
            .count(),
    )
}

/// The longest end of `text`, of at most `limit` bytes, whose bytes all pass `test`.
pub fn suffix_while(text: &str, limit: usize, test: impl Fn(u8) -> bool) -> &str {
    last_bytes(
        text,
        text.bytes()
            .rev()
            .take(limit)
            .take_while(|&byte| test(byte))
            .count(),
    )
}

/// What follows the longest start of `text`, of at most `limit` bytes, that is made of `bytes`.
pub fn skip<'a>(text: &'a str, limit: usize, bytes: &[u8]) -> &'a str {
    &text[prefix_while(text, limit, |byte| bytes.contains(&byte)).len()..]
}

/// The column at which a line's content starts. The dash of a YAML list counts as a space.
pub fn indent(line: &str) -> usize {
    let content = line.trim_start();
    line.len()
        - content
            .strip_prefix("- ")
            .unwrap_or(content)
            .trim_start()
            .len()
}

/// Whether `text` has one of the space-separated, lower-case `needles`, in any letter case.
pub fn has_any(text: &str, needles: &str) -> bool {
    let text = text.to_ascii_lowercase();
    needles.split(' ').any(|needle| text.contains(needle))
}
