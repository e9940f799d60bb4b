//! Freezes uncommitted work as a git tree, using a scratch index and a scratch object folder.
//!
//! The tree's id is the snapshot's digest, and from here on uncommitted work is read exactly as a
//! commit is. The user's index and objects are only read.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::command::{Git, failure, fields};
use super::filters::{Drivers, FilteredFiles};
use super::limits::SizeLimits;
use super::repo::{ObjectId, Repo, scratch_error, scratch_folder};
use super::{bulk, work_tree};
use crate::code::change::{Content, FileMode, Version};
use crate::code::error::{Error, Result};
use crate::code::text::path_from_bytes;
use crate::process::platform;

/// What to take from the work tree. Paths are relative to its root.
#[derive(Debug, Clone, Default)]
pub(super) struct Selection {
    /// Pathspecs; empty for everything.
    pub within: Vec<String>,
    /// Taken even if git ignores them.
    pub named: Vec<PathBuf>,
    /// Proofmark's own outputs.
    pub left_out: Vec<PathBuf>,
}

#[derive(Debug)]
pub(super) struct Snapshot {
    pub tree: ObjectId,
    /// Changed paths that are not in the tree, each with the reason as its content.
    pub held_back: Vec<Version>,
    pub filtered: FilteredFiles,
}

impl Snapshot {
    /// A tree that git already holds whole.
    pub fn of_tree(tree: ObjectId) -> Self {
        Self {
            tree,
            held_back: Vec::new(),
            filtered: FilteredFiles::default(),
        }
    }
}

/// Why `ls-files` named a path.
#[derive(Clone, Copy, PartialEq)]
enum Listed {
    Changed,
    /// Marked `assume-unchanged` or `skip-worktree`, so git has not looked.
    Unwatched,
}

#[derive(Default)]
struct Updates {
    remove: Vec<u8>,
    add: Vec<u8>,
    /// How many changed files `add` names, and their size.
    files: usize,
    bytes: u64,
    /// Those of them that are worth packing.
    small_files: Vec<PathBuf>,
    held_back: Vec<Version>,
}

impl Repo {
    pub(super) fn snapshot_index(&mut self) -> Result<Snapshot> {
        let (git, _) = self.use_scratch()?;
        if !git.call("ls-files --unmerged").bytes()?.is_empty() {
            let help = "resolve and `git add` them, or review `uncommitted`";
            return Err(Error::usage("the index has unmerged paths", help));
        }
        Ok(Snapshot::of_tree(write_tree(&git)?))
    }

    pub(super) fn snapshot_work_tree(
        &mut self,
        selection: &Selection,
        base: Option<&ObjectId>,
        limits: SizeLimits,
    ) -> Result<Snapshot> {
        let (git, scratch) = self.use_scratch()?;
        let list = "ls-files -z -v --cached --modified --others --exclude-standard --";
        let listing = git.call(list).args(&selection.within).bytes()?;
        let named = selection
            .named
            .iter()
            .map(|path| path.as_os_str().as_encoded_bytes());
        let mut paths: BTreeMap<&[u8], Listed> =
            named.map(|path| (path, Listed::Changed)).collect();
        for field in fields(&listing) {
            match field {
                [b'H', ..] => None,
                [b'h' | b'S' | b's', b' ', path @ ..] => paths.insert(path, Listed::Unwatched),
                [_, b' ', path @ ..] => paths.insert(path, Listed::Changed),
                _ => None,
            };
        }

        paths.retain(|path, _| {
            !selection
                .left_out
                .iter()
                .any(|own| platform::path_of(path).starts_with(own))
        });

        let root = self.work_tree()?;
        let is_nested = |path: &PathBuf| {
            let mut folders = path.ancestors().skip(1).filter(|folder| *folder != "");
            folders.any(|folder| root.join(folder).join(".git").exists())
        };
        let drivers = if selection.named.iter().any(is_nested) {
            Drivers::Any
        } else {
            Drivers::Configured
        };
        let names: Vec<String> = paths.keys().map(|path| path_from_bytes(path)).collect();
        let filtered = self.filtered_files(&names, base, drivers)?;

        let mut updates = Updates::default();
        for ((path, listed), name) in paths.into_iter().zip(names) {
            if let Some(driver) = filtered.sealed.get(&name) {
                let reason = format!("git's filter `{driver}` may encrypt it");
                updates.hold_back(path, FileMode::File, Content::Encrypted(reason));
            } else if !filtered.unchanged.contains(&name) {
                updates.plan(root, path, listed, limits.file_bytes);
            }
        }
        let Updates {
            remove,
            add,
            files,
            bytes,
            small_files,
            held_back,
        } = updates;
        // Git would copy all of it to the scratch folder before the change could be measured.
        limits.check_files(files)?;
        limits.check_bytes(bytes)?;
        self.pack_files(&small_files, &scratch)?;
        for (words, paths) in [
            ("update-index -z --force-remove --stdin", remove),
            ("update-index -z --add --remove --replace --stdin", add),
        ] {
            if !paths.is_empty() {
                git.call(words).input(&paths).bytes()?;
            }
        }
        Ok(Snapshot {
            tree: write_tree(&git)?,
            held_back,
            filtered,
        })
    }

