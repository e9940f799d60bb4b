//! Picks the reader for a file, and lists the paths that the file declares.

use super::declaration::Declaration;
use super::{data_manifests, fields, imports, line_manifests};
use crate::checks::engine::ParsedSource;
use crate::code::change::{FileChange, Side};
use crate::code::text::{FIXTURE_FOLDERS, WordList};

/// The paths that one side of a file declares: all of a manifest's, or the imports on `lines`.
pub(super) fn declarations_in(
    file: &FileChange,
    side: Side,
    lines: impl Iterator<Item = u32>,
) -> Vec<Declaration> {
    let Some(ParsedSource { path, text, .. }) = ParsedSource::new(file, side) else {
        return Vec::new();
    };
    if is_sample(path) {
        Vec::new()
    } else if let Some(read) = data_manifests::reader_of(path) {
        read(path, &fields::fields_of(path, text).unwrap_or_default())
    } else if let Some(read) = line_manifests::reader_of(path) {
        read(path, text)
    } else if let Some(syntax) = imports::syntax_of(path, text) {
        imports::on_lines(syntax, path, text, lines)
    } else {
        Vec::new()
    }
}

/// Whether the file is a manifest, a workflow or the like, in a format that has a reader.
pub(super) fn is_manifest(path: &str) -> bool {
    data_manifests::reader_of(path).is_some() || line_manifests::reader_of(path).is_some()
}

/// Whether a file is data for a test, or is copied elsewhere before its paths mean anything.
pub(super) fn is_sample(path: &str) -> bool {
    const FOLDERS: WordList = WordList(
        "*fixture* test-data __snapshots__ snapshots cases baselines corpus template \
         templates template-* *-template skeleton stubs blueprints snippets *{{*",
    );
    FIXTURE_FOLDERS.has_folder_of(path)
        || FOLDERS.has_folder_of(path)
        || path.contains("test/resources/")
        || path.contains("tests/ui/")
}
