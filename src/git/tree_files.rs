//! Every file of one side of a change, to be written out, with those of its submodules.

use std::io::{self, BufRead};
use std::path::Path;

use super::command::fields;
use super::listing::TreeEntry;
use super::object_id::ObjectId;
use super::pinned::PinnedTrees;
use super::repo::Repo;
use crate::code::change::{FileMode, Side};
use crate::code::error::{Error, Result};
use crate::code::text::path_from_bytes;
use crate::process::Cancel;

/// A function that takes a file and its content.
pub type TakeFile<'a> = &'a mut dyn FnMut(&TreeEntry, &mut dyn BufRead) -> io::Result<()>;

/// The files of the head or the base. A submodule's are among them if the user has checked it out,
/// and has the commit that this side names.
pub struct TreeFiles<'a> {
    repo: &'a Repo,
    own: Vec<TreeEntry>,
    submodules: Vec<(Repo, Vec<TreeEntry>)>,
}

impl PinnedTrees {
    /// The id of a side's commit or tree. The base has none where nothing came before.
    pub fn id_of(&self, side: Side) -> Option<&ObjectId> {
        match side {
            Side::Head => Some(&self.head),
            Side::Base => self.merged_base.as_ref(),
        }
    }

    /// Lists the files of a side.
    pub fn files_of(&self, side: Side, cancel: &Cancel) -> Result<TreeFiles<'_>> {
        let id = self.id_of(side).unwrap_or(&self.repo.empty_tree);
        let mut files = TreeFiles {
            repo: &self.repo,
            own: self.repo.tree_entries(id)?,
            submodules: Vec::new(),
        };
        if let Some(checkout) = &self.repo.root {
            add_submodules(&files.own, checkout, &mut files.submodules, cancel)?;
        }
        Ok(files)
    }
}

impl Repo {
    /// The topmost paths of the work tree that git ignores, without a closing `/`.
    pub fn ignored_paths(&self) -> Result<Vec<String>> {
        let words = "ls-files -z --others --ignored --exclude-standard --directory";
        let listing = self.git_with_index().call(words).bytes()?;
        let paths = fields(&listing).map(path_from_bytes);
        Ok(paths
            .map(|path| path.trim_end_matches('/').to_owned())
            .collect())
    }
}

impl TreeFiles<'_> {
    /// Each file, symlink and submodule.
    pub fn entries(&self) -> impl Iterator<Item = &TreeEntry> {
        self.by_repository().flat_map(|(_, entries)| entries)
    }

    /// Hands `take` the content of each file and symlink that is `wanted`.
    pub fn read(&self, wanted: impl Fn(&TreeEntry) -> bool, take: TakeFile) -> Result<()> {
        for (repo, entries) in self.by_repository() {
            let mut entries: Vec<&TreeEntry> = entries.iter().collect();
            entries.retain(|entry| entry.mode != FileMode::Submodule && wanted(entry));
            let ids: Vec<String> = entries.iter().map(|entry| entry.id.clone()).collect();
            let missing =
                repo.stream_blobs(&ids, &mut |index, _, content| take(entries[index], content))?;
            if let Some(&index) = missing.first() {
                let cause = format!("this clone lacks the content of {}", entries[index].path);
                return Err(Error::system(cause, "use a clone that has no filter"));
            }
        }
        Ok(())
    }

    fn by_repository(&self) -> impl Iterator<Item = (&Repo, &Vec<TreeEntry>)> {
        let submodules = self
            .submodules
            .iter()
            .map(|(repo, entries)| (repo, entries));
        [(self.repo, &self.own)].into_iter().chain(submodules)
    }
}

/// Adds the files of each submodule among `entries`, at any depth.
fn add_submodules(
    entries: &[TreeEntry],
    checkout: &Path,
    found: &mut Vec<(Repo, Vec<TreeEntry>)>,
    cancel: &Cancel,
) -> Result<()> {
    for submodule in entries.iter().filter(|it| it.mode == FileMode::Submodule) {
        // The change chooses the path, so it must not lead to a repository outside the checkout.
        let folder = checkout.join(&submodule.path);
        let is_inside = folder
            .canonicalize()
            .is_ok_and(|real| real.starts_with(checkout) && real != checkout);
        if is_inside
            && folder.join(".git").exists()
            && let Ok(Some(repo)) = Repo::discover(Some(&folder), cancel)
            && let Some(commit) = repo.commit(&submodule.id)?
        {
            let mut inner = repo.tree_entries(&commit)?;
            for entry in &mut inner {
                entry.path = format!("{}/{}", submodule.path, entry.path);
            }
            add_submodules(&inner, checkout, found, cancel)?;
            found.push((repo, inner));
        }
    }
    Ok(())
}
