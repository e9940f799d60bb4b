//! Resolves the symlinks of a tree in memory, so that the system never follows one.

use std::collections::HashMap;

use super::source::FileSource;
use crate::code::change::FileMode;
use crate::code::text::path_from_bytes;

/// As many links as a system follows in one path.
const MAX_HOPS: usize = 40;

/// The target of each symlink of a tree, by its path.
pub struct Symlinks(HashMap<String, String>);

impl Symlinks {
    /// Reads every symlink of a tree. One that cannot be read is taken to lead out of it.
    pub(super) fn read(source: &dyn FileSource) -> Self {
        let listing = source.index();
        let paths: Vec<&str> = listing
            .paths()
            .filter(|path| listing.mode(path) == Some(FileMode::Symlink))
            .collect();
        let mut targets = HashMap::new();
        source.read(&paths, &mut |path, saved| {
            let target = saved.map_or("/".into(), |saved| path_from_bytes(&saved.bytes));
            targets.insert(path.to_owned(), target);
        });
        Self(targets)
    }

    /// The target as it is written, if the path is a symlink.
    pub(super) fn target(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(String::as_str)
    }

    /// The same path with no link or `..` in it, or `None` if it leaves the tree.
    pub fn resolve(&self, path: &str) -> Option<String> {
        // The parts that are still to be walked, last first.
        let mut pending: Vec<&str> = path.rsplit('/').collect();
        let mut walked = Vec::new();
        let mut hops = 0;
        while let Some(name) = pending.pop() {
            match name {
                "" | "." => continue,
                ".." => {
                    walked.pop()?;
                }
                _ => walked.push(name),
            }
            if let Some(target) = self.target(&walked.join("/")) {
                hops += 1;
                let is_absolute = target.starts_with(['/', '\\']) || target.contains(":\\");
                if hops > MAX_HOPS || is_absolute {
                    return None;
                }
                walked.pop();
                pending.extend(target.rsplit('/'));
            }
        }
        Some(walked.join("/"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_resolved_as_the_system_would() {
        let links = [
            ("s/here", "."),
            ("s/up", "here/.."),
            ("s/out", "up/../x"),
            ("s/loop", "loop"),
        ];
        let links = Symlinks(
            links
                .map(|(path, target)| (path.into(), target.into()))
                .into(),
        );
        assert_eq!(links.resolve("s/here/./a").as_deref(), Some("s/a"));
        assert_eq!(links.resolve("s/up").as_deref(), Some(""));
        assert_eq!(
            (links.resolve("s/out"), links.resolve("s/loop")),
            (None, None)
        );
    }
}
