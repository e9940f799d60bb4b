//! Finds the methods that a change leaves alone, so that the parser can pass over their bodies.

use crate::code::text::{Lines, Text, WordList};

const TYPE_KEYWORDS: WordList = WordList("class interface enum struct namespace");

/// The text from line `first` on, with the inner lines of each such method emptied. `None` where
/// quotes and comments are not plain enough to tell code from text.
pub(super) fn skimmed(
    text: &Text,
    first: u32,
    is_touched: impl Fn(Lines) -> bool,
) -> Option<String> {
    let all = text.as_str();
    let mut copied = text.byte_range(Lines::one(first)).start;
    let mut code = CodeBytes {
        bytes: all.as_bytes(),
        at: copied,
    };
    let mut kept = String::with_capacity(all.len() - copied);
    // The member being read: its code so far, and where the one before it ended.
    let mut header = String::new();
    let mut start = copied;
    let mut open_parentheses = 0_u32;
    while code.at < all.len() {
        let byte = code.next()?;
        let ends_header = open_parentheses == 0 && matches!(byte, b'{' | b'}' | b';');
        if !ends_header {
            match byte {
                b'(' => open_parentheses += 1,
                b')' => open_parentheses = open_parentheses.checked_sub(1)?,
                _ => {}
            }
            header.push(char::from(byte));
            continue;
        }
        // A type's block is entered. Any other is passed over, and emptied if it can be.
        if byte == b'{' && !opens_type(&header) {
            let open = text.line_at(code.at - 1);
            code.close_block()?;
            let close = text.line_at(code.at - 1);
            let member = Lines::new(text.line_at(start), close).widened(1);
            if opens_method(&header) && has_inner_lines(text, open, close) && !is_touched(member) {
                let inner = text.byte_range(Lines::new(open + 1, close - 1));
                kept.push_str(&all[copied..inner.start]);
                kept.extend((open + 1..close).map(|_| '\n'));
                copied = inner.end;
            }
        }
        header.clear();
        start = code.at;
    }
    Some(kept + &all[copied..])
}

fn opens_type(header: &str) -> bool {
    !header.contains(['(', '='])
        && header
            .split_whitespace()
            .any(|word| TYPE_KEYWORDS.has(word))
}

fn opens_method(header: &str) -> bool {
    header.contains('(') && !header.contains('=')
}

/// Whether a block's code lies wholly on lines between those of its two braces.
fn has_inner_lines(text: &Text, open: u32, close: u32) -> bool {
    open + 1 < close && text.line(open).ends_with('{') && text.line(close).trim() == "}"
}

/// A reader of text with C's comments and quotes.
struct CodeBytes<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl CodeBytes<'_> {
    /// The next byte of code. A whole comment or literal reads as one space.
    fn next(&mut self) -> Option<u8> {
        let rest = self.bytes.get(self.at..)?;
        let length = match rest {
            // Text blocks, verbatim and interpolated strings, and the preprocessor are too hard.
            [] | [b'"', b'"', b'"', ..] | [b'@' | b'$', b'"', ..] | [b'#', ..] => return None,
            [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', inner @ ..] => memchr::memmem::find(inner, b"*/")? + 4,
            [quote @ (b'"' | b'\''), inner @ ..] => closing_quote(inner, *quote)? + 2,
            [byte, ..] => {
                self.at += 1;
                return Some(*byte);
            }
        };
        self.at += length;
        Some(b' ')
    }

    /// Reads up to and including the brace that closes the open block.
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

/// Where the quote that ends a literal is, if it is on the same line.
fn closing_quote(literal: &[u8], quote: u8) -> Option<usize> {
    let mut is_escaped = false;
    for (at, &byte) in literal.iter().enumerate() {
        if byte == b'\n' {
            return None;
        }
        if byte == quote && !is_escaped {
            return Some(at);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn only_untouched_methods_are_emptied() {
        let code = "class A {\n@B({C.class})\nvoid a() {\nb('}', \"\\\"{\"); // }\n}\n\nint c;\n\n\
                    void d() {\nif (e) {\nf();\n}\n\n\ng();\n}\n}\n";
        let skim = |code: &str, line| {
            skimmed(&Text::new(code), 1, |lines| {
                lines.overlaps(Lines::one(line))
            })
        };
        assert_eq!(
            skim(code, 15).unwrap(),
            code.replace("b('}', \"\\\"{\"); // }", "")
        );
        assert!(skim(code, 2).unwrap().contains("b("));
        assert_eq!(skim(&code.replace("f()", "f(\"\"\"\n\"\"\")"), 15), None);
    }
}
