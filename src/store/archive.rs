//! Folders of files for people to read: the `pr` contract's archive, and fix plans. Nothing in
//! them is ever overwritten.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Store;
use super::files::{IGNORE_FILE, draft, exists, outputs_in};

#[derive(Debug)]
pub struct Archive(PathBuf);

impl Store {
    pub fn archive(&self) -> Archive {
        Archive(self.folder.join("reports"))
    }
}

impl Archive {
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    /// Makes the first of `STEM`, `STEM-r2`, … that does not exist.
    pub fn fresh(parent: &Path, stem: &str) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let path_of = |round| parent.join(name(stem, round, ""));
        claim(1, path_of, |path| fs::create_dir(path)).map(|(_, path)| Self(path))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn outputs(&self) -> Vec<PathBuf> {
        outputs_in(&self.0, is_ours)
    }

    /// Makes a new or empty folder ignore itself, so that it is never committed or reviewed.
    pub fn hide_if_empty(&self) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        if fs::read_dir(&self.0)?.next().is_none() {
            self.ignore("*\n")
        } else {
            Ok(())
        }
    }

    /// Saves under the first free name from `round` on, and returns its round. `text` gets the path.
    pub fn add(
        &self,
        (stem, round, extension): (&str, u64, &str),
        text: impl Fn(&Path) -> String,
    ) -> io::Result<u64> {
        let path_of = |round| self.0.join(name(stem, round, extension));
        claim(round, path_of, |path| create(path, &text(path))).map(|(round, _)| round)
    }

    /// Saves all of these files, and has git ignore them; or none, if one's name is taken.
    pub fn add_all(&self, files: &[(String, String)]) -> io::Result<()> {
        if let Some((name, _)) = files.iter().find(|(name, _)| exists(&self.0.join(name))) {
            return Err(io::Error::new(
                io::ErrorKind::AlreadyExists,
                format!("it has a {name} already"),
            ));
        }
        self.hide_if_empty()?;
        let names = files
            .iter()
            .map(|(name, _)| name.as_str())
            .chain([IGNORE_FILE]);
        self.ignore(&names.map(|name| format!("/{name}\n")).collect::<String>())?;
        files
            .iter()
            .try_for_each(|(name, text)| create(&self.0.join(name), text))
    }

    /// An ignore file that is there already is the user's, and stays as it is.
    fn ignore(&self, patterns: &str) -> io::Result<()> {
        match create(&self.0.join(IGNORE_FILE), patterns) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            other => other,
        }
    }
}

fn name(stem: &str, round: u64, extension: &str) -> String {
    if round == 1 {
        format!("{stem}{extension}")
    } else {
        format!("{stem}-r{round}{extension}")
    }
}

/// Whether it is named as the archive's files are: `YYYY-MM-DD-….md` or `.json`.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.get(..10)
        .is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
        && path
            .extension()
            .is_some_and(|it| it == "md" || it == "json")
}

/// Makes the first free path. A run that loses a race for it tries the next.
fn claim(
    mut round: u64,
    path_of: impl Fn(u64) -> PathBuf,
    make: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<(u64, PathBuf)> {
    loop {
        // Strides that double keep the thousandth review of a day as quick as the first.
        while exists(&path_of(round)) {
            let strides = (0..32).map(|power| 1 << power);
            let taken = strides
                .take_while(|stride| exists(&path_of(round + stride)))
                .last();
            round += taken.unwrap_or(1);
        }
        let path = path_of(round);
        match make(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => round += 1,
            made => return made.map(|()| (round, path)),
        }
    }
}

/// The file appears whole or not at all. It is not synced, which would cost more than a small review.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let file = draft(path, text.as_bytes())?;
    file.persist_noclobber(path)
        .map(drop)
        .map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::parallel::map_on_threads;
    use crate::store::files::files_in;

    #[test]
    fn racing_writers_each_get_a_name_of_their_own() {
        let folder = tempfile::tempdir().unwrap();
        let (archive, writers) = (Archive::at(folder.path()), Vec::from_iter(1..=40u64));
        let add = |writer: &u64| {
            archive
                .add(("a", 1, ".md"), |_| writer.to_string())
                .unwrap()
        };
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
