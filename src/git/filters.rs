//! Files that pass through a git filter, such as git-crypt's or Git LFS's.
//!
//! No filter is ever run: a change can attach one to any file, and can edit the script that a
//! filter starts. So the work tree holds such a file in a form that git does not store, and for an
//! encrypting filter that form is the secret. What a filter does cannot be told from outside, so
//! every filter is taken to encrypt, except a few that are known not to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use sha2::{Digest, Sha256};

use super::command::Git;
use super::repo::{ObjectId, Repo, scratch_folder};
use super::work_tree;
use crate::code::change::{Content, lfs_digest};
use crate::code::error::Result;
use crate::code::text::{Pattern, is_listed, path_from_bytes, path_to_bytes};
use crate::process::{Cancel, platform};

const LFS: &str = "lfs";
const GIT_CRYPT: &str = "git-crypt";
/// The filters that only move content elsewhere, or strip what a notebook printed.
const NOT_ENCRYPTING: &str = "lfs annex nbstripout";
const MAX_POINTER_BYTES: u64 = 1024;
const MAX_CIPHERTEXT_BYTES: u64 = 64 << 20;

/// The filtered files among those that git, with its filters off, takes to be changed.
#[derive(Debug, Default)]
pub(super) struct FilteredFiles {
    /// Those that are as the index has them.
    pub unchanged: BTreeSet<String>,
    /// Those of them for which only their size says so.
    pub presumed_unchanged: Vec<String>,
    /// Edited or new, under a filter that may encrypt, with its name. They are not read at all.
    pub sealed: BTreeMap<String, String>,
    /// The same, where only the change attaches the filter. The checks read them, so that it
    /// exempts nothing from those; no model does.
    pub withheld: BTreeSet<String>,
}

/// Which filters count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Drivers {
    /// Those that this repository's configuration defines. Git ignores any other.
    Configured,
    /// Some path lies in a repository of its own, whose configuration is not this one's.
    Any,
}

/// Where the `.gitattributes` files are read.
#[derive(Clone, Copy)]
enum AttributesOf<'a> {
    WorkTree,
    Index,
    Commit(&'a ObjectId),
}

/// The name of each path's filter.
type Filters = BTreeMap<String, String>;

/// What the index remembers of a file in the work tree, from when git last cleaned it.
#[derive(Debug)]
struct Recorded {
    blob: String,
    /// Git keeps only the low 32 bits of these.
    size: u32,
    modified: (u32, u32),
}

impl Repo {
    /// Those of `paths` whose text in the work tree git may be encrypting.
    pub fn encrypted_among(&self, paths: &[String]) -> Result<BTreeSet<String>> {
        Ok(self
            .encrypting_filters(paths, Drivers::Configured)?
            .into_keys()
            .collect())
    }

    /// The same, and also those that were encrypted at `base`.
    pub(super) fn encrypted_since(
        &self,
        base: &ObjectId,
        paths: &[String],
    ) -> Result<BTreeSet<String>> {
        let at_base = self.encrypting_in(AttributesOf::Commit(base), paths, Drivers::Configured)?;
        Ok(at_base
            .into_keys()
            .chain(self.encrypted_among(paths)?)
            .collect())
    }

    /// Sorts the filtered files among `paths`. With no `base`, nothing is the change's own doing.
    pub(super) fn filtered_files(
        &self,
        paths: &[String],
        base: Option<&ObjectId>,
        drivers: Drivers,
    ) -> Result<FilteredFiles> {
        let mut at_base = match base {
            Some(base) => self.encrypting_in(AttributesOf::Commit(base), paths, drivers)?,
            None => Filters::new(),
        };
        at_base.extend(self.ciphertext_in_index(paths)?);
        let mut filters = self.filters_of(paths, AttributesOf::WorkTree, drivers)?;
        filters.extend(self.encrypting_filters(paths, drivers)?);
        filters.extend(at_base.clone());

        let mut sorted = FilteredFiles::default();
        if filters.is_empty() {
            return Ok(sorted);
        }
        let root = self.work_tree()?;
        let recorded = self.recorded(|path| filters.contains_key(path))?;
        let mut lfs_candidates = Vec::new();
        for (path, driver) in filters {
            // Only a regular file is filtered. What cannot be looked at is left to the caller.
            let Ok(Some(found)) = work_tree::metadata(root, &os_path(&path)) else {
                continue;
            };
            if !found.is_file() {
                continue;
            }
            let same_size = recorded
                .get(&path)
                .filter(|it| it.size == found.len() as u32);
            match same_size {
                Some(entry) if driver == LFS => lfs_candidates.push((path, entry.blob.clone())),
                Some(entry) if Some(entry.modified) == modified(&found) => {
                    sorted.unchanged.insert(path);
                }
                _ if !is_encrypting(&driver) => {}
                Some(_) => {
                    sorted.presumed_unchanged.push(path.clone());
                    sorted.unchanged.insert(path);
                }
                None if base.is_none() || at_base.contains_key(&path) => {
                    sorted.sealed.insert(path, driver);
                }
                None => {
                    sorted.withheld.insert(path);
                }
            }
        }
        sorted
            .unchanged
            .extend(self.matching_their_pointers(lfs_candidates)?);
        Ok(sorted)
    }

