//! One side of a change, as a tree that skills can be read from.

use crate::code::change::{
    Change, Content, FileMode, PinnedExtent, Repository, Side, TreeIndex, Version,
};
use crate::code::error::Result;
use crate::skills::{FileSource, Saved, Unread};

/// The base is the head with the change undone. Of a patch, only its own files are known.
pub(super) struct SideShelf<'a> {
    change: &'a Change,
    repository: Option<&'a dyn Repository>,
    side: Side,
    /// `None` where the repository's serves.
    own: Option<TreeIndex>,
    head: Option<&'a TreeIndex>,
}

impl<'a> SideShelf<'a> {
    pub fn of(
        change: &'a Change,
        repository: Option<&'a dyn Repository>,
        side: Side,
    ) -> Result<Self> {
        let head = repository.map(Repository::listing).transpose()?;
        let own = (side == Side::Base || head.is_none()).then(|| {
            let kept = head.into_iter().flat_map(|head| {
                let paths = head.paths().filter(|path| change.file(path).is_none());
                paths.filter_map(|path| Some((path.to_owned(), head.mode(path)?)))
            });
            let changed = change.files.iter().filter_map(|file| file.version(side));
            let entries = changed
                .map(|version| (version.path.clone(), version.mode))
                .chain(kept);
            TreeIndex::new(
                entries.collect(),
                head.map_or(PinnedExtent::Part, |head| head.extent),
            )
        });
        Ok(Self {
            change,
            repository,
            side,
            own,
            head,
        })
    }

    /// A changed file's version, unless the repository has the very bytes.
    fn version(&self, path: &str) -> Option<&Version> {
        self.own.as_ref()?;
        self.change
            .file(path)?
            .version(self.side)
            .filter(|version| version.path == path)
    }
}

impl FileSource for SideShelf<'_> {
    fn name(&self) -> &str {
        ""
    }

    fn listing(&self) -> &TreeIndex {
        static NOTHING: TreeIndex = TreeIndex::EMPTY;
        self.own.as_ref().or(self.head).unwrap_or(&NOTHING)
    }

    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, std::result::Result<Saved, Unread>)) {
        let stored = Vec::from_iter(
            paths
                .iter()
                .copied()
                .filter(|path| self.version(path).is_none()),
        );
        let stored = self
            .repository
            .and_then(|repository| repository.bytes(&stored).ok());
        let mut stored = stored.unwrap_or_default().into_iter();
        for &path in paths {
            let bytes = match self.version(path).map(|version| &version.content) {
                Some(Content::Text(text)) => Some(text.as_str().into()),
                Some(_) => None,
                None => stored.next().flatten(),
            };
            let is_executable = self.listing().mode(path) == Some(FileMode::Executable);
            let unread = || Unread {
                size: 0,
                digest: String::new(),
                reason: "it is too large, or its content is not at hand".into(),
            };
            take(
                path,
                bytes
                    .map(|bytes| Saved {
                        bytes,
                        is_executable,
                    })
                    .ok_or_else(unread),
            );
        }
    }
}
