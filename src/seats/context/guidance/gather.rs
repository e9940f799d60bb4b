//! Reads the guides that apply to a change, the pages that they include, and the specs.

use std::collections::BTreeMap;

use super::document::{Guidance, GuidanceReach};
use super::guides::{governed_folder, read_guide};
use super::includes::includes_in;
use super::specs::{ChangedNames, is_spec};
use crate::code::error::Result;
use crate::code::mask::{Secrecy, is_withheld};
use crate::code::text::Text;
use crate::seats::tools::is_within;

/// The most guides, and the most specs, that are read.
const MAX_CANDIDATES: usize = 1000;
/// How many includes may lie between a guide and a page.
const MAX_INCLUDE_DEPTH: usize = 5;
/// The most pages that are included at one depth.
const MAX_INCLUDES: usize = 50;

/// Gives the trusted text of each path, in order.
type ReadTexts<'a> = &'a dyn Fn(&[String]) -> Result<Vec<Option<Text>>>;

/// The documents that bear on the `changed` files. `paths` are all that `read` knows, sorted.
pub fn gather_guidance(
    paths: &[String],
    changed: &[&str],
    read: ReadTexts,
) -> Result<Vec<Guidance>> {
    let governs_a_change = |path: &&String| {
        governed_folder(path).is_some_and(|folder| changed.iter().any(|it| is_within(it, folder)))
    };
    let mut guides = Vec::from_iter(paths.iter().filter(governs_a_change).take(MAX_CANDIDATES));
    // A project's own page comes before what it keeps in a tool's folder.
    guides.sort_by_key(|path| path.starts_with('.'));
    let is_only_a_spec = |path: &&String| is_spec(path) && governed_folder(path).is_none();
    let specs = Vec::from_iter(paths.iter().filter(is_only_a_spec).take(MAX_CANDIDATES));
    let texts = readable_texts(guides.iter().chain(&specs).copied(), read)?;

    let mut found = Vec::new();
    for path in guides {
        if let Some(text) = texts.get(path) {
            found.extend(read_guide(path, text, changed));
        }
    }
    let mut kept = with_includes(found, paths, read)?;

    let names = ChangedNames::new(changed);
    for path in specs {
        if let Some(text) = texts.get(path) {
            let spec = Guidance {
                path: path.clone(),
                text: text.as_str().to_owned(),
                reach: GuidanceReach::Files(names.subjects_of(path, text.as_str())),
            };
            if adds_to(&kept, &spec) {
                kept.push(spec);
            }
        }
    }
    Ok(kept)
}

/// The guides and what they include, each text once. A page reaches as far as its guide.
fn with_includes(
    mut found: Vec<Guidance>,
    paths: &[String],
    read: ReadTexts,
) -> Result<Vec<Guidance>> {
    let exists = |path: &str| paths.binary_search_by(|it| it.as_str().cmp(path)).is_ok();
    let mut kept = Vec::new();
    for depth in 0..=MAX_INCLUDE_DEPTH {
        let mut wanted = Vec::new();
        for document in std::mem::take(&mut found) {
            if !adds_to(&kept, &document) {
                continue;
            }
            let includes = includes_in(&document.path, &document.text, exists);
            wanted.extend(
                includes
                    .paths
                    .into_iter()
                    .map(|path| (path, document.reach.clone())),
            );
            if includes.has_own_text {
                kept.push(document);
            }
        }
        if wanted.is_empty() || depth == MAX_INCLUDE_DEPTH {
            break;
        }
        wanted.truncate(MAX_INCLUDES);
        let texts = readable_texts(wanted.iter().map(|(path, _)| path), read)?;
        for (path, reach) in wanted {
            if let Some(text) = texts.get(&path) {
                let text = text.as_str().to_owned();
                found.push(Guidance { path, text, reach });
            }
        }
    }
    Ok(kept)
}

/// The text of each of these files that a model may see.
fn readable_texts<'a>(
    paths: impl Iterator<Item = &'a String>,
    read: ReadTexts,
) -> Result<BTreeMap<String, Text>> {
    let paths: Vec<String> = paths.filter(|path| !is_withheld(path)).cloned().collect();
    let texts = read(&paths)?;
    let files = paths.into_iter().zip(texts);
    Ok(files
        .filter_map(|(path, text)| Some((path, text?)))
        .filter(|(path, text)| Secrecy::of(path, text.as_str()) != Secrecy::Withheld)
        .collect())
}

/// Whether a document says something about a changed file that none of `kept` says of it.
fn adds_to(kept: &[Guidance], document: &Guidance) -> bool {
    let text = document.text.trim();
    let repeats =
        |other: &Guidance| other.text.trim() == text && other.reach.covers(&document.reach);
    !text.is_empty() && !document.reach.is_empty() && !kept.iter().any(repeats)
}
