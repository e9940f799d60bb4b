//! Where a plugin keeps its parts: in their usual places, and wherever its manifests say.

use super::file::PackageFile;
use super::{Kind, Package};
use crate::code::data::Data;
use crate::code::text::normal_path;

pub const CLAUDE_PLUGIN: &str = ".claude-plugin/plugin.json";
pub const CODEX_PLUGIN: &str = ".codex-plugin/plugin.json";
pub const CLAUDE_MARKETPLACE: &str = ".claude-plugin/marketplace.json";
pub const CODEX_MARKETPLACE: &str = ".agents/plugins/marketplace.json";
pub(super) const PROMPT_FOLDERS: [&str; 2] = ["commands", "agents"];
pub(super) const SETTINGS_FILE: &str = "settings.json";
const SETTINGS: [&str; 3] = [
    SETTINGS_FILE,
    ".claude/settings.json",
    ".claude/settings.local.json",
];

impl Kind {
    /// Claude Code's, then Codex's.
    pub fn manifests(self) -> &'static [&'static str] {
        match self {
            Self::Skill => &[],
            Self::Plugin => &[CLAUDE_PLUGIN, CODEX_PLUGIN],
            Self::Marketplace => &[CLAUDE_MARKETPLACE, CODEX_MARKETPLACE],
        }
    }
}

/// A part that is declared in JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Component {
    Hooks,
    McpServers,
    LspServers,
    Monitors,
}

impl Component {
    pub const ALL: [Self; 4] = [
        Self::Hooks,
        Self::McpServers,
        Self::LspServers,
        Self::Monitors,
    ];

    /// Its key in a manifest.
    pub fn key(self) -> &'static str {
        match self {
            Self::Hooks => "hooks",
            Self::McpServers => "mcpServers",
            Self::LspServers => "lspServers",
            Self::Monitors => "monitors",
        }
    }

    pub(super) fn usual_path(self) -> &'static str {
        match self {
            Self::Hooks => "hooks/hooks.json",
            Self::McpServers => ".mcp.json",
            Self::LspServers => ".lsp.json",
            Self::Monitors => "monitors/monitors.json",
        }
    }

    /// The paths and the inline declarations that a manifest gives for it.
    fn values_in(self, manifest: &Data) -> impl Iterator<Item = &Data> {
        let holders = [Some(manifest), manifest.get("experimental")]
            .into_iter()
            .flatten();
        holders
            .filter_map(move |it| it.get(self.key()))
            .flat_map(Data::one_or_many)
    }
}

impl Package {
    /// The first of its manifests that can be read.
    pub fn manifest(&self) -> Option<&Data> {
        self.parsed(self.kind.manifests())
            .next()
            .map(|(_, data)| data)
    }

    /// Each that can be read and describes a plugin. A marketplace has one for each entry.
    pub(super) fn manifests(&self) -> Vec<(&PackageFile, &Data)> {
        if self.kind != Kind::Marketplace {
            return self.parsed(Kind::Plugin.manifests()).collect();
        }
        let mut entries = Vec::new();
        for (file, data) in self.parsed(self.kind.manifests()) {
            let plugins = data.get("plugins").map_or(&[][..], Data::items);
            entries.extend(plugins.iter().map(|entry| (file, entry)));
        }
        entries
    }

    pub fn settings(&self) -> impl Iterator<Item = (&PackageFile, &Data)> {
        self.parsed(&SETTINGS)
    }

    fn parsed(&self, paths: &[&str]) -> impl Iterator<Item = (&PackageFile, &Data)> {
        let files = paths.iter().filter_map(|path| self.file(path));
        files.filter_map(|file| Some((file, file.json()?.ok()?)))
    }

    /// The files of its own in which a component is declared.
    pub fn component_files(&self, component: Component) -> Vec<&PackageFile> {
        let mut paths = vec![component.usual_path().to_owned()];
        for (_, manifest) in self.manifests() {
            paths.extend(
                component
                    .values_in(manifest)
                    .filter_map(Data::text)
                    .map(normal_path),
            );
        }
        paths.sort_unstable();
        paths.dedup();
        paths.iter().filter_map(|path| self.file(path)).collect()
    }

    /// Each declaration of a component, without the key that may wrap it.
    pub fn declared(&self, component: Component) -> Vec<(&PackageFile, &Data)> {
        let files = self.component_files(component).into_iter();
        let mut all: Vec<_> = files
            .filter_map(|it| Some((it, it.json()?.ok()?)))
            .collect();
        for (file, manifest) in self.manifests() {
            let inline = component
                .values_in(manifest)
                .filter(|it| it.text().is_none());
            all.extend(inline.map(|it| (file, it)));
        }
        for (_, data) in &mut all {
            if let Some(inner) = data.get(component.key()) {
                *data = inner;
            }
        }
        let in_front_matter = (self.prompts().into_iter())
            .filter_map(|file| Some((file, file.front_matter()?.data()?)));
        for (file, data) in self.settings().chain(in_front_matter) {
            all.extend(data.get(component.key()).map(|it| (file, it)));
        }
        all
    }

    /// The Markdown that a client loads as a skill, a command or an agent.
    pub fn prompts(&self) -> Vec<&PackageFile> {
        if self.kind != Kind::Plugin {
            return Vec::from_iter(self.skill_file());
        }
        let mut places = Vec::from(PROMPT_FOLDERS.map(str::to_owned));
        for (_, manifest) in self.manifests() {
            let values = PROMPT_FOLDERS
                .into_iter()
                .filter_map(|key| manifest.get(key));
            for value in values.flat_map(Data::one_or_many) {
                let named = value
                    .entries()
                    .iter()
                    .filter_map(|(_, it)| it.text_at("source"));
                places.extend(value.text().into_iter().chain(named).map(normal_path));
            }
        }
        let is_placed = |file: &PackageFile| {
            let mut rests = places
                .iter()
                .filter_map(|place| file.path.strip_prefix(place));
            rests.any(|rest| rest.is_empty() || rest.starts_with('/') || rest == file.path)
        };
        let markdown = self
            .files()
            .iter()
            .filter(|it| !it.is_member && it.has_extension("md"));
        markdown.filter(|file| is_placed(file)).collect()
    }
}
