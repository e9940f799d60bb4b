//! Text as Proofmark reads it: UTF-8 with `\n` line ends, however it was saved.

use std::ops::Range;

use super::encoding::Encoding;
use super::lines::Lines;
use super::paths::extension_of;
use super::pattern::Pattern;
use super::word_list::WordList;

/// Why bytes cannot be read as text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Undecodable {
    #[error("line {line} is not valid {encoding}")]
    Invalid { line: u32, encoding: &'static str },
    #[error("it is full of NUL bytes, as UTF-32 is, or UTF-16 without a BOM; save it as UTF-8")]
    Nuls,
    #[error("it starts with a UTF-16 BOM, but is not in UTF-16; save it as UTF-8")]
    FalseBom,
    #[error("the patch shows only part of it, in UTF-16; review its branch")]
    PartOfUtf16,
    #[error("it declares the encoding `{0:.40}`, which Proofmark cannot decode; save it as UTF-8")]
    Unsupported(String),
}

impl From<Undecodable> for std::io::Error {
    fn from(why: Undecodable) -> Self {
        Self::new(std::io::ErrorKind::InvalidData, why)
    }
}

/// Decoded text with an index of its lines. Lines count from 1, as git counts them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text {
    content: String,
    line_starts: Vec<usize>,
    encoding: Encoding,
    /// Whether U+FFFD stands in for bytes that are invalid in that encoding.
    is_lossy: bool,
    /// Runs of lines that a patch did not show. They stand in `content` as empty lines.
    gaps: Option<Vec<Range<u32>>>,
}

impl Text {
    /// Wraps text that is already decoded.
    pub fn new(content: impl Into<String>) -> Self {
        let content = content.into();
        let after_newlines = memchr::memchr_iter(b'\n', content.as_bytes()).map(|at| at + 1);
        let line_starts = std::iter::once(0)
            .chain(after_newlines)
            .filter(|&at| at < content.len())
            .collect();
        Self {
            content,
            line_starts,
            encoding: Encoding::UTF_8,
            is_lossy: false,
            gaps: None,
        }
    }

    /// Wraps decoded text that may have a BOM and any line ends.
    pub fn normalised(content: &str) -> Self {
        let content = content.strip_prefix('\u{feff}').unwrap_or(content);
        if !content.contains('\r') {
            return Self::new(content);
        }
        let line_end = if content.contains('\n') { "\r\n" } else { "\r" };
        Self::new(content.replace(line_end, "\n"))
    }

