//! Finds plugins that have no manifest, and tells which files are theirs.
//!
//! A client loads a folder as a plugin if it has hooks, servers, commands or agents in their usual
//! places. Such a folder may as well be a whole project, so only those parts are taken for the
//! plugin, with the files that they name, the files that those name, and so on.
//!
//! A file is missed if its path is put together at run time.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use memchr::memmem;
use strum::VariantArray;

use super::components::{PROMPT_FOLDERS, PluginComponent, SETTINGS_FILE};
use super::contents::Package;
use super::file::PackageFile;
use super::kind::{Kind, SKILL_FILE};
use super::mentions::{has_auxiliary_path, outward_references};
use super::source::{FileBytes, FileSource, folder_name};
use super::symlinks::Symlinks;
use crate::code::change::FileMode;
use crate::code::text::{extension_of, folder_of};

const SKILLS_FOLDER: &str = "skills/";
const PROGRAMS_FOLDER: &str = "bin";

/// What is known of a folder that may be a plugin though it has no manifest.
#[derive(Debug, Clone, Copy)]
pub(super) struct ImplicitPlugin {
    /// Whether it has skills in `skills/`, and is not a client's own folder, such as `.claude`.
    has_skills: bool,
    /// Whether it is a `.claude` folder.
    is_claude_folder: bool,
}

/// A kind of file that a client loads from its usual place in a plugin.
#[derive(Clone, Copy, PartialEq)]
enum PluginPart {
    /// The JSON that declares hooks, servers or monitors.
    Declaration,
    Settings,
    /// A command or an agent.
    Prompt,
    /// A file in `bin/`.
    Program,
}

impl PluginPart {
    /// The part that lies at a path from the plugin's folder.
    fn at(path: &str) -> Option<Self> {
        if PluginComponent::VARIANTS
            .iter()
            .any(|component| component.usual_path() == path)
        {
            return Some(Self::Declaration);
        }
        let is_markdown = extension_of(path).eq_ignore_ascii_case("md");
        match path.split_once('/') {
            Some((PROGRAMS_FOLDER, name)) if !name.contains('/') => Some(Self::Program),
            Some((top, _)) if is_markdown && PROMPT_FOLDERS.contains(&top) => Some(Self::Prompt),
            // A symlink in place of the folder.
            None if path == PROGRAMS_FOLDER => Some(Self::Program),
            None if PROMPT_FOLDERS.contains(&path) => Some(Self::Prompt),
            None if path == SETTINGS_FILE => Some(Self::Settings),
            _ => None,
        }
    }
}

impl ImplicitPlugin {
    /// Finds every implicit plugin, by its folder. `skills` holds the folders of the tree's skills,
    /// and `is_unclaimed` tells whether a path lies in no skill and in no declared plugin.
    pub fn find_all(
        source: &dyn FileSource,
        skills: &BTreeSet<String>,
        is_unclaimed: impl Fn(&str) -> bool,
    ) -> BTreeMap<String, Self> {
        let describe = |folder: &str| Self::describe(source, skills, folder);
        let mut folders = BTreeSet::new();
        // Many a project has `commands/` or `settings.json`, so some files must be read to tell.
        // This maps each of them to the folder that it would make a plugin.
        let mut undecided = BTreeMap::new();
        for path in source.index().paths() {
            for (folder, rest) in folder_splits(path) {
                if is_skill_entry(rest) && is_unclaimed(folder) && describe(folder).has_skills {
                    undecided.insert(path, folder);
                }
                let Some(part) = PluginPart::at(rest) else {
                    continue;
                };
                if !is_unclaimed(path) {
                    continue;
                }
                let plugin = describe(folder);
                if part == PluginPart::Declaration || plugin.has_skills {
                    folders.insert(folder);
                } else if (part == PluginPart::Prompt && !has_auxiliary_path(path))
                    || (part == PluginPart::Settings && plugin.is_claude_folder)
                {
                    undecided.insert(path, folder);
                }
            }
        }

        undecided.retain(|_, folder| !folders.contains(folder));
        let paths: Vec<&str> = undecided.keys().copied().collect();
        source.read(&paths, &mut |path, saved| {
            if let Some(&folder) = undecided.get(path)
                && let Ok(saved) = saved
                && marks_a_plugin(&path[folder.len()..], saved)
            {
                folders.insert(folder);
            }
        });
        folders
            .into_iter()
            .map(|folder| (folder.to_owned(), describe(folder)))
            .collect()
    }

    fn describe(source: &dyn FileSource, skills: &BTreeSet<String>, folder: &str) -> Self {
        let name = folder_name(source, folder);
        let is_claude_folder = name == ".claude";
        let is_client_folder = is_claude_folder || (!folder.is_empty() && name.starts_with('.'));
        let skills_folder = format!("{folder}{SKILLS_FOLDER}");
        let first_skill = skills.range(skills_folder.clone()..).next();
        let has_skills = first_skill.is_some_and(|skill| skill.starts_with(&skills_folder));
        Self {
            has_skills: has_skills && !is_client_folder,
            is_claude_folder,
        }
    }

    /// Whether a skill, by its folder from the plugin's, is installed with the plugin.
    pub fn installs(self, skill: &str) -> bool {
        self.has_skills && skill.starts_with(SKILLS_FOLDER)
    }

