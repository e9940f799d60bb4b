//! A folder that the user named, read without following a link.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::code::change::{FileMode, PinnedExtent, TreeIndex};
use crate::code::error::{Error, Result};
use crate::code::text::{bytes_in_words, digest, path_from_bytes, path_to_bytes};
use crate::git::{SizeLimits, encrypted_in};
use crate::process::{Cancel, platform};
use crate::skills::{FileBytes, FileSource, UnreadFile, folder_marked_by};

/// The names by which a folder shows that it is, or holds, a skill.
const SKILL_MARKS: [&str; 3] = ["SKILL.md", "skills", ".claude-plugin"];
/// How much of an oversized file is in memory at once, while its digest is taken.
const CHUNK_BYTES: u64 = 1 << 20;

/// A folder on the disk, as a source of packages.
pub(super) struct DiskFolder {
    /// Its path, with no link in it.
    pub root: PathBuf,
    /// What makes a path of the tree one from the working folder: empty, or ending in `/`.
    pub prefix: String,
    /// The folders that could not be listed. Each is also listed as a file that cannot be read.
    pub closed: Vec<String>,
    /// The `.git` folders, which are left out.
    pub git_folders: Vec<String>,
    name: String,
    index: TreeIndex,
    /// The files that a git filter may encrypt, which are not read.
    encrypted: BTreeSet<String>,
    limits: SizeLimits,
}

impl DiskFolder {
    /// Lists the folder at `named`, or the one that a `SKILL.md` or a manifest there belongs to.
    /// `outputs` are our own files and folders, which are no part of any skill.
    pub fn open(
        start: &Path,
        named: &Path,
        outputs: &[PathBuf],
        limits: SizeLimits,
    ) -> Result<Self> {
        let cannot_read = |error: io::Error| {
            let help = "name a skill's folder, a plugin, a marketplace, or a folder above them";
            Error::usage(format!("cannot read {}: {error}", named.display()), help)
                .with_source(error)
        };
        let folder = folder_meant(&start.join(named)).map_err(cannot_read)?;
        let root = folder.canonicalize().map_err(cannot_read)?;
        fs::read_dir(&root).map_err(cannot_read)?;
        let name = folder.file_name().or(root.file_name()).unwrap_or_default();
        let mut disk = Self {
            prefix: prefix_from(&start.canonicalize().map_err(cannot_read)?, &root),
            name: text_of(name.as_ref()),
            root,
            closed: Vec::new(),
            git_folders: Vec::new(),
            index: TreeIndex::EMPTY,
            encrypted: BTreeSet::new(),
            limits,
        };
        let outputs: Vec<PathBuf> = outputs
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        disk.walk(&outputs);
        disk.encrypted = disk.find_encrypted()?;
        Ok(disk)
    }

    /// Whether a link leads to a folder that is, or holds, a skill. Only names are looked at.
    pub fn links_to_skill(&self, path: &str) -> bool {
        SKILL_MARKS
            .iter()
            .any(|mark| self.root.join(path_of(path)).join(mark).exists())
    }

