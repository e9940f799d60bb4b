//! Groups a change's files by the stack that they belong to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::paths::{Role, is_ui, is_under, pair_key, stack};
use super::subject::Subject;
use crate::code::text::{file_name, folder_of};

/// One stack's source, with the tests, docs and settings that accompany it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    pub name: String,
    pub paths: Vec<String>,
}

/// A file and then its tests, which are never parted.
pub type Unit<'a> = Vec<&'a Subject<'a>>;

/// A domain while seats are planned.
#[derive(Clone)]
pub struct Group<'a> {
    pub name: String,
    /// In the order of their first files' paths.
    pub units: Vec<Unit<'a>>,
}

impl Group<'_> {
    pub fn to_domain(&self) -> Domain {
        Domain {
            name: self.name.clone(),
            paths: self.paths(),
        }
    }

    pub fn paths(&self) -> Vec<String> {
        let mut paths: Vec<String> = self
            .units
            .iter()
            .flatten()
            .map(|it| it.path().into())
            .collect();
        paths.sort();
        paths
    }

    pub fn changed_lines(&self) -> usize {
        self.units.iter().map(|unit| changed_lines(unit)).sum()
    }
}

pub fn changed_lines(unit: &[&Subject]) -> usize {
    unit.iter().map(|subject| subject.changed_lines).sum()
}

/// Every subject in exactly one group, the largest group first.
pub fn groups<'a>(subjects: &'a [Subject<'a>]) -> Vec<Group<'a>> {
    let is_script =
        |it: &&Subject| it.role == Role::Source && stack(it.path()) == Some("javascript");
    let is_server = |path| is_under("server backend", path) && !is_ui(path);
    let scripts = || subjects.iter().filter(is_script).map(Subject::path);
    let is_full_stack = scripts().any(is_server) && scripts().any(is_ui);
    let name_of = |subject: &Subject<'a>| match stack(subject.path())? {
        "javascript" if is_full_stack && is_server(subject.path()) => Some("backend"),
        "javascript" if is_full_stack => Some("frontend"),
        name => Some(name),
    };
    let mut by_name: BTreeMap<&str, Vec<Unit>> = BTreeMap::new();
    let mut others = vec![];
    for unit in units(subjects) {
        match name_of(unit[0]).filter(|_| unit[0].role == Role::Source) {
            Some(name) => by_name.entry(name).or_default().push(unit),
            None => others.push(unit),
        }
    }
    let mut groups: Vec<Group> = by_name
        .into_iter()
        .map(|(name, units)| Group {
            name: name.into(),
            units,
        })
        .collect();
    groups.sort_by_key(|group| Reverse(group.changed_lines()));
    if groups.is_empty() && !others.is_empty() {
        let all_are = |role| subjects.iter().all(|subject| subject.role == role);
        let names = [(Role::Docs, "docs"), (Role::Test, "tests")];
        let name = names
            .into_iter()
            .find(|&(role, _)| all_are(role))
            .map_or("project", |it| it.1);
        groups.push(Group {
            name: name.into(),
            units: vec![],
        });
    }
    for unit in others {
        let name = name_of(unit[0]);
        let own = groups
            .iter()
            .position(|group| Some(group.name.as_str()) == name);
        groups[own.unwrap_or(0)].units.push(unit);
    }
    for group in &mut groups {
        group.units.sort_by_key(|unit| unit[0].path());
    }
    groups
}

/// Gives each test to the source of its name: the one in a folder of the same name, if several.
fn units<'a>(subjects: &'a [Subject<'a>]) -> Vec<Unit<'a>> {
    let (tests, others): (Vec<_>, Vec<_>) = subjects.iter().partition(|it| it.role == Role::Test);
    let mut units: Vec<Unit> = others.into_iter().map(|subject| vec![subject]).collect();
    if tests.is_empty() {
        return units;
    }
    let keys = |subject: &Subject<'a>| {
        let (path, key) = (subject.path(), pair_key(subject.path()));
        let parent = file_name(folder_of(path));
        [
            (stack(path), Some(parent)),
            (stack(path), None),
            (None, None),
        ]
        .map(|it| (key.clone(), it))
    };
    let mut sources = BTreeMap::new();
    for (at, unit) in units
        .iter()
        .enumerate()
        .filter(|(_, unit)| unit[0].role == Role::Source)
    {
        for key in keys(unit[0]) {
            sources.entry(key).or_insert(at);
        }
    }
    for test in tests {
        match keys(test).iter().find_map(|key| sources.get(key)) {
            Some(&at) => units[at].push(test),
            None => units.push(vec![test]),
        }
    }
    units
}