    /// A git that reads the work tree with every filter off.
    pub(super) fn unfiltered_git(&self) -> Result<Git> {
        Ok(with_keys_emptied(self.git.clone(), self.filter_keys()?))
    }

    /// An uncommitted edit to `.gitattributes` does not lift a file's protection.
    fn encrypting_filters(&self, paths: &[String], drivers: Drivers) -> Result<Filters> {
        let mut filters = Filters::new();
        if paths.is_empty() || !self.may_encrypt(drivers)? {
            return Ok(filters);
        }
        if let Some(head) = self.commit("HEAD")? {
            filters.extend(self.encrypting_in(AttributesOf::Commit(&head), paths, drivers)?);
        }
        filters.extend(self.encrypting_in(AttributesOf::Index, paths, drivers)?);
        filters.extend(self.encrypting_in(AttributesOf::WorkTree, paths, drivers)?);
        Ok(filters)
    }

    fn encrypting_in(
        &self,
        source: AttributesOf,
        paths: &[String],
        drivers: Drivers,
    ) -> Result<Filters> {
        if paths.is_empty() || !self.may_encrypt(drivers)? {
            return Ok(Filters::new());
        }
        let mut filters = self.filters_of(paths, source, drivers)?;
        if let AttributesOf::Commit(commit) = source {
            let moves = self.moved_since(commit, paths)?;
            let old_paths: Vec<String> = moves.values().cloned().collect();
            let old_filters = self.filters_of(&old_paths, source, drivers)?;
            for (path, old_path) in moves {
                if let Some(driver) = old_filters.get(&old_path) {
                    filters.entry(path).or_insert_with(|| driver.clone());
                }
            }
        }
        filters.retain(|_, driver| is_encrypting(driver));
        Ok(filters)
    }

    /// The old path of each of `paths` whose blob the index has only moved. After `git mv`, git
    /// still holds the ciphertext, wherever the file now is.
    fn moved_since(&self, commit: &ObjectId, paths: &[String]) -> Result<BTreeMap<String, String>> {
        let mut moves = BTreeMap::new();
        if self.root.is_none() {
            return Ok(moves);
        }
        let git = self.git.clone().with("GIT_INDEX_FILE", &self.index);
        let words = "diff-index --cached -z --name-status -M100% --diff-filter=R";
        let output = git.call(words).arg(commit.as_str()).arg("--").bytes()?;
        let wanted = BTreeSet::from_iter(paths);
        // Each move is a status, the old path and the new one.
        let fields: Vec<String> = output
            .split(|&byte| byte == 0)
            .map(path_from_bytes)
            .collect();
        for fields in fields
            .chunks_exact(3)
            .filter(|fields| wanted.contains(&fields[2]))
        {
            moves.insert(fields[2].clone(), fields[1].clone());
        }
        Ok(moves)
    }

    /// Those of `paths` that the index holds as git-crypt's ciphertext, whatever their attributes.
    fn ciphertext_in_index(&self, paths: &[String]) -> Result<Filters> {
        let mut filters = Filters::new();
        if !self
            .configured_drivers()?
            .iter()
            .any(|driver| driver.starts_with(GIT_CRYPT))
        {
            return Ok(filters);
        }
        let wanted: BTreeSet<&str> = paths.iter().map(String::as_str).collect();
        let recorded = self.recorded(|path| wanted.contains(path))?;
        let blobs: Vec<String> = recorded.values().map(|entry| entry.blob.clone()).collect();
        let mut paths = recorded.into_keys();
        self.each_blob(&blobs, MAX_CIPHERTEXT_BYTES, |blob| {
            if let (Some(path), Some(bytes)) = (paths.next(), blob.into_bytes())
                && Content::is_ciphertext(&bytes)
            {
                filters.insert(path, GIT_CRYPT.to_owned());
            }
            Ok(())
        })?;
        Ok(filters)
    }

