//! Finds the skills, plugins and marketplaces in a tree, and which files are whose.

use std::collections::{BTreeMap, BTreeSet};

use super::bare::Bare;
use super::components::Component;
use super::file::PackageFile;
use super::source::FileSource;
use super::{Kind, SKILL_FILE};
use crate::code::change::TreeIndex;
use crate::code::data::Data;
use crate::code::text::{Text, joined};

/// The folders of each kind. Each is empty, for the root, or ends in `/`.
#[derive(Debug, Default)]
pub struct Layout {
    skills: BTreeSet<String>,
    plugins: BTreeSet<String>,
    marketplaces: BTreeSet<String>,
    /// The plugins that nothing declares.
    bare: BTreeMap<String, Bare>,
}

/// A folder, taken as one kind of thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PackageRoot<'a> {
    pub kind: Kind,
    pub folder: &'a str,
}

/// The folder that a skill's file or a manifest speaks for, if `path` is one.
pub fn folder_marked_by(path: &str) -> Option<&str> {
    let mut marks = [Kind::Plugin, Kind::Marketplace]
        .into_iter()
        .flat_map(Kind::manifests)
        .chain([&SKILL_FILE]);
    marks.find_map(|mark| above(path, mark))
}

impl Layout {
    pub fn of(shelf: &dyn FileSource) -> Self {
        let marked = |marks: &[&str]| -> BTreeSet<String> {
            let folder = |path| marks.iter().find_map(|mark| above(path, mark));
            shelf
                .listing()
                .paths()
                .filter_map(folder)
                .map(Into::into)
                .collect()
        };
        let mut layout = Self {
            skills: skills(shelf),
            plugins: marked(Kind::Plugin.manifests()),
            marketplaces: marked(Kind::Marketplace.manifests()),
            bare: BTreeMap::new(),
        };
        layout.plugins.extend(
            layout
                .marketplaces
                .iter()
                .flat_map(|folder| listed(shelf, folder)),
        );
        // Only a plugin has this file, so it stands in for a manifest.
        for folder in marked(&[Component::Hooks.usual_path()]) {
            if layout.is_loose(&folder) {
                layout.plugins.insert(folder);
            }
        }
        layout.bare = Bare::all(shelf, &layout.skills, |path| layout.is_loose(path));
        layout.plugins.extend(layout.bare.keys().cloned());
        layout
    }

    /// Whether a path lies in no skill, and in no plugin that is read whole.
    pub fn is_loose(&self, path: &str) -> bool {
        let is_whole = |folder: &&str| !self.bare.contains_key(*folder);
        nearest(&self.plugins, path)
            .filter(is_whole)
            .or(nearest(&self.skills, path))
            .is_none()
    }

    /// Whether it is a plugin that nothing declares, of which only some files are read.
    pub fn is_bare(&self, unit: PackageRoot) -> bool {
        self.bare(unit).is_some()
    }

    pub(super) fn bare(&self, unit: PackageRoot) -> Option<Bare> {
        self.bare
            .get(unit.folder)
            .copied()
            .filter(|_| unit.kind == Kind::Plugin)
    }

