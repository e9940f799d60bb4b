//! Searches a change's commits, and streams the files that were too large or could not be decoded.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, BufRead, Read};

use super::exposures::ExposureSet;
use crate::checks::{Exposure, LargeFiles, MESSAGE_PATH};
use crate::code::change::{Change, Content, FileChange, is_binary_path};
use crate::code::error::Result;
use crate::code::mask::SecretValues;
use crate::code::parallel::into_map_on_cores;
use crate::code::text::{Text, counted, some_of};
use crate::git::{CommittedVersion, PinnedTrees};
use crate::review::load::{is_large_text, is_unreadable_text};

/// How many bytes of earlier versions are held at once, to be scanned on all cores.
const BATCH_BYTES: usize = 8 << 20;

/// Gives the secrets, and the reasons why some of the repository could not be searched. A file of more
/// than `max_file_bytes` is never held whole.
pub(super) fn search_repository(
    trees: &PinnedTrees,
    change: &Change,
    max_file_bytes: u64,
) -> (ExposureSet, Vec<String>) {
    let mut search = RepositorySearch {
        trees,
        change,
        max_file_bytes,
        large_files: LargeFiles::default(),
        found: ExposureSet::default(),
        gaps: Vec::new(),
    };
    // A file that cannot even be opened is named as unreadable already.
    search.stream_changed_files(is_unreadable_text).ok();
    // Each step runs, as what was found before a failure still counts.
    let results = [
        search.stream_changed_files(is_large_text),
        search.read_commits(),
        search.drop_known(),
    ];
    for error in results.into_iter().filter_map(Result::err) {
        search.gaps.push(error.to_string());
    }
    (search.found, search.gaps)
}

/// A search of a repository while it is under way.
struct RepositorySearch<'a> {
    trees: &'a PinnedTrees,
    change: &'a Change,
    max_file_bytes: u64,
    large_files: LargeFiles,
    found: ExposureSet,
    /// Why some places could not be searched.
    gaps: Vec<String>,
}

impl RepositorySearch<'_> {
    /// Scans the wanted files of the change for what their versions at the base did not have.
    fn stream_changed_files(&mut self, is_wanted: fn(&FileChange) -> bool) -> Result<()> {
        let mut paths = Vec::new();
        let mut old_paths = Vec::new();
        for file in self.change.files.iter().filter(|file| is_wanted(file)) {
            paths.push(file.path.as_str());
            old_paths.push(file.old_path().unwrap_or(&file.path));
        }
        let trees = self.trees;
        trees.stream_at_base(&old_paths, &mut |index, _, content| {
            self.large_files.remember(paths[index], content)
        })?;
        trees.stream_at_head(&paths, &mut |index, _, content| {
            self.scan_stream(paths[index], None, content)
        })
    }

    fn scan_stream(
        &mut self,
        path: &str,
        commit: Option<&str>,
        content: &mut dyn BufRead,
    ) -> io::Result<()> {
        let add = &mut |exposure| self.found.add(exposure);
        self.large_files.scan(path, commit, content, add)
    }

    /// Scans the versions of files that later commits replaced, and every message.
    fn read_commits(&mut self) -> Result<()> {
        let commits = self.trees.commits()?;
        // The messages are read even if the files cannot be.
        let versions = self.trees.superseded_versions(&commits);
        let files_result = versions.and_then(|versions| self.read_versions(versions));
        for commit in commits.into_iter().chain(self.trees.tag()?) {
            let message = Text::new(commit.message);
            for exposure in Exposure::all_in(MESSAGE_PATH, message, Some(&commit.id)) {
                self.found.add(exposure);
            }
        }
        files_result
    }

    /// Scans versions of files, which come oldest first: small ones in batches, large ones as streams.
    fn read_versions(&mut self, mut versions: Vec<CommittedVersion>) -> Result<()> {
        versions.retain(|version| !is_binary_path(&version.path));
        let blobs: Vec<String> = versions
            .iter()
            .map(|version| version.blob.clone())
            .collect();
        let mut batch = VersionBatch::default();
        let trees = self.trees;
        let missing = trees.stream_blobs(&blobs, &mut |index, size, content| {
            self.read_version(&versions[index], size, content, &mut batch)
        });
        batch.scan_into(&mut self.found);

        let missing = missing?.into_iter();
        let paths: BTreeSet<&str> = missing.map(|index| &*versions[index].path).collect();
        if !paths.is_empty() {
            let count = counted(paths.len(), "file");
            let paths = some_of(&Vec::from_iter(paths));
            let gap = format!("this clone lacks earlier versions of {count}: {paths}");
            self.gaps.push(gap);
        }
        Ok(())
    }

    fn read_version<'v>(
        &mut self,
        version: &'v CommittedVersion,
        size: u64,
        content: &mut dyn BufRead,
        batch: &mut VersionBatch<'v>,
    ) -> io::Result<()> {
        if size > self.max_file_bytes {
            // The oldest commit that has a secret is the one to name.
            batch.scan_into(&mut self.found);
            return self.scan_stream(&version.path, Some(&version.commit), content);
        }
        let mut bytes = Vec::with_capacity(size as usize);
        batch.bytes += content.read_to_end(&mut bytes)?;
        batch.versions.push((version, bytes));
        if batch.bytes >= BATCH_BYTES {
            batch.scan_into(&mut self.found);
        }
        Ok(())
    }

    /// Drops the secrets that the check sees in the change itself, and those that the base holds.
    fn drop_known(&mut self) -> Result<()> {
        self.found.drop_those_at_head(self.change);
        // An old secret is nearly always in the same file, which saves reading all the others.
        let exposures = self.found.by_needle.values();
        let own_paths: BTreeSet<String> = exposures.map(|exposure| exposure.path.clone()).collect();
        self.drop_those_at_base(&Vec::from_iter(own_paths))?;
        if self.found.by_needle.is_empty() {
            return Ok(());
        }
        self.drop_those_at_base(&self.trees.paths_at_base()?)
    }

    /// Drops the secrets that the base has in one of these files.
    fn drop_those_at_base(&mut self, paths: &[String]) -> Result<()> {
        let Some(searcher) = self.found.searcher()? else {
            return Ok(());
        };
        let paths = paths.iter().map(String::as_str);
        let paths: Vec<&str> = paths.filter(|path| !is_binary_path(path)).collect();
        let mut at_base = HashSet::new();
        let result = self.trees.stream_at_base(&paths, &mut |_, _, content| {
            for hit in searcher.automaton.stream_find_iter(WithoutNuls(content)) {
                at_base.insert(&searcher.needles[hit?.pattern()]);
            }
            Ok(())
        });
        let by_needle = &mut self.found.by_needle;
        by_needle.retain(|needle, _| !at_base.contains(needle));
        result
    }
}

