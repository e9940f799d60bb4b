//! Some files, with any number of findings' fixes made in them.

use std::collections::BTreeMap;

use super::hunks;
use super::obstacle::Obstacle;
use super::splice::{OriginalFile, SplicedFile, check_new_line};
use super::unified::{FixOfFile, FixPatch, HunkPlacement, places_of};
use crate::code::text::{Lines, is_plain_path};

/// The files that fixes may edit, by their paths.
pub type Originals = BTreeMap<String, OriginalFile>;

/// The result of the fixes that have been added so far. Each is added whole, or not at all.
pub struct FixedFiles<'a> {
    edited: BTreeMap<&'a str, SplicedFile<'a>>,
    /// The text of each file that a fix adds.
    added: BTreeMap<String, String>,
}

impl<'a> FixedFiles<'a> {
    /// The files with no fix yet.
    pub fn new(originals: &'a Originals) -> Self {
        let files = originals.iter();
        Self {
            edited: files
                .map(|(path, original)| (path.as_str(), SplicedFile::new(original)))
                .collect(),
            added: BTreeMap::new(),
        }
    }

    /// Puts `code` in place of some lines of a file.
    pub fn replace(
        &mut self,
        path: &str,
        lines: Lines,
        code: &str,
        finding_id: &str,
    ) -> Result<(), Obstacle> {
        let file = self.edited.get_mut(path).ok_or(Obstacle::NoBytes)?;
        let first = (lines.first as usize)
            .checked_sub(1)
            .ok_or(Obstacle::NoLines)?;
        file.replace(
            first..lines.last as usize,
            code.lines().collect(),
            finding_id,
        )
    }

    /// Every place at which a file has just the lines of `quote`.
    pub fn places_of(&self, path: &str, quote: &str) -> Vec<Lines> {
        let Some(file) = self.edited.get(path) else {
            return Vec::new();
        };
        let wanted: Vec<&str> = quote.split('\n').collect();
        let starts = places_of(&wanted, &file.text_lines(), HunkPlacement::Certain).into_iter();
        starts
            .map(|start| Lines::new(start as u32 + 1, (start + wanted.len()) as u32))
            .collect()
    }

    /// Makes every edit of a patch.
    pub fn patch(
        &mut self,
        patch: &FixPatch,
        placement: HunkPlacement,
        finding_id: &str,
    ) -> Result<(), Obstacle> {
        // The edits are made in copies, which count only if they all succeed.
        let mut edited = BTreeMap::new();
        let mut added = BTreeMap::new();
        for file in &patch.files {
            if file.is_new {
                let text = file.new_text();
                self.check_new_file(&file.path, &text)?;
                added.insert(file.path.clone(), text);
                continue;
            }
            let Some((&path, spliced)) = self.edited.get_key_value(file.path.as_str()) else {
                return Err(Obstacle::NotEditable(file.path.clone()));
            };
            let spliced = edited.entry(path).or_insert_with(|| spliced.clone());
            splice_hunks(spliced, file, placement, finding_id)?;
        }
        self.edited.append(&mut edited);
        self.added.append(&mut added);
        Ok(())
    }

    /// Adds a file.
    pub fn add_file(&mut self, path: &str, text: &str) -> Result<(), Obstacle> {
        self.check_new_file(path, text)?;
        self.added.insert(path.to_owned(), text.to_owned());
        Ok(())
    }

    /// The new bytes of each file that differs, by its path.
    pub fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let mut contents = BTreeMap::new();
        for (path, file) in self.spliced() {
            contents.insert(path.to_owned(), file.bytes());
        }
        for (path, text) in &self.added {
            contents.insert(path.clone(), text.clone().into_bytes());
        }
        contents
    }

    /// The diff of each file that differs, in the file's own encoding.
    pub fn diffs(&self) -> Vec<Vec<u8>> {
        let edited = self.spliced().map(|(path, file)| hunks::diff(path, file));
        edited.chain(self.diffs_of_added()).collect()
    }

    /// The same diffs as one text.
    pub fn diff_text(&self) -> String {
        let mut text = String::new();
        for (path, file) in self.spliced() {
            text += &file.decode(&hunks::diff(path, file));
        }
        for diff in self.diffs_of_added() {
            text += &String::from_utf8_lossy(&diff);
        }
        text
    }

    fn spliced(&self) -> impl Iterator<Item = (&str, &SplicedFile<'a>)> {
        let files = self.edited.iter().map(|(&path, file)| (path, file));
        files.filter(|(_, file)| !file.splices.is_empty())
    }

    fn diffs_of_added(&self) -> impl Iterator<Item = Vec<u8>> {
        let files = self.added.iter();
        files.map(|(path, text)| hunks::diff_of_new_file(path, text))
    }

    fn check_new_file(&self, path: &str, text: &str) -> Result<(), Obstacle> {
        if !is_plain_path(path) {
            return Err(Obstacle::NotEditable(path.to_owned()));
        }
        let has_other_text = self.added.get(path).is_some_and(|other| other != text);
        if has_other_text || self.edited.contains_key(path) {
            return Err(Obstacle::Exists(path.to_owned()));
        }
        text.lines().try_for_each(check_new_line)
    }
}

fn splice_hunks(
    spliced: &mut SplicedFile,
    file: &FixOfFile,
    placement: HunkPlacement,
    finding_id: &str,
) -> Result<(), Obstacle> {
    let lines = spliced.text_lines();
    for hunk in &file.hunks {
        for (removed, added) in hunk.edits_in(&file.path, &lines, placement)? {
            match spliced.replace(removed, added, finding_id) {
                Ok(()) | Err(Obstacle::NoChange) => {}
                Err(obstacle) => return Err(obstacle),
            }
        }
    }
    Ok(())
}
