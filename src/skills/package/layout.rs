//! Finds the skills, plugins and marketplaces in a tree, and tells which files are whose.

use std::collections::{BTreeMap, BTreeSet};

use super::components::PluginComponent;
use super::file::PackageFile;
use super::implicit_plugin::ImplicitPlugin;
use super::kind::{Kind, SKILL_FILE};
use super::source::{FileBytes, FileSource};
use crate::code::change::TreeIndex;
use crate::code::data::Data;
use crate::code::text::{Text, path_from_root};

/// The folders of a tree that are packages. Each path is empty, for the root, or ends in `/`.
#[derive(Debug)]
pub struct PackageLayout {
    skills: BTreeSet<String>,
    plugins: BTreeSet<String>,
    marketplaces: BTreeSet<String>,
    /// Those of the plugins that nothing declares.
    implicit_plugins: BTreeMap<String, ImplicitPlugin>,
}

/// A folder, taken as one kind of package. The same folder can be a package of several kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PackageRoot<'a> {
    pub kind: Kind,
    /// The path from the root of the tree, which is empty or ends in `/`.
    pub folder: &'a str,
}

/// The folder of the package that `path` marks, if it is a `SKILL.md` or a manifest.
pub fn folder_marked_by(path: &str) -> Option<&str> {
    [Kind::Plugin, Kind::Marketplace]
        .into_iter()
        .flat_map(Kind::manifests)
        .chain([&SKILL_FILE])
        .find_map(|marker| strip_marker(path, marker))
}

/// The path that the `source` of a marketplace's entry gives, if the plugin lies in the same tree.
pub fn local_source_path(source: &Data) -> Option<&str> {
    if source.text_at("source") == Some("local") {
        source.text_at("path")
    } else {
        source.text()
    }
}

impl PackageLayout {
    /// Finds every package of a tree.
    pub(super) fn discover(source: &dyn FileSource) -> Self {
        let mut layout = Self {
            skills: skill_folders(source),
            plugins: folders_with(source, Kind::Plugin.manifests()),
            marketplaces: folders_with(source, Kind::Marketplace.manifests()),
            implicit_plugins: BTreeMap::new(),
        };
        for marketplace in &layout.marketplaces {
            layout.plugins.extend(listed_plugins(source, marketplace));
        }
        // Only a plugin has this file, so it stands in for a manifest.
        for folder in folders_with(source, &[PluginComponent::Hooks.usual_path()]) {
            if layout.is_unclaimed(&folder) {
                layout.plugins.insert(folder);
            }
        }
        layout.implicit_plugins =
            ImplicitPlugin::find_all(source, &layout.skills, |path| layout.is_unclaimed(path));
        for folder in layout.implicit_plugins.keys() {
            tracing::debug!(folder, "taking a folder with no manifest for a plugin");
            layout.plugins.insert(folder.clone());
        }
        layout
    }

    /// Whether a path is unclaimed: it lies in no skill, and in no plugin that is read whole.
    pub fn is_unclaimed(&self, path: &str) -> bool {
        let is_in_declared_plugin = innermost(&self.plugins, path)
            .is_some_and(|folder| !self.implicit_plugins.contains_key(folder));
        !is_in_declared_plugin && innermost(&self.skills, path).is_none()
    }

    /// Whether a package is an implicit plugin: one that nothing declares, and is read only in
    /// part.
    pub fn is_implicit_plugin(&self, root: PackageRoot) -> bool {
        self.implicit_plugin(root).is_some()
    }

    /// What is known of a package, if it is an implicit plugin.
    pub(super) fn implicit_plugin(&self, root: PackageRoot) -> Option<ImplicitPlugin> {
        if root.kind != Kind::Plugin {
            return None;
        }
        self.implicit_plugins.get(root.folder).copied()
    }

    /// Every package. Skills come first, since a plugin draws on what was read of them.
    pub fn packages(&self) -> Vec<PackageRoot<'_>> {
        [Kind::Skill, Kind::Plugin, Kind::Marketplace]
            .into_iter()
            .flat_map(|kind| self.roots(kind))
            .collect()
    }

    /// Every package of one kind.
    pub(super) fn roots(&self, kind: Kind) -> impl Iterator<Item = PackageRoot<'_>> {
        self.folders(kind)
            .iter()
            .map(move |folder| PackageRoot { kind, folder })
    }

    /// The innermost package of a kind that holds a path, or is at it.
    pub fn package_holding(&self, kind: Kind, path: &str) -> Option<PackageRoot<'_>> {
        innermost(self.folders(kind), path).map(|folder| PackageRoot { kind, folder })
    }

    /// The plugin that installs a skill, or the marketplace that a plugin lies in.
    pub fn parent(&self, root: PackageRoot) -> Option<PackageRoot<'_>> {
        match root.kind {
            Kind::Skill => {
                let plugin = self.package_holding(Kind::Plugin, root.folder)?;
                let skill = &root.folder[plugin.folder.len()..];
                match self.implicit_plugin(plugin) {
                    Some(implicit) if !implicit.installs(skill) => None,
                    _ => Some(plugin),
                }
            }
            Kind::Plugin if !self.is_implicit_plugin(root) => {
                self.package_holding(Kind::Marketplace, root.folder)
            }
            Kind::Plugin | Kind::Marketplace => None,
        }
    }

    /// The skills of a plugin, or the plugins of a marketplace.
    pub fn children(&self, root: PackageRoot) -> Vec<PackageRoot<'_>> {
        let kind = match root.kind {
            Kind::Skill => return Vec::new(),
            Kind::Plugin => Kind::Skill,
            Kind::Marketplace => Kind::Plugin,
        };
        self.folders(kind)
            .range(root.folder.to_owned()..)
            .take_while(|folder| folder.starts_with(root.folder))
            .map(|folder| PackageRoot { kind, folder })
            .filter(|&child| self.parent(child) == Some(root))
            .collect()
    }

    /// The paths in a package's folder that belong to no package within it.
    pub(super) fn paths<'a>(&self, root: PackageRoot, listing: &'a TreeIndex) -> Vec<&'a str> {
        let paths = listing.paths_starting_with(root.folder);
        paths.filter(|path| self.owns(root, path)).collect()
    }

    fn owns(&self, root: PackageRoot, path: &str) -> bool {
        match root.kind {
            Kind::Marketplace => root.kind.manifests().contains(&&path[root.folder.len()..]),
            Kind::Skill => self.package_holding(Kind::Skill, path) == Some(root),
            Kind::Plugin => {
                let is_in_inner_skill = innermost(&self.skills, path)
                    .is_some_and(|skill| skill.len() > root.folder.len());
                !is_in_inner_skill && self.package_holding(Kind::Plugin, path) == Some(root)
            }
        }
    }

    fn folders(&self, kind: Kind) -> &BTreeSet<String> {
        match kind {
            Kind::Skill => &self.skills,
            Kind::Plugin => &self.plugins,
            Kind::Marketplace => &self.marketplaces,
        }
    }
}

