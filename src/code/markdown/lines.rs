//! Headings and list items, each told from one line alone.

/// The deepest level of a heading in CommonMark.
const MAX_HEADING_LEVEL: usize = 6;
/// A shorter row of `=` or `-` is not taken for an underline.
const MIN_UNDERLINE: usize = 3;

/// A heading that opens with hashes, such as `## Title`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HashHeading<'a> {
    /// The number of hashes.
    pub level: usize,
    /// The trimmed text after the hashes.
    pub title: &'a str,
}

impl<'a> HashHeading<'a> {
    /// Reads a line that opens with any number of hashes and then a space.
    pub fn parse(line: &'a str) -> Option<Self> {
        Self::split(line).filter(|heading| line[heading.level..].starts_with(' '))
    }

    /// Reads a line that opens with one to six hashes, even if the space after them was forgotten.
    pub fn parse_unspaced(line: &'a str) -> Option<Self> {
        Self::split(line).filter(|heading| heading.level <= MAX_HEADING_LEVEL)
    }

    fn split(line: &'a str) -> Option<Self> {
        let rest = line.strip_prefix('#')?.trim_start_matches('#');
        Some(Self {
            level: line.len() - rest.len(),
            title: rest.trim(),
        })
    }
}

/// The level of the heading that this line underlines: 1 for `===`, and 2 for `---`.
pub fn underline_level(line: &str) -> Option<usize> {
    let line = line.trim();
    let is_made_of = |mark| line.len() >= MIN_UNDERLINE && line.bytes().all(|byte| byte == mark);
    if is_made_of(b'=') {
        Some(1)
    } else if is_made_of(b'-') {
        Some(2)
    } else {
        None
    }
}

/// The first line of an item in a list, at any depth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ListItem<'a> {
    /// How many bytes of white space come before the marker.
    pub indent: usize,
    /// The bullet, which may be a typed `•`, or the number with its `.` or `)`.
    pub marker: &'a str,
    /// The character after the marker: a space, a tab or other white space.
    pub gap: char,
    /// The rest of the line, without white space at its start.
    pub text: &'a str,
}

impl<'a> ListItem<'a> {
    /// Reads a line that opens with a marker and then white space.
    pub fn parse(line: &'a str) -> Option<Self> {
        let item = line.trim_start();
        let after_digits = item.trim_start_matches(|character: char| character.is_ascii_digit());
        let rest = if after_digits.len() < item.len() {
            after_digits.strip_prefix(['.', ')'])?
        } else {
            item.strip_prefix(['-', '*', '+', '•'])?
        };
        Some(Self {
            indent: line.len() - item.len(),
            marker: &item[..item.len() - rest.len()],
            gap: rest.chars().next().filter(|gap| gap.is_whitespace())?,
            text: rest.trim_start(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_has_a_level_and_a_title() {
        let expected = HashHeading {
            level: 2,
            title: "Plan",
        };
        assert_eq!(HashHeading::parse("##  Plan "), Some(expected));
        assert_eq!(HashHeading::parse("##Plan"), None);
        assert_eq!(HashHeading::parse_unspaced("##Plan"), Some(expected));
        assert_eq!(HashHeading::parse_unspaced("#######Plan"), None);
        assert_eq!(
            ["===", " ----", "--", "-=-"].map(underline_level),
            [Some(1), Some(2), None, None]
        );
    }

    #[test]
    fn an_item_needs_white_space_after_its_marker() {
        let item = ListItem::parse("  12)\t a").unwrap();
        assert_eq!(
            (item.indent, item.marker, item.gap, item.text),
            (2, "12)", '\t', "a")
        );
        for line in ["**a**", "-", "1.5 s", "1- a"] {
            assert_eq!(ListItem::parse(line), None, "{line}");
        }
    }
}
