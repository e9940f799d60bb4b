//! Resolves a report's citations against its repository.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::checks::MESSAGE_PATH;
use crate::code::change::Lines;
use crate::code::error::Result;
use crate::code::text::{Text, counted, file_name, visible};
use crate::git::{ObjectId, Repo};
use crate::report::{CitedCommits, CitedPlace, Violation};

/// The lines of a larger file are not counted.
const MAX_BYTES: u64 = 16 << 20;
/// The length of something that is there, but has no lines to count: a link, a submodule, a huge file
/// or a member of an archive. Any line may be cited in it.
const UNCOUNTED: u32 = u32::MAX;

/// A citation that does not hold, and why.
struct BrokenCitation<'a> {
    cited: &'a CitedPlace,
    reason: String,
}

/// Drops the citations of what only a commit under review holds: its message, or a file that a later
/// commit restores or deletes. Findings about those have no lines.
pub fn drop_those_of_commits(
    repo: &Repo,
    citations: &mut Vec<CitedPlace>,
    ends: &CitedCommits,
) -> Result<()> {
    citations.retain(|cited| cited.lines.is_some() || cited.path != MESSAGE_PATH);
    if citations.iter().all(|cited| cited.lines.is_some()) {
        return Ok(());
    }
    let Some(tip) = repo.commit(ends.head.as_deref().unwrap_or("HEAD"))? else {
        return Ok(());
    };
    let base = match &ends.base {
        Some(base) => repo.commit(base)?,
        None => repo.likely_bases(&tip)?.into_iter().next(),
    };
    if let Some(base) = base {
        let touched = repo.paths_touched(&base, &tip)?;
        citations.retain(|cited| cited.lines.is_some() || !touched.contains(&cited.path));
    }
    Ok(())
}

/// The citations that hold neither at the head nor at the base, where removed lines and deleted files are.
pub fn unresolved(
    repo: &Repo,
    citations: &[CitedPlace],
    ends: &CitedCommits,
) -> Result<Vec<Violation>> {
    if citations.is_empty() {
        return Ok(Vec::new());
    }
    // A report that names no head is held to the work tree or, in a bare repository, to `HEAD`.
    let named_head = commit_named(repo, ends.head.as_deref())?;
    let mut head = named_head.clone();
    if head.is_none() && repo.work_tree().is_err() {
        head = repo.commit("HEAD")?;
        if head.is_none() {
            return Ok(Vec::new());
        }
    }

    let mut broken = broken_at(repo, head.as_ref(), &Vec::from_iter(citations))?;
    if !broken.is_empty() {
        for base in possible_bases(repo, ends, named_head)? {
            let cited: Vec<&CitedPlace> = broken.iter().map(|citation| citation.cited).collect();
            let at_base = broken_at(repo, Some(&base), &cited)?;
            let still_broken: BTreeSet<_> = at_base
                .iter()
                .map(|citation| identity(citation.cited))
                .collect();
            broken.retain(|citation| still_broken.contains(&identity(citation.cited)));
        }
    }

    let place = match head {
        Some(id) => format!("at {:.12}", id.as_str()),
        None => "in the work tree".to_owned(),
    };
    let violation = |BrokenCitation { cited, reason }| {
        Violation::citation(cited.line, format!("{reason} {place}"))
    };
    Ok(broken.into_iter().map(violation).collect())
}

/// The broken citations among paths from the working folder, which may be untracked or in no repository.
///
/// One that is not on the disk is looked up as any citation is. With no repository to ask, it counts as
/// missing only if the report is evidently about files that are here.
pub fn unresolved_from(
    folder: &Path,
    repo: Option<&Repo>,
    citations: &[CitedPlace],
) -> Result<Vec<Violation>> {
    let paths: BTreeSet<&str> = citations.iter().map(|cited| cited.path.as_str()).collect();
    let lengths: BTreeMap<&str, u32> = paths
        .into_iter()
        .filter_map(|path| Some((path, length_on_disk(folder, path)?)))
        .collect();
    let mut violations = Vec::new();
    let mut for_git = Vec::new();
    for cited in citations {
        let path = cited.path.as_str();
        let leads_out = path.starts_with("../") || Path::new(path).is_absolute();
        if let Some(&length) = lengths.get(path) {
            if let Some(reason) = beyond_the_end(cited, length) {
                violations.push(Violation::citation(cited.line, reason));
            }
        } else if repo.is_some() && !leads_out {
            for_git.push(match archive_of(path) {
                Some(archive) => CitedPlace {
                    path: archive.into(),
                    lines: None,
                    ..*cited
                },
                None => cited.clone(),
            });
        } else if !lengths.is_empty() {
            violations.push(Violation::citation(
                cited.line,
                format!("there is no file `{path}`"),
            ));
        }
    }
    if let Some(repo) = repo {
        violations.extend(unresolved(repo, &for_git, &CitedCommits::default())?);
    }
    Ok(violations)
}

