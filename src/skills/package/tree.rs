//! Reads the packages of a tree, and answers questions about the files round each.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::contents::Package;
use super::file::PackageFile;
use super::implicit_plugin::PluginFolder;
use super::kind::{Kind, SKILL_FILE};
use super::layout::{PackageLayout, PackageRoot};
use super::mentions::{has_auxiliary_path, outward_references};
use super::source::{FileBytes, FileSource, UnreadFile, folder_name};
use super::symlinks::Symlinks;
use crate::code::change::PinnedExtent;
use crate::code::text::file_name;

/// A tree of files, with the packages that were found in it.
pub struct PackageTree<'a> {
    source: &'a dyn FileSource,
    pub layout: PackageLayout,
    pub links: Symlinks,
    /// For each skill of a plugin, by its folder, the lines that point out of it, once it is read.
    outward_references: BTreeMap<String, OnceLock<String>>,
}

impl<'a> PackageTree<'a> {
    /// Finds the packages of a tree. Their files are read only when they are asked for.
    pub fn discover(source: &'a dyn FileSource) -> Self {
        let layout = PackageLayout::discover(source);
        let outward_references = layout
            .roots(Kind::Skill)
            .filter(|&skill| layout.parent(skill).is_some())
            .map(|skill| (skill.folder.to_owned(), OnceLock::new()))
            .collect();
        Self {
            source,
            layout,
            links: Symlinks::read(source),
            outward_references,
        }
    }

    /// The paths of a package's own files, from the root of the tree.
    pub fn paths(&self, root: PackageRoot) -> Vec<&'a str> {
        let paths = self.layout.paths(root, self.source.index());
        let Some(plugin) = self.layout.implicit_plugin(root) else {
            return paths;
        };
        let folder = PluginFolder {
            path: root.folder,
            files: &paths,
            links: &self.links,
        };
        plugin.own_paths(self.source, &folder, &self.skill_references(root))
    }

    /// Reads a package, given its [`paths`](Self::paths).
    pub fn package(&self, root: PackageRoot, paths: &[&str]) -> Package {
        let mut package = self.read_files(root, paths);
        if root.kind == Kind::Skill
            && let Some(cached) = self.outward_references.get(root.folder)
        {
            cached.get_or_init(|| outward_references_of(&package));
        }
        // A skill can send an agent to its plugin's tests, which are then not auxiliary.
        let may_be_auxiliary =
            |file: &PackageFile| file.path.contains('/') && has_auxiliary_path(&file.path);
        if root.kind == Kind::Plugin && package.files().iter().any(may_be_auxiliary) {
            package.skill_references = self.skill_references(root);
        }
        package
    }

    /// Whether a path from a package's folder exists, or `None` if the tree cannot tell.
    pub fn exists(&self, root: PackageRoot, path: &str) -> Option<bool> {
        let path = self.resolve(root, path)?;
        let listing = self.source.index();
        if self.is_file(&path) || listing.is_folder(&path) {
            Some(true)
        } else if listing.extent == PinnedExtent::Whole {
            Some(false)
        } else {
            None
        }
    }

    /// Reads a file by its path from a package's folder.
    pub fn file(&self, root: PackageRoot, path: &str) -> Option<PackageFile> {
        let path = self.resolve(root, path)?;
        if !self.is_file(&path) {
            return None;
        }
        let mut file = None;
        self.source.read(&[&path], &mut |path, saved| {
            file = saved
                .ok()
                .map(|saved| PackageFile::from_bytes(path, saved.bytes));
        });
        file
    }

    /// The other skills in the same parent folder, each as a package that holds only its
    /// `SKILL.md`.
    pub fn sibling_skills(&self, root: PackageRoot) -> Vec<Package> {
        let paths: Vec<String> = self
            .layout
            .roots(Kind::Skill)
            .filter(|&skill| skill != root)
            .filter(|skill| parent_folder(skill.folder) == parent_folder(root.folder))
            .map(|skill| format!("{}{SKILL_FILE}", skill.folder))
            .collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        let mut packages = Vec::new();
        self.source.read(&paths, &mut |path, saved| {
            let folder = file_name(path.trim_end_matches(SKILL_FILE).trim_end_matches('/'));
            let files = match saved {
                Ok(saved) => vec![PackageFile::from_bytes(SKILL_FILE, saved.bytes)],
                Err(_) => Vec::new(),
            };
            packages.push(Package::new(Kind::Skill, folder, files));
        });
        packages
    }

    fn resolve(&self, root: PackageRoot, path: &str) -> Option<String> {
        self.links.resolve(&format!("{}{path}", root.folder))
    }

    fn is_file(&self, path: &str) -> bool {
        self.source.index().mode(path).is_some()
    }

    /// Makes a package of the files at `paths`, which are from the root of the tree.
    fn read_files(&self, root: PackageRoot, paths: &[&str]) -> Package {
        let mut files = Vec::new();
        // For each file to read, its path in the package and the path in the tree that has its
        // bytes.
        let mut to_read: Vec<(&str, String)> = Vec::new();
        for &path in paths {
            let own_path = &path[root.folder.len()..];
            let Some(target) = self.links.target(path) else {
                to_read.push((own_path, path.to_owned()));
                continue;
            };
            match self.links.resolve(path) {
                Some(resolved) if is_loaded_by_name(path) && self.is_file(&resolved) => {
                    to_read.push((own_path, resolved));
                }
                resolved => {
                    let is_inside =
                        resolved.is_some_and(|path| (path + "/").starts_with(root.folder));
                    files.push(PackageFile::link(own_path, target.to_owned(), !is_inside));
                }
            }
        }

        let tree_paths: Vec<&str> = to_read.iter().map(|(_, path)| path.as_str()).collect();
        let mut own_paths = to_read.iter().map(|&(path, _)| path);
        self.source.read(&tree_paths, &mut |_, saved| {
            if let Some(path) = own_paths.next() {
                files.push(package_file(path, saved));
            }
        });
        Package::new(root.kind, folder_name(self.source, root.folder), files)
    }

    /// The lines of a plugin's skills that point out of their own folders. A skill is read for this
    /// only if it has not been already.
    fn skill_references(&self, plugin: PackageRoot) -> String {
        let mut references = String::new();
        for skill in self.layout.children(plugin) {
            if let Some(cached) = self.outward_references.get(skill.folder) {
                let read = || outward_references_of(&self.read_files(skill, &self.paths(skill)));
                references.push_str(cached.get_or_init(read));
            }
        }
        references
    }
}

/// Whether a client opens this file by its name, and so follows a symlink that is in its place.
fn is_loaded_by_name(path: &str) -> bool {
    file_name(path).eq_ignore_ascii_case(SKILL_FILE) || path.ends_with(".json")
}

fn package_file(path: &str, saved: Result<FileBytes, UnreadFile>) -> PackageFile {
    match saved {
        Ok(saved) => {
            let mut file = PackageFile::from_bytes(path, saved.bytes);
            file.is_executable = saved.is_executable;
            file
        }
        Err(unread) => PackageFile::unread(path, unread.size, unread.digest, unread.reason),
    }
}

/// The folder above one that ends in `/`. The root has none.
fn parent_folder(folder: &str) -> Option<&str> {
    Some(
        folder
            .strip_suffix('/')?
            .trim_end_matches(|letter| letter != '/'),
    )
}

fn outward_references_of(skill: &Package) -> String {
    let texts = skill.files().iter().filter_map(PackageFile::text);
    texts
        .map(|text| outward_references(text.as_str()))
        .collect()
}
