//! Finds the methods that a change leaves alone, so that the parser can pass over their bodies.

use crate::code::change::Lines;
use crate::code::text::{Text, WordList};

const TYPES: WordList = WordList("class interface enum struct namespace");

/// The text from line `first` on, with the inner lines of each such method emptied. `None` where
/// quotes and comments are not plain enough to tell code from text.
pub(super) fn skimmed(
    text: &Text,
    first: u32,
    is_touched: impl Fn(Lines) -> bool,
) -> Option<String> {
    let all = text.as_str();
    let mut copied = text.byte_range(Lines::one(first)).start;
    let mut code = Code {
        bytes: all.as_bytes(),
        at: copied,
    };
    let mut kept = String::with_capacity(all.len() - copied);
    // The member being read: its code so far, and where the one before it ended.
    let (mut header, mut start, mut brackets) = (String::new(), copied, 0_u32);
    while code.at < all.len() {
        match code.next()? {
            b'{' if brackets == 0 && !opens_type(&header) => {
                let open = text.line_at(code.at - 1);
                code.close_block()?;
                let close = text.line_at(code.at - 1);
                let is_method = header.contains('(') && !header.contains('=');
                let is_bare = text.line(open).ends_with('{') && text.line(close).trim() == "}";
                let member = Lines::new(text.line_at(start), close).widened(1);
                if is_method && is_bare && open + 1 < close && !is_touched(member) {
                    let inner = text.byte_range(Lines::new(open + 1, close - 1));
                    kept.push_str(&all[copied..inner.start]);
                    kept.extend((open + 1..close).map(|_| '\n'));
                    copied = inner.end;
                }
            }
            b'{' | b'}' | b';' if brackets == 0 => {}
            byte => {
                brackets =
                    (brackets + u32::from(byte == b'(')).checked_sub((byte == b')').into())?;
                header.push(char::from(byte));
                continue;
            }
        }
        header.clear();
        start = code.at;
    }
    Some(kept + &all[copied..])
}

fn opens_type(header: &str) -> bool {
    !header.contains(['(', '=']) && header.split_whitespace().any(|word| TYPES.has(word))
}

/// A reader of text with C's comments and quotes.
struct Code<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Code<'_> {
    /// The next byte of code. A whole comment or literal reads as one space.
    fn next(&mut self) -> Option<u8> {
        let rest = self.bytes.get(self.at..)?;
        let length = match rest {
            [] | [b'"', b'"', b'"', ..] | [b'@' | b'$', b'"', ..] | [b'#', ..] => return None,
            [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', inner @ ..] => memchr::memmem::find(inner, b"*/")? + 4,
            [quote @ (b'"' | b'\''), inner @ ..] => {
                let mut is_escaped = false;
                let end = inner
                    .iter()
                    .take_while(|&&byte| byte != b'\n')
                    .position(|byte| {
                        let closes = !is_escaped && byte == quote;
                        is_escaped = !is_escaped && *byte == b'\\';
                        closes
                    });
                end? + 2
            }
            [byte, ..] => {
                self.at += 1;
                return Some(*byte);
            }
        };
        self.at += length;
        Some(b' ')
    }

    fn close_block(&mut self) -> Option<()> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next()? {
                b'{' => depth += 1,
                b'}' => depth -= 1,
                _ => {}
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn only_untouched_methods_are_emptied() {
        let code = "class A {\n@B({C.class})\nvoid a() {\nb('}', \"\\\"{\"); // }\n}\n\nint c;\n\n\
                    void d() {\nif (e) {\nf();\n}\n\n\ng();\n}\n}\n";
        let skim =
            |code: &str, line| skimmed(&Text::new(code), 1, |it| it.overlaps(Lines::one(line)));
        assert_eq!(
            skim(code, 15).unwrap(),
            code.replace("b('}', \"\\\"{\"); // }", "")
        );
        assert!(skim(code, 2).unwrap().contains("b("));
        assert_eq!(skim(&code.replace("f()", "f(\"\"\"\n\"\"\")"), 15), None);
    }
}
