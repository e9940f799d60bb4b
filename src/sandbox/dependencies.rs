//! The folders into which the user has installed a project's dependencies, such as `.venv`.

use super::toolchains::credentials_in;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::mirror::mirror;
use crate::code::change::TreeIndex;
use crate::code::error::Result;
use crate::code::text::{WordList, file_name};
use crate::git::Repo;
use crate::store::{make_way_below, native_path, place_below, remove_all};

const FOLDER_NAMES: WordList =
    WordList("node_modules bower_components vendor __pypackages__ .pixi");
/// The file that marks a Python environment, whatever its folder is called.
pub(super) const VENV_MARKER: &str = "pyvenv.cfg";
/// A script that is larger than this is a program, and names no path that could be rewritten.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// One ignored folder of the user's checkout.
pub(super) struct DependencyFolder {
    /// Its path from the root.
    pub path: String,
    /// Where it really is, which is elsewhere if the user made it a symlink.
    pub source: PathBuf,
}

/// The dependency folders of a checkout, but for any in whose place the head has files of its own.
pub(super) fn find(repo: &Repo, head: &TreeIndex) -> Result<Vec<DependencyFolder>> {
    let Ok(checkout) = repo.work_tree() else {
        return Ok(Vec::new());
    };
    let mut folders: Vec<DependencyFolder> = Vec::new();
    for path in repo.ignored_paths()? {
        let place = checkout.join(native_path(&path));
        let is_known = FOLDER_NAMES.has(file_name(&path)) || place.join(VENV_MARKER).is_file();
        let is_taken = head.mode(&path).is_some() || head.is_folder(&path);
        let is_nested = folders
            .iter()
            .any(|other| Path::new(&path).starts_with(&other.path));
        if is_known
            && !is_taken
            && !is_nested
            && place.is_dir()
            && let Ok(source) = place.canonicalize()
        {
            folders.push(DependencyFolder { path, source });
        }
    }
    Ok(folders)
}

impl DependencyFolder {
    /// Whether its tools work if it cannot be written. Vite must make a folder there, unless it has before.
    pub fn can_be_read_only(&self) -> bool {
        let has_vite = [".bin/vite", ".bin/vitest"]
            .iter()
            .any(|name| self.source.join(name).exists());
        !has_vite || self.source.join(".vite-temp").is_dir()
    }

    /// The folders whose times move when a package is installed or removed.
    pub fn package_folders(&self) -> Vec<PathBuf> {
        let mut folders = site_packages(&self.source);
        folders.push(self.source.clone());
        folders
    }

    /// Copies the folder into `tree`. A Python environment names the checkout in its scripts and its
    /// editable installs, so there `checkout` is replaced by `place`, where runs will see the tree.
    pub fn copy_into(&self, tree: &Path, checkout: &Path, place: &Path) -> io::Result<()> {
        let copy = make_way_below(tree, &native_path(&self.path))?;
        remove_all(&copy)?;
        mirror(&self.source, &copy, SystemTime::UNIX_EPOCH)?;
        for file in credentials_in(&copy) {
            // A symlink on the way would lead to the user's own file.
            if let Ok(file) = place_below(&copy, file.strip_prefix(&copy).unwrap_or(&file)) {
                fs::remove_file(file)?;
            }
        }
        if checkout == place || !copy.join(VENV_MARKER).is_file() {
            return Ok(());
        }
        let (old, new) = (checkout.to_string_lossy(), place.to_string_lossy());
        let mut folders = site_packages(&copy);
        folders.push(copy.join("bin"));
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
            let found = entry.metadata()?;
            if found.is_file()
                && found.len() <= MAX_SCRIPT_BYTES
                && let Ok(text) = fs::read_to_string(entry.path())
                && text.contains(&*old)
            {
                fs::write(entry.path(), text.replace(&*old, &new))?;
            }
        }
        Ok(())
    }
}

/// The `lib/*/site-packages` folders of a Python environment.
fn site_packages(environment: &Path) -> Vec<PathBuf> {
    let versions = fs::read_dir(environment.join("lib"))
        .into_iter()
        .flatten()
        .flatten();
    let mut folders: Vec<PathBuf> = versions.map(|it| it.path().join("site-packages")).collect();
    folders.sort();
    folders
}
