//! The parts of a path. Every path is relative to the root, with `/`.

use std::collections::BTreeSet;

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

/// Without `.`, empty parts, or any `..` that follows a folder.
pub fn normal_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// A path from a folder, as a path from the root. `None` if it leaves the root.
pub fn joined(folder: &str, path: &str) -> Option<String> {
    Some(normal_path(&format!("{folder}/{path}"))).filter(|it| it.split('/').next() != Some(".."))
}

/// Every folder above any of the paths, with its closing `/`, and the root.
pub fn folders_holding<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let above = paths.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at]));
    above.chain([""]).collect()
}

/// A path as text. Each byte that is not UTF-8 is written `\xNN`, so that distinct paths stay so.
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
        match piece
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) if !byte.is_ascii() => {
                bytes.extend([byte].into_iter().chain(piece[2..].bytes()))
            }
            _ => bytes.extend(br"\x".iter().copied().chain(piece.bytes())),
        }
    }
    if path_from_bytes(&bytes) == path {
        bytes
    } else {
        path.into()
    }
}
