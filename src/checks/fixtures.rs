//! Runs the files under `tests/fixtures/checks/<check id>/` as new product code.
//!
//! A line where a finding starts carries `expect: gate`, or `expect:` and a severity.

use std::fs;
use std::path::Path;

use super::catalogue::catalogue;
use super::engine::{CheckResults, CheckSettings, run};
use crate::code::change::{Change, FileChange, InMemory, Version};
use crate::code::syntax::Language;
use crate::code::text::Text;

/// Checks a change of files given as path, old text and new text.
pub fn outcome_of(files: &[(&str, &str, &str)], settings: &CheckSettings) -> CheckResults {
    let files = files
        .iter()
        .map(|&(path, old, new)| FileChange::for_test(path, old, new));
    run(
        &Change {
            files: files.collect(),
        },
        None,
        settings,
    )
}

/// Checks the change between two trees, each given as paths and texts. A file that keeps its text
/// under another path is renamed.
pub fn outcome_between(base: &[(&str, &str)], head: &[(&str, &str)]) -> CheckResults {
    let version = |&(path, text): &(&str, &str)| Version::text_file(path, Text::new(text));
    let is_gone = |old: &&(&str, &str)| head.iter().all(|new| new.0 != old.0);
    let mut gone: Vec<_> = base.iter().filter(is_gone).collect();
    let mut files = Vec::new();
    for new in head.iter().filter(|new| !base.contains(new)) {
        let moved = || Some(gone.remove(gone.iter().position(|old| old.1 == new.1)?));
        let old = base.iter().find(|old| old.0 == new.0).or_else(moved);
        files.extend(FileChange::between(old.map(version), Some(version(new))));
    }
    files.extend(
        gone.into_iter()
            .filter_map(|old| FileChange::between(Some(version(old)), None)),
    );
    files.sort_by(|one, other| one.path.cmp(&other.path));
    run(
        &Change { files },
        Some(&InMemory::new(head.iter().copied())),
        &CheckSettings::default(),
    )
}

pub fn first_lines(outcome: &CheckResults) -> Vec<u32> {
    outcome
        .findings
        .iter()
        .map(|finding| finding.location.lines().unwrap().first)
        .collect()
}

/// The line of each finding in a change of one file.
pub fn lines_found(path: &str, old: &str, new: &str) -> Vec<u32> {
    first_lines(&outcome_of(&[(path, old, new)], &CheckSettings::default()))
}

#[test]
fn fixtures_fire_where_they_say_and_nowhere_else() {
    let mut wrong = Vec::new();
    for check in catalogue() {
        let Some(languages) = check.languages() else {
            continue;
        };
        let mut missing = languages.to_vec();
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/checks");
        for entry in fs::read_dir(folder.join(check.id))
            .unwrap()
            .map(Result::unwrap)
        {
            let name = entry.file_name().into_string().unwrap();
            let text = Text::decode(fs::read(entry.path()).unwrap());
            let folder = if check.id.ends_with("-test") {
                "tests/"
            } else {
                ""
            };
            let mut outcome = outcome_of(
                &[(&format!("{folder}{name}"), "", text.as_str())],
                &CheckSettings::default(),
            );
            outcome
                .findings
                .retain(|it| it.source.to_string() == format!("check:{}", check.id));
            let expected = text.lines().filter_map(|(number, line)| {
                Some((number, line.split_once("expect: ")?.1.split(' ').next()?))
            });
            let expected: Vec<_> = expected.collect();
            let levels = outcome
                .findings
                .iter()
                .map(|it| it.gate.map_or(it.severity.name(), |_| "gate"));
            let found: Vec<_> = first_lines(&outcome).into_iter().zip(levels).collect();
            for (fault, these, those) in
                [("missed", &expected, &found), ("extra", &found, &expected)]
            {
                let faults = these.iter().filter(|it| !those.contains(it));
                wrong.extend(faults.map(|(line, level)| format!("{name}:{line} {fault} {level}")));
            }
            let has_stray_gap = !outcome.gaps.is_empty() && check.id != "syntax-error";
            if found.len() != expected.len() || expected.is_empty() || has_stray_gap {
                wrong.push(format!(
                    "{name}: {} findings, gaps {:?}",
                    found.len(),
                    outcome.gaps
                ));
            }
            missing.retain(|&language| Some(language) != Language::detect(&name, &text));
        }
        wrong.extend(
            missing
                .iter()
                .map(|it| format!("{} has no fixture for {it:?}", check.id)),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
