//! A plugin that has no manifest. Its folder may as well be a whole project, so only the parts that
//! a client loads are taken for it, with the files that those name.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::components::{Component, PROMPT_FOLDERS, SETTINGS_FILE};
use super::file::PackageFile;
use super::mentions::{lies_aside, pointing_out};
use super::source::{FileSource, Links, Saved};
use super::{Kind, Package, SKILL_FILE};
use crate::code::change::FileMode;
use crate::code::text::{extension_of, file_name, folder_of};

const SKILLS: &str = "skills/";
const PROGRAMS: &str = "bin";

/// What is known of such a folder.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bare {
    /// Whether it has `skills/`, and is not a client's own folder, such as `.claude`.
    has_skills: bool,
    is_claudes: bool,
}

/// What a client loads from its usual place in a plugin.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Declaration,
    Settings,
    Prompt,
    Program,
}

impl Part {
    /// `path` is from the plugin's folder.
    fn at(path: &str) -> Option<Self> {
        match path.split_once('/') {
            _ if Component::ALL.iter().any(|it| it.usual_path() == path) => Some(Self::Declaration),
            Some((PROGRAMS, name)) if !name.contains('/') => Some(Self::Program),
            Some((top, _)) if PROMPT_FOLDERS.contains(&top) => extension_of(path)
                .eq_ignore_ascii_case("md")
                .then_some(Self::Prompt),
            // A symlink in place of the folder.
            None if path == PROGRAMS => Some(Self::Program),
            None if PROMPT_FOLDERS.contains(&path) => Some(Self::Prompt),
            None if path == SETTINGS_FILE => Some(Self::Settings),
            _ => None,
        }
    }
}

impl Bare {
    /// Each such folder. `is_free` tells whether a path lies in no other plugin and in no skill.
    pub fn all(
        shelf: &dyn FileSource,
        skills: &BTreeSet<String>,
        is_free: impl Fn(&str) -> bool,
    ) -> BTreeMap<String, Self> {
        let of = |folder: &str| {
            let name = folder.strip_suffix('/').map_or(shelf.name(), file_name);
            let inner = format!("{folder}{SKILLS}");
            let first = skills.range(inner.clone()..).next();
            let is_claudes = name == ".claude";
            let is_clients = is_claudes || !folder.is_empty() && name.starts_with('.');
            let has_skills = !is_clients && first.is_some_and(|it| it.starts_with(&inner));
            Self {
                has_skills,
                is_claudes,
            }
        };
        // Many a project has `commands/` or `settings.json`, so some files must be read to tell.
        let (mut folders, mut doubtful) = (BTreeSet::new(), BTreeMap::new());
        for path in shelf.listing().paths() {
            for (folder, rest) in splits(path) {
                if is_entry(rest) && is_free(folder) && of(folder).has_skills {
                    doubtful.insert(path, folder);
                }
                match Part::at(rest).filter(|_| is_free(path)) {
                    Some(Part::Declaration) => _ = folders.insert(folder),
                    Some(_) if of(folder).has_skills => _ = folders.insert(folder),
                    Some(Part::Prompt) if !lies_aside(path) => _ = doubtful.insert(path, folder),
                    Some(Part::Settings) if of(folder).is_claudes => {
                        doubtful.insert(path, folder);
                    }
                    _ => {}
                }
            }
        }
        doubtful.retain(|_, folder| !folders.contains(folder));
        let paths = Vec::from_iter(doubtful.keys().copied());
        let mut places = doubtful.into_values();
        shelf.read(&paths, &mut |path, saved| {
            let is_telling = |folder: &&str| {
                let rest = &path[folder.len()..];
                saved.is_ok_and(|saved| match is_entry(rest) {
                    true => memchr::memmem::find(&saved.bytes, b"PLUGIN_ROOT").is_some(),
                    false => !alone(rest, saved).automatic().is_empty(),
                })
            };
            folders.extend(places.next().filter(is_telling));
        });
        folders
            .into_iter()
            .map(|folder| (folder.to_owned(), of(folder)))
            .collect()
    }

