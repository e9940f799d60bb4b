//! The paths in a patch's headers.

use crate::code::text::path_from_bytes;

pub const NO_FILE: &str = "/dev/null";

/// A name on a `---` or `+++` line, and the timestamp after it.
pub fn with_stamp(text: &str) -> (String, &str) {
    if let Some(parts) = unquoted(text) {
        return parts;
    }
    // Pasting turns the tab before a timestamp into spaces.
    let is_date = |rest: &str| {
        rest.trim_start()
            .split('-')
            .map(str::len)
            .take(2)
            .eq([4, 2])
    };
    let pasted = || text.rsplit_once("  ").filter(|(_, rest)| is_date(rest));
    let (name, stamp) = text.rsplit_once('\t').or_else(pasted).unwrap_or((text, ""));
    (
        name.trim_end_matches(|end| end == ' ' && !text.contains('\t'))
            .to_owned(),
        stamp,
    )
}

/// A name that fills the rest of its line.
pub fn whole(text: &str) -> String {
    unquoted(text).map_or_else(|| text.to_owned(), |(name, _)| name)
}

/// Splits two names at the `separator` that leaves the same path on both sides, or else at the
/// likeliest one.
pub fn pair(text: &str, separator: &str) -> Option<(String, String)> {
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
    let places = text.match_indices(separator).take(64).map(|(at, _)| at);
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
    let shared: usize = from_end
        .take_while(|(a, b)| a == b)
        .map(|(part, _)| part.len() + 1)
        .sum();
    let (bare_old, bare_new) = (old.strip_prefix("a/"), new.strip_prefix("b/"));
    let (old, new) = match (bare_old, bare_new) {
        _ if old == NO_FILE => (bare_new.unwrap_or(new), bare_new.unwrap_or(new)),
        _ if new == NO_FILE => (bare_old.unwrap_or(old), bare_old.unwrap_or(old)),
        _ if shared > 1 => (
            &new[new.len() + 1 - shared..],
            &new[new.len() + 1 - shared..],
        ),
        (Some(old), Some(new)) => (old, new),
        _ => (old, new),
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
    let defused = parts.map(|part| {
        let pieces = part
            .split('\\')
            .map(|piece| if piece == ".." { "__" } else { piece });
        pieces.collect::<Vec<_>>().join("\\")
    });
    let path = defused.collect::<Vec<_>>().join("/");
    // A leading `\x` is a byte that is not UTF-8; any other backslash is a root on Windows.
    if path.starts_with("\\x") {
        path
    } else {
        path.trim_start_matches(['\\', '/']).to_owned()
    }
}

/// Reads a C-style quoted name, and returns what follows it.
fn unquoted(text: &str) -> Option<(String, &str)> {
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
            [b'\\', letter, ..] => {
                let control = b"abtnvfr"
                    .iter()
                    .zip(7..)
                    .find(|&(&known, _)| known == letter);
                (control.map_or(letter, |(_, code)| code), 2)
            }
            [byte, ..] => (byte, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}
