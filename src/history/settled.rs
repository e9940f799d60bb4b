//! Says which files need no second reading in a re-review.
//!
//! A file is settled if the earlier round read it as it is, in the same context, and it seems to
//! depend on nothing that has changed since. It depends on another file if one of its import lines
//! has that file's name, or if its text has the name of a definition that the change edits there.
//!
//! Both tests compare words, and resolve nothing. They follow one step only, and miss a dependency
//! that has no name in the text, such as a changed setting or a call that is built at run time.

use std::collections::{BTreeSet, HashSet};

use super::memory::{ContextDigests, edited_files};
use crate::code::change::{Change, FileChange, Side};
use crate::code::syntax::Outline;
use crate::code::text::{WordList, file_name};
use crate::record::Review;

/// The words that mark a line as an import, in any of the languages.
const IMPORT_KEYWORDS: [&str; 9] = [
    "import",
    "from",
    "require",
    "require_relative",
    "require_once",
    "include",
    "use",
    "mod",
    "source",
];
/// How many of a line's first words may be its import keyword, as in `const a = require("a")`.
const MAX_WORDS_TO_KEYWORD: usize = 4;
/// The names of definitions that are too common to show a dependency.
pub(super) const COMMON_NAMES: WordList = WordList("main new __init__ init");

/// The files that `earlier` read as they are now, and that depend on nothing that has changed.
pub fn settled_files(
    earlier: &Review,
    change: &Change,
    contexts: &ContextDigests,
) -> BTreeSet<String> {
    // What has changed since: the edited files, and those that have left the change.
    let edited = edited_files(earlier, change);
    let mut paths: HashSet<&str> = edited.iter().map(|file| file.path.as_str()).collect();
    for file in &earlier.files {
        if change.file(&file.path).is_none() {
            paths.insert(&file.path);
        }
    }
    let modules: HashSet<&str> = paths.iter().filter_map(|path| module_name(path)).collect();
    let names: Vec<String> = edited.into_iter().flat_map(changed_definitions).collect();
    let names: HashSet<&str> = names.iter().map(String::as_str).collect();

    let mut settled = BTreeSet::new();
    for file in &change.files {
        let seen = earlier.memory.files.get(&file.path);
        let has_same_context = seen.map(|seen| &seen.context) == contexts.get(&file.path);
        let reason = if paths.contains(file.path.as_str()) {
            "it has been edited"
        } else if !has_same_context {
            "the model, the settings, the rules or the base have changed"
        } else if imports_any(file, &modules)
            || words_at_head(file).any(|word| names.contains(word))
        {
            "it uses code that has been edited"
        } else {
            settled.insert(file.path.clone());
            continue;
        };
        tracing::debug!(path = file.path, reason, "a file is read again");
    }
    settled
}

/// Whether the file's text has the definition's own name as a word.
pub(super) fn mentions(file: &FileChange, definition: &str) -> bool {
    let name = unqualified(definition);
    words_at_head(file).any(|word| word == name)
}

/// The name by which a file is imported: `list` for `src/list.test.js`.
pub(super) fn module_name(path: &str) -> Option<&str> {
    file_name(path).split('.').next()
}

/// The last part of a definition's name: `push` for `List.push`.
pub(super) fn unqualified(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, last)| last)
}

/// Whether an import line of the file names one of these modules.
fn imports_any(file: &FileChange, modules: &HashSet<&str>) -> bool {
    let Some(text) = file.text(Side::Head) else {
        return false;
    };
    for line in text.as_str().lines().filter(|line| is_import(line)) {
        // A name such as `my-module` is no single word, but is a whole part of a path.
        let path_parts = line.split(['/', '"', '\'', '.']);
        let mut names = words(line).chain(path_parts);
        if names.any(|name| !name.is_empty() && modules.contains(name)) {
            return true;
        }
    }
    false
}

fn is_import(line: &str) -> bool {
    let mut first_words = words(line).take(MAX_WORDS_TO_KEYWORD);
    first_words.any(|word| IMPORT_KEYWORDS.contains(&word))
}

/// The unqualified names of the functions and types in which the change adds or removes a line.
fn changed_definitions(file: &FileChange) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for side in [Side::Head, Side::Base] {
        let text = file.text(side);
        let Some(outline) = text.and_then(|text| Outline::parse(&file.path, text)) else {
            continue;
        };
        for line in file.changed_lines(side) {
            if let Some(definition) = outline.enclosing(line) {
                names.insert(unqualified(&definition.name).to_owned());
            }
        }
    }
    names.retain(|name| !COMMON_NAMES.has(name));
    names
}

fn words_at_head(file: &FileChange) -> impl Iterator<Item = &str> {
    words(file.text(Side::Head).map_or("", |text| text.as_str()))
}

/// The identifiers and numbers in a text, each whole.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}
