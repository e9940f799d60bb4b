//! Says which lines a re-review must read again, so that it costs what the fix costs.
//!
//! Those are the passages that no seat has read, and the passages that name what those are in: a
//! function or a type, or their file. Names are compared as words, and for one step only. A file is
//! read in full if it is new to the review, or if one of its edits was taken back, since nothing is
//! left to show where.

use std::collections::{BTreeMap, HashSet};

use super::memory::{ContextDigests, edited_files, mode_of};
use super::passages::{Passage, digests_in, passages_of};
use super::settled::{COMMON_NAMES, module_name, unqualified, words};
use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::syntax::Outline;
use crate::record::{Review, Seen};

/// Outside a definition, a shorter word is taken for a keyword.
const MIN_NAME_BYTES: usize = 6;

/// The lines to read again in each file of which `earlier` has read some passages as they are.
pub fn lines_to_reread(
    earlier: &Review,
    change: &Change,
    contexts: &ContextDigests,
) -> BTreeMap<String, Vec<Lines>> {
    let memory_of = |file: &FileChange| {
        let seen = earlier.memory.files.get(&file.path)?;
        let is_usable = contexts.get(&file.path) == Some(&seen.context) && keeps_edits(file, seen);
        is_usable.then(|| HashSet::from_iter(digests_in(seen)))
    };
    let is_read =
        |passage: &Passage, read: &HashSet<&[u8]>| read.contains(passage.digest.as_bytes());

    // Gather the names of what has changed since.
    let mut names = HashSet::new();
    let mut modules = HashSet::new();
    for file in edited_files(earlier, change) {
        let read = memory_of(file).unwrap_or_default();
        let mut fresh = passages_of(file);
        fresh.retain(|passage| !is_read(passage, &read));
        names.extend(names_in(file, &fresh));
        modules.extend(module_name(&file.path));
    }
    let left = earlier.files.iter();
    let left = left.filter(|file| change.file(&file.path).is_none());
    modules.extend(left.filter_map(|file| module_name(&file.path)));

    let mut reread = BTreeMap::new();
    for file in &change.files {
        let Some(read) = memory_of(file) else {
            continue;
        };
        let own_module = module_name(&file.path);
        let is_changed_name = |word: &str| {
            names.contains(word) || (modules.contains(word) && Some(word) != own_module)
        };
        let mut passages = passages_of(file);
        passages.retain(|it| !is_read(it, &read) || words(it.added).any(is_changed_name));
        let lines = passages.iter().map(|passage| passage.lines).collect();
        reread.insert(file.path.clone(), lines);
    }
    reread
}

/// Whether the file has its mode still, and an edit wherever it had one.
fn keeps_edits(file: &FileChange, seen: &Seen) -> bool {
    let edits = file.edits();
    let is_still_edited = |&line: &u32| {
        let next = edits.partition_point(|edit| edit.removed.end < line);
        edits
            .get(next)
            .is_some_and(|edit| edit.removed.start <= line)
    };
    seen.mode == mode_of(file) && seen.edits.iter().all(is_still_edited)
}

/// The names of the definitions that hold these passages, and the long words of those outside any.
fn names_in(file: &FileChange, passages: &[Passage]) -> HashSet<String> {
    let head = file.text(Side::Head).filter(|_| !passages.is_empty());
    let outline = head.and_then(|text| Outline::parse(&file.path, text));
    let mut names = HashSet::new();
    for passage in passages {
        let mut add_words = |code| {
            let is_name = |word: &&str| word.len() >= MIN_NAME_BYTES || is_constant(word);
            names.extend(words(code).filter(is_name).map(str::to_owned));
        };
        if head.is_none() {
            add_words(passage.removed);
        }
        let mut definitions = Vec::new();
        for (line, code) in (passage.lines.first..).zip(passage.added.split('\n')) {
            match outline.as_ref().and_then(|outline| outline.enclosing(line)) {
                Some(definition) => definitions.push(unqualified(&definition.name).to_owned()),
                None => add_words(code),
            }
        }
        names.extend(definitions);
    }
    names.retain(|name| !COMMON_NAMES.has(name));
    names
}

fn is_constant(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase())
}