    fn may_encrypt(&self, drivers: Drivers) -> Result<bool> {
        Ok(drivers == Drivers::Any || self.configured_drivers()?.into_iter().any(is_encrypting))
    }

    /// The user's own attribute files count too, whatever the `source`.
    fn filters_of(
        &self,
        paths: &[String],
        source: AttributesOf,
        drivers: Drivers,
    ) -> Result<Filters> {
        if paths.is_empty() {
            return Ok(Filters::new());
        }
        let configured = self.configured_drivers()?;
        let is_inside = |path: &&String| {
            let path = os_path(path);
            path != Path::new("")
                && path
                    .components()
                    .all(|it| matches!(it, Component::Normal(_)))
        };
        let mut input = Vec::new();
        for path in paths.iter().filter(is_inside) {
            input.extend(path_to_bytes(path));
            input.push(0);
        }
        let has_drivers = drivers == Drivers::Any || !configured.is_empty();
        if input.is_empty() || !has_drivers || self.root.is_none() {
            return Ok(Filters::new());
        }

        let git = self.git.clone().with_user_attributes();
        let ask = |git: Git, words| git.call(words).input(&input).bytes();
        let output = match source {
            AttributesOf::WorkTree => ask(
                git.with("GIT_INDEX_FILE", &self.index),
                "check-attr -z --stdin filter",
            )?,
            AttributesOf::Index => ask(
                git.with("GIT_INDEX_FILE", &self.index),
                "check-attr --cached -z --stdin filter",
            )?,
            AttributesOf::Commit(commit) => {
                let scratch = scratch_folder()?;
                let git = git.with("GIT_INDEX_FILE", scratch.path().join("index"));
                git.call("read-tree").arg(commit.as_str()).bytes()?;
                ask(git, "check-attr --cached -z --stdin filter")?
            }
        };

        // Each answer is a path, the attribute's name and its value.
        let fields: Vec<&[u8]> = output.split(|&byte| byte == 0).collect();
        let mut filters = Filters::new();
        for answer in fields.chunks_exact(3) {
            let driver = String::from_utf8_lossy(answer[2]);
            let counts = match drivers {
                Drivers::Configured => configured.contains(&&*driver),
                Drivers::Any => !["unspecified", "unset", "set", ""].contains(&&*driver),
            };
            if counts {
                filters.insert(path_from_bytes(answer[0]), driver.into_owned());
            }
        }
        Ok(filters)
    }

    fn configured_drivers(&self) -> Result<Vec<&str>> {
        let mut drivers = Vec::new();
        for key in self.filter_keys()? {
            if let Some((driver, setting)) = key.trim_start_matches("filter.").rsplit_once('.')
                && setting != "required"
            {
                drivers.push(driver);
            }
        }
        Ok(drivers)
    }

    fn filter_keys(&self) -> Result<&[String]> {
        if let Some(keys) = self.filter_keys.get() {
            return Ok(keys);
        }
        let keys = read_filter_keys(&self.git)?;
        Ok(self.filter_keys.get_or_init(|| keys))
    }

    /// The index's entries for these paths. Only `--debug` shows their sizes and times; should its
    /// form change, every file counts as edited.
    fn recorded(&self, is_wanted: impl Fn(&str) -> bool) -> Result<BTreeMap<String, Recorded>> {
        let git = self.git.clone().with("GIT_INDEX_FILE", &self.index);
        let output = git.call("ls-files -z --stage --debug").bytes()?;
        Ok(parse_recorded(&output, is_wanted))
    }

