//! Turns a replacement into bytes that fit the file as it was saved.
//!
//! A seat writes its replacement against the decoded and masked text. Here it is narrowed to the
//! lines that really change, and given the file's encoding, line ends and byte order mark. A
//! replacement that cannot be written back faithfully, or that would show a secret, is left out
//! with its [`Obstacle`]. Nothing here checks that the result still parses.

use std::collections::BTreeMap;
use std::ops::Range;

use super::obstacle::Obstacle;
use crate::code::mask::holds_mask;
use crate::code::text::{Text, is_active};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A file at the reviewed head.
pub struct OriginalFile {
    /// The file as it was saved.
    pub bytes: Vec<u8>,
    /// The text that the seats were shown, with its secrets masked.
    pub masked: Text,
}

/// A file, with the replacements taken so far. Lines are indexed from 0.
#[derive(Clone)]
pub(super) struct SplicedFile<'a> {
    /// The saved bytes of each line, with its line end.
    pub lines: Vec<&'a [u8]>,
    /// The replacements, by the first line that each lays claim to.
    pub splices: BTreeMap<usize, Splice>,
    unmasked: Text,
    masked: &'a Text,
}

/// A replacement that has been taken.
#[derive(Clone)]
pub(super) struct Splice {
    pub removed: Range<usize>,
    /// The bytes of each new line, with its line end.
    pub added: Vec<Vec<u8>>,
    /// The end of the lines that no other replacement may touch: those it cites, and those it removes.
    claim_end: usize,
    finding_id: String,
}

/// Lines to remove, and the text of the lines that take their place.
struct LineReplacement<'a> {
    removed: Range<usize>,
    added: Vec<&'a str>,
}

impl Splice {
    /// How many lines longer it makes the file.
    pub fn growth(&self) -> isize {
        self.added.len() as isize - self.removed.len() as isize
    }
}

impl LineReplacement<'_> {
    fn only_inserts_or_deletes(&self) -> bool {
        self.removed.is_empty() || self.added.is_empty()
    }
}

impl<'a> SplicedFile<'a> {
    /// The file with no replacement yet.
    pub fn new(original: &'a OriginalFile) -> Self {
        Self {
            lines: original
                .bytes
                .split_inclusive(|&byte| byte == b'\n')
                .collect(),
            splices: BTreeMap::new(),
            unmasked: Text::decode(original.bytes.clone()),
            masked: &original.masked,
        }
    }

    /// Whether a line holds a secret.
    pub fn is_secret(&self, index: usize) -> bool {
        self.unmasked.line(index as u32 + 1) != self.line(index)
    }

    /// Takes `added` in place of the `cited` lines for a finding, unless something stands in the way.
    pub fn replace(
        &mut self,
        cited: Range<usize>,
        added: Vec<&str>,
        finding_id: &str,
    ) -> Result<(), Obstacle> {
        self.check_lines(&cited)?;
        let mut replacement = self.narrowed(cited.clone(), added)?;
        self.widen_at_file_ends(&mut replacement);
        let removed = replacement.removed.clone();

        let claim = cited.start.min(removed.start)..cited.end.max(removed.end);
        // The next line must be shown too: git takes a hunk with none to be at the end of the file.
        if (removed.start..=removed.end).any(|index| self.is_secret(index)) {
            return Err(Obstacle::Secret);
        }
        let splice = Splice {
            removed,
            added: self.saved_lines(&replacement)?,
            claim_end: claim.end,
            finding_id: finding_id.to_owned(),
        };

        match self.splice_within(&claim) {
            // Two findings may have the very same fix.
            Some(other) if other.removed == splice.removed && other.added == splice.added => {}
            Some(other) => return Err(Obstacle::Overlap(other.finding_id.clone())),
            None => {
                self.splices.insert(claim.start, splice);
            }
        }
        Ok(())
    }

