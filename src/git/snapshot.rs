//! Freezes uncommitted work as a git tree, using a scratch index and a scratch object folder.
//!
//! The tree's id is the snapshot's digest, and from here on uncommitted work is read exactly as a
//! commit is. The user's index and objects are only read, and no filter runs.
//!
//! A changed path that cannot go in the tree is "held back": one that is too large, unreadable,
//! perhaps encrypted, or a repository of its own. It still appears in the change, with the reason.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};

use super::command::{Git, failure, fields};
use super::filters::{FilterDrivers, FilteredFiles};
use super::limits::SizeLimits;
use super::object_id::ObjectId;
use super::repo::Repo;
use super::{bulk, work_tree};
use crate::code::change::{Content, FileMode, Version};
use crate::code::error::{Error, Result};
use crate::code::text::path_from_bytes;
use crate::process::platform;

/// What to take from the work tree. Paths are relative to its root.
#[derive(Debug, Clone, Default)]
pub(super) struct WorkSelection {
    /// The pathspecs to stay within. With none, every path is taken.
    pub pathspecs: Vec<String>,
    /// The files that the user named, which are taken even if git ignores them.
    pub named: Vec<PathBuf>,
    /// The files and folders that Proofmark itself writes or imports, which are never taken.
    pub own_outputs: Vec<PathBuf>,
}

impl WorkSelection {
    /// Whether a path is one of Proofmark's own outputs, or lies in one.
    pub fn is_own_output(&self, path: &Path) -> bool {
        self.own_outputs
            .iter()
            .any(|output| path.starts_with(output))
    }
}

/// The head of a change, as a tree that git can read.
#[derive(Debug)]
pub(super) struct Snapshot {
    pub tree: ObjectId,
    /// The changed paths that are not in the tree, each with the reason as its content.
    pub held_back: Vec<Version>,
    pub filtered: FilteredFiles,
}

impl Snapshot {
    /// The snapshot of a tree or a commit that git already holds whole.
    pub fn from_tree(tree: ObjectId) -> Self {
        Self {
            tree,
            held_back: Vec::new(),
            filtered: FilteredFiles::default(),
        }
    }
}

impl Repo {
    /// Freezes what is staged.
    pub(super) fn snapshot_index(&mut self) -> Result<Snapshot> {
        let (git, _) = self.use_scratch_index()?;
        if !git.call("ls-files --unmerged").bytes()?.is_empty() {
            let help = "resolve and `git add` them, or review `uncommitted`";
            return Err(Error::usage("the index has unmerged paths", help));
        }
        Ok(Snapshot::from_tree(write_tree(&git)?))
    }

    /// Freezes the selected part of the work tree, on top of what is staged. `base` tells which
    /// filters the change itself attached.
    pub(super) fn snapshot_work_tree(
        &mut self,
        selection: &WorkSelection,
        base: Option<&ObjectId>,
        limits: SizeLimits,
    ) -> Result<Snapshot> {
        let (git, scratch) = self.use_scratch_index()?;
        let root = self.work_tree()?;

        // Find the paths that may differ from the index.
        let list = "ls-files -z -v --cached --modified --others --exclude-standard --";
        let listing = git.call(list).args(&selection.pathspecs).bytes()?;
        let paths = paths_to_examine(&listing, selection);
        let names: Vec<String> = paths.keys().map(|path| path_from_bytes(path)).collect();

        // Find those of them that pass through a filter.
        let drivers = if selection
            .named
            .iter()
            .any(|path| is_in_inner_repository(root, path))
        {
            FilterDrivers::Any
        } else {
            FilterDrivers::Configured
        };
        let filtered = self.filtered_files(&names, base, drivers)?;

        // Decide what becomes of each.
        let mut updates = IndexUpdates::default();
        for ((path, reason), name) in paths.into_iter().zip(names) {
            if let Some(driver) = filtered.sealed.get(&name) {
                let why = format!("git's filter `{driver}` may encrypt it");
                updates.hold_back(path, FileMode::File, Content::Encrypted(why));
            } else if !filtered.unchanged.contains(&name) {
                updates.plan(root, path, reason, limits.file_bytes);
            }
        }

        // Git would copy all of it to the scratch folder before the change could be measured.
        limits.check_files(updates.changed_files)?;
        limits.check_bytes(updates.changed_bytes)?;
        self.pack_files(&updates.small_files, &scratch)?;
        updates.apply(&git)?;
        Ok(Snapshot {
            tree: write_tree(&git)?,
            held_back: updates.held_back,
            filtered,
        })
    }

    /// Points this `Repo` at a scratch object folder. Returns a git that also uses a copy of the
    /// index and runs no filter, with the folder that holds both.
    fn use_scratch_index(&mut self) -> Result<(Git, PathBuf)> {
        // A bare repository has no uncommitted work.
        self.work_tree()?;
        let folder = self.use_scratch_objects()?;
        let index = self.copy_index_to(&folder)?;
        Ok((self.unfiltered_git()?.with("GIT_INDEX_FILE", index), folder))
    }
}

/// Why a path may differ from the index.
#[derive(Clone, Copy, PartialEq)]
enum ListedAs {
    /// It is modified, deleted or untracked, or the user named it.
    Changed,
    /// It is marked `assume-unchanged` or `skip-worktree`, so git has not looked.
    Unwatched,
}

