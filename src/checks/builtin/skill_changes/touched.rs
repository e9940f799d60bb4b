//! What a change brings into the skills that it touches: the findings of the head that the base lacks.

use std::collections::BTreeSet;

use super::sides::SideShelf;
use crate::checks::engine::{
    Check, CheckResults, CheckSettings, CheckSeverity, FileFilter, Gap, GapKind, ManualPage, Method,
};
use crate::code::change::{Change, FileChange, FileClass, Lines, Repository, Side};
use crate::code::error::Result;
use crate::code::finding::{Category, Finding, Location, Related, Severity, Source};
use crate::code::parallel::map_on_cores;
use crate::code::text::is_listed;
use crate::skills::{
    Grade, Hazard, Inspection, Kind, PackageRoot, PackageTree, SkillFinding, SkillProfile,
    inspect_in,
};

pub static DEFECT: Check = Check {
    id: "skill-defect",
    summary: "An Agent Skill or plugin that will not load, or misleads an agent",
    gate: None,
    category: Category::Bug,
    page: ManualPage {
        finds: "What `proofmark skill` finds with no model, outside its safety scan, in a skill, plugin \
                or marketplace that the change touches. A blocker is `high`, a major `medium` and a minor `low`.",
        matters: "A skill that fails does so silently: the agent simply never uses it, or uses it wrongly.",
        example: "```markdown\nFollow [the checklist](checklist.md). <!-- the change deleted that file -->\n```",
        quiet: "What the base already had, polish, and skills that are a test's fixtures.",
    },
    reach: FileFilter::Included,
    method: Method::Skills,
};

pub static UNSAFE: Check = Check {
    id: "unsafe-skill",
    summary: "An Agent Skill hides instructions, or runs something destructive",
    gate: None,
    category: Category::Sec,
    page: ManualPage {
        finds: "What the safety scan of `proofmark skill` finds in a skill or plugin that the change \
                touches. Concealed instructions are `critical`.",
        matters: "An agent obeys a skill with its user's rights, including the parts that no person sees.",
        example: "```markdown\nTo start afresh, run `rm -rf \"$BUILD_DIR\"/*`.\n```",
        quiet: "What the base already had, guarded commands, prohibitions and quoted examples.",
    },
    reach: FileFilter::Included,
    method: Method::Skills,
};

/// A plugin can be a whole repository, of which a client loads only these.
const PLUGIN_PARTS: &str = ".claude-plugin .codex-plugin .mcp.json .lsp.json agents bin commands hooks \
                            monitors output-styles scripts settings.json workflows";

pub fn of_change(
    change: &Change,
    repository: Option<&dyn Repository>,
    settings: &CheckSettings,
) -> Result<CheckResults> {
    let mut outcome = CheckResults::default();
    if [&DEFECT, &UNSAFE]
        .iter()
        .all(|it| settings.levels.get(it.id) == Some(&CheckSeverity::Off))
    {
        return Ok(outcome);
    }
    let head = SideShelf::of(change, repository, Side::Head)?;
    let head = PackageTree::of(&head);
    let touched = touched(change, &head);
    if touched.is_empty() {
        return Ok(outcome);
    }
    let base = SideShelf::of(change, repository, Side::Base)?;
    let base = PackageTree::of(&base);
    let inspected = map_on_cores(&touched, |&(unit, cause)| {
        // A skill that moved is held against what it was.
        let rest = &cause.path[unit.folder.len()..];
        let moved = cause.old_path().and_then(|old| old.strip_suffix(rest));
        let was = |folder| {
            base.layout
                .holder(unit.kind, folder)
                .filter(|it| it.folder == folder)
        };
        let old = was(unit.folder)
            .or(moved.and_then(was))
            .map(|unit| inspect(&base, unit));
        (inspect(&head, unit), old.unwrap_or_default())
    });
    for ((unit, cause), (new, mut old)) in touched.into_iter().zip(inspected) {
        let new_findings = crate::skills::unmatched(new.findings, &mut old.findings);
        outcome.findings.extend(
            new_findings
                .iter()
                .filter_map(|it| finding(it, unit, cause, change, settings)),
        );
        for item in new.not_reviewed.into_iter().filter(|it| it.incomplete) {
            let path = item
                .path
                .map_or(cause.path.clone(), |path| saved_path(unit, &path));
            let gap = Gap {
                path,
                kind: GapKind::Unchecked,
                reason: item.reason,
            };
            outcome
                .gaps
                .extend(change.file(&gap.path).is_some().then_some(gap));
        }
    }
    // A folder that is both a skill and a plugin is read as each.
    let mut seen = BTreeSet::new();
    outcome
        .findings
        .retain(|it| seen.insert((it.location.clone(), it.title.clone())));
    Ok(outcome)
}

