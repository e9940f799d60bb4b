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
use crate::skills::{FileSource, Saved, Unread, folder_marked_by};

pub(super) struct Disk {
    /// With no link in it.
    pub root: PathBuf,
    /// What makes a path of the tree one from the working folder: empty, or ending in `/`.
    pub prefix: String,
    /// The folders that could not be listed. Each is also listed as a file that cannot be read.
    pub closed: Vec<String>,
    /// The `.git` folders, which are left out.
    pub histories: Vec<String>,
    name: String,
    listing: TreeIndex,
    /// The files that a git filter may encrypt, which are not read.
    encrypted: BTreeSet<String>,
    limits: SizeLimits,
}

impl Disk {
    /// `outputs` are our own files and folders, which are no part of any skill.
    pub fn open(
        start: &Path,
        named: &Path,
        outputs: &[PathBuf],
        limits: SizeLimits,
    ) -> Result<Self> {
        let cannot = |error: io::Error| {
            let help = "name a skill's folder, a plugin, a marketplace, or a folder above them";
            Error::usage(format!("cannot read {}: {error}", named.display()), help)
        };
        let mut named = std::path::absolute(start.join(named)).map_err(cannot)?;
        if !named.metadata().map_err(cannot)?.is_dir() {
            let text = text_of(&named);
            let not_a_mark =
                || io::Error::other("it is not a SKILL.md or a manifest; unpack an archive first");
            named = path_of(
                folder_marked_by(&text)
                    .ok_or_else(not_a_mark)
                    .map_err(cannot)?,
            );
        } else if named.ends_with(".claude-plugin") || named.ends_with(".codex-plugin") {
            named.pop();
        }
        let root = named.canonicalize().map_err(cannot)?;
        fs::read_dir(&root).map_err(cannot)?;
        let name = named.file_name().or(root.file_name()).unwrap_or_default();
        let mut disk = Self {
            prefix: prefix_from(&start.canonicalize().map_err(cannot)?, &root),
            name: text_of(name.as_ref()),
            root,
            closed: Vec::new(),
            histories: Vec::new(),
            listing: TreeIndex::EMPTY,
            encrypted: BTreeSet::new(),
            limits,
        };
        disk.walk(&Vec::from_iter(
            outputs.iter().filter_map(|it| it.canonicalize().ok()),
        ));
        disk.encrypted = disk.find_encrypted()?;
        Ok(disk)
    }

    /// Asks the repository around the root, and each one inside it.
    fn find_encrypted(&self) -> Result<BTreeSet<String>> {
        let entries = self
            .histories
            .iter()
            .map(String::as_str)
            .chain(self.listing.paths());
        let inner = entries.filter_map(|path| path.strip_suffix(".git"));
        let mut encrypted = BTreeSet::new();
        for folder in inner.filter(|folder| folder.ends_with('/')).chain([""]) {
            let paths = self.listing.files_starting_with(folder);
            let paths: Vec<String> = paths.map(|path| path[folder.len()..].to_owned()).collect();
            let found = encrypted_in(&self.root.join(path_of(folder)), &paths, &Cancel::default())?;
            encrypted.extend(found.iter().map(|path| format!("{folder}{path}")));
        }
        Ok(encrypted)
    }

    /// Whether a link leads to a folder that is, or holds, a skill. Only names are looked at.
    pub fn links_to_skill(&self, path: &str) -> bool {
        let marks = ["SKILL.md", "skills", ".claude-plugin"];
        marks
            .iter()
            .any(|mark| self.root.join(path_of(path)).join(mark).exists())
    }

    fn walk(&mut self, outputs: &[PathBuf]) {
        let (mut entries, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            let listed = fs::read_dir(self.root.join(path_of(&folder))).and_then(|found| {
                found
                    .map(|it| it.and_then(|it| Ok((it.file_type()?, it))))
                    .collect::<io::Result<Vec<_>>>()
            });
            let Ok(listed) = listed else {
                entries.push((folder.trim_end_matches('/').to_owned(), FileMode::File));
                self.closed.push(folder);
                continue;
            };
            for (kind, entry) in listed
                .iter()
                .filter(|(_, it)| !outputs.contains(&it.path()))
            {
                let path = folder.clone() + &text_of(entry.file_name().as_ref());
                if !kind.is_dir() {
                    entries.push((
                        path,
                        if kind.is_symlink() {
                            FileMode::Symlink
                        } else {
                            FileMode::File
                        },
                    ));
                } else if entry.file_name() == ".git" && entry.path().join("objects").is_dir() {
                    self.histories.push(path);
                } else {
                    folders.push(path + "/");
                }
            }
        }
        self.listing = TreeIndex::new(entries, PinnedExtent::Whole);
    }

    /// `room` is how many bytes the package may still take.
    fn saved(&self, path: &str, room: &mut u64) -> io::Result<std::result::Result<Saved, Unread>> {
        let place = self.root.join(path_of(path));
        let found = place.symlink_metadata()?;
        if found.is_symlink() {
            let bytes = fs::read_link(place)?.into_os_string().into_encoded_bytes();
            return Ok(Ok(Saved {
                bytes,
                is_executable: false,
            }));
        } else if !found.is_file() {
            return Err(io::Error::other(
                "it is a closed folder, a pipe or a device",
            ));
        } else if self.encrypted.contains(path) {
            return Err(io::Error::other("a git filter may encrypt it"));
        }
        let (file, size) = (File::open(&place)?, found.len());
        if size <= self.limits.file_bytes.min(*room) {
            *room -= size;
            let mut bytes = Vec::with_capacity(size as usize);
            file.take(size).read_to_end(&mut bytes)?;
            return Ok(Ok(Saved {
                bytes,
                is_executable: platform::is_executable(&place, &found),
            }));
        }
        let reason = match size > self.limits.file_bytes {
            true => format!("{} is over `limits.file_bytes`", bytes_in_words(size)),
            false => "the files together are over `limits.change_bytes`".to_owned(),
        };
        let chunks = std::iter::from_fn(|| {
            let mut chunk = Vec::new();
            (&file)
                .take(1 << 20)
                .read_to_end(&mut chunk)
                .ok()
                .filter(|&read| read > 0)
                .map(|_| chunk)
        });
        Ok(Err(Unread {
            size,
            digest: digest(chunks),
            reason,
        }))
    }
}

impl FileSource for Disk {
    fn name(&self) -> &str {
        &self.name
    }

    fn listing(&self) -> &TreeIndex {
        &self.listing
    }

    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, std::result::Result<Saved, Unread>)) {
        let mut room = self.limits.change_bytes;
        for path in paths {
            let failed = |error: io::Error| Unread {
                size: 0,
                digest: String::new(),
                reason: error.to_string(),
            };
            take(
                path,
                self.saved(path, &mut room)
                    .unwrap_or_else(|error| Err(failed(error))),
            );
        }
    }
}

fn text_of(path: &Path) -> String {
    path_from_bytes(path.as_os_str().as_encoded_bytes()).replace(std::path::MAIN_SEPARATOR, "/")
}

fn path_of(text: &str) -> PathBuf {
    platform::path_of(&path_to_bytes(text))
}

fn prefix_from(start: &Path, root: &Path) -> String {
    let shared = start
        .components()
        .zip(root.components())
        .take_while(|(a, b)| a == b)
        .count();
    let down = root
        .components()
        .skip(shared)
        .map(|name| text_of(name.as_ref()) + "/");
    "../".repeat(start.components().count() - shared) + &down.collect::<String>()
}