    /// Points this `Repo` at a scratch object folder that borrows from the real one, and returns a
    /// git that also uses a copy of the index and runs no filter, with the folder that holds both.
    fn use_scratch(&mut self) -> Result<(Git, PathBuf)> {
        self.work_tree()?;
        let folder = self.use_scratch_objects()?;
        let index = folder.join("index");
        copy_index(&self.index, &index).map_err(scratch_error)?;
        Ok((self.unfiltered_git()?.with("GIT_INDEX_FILE", index), folder))
    }

    /// Has new objects written under a scratch folder, which it returns. The old ones stay in reach.
    pub(super) fn use_scratch_objects(&mut self) -> Result<PathBuf> {
        let scratch = scratch_folder()?;
        let objects = scratch.path().join("objects");
        fs::create_dir_all(objects.join("info"))
            .and_then(|()| {
                fs::write(
                    objects.join("info/alternates"),
                    self.objects.as_os_str().as_encoded_bytes(),
                )
            })
            .map_err(scratch_error)?;
        let folder = scratch.path().to_owned();
        self.scratch.push(scratch);
        self.git = self.git.clone().with("GIT_OBJECT_DIRECTORY", &objects);
        self.objects = objects;
        Ok(folder)
    }
}

impl Updates {
    fn plan(&mut self, root: &Path, name: &[u8], listed: Listed, max_bytes: u64) {
        let path = platform::path_of(name);
        let push = |list: &mut Vec<u8>| list.extend(name.iter().chain(&[0]));
        let (mode, content) = match work_tree::metadata(root, &path) {
            Ok(Some(_)) if name.ends_with(b"/") => (
                FileMode::Submodule,
                Content::Unreadable("a repository of its own".into()),
            ),
            Ok(Some(found)) if found.is_file() && found.len() > max_bytes => {
                (FileMode::File, Content::TooLarge(found.len()))
            }
            Ok(Some(found))
                if found.is_file()
                    && let Err(error) = File::open(root.join(&path)) =>
            {
                (FileMode::File, Content::Unreadable(error.to_string()))
            }
            Ok(Some(found))
                if found.is_file()
                    || found.is_symlink()
                    || root.join(&path).join(".git").exists() =>
            {
                // Only dropping the entry makes git look at an unwatched file again.
                if listed == Listed::Unwatched {
                    push(&mut self.remove);
                } else if found.is_file() {
                    self.files += 1;
                    self.bytes += found.len();
                    if found.len() <= bulk::MAX_FILE_BYTES {
                        self.small_files.push(root.join(&path));
                    }
                }
                return push(&mut self.add);
            }
            // A sparse checkout leaves files out without deleting them.
            Ok(_) if listed == Listed::Unwatched => return,
            Ok(_) => return push(&mut self.remove),
            Err(error) => (FileMode::File, Content::Unreadable(error.to_string())),
        };
        if listed == Listed::Changed {
            self.hold_back(name, mode, content);
        }
    }

    /// Keeps a changed path out of the tree, and says why in its place.
    fn hold_back(&mut self, name: &[u8], mode: FileMode, content: Content) {
        if mode != FileMode::Submodule {
            self.remove.extend(name.iter().chain(&[0]));
        }
        let path = path_from_bytes(name.strip_suffix(b"/").unwrap_or(name));
        self.held_back.push(Version {
            path,
            mode,
            content,
        });
    }
}

/// The copy keeps the original's time, by which git knows which entries to distrust.
fn copy_index(from: &Path, to: &Path) -> io::Result<()> {
    let mut original = match File::open(from) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        other => other?,
    };
    let mut copy = File::create(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(original.metadata()?.modified()?)
}

fn write_tree(git: &Git) -> Result<ObjectId> {
    let id = git.call("write-tree --missing-ok").line()?;
    ObjectId::parse(&id).ok_or_else(|| failure("write-tree", &id))
}