    /// Skills first, since a plugin draws on what was read of them.
    pub fn units(&self) -> Vec<PackageRoot<'_>> {
        let kinds = [Kind::Skill, Kind::Plugin, Kind::Marketplace].into_iter();
        kinds
            .flat_map(|kind| {
                self.folders(kind)
                    .iter()
                    .map(move |folder| PackageRoot { kind, folder })
            })
            .collect()
    }

    /// The innermost folder of a kind that holds a path, or is it.
    pub fn holder(&self, kind: Kind, path: &str) -> Option<PackageRoot<'_>> {
        nearest(self.folders(kind), path).map(|folder| PackageRoot { kind, folder })
    }

    /// A skill's plugin, or a plugin's marketplace.
    pub fn parent(&self, unit: PackageRoot) -> Option<PackageRoot<'_>> {
        match unit.kind {
            Kind::Skill => self.holder(Kind::Plugin, unit.folder).filter(|&plugin| {
                self.bare(plugin)
                    .is_none_or(|it| it.holds(&unit.folder[plugin.folder.len()..]))
            }),
            Kind::Plugin if !self.is_bare(unit) => self.holder(Kind::Marketplace, unit.folder),
            Kind::Plugin | Kind::Marketplace => None,
        }
    }

    /// A plugin's skills, or a marketplace's plugins.
    pub fn children(&self, unit: PackageRoot) -> Vec<PackageRoot<'_>> {
        let kind = match unit.kind {
            Kind::Skill => return Vec::new(),
            Kind::Plugin => Kind::Skill,
            Kind::Marketplace => Kind::Plugin,
        };
        let from = self.folders(kind).range(unit.folder.to_owned()..);
        let below = from.take_while(|it| it.starts_with(unit.folder));
        below
            .map(|folder| PackageRoot { kind, folder })
            .filter(|&it| self.parent(it) == Some(unit))
            .collect()
    }

    /// The paths in a unit's folder that are no other's.
    pub(super) fn paths<'a>(&self, unit: PackageRoot, listing: &'a TreeIndex) -> Vec<&'a str> {
        let is_own = |path: &&str| match unit.kind {
            Kind::Marketplace => unit.kind.manifests().contains(&&path[unit.folder.len()..]),
            Kind::Skill => self.holder(Kind::Skill, path) == Some(unit),
            Kind::Plugin => {
                self.holder(Kind::Plugin, path) == Some(unit)
                    && nearest(&self.skills, path).is_none_or(|it| it.len() <= unit.folder.len())
            }
        };
        listing
            .paths_starting_with(unit.folder)
            .filter(is_own)
            .collect()
    }

    fn folders(&self, kind: Kind) -> &BTreeSet<String> {
        match kind {
            Kind::Skill => &self.skills,
            Kind::Plugin => &self.plugins,
            Kind::Marketplace => &self.marketplaces,
        }
    }
}

/// The folder in which `path` is `mark`, in any letter case.
fn above<'a>(path: &'a str, mark: &str) -> Option<&'a str> {
    let (folder, rest) = path.split_at_checked(path.len().checked_sub(mark.len())?)?;
    let is_mark = rest.eq_ignore_ascii_case(mark) && (folder.is_empty() || folder.ends_with('/'));
    is_mark.then_some(folder)
}

/// Any page can be called `skill.md`, so in another letter case only a skill's front matter counts.
fn skills(shelf: &dyn FileSource) -> BTreeSet<String> {
    let all = shelf
        .listing()
        .paths()
        .filter(|path| above(path, SKILL_FILE).is_some());
    let (exact, other): (Vec<_>, Vec<_>) = all.partition(|path| path.ends_with(SKILL_FILE));
    let folder = |path: &str| above(path, SKILL_FILE).map(str::to_owned);
    let mut folders: BTreeSet<_> = exact.into_iter().filter_map(folder).collect();
    shelf.read(&other, &mut |path, saved| {
        let file = saved.ok().map(|saved| PackageFile::of(path, saved.bytes));
        let is_page = file.is_some_and(|it| {
            it.front_matter()
                .and_then(|it| it.data()?.get("name"))
                .is_none()
        });
        folders.extend(folder(path).filter(|_| !is_page));
    });
    folders
}

fn nearest<'a>(folders: &'a BTreeSet<String>, path: &str) -> Option<&'a str> {
    let ends = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
    ends.into_iter()
        .find_map(|end| folders.get(&path[..end]))
        .map(String::as_str)
}

/// The folders in the tree that a marketplace names as plugins.
fn listed(shelf: &dyn FileSource, folder: &str) -> Vec<String> {
    let paths = Vec::from_iter(
        Kind::Marketplace
            .manifests()
            .iter()
            .map(|it| format!("{folder}{it}")),
    );
    let paths: Vec<&str> = paths
        .iter()
        .map(String::as_str)
        .filter(|it| shelf.listing().mode(it).is_some())
        .collect();
    let mut folders = Vec::new();
    shelf.read(&paths, &mut |_, saved| {
        let text = saved.map(|saved| Text::decode(saved.bytes));
        let Some(data) = text.ok().and_then(|it| Data::from_json(it.as_str()).ok()) else {
            return;
        };
        let root = data
            .get("metadata")
            .and_then(|it| it.text_at("pluginRoot"))
            .unwrap_or(".");
        for source in data
            .get("plugins")
            .iter()
            .flat_map(|it| it.items())
            .filter_map(|it| it.get("source"))
        {
            let local = source
                .text_at("path")
                .filter(|_| source.text_at("source") == Some("local"));
            let path = source
                .text()
                .or(local)
                .and_then(|path| match path.starts_with('.') {
                    true => joined(folder, path),
                    false => joined(folder, &format!("{root}/{path}")),
                });
            let path = path.filter(|path| shelf.listing().is_folder(path));
            folders.extend(path.map(|path| if path.is_empty() { path } else { path + "/" }));
        }
    });
    folders
}
