//! Finds an earlier finding's code in the present code.
//!
//! A record quotes each finding's code. The quote is looked for in the finding's own file, under its
//! present name, and then in the files that are new to this round. White space does not count. If the
//! function or type that held the code still exists, only a match inside it counts, and of several
//! matches the one nearest the old line wins. A quote that is nowhere means that the code was edited.
//! A seat's finding then moves to the most similar line, so that a refuter can be shown that line.
//!
//! Code is not followed into a file that the earlier round already had, nor into another file if it
//! was also edited, is very short, or left its function behind. Only the start of a long quote is
//! kept, so an edit further down goes unseen. In a language that has no outline, or once the function
//! is renamed, a copy of the same lines elsewhere in the file passes for the original.

use std::collections::{BTreeMap, BTreeSet};

use super::code_search::{MAX_QUOTED_WIDTH, SearchableFiles};
use super::traced::TracedFinding;
use crate::code::change::{Change, FileChange, PinnedExtent, Repository, Side, Version};
use crate::code::error::Result;
use crate::code::finding::Location;
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::record::{AcceptedFinding, Review};
use crate::seats::masked;

/// The shortest quote that is followed into another file. A shorter one could be there by chance.
const MIN_MOVED_QUOTE_BYTES: usize = 12;
/// The most lines of a finding's code that a record quotes.
const MAX_QUOTED_LINES: usize = 20;

/// Reads the present code, masked, for findings to be quoted from and looked for in.
pub struct Tracer<'a> {
    pub change: &'a Change,
    /// The whole head. A patch has none.
    pub repository: Option<&'a dyn Repository>,
    pub masker: &'a Masker,
}

/// The cited lines as a record holds them.
pub fn quote(file: &FileChange, location: &Location) -> Option<String> {
    let code = file.text(location.side)?.slice(location.lines()?);
    let lines: Vec<String> = code
        .lines()
        .take(MAX_QUOTED_LINES)
        .map(|line| shortened(line, MAX_QUOTED_WIDTH))
        .collect();
    Some(lines.join("\n"))
}

