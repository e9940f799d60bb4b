//! Translates grep's dialects into the syntax of the `regex` crate.

/// The syntax in which a search's pattern is written.
///
/// The names of the variants are part of a stored digest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, strum::Display)]
pub(super) enum GrepDialect {
    /// POSIX basic regular expressions, with GNU's extensions.
    #[default]
    Basic,
    /// POSIX extended regular expressions, as under `-E`.
    Extended,
    /// Plain text, as under `-F`.
    Fixed,
    /// Perl's and ripgrep's. What the crate lacks, such as look-around, fails to compile.
    Perl,
}

/// The pattern in the crate's syntax, or `None` if that has no equal, as for a back-reference.
pub(super) fn translated(pattern: &str, dialect: GrepDialect) -> Option<String> {
    match dialect {
        GrepDialect::Fixed => Some(regex::escape(pattern)),
        GrepDialect::Perl => Some(pattern.to_owned()),
        GrepDialect::Basic | GrepDialect::Extended => {
            let translator = PosixTranslator {
                is_basic: dialect == GrepDialect::Basic,
                rest: pattern,
                output: String::new(),
                is_at_branch_start: true,
                follows_repetition: false,
            };
            translator.translate()
        }
    }
}

/// Translates a POSIX pattern, one token at a time.
struct PosixTranslator<'a> {
    is_basic: bool,
    /// What is still to be read.
    rest: &'a str,
    output: String,
    /// Whether nothing but `^` has been read since the pattern, a group or an alternative began.
    is_at_branch_start: bool,
    /// Whether the last token was a repetition, such as `*`.
    follows_repetition: bool,
}

impl PosixTranslator<'_> {
    fn translate(mut self) -> Option<String> {
        while let Some(first) = self.next_letter() {
            let is_escaped = first == '\\';
            let letter = if is_escaped {
                self.next_letter()?
            } else {
                first
            };
            let is_operator = self.is_operator(letter, is_escaped);
            let repeats = is_operator && "*+?{".contains(letter);
            // POSIX leaves the meaning of these open, and to the crate `+?` is lazy.
            if repeats && (self.is_at_branch_start || self.follows_repetition) {
                return None;
            }
            match letter {
                '[' if is_operator => self.copy_bracket()?,
                '{' if is_operator => self.copy_bounds()?,
                _ if is_operator => self.output.push(letter),
                'b' | 'B' | 'w' | 'W' | 's' | 'S' | '<' | '>' if is_escaped => {
                    self.output.extend(['\\', letter]);
                }
                // Back-references, and the anchors for the start and the end of a buffer.
                '1'..='9' | '`' | '\'' if is_escaped => return None,
                _ => self.push_literal(letter),
            }
            self.is_at_branch_start = is_operator && "(|^".contains(letter);
            self.follows_repetition = repeats;
        }
        Some(self.output)
    }

    /// Whether `letter`, which was just read, is special here.
    fn is_operator(&self, letter: char, is_escaped: bool) -> bool {
        match letter {
            // A backslash makes these special in the basic dialect, and plain in the extended one.
            '(' | ')' | '|' | '+' | '?' | '{' => is_escaped == self.is_basic,
            _ if is_escaped => false,
            // In the basic dialect, these three are special only where they make sense.
            '*' if self.is_basic => !self.is_at_branch_start,
            '^' if self.is_basic => self.is_at_branch_start && !self.output.ends_with('^'),
            '$' if self.is_basic => {
                self.rest.is_empty() || self.rest.starts_with("\\)") || self.rest.starts_with("\\|")
            }
            '*' | '^' | '$' | '.' | '[' => true,
            _ => false,
        }
    }

    /// Copies the rest of a repetition such as `{2,3}`. The crate needs its lower bound.
    fn copy_bounds(&mut self) -> Option<()> {
        let closer = if self.is_basic { "\\}" } else { "}" };
        let (bounds, after) = self.rest.split_once(closer)?;
        let missing_bound = if bounds.starts_with(',') { "0" } else { "" };
        self.output += &format!("{{{missing_bound}{bounds}}}");
        self.rest = after;
        Some(())
    }

    /// Copies the rest of a bracket expression, within which a backslash is itself.
    fn copy_bracket(&mut self) -> Option<()> {
        self.output.push('[');
        if let Some(rest) = self.rest.strip_prefix('^') {
            self.output.push('^');
            self.rest = rest;
        }
        // `]` and `-` stand for themselves if they come first.
        let mut is_first = true;
        loop {
            match self.next_letter()? {
                ']' if !is_first => break,
                // Collating symbols and equivalence classes.
                '[' if self.rest.starts_with(['.', '=']) => return None,
                '[' if self.rest.starts_with(':') => {
                    let (class, after) = self.rest.split_once(']')?;
                    self.output += &format!("[{class}]");
                    self.rest = after;
                }
                '-' if !is_first && !self.rest.starts_with(']') => self.output.push('-'),
                letter => self.push_literal(letter),
            }
            is_first = false;
        }
        self.output.push(']');
        Some(())
    }

    fn push_literal(&mut self, letter: char) {
        self.output += &regex::escape(letter.encode_utf8(&mut [0; 4]));
    }

    fn next_letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }
}

#[cfg(test)]
mod tests {
    use super::GrepDialect::{Basic, Extended};
    use super::*;

    const CASES: &[(GrepDialect, &str, &str, bool)] = &[
        (Basic, r"a\|b", "b", true),
        (Basic, r"a|b", "b", false),
        (Extended, r"a\|b", "b", false),
        (Extended, r"a\|b", "a|b", true),
        (Basic, r"f(x)+", "f(x)+", true),
        (Basic, r"^\(ab\)\{2\}$", "abab", true),
        (Basic, r"^*a^$b", "*a^$b", true),
        (Extended, r"[]\d-]x", r"\x", true),
        (Extended, r"[^[:digit:]]{,1}1\>", "1 ", true),
        (Extended, r"\d", "1", false),
    ];

    #[test]
    fn patterns_match_what_gnu_grep_matches() {
        for &(dialect, pattern, line, matches) in CASES {
            let regex = regex::Regex::new(&translated(pattern, dialect).unwrap()).unwrap();
            assert_eq!(regex.is_match(line), matches, "{pattern}");
        }
        assert_eq!(translated(r"\(a\)\1", Basic), None);
    }
}
