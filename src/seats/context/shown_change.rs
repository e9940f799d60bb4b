//! A masked change, with each of its files laid out as a model sees it.

use std::collections::HashMap;

use super::annotated_file::AnnotatedFile;
use crate::code::change::Change;
use crate::code::parallel::map_on_cores;

/// The files that seats may be shown.
pub struct ShownChange<'a> {
    /// The masked change, without the files that no model sees.
    pub change: &'a Change,
    /// Each file's layout, in the order of the change.
    files: Vec<AnnotatedFile<'a>>,
    index_of_path: HashMap<&'a str, usize>,
}

impl<'a> ShownChange<'a> {
    /// Lays out every file of a change that is already masked.
    pub fn new(change: &'a Change) -> Self {
        let paths = change.files.iter().map(|file| file.path.as_str());
        Self {
            change,
            files: map_on_cores(&change.files, AnnotatedFile::new),
            index_of_path: paths.zip(0..).collect(),
        }
    }

    /// Every file, in the order of the change.
    pub fn files(&self) -> Vec<&AnnotatedFile<'a>> {
        self.files.iter().collect()
    }

    /// The file with exactly this path.
    pub fn file(&self, path: &str) -> Option<&AnnotatedFile<'a>> {
        self.files.get(*self.index_of_path.get(path)?)
    }

    /// The file that a model means by `path`, which it may have shortened.
    pub fn file_as_cited(&self, path: &str) -> Option<&AnnotatedFile<'a>> {
        self.file(&self.change.file_as_cited(path)?.path)
    }
}
