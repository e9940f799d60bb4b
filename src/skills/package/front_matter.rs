//! The YAML block that opens a Markdown file.

use crate::code::data::{Data, Malformed};
use crate::code::text::Text;

#[derive(Debug, Clone, PartialEq)]
pub enum FrontMatter {
    /// The file does not open with `---`.
    Absent,
    Unclosed,
    /// With what lenient clients make of it, once they have quoted each plain value.
    Invalid {
        error: Malformed,
        repaired: Option<Data>,
    },
    Valid(Data),
}

impl FrontMatter {
    pub(super) fn of(text: &Text) -> Self {
        let Some((yaml, _)) = split(text.as_str()) else {
            return if is_rule(text.line(1)) {
                Self::Unclosed
            } else {
                Self::Absent
            };
        };
        match Data::from_yaml(yaml, 2) {
            Ok(data) => Self::Valid(data),
            Err(error) => Self::Invalid {
                error,
                repaired: Data::from_yaml(&quoted(yaml), 2).ok(),
            },
        }
    }

    /// Where the body starts.
    pub fn end_in(text: &str) -> usize {
        split(text).map_or(0, |(_, end)| end)
    }

    /// What the most lenient client reads.
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Valid(data) => Some(data),
            Self::Invalid { repaired, .. } => repaired.as_ref(),
            Self::Absent | Self::Unclosed => None,
        }
    }
}

fn is_rule(line: &str) -> bool {
    line.trim_end() == "---"
}

/// The YAML, and the offset just past the line that closes it.
fn split(text: &str) -> Option<(&str, usize)> {
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|line| is_rule(line))?.len();
    let mut end = start;
    for line in lines {
        if is_rule(line) {
            return Some((&text[start..end], end + line.len()));
        }
        end += line.len();
    }
    None
}

/// Quotes each one-line value that YAML would take for more than text.
fn quoted(yaml: &str) -> String {
    let line = |line: &str| match line.split_once(": ") {
        // By itself, an alias does not parse.
        Some(("<<", _)) => format!("{line}\n"),
        Some((key, value)) if !key.contains(' ') && Data::from_yaml(line, 1).is_err() => {
            format!("{key}: {}\n", serde_json::Value::from(value.trim()))
        }
        _ => format!("{line}\n"),
    };
    yaml.lines().map(line).collect()
}

#[cfg(test)]
mod tests {

    use super::*;

    fn description(text: &str) -> Option<String> {
        Some(
            FrontMatter::of(&Text::new(text))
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
            FrontMatter::of(&Text::new("---\na: b\n")),
            FrontMatter::Unclosed
        );
        assert_eq!(
            FrontMatter::of(&Text::new("\n---\na: b\n---\n")),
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
