//! Where packages are read from: a folder, or a commit.

use crate::code::change::TreeIndex;
use crate::code::text::file_name;

/// A tree of files.
pub trait FileSource: Sync {
    /// The name of the tree's root folder.
    fn name(&self) -> &str;

    /// The paths and modes of the tree's files.
    fn index(&self) -> &TreeIndex;

    /// Calls `take` once for each path, in order. Of a symlink it gives the target's name.
    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Result<FileBytes, UnreadFile>));
}

/// The content of a file that was read.
pub struct FileBytes {
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

/// What is known of a file that could not be read.
pub struct UnreadFile {
    pub size: u64,
    /// A hash that stands for its bytes, as far as they are known.
    pub digest: String,
    pub reason: String,
}

/// The name of a folder of the tree, given its path, which is empty or ends in `/`.
pub(super) fn folder_name<'a>(source: &'a dyn FileSource, folder: &'a str) -> &'a str {
    folder.strip_suffix('/').map_or(source.name(), file_name)
}