/// The citations of files that are the same at both ends, where a report names those.
pub fn outside_the_change(
    repo: &Repo,
    citations: &[CitedPlace],
    ends: &CitedCommits,
) -> Result<Vec<Violation>> {
    let Some(head) = commit_named(repo, ends.head.as_deref())? else {
        return Ok(Vec::new());
    };
    let Some(base) = commit_named(repo, ends.base.as_deref())? else {
        return Ok(Vec::new());
    };
    let paths: BTreeSet<&str> = citations.iter().map(|cited| cited.path.as_str()).collect();
    let mut untouched = Vec::from_iter(paths);
    let after = repo.texts_at(Some(&head), &untouched)?;
    let before = repo.texts_at(Some(&base), &untouched)?;
    untouched.retain(|path| {
        after
            .get(path)
            .zip(before.get(path))
            .is_some_and(|(new, old)| new.as_str() == old.as_str())
    });

    let mut violations = Vec::new();
    for CitedPlace { line, path, .. } in citations {
        if untouched.binary_search(&path.as_str()).is_ok() {
            violations.push(Violation::citation(
                *line,
                format!("the change does not touch `{path}`"),
            ));
        }
    }
    Ok(violations)
}

/// The archive in a path such as `a.zip!/b.md`.
pub fn archive_of(path: &str) -> Option<&str> {
    let (archive, _) = path.split_once("!/")?;
    Some(archive)
}

fn commit_named(repo: &Repo, name: Option<&str>) -> Result<Option<ObjectId>> {
    match name {
        Some(name) => repo.commit(name),
        None => Ok(None),
    }
}

/// The base that the report names, or else the likely bases of its head or of the work tree.
fn possible_bases(
    repo: &Repo,
    ends: &CitedCommits,
    head: Option<ObjectId>,
) -> Result<Vec<ObjectId>> {
    if let Some(base) = commit_named(repo, ends.base.as_deref())? {
        return Ok(vec![base]);
    }
    if let Some(head) = head {
        return repo.likely_bases(&head);
    }
    let Some(tip) = repo.commit("HEAD")? else {
        return Ok(Vec::new());
    };
    let mut bases = repo.likely_bases(&tip)?;
    bases.push(tip);
    Ok(bases)
}

/// What decides whether a citation holds.
fn identity(cited: &CitedPlace) -> (&str, Option<Lines>) {
    (&cited.path, cited.lines)
}

/// How many lines a path has on the disk; `None` if it is not there.
fn length_on_disk(folder: &Path, path: &str) -> Option<u32> {
    let file = folder.join(path);
    let Ok(metadata) = fs::symlink_metadata(&file) else {
        return if folder.join(archive_of(path)?).is_file() {
            Some(UNCOUNTED)
        } else {
            None
        };
    };
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Some(UNCOUNTED);
    }
    // A file of the system can claim to be empty, and then never end.
    if metadata.len() == 0 {
        return Some(1);
    }
    Some(fs::read(file).map_or(UNCOUNTED, |bytes| Text::decode(bytes).line_count().max(1)))
}

/// Why the cited lines are not in a file of this length; `None` if they are.
fn beyond_the_end(cited: &CitedPlace, length: u32) -> Option<String> {
    let lines = match cited.lines? {
        Lines { first, last } if 0 < first && first <= last && last <= length => return None,
        Lines { first, last } if first == last => format!("line {first}"),
        Lines { first, last } => format!("lines {first}-{last}"),
    };
    Some(format!(
        "`{}` has no {lines}: it has {}",
        cited.path,
        counted(length as usize, "line")
    ))
}

/// The citations that do not hold at a commit or, for `None`, in the work tree.
fn broken_at<'a>(
    repo: &Repo,
    commit: Option<&ObjectId>,
    citations: &[&'a CitedPlace],
) -> Result<Vec<BrokenCitation<'a>>> {
    let paths = repo.paths_at(commit)?;
    let mut by_name: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for path in &paths {
        by_name
            .entry(visible(file_name(path)))
            .or_default()
            .push(path);
    }
    let mut meant: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for cited in citations {
        meant
            .entry(&cited.path)
            .or_insert_with(|| files_meant(&cited.path, &by_name));
    }
    let wanted: BTreeSet<&str> = meant.values().flatten().copied().collect();
    let texts = repo.texts_at(commit, &Vec::from_iter(wanted))?;

    let mut broken = Vec::new();
    for &cited in citations {
        let files = meant.get(cited.path.as_str()).into_iter().flatten();
        let longest = files
            .map(|file| texts.get(file).map_or(UNCOUNTED, Text::line_count))
            .max();
        let reason = match longest {
            Some(length) => beyond_the_end(cited, length),
            None if cited.lines.is_none() && is_folder(&cited.path, &paths) => None,
            None => Some(format!("there is no file `{}`", cited.path)),
        };
        if let Some(reason) = reason {
            broken.push(BrokenCitation { cited, reason });
        }
    }
    Ok(broken)
}

fn is_folder(path: &str, files: &BTreeSet<String>) -> bool {
    let folder = format!("{}/", path.trim_end_matches('/'));
    files
        .range(folder.clone()..)
        .next()
        .is_some_and(|file| file.starts_with(&folder))
}

/// The file of that path or, as people leave out the first folders, each file that ends so.
fn files_meant<'a>(cited: &str, by_name: &BTreeMap<String, Vec<&'a str>>) -> Vec<&'a str> {
    let cited = visible(cited.trim_start_matches("./"));
    let named = by_name
        .get(file_name(&cited))
        .into_iter()
        .flatten()
        .copied();
    let ending = format!("/{cited}");
    match named.clone().find(|path| visible(path) == cited) {
        Some(path) => vec![path],
        None => named
            .filter(|path| visible(path).ends_with(&ending))
            .collect(),
    }
}
