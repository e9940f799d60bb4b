//! All the files of a change, and the ways to find one by its path.

use super::file::FileChange;

/// Every path that a scope touches, sorted by path.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Change {
    pub files: Vec<FileChange>,
}

impl Change {
    /// Finds a file by its path, or by the path it had before a rename.
    pub fn file(&self, path: &str) -> Option<&FileChange> {
        match self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path))
        {
            Ok(at) => Some(&self.files[at]),
            Err(_) => self.files.iter().find(|file| file.old_path() == Some(path)),
        }
    }

    /// Finds a file by a path as a model wrote it: perhaps with `./`, `a/` or `b/` in front, or
    /// with its first folders left out, as long as only one file fits.
    pub fn file_as_cited(&self, cited: &str) -> Option<&FileChange> {
        let cleaned = cited.trim().trim_matches(['`', '"']).replace('\\', "/");
        let bare = ["./", "a/", "b/", "/"]
            .iter()
            .find_map(|prefix| cleaned.strip_prefix(prefix));
        self.file(cited)
            .or_else(|| self.file(&cleaned))
            .or_else(|| self.file(bare?))
            .or_else(|| self.only_file_ending_in(&format!("/{cleaned}")))
    }

    /// The file whose path has this ending, if there is exactly one.
    fn only_file_ending_in(&self, ending: &str) -> Option<&FileChange> {
        let mut files = self.files.iter().filter(|file| file.path.ends_with(ending));
        let first = files.next();
        if files.next().is_some() {
            return None;
        }
        first
    }
}