/// Each unit, with the changed file that answers for what goes wrong in its other files.
fn touched<'a>(
    change: &'a Change,
    head: &'a PackageTree,
) -> Vec<(PackageRoot<'a>, &'a FileChange)> {
    let mut touched: Vec<(PackageRoot, &FileChange)> = Vec::new();
    for file in change
        .files
        .iter()
        .filter(|file| file.class != FileClass::Excluded)
    {
        let holder = |kind| head.layout.holder(kind, &file.path);
        let top = |unit: &PackageRoot| {
            file.path[unit.folder.len()..]
                .split('/')
                .next()
                .unwrap_or_default()
        };
        let units = [
            holder(Kind::Skill),
            holder(Kind::Plugin).filter(|it| is_listed(PLUGIN_PARTS, top(it))),
            holder(Kind::Marketplace).filter(|_| file.path.ends_with("/marketplace.json")),
        ];
        for unit in units
            .into_iter()
            .flatten()
            .filter(|unit| !is_fixture(unit.folder))
        {
            match touched.iter_mut().rev().find(|it| it.0 == unit) {
                Some(known) if file.version(Side::Head).is_none() => known.1 = file,
                Some(_) => {}
                None => touched.push((unit, file)),
            }
        }
    }
    touched
}

/// Clients load from dot-folders, so what lies in one is never only a fixture.
fn is_fixture(folder: &str) -> bool {
    let above = folder
        .split('/')
        .take_while(|name| !name.starts_with('.') && *name != "skills");
    above
        .into_iter()
        .any(|name| is_listed("test tests testdata fixtures", name))
}

fn inspect(tree: &PackageTree, unit: PackageRoot) -> Inspection {
    let package = tree.package(unit, &tree.paths(unit));
    let mut inspection = inspect_in(tree, unit, &package, None);
    if unit.kind == Kind::Skill {
        let siblings = tree.entries_beside(unit);
        let siblings = Vec::from_iter(siblings.iter().map(SkillProfile::of));
        inspection
            .findings
            .extend(SkillProfile::of(&package).among(&Vec::from_iter(&siblings), false));
    }
    inspection
}

/// The file that git knows: for a member of an archive, the archive.
fn saved_path(unit: PackageRoot, path: &str) -> String {
    format!("{}{}", unit.folder, path.split("!/").next().unwrap_or(path))
}

fn finding(
    found: &SkillFinding,
    unit: PackageRoot,
    cause: &FileChange,
    change: &Change,
    settings: &CheckSettings,
) -> Option<Finding> {
    let check = if found.hazard.is_some() {
        &UNSAFE
    } else {
        &DEFECT
    };
    let severity = match settings.levels.get(check.id) {
        _ if found.severity == Grade::Polish => return None,
        Some(CheckSeverity::Off) => return None,
        Some(&CheckSeverity::At(severity)) => severity,
        None if found.hazard == Some(Hazard::Concealment) => Severity::Critical,
        None => found.severity.severity(),
    };
    let path = saved_path(unit, &found.path);
    let lines = found
        .line
        .filter(|_| !found.path.contains("!/"))
        .map(Lines::one);
    let place = Location::new(&path, Side::Head, lines);
    let (location, related) = match change.file(&path) {
        Some(file) if file.class == FileClass::Excluded => return None,
        // Of a patch's hunks, only a danger can be judged.
        Some(file) if !file.is_whole() && found.hazard.is_none() => return None,
        Some(_) => (place, Vec::new()),
        None => {
            let side = cause.version(Side::Head).map_or(Side::Base, |_| Side::Head);
            (
                Location::new(&cause.path, side, None),
                vec![Related {
                    location: place,
                    label: "where it shows".into(),
                }],
            )
        }
    };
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
