//! The lines elsewhere that use what a change alters, removes or renames.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::ControlFlow;

use super::page::Page;
use crate::code::change::{Change, FileChange, FileClass, Lines, Side, is_source_path};
use crate::code::error::Result;
use crate::code::parallel::map_on_cores;
use crate::code::syntax::{Definition, Outline};
use crate::code::text::is_listed;
use crate::seats::prompts::headings;
use crate::seats::tools::{Fit, Query, Toolbox};

const CALLERS_BYTES: usize = 6 << 10;
const ROWS_FOR_A_NAME: usize = 8;
/// A name on more lines than this is surely that of other things too.
const TOO_COMMON: usize = 200;
/// These are called by their type's name.
const CONSTRUCTORS: &str = "__construct __init__ constructor initialize new";
const COMMON: &str = "add apply build call clear clone close create default delete drop equals \
    error find fmt format from get handle hash init into iter len list load main map name next \
    open parse push put read remove render reset run send set setup size start stop string test \
    tostring update value write";

/// The uses of each changed signature that the change leaves as they were.
#[derive(Debug, Default)]
pub struct Callers {
    names: Vec<Name>,
}

#[derive(Debug)]
struct Name {
    name: String,
    /// The changed files that defined it.
    homes: BTreeSet<String>,
    /// The first few uses, masked.
    rows: Vec<String>,
    count: usize,
}

impl Callers {
    pub fn of(change: &Change, toolbox: &Toolbox) -> Result<Self> {
        let mut homes: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (file, names) in change
            .files
            .iter()
            .zip(map_on_cores(&change.files, altered_names))
        {
            for name in names
                .into_iter()
                .flatten()
                .filter(|it| toolbox.masker.mask(it) == *it)
            {
                homes.entry(name).or_default().insert(file.path.clone());
            }
        }
        if homes.is_empty() {
            return Ok(Self::default());
        }
        let words: Vec<String> = homes.keys().cloned().collect();
        let unused = |(name, homes)| Name {
            name,
            homes,
            rows: Vec::new(),
            count: 0,
        };
        let mut names: Vec<Name> = homes.into_iter().map(unused).collect();
        let needles: Vec<&str> = words.iter().map(String::as_str).collect();
        let query = Query {
            needles: &needles,
            fit: Fit::WholeWord,
            within: &is_source_path,
        };
        toolbox.scan(&query, &mut |path, text, hits| {
            let (changed, shown_path) = (change.file(path), toolbox.masker.mask(path));
            for hit in hits {
                let name = &mut names[hit.needle];
                let is_new = changed.is_some_and(|it| it.changes(Side::Head, Lines::one(hit.line)));
                // A seat reads the defining file whole.
                if !is_new && !name.homes.contains(path) {
                    name.count += 1;
                    if name.rows.len() < ROWS_FOR_A_NAME {
                        name.rows.push(hit.row(&shown_path, text));
                    }
                }
            }
            ControlFlow::Continue(())
        })?;
        names.retain(|name| (1..=TOO_COMMON).contains(&name.count));
        names.sort_by_key(|name| name.count);
        Ok(Self { names })
    }

    /// The uses of what these changed files defined, rarest name first.
    pub fn for_paths(&self, paths: &[&str]) -> String {
        let mut page = Page::of(CALLERS_BYTES);
        for Name {
            name,
            homes,
            rows,
            count,
        } in &self.names
        {
            if paths.iter().any(|&path| homes.contains(path)) {
                let part = format!(" ({} of {count})", rows.len());
                page.fill([format!(
                    "{name}{}:",
                    if rows.len() < *count { &part } else { "" }
                )]);
                page.fill(rows);
            }
        }
        if page.is_empty() {
            return String::new();
        }
        let rows = page.fenced("uses", "there are more");
        format!("{}\n{rows}", headings::CALLERS)
    }
}

/// The names whose signature at the base is gone from the file.
fn altered_names(file: &FileChange) -> Option<Vec<String>> {
    if file.class != FileClass::Authored
        || file.edits().is_empty()
        || super::shown::is_withheld(file)
    {
        return None;
    }
    let before = Outline::of(
        file.old_path().unwrap_or(&file.path),
        file.text(Side::Base)?,
    )?;
    let edited = before
        .definitions()
        .iter()
        .filter(|it| has_edited_signature(file, it));
    let edited: Vec<_> = edited
        .filter(|it| !before.is_test(it.lines.first))
        .collect();
    edited.first()?;
    let after = match file.text(Side::Head) {
        Some(text) => Outline::of(&file.path, text)?,
        None => Outline::default(),
    };
    let kept: HashSet<_> = after.definitions().iter().map(identity).collect();
    let gone = edited
        .into_iter()
        .filter(|it| !kept.contains(&identity(it)));
    Some(gone.filter_map(called_as).map(str::to_owned).collect())
}

fn has_edited_signature(file: &FileChange, definition: &Definition) -> bool {
    let first = definition.lines.first;
    let last = first + definition.signature.matches('\n').count() as u32;
    let next = file
        .edits()
        .partition_point(|edit| edit.removed.end <= first);
    file.edits()
        .get(next)
        .is_some_and(|edit| edit.removed.start <= last)
}

/// What stays the same when a signature is only laid out anew.
fn identity(definition: &Definition) -> (&str, String) {
    let packed: String = definition.signature.split_whitespace().collect();
    (&definition.name, packed.replace(",)", ")"))
}

fn called_as(definition: &Definition) -> Option<&str> {
    let name = definition
        .name
        .rsplit('.')
        .find(|part| !is_listed(CONSTRUCTORS, part))?;
    (name.len() >= 3 && !name.starts_with("__") && !is_listed(COMMON, name)).then_some(name)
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
        let callers = Callers::of(&change, &Toolbox::new(&head, &change, &masker)).unwrap();
        let text = callers.for_paths(&["a.py"]);
        assert!(
            text.contains(">\ncharge:\nb.py:2: charge(3)\n</data-"),
            "{text}"
        );
        assert_eq!(callers.for_paths(&["b.py"]), "");
    }
}
