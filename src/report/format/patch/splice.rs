//! Turns a replacement into bytes that fit the file as it was saved.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::code::change::Side;
use crate::code::mask::holds_mask;
use crate::code::text::{Text, is_active};
use crate::record::AcceptedFinding;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A file at the reviewed head.
pub struct OriginalFile {
    pub bytes: Vec<u8>,
    /// What the seats were shown of it.
    pub masked: Text,
}

/// Why a replacement is not in the patch.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Obstacle {
    #[error(
        "the file is withheld, a link or edited since, or its head is not at hand, as with `--diff`"
    )]
    NoBytes,
    #[error("it names no lines of the file at the head")]
    NoLines,
    #[error("git cannot patch the lines of a file in UTF-16 or with CR line ends")]
    NotLines,
    #[error("it changes nothing")]
    NoChange,
    #[error("it overlaps that of {0}")]
    Overlap(String),
    #[error("the patch would show a secret")]
    Secret,
    #[error("it holds a mask in place of a secret")]
    Mask,
    #[error("it holds a control or invisible character")]
    Invisible,
    #[error("the file's encoding may lack one of its characters")]
    Encoding,
    #[error("the lines that it replaces hold bytes that would not be written back as they are")]
    Lossy,
}

/// A file, with the replacements taken so far. Lines are indexed from 0.
pub(super) struct Target<'a> {
    /// With their line ends.
    pub lines: Vec<&'a [u8]>,
    /// By the first line that each lays claim to.
    pub splices: BTreeMap<usize, Splice>,
    plain: Text,
    masked: &'a Text,
}

pub(super) struct Splice {
    pub removed: Range<usize>,
    pub added: Vec<Vec<u8>>,
    /// The end of the lines that it lays claim to.
    claim_end: usize,
    finding: String,
}

impl<'a> Target<'a> {
    pub fn new(original: &'a OriginalFile) -> Self {
        Self {
            lines: original
                .bytes
                .split_inclusive(|&byte| byte == b'\n')
                .collect(),
            splices: BTreeMap::new(),
            plain: Text::decode(original.bytes.clone()),
            masked: &original.masked,
        }
    }

    pub fn is_secret(&self, index: usize) -> bool {
        self.plain.line(index as u32 + 1) != self.line(index)
    }

    pub fn replace(&mut self, accepted: &AcceptedFinding, code: &str) -> Result<(), Obstacle> {
        let cited = self.cited(accepted)?;
        let (removed, added) = self.narrowed(cited.clone(), code)?;
        let claim = cited.start.min(removed.start)..cited.end.max(removed.end);
        let before = self
            .splices
            .range(..claim.end)
            .next_back()
            .map(|(_, splice)| splice);
        if let Some(other) = before.filter(|other| other.claim_end > claim.start) {
            return Err(Obstacle::Overlap(other.finding.clone()));
        }
        // Git takes a hunk with no line after it to be at the end of the file.
        if (removed.start..=removed.end).any(|index| self.is_secret(index)) {
            return Err(Obstacle::Secret);
        }
        let added = self.saved(&removed, &added)?;
        let splice = Splice {
            removed,
            added,
            claim_end: claim.end,
            finding: accepted.id.clone(),
        };
        self.splices.insert(claim.start, splice);
        Ok(())
    }