impl Tracer<'_> {
    /// Traces each finding, in order. Given the `round` that the findings come from, it also follows
    /// their code into files which that round did not have.
    pub(super) fn trace<'f>(
        &self,
        findings: impl Iterator<Item = &'f AcceptedFinding>,
        round: Option<&Review>,
    ) -> Result<Vec<TracedFinding>> {
        let findings: Vec<&AcceptedFinding> = findings.collect();
        if findings.is_empty() {
            return Ok(Vec::new());
        }
        let new_paths = match round {
            Some(round) => self.paths_new_since(round),
            None => Vec::new(),
        };
        let own_paths = findings.iter().map(|finding| finding.path());
        let files = self.files(own_paths.chain(new_paths.iter().copied()))?;
        let mut files = SearchableFiles::new(&files);

        let mut all = Vec::with_capacity(findings.len());
        for earlier in findings {
            let mut traced = match self.find_unedited(earlier, &new_paths, &mut files) {
                Some(location) => TracedFinding::found_at(earlier, location),
                None => self.trace_edited(earlier, &mut files)?,
            };
            if round.is_some_and(|round| round.memory.unconfirmed.contains(&earlier.fingerprint)) {
                traced.is_edited = true;
            }
            all.push(traced);
        }
        Ok(all)
    }

    /// Each of `paths` that the change or the head has, masked, under the path that was asked for.
    pub fn files<'p>(
        &self,
        paths: impl Iterator<Item = &'p str>,
    ) -> Result<BTreeMap<String, FileChange>> {
        let mut files = BTreeMap::new();
        let mut unchanged = Vec::new();
        for path in paths.collect::<BTreeSet<_>>() {
            if let Some(file) = self.change.file(path) {
                files.insert(path.to_owned(), masked(file, self.masker));
            } else {
                unchanged.push(path);
            }
        }
        for file in self.files_at_head(&unchanged)? {
            files.insert(file.path.clone(), masked(&file, self.masker));
        }
        Ok(files)
    }

    /// Each of `paths` that is text at the head, unmasked, and as if it were new.
    pub(super) fn files_at_head(&self, paths: &[&str]) -> Result<Vec<FileChange>> {
        let texts = match self.repository {
            Some(head) if !paths.is_empty() => head.texts(paths)?,
            _ => Vec::new(),
        };
        let files = paths.iter().zip(texts).filter_map(|(path, text)| {
            FileChange::between(None, Some(Version::text_file(path, text?)))
        });
        Ok(files.collect())
    }

    /// The paths of the change that an earlier round did not have.
    fn paths_new_since(&self, round: &Review) -> Vec<&str> {
        let known: BTreeSet<&str> = round.files.iter().map(|file| file.path.as_str()).collect();
        let paths = self.change.files.iter().map(|file| file.path.as_str());
        paths.filter(|path| !known.contains(path)).collect()
    }

    /// Where a finding's code stands as it was quoted, in its own file or in one of `new_paths`.
    fn find_unedited(
        &self,
        earlier: &AcceptedFinding,
        new_paths: &[&str],
        files: &mut SearchableFiles,
    ) -> Option<Location> {
        // A finding about a whole file stands for as long as the change has that file.
        let Some(quote) = &earlier.quote else {
            let file = self.change.file(earlier.path())?;
            return Some(Location::new(&file.path, Side::Head, None));
        };
        let finding = &earlier.finding;
        let side = finding.location.side;
        if let Some(own) = files.side(earlier.path(), side)
            && let Some(location) = own.find_quote(finding, quote)
        {
            return Some(location);
        }
        if quote.trim().len() < MIN_MOVED_QUOTE_BYTES {
            return None;
        }
        for path in new_paths {
            let Some(other) = files.side(path, side) else {
                continue;
            };
            // In another file and another function, the same lines are other code.
            if finding.definition.is_some() && !other.has_definition_of(finding) {
                continue;
            }
            if let Some(location) = other.find_quote(finding, quote) {
                return Some(location);
            }
        }
        None
    }

    /// Traces a finding whose quoted code is gone.
    fn trace_edited(
        &self,
        earlier: &AcceptedFinding,
        files: &mut SearchableFiles,
    ) -> Result<TracedFinding> {
        let file = files.file(earlier.path());
        let path = file.map_or(earlier.path(), |file| &file.path);
        let mut current = earlier.clone();
        current.finding.location = Location::new(path, Side::Head, None);
        current.finding.replacement = None;

        let finding = &earlier.finding;
        let mut has_definition = false;
        if let Some(head) = files.side(earlier.path(), Side::Head) {
            has_definition = head.has_definition_of(finding);
            // Only a seat's finding is carried to edited code, so only it is worth the search.
            let is_claimed_by_seat = finding.source.is_seat() || finding.raised_by().is_some();
            if is_claimed_by_seat
                && let Some(old_quote) = &earlier.quote
                && let Some(location) = head.most_similar_line(finding, old_quote)
            {
                current.quote = quote(head.file, &location);
                current.finding.location = location;
            }
        }
        Ok(TracedFinding {
            earlier: earlier.clone(),
            current,
            is_present: false,
            is_edited: true,
            has_definition,
            rerun: None,
            is_file_gone: self.is_gone(path, file)?,
        })
    }

    /// Whether the head is known to lack a path. `file` is what was read there.
    fn is_gone(&self, path: &str, file: Option<&FileChange>) -> Result<bool> {
        if let Some(file) = file {
            return Ok(file.version(Side::Head).is_none());
        }
        let Some(head) = self.repository else {
            return Ok(false);
        };
        let index = head.index()?;
        Ok(index.extent == PinnedExtent::Whole && index.mode(path).is_none())
    }
}
