//! The YAML block that opens a Markdown file.

use crate::code::data::{Data, Malformed};
use crate::code::text::Text;

/// The YAML starts on the line after the opening `---`.
const FIRST_YAML_LINE: u32 = 2;

/// The result of reading a file's front matter.
#[derive(Debug, Clone, PartialEq)]
pub enum FrontMatter {
    /// The file does not open with `---`.
    Absent,
    /// No second `---` follows the first.
    Unclosed,
    /// The block is not valid YAML.
    Invalid {
        error: Malformed,
        /// What lenient clients make of it, once they have quoted each plain value.
        repaired: Option<Data>,
    },
    Valid(Data),
}

impl FrontMatter {
    /// Reads the front matter of a whole file.
    pub(super) fn parse(text: &Text) -> Self {
        let Some((yaml, _)) = split(text.as_str()) else {
            if is_delimiter(text.line(1)) {
                return Self::Unclosed;
            }
            return Self::Absent;
        };
        match Data::from_yaml(yaml, FIRST_YAML_LINE) {
            Ok(data) => Self::Valid(data),
            Err(error) => {
                let quoted: String = yaml.lines().map(quote_value).collect();
                let repaired = Data::from_yaml(&quoted, FIRST_YAML_LINE).ok();
                Self::Invalid { error, repaired }
            }
        }
    }

    /// The offset at which the body of a file starts. It is 0 if there is no front matter.
    pub fn end_in(text: &str) -> usize {
        split(text).map_or(0, |(_, end)| end)
    }

    /// The keys and values, as the most lenient client reads them.
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Valid(data) => Some(data),
            Self::Invalid { repaired, .. } => repaired.as_ref(),
            Self::Absent | Self::Unclosed => None,
        }
    }
}

fn is_delimiter(line: &str) -> bool {
    line.trim_end() == "---"
}

/// The YAML, and the offset just past the line that closes it.
fn split(text: &str) -> Option<(&str, usize)> {
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|line| is_delimiter(line))?.len();
    let mut end = start;
    for line in lines {
        if is_delimiter(line) {
            return Some((&text[start..end], end + line.len()));
        }
        end += line.len();
    }
    None
}

/// Gives a line with its line break, and with its value in quotes if it does not parse otherwise.
fn quote_value(line: &str) -> String {
    // A merge key is left alone: by itself, its alias does not parse.
    if let Some((key, value)) = line.split_once(": ")
        && key != "<<"
        && !key.contains(' ')
        && Data::from_yaml(line, 1).is_err()
    {
        return format!("{key}: {}\n", serde_json::Value::from(value.trim()));
    }
    format!("{line}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn description(text: &str) -> Option<String> {
        Some(
            FrontMatter::parse(&Text::new(text))
                .data()?
                .text_at("description")?
                .to_owned(),
        )
    }

    #[test]
    fn only_a_whole_line_closes_it() {
        assert_eq!(
            description("---\ndescription: \"a --- b\"\n---\n").unwrap(),
            "a --- b"
        );
        assert_eq!(
            FrontMatter::parse(&Text::new("---\na: b\n")),
            FrontMatter::Unclosed
        );
        assert_eq!(
            FrontMatter::parse(&Text::new("\n---\na: b\n---\n")),
            FrontMatter::Absent
        );
    }

    #[test]
    fn an_unquoted_colon_is_repaired() {
        assert_eq!(
            description("---\ndescription: Use when: x\n---").unwrap(),
            "Use when: x"
        );
    }
}
