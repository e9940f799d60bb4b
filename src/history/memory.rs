//! What the seats have read, as digests: enough to know what needs reading again.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::code::change::{Change, FileChange, Side};
use crate::code::finding::Location;
use crate::code::syntax::Outline;
use crate::code::text::{digest, file_name, optional_in_key};
use crate::record::{Coverage, Review, Seen};

/// Hex digits for each line. A clash only defers a nit.
const MARK: usize = 4;

/// For each changed path, a digest of all that shapes a seat's reading of it, beyond the file itself.
/// An earlier round's reading is reused only while this is unchanged.
pub type Contexts = HashMap<String, String>;

/// Notes each file that a seat read.
pub fn remember(review: &mut Review, change: &Change, contexts: &Contexts) {
    for (record, file) in review.files.iter().zip(&change.files) {
        if record.coverage == Coverage::Read {
            let lines = file
                .changed_lines(Side::Head)
                .map(|line| mark(file, line))
                .collect();
            let context = contexts.get(&file.path).cloned().unwrap_or_default();
            let seen = Seen {
                digest: digest_of(file),
                lines,
                context,
            };
            review.memory.files.insert(file.path.clone(), seen);
        }
    }
}

/// The files that differ from what `earlier` read, or that it did not read.
pub(super) fn edited<'a>(
    earlier: &'a Review,
    change: &'a Change,
) -> impl Iterator<Item = &'a FileChange> {
    change
        .files
        .iter()
        .filter(|file| !is_as_read(earlier, file))
}

/// Drops those files.
pub fn keep_as_read(earlier: &Review, change: &mut Change) {
    change.files.retain(|file| is_as_read(earlier, file));
}

fn is_as_read(earlier: &Review, file: &FileChange) -> bool {
    earlier
        .memory
        .files
        .get(&file.path)
        .is_some_and(|seen| seen.digest == digest_of(file))
}

/// The files that `earlier` read as they are now, and that depend on nothing that has changed.
pub fn settled_files(earlier: &Review, change: &Change, contexts: &Contexts) -> BTreeSet<String> {
    let edited: Vec<&FileChange> = edited(earlier, change).collect();
    let reverted = earlier
        .files
        .iter()
        .map(|file| file.path.as_str())
        .filter(|path| change.file(path).is_none());
    let paths: HashSet<&str> = edited
        .iter()
        .map(|file| file.path.as_str())
        .chain(reverted)
        .collect();
    let modules: HashSet<&str> = paths
        .iter()
        .filter_map(|path| file_name(path).split('.').next())
        .collect();
    let names: Vec<String> = edited
        .iter()
        .flat_map(|file| changed_definitions(file))
        .collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let is_settled = |file: &&FileChange| {
        let context = earlier
            .memory
            .files
            .get(&file.path)
            .map(|seen| &seen.context);
        context == contexts.get(&file.path)
            && !paths.contains(file.path.as_str())
            && !imports(file, &modules)
            && !uses(file, &names)
    };
    change
        .files
        .iter()
        .filter(is_settled)
        .map(|file| file.path.clone())
        .collect()
}

/// Whether `earlier` read these lines as they are.
pub(super) fn has_seen(earlier: &Review, change: &Change, location: &Location) -> bool {
    let Some((file, seen)) = change
        .file(&location.path)
        .zip(earlier.memory.files.get(&location.path))
    else {
        return false;
    };
    let marks: HashSet<&[u8]> = seen.lines.as_bytes().chunks(MARK).collect();
    let mut added = file.changed_lines(Side::Head);
    match location.lines().filter(|_| location.side == Side::Head) {
        Some(cited) => added.all(|line| {
            line < cited.first || line > cited.last || marks.contains(mark(file, line).as_bytes())
        }),
        None => seen.digest == digest_of(file),
    }
}

/// Whether the file's text has one of these names as a word.
pub(super) fn uses(file: &FileChange, names: &[&str]) -> bool {
    let names: HashSet<&str> = names.iter().copied().collect();
    file.text(Side::Head)
        .is_some_and(|text| words(text.as_str()).any(|word| names.contains(word)))
}

fn imports(file: &FileChange, modules: &HashSet<&str>) -> bool {
    const KEYWORDS: [&str; 9] = [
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
    let lines = file
        .text(Side::Head)
        .into_iter()
        .flat_map(|text| text.as_str().lines());
    let mut imports = lines.filter(|line| words(line).take(4).any(|word| KEYWORDS.contains(&word)));
    imports.any(|line| {
        words(line)
            .chain(line.split(['/', '"', '\'', '.']))
            .any(|word| !word.is_empty() && modules.contains(word))
    })
}

fn changed_definitions(file: &FileChange) -> BTreeSet<String> {
    let on = |side| {
        let outline = file
            .text(side)
            .and_then(|text| Outline::of(&file.path, text));
        let name = |line| {
            Some(
                outline
                    .as_ref()?
                    .enclosing(line)?
                    .name
                    .rsplit('.')
                    .next()?
                    .to_owned(),
            )
        };
        file.changed_lines(side)
            .filter_map(name)
            .collect::<BTreeSet<_>>()
    };
    [Side::Head, Side::Base]
        .into_iter()
        .flat_map(on)
        .filter(|name| !["main", "new", "__init__", "init"].contains(&&**name))
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// Of the head and of what the change removes, so that a rebase which leaves both alone keeps it.
fn digest_of(file: &FileChange) -> String {
    let head = file.text(Side::Head).map(|text| text.as_str());
    let removed = file
        .changed_lines(Side::Base)
        .filter_map(|line| Some(file.text(Side::Base)?.line(line)));
    let mode = optional_in_key(file.latest().map(|it| it.mode.in_key()));
    let shape = format!("{mode} {}", file.changed_lines(Side::Head).count());
    digest([shape.as_str()].into_iter().chain(head).chain(removed))[..24].to_owned()
}

fn mark(file: &FileChange, line: u32) -> String {
    digest(file.text(Side::Head).map(|text| text.line(line).trim()))[..MARK].to_owned()
}
