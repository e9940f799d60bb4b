//! Secrets that the change's own files do not show.
//!
//! A push sends every commit, so a secret is out once any commit or message holds it, even if the
//! head does not. This module looks there and in the files that are too large or cannot be decoded.
//! It then drops what the base already held and what the check reports in the change itself.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{self, Read};

use aho_corasick::AhoCorasick;

use super::external::ExternalFindings;
use crate::checks::{CheckSettings, Exposure, LargeFiles, MESSAGE_PATH};
use crate::code::change::{Change, Content, FileChange, Side, is_binary_path};
use crate::code::error::{Error, Result};
use crate::code::finding::Severity;
use crate::code::mask::{Masker, SecretValues, defines_secrets};
use crate::code::parallel::into_map_on_cores;
use crate::code::text::{Text, counted, some_of};
use crate::git::{CommittedVersion, PinnedTrees};
use crate::record::Unverified;
use crate::review::load::{Origin, PinnedChange, Unshown, is_large_text, is_unreadable_text};

/// The most secrets of one severity that are kept.
const MAX_KEPT: usize = 1000;
/// How many bytes of earlier versions are held at once, to be scanned on all cores.
const BATCH_BYTES: usize = 8 << 20;

/// A masker that knows every secret of the change and of its commits.
pub fn masker_for(loaded: &PinnedChange) -> Result<Masker> {
    let mut masker = masker_before_search(loaded)?;
    Searched::of(loaded).teach(&mut masker, &loaded.change);
    Ok(masker)
}

/// A masker that [`Searched::teach`] has yet to complete. It knows the secrets of the change, of its commit
/// messages, and of the tracked files such as `.env` whose values the change may repeat.
pub fn masker_before_search(loaded: &PinnedChange) -> Result<Masker> {
    let mut files: Vec<(String, Option<Text>)> = Vec::new();
    let mut messages = Vec::new();
    if let Some(head) = loaded.repository() {
        let paths: Vec<&str> = head
            .listing()?
            .files()
            .filter(|it| defines_secrets(it))
            .collect();
        files.extend(
            paths
                .iter()
                .map(|&path| path.to_owned())
                .zip(head.texts(&paths)?),
        );
    }
    match &loaded.origin {
        Origin::Git(pinned) => messages = pinned.commit_messages()?,
        Origin::Patch(Some(around)) => {
            let (repo, trusted) = &**around;
            let mut paths = trusted.paths(repo)?;
            paths.retain(|path| defines_secrets(path));
            let texts = trusted.read(repo, &paths)?;
            files.extend(paths.into_iter().zip(texts));
        }
        Origin::Patch(None) => {}
    }
    let files = files
        .iter()
        .filter_map(|(path, text)| Some((&**path, text.as_ref()?.as_str())));
    let texts: Vec<_> = files
        .chain(messages.iter().map(|message| ("", &**message)))
        .collect();
    Ok(Masker::with_texts(&loaded.change, &texts))
}

/// The secrets in commits and large files.
pub struct Searched {
    found: Found,
    /// Why some places could not be searched.
    gaps: Vec<String>,
}

impl Searched {
    pub fn of(loaded: &PinnedChange) -> Self {
        let (found, gaps) = match &loaded.origin {
            Origin::Git(pinned) => search_repository(pinned, loaded),
            Origin::Patch(_) => (search_patch(loaded), Vec::new()),
        };
        Self { found, gaps }
    }

    /// Has `masker` learn every value, even those that are not worth a finding.
    pub fn teach(&self, masker: &mut Masker, change: &Change) {
        masker.learn_all(&self.found.to_mask, change);
        for needle in self.found.by_needle.keys() {
            masker.learn(needle);
        }
    }

    /// The findings, and what was not searched.
    pub fn into_findings(self, settings: &CheckSettings) -> ExternalFindings {
        let Self { found, mut gaps } = self;
        let mut outside = ExternalFindings::default();
        if !Exposure::is_sought(settings) {
            return outside;
        }
        if found.is_cut {
            gaps.push(format!("it stops at {MAX_KEPT} of one severity"));
        }
        for gap in gaps {
            let text =
                format!("Commits and large files were not fully searched for secrets: {gap}.");
            outside.unverified.push(Unverified::new(text));
        }
        for exposure in found.by_needle.into_values() {
            outside.findings.push(exposure.into_finding(settings));
        }
        outside
    }
}

