//! Where a plugin keeps its parts: in their usual places, and wherever its manifests say.

use strum::{IntoStaticStr, VariantArray};

use super::contents::Package;
use super::file::PackageFile;
use super::kind::Kind;
use crate::code::data::Data;
use crate::code::text::normal_path;

/// The folders in which a plugin keeps its prompts. Each is also a key of the manifest.
pub(super) const PROMPT_FOLDERS: [&str; 2] = ["commands", "agents"];
/// The file in which a plugin keeps its settings for the client.
pub(super) const SETTINGS_FILE: &str = "settings.json";
const SETTINGS_FILES: [&str; 3] = [
    SETTINGS_FILE,
    ".claude/settings.json",
    ".claude/settings.local.json",
];

/// A part of a plugin that is declared in JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "camelCase")]
pub enum PluginComponent {
    Hooks,
    McpServers,
    LspServers,
    Monitors,
}

impl PluginComponent {
    /// The component's key in a manifest.
    fn key(self) -> &'static str {
        self.into()
    }

    /// The file in which a client looks for the component without being told to.
    pub(super) fn usual_path(self) -> &'static str {
        match self {
            Self::Hooks => "hooks/hooks.json",
            Self::McpServers => ".mcp.json",
            Self::LspServers => ".lsp.json",
            Self::Monitors => "monitors/monitors.json",
        }
    }

    /// The paths and the inline declarations that a manifest gives for the component.
    fn values_in(self, manifest: &Data) -> impl Iterator<Item = &Data> {
        [Some(manifest), manifest.get("experimental")]
            .into_iter()
            .filter_map(move |section| section?.get(self.key()))
            .flat_map(Data::one_or_many)
    }
}

impl Package {
    /// The first of the package's manifests that can be read.
    pub fn manifest(&self) -> Option<&Data> {
        let (_, data) = self.json_files(self.kind.manifests()).next()?;
        Some(data)
    }

    /// Each readable description of a plugin, with its file. A marketplace has one for each entry.
    pub(super) fn plugin_manifests(&self) -> Vec<(&PackageFile, &Data)> {
        if self.kind != Kind::Marketplace {
            return self.json_files(Kind::Plugin.manifests()).collect();
        }
        let mut entries = Vec::new();
        for (file, data) in self.json_files(self.kind.manifests()) {
            if let Some(plugins) = data.get("plugins") {
                entries.extend(plugins.items().iter().map(|entry| (file, entry)));
            }
        }
        entries
    }

    /// Each readable file of client settings, with its content.
    pub fn settings(&self) -> impl Iterator<Item = (&PackageFile, &Data)> {
        self.json_files(&SETTINGS_FILES)
    }

    /// Those of the paths that exist and hold valid JSON.
    fn json_files(&self, paths: &[&str]) -> impl Iterator<Item = (&PackageFile, &Data)> {
        paths
            .iter()
            .filter_map(|path| self.file(path))
            .filter_map(with_json)
    }

    /// The files that are given over to declaring a component.
    pub fn component_files(&self, component: PluginComponent) -> Vec<&PackageFile> {
        let mut paths = vec![component.usual_path().to_owned()];
        for (_, manifest) in self.plugin_manifests() {
            let named = component.values_in(manifest).filter_map(Data::text);
            paths.extend(named.map(normal_path));
        }
        paths.sort_unstable();
        paths.dedup();
        paths.iter().filter_map(|path| self.file(path)).collect()
    }

    /// Each declaration of a component, with the file that holds it.
    pub fn declarations(&self, component: PluginComponent) -> Vec<(&PackageFile, &Data)> {
        // In files of its own and inline in manifests, where its key may wrap it.
        let files = self.component_files(component).into_iter();
        let mut declarations: Vec<_> = files.filter_map(with_json).collect();
        for (file, manifest) in self.plugin_manifests() {
            let inline = component
                .values_in(manifest)
                .filter(|value| value.text().is_none());
            declarations.extend(inline.map(|value| (file, value)));
        }
        for (_, data) in &mut declarations {
            if let Some(inner) = data.get(component.key()) {
                *data = inner;
            }
        }

        // Under its key, in settings and in the front matter of prompts.
        let prompts = self.prompts().into_iter();
        let front_matters = prompts.filter_map(|file| Some((file, file.front_matter_data()?)));
        for (file, data) in self.settings().chain(front_matters) {
            if let Some(value) = data.get(component.key()) {
                declarations.push((file, value));
            }
        }
        declarations
    }

    /// The Markdown files that a client loads as a skill, a command or an agent.
    pub fn prompts(&self) -> Vec<&PackageFile> {
        if self.kind != Kind::Plugin {
            return self.skill_file().into_iter().collect();
        }
        let places = self.prompt_places();
        self.files()
            .iter()
            .filter(|file| !file.is_member && file.has_extension("md"))
            .filter(|file| places.iter().any(|place| is_at_or_under(&file.path, place)))
            .collect()
    }

    /// The files and folders from which a client loads a plugin's commands and agents.
    fn prompt_places(&self) -> Vec<String> {
        let mut places = Vec::from(PROMPT_FOLDERS.map(str::to_owned));
        for (_, manifest) in self.plugin_manifests() {
            let values = PROMPT_FOLDERS
                .into_iter()
                .filter_map(|key| manifest.get(key));
            // Each is a path, or maps names to objects that have a `source`.
            for value in values.flat_map(Data::one_or_many) {
                if let Some(path) = value.text() {
                    places.push(normal_path(path));
                }
                let sources = value
                    .entries()
                    .iter()
                    .filter_map(|(_, entry)| entry.text_at("source"));
                places.extend(sources.map(normal_path));
            }
        }
        places
    }
}

fn with_json(file: &PackageFile) -> Option<(&PackageFile, &Data)> {
    Some((file, file.json()?.ok()?))
}

/// The empty `place` is the plugin's root, which holds every path.
fn is_at_or_under(path: &str, place: &str) -> bool {
    path.strip_prefix(place)
        .is_some_and(|rest| place.is_empty() || rest.is_empty() || rest.starts_with('/'))
}
