//! Turns the URI that a tool wrote into a path in the repository.

use std::collections::HashMap;
use std::iter;

use percent_encoding::percent_decode_str;

use super::sarif::{ImportedArtifactLocation, ImportedRun, nth};
use crate::code::change::Change;
use crate::code::text::{file_name, normal_path, path_from_bytes};

/// How many bases of a URI are followed. They may name each other in a circle.
const MAX_BASES: usize = 8;

/// The checkout in which the review runs.
pub struct ImportRoot<'a> {
    /// The checkout's absolute path. A patch may be reviewed with none.
    pub root: Option<String>,
    /// The folder in which the review was started, from the root.
    pub start: String,
    /// Says whether the checkout holds a file at a path from the root.
    pub has: &'a dyn Fn(&str) -> bool,
}

/// Finds the repository's name for a tool's path.
pub(super) struct UriLocator<'a> {
    checkout: &'a ImportRoot<'a>,
    /// The sorted paths of the changed files, by file name.
    changed_by_name: HashMap<&'a str, Vec<&'a str>>,
    /// The answer for each URI that was already asked about.
    located: HashMap<String, Option<String>>,
}

impl<'a> UriLocator<'a> {
    /// A locator for the files of `change` and of `checkout`.
    pub fn new(change: &'a Change, checkout: &'a ImportRoot<'a>) -> Self {
        let mut changed_by_name: HashMap<_, Vec<_>> = HashMap::new();
        for file in &change.files {
            changed_by_name
                .entry(file_name(&file.path))
                .or_default()
                .push(file.path.as_str());
        }
        Self {
            checkout,
            changed_by_name,
            located: HashMap::new(),
        }
    }

    /// The path from the root that `location` means, or `None` if it names no file here.
    pub fn locate(
        &mut self,
        run: &ImportedRun,
        location: &ImportedArtifactLocation,
    ) -> Option<String> {
        let uri = full_uri(run, location)?;
        if let Some(known) = self.located.get(&uri) {
            return known.clone();
        }
        // Not every tool encodes its paths.
        let decoded: Vec<u8> = percent_decode_str(&uri).collect();
        let found = self
            .find(&path_from_bytes(&decoded))
            .or_else(|| self.find(&uri));
        self.located.insert(uri, found.clone());
        found
    }

    fn find(&self, written: &str) -> Option<String> {
        let path = normalised(written);
        let namesakes = match self.changed_by_name.get(file_name(&path)) {
            Some(paths) => paths.as_slice(),
            None => &[],
        };
        if is_absolute(written) {
            self.find_absolute(&path, namesakes).map(str::to_owned)
        } else {
            self.find_relative(path, namesakes)
        }
    }

    /// `namesakes` are the changed files that have the same file name as `path`.
    fn find_absolute<'p>(&self, path: &'p str, namesakes: &[&str]) -> Option<&'p str> {
        if let Some(root) = &self.checkout.root
            && let Some(within) = path.strip_prefix(&(normalised(root) + "/"))
        {
            return Some(within);
        }
        // It is from another checkout. Take the longest ending that is a file here.
        let endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        iter::once(path)
            .chain(endings)
            .find(|ending| self.exists(ending, namesakes))
    }

    fn find_relative(&self, path: String, namesakes: &[&str]) -> Option<String> {
        let from_start = normalised(&format!("{}/{path}", self.checkout.start));
        if self.exists(&from_start, namesakes) {
            return Some(from_start);
        }
        if self.exists(&path, namesakes) {
            return Some(path);
        }
        // The tool ran in some subfolder. That is safe to assume only if one changed file fits.
        let ending = format!("/{path}");
        let mut fitting = namesakes
            .iter()
            .filter(|changed| changed.ends_with(&ending));
        match (fitting.next(), fitting.next()) {
            (Some(&only), None) => Some(only.to_owned()),
            _ => None,
        }
    }

    fn exists(&self, path: &str, namesakes: &[&str]) -> bool {
        !path.starts_with("../")
            && (namesakes.binary_search(&path).is_ok() || (self.checkout.has)(path))
    }
}

/// A location's URI, joined to those of its bases that the run defines.
fn full_uri(run: &ImportedRun, location: &ImportedArtifactLocation) -> Option<String> {
    let mut location = match location.uri {
        Some(_) => location,
        None => nth(&run.artifacts, location.index)?.location.as_ref()?,
    };
    let mut uri = location.uri.clone()?;
    for _ in 0..MAX_BASES {
        let Some(base) = base_of(run, location) else {
            break;
        };
        if let Some(folder) = &base.uri
            && !folder.is_empty()
            && !is_absolute(&uri)
        {
            uri = format!("{folder}/{uri}");
        }
        location = base;
    }
    Some(uri)
}

fn base_of<'r>(
    run: &'r ImportedRun,
    location: &ImportedArtifactLocation,
) -> Option<&'r ImportedArtifactLocation> {
    let id = location.uri_base_id.as_ref()?;
    run.original_uri_base_ids.as_ref()?.get(id)
}

fn is_absolute(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    path.starts_with(['/', '\\']) || path.starts_with("file:") || has_drive
}

/// The path with `/` between its parts, and with no scheme, leading `/`, `.` or resolvable `..`.
fn normalised(path: &str) -> String {
    let path = path.strip_prefix("file:").unwrap_or(path);
    normal_path(&path.replace('\\', "/"))
}
