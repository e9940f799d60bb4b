//! The parts of a path. Every path is relative to the root, with `/`.

use std::collections::BTreeSet;

use super::escape::is_active;

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What follows the last dot of a file's name, as it is spelt. Empty if there is no dot.
pub fn extension_of(path: &str) -> &str {
    file_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// The path without its last part. The root is the empty path.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The name of each folder on the way to a path, innermost first.
pub fn folder_names(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').skip(1)
}

/// Tidies a path: it drops each `.` and empty part, and each `..` with the folder before it.
pub fn normal_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Turns a path from `folder` into a path from the root. `None` if it leaves the root.
pub fn path_from_root(folder: &str, path: &str) -> Option<String> {
    let path = normal_path(&format!("{folder}/{path}"));
    if path == ".." || path.starts_with("../") {
        return None;
    }
    Some(path)
}

/// Whether a path is tidy, stays below the root and out of any git directory, and reads the same on
/// every system. Only such a path may be written for a model.
pub fn is_plain_path(path: &str) -> bool {
    let is_plain = |part: &str| {
        // Windows ignores a closing dot or space, and has a short name for each folder.
        let name = part.trim_end_matches(['.', ' ']).to_lowercase();
        !matches!(name.as_str(), "" | ".git" | "git~1")
    };
    let is_odd =
        |letter: char| is_active(letter) || matches!(letter, '\\' | ':' | '\u{200c}'..='\u{200f}');
    !path.contains(is_odd) && path.split('/').all(is_plain)
}

/// Every folder above any of the paths, with its closing `/`, and the root.
pub fn folders_holding<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let above = paths.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at]));
    above.chain([""]).collect()
}

/// Reads a path as text. Each byte that is not UTF-8 is written `\xNN`, so that distinct paths
/// stay distinct.
pub fn path_from_bytes(bytes: &[u8]) -> String {
    let runs = bytes.utf8_chunks();
    runs.map(|run| format!("{}{}", run.valid(), run.invalid().escape_ascii()))
        .collect()
}

/// Undoes [`path_from_bytes`].
pub fn path_to_bytes(path: &str) -> Vec<u8> {
    let mut pieces = path.split(r"\x");
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let digits = piece.get(..2).unwrap_or_default();
        match u8::from_str_radix(digits, 16) {
            Ok(byte) if !byte.is_ascii() => {
                bytes.push(byte);
                bytes.extend(piece[2..].bytes());
            }
            _ => {
                bytes.extend(br"\x");
                bytes.extend(piece.bytes());
            }
        }
    }
    // If the bytes would be written otherwise, the backslashes are part of the name itself.
    if path_from_bytes(&bytes) == path {
        bytes
    } else {
        path.into()
    }
}