    /// Lists every file below the root, but for `outputs`.
    fn walk(&mut self, outputs: &[PathBuf]) {
        let mut files = Vec::new();
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            let Ok(entries) = entries_of(&self.root.join(path_of(&folder))) else {
                files.push((folder.trim_end_matches('/').to_owned(), FileMode::File));
                self.closed.push(folder);
                continue;
            };
            for (kind, entry) in entries {
                if outputs.contains(&entry.path()) {
                    continue;
                }
                let path = folder.clone() + &text_of(entry.file_name().as_ref());
                if kind.is_symlink() {
                    files.push((path, FileMode::Symlink));
                } else if !kind.is_dir() {
                    files.push((path, FileMode::File));
                } else if entry.file_name() == ".git" && entry.path().join("objects").is_dir() {
                    self.git_folders.push(path);
                } else {
                    folders.push(path + "/");
                }
            }
        }
        self.index = TreeIndex::new(files, PinnedExtent::Whole);
    }

    /// Asks the repository around the root, and each one inside it.
    fn find_encrypted(&self) -> Result<BTreeSet<String>> {
        // A submodule's `.git` is a file.
        let entries = self
            .git_folders
            .iter()
            .map(String::as_str)
            .chain(self.index.paths());
        let inner = entries.filter_map(|path| path.strip_suffix(".git"));
        let mut encrypted = BTreeSet::new();
        for folder in inner.filter(|folder| folder.ends_with('/')).chain([""]) {
            let paths = self.index.files_starting_with(folder);
            let paths: Vec<String> = paths.map(|path| path[folder.len()..].to_owned()).collect();
            let found = encrypted_in(&self.root.join(path_of(folder)), &paths, &Cancel::default())?;
            encrypted.extend(found.iter().map(|path| format!("{folder}{path}")));
        }
        Ok(encrypted)
    }

    /// A file's bytes, or a link's target. One that is too large gives only its size and its digest.
    /// `room` is how many bytes the package may still take.
    fn read_file(
        &self,
        path: &str,
        room: &mut u64,
    ) -> io::Result<std::result::Result<FileBytes, UnreadFile>> {
        let place = self.root.join(path_of(path));
        let metadata = place.symlink_metadata()?;
        if metadata.is_symlink() {
            let bytes = fs::read_link(place)?.into_os_string().into_encoded_bytes();
            return Ok(Ok(FileBytes {
                bytes,
                is_executable: false,
            }));
        }
        if !metadata.is_file() {
            return Err(io::Error::other(
                "it is a closed folder, a pipe or a device",
            ));
        }
        if self.encrypted.contains(path) {
            return Err(io::Error::other("a git filter may encrypt it"));
        }

        let file = File::open(&place)?;
        let size = metadata.len();
        let reason = if size > self.limits.file_bytes {
            format!("{} is over `limits.file_bytes`", bytes_in_words(size))
        } else if size > *room {
            "the files together are over `limits.change_bytes`".to_owned()
        } else {
            *room -= size;
            let mut bytes = Vec::with_capacity(size as usize);
            file.take(size).read_to_end(&mut bytes)?;
            return Ok(Ok(FileBytes {
                bytes,
                is_executable: platform::is_executable(&place, &metadata),
            }));
        };
        let digest = digest(std::iter::from_fn(|| next_chunk(&file)));
        Ok(Err(UnreadFile {
            size,
            digest,
            reason,
        }))
    }
}

impl FileSource for DiskFolder {
    fn name(&self) -> &str {
        &self.name
    }

    fn index(&self) -> &TreeIndex {
        &self.index
    }

    fn read(
        &self,
        paths: &[&str],
        take: &mut dyn FnMut(&str, std::result::Result<FileBytes, UnreadFile>),
    ) {
        let mut room = self.limits.change_bytes;
        for path in paths {
            let content = self.read_file(path, &mut room).unwrap_or_else(|error| {
                Err(UnreadFile {
                    size: 0,
                    digest: String::new(),
                    reason: error.to_string(),
                })
            });
            if let Err(unread) = &content {
                tracing::debug!(path, reason = unread.reason, "a file is skipped");
            }
            take(path, content);
        }
    }
}

/// The folder of the package that a path names: by its folder, its `SKILL.md` or its manifest.
fn folder_meant(named: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(named)?;
    if !path.metadata()?.is_dir() {
        return match folder_marked_by(&text_of(&path)) {
            Some(folder) => Ok(path_of(folder)),
            None => Err(io::Error::other(
                "it is not a SKILL.md or a manifest; unpack an archive first",
            )),
        };
    }
    if path.ends_with(".claude-plugin") || path.ends_with(".codex-plugin") {
        path.pop();
    }
    Ok(path)
}

fn entries_of(folder: &Path) -> io::Result<Vec<(fs::FileType, fs::DirEntry)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push((entry.file_type()?, entry));
    }
    Ok(entries)
}

/// `None` at the end of the file, or if it cannot be read.
fn next_chunk(file: &File) -> Option<Vec<u8>> {
    let mut chunk = Vec::new();
    match file.take(CHUNK_BYTES).read_to_end(&mut chunk) {
        Ok(0) | Err(_) => None,
        Ok(_) => Some(chunk),
    }
}

/// A path of the system as a path of the tree.
fn text_of(path: &Path) -> String {
    path_from_bytes(path.as_os_str().as_encoded_bytes()).replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path of the tree as a path of the system.
fn path_of(text: &str) -> PathBuf {
    platform::path_of(&path_to_bytes(text))
}

/// The way from `start` to `root`: empty, or ending in `/`.
fn prefix_from(start: &Path, root: &Path) -> String {
    let shared = start
        .components()
        .zip(root.components())
        .take_while(|(a, b)| a == b)
        .count();
    let mut prefix = "../".repeat(start.components().count() - shared);
    for name in root.components().skip(shared) {
        prefix += &format!("{}/", text_of(name.as_ref()));
    }
    prefix
}