/// The folder that is left if `path` ends in the path `marker`, in any letter case.
fn strip_marker<'a>(path: &'a str, marker: &str) -> Option<&'a str> {
    let (folder, rest) = path.split_at_checked(path.len().checked_sub(marker.len())?)?;
    if rest.eq_ignore_ascii_case(marker) && (folder.is_empty() || folder.ends_with('/')) {
        Some(folder)
    } else {
        None
    }
}

/// The folders that hold any of the marker files.
fn folders_with(source: &dyn FileSource, markers: &[&str]) -> BTreeSet<String> {
    let paths = source.index().paths();
    paths
        .filter_map(|path| markers.iter().find_map(|marker| strip_marker(path, marker)))
        .map(str::to_owned)
        .collect()
}

fn skill_folders(source: &dyn FileSource) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    let mut in_other_case = Vec::new();
    for path in source.index().paths() {
        let Some(folder) = strip_marker(path, SKILL_FILE) else {
            continue;
        };
        if path.ends_with(SKILL_FILE) {
            folders.insert(folder.to_owned());
        } else {
            in_other_case.push(path);
        }
    }
    // Any page can be called `skill.md`, so it counts only if it names a skill or cannot be read.
    source.read(&in_other_case, &mut |path, saved| {
        if saved.is_ok_and(|saved| !has_name_key(path, saved)) {
            tracing::debug!(path, "not a skill: its front matter has no name");
        } else if let Some(folder) = strip_marker(path, SKILL_FILE) {
            folders.insert(folder.to_owned());
        }
    });
    folders
}

fn has_name_key(path: &str, saved: FileBytes) -> bool {
    let file = PackageFile::from_bytes(path, saved.bytes);
    file.front_matter_data()
        .is_some_and(|data| data.get("name").is_some())
}

/// The deepest of the folders that holds a path.
fn innermost<'a>(folders: &'a BTreeSet<String>, path: &str) -> Option<&'a str> {
    let mut ends = path
        .rmatch_indices('/')
        .map(|(slash, _)| slash + 1)
        .chain([0]);
    ends.find_map(|end| folders.get(&path[..end]))
        .map(String::as_str)
}

/// The folders of the tree that the marketplace in `folder` names as plugins.
fn listed_plugins(source: &dyn FileSource, folder: &str) -> Vec<String> {
    let listing = source.index();
    let manifests = Kind::Marketplace.manifests().iter();
    let manifests: Vec<String> = manifests.map(|name| format!("{folder}{name}")).collect();
    let present: Vec<&str> = manifests
        .iter()
        .map(String::as_str)
        .filter(|path| listing.mode(path).is_some())
        .collect();

    let mut plugins = Vec::new();
    source.read(&present, &mut |_, saved| {
        if let Ok(saved) = saved
            && let Ok(manifest) = Data::from_json(Text::decode(saved.bytes).as_str())
        {
            plugins.extend(local_plugin_paths(&manifest, folder));
        }
    });
    plugins.retain(|path| listing.is_folder(path));
    for path in plugins.iter_mut().filter(|path| !path.is_empty()) {
        path.push('/');
    }
    plugins
}

/// The paths, from the root of the tree, that the entries of a marketplace in `folder` give.
fn local_plugin_paths(manifest: &Data, folder: &str) -> Vec<String> {
    let Some(entries) = manifest.get("plugins") else {
        return Vec::new();
    };
    let metadata = manifest.get("metadata");
    let plugin_root = metadata
        .and_then(|data| data.text_at("pluginRoot"))
        .unwrap_or(".");
    entries
        .items()
        .iter()
        .filter_map(|entry| local_source_path(entry.get("source")?))
        .filter_map(|path| {
            if path.starts_with('.') {
                path_from_root(folder, path)
            } else {
                path_from_root(folder, &format!("{plugin_root}/{path}"))
            }
        })
        .collect()
}