    /// Whether a skill, by its folder from the plugin's, is installed with it.
    pub fn holds(self, skill: &str) -> bool {
        self.has_skills && skill.starts_with(SKILLS)
    }

    /// Its own among the sorted paths of its folder. `pointers` is what its skills say of them.
    pub fn own<'a>(
        self,
        (shelf, links): (&dyn FileSource, &Links),
        folder: &str,
        paths: &[&'a str],
        pointers: &str,
    ) -> Vec<&'a str> {
        let part = |path: &str| Part::at(&path[folder.len()..]);
        let has_prompts = paths.iter().any(|path| part(path) == Some(Part::Prompt));
        let is_loaded = |path: &&str| match part(path) {
            Some(Part::Program | Part::Settings) => {
                self.has_skills || has_prompts || self.is_claudes
            }
            part => part.is_some(),
        };
        let mut waiting = BTreeSet::from_iter(paths.iter().copied().filter(is_loaded));
        waiting.extend(named(pointers, folder, folder, paths, links));
        let mut own = BTreeSet::new();
        while !waiting.is_empty() {
            own.extend(&waiting);
            shelf.read(&Vec::from_iter(take(&mut waiting)), &mut |path, saved| {
                if shelf.listing().mode(path) == Some(FileMode::Symlink) {
                    let Some(target) = links.resolve(path).map(|it| it + "/") else {
                        return;
                    };
                    waiting.extend(
                        paths
                            .iter()
                            .filter(|it| format!("{it}/").starts_with(&target)),
                    );
                } else if let Ok(saved) = saved {
                    let text = what_runs(&alone(&path[folder.len()..], saved));
                    waiting.extend(named(&text, path, folder, paths, links));
                }
            });
            waiting.retain(|path| !own.contains(path));
        }
        own.into_iter().collect()
    }
}

/// Each folder on the way to a path, with the rest of it.
fn splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends = path.match_indices('/').map(|(at, _)| at + 1);
    [0].into_iter().chain(ends).map(|end| path.split_at(end))
}

/// `skills/NAME/SKILL.md`.
fn is_entry(path: &str) -> bool {
    let inner = path.strip_prefix(SKILLS).and_then(|it| it.split_once('/'));
    inner.is_some_and(|(_, name)| name == SKILL_FILE)
}

fn alone(path: &str, saved: Saved) -> Package {
    Package::new(Kind::Plugin, "", vec![PackageFile::of(path, saved.bytes)])
}

/// All of a script, and of a page or of data only its commands and what points into the plugin.
fn what_runs(package: &Package) -> String {
    let commands = package
        .automatic()
        .iter()
        .filter_map(|it| it.command.clone());
    let texts = package.files().iter().filter_map(|file| {
        let text = file.text()?.as_str();
        Some(if file.has_extension("md json") {
            pointing_out(text)
        } else {
            text.to_owned()
        })
    });
    Vec::from_iter(commands.chain(texts)).join("\n")
}

/// The paths that the text of the file `from` names, from there or from the plugin's folder.
fn named<'a>(
    text: &str,
    from: &str,
    folder: &str,
    paths: &[&'a str],
    links: &Links,
) -> Vec<&'a str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"/._-".contains(it));
    // A variable may stand for any start of a path.
    let endings = words
        .flat_map(|word| splits(word.trim_end_matches('.')))
        .map(|it| it.1);
    // An import leaves the extension out.
    let extension = format!(".{}", extension_of(from));
    let mut found = Vec::new();
    for ending in BTreeSet::from_iter(endings) {
        for (start, end) in [
            (folder, ""),
            (folder_of(from), ""),
            (folder_of(from), &extension),
        ] {
            let path = links.resolve(&format!("{start}/{ending}{end}"));
            found.extend(
                path.and_then(|it| paths.binary_search(&&*it).ok())
                    .map(|at| paths[at]),
            );
        }
    }
    found
}
