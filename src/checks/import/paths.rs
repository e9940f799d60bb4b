//! From the URI that a tool wrote to a path in the repository.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::sarif::{ArtifactLocation, Run, nth};
use crate::code::change::Change;
use crate::code::text::{file_name, path_from_bytes};

/// Bases may name each other in a circle.
const BASE_DEPTH: usize = 8;

/// The checkout in which the review runs.
pub struct ImportRoot<'a> {
    /// Its absolute path. A patch may be reviewed with none.
    pub root: Option<String>,
    /// Where the review started, from the root.
    pub start: String,
    /// Whether it holds a file at a path from the root.
    pub has: &'a dyn Fn(&str) -> bool,
}

/// Finds the repository's name for a tool's path.
pub(super) struct Locator<'a> {
    checkout: &'a ImportRoot<'a>,
    changed_by_name: HashMap<&'a str, Vec<&'a str>>,
    located: HashMap<String, Option<String>>,
}

impl<'a> Locator<'a> {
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

    /// `None` if it names no file here.
    pub fn locate(&mut self, run: &Run, location: &ArtifactLocation) -> Option<String> {
        let uri = full_uri(run, location)?;
        if let Some(known) = self.located.get(&uri) {
            return known.clone();
        }
        // Not every tool encodes its paths.
        let decoded = path_from_bytes(&Vec::from_iter(percent_decode_str(&uri)));
        let found = self.find(&decoded).or_else(|| self.find(&uri));
        self.located.insert(uri, found.clone());
        found
    }

    fn find(&self, written: &str) -> Option<String> {
        let path = normalised(written);
        let changed = self
            .changed_by_name
            .get(file_name(&path))
            .map_or(&[][..], Vec::as_slice);
        let is_here = |path: &str| {
            !path.starts_with("../")
                && (changed.binary_search(&path).is_ok() || (self.checkout.has)(path))
        };
        if is_absolute(written) {
            let root = self
                .checkout
                .root
                .as_deref()
                .map(|root| normalised(root) + "/");
            let own = root.and_then(|root| path.strip_prefix(&root));
            // From another checkout: the longest ending that is a file here.
            let endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
            let mut endings = std::iter::once(path.as_str()).chain(endings);
            return own
                .or_else(|| endings.find(|ending| is_here(ending)))
                .map(Into::into);
        }
        let from_start = normalised(&format!("{}/{path}", self.checkout.start));
        let ending = format!("/{path}");
        [from_start, path]
            .into_iter()
            .find(|path| is_here(path))
            .or_else(|| {
                // The tool ran in some subfolder.
                let mut fitting = changed.iter().filter(|it| it.ends_with(&ending));
                fitting
                    .next()
                    .filter(|_| fitting.next().is_none())
                    .map(|&it| it.to_owned())
            })
    }
}

/// The URI, behind those of its bases that the run defines.
fn full_uri(run: &Run, location: &ArtifactLocation) -> Option<String> {
    let mut location = match location.uri {
        Some(_) => location,
        None => nth(&run.artifacts, location.index)?.location.as_ref()?,
    };
    let mut uri = location.uri.clone()?;
    for _ in 0..BASE_DEPTH {
        let bases = run
            .original_uri_base_ids
            .as_ref()
            .zip(location.uri_base_id.as_ref());
        let Some(base) = bases.and_then(|(bases, id)| bases.get(id)) else {
            break;
        };
        if let Some(folder) = base
            .uri
            .as_ref()
            .filter(|it| !it.is_empty() && !is_absolute(&uri))
        {
            uri = format!("{folder}/{uri}");
        }
        location = base;
    }
    Some(uri)
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\'])
        || path.starts_with("file:")
        || matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..])
}

/// Its parts joined by `/`, without a scheme, a leading `/`, `.` or a `..` that can be resolved.
fn normalised(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path
        .strip_prefix("file:")
        .unwrap_or(path)
        .split(['/', '\\'])
    {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
