//! Finds the preamble: the licence and the imports that open a file. They are often a third of it,
//! and are so regular that they can be proved sound without the parser.

use super::languages::Language;
use crate::code::text::{Lines, Text, WordList};

impl Language {
    /// The text after the preamble.
    pub fn body_of(self, text: &Text) -> &str {
        let first_line = Lines::one(self.preamble_lines(text) + 1);
        &text.as_str()[text.byte_range(first_line).start..]
    }

    /// How many lines hold only whole comments and plain imports, up to the last such import.
    pub(super) fn preamble_lines(self, text: &Text) -> u32 {
        let keywords = self.spec().preamble;
        if keywords.is_empty() || !text.is_whole() {
            return 0;
        }
        let mut last = 0;
        let mut is_in_comment = false;
        for (number, line) in text.lines() {
            let line = line.trim_ascii();
            let comment = if is_in_comment {
                Some(line)
            } else {
                line.strip_prefix("/*")
            };
            if let Some(comment) = comment {
                match comment.split_once("*/") {
                    None => is_in_comment = true,
                    Some((_, "")) => is_in_comment = false,
                    Some(_) => break,
                }
            } else if is_import(line, keywords) {
                last = number;
            } else if !line.is_empty() && !line.starts_with("//") {
                break;
            }
        }
        last
    }
}

/// Whether a line is `keyword dotted.name;`. Only plain names are vouched for here, and the parser
/// judges `static` and `*`.
fn is_import(line: &str, keywords: WordList) -> bool {
    let statement = line.strip_suffix(';').unwrap_or_default();
    let Some((keyword, name)) = statement.split_once(' ') else {
        return false;
    };
    keywords.has(keyword)
        && name
            .as_bytes()
            .split(|&byte| byte == b'.')
            .all(is_plain_name)
}

fn is_plain_name(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_alphabetic)
        && name
            .iter()
            .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn only_what_is_plainly_sound_is_left_out() {
        let body = |code: &str| Language::Java.body_of(&Text::new(code)).to_owned();
        assert_eq!(
            body("/*\n a\n */\npackage a;\n\n// b\nimport b.C;\nclass A {}"),
            "class A {}"
        );
        assert_eq!(body("import a;"), "");
        for kept in [
            "import a..b;\n",
            "import a.b\n",
            "/*/\nimport a;\n",
            "/* a */ class A {\nimport a;\n",
            "import a; class A {};\n",
        ] {
            assert_eq!(body(kept), kept);
        }
    }
}