fn search_patch(loaded: &PinnedChange) -> Found {
    let mut found = Found::default();
    for Unshown { commit, file } in &loaded.unshown {
        let old = file.text(Side::Base).map_or("", Text::as_str);
        if commit.is_some() {
            let new = file.text(Side::Head).map_or("", Text::as_str);
            found.to_mask.extend(SecretValues::of(&file.path, new));
        }
        for exposure in Exposure::added_by(file, commit.as_deref()) {
            if !old.contains(&exposure.needle) {
                found.add(exposure);
            }
        }
    }
    let at_base = || {
        loaded
            .change
            .files
            .iter()
            .filter_map(|file| file.text(Side::Base))
    };
    found
        .by_needle
        .retain(|needle, _| !at_base().any(|text| text.as_str().contains(needle)));
    found.drop_those_at_head(&loaded.change);
    found
}

/// The secrets, and why some of the repository could not be searched.
fn search_repository(pinned: &PinnedTrees, loaded: &PinnedChange) -> (Found, Vec<String>) {
    let mut search = Search {
        pinned,
        file_bytes: loaded.config.sizes.file_bytes,
        large_files: LargeFiles::default(),
        found: Found::default(),
        gaps: Vec::new(),
    };
    // A file that cannot even be opened is named as unreadable already.
    search
        .read_as_streams(&loaded.change, is_unreadable_text)
        .ok();
    // What was found before a failure still counts.
    let results = [
        search.read_as_streams(&loaded.change, is_large_text),
        search.read_commits(),
        search.drop_known(&loaded.change),
    ];
    search.gaps.extend(
        results
            .into_iter()
            .filter_map(Result::err)
            .map(|error| error.to_string()),
    );
    (search.found, search.gaps)
}

struct Search<'a> {
    pinned: &'a PinnedTrees,
    file_bytes: u64,
    large_files: LargeFiles,
    found: Found,
    /// Why some of it could not be searched.
    gaps: Vec<String>,
}

impl Search<'_> {
    fn read_as_streams(
        &mut self,
        change: &Change,
        is_wanted: fn(&FileChange) -> bool,
    ) -> Result<()> {
        let files: Vec<&FileChange> = change.files.iter().filter(|it| is_wanted(it)).collect();
        let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let old_paths: Vec<&str> = files
            .iter()
            .map(|it| it.old_path().unwrap_or(&it.path))
            .collect();
        self.pinned
            .stream_at_base(&old_paths, &mut |index, _, content| {
                self.large_files.remember(paths[index], content)
            })?;
        self.pinned
            .stream_at_head(&paths, &mut |index, _, content| {
                self.large_files
                    .scan(paths[index], None, content, &mut |it| self.found.add(it))
            })
    }

    fn read_commits(&mut self) -> Result<()> {
        let commits = self.pinned.commits()?;
        let files_read = self
            .pinned
            .superseded_versions(&commits)
            .and_then(|it| self.read_versions(it));
        for commit in commits.into_iter().chain(self.pinned.tag()?) {
            let message = Text::new(commit.message);
            for exposure in Exposure::all_in(MESSAGE_PATH, message, Some(&commit.id)) {
                self.found.add(exposure);
            }
        }
        files_read
    }

    fn read_versions(&mut self, mut versions: Vec<CommittedVersion>) -> Result<()> {
        versions.retain(|version| !is_binary_path(&version.path));
        let blobs: Vec<String> = versions
            .iter()
            .map(|version| version.blob.clone())
            .collect();
        let mut batch = Batch::default();
        let missing = self
            .pinned
            .stream_blobs(&blobs, &mut |index, size, content| {
                let version = &versions[index];
                if size > self.file_bytes {
                    // The oldest commit that has a secret is the one to name.
                    batch.scan_into(&mut self.found);
                    let commit = Some(version.commit.as_str());
                    let take = &mut |exposure| self.found.add(exposure);
                    return self.large_files.scan(&version.path, commit, content, take);
                }
                let mut bytes = Vec::with_capacity(size as usize);
                batch.bytes += content.read_to_end(&mut bytes)?;
                batch.versions.push((version, bytes));
                if batch.bytes >= BATCH_BYTES {
                    batch.scan_into(&mut self.found);
                }
                Ok(())
            });
        batch.scan_into(&mut self.found);

        let paths = BTreeSet::from_iter(missing?.into_iter().map(|it| versions[it].path.as_str()));
        if !paths.is_empty() {
            let (count, paths) = (
                counted(paths.len(), "file"),
                some_of(&Vec::from_iter(paths)),
            );
            self.gaps.push(format!(
                "this clone lacks earlier versions of {count}: {paths}"
            ));
        }
        Ok(())
    }

    /// Drops the secrets that the check sees in the change itself, and those that the base holds.
    fn drop_known(&mut self, change: &Change) -> Result<()> {
        self.found.drop_those_at_head(change);
        // An old secret is nearly always in the same file, which spares reading all the others.
        let paths = BTreeSet::from_iter(self.found.by_needle.values().map(|it| it.path.clone()));
        self.drop_held_in(Vec::from_iter(paths))?;
        if self.found.by_needle.is_empty() {
            return Ok(());
        }
        self.drop_held_in(self.pinned.paths_at_base()?)
    }

    /// Drops the secrets that the base has in one of these files.
    fn drop_held_in(&mut self, paths: Vec<String>) -> Result<()> {
        let Some((needles, searcher)) = self.found.searcher()? else {
            return Ok(());
        };
        let paths: Vec<&str> = paths
            .iter()
            .map(|it| &**it)
            .filter(|it| !is_binary_path(it))
            .collect();
        let mut held = HashSet::new();
        let result = self.pinned.stream_at_base(&paths, &mut |_, _, content| {
            for hit in searcher.stream_find_iter(WithoutNuls(content)) {
                held.insert(&needles[hit?.pattern()]);
            }
            Ok(())
        });
        self.found
            .by_needle
            .retain(|needle, _| !held.contains(needle));
        result
    }
}

