//! Where packages are read from: a folder, or a commit.

use std::collections::HashMap;

use super::file::PackageFile;
use super::layout::PackageRoot;
use super::{Package, SKILL_FILE};
use crate::code::change::{FileMode, TreeIndex};
use crate::code::text::{file_name, path_from_bytes};

/// As many links as a system follows in one path.
const MAX_HOPS: usize = 40;

/// A tree of files.
pub trait FileSource: Sync {
    /// The name of its root folder.
    fn name(&self) -> &str;

    fn listing(&self) -> &TreeIndex;

    /// Calls `take` once for each path, in order. Of a symlink it gives the target's name.
    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Result<Saved, Unread>));
}

pub struct Saved {
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

pub struct Unread {
    pub size: u64,
    /// Stands for its bytes, as far as they are known.
    pub digest: String,
    pub reason: String,
}

/// Where each symlink of a tree points. Paths are resolved here, so the system follows none.
pub struct Links(HashMap<String, String>);

impl Links {
    pub fn of(shelf: &dyn FileSource) -> Self {
        let listing = shelf.listing();
        let paths = listing
            .paths()
            .filter(|path| listing.mode(path) == Some(FileMode::Symlink));
        let mut targets = HashMap::new();
        shelf.read(&paths.collect::<Vec<_>>(), &mut |path, saved| {
            let target = saved.map_or("/".into(), |saved| path_from_bytes(&saved.bytes));
            targets.insert(path.to_owned(), target);
        });
        Self(targets)
    }

    /// The path with no link or `..` in it. `None` if it leaves the tree.
    pub fn resolve(&self, path: &str) -> Option<String> {
        let mut waiting: Vec<&str> = path.rsplit('/').collect();
        let (mut walked, mut hops) = (Vec::new(), 0);
        while let Some(name) = waiting.pop() {
            match name {
                "" | "." => continue,
                ".." => _ = walked.pop()?,
                _ => walked.push(name),
            }
            if let Some(target) = self.0.get(&walked.join("/")) {
                hops += 1;
                if hops > MAX_HOPS || target.starts_with(['/', '\\']) || target.contains(":\\") {
                    return None;
                }
                walked.pop();
                waiting.extend(target.rsplit('/'));
            }
        }
        Some(walked.join("/"))
    }
}

impl Package {
    /// `paths` are from the root of the shelf.
    pub(super) fn read(
        shelf: &dyn FileSource,
        links: &Links,
        unit: PackageRoot,
        paths: &[&str],
    ) -> Self {
        let own = |path: &str| path[unit.folder.len()..].to_owned();
        let (mut files, mut names, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for &path in paths {
            let Some(target) = links.0.get(path) else {
                names.push(own(path));
                sources.push(path.to_owned());
                continue;
            };
            let resolved = links.resolve(path);
            let is_inside = |it: &String| format!("{it}/").starts_with(unit.folder);
            let is_file = |it: &String| shelf.listing().mode(it).is_some();
            // What a client loads by its name is read under that name, if it lies in the tree.
            let is_loaded =
                file_name(path).eq_ignore_ascii_case(SKILL_FILE) || path.ends_with(".json");
            match resolved {
                Some(source) if is_loaded && is_file(&source) => {
                    names.push(own(path));
                    sources.push(source);
                }
                _ => files.push(PackageFile::link(
                    &own(path),
                    target.clone(),
                    !resolved.is_some_and(|it| is_inside(&it)),
                )),
            }
        }
        let mut names = names.into_iter();
        shelf.read(
            &Vec::from_iter(sources.iter().map(String::as_str)),
            &mut |_, saved| {
                files.extend(names.next().map(|name| match saved {
                    Ok(Saved {
                        bytes,
                        is_executable,
                    }) => PackageFile::of(&name, bytes).executable(is_executable),
                    Err(Unread {
                        size,
                        digest,
                        reason,
                    }) => PackageFile::unread(&name, size, digest, reason),
                }));
            },
        );
        let folder = unit
            .folder
            .strip_suffix('/')
            .map_or(shelf.name(), file_name);
        Self::new(unit.kind, folder, files)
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
        let links = Links(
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