    /// Those of these paths, each with its blob, whose content is what that LFS pointer names.
    fn matching_their_pointers(&self, candidates: Vec<(String, String)>) -> Result<Vec<String>> {
        let root = self.work_tree()?;
        let (paths, blobs): (Vec<String>, Vec<String>) = candidates.into_iter().unzip();
        let mut matching = Vec::new();
        for (path, pointer) in paths
            .into_iter()
            .zip(self.texts(&blobs, MAX_POINTER_BYTES)?)
        {
            if let Some(named) = pointer.as_ref().and_then(|text| lfs_digest(text.as_str()))
                && sha256_of(&root.join(os_path(&path))).is_ok_and(|actual| actual == named)
            {
                matching.push(path);
            }
        }
        Ok(matching)
    }
}

/// Those of `paths`, which start at `folder`, that a repository around it may be encrypting.
pub fn encrypted_in(folder: &Path, paths: &[String], cancel: &Cancel) -> Result<BTreeSet<String>> {
    // Where git is missing, or will not open the repository, it encrypts nothing either.
    let Ok(Some(repo)) = Repo::discover(Some(folder), cancel) else {
        return Ok(BTreeSet::new());
    };
    let (Some(root), Ok(folder)) = (&repo.root, folder.canonicalize()) else {
        return Ok(BTreeSet::new());
    };
    let root = root.canonicalize().unwrap_or_else(|_| root.clone());
    let mut prefix = String::new();
    for name in folder.strip_prefix(root).unwrap_or(Path::new("")) {
        prefix += &format!("{}/", path_from_bytes(name.as_encoded_bytes()));
    }
    let from_root: Vec<String> = paths.iter().map(|path| format!("{prefix}{path}")).collect();
    let encrypted = repo.encrypted_among(&from_root)?;
    Ok(encrypted
        .iter()
        .filter_map(|path| Some(path.strip_prefix(&prefix)?.to_owned()))
        .collect())
}

/// A change can attach any configured filter to a file, and git would run it on any read or write.
pub(super) fn without_filters(git: Git) -> Result<Git> {
    let keys = read_filter_keys(&git)?;
    Ok(with_keys_emptied(git, &keys))
}

fn read_filter_keys(git: &Git) -> Result<Vec<String>> {
    let query = r"config -z --name-only --get-regexp ^filter\..*\.(clean|smudge|process|required)$";
    let keys = git.call(query).answer()?.unwrap_or_default();
    Ok(keys.split_terminator('\0').map(str::to_owned).collect())
}

fn with_keys_emptied(git: Git, keys: &[String]) -> Git {
    git.with_settings(keys.iter().map(|key| (key.as_str(), "")))
}

fn is_encrypting(driver: &str) -> bool {
    !is_listed(NOT_ENCRYPTING, driver)
}

/// Reads `ls-files -z --stage --debug`, where an entry's details follow the NUL after its path.
fn parse_recorded(output: &[u8], is_wanted: impl Fn(&str) -> bool) -> BTreeMap<String, Recorded> {
    static DETAILS: Pattern = Pattern::new(r"(?s)mtime: (\d+):(\d+)\n.*?size: (\d+)\t");
    static ENTRY: Pattern = Pattern::new(r"(?ms)^\d{6} ([0-9a-f]+) (\d)\t(.*)");
    let parse = |blob: &str, details: &[u8]| {
        let details = String::from_utf8_lossy(details);
        let (_, [seconds, nanoseconds, size]) = DETAILS.captures(&details)?.extract();
        let modified = (seconds.parse().ok()?, nanoseconds.parse().ok()?);
        Some(Recorded {
            blob: blob.to_owned(),
            size: size.parse().ok()?,
            modified,
        })
    };
    let fields: Vec<&[u8]> = output.split(|&byte| byte == 0).collect();
    let mut recorded = BTreeMap::new();
    for pair in fields.windows(2) {
        let field = path_from_bytes(pair[0]);
        let Some(entry) = ENTRY.captures(&field) else {
            continue;
        };
        let (_, [blob, stage, path]) = entry.extract();
        if stage == "0"
            && is_wanted(path)
            && let Some(entry) = parse(blob, pair[1])
        {
            recorded.insert(path.to_owned(), entry);
        }
    }
    recorded
}

fn modified(file: &Metadata) -> Option<(u32, u32)> {
    let time = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some((time.as_secs() as u32, time.subsec_nanos()))
}

fn sha256_of(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => {
                return Ok(hasher
                    .finalize()
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect());
            }
            length => hasher.update(&buffer[..length]),
        }
    }
}

fn os_path(path: &str) -> PathBuf {
    platform::path_of(&path_to_bytes(path))
}
