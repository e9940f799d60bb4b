//! Scans files that are too large to hold in memory, and only the parts of them that are new.
//!
//! A file is cut into pieces at lines that are picked by their content, so an edit alters the piece
//! that it falls in and leaves the others as they were. A piece that was seen before, in the base
//! or in another version, is not scanned again.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, Read};

use super::exposure::Exposure;
use crate::code::change::Content;
use crate::code::text::Text;

/// A piece is scanned together with this much of the one before, for the secret on their border.
const OVERLAP: usize = 8 << 10;
/// The average size of a piece, in bytes.
const USUAL_PIECE: u64 = 64 << 10;
/// A piece ends at this size, even within a line.
const LARGEST_PIECE: usize = 256 << 10;

/// Scans large files for secrets, and remembers the pieces that it has read.
#[derive(Debug, Default)]
pub struct LargeFiles {
    /// A hash of each piece, with its path and the piece before it.
    seen: HashSet<u64>,
}

impl LargeFiles {
    /// Reads a version whose secrets are already known, so that its pieces are not scanned later.
    pub fn remember(&mut self, path: &str, content: &mut dyn BufRead) -> io::Result<()> {
        self.each_new_piece(path, content, |_| {})
    }

    /// Gives `take` each secret in the pieces that are new. A secret in an overlap may come twice.
    pub fn scan(
        &mut self,
        path: &str,
        commit: Option<&str>,
        content: &mut dyn BufRead,
        take: &mut dyn FnMut(Exposure),
    ) -> io::Result<()> {
        self.each_new_piece(path, content, |piece| {
            // Without its NULs, the ASCII of UTF-16 reads as ASCII.
            let text = String::from_utf8_lossy(piece.bytes)
                .replace('\0', "")
                .replace("\r\n", "\n");
            for mut exposure in Exposure::all_in(path, Text::new(&*text), commit) {
                // The next piece has the whole of a value that this one cuts short.
                if piece.is_last || !text.ends_with(&exposure.needle) {
                    exposure.line = exposure.line.saturating_add(piece.lines_before);
                    take(exposure);
                }
            }
        })
    }

    /// Cuts a text file into pieces, and gives `take` those that it has not seen before.
    fn each_new_piece(
        &mut self,
        path: &str,
        content: &mut dyn BufRead,
        mut take: impl FnMut(FilePiece),
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        let mut lines_before = 0_u32;
        let mut previous_hash = None;
        loop {
            let hash = append_piece(content, &mut bytes)?;
            if previous_hash.is_none() && Content::is_binary(path, &bytes, None) {
                tracing::debug!(
                    path,
                    "a large file is binary, and is not searched for secrets"
                );
                return Ok(());
            }
            let is_last = content.fill_buf()?.is_empty();
            if self.seen.insert(hash_of((path, previous_hash, hash))) {
                take(FilePiece {
                    bytes: &bytes,
                    lines_before,
                    is_last,
                });
            }
            if is_last {
                return Ok(());
            }
            // Keep only the overlap for the next piece.
            let done = bytes.len().saturating_sub(OVERLAP);
            let lines = memchr::memchr_iter(b'\n', &bytes[..done]).count();
            lines_before = lines_before.saturating_add(lines as u32);
            bytes.drain(..done);
            previous_hash = Some(hash);
        }
    }
}

/// A part of a large file.
struct FilePiece<'a> {
    /// Its bytes, after the overlap with the piece before.
    bytes: &'a [u8],
    /// How many line ends the file has before `bytes`.
    lines_before: u32,
    is_last: bool,
}

/// Reads the next piece onto the end of `bytes`, and returns its hash.
fn append_piece(content: &mut dyn BufRead, bytes: &mut Vec<u8>) -> io::Result<u64> {
    let start = bytes.len();
    let mut hasher = DefaultHasher::new();
    loop {
        let line_start = bytes.len();
        let room = LARGEST_PIECE - (line_start - start);
        let length = Read::take(&mut *content, room as u64).read_until(b'\n', bytes)?;
        let line_hash = hash_of(&bytes[line_start..]);
        hasher.write_u64(line_hash);
        // The longer a line, the likelier it is to end a piece.
        let ends_piece = line_hash % USUAL_PIECE < length as u64 && bytes.len() - start >= OVERLAP;
        if length == 0 || ends_piece {
            return Ok(hasher.finish());
        }
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token() -> String {
        ["gh", "p_", "x7Kq2mVz9Lp4Rt8Wn3", "Yb6Hd1Fj5Gs0Ce7UaQ"].concat()
    }

    fn found(files: &mut LargeFiles, text: &str) -> Vec<(String, u32)> {
        let mut found = Vec::new();
        let mut take = |it: Exposure| found.push((it.needle, it.line));
        files
            .scan("a.txt", None, &mut text.as_bytes(), &mut take)
            .unwrap();
        found.dedup();
        found
    }

    #[test]
    fn a_token_is_found_whole_wherever_a_long_line_is_cut() {
        for before_the_cut in [0, 5, 36, 40, 41] {
            let padding = " ".repeat(LARGEST_PIECE - 2 - before_the_cut);
            let text = format!("a\n{padding}{} and on\n", token());
            assert_eq!(
                found(&mut LargeFiles::default(), &text),
                [(token(), 2)],
                "{before_the_cut}"
            );
        }
    }

    #[test]
    fn only_the_pieces_around_an_edit_are_read_again() {
        let rows: String = (0..60_000)
            .map(|number| format!("row {number} of many\n"))
            .collect();
        let old = format!("{rows}{}\n", token());
        let mut files = LargeFiles::default();
        files.remember("a.txt", &mut old.as_bytes()).unwrap();
        let pieces = files.seen.len();

        let added = token().replace('x', "y");
        let new = old.replace("row 9000 ", &format!("{added}\nrow 9000 "));
        assert_eq!(found(&mut files, &new), [(added, 9001)]);
        assert!(
            pieces > 10 && files.seen.len() <= pieces + 3,
            "{pieces} {}",
            files.seen.len()
        );
    }
}
