//! Finds the lines elsewhere that use what a change alters, removes or renames.
//!
//! A definition counts as altered if an edit touches its signature, and the head has no definition
//! with that name and signature. One search of the head's source files then finds all the altered
//! names as whole words, and the lines that the change itself wrote are left out.
//!
//! Names are matched as text, so a use of some other thing with the same name is listed too, and a
//! use through an alias is missed. Short names and very common ones are not searched for.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::bounded_rows::BoundedRows;
use super::secrecy::is_withheld;
use super::signatures::{Signature, signatures_in};
use crate::code::change::{Change, FileChange, FileClass, Lines, Side, is_source_path};
use crate::code::error::Result;
use crate::code::parallel::map_on_cores;
use crate::code::text::WordList;
use crate::seats::prompts::{headings, omissions};
use crate::seats::tools::{SearchHit, Toolbox};

/// The room for all the uses in one prompt.
const CALLERS_BYTES: usize = 6 << 10;
const MAX_ROWS_FOR_A_NAME: usize = 8;
/// The most files outside the change that uses are quoted from, as each must be masked whole.
const MAX_UNCHANGED_FILES: usize = 50;
/// A name on more lines than this is surely that of other things too.
const MAX_USES: usize = 200;
const MIN_NAME_BYTES: usize = 3;
/// The methods that are called by their type's name.
const CONSTRUCTORS: WordList = WordList("__construct __init__ constructor initialize new");
/// The names that too many unrelated things have.
const COMMON_NAMES: WordList = WordList(
    "add apply build call clear clone close create default delete drop equals error find fmt format \
    from get handle hash init into iter len list load main map name next open parse push put read \
    remove render reset run send set setup size start stop string test tostring update value write",
);

/// The uses of each changed signature that the change leaves as they were.
#[derive(Debug, Default)]
pub struct Callers {
    /// The names that have uses, the rarest first.
    names: Vec<AlteredName>,
}

/// A name whose definition the change alters or removes, and the lines that still use it.
#[derive(Debug)]
struct AlteredName {
    name: String,
    /// The changed files that defined it.
    defined_in: BTreeSet<String>,
    /// The path and the line of the first few uses.
    places: Vec<(String, u32)>,
    /// Those lines, masked.
    rows: Vec<String>,
    use_count: usize,
}

impl Callers {
    /// Searches the head for the uses of every name that `change` alters. `shown` is that change,
    /// masked.
    pub fn find(change: &Change, shown: &Change, toolbox: &Toolbox) -> Result<Self> {
        let mut names = names_to_search(change, toolbox);
        if names.is_empty() {
            return Ok(Self::default());
        }
        add_uses(&mut names, change, toolbox)?;
        names.retain(|name| (1..=MAX_USES).contains(&name.use_count));
        names.sort_by_key(|name| name.use_count);
        add_rows(&mut names, shown, toolbox)?;
        names.retain(|name| !name.rows.is_empty());
        Ok(Self { names })
    }

    /// The uses of what these changed files defined, as a part of a prompt.
    pub fn for_paths(&self, paths: &[&str]) -> String {
        let mut rows = BoundedRows::new(CALLERS_BYTES);
        for altered in &self.names {
            if paths.iter().any(|&path| altered.defined_in.contains(path)) {
                let heading = headings::uses(&altered.name, altered.rows.len(), altered.use_count);
                rows.fill([heading]);
                rows.fill(&altered.rows);
            }
        }
        if rows.is_empty() {
            return String::new();
        }
        let uses = rows.fenced("uses", omissions::THERE_ARE_MORE);
        format!("{}\n{uses}", headings::CALLERS)
    }
}

/// The altered names of all the changed files, as yet without uses. None looks like a secret.
fn names_to_search(change: &Change, toolbox: &Toolbox) -> Vec<AlteredName> {
    let names_by_file = map_on_cores(&change.files, altered_names);
    let mut files_by_name: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (file, names) in change.files.iter().zip(names_by_file) {
        for name in names.unwrap_or_default() {
            if toolbox.masker.mask(&name) == name {
                let files = files_by_name.entry(name).or_default();
                files.insert(file.path.clone());
            }
        }
    }
    let mut names = Vec::new();
    for (name, defined_in) in files_by_name {
        names.push(AlteredName {
            name,
            defined_in,
            places: Vec::new(),
            rows: Vec::new(),
            use_count: 0,
        });
    }
    names
}

/// Counts the uses of each name in one pass over the head, and keeps the places of the first few.
fn add_uses(names: &mut [AlteredName], change: &Change, toolbox: &Toolbox) -> Result<()> {
    let words: Vec<String> = names.iter().map(|altered| altered.name.clone()).collect();
    let needles: Vec<&str> = words.iter().map(String::as_str).collect();
    toolbox.locate_words(&needles, &is_source_path, &mut |path, hit| {
        let altered = &mut names[hit.needle];
        let changed = change.file(path);
        if !changed.is_some_and(|file| file.changes(Side::Head, Lines::one(hit.line))) {
            altered.use_count += 1;
            if altered.places.len() < MAX_ROWS_FOR_A_NAME {
                altered.places.push((path.to_owned(), hit.line));
            }
        }
    })
}

