//! Finds the sensitive surfaces of a change: from the configuration, from what kind of file each is,
//! from the dependencies of manifests, and from cues.

use super::file::AuthoredFile;
use super::paths::{FileRole, instructs_a_model};
use super::surface::{Surface, SurfaceKind};
use super::vocabulary::CueTopic;
use crate::code::change::{Change, FileChange, FileMode};
use crate::code::text::{PathGlobs, WordList, extension_of, file_name};

/// The most kinds of surface that are reported for one file.
const MAX_KINDS_IN_A_FILE: usize = 4;

/// The files that have one kind of surface by what they are, whatever they hold.
struct SensitiveFiles {
    kind: SurfaceKind,
    names: WordList,
    extensions: WordList,
    /// Folders at any depth. One may have several parts, and its letter case counts.
    folders: WordList,
}

const SENSITIVE_FILES: [SensitiveFiles; 2] = [
    SensitiveFiles {
        kind: SurfaceKind::SupplyChain,
        names: WordList(
            ".gitlab-ci.yml .travis.yml jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml \
             action.yml action.yaml dependabot.yml renovate.json codeowners .npmrc .yarnrc.yml \
             .pypirc pip.conf nuget.config .gitmodules .pre-commit-config.yaml .goreleaser.yml",
        ),
        extensions: WordList::NONE,
        folders: WordList(
            ".github/workflows .github/actions .circleci .buildkite .pipelines .ci .husky",
        ),
    },
    SensitiveFiles {
        kind: SurfaceKind::Infrastructure,
        names: WordList(
            "dockerfile containerfile docker-compose compose.yml compose.yaml nginx.conf caddyfile \
             chart.yaml kustomization.yaml serverless.yml .htaccess sudoers",
        ),
        extensions: WordList("tf tfvars hcl bicep dockerfile"),
        folders: WordList("k8s kubernetes helm terraform ansible cloudformation"),
    },
];

/// The surfaces of a change, sorted by path. `configured` has the paths that the user calls sensitive.
pub fn surfaces(change: &Change, files: &[AuthoredFile], configured: &PathGlobs) -> Vec<Surface> {
    let mut surfaces = Vec::new();
    for file in &change.files {
        if both_paths(file).any(|path| configured.is_match(path)) {
            surfaces.push(Surface::new(
                SurfaceKind::Configured,
                &file.path,
                "sensitive path",
                None,
            ));
        }
        if file
            .latest()
            .is_some_and(|version| version.mode == FileMode::Submodule)
        {
            surfaces.push(Surface::new(
                SurfaceKind::SupplyChain,
                &file.path,
                "submodule",
                None,
            ));
        }
    }
    for file in files {
        surfaces.extend(surfaces_in(file));
    }
    surfaces.sort_by(|one, other| one.path.cmp(&other.path));
    surfaces
}

/// The first sign of each kind of surface in one file.
fn surfaces_in(file: &AuthoredFile) -> Vec<Surface> {
    let path = file.path();
    let mut surfaces = Vec::new();
    let by_path = both_paths(file.change).find_map(|path| kind_by_path(path, file.role));
    if let Some((kind, matched)) = by_path
        && !matches!(file.role, FileRole::Docs | FileRole::Test)
    {
        surfaces.push(Surface::new(kind, path, matched, None));
    }
    if let Some(dependencies) = &file.dependencies {
        surfaces.push(Surface::new(
            SurfaceKind::SupplyChain,
            path,
            "dependency",
            dependencies.line,
        ));
    }
    // The words in a manifest or a workflow name other people's packages and tokens.
    if by_path.is_none() && file.dependencies.is_none() {
        for hit in &file.hits {
            if let CueTopic::Surface(kind) = hit.topic {
                surfaces.push(Surface::new(kind, path, hit.cue, hit.line));
            }
        }
    }
    surfaces.sort_by_key(|surface| surface.kind);
    surfaces.dedup_by_key(|surface| surface.kind);
    surfaces.truncate(MAX_KINDS_IN_A_FILE);
    surfaces
}

/// The kind of surface that a file has by its path alone, with the entry that matched.
fn kind_by_path(path: &str, role: FileRole) -> Option<(SurfaceKind, &'static str)> {
    if instructs_a_model(path) {
        return Some((SurfaceKind::Llm, "model instructions"));
    }
    SENSITIVE_FILES
        .iter()
        .find_map(|files| Some((files.kind, files.matching_entry(path, role)?)))
}

impl SensitiveFiles {
    fn matching_entry(&self, path: &str, role: FileRole) -> Option<&'static str> {
        let name = file_name(path);
        // `Dockerfile.dev` is a Dockerfile, but `dockerfile.go` is not.
        let stem = match name.split_once('.') {
            Some((stem, _)) if role != FileRole::Source => stem,
            _ => name,
        };
        let entry_of =
            |list: WordList, word| list.iter().find(|entry| entry.eq_ignore_ascii_case(word));
        entry_of(self.names, name)
            .or_else(|| entry_of(self.names, stem))
            .or_else(|| entry_of(self.extensions, extension_of(name)))
            .or_else(|| self.folders.iter().find(|folder| is_under(folder, path)))
    }
}

/// Whether `folder`, where it first occurs in the path, is whole folders of it.
fn is_under(folder: &str, path: &str) -> bool {
    let Some((before, after)) = path.split_once(folder) else {
        return false;
    };
    (before.is_empty() || before.ends_with('/')) && after.starts_with('/')
}

/// A file's path, and its old one if it was renamed.
fn both_paths(file: &FileChange) -> impl Iterator<Item = &str> {
    std::iter::once(file.path.as_str()).chain(file.old_path())
}
