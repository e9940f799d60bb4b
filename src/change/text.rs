//! Text as Proofmark reads it: UTF-8 with `\n` line ends, however it was saved.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Lines;

/// How the bytes were turned into text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    /// Bytes that are not UTF-8 were read as Latin-1.
    Latin1,
}

/// Decoded text with an index of its lines. Lines count from 1, as git counts them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text {
    content: String,
    line_starts: Vec<usize>,
    encoding: Encoding,
    /// Runs of lines that a patch did not show. They stand in `content` as empty lines.
    gaps: Option<Vec<Range<u32>>>,
}

impl Text {
    /// Wraps text that is already decoded.
    pub fn new(content: impl Into<String>) -> Self {
        Self::indexed(content.into(), Encoding::Utf8)
    }

    /// Text of which only some lines are known. `gaps` is sorted.
    pub fn with_gaps(content: String, gaps: Vec<Range<u32>>) -> Self {
        Self { gaps: Some(gaps), ..Self::new(content) }
    }

    /// Decodes any bytes: drops a BOM, reads UTF-16 and Latin-1, and normalises line ends.
    pub fn decode(bytes: Vec<u8>) -> Self {
        let (mut content, encoding) = match utf16_of(&bytes) {
            Some(utf16) => (utf16.decode_with_bom_removal(&bytes).0.into_owned(), Encoding::Utf16),
            None => match String::from_utf8(bytes) {
                Ok(content) => (content, Encoding::Utf8),
                Err(error) => (utf8_or_latin1(error.as_bytes()), Encoding::Latin1),
            },
        };
        if let Some(rest) = content.strip_prefix('\u{feff}') {
            content = rest.to_owned();
        }
        if memchr::memchr(b'\r', content.as_bytes()).is_some() {
            let line_end = if content.contains('\n') { "\r\n" } else { "\r" };
            content = content.replace(line_end, "\n");
        }
        Self::indexed(content, encoding)
    }

    /// Git's own test, a NUL near the start, except that UTF-16 is text.
    pub fn looks_binary(bytes: &[u8]) -> bool {
        bytes[..bytes.len().min(8000)].contains(&0) && utf16_of(bytes).is_none()
    }

    /// The same text with other content on the same lines.
    pub fn rewritten(&self, content: String) -> Self {
        Self { gaps: self.gaps.clone(), ..Self::indexed(content, self.encoding) }
    }

    fn indexed(content: String, encoding: Encoding) -> Self {
        let after_newlines = memchr::memchr_iter(b'\n', content.as_bytes()).map(|at| at + 1);
        let line_starts =
            std::iter::once(0).chain(after_newlines).filter(|&at| at < content.len()).collect();
        Self { content, line_starts, encoding, gaps: None }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// One line without its line end; empty past either end of the text.
    pub fn line(&self, number: u32) -> &str {
        self.slice(Lines::one(number))
    }

    /// How many bytes of white space open a line.
    pub fn indent(&self, number: u32) -> usize {
        let line = self.line(number);
        line.len() - line.trim_start().len()
    }

    /// Each line with its number.
    pub fn lines(&self) -> impl Iterator<Item = (u32, &str)> {
        (1..).zip(self.content.split_terminator('\n'))
    }

    /// Whole lines, without the last line end.
    pub fn slice(&self, lines: Lines) -> &str {
        let text = &self.content[self.byte_range(lines)];
        text.strip_suffix('\n').unwrap_or(text)
    }

    /// The bytes that `lines` cover, with the last line end.
    pub fn byte_range(&self, lines: Lines) -> Range<usize> {
        let start_of = |index: u32| {
            self.line_starts.get(index as usize).copied().unwrap_or(self.content.len())
        };
        start_of(lines.first.saturating_sub(1))..start_of(lines.last)
    }

    /// The line that holds a byte offset.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// Whether this is all of a file, and not just the hunks of a patch.
    pub fn is_whole(&self) -> bool {
        self.gaps.is_none()
    }

    /// Whether all of `lines` are known. Past the last hunk of a patch, nothing is.
    pub fn knows(&self, lines: Lines) -> bool {
        self.gaps.as_ref().is_none_or(|gaps| {
            let next = gaps.partition_point(|gap| gap.end <= lines.first);
            lines.last <= self.line_count()
                && gaps.get(next).is_none_or(|gap| gap.start > lines.last)
        })
    }
}

/// A BOM alone is not believed: put in front of a script, it would turn the script into noise.
/// Real UTF-16 has a NUL beside each ASCII character, always on the same side.
fn utf16_of(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let units = || bytes.chunks_exact(2).take(4000);
    let has_unit = |unit: [u8; 2]| units().any(|pair| pair == unit);
    let count = |is_ascii: fn(&[u8]) -> bool| units().filter(|pair| is_ascii(pair)).count();
    fn printable(byte: u8) -> bool {
        byte.is_ascii_graphic() || byte.is_ascii_whitespace()
    }
    let nearly_all = |ascii: usize| ascii > 0 && ascii * 10 >= units().count() * 9;
    match bytes {
        _ if !bytes[..bytes.len().min(8000)].contains(&0) || has_unit([0, 0]) => None,
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if nearly_all(count(|pair| printable(pair[0]) && pair[1] == 0)) => Some(UTF_16LE),
        _ if nearly_all(count(|pair| pair[0] == 0 && printable(pair[1]))) => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes run by run, so that one stray byte does not garble the UTF-8 around it.
fn utf8_or_latin1(bytes: &[u8]) -> String {
    let runs = bytes.utf8_chunks().flat_map(|chunk| {
        [Cow::from(chunk.valid()), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0]
    });
    runs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_save_a_file_reads_the_same() {
        let clean = "name = 'café'\nsize = 100000\n";
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        let saved = [
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            b"name = 'caf\xe9'\nsize = 100000\n".to_vec(),
            utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
            utf16(clean, u16::to_le_bytes),
        ];
        for bytes in saved {
            assert!(!Text::looks_binary(&bytes));
            assert_eq!(Text::decode(bytes).as_str(), clean);
        }
    }

    #[test]
    fn a_false_bom_hides_nothing() {
        assert!(Text::decode(b"\xff\xfe\nrm -rf x\n".to_vec()).as_str().contains("rm -rf x"));
    }

    #[test]
    fn lines_outside_the_text_are_empty() {
        let text = Text::new("a\nb");
        assert_eq!([0, 1, 2, 3].map(|number| text.line(number)), ["", "a", "b", ""]);
        assert_eq!((text.line_count(), text.line_at(1), text.line_at(2)), (2, 1, 2));
    }

    #[test]
    fn gaps_are_unknown() {
        let text = Text::with_gaps("\n\nc\nd\n\nf\n".into(), vec![1..3, 5..6]);
        let known: Vec<u32> = (1..=7).filter(|&line| text.knows(Lines::one(line))).collect();
        assert_eq!(known, [3, 4, 6]);
        assert!(!text.knows(Lines::new(4, 6)));
    }
}
