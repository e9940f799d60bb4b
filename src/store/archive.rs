//! Folders of files for people to read: the `pr` contract's archive, and fix plans. Nothing in
//! them is ever overwritten.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files::{IGNORE_FILE, draft, exists, outputs_in};
use super::root::Store;

/// The length of `YYYY-MM-DD`.
const DATE_BYTES: usize = 10;

/// A folder to which files are only ever added.
#[derive(Debug)]
pub struct Archive(PathBuf);

impl Store {
    /// The archive inside the store, which is used unless the user names another.
    pub fn archive(&self) -> Archive {
        Archive(self.folder.join("reports"))
    }
}

impl Archive {
    /// The archive in `folder`, which need not exist yet.
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    /// Makes a new folder in `parent`: the first of `STEM`, `STEM-r2`, … that does not exist.
    pub fn fresh(parent: &Path, stem: &str) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let path_of = |round| parent.join(name(stem, round, ""));
        let round = make_first_free(1, path_of, |path| fs::create_dir(path))?;
        Ok(Self(path_of(round)))
    }

    /// The archive's folder.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The paths that a review must leave out because the archive writes them.
    pub fn outputs(&self) -> Vec<PathBuf> {
        outputs_in(&self.0, is_ours)
    }

    /// Makes a new or empty folder ignore itself, so that it is never committed or reviewed.
    pub fn hide_if_empty(&self) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        if fs::read_dir(&self.0)?.next().is_none() {
            self.add_ignore_file("*\n")?;
        }
        Ok(())
    }

    /// Saves a file under the first free name from `round` on, and returns that name's round.
    /// `text` gives the content, and is told the path.
    pub fn add(
        &self,
        stem: &str,
        round: u64,
        extension: &str,
        text: impl Fn(&Path) -> String,
    ) -> io::Result<u64> {
        let path_of = |round| self.0.join(name(stem, round, extension));
        make_first_free(round, path_of, |path| create(path, &text(path)))
    }

    /// Saves each name with its text, and has git ignore them. It saves none if a name is taken.
    pub fn add_all(&self, files: &[(String, String)]) -> io::Result<()> {
        let mut patterns = String::new();
        for (name, _) in files {
            if exists(&self.0.join(name)) {
                let cause = format!("it has a {name} already");
                return Err(io::Error::new(io::ErrorKind::AlreadyExists, cause));
            }
            patterns += &format!("/{name}\n");
        }
        patterns += &format!("/{IGNORE_FILE}\n");

        self.hide_if_empty()?;
        self.add_ignore_file(&patterns)?;
        for (name, text) in files {
            create(&self.0.join(name), text)?;
        }
        Ok(())
    }

    /// Writes the folder's ignore file. One that is there already stays as it is.
    fn add_ignore_file(&self, patterns: &str) -> io::Result<()> {
        match create(&self.0.join(IGNORE_FILE), patterns) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            other => other,
        }
    }
}

/// The name for a round: `STEM.md` for the first, and `STEM-r2.md` for the second.
fn name(stem: &str, round: u64, extension: &str) -> String {
    if round == 1 {
        format!("{stem}{extension}")
    } else {
        format!("{stem}-r{round}{extension}")
    }
}

/// Whether a file is named as the archive's are: `YYYY-MM-DD-….md` or `.json`.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let start = name.get(..DATE_BYTES).unwrap_or_default();
    let extension = path.extension().unwrap_or_default();
    start.parse::<jiff::civil::Date>().is_ok() && (extension == "md" || extension == "json")
}

/// Calls `make` on the first free path from `round` on, and returns its round. A run that loses a
/// race for that path tries the next.
fn make_first_free(
    mut round: u64,
    path_of: impl Fn(u64) -> PathBuf,
    make: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<u64> {
    let is_taken = |round| exists(&path_of(round));
    loop {
        // Strides that double keep the thousandth review of a day as quick as the first.
        while is_taken(round) {
            let strides = (0..32).map(|power| 1 << power);
            let onto_taken = strides.take_while(|stride| is_taken(round + stride));
            round += onto_taken.last().unwrap_or(1);
        }
        match make(&path_of(round)) {
            Ok(()) => return Ok(round),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => round += 1,
            Err(error) => return Err(error),
        }
    }
}

/// Makes a new file, which appears whole or not at all. It is not synced, as that would cost more
/// than a small review.
fn create(path: &Path, text: &str) -> io::Result<()> {
    draft(path, text.as_bytes())?.persist_noclobber(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::parallel::map_on_threads;
    use crate::store::files::files_in;

    #[test]
    fn racing_writers_each_get_a_name_of_their_own() {
        let folder = tempfile::tempdir().unwrap();
        let archive = Archive::at(folder.path());
        let writers: Vec<u64> = (1..=40).collect();
        let add = |writer: &u64| archive.add("a", 1, ".md", |_| writer.to_string()).unwrap();
        let mut rounds = map_on_threads(8, &writers, add);
        for (writer, &round) in writers.iter().zip(&rounds) {
            let text = fs::read_to_string(folder.path().join(name("a", round, ".md"))).unwrap();
            assert_eq!(text, writer.to_string());
        }
        rounds.sort_unstable();
        assert_eq!(
            (rounds, files_in(folder.path()).unwrap().len()),
            (writers, 40)
        );
    }
}