/// Reads the ASCII in UTF-16 as ASCII.
struct WithoutNuls<R>(R);

impl<R: Read> Read for WithoutNuls<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.0.read(buffer)?;
            if !buffer[..length].contains(&0) {
                return Ok(length);
            }
            let kept: Vec<u8> = buffer[..length]
                .iter()
                .copied()
                .filter(|&it| it != 0)
                .collect();
            if !kept.is_empty() {
                buffer[..kept.len()].copy_from_slice(&kept);
                return Ok(kept.len());
            }
        }
    }
}

/// Each secret once, where it is worst and, of those places, where it was first seen.
#[derive(Default)]
struct Found {
    by_needle: BTreeMap<String, Exposure>,
    counts: BTreeMap<Severity, usize>,
    is_cut: bool,
    /// What earlier versions of files mark as secret, reported or not.
    to_mask: SecretValues,
}

impl Found {
    fn add(&mut self, exposure: Exposure) {
        let known = self.by_needle.get(&exposure.needle);
        if known.is_some_and(|known| known.severity >= exposure.severity) {
            return;
        }
        let count = self.counts.entry(exposure.severity).or_default();
        if *count == MAX_KEPT {
            self.is_cut = true;
            return;
        }
        *count += 1;
        self.by_needle.insert(exposure.needle.clone(), exposure);
    }

    /// Forgets that a commit has a secret if the check reports it in the change itself.
    fn drop_those_at_head(&mut self, change: &Change) {
        // Without a searcher nothing is dropped, and a secret is at worst reported twice.
        let Ok(Some((_, searcher))) = self.searcher() else {
            return;
        };
        for file in &change.files {
            let Some(text) = file
                .text(Side::Head)
                .filter(|it| searcher.is_match(it.as_str()))
            else {
                continue;
            };
            let old = file.text(Side::Base).map_or("", Text::as_str);
            for Exposure { needle, .. } in Exposure::all_in(&file.path, text.clone(), None) {
                let is_in_a_commit = self
                    .by_needle
                    .get(&needle)
                    .is_some_and(|it| it.commit.is_some());
                if is_in_a_commit && !old.contains(&needle) {
                    self.by_needle.remove(&needle);
                }
            }
        }
    }

    /// The needles, and a searcher for them in that order. `None` if there are none.
    fn searcher(&self) -> Result<Option<(Vec<String>, AhoCorasick)>> {
        if self.by_needle.is_empty() {
            return Ok(None);
        }
        let needles: Vec<String> = self.by_needle.keys().cloned().collect();
        let searcher = AhoCorasick::new(&needles)
            .map_err(|error| Error::bug(format!("cannot search for secrets: {error}")))?;
        Ok(Some((needles, searcher)))
    }
}

/// Versions of files that wait to be scanned, oldest first.
#[derive(Default)]
struct Batch<'a> {
    versions: Vec<(&'a CommittedVersion, Vec<u8>)>,
    bytes: usize,
}

impl Batch<'_> {
    fn scan_into(&mut self, found: &mut Found) {
        let results = into_map_on_cores(std::mem::take(self).versions, |(version, bytes)| {
            if Content::is_binary(&version.path, &bytes, None) {
                return None;
            }
            let text = Text::decode(bytes).without_nuls();
            let values = SecretValues::of(&version.path, text.as_str());
            // Whatever is worth a finding is among these, and most versions have none.
            if values.is_empty() {
                return None;
            }
            Some((
                values,
                Exposure::all_in(&version.path, text, Some(&version.commit)),
            ))
        });
        for (values, exposures) in results.into_iter().flatten() {
            found.to_mask.extend(values);
            for exposure in exposures {
                found.add(exposure);
            }
        }
    }
}
