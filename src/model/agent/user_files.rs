//! Finds and reads the files in which a user configures an agent.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::environment::path_in;
use crate::model::error::ModelError;

/// An agent's own folder: the one in `variable`, or else `name` in the home folder.
pub(super) fn folder(variable: &str, name: &str) -> Option<PathBuf> {
    path_in(variable).or_else(|| Some(env::home_dir()?.join(name)))
}

/// The file's text, or `None` if there is no such file. Any other error is a failure, since going
/// on without the file could send the code to another server than it names.
pub(super) fn read(path: &Path) -> Result<Option<String>, ModelError> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text.trim_start_matches('\u{feff}').to_owned())),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(unreadable(path, error)),
    }
}

/// The texts of the files that can be read, run together.
pub(super) fn joined_texts(paths: impl IntoIterator<Item = PathBuf>) -> String {
    paths
        .into_iter()
        .filter_map(|path| read(&path).ok()?)
        .collect()
}

/// The error for a file that cannot be used. `cause` must not quote the file, which may hold keys.
pub(super) fn unreadable(path: &Path, cause: impl Display) -> ModelError {
    ModelError::Setup(format!(
        "{} cannot be read ({cause}); correct it, since it may say where the code is to go",
        path.display()
    ))
}
