//! Runs the checks of Agent Skills.
//!
//! Each package that the change touches is inspected at the head and at the base, as
//! `proofmark skill` would with no model. The defects that only the head has are shown to the
//! [`Method::Skills`] checks.

mod side_files;
mod touched;

use std::collections::BTreeSet;

use self::side_files::SideFiles;
use self::touched::{TouchedPackage, touched_packages};
use super::check::{Check, Method};
use super::cross_file::whole_file;
use super::gap::{Gap, GapKind};
use super::results::CheckResults;
use super::settings::CheckSettings;
use crate::code::change::{Change, FileClass, Lines, Repository, Side};
use crate::code::error::Result;
use crate::code::finding::{Finding, Location, Related, Severity, Source};
use crate::code::parallel::map_on_cores;
use crate::skills::{
    Inspection, Kind, PackageRoot, PackageTree, SkillFinding, SkillProfile, inspect_in, unmatched,
};

/// What parts an archive's path from the path of a file within it.
const ARCHIVE_SEPARATOR: &str = "!/";

/// Runs the [`Method::Skills`] checks of `catalogue` that are turned on.
pub fn run_on_skills(
    change: &Change,
    repository: Option<&dyn Repository>,
    catalogue: &[&'static Check],
    settings: &CheckSettings,
) -> Result<CheckResults> {
    let mut results = CheckResults::default();
    let mut checks = catalogue.to_vec();
    checks.retain(|check| matches!(check.method, Method::Skills(_)) && settings.is_on(check.id));
    if checks.is_empty() {
        return Ok(results);
    }

    let head_files = SideFiles::new(change, repository, Side::Head)?;
    let head = PackageTree::discover(&head_files);
    let packages = touched_packages(change, &head);
    if packages.is_empty() {
        return Ok(results);
    }
    let base_files = SideFiles::new(change, repository, Side::Base)?;
    let base = PackageTree::discover(&base_files);
    let inspections = map_on_cores(&packages, |&package| inspect_change(package, &base, &head));

    for (package, inspection) in packages.into_iter().zip(inspections) {
        for found in &inspection.findings {
            if let Some((check, picked)) = check_reporting(found, &checks) {
                let severity = settings.severity(check.id, picked);
                if let Some(finding) = finding(found, check, severity, package, change) {
                    results.findings.push(finding);
                }
            }
        }
        for item in inspection.not_reviewed {
            let path = match &item.path {
                Some(path) => repository_path(package.root, path),
                None => package.cause.path.clone(),
            };
            if item.incomplete && change.file(&path).is_some() {
                let gap = Gap::new(&path, GapKind::Unchecked, item.reason);
                results.gaps.push(gap);
            }
        }
    }

    // A folder that is both a skill and a plugin is read as each.
    let mut seen = BTreeSet::new();
    results
        .findings
        .retain(|finding| seen.insert((finding.location.clone(), finding.title.clone())));
    Ok(results)
}

/// Inspects a package at the head, and drops the findings that it had at the base.
fn inspect_change(package: TouchedPackage, base: &PackageTree, head: &PackageTree) -> Inspection {
    let TouchedPackage { root, cause } = package;
    tracing::debug!(
        folder = root.folder,
        "checking a skill or plugin that the change touches"
    );
    let root_at_base = |folder: &str| {
        let holder = base.layout.package_holding(root.kind, folder);
        holder.filter(|holder| holder.folder == folder)
    };
    // A skill that moved is compared with what it was in its old folder.
    let within_package = &cause.path[root.folder.len()..];
    let old_folder = cause
        .old_path()
        .and_then(|old| old.strip_suffix(within_package));
    let mut old_findings = match root_at_base(root.folder).or(old_folder.and_then(root_at_base)) {
        Some(old_root) => inspect(base, old_root).findings,
        None => Vec::new(),
    };
    let mut inspection = inspect(head, root);
    inspection.findings = unmatched(inspection.findings, &mut old_findings);
    inspection
}

/// Inspects a package by itself and, if it is a skill, against the skills beside it.
fn inspect(tree: &PackageTree, root: PackageRoot) -> Inspection {
    let package = tree.package(root, &tree.paths(root));
    let mut inspection = inspect_in(tree, root, &package, None);
    if root.kind == Kind::Skill {
        let siblings = tree.sibling_skills(root);
        let profiles: Vec<SkillProfile> = siblings.iter().map(SkillProfile::new).collect();
        let profiles: Vec<&SkillProfile> = profiles.iter().collect();
        let clashes = SkillProfile::new(&package).compare_with(&profiles, false);
        inspection.findings.extend(clashes);
    }
    inspection
}

/// The first of `checks` that reports `found`, with the severity that it picks.
fn check_reporting(
    found: &SkillFinding,
    checks: &[&'static Check],
) -> Option<(&'static Check, Severity)> {
    checks.iter().find_map(|&check| match check.method {
        Method::Skills(severity_of) => Some((check, severity_of(found)?)),
        _ => None,
    })
}

/// The path that git knows for a file of a package. For a file in an archive, it is the archive's.
fn repository_path(root: PackageRoot, path: &str) -> String {
    let outermost = path.split(ARCHIVE_SEPARATOR).next().unwrap_or(path);
    format!("{}{outermost}", root.folder)
}

/// A skill's defect as a finding of a code review, or `None` if its file is not under review.
fn finding(
    found: &SkillFinding,
    check: &Check,
    severity: Severity,
    package: TouchedPackage,
    change: &Change,
) -> Option<Finding> {
    let path = repository_path(package.root, &found.path);
    let lines = if found.path.contains(ARCHIVE_SEPARATOR) {
        None
    } else {
        found.line.map(Lines::one)
    };
    let mut location = Location::new(&path, Side::Head, lines);
    let mut related = Vec::new();
    match change.file(&path) {
        Some(file) if file.class == FileClass::Excluded => return None,
        // Of a patch's hunks, only a danger can be judged.
        Some(file) if !file.is_whole() && found.hazard.is_none() => return None,
        Some(_) => {}
        // A finding must cite a changed file.
        None => {
            related.push(Related {
                location,
                label: "where it shows".into(),
            });
            location = whole_file(package.cause);
        }
    }
    let quotes: String = found
        .evidence
        .iter()
        .map(|quote| format!(" It reads: {quote}"))
        .collect();
    Some(Finding {
        category: check.category,
        impact: format!(
            "It breaks the skill rule D{} {}.{quotes}",
            found.dimension, found.rule
        ),
        fix: found.fix.clone(),
        related,
        ..Finding::new(
            Source::Check(check.id.into()),
            severity,
            location,
            found.issue.clone(),
        )
    })
}
