//! One side of a change, as files that skills can be read from.

use crate::code::change::{
    Change, Content, FileMode, PinnedExtent, Repository, Side, TreeIndex, Version,
};
use crate::code::error::Result;
use crate::skills::{FileBytes, FileSource, UnreadFile};

/// Every file at the base or at the head of a change.
///
/// The base is the head with the change undone. Of a patch, only its own files are known.
pub(super) struct SideFiles<'a> {
    change: &'a Change,
    repository: Option<&'a dyn Repository>,
    side: Side,
    paths: SidePaths<'a>,
}

/// Where the list of a side's paths comes from.
enum SidePaths<'a> {
    /// The side is the repository's head, so the repository has every file.
    Repository(&'a TreeIndex),
    /// The list is worked out from the change, which holds the changed files.
    Derived(TreeIndex),
}

impl<'a> SideFiles<'a> {
    /// Lists the files on `side`.
    pub fn new(
        change: &'a Change,
        repository: Option<&'a dyn Repository>,
        side: Side,
    ) -> Result<Self> {
        let head = repository.map(Repository::index).transpose()?;
        let paths = match head {
            Some(head) if side == Side::Head => SidePaths::Repository(head),
            _ => SidePaths::Derived(derive_paths(change, head, side)),
        };
        Ok(Self {
            change,
            repository,
            side,
            paths,
        })
    }

    /// The version of a file that the change holds, or `None` if the repository is to be asked.
    fn changed_version(&self, path: &str) -> Option<&Version> {
        if matches!(self.paths, SidePaths::Repository(_)) {
            return None;
        }
        let version = self.change.file(path)?.version(self.side);
        version.filter(|version| version.path == path)
    }
}

/// The changed files that exist on `side`, and the files of `head` that the change leaves alone.
fn derive_paths(change: &Change, head: Option<&TreeIndex>, side: Side) -> TreeIndex {
    let mut entries: Vec<(String, FileMode)> = change
        .files
        .iter()
        .filter_map(|file| file.version(side))
        .map(|version| (version.path.clone(), version.mode))
        .collect();
    let Some(head) = head else {
        return TreeIndex::new(entries, PinnedExtent::Part);
    };
    let unchanged = head.paths().filter(|path| change.file(path).is_none());
    entries.extend(unchanged.filter_map(|path| Some((path.to_owned(), head.mode(path)?))));
    TreeIndex::new(entries, head.extent)
}

impl FileSource for SideFiles<'_> {
    fn name(&self) -> &str {
        ""
    }

    fn index(&self) -> &TreeIndex {
        match &self.paths {
            SidePaths::Repository(paths) => paths,
            SidePaths::Derived(paths) => paths,
        }
    }

    fn read(
        &self,
        paths: &[&str],
        take: &mut dyn FnMut(&str, std::result::Result<FileBytes, UnreadFile>),
    ) {
        let mut unchanged = paths.to_vec();
        unchanged.retain(|path| self.changed_version(path).is_none());
        let mut from_repository = self
            .repository
            .and_then(|repository| repository.bytes(&unchanged).ok())
            .unwrap_or_default()
            .into_iter();
        for &path in paths {
            let bytes = match self.changed_version(path).map(|version| &version.content) {
                Some(Content::Text(text)) => Some(text.as_str().into()),
                Some(_) => None,
                None => from_repository.next().flatten(),
            };
            let file = match bytes {
                Some(bytes) => Ok(FileBytes {
                    bytes,
                    is_executable: self.index().mode(path) == Some(FileMode::Executable),
                }),
                None => Err(UnreadFile {
                    size: 0,
                    digest: String::new(),
                    reason: "it is too large, or its content is not at hand".into(),
                }),
            };
            take(path, file);
        }
    }
}