/// The named paths, and those of `ls-files -v` output that are not known to be unchanged.
fn paths_to_examine<'a>(
    listing: &'a [u8],
    selection: &'a WorkSelection,
) -> BTreeMap<&'a [u8], ListedAs> {
    let mut paths = BTreeMap::new();
    for path in &selection.named {
        paths.insert(path.as_os_str().as_encoded_bytes(), ListedAs::Changed);
    }
    for field in fields(listing) {
        let [tag, b' ', path @ ..] = field else {
            continue;
        };
        let reason = match tag {
            // Every tracked path is listed with `H`, and once more if it is modified.
            b'H' => continue,
            b'h' | b'S' | b's' => ListedAs::Unwatched,
            _ => ListedAs::Changed,
        };
        paths.insert(path, reason);
    }
    if !selection.own_outputs.is_empty() {
        paths.retain(|path, _| !selection.is_own_output(&platform::path_of(path)));
    }
    paths
}

/// Whether a path lies in another repository below `root`.
fn is_in_inner_repository(root: &Path, path: &Path) -> bool {
    path.ancestors()
        .skip(1)
        .any(|folder| folder != "" && root.join(folder).join(".git").exists())
}

/// What the work tree has at a path.
enum OnDisk {
    /// A file, a symlink or a submodule that git can take.
    Storable(Metadata),
    /// Something that must be held back, with the reason as its content.
    Unstorable(FileMode, Content),
    /// Nothing that git would track.
    Absent,
}

impl OnDisk {
    /// Looks at `path`. Git lists an untracked repository with a slash at the end of its `name`.
    fn examine(root: &Path, path: &Path, name: &[u8], max_bytes: u64) -> Self {
        let unreadable = |why: String| Self::Unstorable(FileMode::File, Content::Unreadable(why));
        let found = match work_tree::metadata(root, path) {
            Ok(Some(found)) => found,
            Ok(None) => return Self::Absent,
            Err(error) => return unreadable(error.to_string()),
        };
        if name.ends_with(b"/") {
            let why = Content::Unreadable("a repository of its own".into());
            return Self::Unstorable(FileMode::Submodule, why);
        }
        if found.is_file() {
            if found.len() > max_bytes {
                return Self::Unstorable(FileMode::File, Content::TooLarge(found.len()));
            }
            return match File::open(root.join(path)) {
                Ok(_) => Self::Storable(found),
                Err(error) => unreadable(error.to_string()),
            };
        }
        if found.is_symlink() || root.join(path).join(".git").exists() {
            Self::Storable(found)
        } else {
            Self::Absent
        }
    }
}

/// The changes that turn the scratch index into the snapshot.
#[derive(Default)]
struct IndexUpdates {
    /// The paths to drop from the index, each followed by a NUL.
    remove: Vec<u8>,
    /// The paths to read into the index after that, each followed by a NUL.
    add: Vec<u8>,
    /// How many changed files `add` names.
    changed_files: usize,
    /// The size of those files together.
    changed_bytes: u64,
    /// Those of them that are worth packing.
    small_files: Vec<PathBuf>,
    held_back: Vec<Version>,
}

impl IndexUpdates {
    /// Decides what becomes of one path.
    fn plan(&mut self, root: &Path, name: &[u8], listed: ListedAs, max_bytes: u64) {
        let path = platform::path_of(name);
        match (OnDisk::examine(root, &path, name, max_bytes), listed) {
            (OnDisk::Storable(found), ListedAs::Changed) => {
                if found.is_file() {
                    self.count_file(root.join(path), found.len());
                }
                push_name(&mut self.add, name);
            }
            // Only dropping the entry makes git look at an unwatched file again.
            (OnDisk::Storable(_), ListedAs::Unwatched) => {
                push_name(&mut self.remove, name);
                push_name(&mut self.add, name);
            }
            (OnDisk::Unstorable(mode, why), ListedAs::Changed) => self.hold_back(name, mode, why),
            (OnDisk::Absent, ListedAs::Changed) => push_name(&mut self.remove, name),
            // The index's version stays. A sparse checkout leaves files out without deleting them.
            (OnDisk::Absent | OnDisk::Unstorable(..), ListedAs::Unwatched) => {}
        }
    }

    fn count_file(&mut self, path: PathBuf, bytes: u64) {
        self.changed_files += 1;
        self.changed_bytes += bytes;
        if bytes <= bulk::MAX_FILE_BYTES {
            self.small_files.push(path);
        }
    }

    /// Keeps a changed path out of the tree, and says why in its place.
    fn hold_back(&mut self, name: &[u8], mode: FileMode, why: Content) {
        if mode != FileMode::Submodule {
            push_name(&mut self.remove, name);
        }
        self.held_back.push(Version {
            path: path_from_bytes(name.strip_suffix(b"/").unwrap_or(name)),
            mode,
            content: why,
        });
    }

    /// Makes the changes in the index that `git` uses.
    fn apply(&self, git: &Git) -> Result<()> {
        if !self.remove.is_empty() {
            let call = git.call("update-index -z --force-remove --stdin");
            call.input(&self.remove).bytes()?;
        }
        if !self.add.is_empty() {
            let call = git.call("update-index -z --add --remove --replace --stdin");
            call.input(&self.add).bytes()?;
        }
        Ok(())
    }
}

fn push_name(list: &mut Vec<u8>, name: &[u8]) {
    list.extend_from_slice(name);
    list.push(0);
}

/// Stores the index that `git` uses as a tree.
fn write_tree(git: &Git) -> Result<ObjectId> {
    let id = git.call("write-tree --missing-ok").text()?;
    ObjectId::parse(&id).ok_or_else(|| failure("write-tree", &id))
}
