//! Inspects the packages of a tree, each with what lies round it.

use super::{Client, Inspection, Subject, inspect};
use crate::change::{Extent, file_name};
use crate::package::{File, Kind, Layout, Links, Package, SKILL_FILE, Shelf, Unit};

pub struct Tree<'a> {
    pub shelf: &'a dyn Shelf,
    pub layout: Layout,
    pub links: Links,
}

impl<'a> Tree<'a> {
    pub fn of(shelf: &'a dyn Shelf) -> Self {
        Self { shelf, layout: Layout::of(shelf), links: Links::of(shelf) }
    }

    /// The `SKILL.md` of each sibling, as a package of its own.
    pub(super) fn entries_beside(&self, unit: Unit) -> Vec<Package> {
        fn parent(folder: &str) -> Option<&str> {
            Some(folder.strip_suffix('/')?.trim_end_matches(|it| it != '/'))
        }
        let others =
            self.layout.units().into_iter().filter(|it| it.kind == Kind::Skill && *it != unit);
        let beside = others.filter(|it| parent(it.folder) == parent(unit.folder));
        let paths = Vec::from_iter(beside.map(|it| format!("{}{SKILL_FILE}", it.folder)));
        let mut packages = Vec::new();
        self.shelf.read(&Vec::from_iter(paths.iter().map(String::as_str)), &mut |path, saved| {
            let folder = file_name(path.trim_end_matches(SKILL_FILE).trim_end_matches('/'));
            let file = saved.map(|saved| File::of(SKILL_FILE, saved.bytes));
            packages.push(Package::new(Kind::Skill, folder, file.into_iter().collect()));
        });
        packages
    }

    pub fn inspect(&self, unit: Unit, client: Option<Client>) -> (Package, Inspection) {
        let package = Package::read(self.shelf, &self.layout, &self.links, unit);
        let listing = self.shelf.listing();
        let exists = |path: &str| {
            let path = self.links.resolve(&format!("{}{path}", unit.folder))?;
            let is_there = listing.mode(&path).is_some() || listing.is_folder(&path);
            (is_there || listing.extent == Extent::Whole).then_some(is_there)
        };
        let read = |path: &str| {
            let path = self.links.resolve(&format!("{}{path}", unit.folder))?;
            let mut file = None;
            listing.mode(&path)?;
            self.shelf.read(&[&path], &mut |path, saved| {
                file = saved.ok().map(|it| File::of(path, it.bytes))
            });
            file
        };
        let from_own = |folder: &str| folder[unit.folder.len()..].trim_end_matches('/').to_owned();
        let children = Vec::from_iter(self.layout.children(unit).into_iter().map(from_own));
        let inspection = inspect(Subject {
            package: &package,
            client,
            exists: &exists,
            read: &read,
            children: &children,
        });
        (package, inspection)
    }
}
