//! The packages of a shelf, and what lies round each.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::file::PackageFile;
use super::layout::{Layout, PackageRoot};
use super::mentions::{lies_aside, pointing_out};
use super::source::{FileSource, Links};
use super::{Kind, Package, SKILL_FILE};
use crate::code::change::PinnedExtent;
use crate::code::text::file_name;

pub struct PackageTree<'a> {
    shelf: &'a dyn FileSource,
    pub layout: Layout,
    pub links: Links,
    /// For each skill of a plugin, the lines that point out of its folder.
    pointers: BTreeMap<String, OnceLock<String>>,
}

impl<'a> PackageTree<'a> {
    pub fn of(shelf: &'a dyn FileSource) -> Self {
        let layout = Layout::of(shelf);
        let is_plugged = |it: &PackageRoot| it.kind == Kind::Skill && layout.parent(*it).is_some();
        let skills = layout.units().into_iter().filter(is_plugged);
        let pointers = skills
            .map(|it| (it.folder.to_owned(), OnceLock::new()))
            .collect();
        Self {
            shelf,
            layout,
            links: Links::of(shelf),
            pointers,
        }
    }

    /// The paths of a unit's own files.
    pub fn paths(&self, unit: PackageRoot) -> Vec<&'a str> {
        let paths = self.layout.paths(unit, self.shelf.listing());
        let Some(bare) = self.layout.bare(unit) else {
            return paths;
        };
        bare.own(
            (self.shelf, &self.links),
            unit.folder,
            &paths,
            &self.pointers_into(unit),
        )
    }

    /// Reads a unit, given its [`paths`](Self::paths).
    pub fn package(&self, unit: PackageRoot, paths: &[&str]) -> Package {
        let mut package = Package::read(self.shelf, &self.links, unit, paths);
        let is_aside = |file: &PackageFile| file.path.contains('/') && lies_aside(&file.path);
        match unit.kind {
            Kind::Skill if let Some(kept) = self.pointers.get(unit.folder) => {
                kept.get_or_init(|| pointers_in(&package));
            }
            // A skill can send an agent to its plugin's tests, which then no longer lie aside.
            Kind::Plugin if package.files.iter().any(is_aside) => {
                package.pointers = self.pointers_into(unit);
            }
            _ => {}
        }
        package
    }

    /// Whether a path from a unit's folder exists. `None` if the shelf cannot tell.
    pub fn exists(&self, unit: PackageRoot, path: &str) -> Option<bool> {
        let (path, listing) = (self.resolve(unit, path)?, self.shelf.listing());
        let is_there = listing.mode(&path).is_some() || listing.is_folder(&path);
        (is_there || listing.extent == PinnedExtent::Whole).then_some(is_there)
    }

    /// Reads a file by its path from a unit's folder.
    pub fn file(&self, unit: PackageRoot, path: &str) -> Option<PackageFile> {
        let path = self
            .resolve(unit, path)
            .filter(|it| self.shelf.listing().mode(it).is_some())?;
        let mut file = None;
        self.shelf.read(&[&path], &mut |path, saved| {
            file = saved.ok().map(|it| PackageFile::of(path, it.bytes));
        });
        file
    }

    /// The `SKILL.md` of each sibling, as a package of its own.
    pub fn entries_beside(&self, unit: PackageRoot) -> Vec<Package> {
        fn parent(folder: &str) -> Option<&str> {
            Some(folder.strip_suffix('/')?.trim_end_matches(|it| it != '/'))
        }
        let others = self
            .layout
            .units()
            .into_iter()
            .filter(|it| it.kind == Kind::Skill && *it != unit);
        let beside = others.filter(|it| parent(it.folder) == parent(unit.folder));
        let paths = Vec::from_iter(beside.map(|it| format!("{}{SKILL_FILE}", it.folder)));
        let mut packages = Vec::new();
        self.shelf.read(
            &Vec::from_iter(paths.iter().map(String::as_str)),
            &mut |path, saved| {
                let folder = file_name(path.trim_end_matches(SKILL_FILE).trim_end_matches('/'));
                let file = saved.map(|saved| PackageFile::of(SKILL_FILE, saved.bytes));
                packages.push(Package::new(
                    Kind::Skill,
                    folder,
                    file.into_iter().collect(),
                ));
            },
        );
        packages
    }

    fn resolve(&self, unit: PackageRoot, path: &str) -> Option<String> {
        self.links.resolve(&format!("{}{path}", unit.folder))
    }

    /// A skill is read for this only if it has not been already.
    fn pointers_into(&self, plugin: PackageRoot) -> String {
        let of = |skill: PackageRoot| {
            let read = || Package::read(self.shelf, &self.links, skill, &self.paths(skill));
            Some(
                self.pointers
                    .get(skill.folder)?
                    .get_or_init(|| pointers_in(&read()))
                    .as_str(),
            )
        };
        self.layout
            .children(plugin)
            .into_iter()
            .filter_map(of)
            .collect()
    }
}

fn pointers_in(skill: &Package) -> String {
    skill
        .files
        .iter()
        .filter_map(PackageFile::text)
        .map(|text| pointing_out(text.as_str()))
        .collect()
}