    /// Every line as the seats saw it.
    pub fn text_lines(&self) -> Vec<&'a str> {
        self.masked.lines().map(|(_, line)| line).collect()
    }

    /// The bytes of the file with its replacements made.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut next = 0;
        for splice in self.splices.values() {
            bytes.extend(self.lines[next..splice.removed.start].concat());
            bytes.extend(splice.added.concat());
            next = splice.removed.end;
        }
        bytes.extend(self.lines[next..].concat());
        bytes
    }

    /// Bytes that are in this file's encoding, as text.
    pub fn decode(&self, bytes: &[u8]) -> String {
        match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => self.unmasked.encoding().decode(bytes).0.into_owned(),
        }
    }

    /// A replacement that lays claim to any of these lines, or starts where they do.
    fn splice_within(&self, lines: &Range<usize>) -> Option<&Splice> {
        let before_end = self.splices.range(..lines.end).next_back();
        let overlapping = before_end.filter(|(_, splice)| splice.claim_end > lines.start);
        overlapping
            .map(|(_, splice)| splice)
            .or(self.splices.get(&lines.start))
    }

    /// A line as the seats saw it.
    fn line(&self, index: usize) -> &'a str {
        self.masked.line(index as u32 + 1)
    }

    fn check_lines(&self, cited: &Range<usize>) -> Result<(), Obstacle> {
        let line_count = self.unmasked.line_count();
        let has_cr_ends = matches!(self.lines[..], [only] if only.ends_with(b"\r"));
        let git_sees_same_lines = self.lines.len() == line_count as usize;
        if self.unmasked.encoding().is_utf16() || has_cr_ends || !git_sees_same_lines {
            return Err(Obstacle::NotLines);
        }
        if cited.end > self.lines.len() {
            return Err(Obstacle::NoLines);
        }
        Ok(())
    }

    /// Leaves out the lines at either end that `added` repeats unchanged.
    fn narrowed<'c>(
        &self,
        cited: Range<usize>,
        mut added: Vec<&'c str>,
    ) -> Result<LineReplacement<'c>, Obstacle> {
        let is_same = |&(index, line): &(usize, &&str)| self.line(index) == *line;
        let mut removed = cited;

        let same_at_start = removed.clone().zip(&added).take_while(is_same).count();
        removed.start += same_at_start;
        added.drain(..same_at_start);

        let from_the_end = removed.clone().rev().zip(added.iter().rev());
        let same_at_end = from_the_end.take_while(is_same).count();
        removed.end -= same_at_end;
        added.truncate(added.len() - same_at_end);

        if removed.is_empty() && added.is_empty() {
            return Err(Obstacle::NoChange);
        }
        Ok(LineReplacement { removed, added })
    }

    /// Takes in a neighbouring line whose bytes change too: one that gains or loses the byte order
    /// mark, or the last place in a file that has no final newline.
    fn widen_at_file_ends<'c>(&self, replacement: &mut LineReplacement<'c>)
    where
        'a: 'c,
    {
        if replacement.only_inserts_or_deletes()
            && self.starts_at_bom(&replacement.removed)
            && replacement.removed.end < self.lines.len()
        {
            replacement.added.push(self.line(replacement.removed.end));
            replacement.removed.end += 1;
        }
        if replacement.only_inserts_or_deletes()
            && self.reaches_open_end(&replacement.removed)
            && replacement.removed.start > 0
        {
            replacement.removed.start -= 1;
            replacement
                .added
                .insert(0, self.line(replacement.removed.start));
        }
    }

    /// The bytes of the new lines, saved as the old ones were.
    fn saved_lines(&self, replacement: &LineReplacement) -> Result<Vec<Vec<u8>>, Obstacle> {
        let LineReplacement { removed, added } = replacement;
        if !removed.clone().all(|index| self.encodes_back(index)) {
            return Err(Obstacle::Lossy);
        }

        // A line that only moves keeps its bytes, whatever they are.
        let old_lines: BTreeMap<&str, &[u8]> = removed
            .clone()
            .map(|index| (self.line(index), self.content(index)))
            .collect();
        let mut lines = Vec::new();
        for line in added {
            lines.push(match old_lines.get(line) {
                Some(bytes) => bytes.to_vec(),
                None => self.encode_new_line(line)?,
            });
        }

        if self.starts_at_bom(removed)
            && let Some(first) = lines.first_mut()
        {
            *first = [BOM, first].concat();
        }
        let mut ended_count = lines.len();
        if self.reaches_open_end(removed) {
            ended_count = ended_count.saturating_sub(1);
        }
        let line_end = self.line_end_at(removed.start);
        for line in &mut lines[..ended_count] {
            line.extend(line_end);
        }
        // An empty line with no line end is no line.
        lines.pop_if(|last| last.is_empty());
        Ok(lines)
    }

    /// Whether encoding a line's text gives the bytes that it was decoded from.
    fn encodes_back(&self, index: usize) -> bool {
        let bytes = self.unmasked.encoding().encode(self.line(index));
        bytes.is_some_and(|bytes| bytes == self.content(index))
    }

    fn encode_new_line(&self, line: &str) -> Result<Vec<u8>, Obstacle> {
        check_new_line(line)?;
        // A legacy encoding may be a wrong guess, or a wider one than the compiler reads. So only
        // characters that the file holds already are written in it.
        let encoding = self.unmasked.encoding();
        let is_surely_utf8 = encoding.is_utf8() && !self.unmasked.is_lossy();
        let text = self.unmasked.as_str();
        let is_known = |character: char| character.is_ascii() || text.contains(character);
        if !is_surely_utf8 && !line.chars().all(is_known) {
            return Err(Obstacle::Encoding);
        }
        encoding.encode(line).ok_or(Obstacle::Encoding)
    }

    /// The line end of a line or, if it has none, that of the nearest line above.
    fn line_end_at(&self, index: usize) -> &'static [u8] {
        let mut upwards = self.lines.iter().take(index + 1).rev();
        match upwards.find(|line| line.ends_with(b"\n")) {
            Some(line) if line.ends_with(b"\r\n") => b"\r\n",
            _ => b"\n",
        }
    }

    /// The bytes of a line, without the byte order mark and the line end.
    fn content(&self, index: usize) -> &'a [u8] {
        let mut line = self.lines[index];
        if index == 0 {
            line = line.strip_prefix(BOM).unwrap_or(line);
        }
        line.strip_suffix(b"\r\n")
            .or(line.strip_suffix(b"\n"))
            .unwrap_or(line)
    }

    /// Whether `lines` start a file that has a byte order mark.
    fn starts_at_bom(&self, lines: &Range<usize>) -> bool {
        lines.start == 0 && self.lines.first().is_some_and(|line| line.starts_with(BOM))
    }

    /// Whether `lines` reach the end of a file that has no final newline.
    fn reaches_open_end(&self, lines: &Range<usize>) -> bool {
        lines.end == self.lines.len()
            && self.lines.last().is_some_and(|line| !line.ends_with(b"\n"))
    }
}

/// Refuses a line that would put a mask, or something that no reader can see, in a file.
pub(super) fn check_new_line(line: &str) -> Result<(), Obstacle> {
    if holds_mask(line) {
        return Err(Obstacle::Mask);
    }
    if line
        .chars()
        .any(|character| character != '\t' && is_active(character))
    {
        return Err(Obstacle::Invisible);
    }
    Ok(())
}
