//! Grep's dialects, in the syntax of the `regex` crate.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Dialect {
    #[default]
    Basic,
    Extended,
    Fixed,
    /// Also ripgrep's. What the crate lacks, such as look-around, fails to compile.
    Perl,
}

/// `None` for what has no equal, such as a back-reference.
pub(super) fn translated(pattern: &str, dialect: Dialect) -> Option<String> {
    match dialect {
        Dialect::Fixed => return Some(regex::escape(pattern)),
        Dialect::Perl => return Some(pattern.to_owned()),
        Dialect::Basic | Dialect::Extended => {}
    }
    let is_basic = dialect == Dialect::Basic;
    let (mut out, mut rest) = (String::new(), pattern);
    // Whether a branch has just begun, and whether the last token was a repetition.
    let (mut at_start, mut is_repeated) = (true, false);
    while let Some(first) = next(&mut rest) {
        let is_escaped = first == '\\';
        let letter = if is_escaped { next(&mut rest)? } else { first };
        let is_operator = match letter {
            '(' | ')' | '|' | '+' | '?' | '{' => is_escaped == is_basic,
            '*' => !(is_escaped || is_basic && at_start),
            '^' => !is_escaped && (!is_basic || at_start && !out.ends_with('^')),
            '$' => {
                let at_end = rest.is_empty() || rest.starts_with("\\)") || rest.starts_with("\\|");
                !is_escaped && (!is_basic || at_end)
            }
            '.' | '[' => !is_escaped,
            _ => false,
        };
        let repeats = is_operator && "*+?{".contains(letter);
        match letter {
            // POSIX leaves these open, and to the crate `+?` is lazy.
            _ if repeats && (at_start || is_repeated) => return None,
            '[' if is_operator => out += &bracket(&mut rest)?,
            '{' if is_operator => {
                let (bounds, after) = rest.split_once(if is_basic { "\\}" } else { "}" })?;
                out += &format!(
                    "{{{}{bounds}}}",
                    if bounds.starts_with(',') { "0" } else { "" }
                );
                rest = after;
            }
            _ if is_operator => out.push(letter),
            'b' | 'B' | 'w' | 'W' | 's' | 'S' | '<' | '>' if is_escaped => {
                out.extend(['\\', letter])
            }
            '1'..='9' | '`' | '\'' if is_escaped => return None,
            _ => out += &literal(letter),
        }
        (at_start, is_repeated) = (is_operator && "(|^".contains(letter), repeats);
    }
    Some(out)
}

/// Within brackets, a backslash is itself.
fn bracket(rest: &mut &str) -> Option<String> {
    let mut out = String::from("[");
    if rest.starts_with('^') {
        out.push(next(rest)?);
    }
    let opening = out.len();
    loop {
        match next(rest)? {
            ']' if out.len() > opening => return Some(out + "]"),
            '[' if rest.starts_with(['.', '=']) => return None,
            '[' if rest.starts_with(':') => {
                let (class, after) = rest.split_once(']')?;
                out += &format!("[{class}]");
                *rest = after;
            }
            '-' if out.len() > opening && !rest.starts_with(']') => out.push('-'),
            letter => out += &literal(letter),
        }
    }
}

fn literal(letter: char) -> String {
    regex::escape(letter.encode_utf8(&mut [0; 4]))
}

fn next(rest: &mut &str) -> Option<char> {
    let letter = rest.chars().next()?;
    *rest = &rest[letter.len_utf8()..];
    Some(letter)
}

#[cfg(test)]
mod tests {

    use super::Dialect::{Basic, Extended};
    use super::*;

    const CASES: &[(Dialect, &str, &str, bool)] = &[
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