/// Quotes the places from the masked code. `shown` has the changed files, which are masked already.
fn add_rows(names: &mut [AlteredName], shown: &Change, toolbox: &Toolbox) -> Result<()> {
    let mut unchanged = BTreeSet::new();
    for (path, _) in names.iter().flat_map(|altered| &altered.places) {
        if shown.file(path).is_none() && unchanged.len() < MAX_UNCHANGED_FILES {
            unchanged.insert(path.clone());
        }
    }
    let texts = toolbox.texts(&unchanged)?;
    for altered in names {
        for (path, line) in &altered.places {
            let changed = shown.file(path).filter(|file| file.path == *path);
            let text = texts.get(path).or_else(|| changed?.text(Side::Head));
            // A name that stood within a secret is no longer there.
            if let Some(text) = text
                && let Some(hit) = SearchHit::on_line(text, *line, &altered.name)
            {
                altered.rows.push(hit.row(&toolbox.masker.mask(path), text));
            }
        }
    }
    Ok(())
}

/// The names whose signature at the base is gone from the file. `None` if it has none to look at.
fn altered_names(file: &FileChange) -> Option<Vec<String>> {
    let old_path = file.old_path().unwrap_or(&file.path);
    if file.class != FileClass::Authored || file.edits().is_empty() || !is_source_path(old_path) {
        return None;
    }
    let mut edited = signatures_in(old_path, file.text(Side::Base)?, |lines| {
        let mut runs = file.runs_from(Side::Base, lines.first);
        runs.next().is_some_and(|run| run.start <= lines.last)
    });
    if edited.is_empty() || is_withheld(file) {
        return None;
    }
    if let Some(text) = file.text(Side::Head) {
        let kept = signatures_in(&file.path, text, |_| true);
        let kept: HashSet<&Signature> = kept.iter().collect();
        edited.retain(|signature| !kept.contains(signature));
    }
    let names = edited.iter().filter_map(searchable_name);
    Some(names.map(str::to_owned).collect())
}

/// The word by which a definition is called. `None` if a search for it would find mostly noise.
fn searchable_name<'t>(signature: &Signature<'t>) -> Option<&'t str> {
    let mut names = [Some(signature.name), signature.owner]
        .into_iter()
        .flatten();
    let name = names.find(|name| !CONSTRUCTORS.has_any_case(name))?;
    is_distinctive(name).then_some(name)
}

/// Whether a search for a name would find more than noise.
pub(super) fn is_distinctive(name: &str) -> bool {
    name.len() >= MIN_NAME_BYTES && !name.starts_with("__") && !COMMON_NAMES.has_any_case(name)
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::change::InMemory;
    use crate::code::mask::Masker;

    #[test]
    fn only_a_changed_signature_counts() {
        let old = "def charge(\n  a,\n):\n  pass\n";
        let cases: [(&str, &str, &[&str]); 7] = [
            (old, "def charge(\n  a,\n):\n  other()\n", &[]),
            (old, "def charge(a):\n  pass\n", &[]),
            (old, "def charge(\n  a,\n  b,\n):\n  pass\n", &["charge"]),
            (old, "def bill(\n  a,\n):\n  pass\n", &["charge"]),
            (old, "", &["charge"]),
            ("def get(a): pass\n", "def get(): pass\n", &[]),
            (
                "class Till:\n  def __init__(s): pass\n",
                "class Till:\n  pass\n",
                &["Till"],
            ),
        ];
        for (old, new, names) in cases {
            let file = FileChange::for_test("a.py", old, new);
            assert_eq!(altered_names(&file).unwrap_or_default(), names, "{new}");
        }
    }

    #[test]
    fn shows_the_uses_that_the_change_left_behind() {
        let (new, user) = (
            "def charge(a, b): pass\n",
            "charge(1, 2)\ncharge(3)\nrecharge()\n",
        );
        let files = vec![
            FileChange::for_test("a.py", "def charge(a): pass\n", new),
            FileChange::for_test("b.py", "charge(1)\ncharge(3)\nrecharge()\n", user),
        ];
        let (change, masker) = (Change { files }, Masker::default());
        let head = InMemory::new([("a.py", new), ("b.py", user), ("notes.md", "charge")]);
        let callers =
            Callers::find(&change, &change, &Toolbox::new(&head, &change, &masker)).unwrap();
        let text = callers.for_paths(&["a.py"]);
        assert!(
            text.contains(">\ncharge:\nb.py:2: charge(3)\n</data-"),
            "{text}"
        );
        assert_eq!(callers.for_paths(&["b.py"]), "");
    }
}
