//! Reads an export back as a repository, so that a seat's tools work where git's objects are absent.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use super::export::{ADDED_LIST, BASE_FOLDER};
use crate::code::change::{
    Change, Content, FileChange, FileMode, PinnedExtent, Repository, TreeIndex, Version,
};
use crate::code::error::{Error, Result};
use crate::code::text::Text;

/// A larger file is reported as too large, and not read.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The regular files under a folder. Symlinks are not part of it.
#[derive(Debug)]
pub struct ExportFolder {
    root: PathBuf,
    index: OnceLock<io::Result<TreeIndex>>,
}

impl ExportFolder {
    /// The export at `path`. Nothing is read until it is needed.
    pub fn new(path: &Path) -> Self {
        Self {
            root: path.to_owned(),
            index: OnceLock::new(),
        }
    }

    /// The change as far as a look-up at the base needs it: the earlier version of each changed file,
    /// and each new path. Without those, the base reads as the head does.
    pub fn change(&self) -> Change {
        let base = Self::new(&self.root.join(BASE_FOLDER));
        let Ok(index) = base.index() else {
            return Change::default();
        };
        let mut files = Vec::new();
        for path in index.files() {
            let Ok(Content::Text(text)) = base.content(index, path) else {
                continue;
            };
            if path != ADDED_LIST {
                let old = Version::text_file(path, text);
                files.extend(FileChange::with_edits(Some(old), None, Vec::new()));
                continue;
            }
            for added in serde_json::from_str::<Vec<String>>(text.as_str()).unwrap_or_default() {
                let new = Version::text_file(&added, Text::new(""));
                files.extend(FileChange::with_edits(None, Some(new), Vec::new()));
            }
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Change { files }
    }

    fn walk(&self) -> io::Result<TreeIndex> {
        let mut files = Vec::new();
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder))? {
                let entry = entry?;
                let kind = entry.file_type()?;
                let Ok(name) = entry.file_name().into_string() else {
                    continue;
                };
                if kind.is_dir() && name != BASE_FOLDER {
                    folders.push(format!("{folder}{name}/"));
                } else if kind.is_file() {
                    files.push((format!("{folder}{name}"), FileMode::File));
                }
            }
        }
        Ok(TreeIndex::new(files, PinnedExtent::Whole))
    }

    /// Reads only a path that the walk found, so that no path leads out of the folder.
    fn content(&self, index: &TreeIndex, path: &str) -> io::Result<Content> {
        if index.mode(path).is_none() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let full_path = self.root.join(path);
        let metadata = full_path.symlink_metadata()?;
        if !metadata.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Ok(Content::TooLarge(metadata.len()));
        }
        Ok(Content::decode(path, fs::read(full_path)?, None))
    }
}

impl Repository for ExportFolder {
    fn index(&self) -> Result<&TreeIndex> {
        match self.index.get_or_init(|| self.walk()) {
            Ok(index) => Ok(index),
            Err(error) => {
                let cause = format!("cannot read the export in {}: {error}", self.root.display());
                Err(Error::system(cause, "copy the whole exchange folder"))
            }
        }
    }

    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Content)) -> Result<()> {
        let index = self.index()?;
        for &path in paths {
            match self.content(index, path) {
                Ok(content) => take(path, content),
                Err(error) => take(path, Content::Unreadable(error.to_string())),
            }
        }
        Ok(())
    }
}