    fn line(&self, index: usize) -> &'a str {
        self.masked.line(index as u32 + 1)
    }

    fn cited(&self, accepted: &AcceptedFinding) -> Result<Range<usize>, Obstacle> {
        let has_cr_ends = matches!(self.lines[..], [only] if only.ends_with(b"\r"));
        let is_split_alike = self.lines.len() == self.plain.line_count() as usize;
        if self.plain.encoding().is_utf16() || has_cr_ends || !is_split_alike {
            return Err(Obstacle::NotLines);
        }
        let location = &accepted.finding.location;
        let lines = location.lines().filter(|lines| {
            location.side == Side::Head && lines.first > 0 && lines.last <= self.plain.line_count()
        });
        lines
            .map(|lines| lines.first as usize - 1..lines.last as usize)
            .ok_or(Obstacle::NoLines)
    }

    /// The lines that really change, and what they become.
    fn narrowed<'c>(
        &self,
        mut removed: Range<usize>,
        code: &'c str,
    ) -> Result<(Range<usize>, Vec<&'c str>), Obstacle>
    where
        'a: 'c,
    {
        let mut added: Vec<&str> = code.lines().collect();
        let is_same = |(index, line): &(usize, &&str)| self.line(*index) == **line;
        let same = removed.clone().zip(&added).take_while(is_same).count();
        added.drain(..same);
        removed.start += same;
        let same = removed
            .clone()
            .rev()
            .zip(added.iter().rev())
            .take_while(is_same)
            .count();
        added.truncate(added.len() - same);
        removed.end -= same;
        if removed.is_empty() && added.is_empty() {
            return Err(Obstacle::NoChange);
        }

        // A line that gains or loses the BOM, or the place at an open end, changes too.
        let is_one_sided =
            |removed: &Range<usize>, added: &[_]| removed.is_empty() || added.is_empty();
        let has_next = removed.end < self.lines.len();
        if self.has_bom(&removed) && has_next && is_one_sided(&removed, &added) {
            added.push(self.line(removed.end));
            removed.end += 1;
        }
        if self.has_open_end(&removed) && removed.start > 0 && is_one_sided(&removed, &added) {
            removed.start -= 1;
            added.insert(0, self.line(removed.start));
        }
        Ok((removed, added))
    }

    /// The new lines, saved as the old ones were.
    fn saved(&self, removed: &Range<usize>, added: &[&str]) -> Result<Vec<Vec<u8>>, Obstacle> {
        let kept: BTreeMap<&str, &[u8]> = removed
            .clone()
            .map(|index| (self.line(index), self.body(index)))
            .collect();
        let encoding = self.plain.encoding();
        let is_faithful = |index: usize| {
            encoding
                .encode(self.line(index))
                .is_some_and(|bytes| bytes == self.body(index))
        };
        if !removed.clone().all(is_faithful) {
            return Err(Obstacle::Lossy);
        }
        let mut ended = self.lines.iter().take(removed.start + 1).rev();
        let is_crlf = ended
            .find(|it| it.ends_with(b"\n"))
            .is_some_and(|it| it.ends_with(b"\r\n"));
        let line_end: &[u8] = if is_crlf { b"\r\n" } else { b"\n" };

        let save = |line: &&str| match kept.get(line) {
            Some(body) => Ok(body.to_vec()),
            None if holds_mask(line) => Err(Obstacle::Mask),
            None if line.chars().any(|it| it != '\t' && is_active(it)) => Err(Obstacle::Invisible),
            None => self.encoded(line).ok_or(Obstacle::Encoding),
        };
        let mut lines: Vec<Vec<u8>> = added.iter().map(save).collect::<Result<_, _>>()?;
        if let Some(first) = lines.first_mut().filter(|_| self.has_bom(removed)) {
            *first = [BOM, first].concat();
        }
        let ended = lines
            .len()
            .saturating_sub(self.has_open_end(removed).into());
        lines
            .iter_mut()
            .take(ended)
            .for_each(|line| line.extend(line_end));
        lines.pop_if(|last| last.is_empty());
        Ok(lines)
    }

    /// A legacy encoding may be a wrong guess, or a wider one than the compiler reads. So only
    /// characters that the file holds already are written in it.
    fn encoded(&self, line: &str) -> Option<Vec<u8>> {
        let encoding = self.plain.encoding();
        let is_known = |letter: char| letter.is_ascii() || self.plain.as_str().contains(letter);
        let is_sure = encoding.is_utf8() && !self.plain.is_lossy();
        if is_sure || line.chars().all(is_known) {
            encoding.encode(line)
        } else {
            None
        }
    }

    /// A line without the BOM and its line end.
    fn body(&self, index: usize) -> &'a [u8] {
        let line = self.lines[index];
        let line = line
            .strip_prefix(BOM)
            .filter(|_| index == 0)
            .unwrap_or(line);
        line.strip_suffix(b"\r\n")
            .or(line.strip_suffix(b"\n"))
            .unwrap_or(line)
    }

    fn has_bom(&self, lines: &Range<usize>) -> bool {
        lines.start == 0 && self.lines.first().is_some_and(|line| line.starts_with(BOM))
    }

    /// Whether `lines` reach the end of a file that has no final newline.
    fn has_open_end(&self, lines: &Range<usize>) -> bool {
        lines.end == self.lines.len() && self.lines.last().is_some_and(|it| !it.ends_with(b"\n"))
    }
}
