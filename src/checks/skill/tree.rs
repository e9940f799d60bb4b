//! Inspects the packages of a tree, each with what lies round it.

use super::{Client, Inspection, Subject, inspect};
use crate::package::{Layout, Links, Package, Shelf, Unit};

pub struct Tree<'a> {
    pub shelf: &'a dyn Shelf,
    pub layout: Layout,
    pub links: Links,
}

impl<'a> Tree<'a> {
    pub fn of(shelf: &'a dyn Shelf) -> Self {
        Self { shelf, layout: Layout::of(shelf), links: Links::of(shelf) }
    }

    pub fn inspect(&self, unit: Unit, client: Option<Client>) -> (Package, Inspection) {
        let package = Package::read(self.shelf, &self.layout, &self.links, unit);
        let listing = self.shelf.listing();
        let exists = |path: &str| {
            let path = self.links.resolve(&format!("{}{path}", unit.folder))?;
            Some(listing.mode(&path).is_some() || listing.is_folder(&path))
        };
        let from_own = |folder: &str| folder[unit.folder.len()..].trim_end_matches('/').to_owned();
        let children = Vec::from_iter(self.layout.children(unit).into_iter().map(from_own));
        let inspection =
            inspect(Subject { package: &package, client, exists: &exists, children: &children });
        (package, inspection)
    }
}