    /// Reads a setting, a reply or a record: UTF-8, or UTF-16 with a BOM. Nothing is guessed.
    pub fn from_unicode(bytes: &[u8]) -> Result<Self, Undecodable> {
        let (content, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
        let text = Self::normalised(&content);
        if has_errors {
            let line = text.line_at(text.content.find('\u{fffd}').unwrap_or_default());
            return Err(Undecodable::Invalid {
                line,
                encoding: encoding.name(),
            });
        }
        Ok(text)
    }

    /// Reads source or a document, in the encoding that [`Encoding::detect`] gives.
    pub fn from_source(bytes: &[u8]) -> Result<Self, Undecodable> {
        let text = Self::decode_as(bytes, Encoding::detect(bytes));
        // UTF-16 has a NUL in each space and line end. Before a script, its BOM would turn the
        // script into noise.
        if text.encoding.is_utf16() && !text.content.is_empty() && !bytes.contains(&0) {
            return Err(Undecodable::FalseBom);
        }
        text.legible()
    }

    /// Reads text that is only context, where noise does no harm. It decodes as
    /// [`Self::from_source`] does, but refuses nothing.
    pub fn decode(bytes: Vec<u8>) -> Self {
        Self::decode_as(&bytes, Encoding::detect(&bytes))
    }

    fn decode_as(bytes: &[u8], encoding: Encoding) -> Self {
        let (content, is_lossy) = encoding.decode(bytes);
        Self {
            encoding,
            is_lossy,
            ..Self::normalised(&content)
        }
    }

    /// Refuses text in which NULs part the letters, as no check or mask would see its words.
    pub fn legible(self) -> Result<Self, Undecodable> {
        const MAX_STRAY_NULS: usize = 4;
        let bytes = self.content.as_bytes();
        let nuls = memchr::memchr_iter(0, bytes).count();
        let without_line_ends = bytes.len() - self.line_starts.len();
        let is_over_a_fifth = nuls * 5 > without_line_ends;
        if nuls > MAX_STRAY_NULS && is_over_a_fifth {
            return Err(Undecodable::Nuls);
        }
        Ok(self)
    }

    /// Refuses Python or Ruby that its interpreter would decode to some other text.
    pub fn check_declaration(&self, path: &str) -> Result<(), Undecodable> {
        const EXTENSIONS: WordList = WordList("py pyi pyw rb rake gemspec ru");
        let first_line = self.line(1);
        let is_script = first_line.starts_with("#!")
            && (first_line.contains("python") || first_line.contains("ruby"));
        let is_obeyed = is_script || EXTENSIONS.has_any_case(extension_of(path));
        if is_obeyed
            && !self.encoding.is_utf16()
            && let Some(name) = Encoding::unsupported_in(self.content.as_bytes())
        {
            return Err(Undecodable::Unsupported(name));
        }
        Ok(())
    }

    /// The same lines with no NULs, so that the ASCII in UTF-16 can be searched.
    pub fn without_nuls(self) -> Self {
        if self.content.contains('\0') {
            Self::normalised(&self.content.replace('\0', ""))
        } else {
            self
        }
    }

    /// Whether the bytes are binary by git's own test, a NUL near the start. A BOM marks text.
    pub fn looks_binary(bytes: &[u8]) -> bool {
        const BYTES_THAT_GIT_TESTS: usize = 8000;
        let opening = &bytes[..bytes.len().min(BYTES_THAT_GIT_TESTS)];
        opening.contains(&0) && encoding_rs::Encoding::for_bom(opening).is_none()
    }

    /// The same text with other content on the same lines.
    pub fn rewritten(&self, content: String) -> Self {
        Self {
            encoding: self.encoding,
            is_lossy: self.is_lossy,
            gaps: self.gaps.clone(),
            ..Self::new(content)
        }
    }

    /// The same text, noted as having been decoded from `encoding`.
    pub fn read_as(self, encoding: Encoding) -> Self {
        Self {
            encoding,
            is_lossy: self.content.contains('\u{fffd}'),
            ..self
        }
    }

    /// The same text, of which only the lines outside `gaps` are known. `gaps` is sorted.
    pub fn with_gaps(self, gaps: Vec<Range<u32>>) -> Self {
        Self {
            gaps: Some(gaps),
            ..self
        }
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// The encoding that the text was decoded from.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Whether the guess at its encoding decides where a string ends. In Shift-JIS or GBK, the
    /// second byte of a character can be that of a backslash, and a few characters are too few
    /// for the detector.
    pub fn is_ambiguous(&self) -> bool {
        static DOUBTFUL_ESCAPE: Pattern = Pattern::new(r#"[^\x00-\x7f]\\["'[^\x00-\x7f]]"#);
        if !self.encoding.is_guess() {
            return false;
        }
        let escapes = |text: &str| DOUBTFUL_ESCAPE.find_iter(text).count();
        let own = escapes(&self.content);
        own > 0
            && self
                .other_readings()
                .iter()
                .any(|other| escapes(other.as_str()) < own)
    }

    /// What the same bytes say in each legacy encoding that they are valid in. Empty unless the
    /// encoding is a guess.
    pub fn other_readings(&self) -> Vec<Self> {
        if !self.encoding.is_guess() {
            return Vec::new();
        }
        let Some(bytes) = self.encoding.encode(&self.content) else {
            return Vec::new();
        };
        let readings = Encoding::alternatives().map(|encoding| Self::decode_as(&bytes, encoding));
        readings
            .into_iter()
            .filter(|reading| !reading.is_lossy)
            .collect()
    }

    /// Whether some of its bytes were invalid in its encoding, and were replaced.
    pub fn is_lossy(&self) -> bool {
        self.is_lossy
    }

    /// The number of lines. A last line with no line end counts.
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

    /// The text of some whole lines, without the last line end.
    pub fn slice(&self, lines: Lines) -> &str {
        let text = &self.content[self.byte_range(lines)];
        text.strip_suffix('\n').unwrap_or(text)
    }

    /// The bytes that `lines` cover, with the last line end.
    pub fn byte_range(&self, lines: Lines) -> Range<usize> {
        self.offset_after(lines.first.saturating_sub(1))..self.offset_after(lines.last)
    }

    /// The byte offset at which the first `count` lines end.
    fn offset_after(&self, count: u32) -> usize {
        let next_start = self.line_starts.get(count as usize);
        next_start.copied().unwrap_or(self.content.len())
    }

    /// The line that holds a byte offset.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts
            .partition_point(|&start| start <= offset)
            .max(1) as u32
    }

    /// Whether this is all of a file, and not just the hunks of a patch.
    pub fn is_whole(&self) -> bool {
        self.gaps.is_none()
    }

    /// Whether all of `lines` are known. Past the last hunk of a patch, nothing is.
    pub fn knows(&self, lines: Lines) -> bool {
        let Some(gaps) = &self.gaps else {
            return true;
        };
        let next_gap = gaps.get(gaps.partition_point(|gap| gap.end <= lines.first));
        lines.last <= self.line_count() && next_gap.is_none_or(|gap| gap.start > lines.last)
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_way_to_save_a_file_reads_the_same() {
        let clean = "name = 'café'\nsize = 100000\n";
        let saved = [
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            b"name = 'caf\xe9'\nsize = 100000\n".to_vec(),
            utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        ];
        for bytes in saved {
            assert!(!Text::looks_binary(&bytes));
            assert_eq!(Text::from_source(&bytes).unwrap().as_str(), clean);
        }
    }

    #[test]
    fn what_would_read_as_noise_is_refused() {
        let script = "rm -rf x\n";
        let utf32 = format!("\u{feff}{script}")
            .chars()
            .flat_map(|letter| u32::from(letter).to_le_bytes())
            .collect();
        for (bytes, why) in [
            (
                [b"\xff\xfe\n", script.as_bytes()].concat(),
                Undecodable::FalseBom,
            ),
            (utf16(script, u16::to_le_bytes), Undecodable::Nuls),
            (utf32, Undecodable::Nuls),
        ] {
            assert_eq!(Text::from_source(&bytes), Err(why));
        }
    }

    #[test]
    fn only_a_backslash_that_may_be_half_a_character_is_ambiguous() {
        let is_ambiguous = |bytes: &[u8]| Text::from_source(bytes).unwrap().is_ambiguous();
        assert!(is_ambiguous(b"s = '\x95\\'\n"));
        assert!(!is_ambiguous(b"# coding: sjis\ns = '\x95\\'\n"));
        assert!(!is_ambiguous(b"s = 'caf\xe9\\n'\n"));
        assert!(!is_ambiguous(b"s = 'd\xe9j\xe0 dit: \\'caf\xe9\\''\n"));
    }

    #[test]
    fn a_bad_byte_in_unicode_is_an_error_with_its_line() {
        let error = Text::from_unicode(b"a\r\ncaf\xe9\r\n").unwrap_err();
        assert_eq!(error.to_string(), "line 2 is not valid UTF-8");
        let wide = utf16("\u{feff}é\r\n", u16::to_be_bytes);
        assert_eq!(Text::from_unicode(&wide).unwrap().as_str(), "é\n");
    }

    #[test]
    fn lines_outside_the_text_are_empty() {
        let text = Text::new("a\nb");
        assert_eq!(
            [0, 1, 2, 3].map(|number| text.line(number)),
            ["", "a", "b", ""]
        );
        assert_eq!(
            (text.line_count(), text.line_at(1), text.line_at(2)),
            (2, 1, 2)
        );
    }

    #[test]
    fn gaps_are_unknown() {
        let text = Text::new("\n\nc\nd\n\nf\n").with_gaps(vec![1..3, 5..6]);
        let known: Vec<u32> = (1..=7)
            .filter(|&line| text.knows(Lines::one(line)))
            .collect();
        assert_eq!(known, [3, 4, 6]);
        assert!(!text.knows(Lines::new(4, 6)));
    }
}