    /// The paths in the plugin's folder that belong to the plugin. `skill_references` holds the
    /// lines of its skills that may name some of them.
    pub fn own_paths<'a>(
        self,
        source: &dyn FileSource,
        folder: &PluginFolder<'_, 'a>,
        skill_references: &str,
    ) -> Vec<&'a str> {
        // Start from what a client loads by itself, and from what the skills name.
        let mut pending = self.loaded_paths(folder);
        pending.extend(folder.paths_named_in(skill_references, folder.path));

        // Then add what those files lead to, until nothing new turns up.
        let mut own = BTreeSet::new();
        while !pending.is_empty() {
            own.extend(&pending);
            let batch: Vec<&str> = take(&mut pending).into_iter().collect();
            source.read(&batch, &mut |path, saved| {
                if source.index().mode(path) == Some(FileMode::Symlink) {
                    pending.extend(folder.paths_behind_link(path));
                } else if let Ok(saved) = saved {
                    let package = single_file_plugin(&path[folder.path.len()..], saved);
                    pending.extend(folder.paths_named_in(&runnable_text(&package), path));
                }
            });
            pending.retain(|path| !own.contains(path));
        }
        own.into_iter().collect()
    }

    fn loaded_paths<'a>(self, folder: &PluginFolder<'_, 'a>) -> BTreeSet<&'a str> {
        let part = |path: &str| PluginPart::at(&path[folder.path.len()..]);
        let has_prompts = folder
            .files
            .iter()
            .any(|path| part(path) == Some(PluginPart::Prompt));
        // Any project may have `bin/` or `settings.json`, so those need another sign of a plugin.
        let takes_common_parts = self.has_skills || has_prompts || self.is_claude_folder;
        let paths = folder.files.iter().copied();
        paths
            .filter(|path| match part(path) {
                Some(PluginPart::Declaration | PluginPart::Prompt) => true,
                Some(PluginPart::Program | PluginPart::Settings) => takes_common_parts,
                None => false,
            })
            .collect()
    }
}

/// The folder of an implicit plugin, with all the files that may belong to it.
pub(super) struct PluginFolder<'f, 'a> {
    /// The path of the folder, which is empty or ends in `/`.
    pub path: &'f str,
    /// The paths of its files from the root of the tree, sorted.
    pub files: &'f [&'a str],
    pub links: &'f Symlinks,
}

impl<'a> PluginFolder<'_, 'a> {
    /// The file that a symlink points to, or every file in the folder that it points to.
    fn paths_behind_link(&self, link: &str) -> Vec<&'a str> {
        let Some(target) = self.links.resolve(link) else {
            return Vec::new();
        };
        let target = target + "/";
        let paths = self.files.iter().copied();
        paths
            .filter(|path| format!("{path}/").starts_with(&target))
            .collect()
    }

    /// The files that the text of the file `from` names, from there or from the plugin's folder.
    fn paths_named_in(&self, text: &str, from: &str) -> Vec<&'a str> {
        let ends_path = |letter: char| !letter.is_alphanumeric() && !"/._-".contains(letter);
        // A variable may stand for any start of a path, so every ending of one is tried.
        let endings: BTreeSet<&str> = text
            .split(ends_path)
            .flat_map(|word| folder_splits(word.trim_end_matches('.')))
            .map(|(_, ending)| ending)
            .collect();
        // An import leaves the extension out.
        let extension = format!(".{}", extension_of(from));
        let readings = [
            (self.path, ""),
            (folder_of(from), ""),
            (folder_of(from), &extension),
        ];
        let mut named = Vec::new();
        for ending in endings {
            for (base, suffix) in readings {
                if let Some(path) = self.links.resolve(&format!("{base}/{ending}{suffix}"))
                    && let Ok(index) = self.files.binary_search(&path.as_str())
                {
                    named.push(self.files[index]);
                }
            }
        }
        named
    }
}

/// Each folder on the way to a path, from the root on, with the rest of the path.
fn folder_splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends = path.match_indices('/').map(|(slash, _)| slash + 1);
    [0].into_iter().chain(ends).map(|end| path.split_at(end))
}

/// Whether a path has the form `skills/NAME/SKILL.md`.
fn is_skill_entry(path: &str) -> bool {
    path.strip_prefix(SKILLS_FOLDER)
        .and_then(|rest| rest.split_once('/'))
        .is_some_and(|(_, name)| name == SKILL_FILE)
}

/// Whether a file shows that its folder is a plugin: a skill that speaks of the plugin's root, or a
/// prompt or a settings file that runs something.
fn marks_a_plugin(path: &str, saved: FileBytes) -> bool {
    if is_skill_entry(path) {
        return memmem::find(&saved.bytes, b"PLUGIN_ROOT").is_some();
    }
    !single_file_plugin(path, saved)
        .automatic_commands()
        .is_empty()
}

fn single_file_plugin(path: &str, saved: FileBytes) -> Package {
    Package::new(
        Kind::Plugin,
        "",
        vec![PackageFile::from_bytes(path, saved.bytes)],
    )
}

/// The text that can lead to another file being run. That is all of a script; of Markdown or JSON
/// it is only the commands, and the lines that point into the plugin.
fn runnable_text(package: &Package) -> String {
    let automatic = package.automatic_commands().iter();
    let mut parts: Vec<String> = automatic
        .filter_map(|automatic| automatic.command.clone())
        .collect();
    for file in package.files() {
        let Some(text) = file.text() else { continue };
        if file.has_extension("md json") {
            parts.push(outward_references(text.as_str()));
        } else {
            parts.push(text.as_str().to_owned());
        }
    }
    parts.join("\n")
}
