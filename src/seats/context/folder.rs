//! An export, read as a repository.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use crate::code::change::{Content, FileMode, PinnedExtent, Repository, TreeIndex};
use crate::code::error::{Error, Result};

const MAX_BYTES: u64 = 16 << 20;

/// The regular files under a folder. Symlinks are not part of it.
#[derive(Debug)]
pub struct ExportFolder {
    root: PathBuf,
    listing: OnceLock<io::Result<TreeIndex>>,
}

impl ExportFolder {
    pub fn new(path: &Path) -> Self {
        Self {
            root: path.to_owned(),
            listing: OnceLock::new(),
        }
    }

    fn walk(&self) -> io::Result<TreeIndex> {
        let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder))? {
                let entry = entry?;
                match (entry.file_name().to_str(), entry.file_type()?) {
                    (Some(name), kind) if kind.is_dir() => folders.push(format!("{folder}{name}/")),
                    (Some(name), kind) if kind.is_file() => {
                        files.push((format!("{folder}{name}"), FileMode::File));
                    }
                    _ => {}
                }
            }
        }
        Ok(TreeIndex::new(files, PinnedExtent::Whole))
    }

    fn content(&self, path: &str) -> io::Result<Content> {
        let place = self.root.join(path);
        match place.symlink_metadata()? {
            found if !found.is_file() => Err(io::ErrorKind::NotFound.into()),
            found if found.len() > MAX_BYTES => Ok(Content::TooLarge(found.len())),
            _ => Ok(Content::decode(path, fs::read(place)?, None)),
        }
    }
}

impl Repository for ExportFolder {
    fn listing(&self) -> Result<&TreeIndex> {
        self.listing
            .get_or_init(|| self.walk())
            .as_ref()
            .map_err(|error| {
                let cause = format!("cannot read the export in {}: {error}", self.root.display());
                Error::usage(cause, "copy the whole exchange folder")
            })
    }

    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Content)) -> Result<()> {
        let listing = self.listing()?;
        for &path in paths {
            let listed = listing.mode(path).ok_or(io::ErrorKind::NotFound.into());
            let content = listed.and_then(|_| self.content(path));
            take(
                path,
                content.unwrap_or_else(|error| Content::Unreadable(error.to_string())),
            );
        }
        Ok(())
    }
}
