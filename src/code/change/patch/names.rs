//! The paths in a patch's headers.

use crate::code::text::path_from_bytes;

/// The name that a patch gives to the absent side of a new or a deleted file.
pub const NO_FILE: &str = "/dev/null";

/// A name on a `---` or `+++` line, and the timestamp after it.
pub fn with_stamp(text: &str) -> (String, &str) {
    if let Some(parts) = unquoted(text) {
        return parts;
    }
    if let Some((name, stamp)) = text.rsplit_once('\t') {
        return (name.to_owned(), stamp);
    }
    // Pasting turns the tab before a timestamp into spaces.
    let (name, stamp) = match text.rsplit_once("  ") {
        Some((name, stamp)) if starts_with_date(stamp) => (name, stamp),
        _ => (text, ""),
    };
    (name.trim_end_matches(' ').to_owned(), stamp)
}

/// Whether text starts in the shape of `2024-01-`.
fn starts_with_date(text: &str) -> bool {
    let lengths = text.trim_start().split('-').map(str::len);
    lengths.take(2).eq([4, 2])
}

/// A name that fills the rest of its line.
pub fn whole(text: &str) -> String {
    match unquoted(text) {
        Some((name, _)) => name,
        None => text.to_owned(),
    }
}

/// Splits two names at the `separator` that leaves the same path on both sides, or else at the
/// likeliest one.
pub fn pair(text: &str, separator: &str) -> Option<(String, String)> {
    const MAX_SPLITS: usize = 64;
    // A name that really ends in a space has one before the separator too.
    let text = if text.contains("  ") {
        text
    } else {
        text.trim_end_matches(' ')
    };
    if let Some((first, rest)) = unquoted(text) {
        return Some((first, whole(rest.strip_prefix(separator)?)));
    }
    let split = |at: usize| Some((text.get(..at)?, text.get(at..)?.strip_prefix(separator)?));
    let middle = text.len().saturating_sub(separator.len()) / 2;
    let places = text
        .match_indices(separator)
        .take(MAX_SPLITS)
        .map(|(at, _)| at);
    let splits: Vec<_> = std::iter::once(middle)
        .chain(places)
        .filter_map(split)
        .collect();
    let is_same = |(a, b): &&(&str, &str)| a == b || below_top(a) == below_top(b);
    let is_marked = |(_, b): &&(&str, &str)| b.starts_with("b/") || b.starts_with('"');
    let (first, second) = splits
        .iter()
        .find(is_same)
        .or(splits.iter().find(is_marked))
        .or(splits.first())?;
    Some(((*first).to_owned(), whole(second)))
}

/// The old and the new path, without the folders that only tell the two sides apart.
pub fn without_prefixes(old: &str, new: &str) -> (String, String) {
    let from_end = old.rsplit('/').zip(new.rsplit('/'));
    // The length of the parts that both paths end with, counting a `/` before each.
    let shared: usize = from_end
        .take_while(|(a, b)| a == b)
        .map(|(part, _)| part.len() + 1)
        .sum();
    let (old, new) = if old == NO_FILE {
        let path = new.strip_prefix("b/").unwrap_or(new);
        (path, path)
    } else if new == NO_FILE {
        let path = old.strip_prefix("a/").unwrap_or(old);
        (path, path)
    } else if shared > 1 {
        let path = &new[new.len() + 1 - shared..];
        (path, path)
    } else if let (Some(old), Some(new)) = (old.strip_prefix("a/"), new.strip_prefix("b/")) {
        (old, new)
    } else {
        (old, new)
    };
    let is_backup = matches!(old.strip_prefix(new), Some(".orig" | ".old" | ".bak" | "~"));
    (confined(if is_backup { new } else { old }), confined(new))
}

/// The path without its first folder.
pub fn below_top(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, rest)| rest)
}

/// A path that cannot leave the folder it is joined to: a root is dropped, and `..` becomes `__`.
pub fn confined(path: &str) -> String {
    let path = match path.as_bytes() {
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => &path[2..],
        _ => path,
    };
    let parts = path.split('/').filter(|part| !matches!(*part, "" | "."));
    let path = parts
        .map(without_parent_steps)
        .collect::<Vec<_>>()
        .join("/");
    // A leading `\x` is a byte that is not UTF-8; any other backslash is a root on Windows.
    if path.starts_with("\\x") {
        path
    } else {
        path.trim_start_matches(['\\', '/']).to_owned()
    }
}

/// Replaces `..` in one part of a path, where Windows may see several parts between backslashes.
fn without_parent_steps(part: &str) -> String {
    let pieces = part
        .split('\\')
        .map(|piece| if piece == ".." { "__" } else { piece });
    pieces.collect::<Vec<_>>().join("\\")
}

/// Reads a C-style quoted name, and returns what follows it.
pub(super) fn unquoted(text: &str) -> Option<(String, &str)> {
    let mut rest = text.strip_prefix('"')?.as_bytes();
    let mut name = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [] => return None,
            [b'"', ..] => {
                return Some((path_from_bytes(&name), &text[text.len() + 1 - rest.len()..]));
            }
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
            }
            [b'\\', letter, ..] => (escaped_byte(letter), 2),
            [byte, ..] => (byte, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}

/// The byte that a backslash and this letter stand for.
fn escaped_byte(letter: u8) -> u8 {
    match letter {
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        _ => letter,
    }
}
