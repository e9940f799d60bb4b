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

/// A citation holds at the head, or else at the base, where removed lines and deleted files are.
pub fn unresolved(
    repo: &Repo,
    citations: &[CitedPlace],
    ends: &CitedCommits,
) -> Result<Vec<Violation>> {
    if citations.is_empty() {
        return Ok(Vec::new());
    }
    let commit = |name: Option<&str>| name.map_or(Ok(None), |name| repo.commit(name));
    let (named, checked_out) = (commit(ends.head.as_deref())?, repo.commit("HEAD")?);
    let head = named
        .clone()
        .or(checked_out.clone().filter(|_| repo.work_tree().is_err()));
    if head.is_none() && repo.work_tree().is_err() {
        return Ok(Vec::new());
    }
    let mut faults = faults_at(repo, head.as_ref(), citations.iter())?;
    let bases = match (commit(ends.base.as_deref())?, named, checked_out) {
        _ if faults.iter().all(Option::is_none) => Vec::new(),
        (Some(base), ..) => vec![base],
        (None, Some(head), _) => repo.likely_bases(&head)?,
        (None, None, Some(tip)) => [repo.likely_bases(&tip)?, vec![tip]].concat(),
        (None, None, None) => Vec::new(),
    };
    for base in &bases {
        let at_base = faults_at(repo, Some(base), faults.iter().flatten().map(|(it, _)| *it))?;
        let mut at_base = at_base.into_iter();
        faults.retain(|fault| fault.is_some() && at_base.next().flatten().is_some());
    }
    let place = head.map_or("in the work tree".into(), |id| {
        format!("at {:.12}", id.as_str())
    });
    let violation = |(cited, fault): (&CitedPlace, String)| {
        Violation::citation(cited.line, format!("{fault} {place}"))
    };
    Ok(faults.into_iter().flatten().map(violation).collect())
}

/// For paths from the working folder, which may be untracked or in no repository. One that is not
/// on the disk is looked up as any citation is. With no repository to ask, it counts as missing
/// only if the report is evidently about files that are here.
pub fn unresolved_from(
    folder: &Path,
    repo: Option<&Repo>,
    citations: &[CitedPlace],
) -> Result<Vec<Violation>> {
    let paths: BTreeSet<&str> = citations.iter().map(|it| it.path.as_str()).collect();
    let lengths: BTreeMap<&str, u32> = paths
        .into_iter()
        .filter_map(|path| Some((path, length_on_disk(folder, path)?)))
        .collect();
    let (mut found, mut for_git) = (Vec::new(), Vec::new());
    for cited in citations {
        let path = cited.path.as_str();
        let leads_out = path.starts_with("../") || Path::new(path).is_absolute();
        let fault = match lengths.get(path) {
            Some(&length) => beyond_the_end(cited, length),
            None if repo.is_some() && !leads_out => {
                for_git.push(match path.split_once("!/") {
                    Some((archive, _)) => CitedPlace {
                        path: archive.into(),
                        lines: None,
                        ..*cited
                    },
                    None => cited.clone(),
                });
                None
            }
            None => (!lengths.is_empty()).then(|| format!("there is no file `{path}`")),
        };
        found.extend(fault.map(|fault| Violation::citation(cited.line, fault)));
    }
    if let Some(repo) = repo {
        found.extend(unresolved(repo, &for_git, &CitedCommits::default())?);
    }
    Ok(found)
}

/// A link, a huge file or a member of an archive is there, but has no lines to count.
fn length_on_disk(folder: &Path, path: &str) -> Option<u32> {
    let file = folder.join(path);
    match fs::symlink_metadata(&file) {
        Ok(it) if it.is_file() && (1..=MAX_BYTES).contains(&it.len()) => {
            Some(fs::read(file).map_or(u32::MAX, |bytes| Text::decode(bytes).line_count().max(1)))
        }
        Ok(it) => Some(if it.is_file() && it.len() == 0 {
            1
        } else {
            u32::MAX
        }),
        Err(_) => folder
            .join(path.split_once("!/")?.0)
            .is_file()
            .then_some(u32::MAX),
    }
}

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

/// The citations of files that are the same at both ends, where a report names those.
pub fn outside_the_change(
    repo: &Repo,
    citations: &[CitedPlace],
    ends: &CitedCommits,
) -> Result<Vec<Violation>> {
    let CitedCommits {
        head: Some(head),
        base: Some(base),
    } = ends
    else {
        return Ok(Vec::new());
    };
    let Some((head, base)) = repo.commit(head)?.zip(repo.commit(base)?) else {
        return Ok(Vec::new());
    };
    let paths = Vec::from_iter(BTreeSet::from_iter(
        citations.iter().map(|it| it.path.as_str()),
    ));
    let (after, before) = (
        repo.texts_at(Some(&head), &paths)?,
        repo.texts_at(Some(&base), &paths)?,
    );
    let is_same = |path: &&str| {
        after
            .get(path)
            .zip(before.get(path))
            .is_some_and(|(new, old)| new.as_str() == old.as_str())
    };
    let same: BTreeSet<&str> = paths.into_iter().filter(is_same).collect();
    let outside = citations
        .iter()
        .filter(|it| same.contains(it.path.as_str()));
    let violation = |it: &CitedPlace| {
        Violation::citation(it.line, format!("the change does not touch `{}`", it.path))
    };
    Ok(outside.map(violation).collect())
}

/// For each citation, what is wrong with it at a commit or, for `None`, in the work tree.
fn faults_at<'a>(
    repo: &Repo,
    commit: Option<&ObjectId>,
    citations: impl Iterator<Item = &'a CitedPlace> + Clone,
) -> Result<Vec<Option<(&'a CitedPlace, String)>>> {
    let paths = repo.paths_at(commit)?;
    let mut by_name: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    paths.iter().for_each(|path| {
        by_name
            .entry(visible(file_name(path)))
            .or_default()
            .push(path)
    });
    let cited_paths: BTreeSet<&str> = citations.clone().map(|it| it.path.as_str()).collect();
    let meant: BTreeMap<&str, Vec<&str>> = cited_paths
        .into_iter()
        .map(|path| (path, files_meant(path, &by_name)))
        .collect();
    let wanted: BTreeSet<&str> = meant.values().flatten().copied().collect();
    let texts = repo.texts_at(commit, &Vec::from_iter(wanted))?;

    let fault = |cited: &'a CitedPlace| {
        let (path, files) = (&cited.path, meant.get(cited.path.as_str())?);
        // A link, a submodule or a huge file is there, but has no lines to count.
        let length = |file| texts.get(file).map_or(u32::MAX, |text| text.line_count());
        let folder = format!("{}/", path.trim_end_matches('/'));
        let is_folder = || {
            paths
                .range(folder.clone()..)
                .next()
                .is_some_and(|it| it.starts_with(&folder))
        };
        let fault = match (files.iter().map(length).max(), cited.lines) {
            (None, None) if is_folder() => return None,
            (None, _) => format!("there is no file `{path}`"),
            (Some(length), _) => beyond_the_end(cited, length)?,
        };
        Some((cited, fault))
    };
    Ok(citations.map(fault).collect())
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
