//! Files that a patch calls binary. The change's own `.gitattributes` can make git say that of any
//! file, so the word alone is not believed.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::cursor::Cursor;
use super::hunk::PatchHunk;
use super::rows::PatchRow;
use crate::code::change::file_types::is_binary_path;
use crate::code::change::version::Content;

/// Why a file is unreadable while nothing shows it to be binary.
pub const UNPROVEN: &str = "the patch calls it binary and does not show it; use `git diff --text`";

const BASE_85: &[u8] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// How many times its size in the patch a file may take in memory.
const MAX_GROWTH: usize = 100;

/// What stands for a file of which the patch says only that it is binary.
pub fn by_name(path: &str) -> Content {
    if is_binary_path(path) {
        Content::Binary
    } else {
        Content::Unreadable(UNPROVEN.into())
    }
}

/// Reads what follows `GIT binary patch`: a hunk that replaces all the text, or else what stands
/// for the file.
pub fn read(path: &str, cursor: &mut Cursor<'_>, file_bytes: u64) -> Result<PatchHunk, Content> {
    let header = cursor.number();
    if is_binary_path(path) {
        return Err(Content::Binary);
    }
    let new = read_literal(cursor).ok_or_else(|| by_name(path))?;
    if Content::is_ciphertext(&new.bytes) {
        return Err(Content::decode(path, new.bytes, None));
    }
    if Content::is_binary(path, &new.bytes, None) {
        return Err(Content::Binary);
    }
    if new.size > file_bytes {
        return Err(Content::TooLarge(new.size));
    }
    let old = read_literal(cursor).ok_or_else(|| by_name(path))?;
    if !old.is_whole() || !new.is_whole() || Content::is_binary(path, &old.bytes, None) {
        return Err(by_name(path));
    }
    let rows = old
        .lines()
        .map(PatchRow::Removed)
        .chain(new.lines().map(PatchRow::Added))
        .collect();
    Ok(PatchHunk {
        header,
        skipped: 0,
        rows,
    })
}

/// One side of a file, which the patch holds in full and not as a delta.
struct BinaryLiteral {
    /// The size in bytes that the patch declares.
    size: u64,
    /// The inflated bytes, or only their start if they grow too much.
    bytes: Vec<u8>,
}

impl BinaryLiteral {
    fn is_whole(&self) -> bool {
        self.bytes.len() as u64 == self.size
    }

    /// The lines as a hunk holds them, without carriage returns at their ends.
    fn lines(&self) -> impl Iterator<Item = Vec<u8>> {
        let lines = self.bytes.split_inclusive(|&byte| byte == b'\n');
        lines.map(|line| match line.strip_suffix(b"\r\n") {
            Some(text) => [text, b"\n"].concat(),
            None => line.to_vec(),
        })
    }
}

/// Reads a `literal` block: a size, and then deflated bytes in base 85.
fn read_literal(cursor: &mut Cursor<'_>) -> Option<BinaryLiteral> {
    let size = cursor.take("literal ")?.parse().ok()?;
    let mut packed = Vec::new();
    while let Some(line) = cursor.peek(0).filter(|line| !line.is_empty()) {
        packed.extend(decoded_line(line.as_bytes())?);
        cursor.advance();
    }
    cursor.advance();
    let mut bytes = Vec::new();
    let limit = packed.len() * MAX_GROWTH;
    ZlibDecoder::new(&packed[..])
        .take(limit as u64)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(BinaryLiteral { size, bytes })
}

/// Decodes one line of base 85. A letter gives the number of bytes, and five digits follow for each
/// four of them.
fn decoded_line(line: &[u8]) -> Option<Vec<u8>> {
    let value_of = |digit: &u8| BASE_85.iter().position(|known| known == digit);
    let (letter, digits) = line.split_first()?;
    // `A`, whose value is 10, stands for one byte.
    let length = value_of(letter)?.checked_sub(9)?;
    if digits.len() != length.div_ceil(4) * 5 {
        return None;
    }
    let mut bytes = Vec::new();
    for group in digits.chunks(5) {
        let mut number = 0_u32;
        for digit in group {
            number = number
                .checked_mul(85)?
                .checked_add(value_of(digit)? as u32)?;
        }
        bytes.extend(number.to_be_bytes());
    }
    bytes.truncate(length);
    Some(bytes)
}