/// Versions of files that wait to be scanned, oldest first.
#[derive(Default)]
struct VersionBatch<'a> {
    versions: Vec<(&'a CommittedVersion, Vec<u8>)>,
    /// Their size in all.
    bytes: usize,
}

impl VersionBatch<'_> {
    /// Scans the versions on all cores, and leaves the batch empty.
    fn scan_into(&mut self, found: &mut ExposureSet) {
        let versions = std::mem::take(self).versions;
        let results = into_map_on_cores(versions, |(version, bytes)| scan_version(version, bytes));
        for (values, exposures) in results.into_iter().flatten() {
            found.to_mask.extend(values);
            for exposure in exposures {
                found.add(exposure);
            }
        }
    }
}

/// The values to mask in one version of a file and the secrets to report, if it has any.
fn scan_version(
    version: &CommittedVersion,
    bytes: Vec<u8>,
) -> Option<(SecretValues, Vec<Exposure>)> {
    if Content::is_binary(&version.path, &bytes, None) {
        return None;
    }
    let text = Text::decode(bytes).without_nuls();
    let values = SecretValues::find(&version.path, text.as_str());
    // Whatever is worth a finding is among these, and most versions have none.
    if values.is_empty() {
        return None;
    }
    let exposures = Exposure::all_in(&version.path, text, Some(&version.commit));
    Some((values, exposures))
}

/// A reader that leaves out NUL bytes, so that the ASCII in UTF-16 reads as ASCII.
struct WithoutNuls<R>(R);

impl<R: Read> Read for WithoutNuls<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // To give no bytes would mean the end, so a read of nothing but NULs is followed by another.
        loop {
            let length = self.0.read(buffer)?;
            if !buffer[..length].contains(&0) {
                return Ok(length);
            }
            let mut kept = buffer[..length].to_vec();
            kept.retain(|&byte| byte != 0);
            if !kept.is_empty() {
                buffer[..kept.len()].copy_from_slice(&kept);
                return Ok(kept.len());
            }
        }
    }
}
