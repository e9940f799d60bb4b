//! The places where a mistake is a security problem.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::paths::{Role, instructs_a_model};
use super::subject::Subject;
use super::vocabulary::Topic;
use crate::code::change::{Change, FileChange, FileMode};
use crate::code::text::{PathGlobs, extension_of, file_name, is_listed};

/// One sign that a file is sensitive.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub kind: SurfaceKind,
    pub path: String,
    /// A line at the head. A match in the path, a removed line or an older import has none.
    pub line: Option<u32>,
    /// A token from triage's own tables, never text from the change.
    pub matched: String,
}

impl fmt::Display for Surface {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(
            formatter,
            "{} ({} in {}{line})",
            self.kind.name(),
            self.matched,
            self.path
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SurfaceKind {
    Authentication,
    WebProtocol,
    Payments,
    ClientSink,
    Llm,
    SupplyChain,
    Infrastructure,
    PersonalData,
    /// The configuration names the path.
    Configured,
}

impl SurfaceKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Authentication => "authentication",
            Self::WebProtocol => "web-protocol",
            Self::Payments => "payments",
            Self::ClientSink => "client-sink",
            Self::Llm => "llm",
            Self::SupplyChain => "supply-chain",
            Self::Infrastructure => "infrastructure",
            Self::PersonalData => "personal-data",
            Self::Configured => "configured",
        }
    }
}

/// The surfaces of a change, by path.
pub fn surfaces(change: &Change, subjects: &[Subject], configured: &PathGlobs) -> Vec<Surface> {
    let mut surfaces = vec![];
    for file in &change.files {
        if both_paths(file).any(|path| configured.is_match(path)) {
            surfaces.push(surface(
                file,
                (SurfaceKind::Configured, "sensitive path", None),
            ));
        }
        if file
            .latest()
            .is_some_and(|version| version.mode == FileMode::Submodule)
        {
            surfaces.push(surface(file, (SurfaceKind::SupplyChain, "submodule", None)));
        }
    }
    for subject in subjects {
        surfaces.extend(
            signs(subject)
                .into_iter()
                .map(|sign| surface(subject.file, sign)),
        );
    }
    surfaces.sort_by(|a, b| a.path.cmp(&b.path));
    surfaces
}

type Sign = (SurfaceKind, &'static str, Option<u32>);

const SIGNS_IN_A_FILE: usize = 4;

/// Files that are sensitive by what they are: a kind, then file names, extensions and folders.
const FILES: &[(SurfaceKind, [&str; 3])] = &[
    (
        SurfaceKind::SupplyChain,
        [
            ".gitlab-ci.yml .travis.yml jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml \
             action.yml action.yaml dependabot.yml renovate.json codeowners .npmrc .yarnrc.yml \
             .pypirc pip.conf nuget.config .gitmodules .pre-commit-config.yaml .goreleaser.yml",
            "",
            ".github/workflows .github/actions .circleci .buildkite .pipelines .ci .husky",
        ],
    ),
    (
        SurfaceKind::Infrastructure,
        [
            "dockerfile containerfile docker-compose compose.yml compose.yaml nginx.conf caddyfile \
             chart.yaml kustomization.yaml serverless.yml .htaccess sudoers",
            "tf tfvars hcl bicep dockerfile",
            "k8s kubernetes helm terraform ansible cloudformation",
        ],
    ),
];

fn signs(subject: &Subject) -> Vec<Sign> {
    let is_product = !matches!(subject.role, Role::Docs | Role::Test);
    let by_file = both_paths(subject.file).find_map(|path| sign_of_file(path, subject.role));
    let by_manifest = subject
        .dependencies
        .as_ref()
        .map(|it| (SurfaceKind::SupplyChain, "dependency", it.line));
    // The words in a manifest or a workflow name other people's packages and tokens.
    let hits = subject
        .hits
        .iter()
        .filter(|_| by_file.is_none() && by_manifest.is_none());
    let by_cues = hits.filter_map(|hit| match hit.topic {
        Topic::Surface(kind) => Some((kind, hit.cue, hit.line)),
        Topic::Shape(_) => None,
    });
    let mut signs: Vec<Sign> = by_file
        .filter(|_| is_product)
        .into_iter()
        .chain(by_manifest)
        .chain(by_cues)
        .collect();
    signs.sort_by_key(|&(kind, ..)| kind);
    signs.dedup_by_key(|&mut (kind, ..)| kind);
    signs.truncate(SIGNS_IN_A_FILE);
    signs
}

fn sign_of_file(path: &str, role: Role) -> Option<Sign> {
    if instructs_a_model(path) {
        return Some((SurfaceKind::Llm, "model instructions", None));
    }
    let name = file_name(path);
    // `Dockerfile.dev` is a Dockerfile, but `dockerfile.go` is not.
    let stem = name
        .split('.')
        .next()
        .filter(|_| role != Role::Source)
        .unwrap_or(name);
    let is_under = |folder: &&str| {
        let before = path
            .split_once(folder)
            .filter(|(_, after)| after.starts_with('/'));
        before.is_some_and(|(before, _)| before.is_empty() || before.ends_with('/'))
    };
    FILES
        .iter()
        .find_map(|&(kind, [names, extensions, folders])| {
            let listed = |list: &'static str, word| {
                list.split_ascii_whitespace().find(|it| is_listed(it, word))
            };
            let matched = (listed(names, name).or_else(|| listed(names, stem)))
                .or_else(|| listed(extensions, extension_of(name)))
                .or_else(|| folders.split(' ').find(is_under))?;
            Some((kind, matched, None))
        })
}

fn both_paths(file: &FileChange) -> impl Iterator<Item = &str> {
    std::iter::once(file.path.as_str()).chain(file.old_path())
}

fn surface(file: &FileChange, (kind, matched, line): Sign) -> Surface {
    Surface {
        kind,
        path: file.path.clone(),
        line,
        matched: matched.into(),
    }
}
