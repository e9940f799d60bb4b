//! Helpers for the tests of checks, and the test that runs the fixtures.
//!
//! The fixtures are the files under `tests/fixtures/checks/<check id>/`. Each is checked as a new
//! file. A line where a finding starts carries `expect: gate`, or `expect:` and a severity.

use std::fs;
use std::path::Path;

use super::catalogue::catalogue;
use super::engine::{Check, CheckResults, CheckSettings};
use super::run::run;
use crate::code::change::{Change, FileChange, InMemory, Version};
use crate::code::finding::Source;
use crate::code::syntax::Language;
use crate::code::text::Text;

/// Checks a change of files given as path, old text and new text.
pub fn outcome_of(files: &[(&str, &str, &str)], settings: &CheckSettings) -> CheckResults {
    let files = files
        .iter()
        .map(|&(path, old, new)| FileChange::for_test(path, old, new))
        .collect();
    run(&Change { files }, None, settings)
}

/// Checks the change between two trees, each given as paths and texts. A file that keeps its text
/// under another path is renamed.
pub fn outcome_between(base: &[(&str, &str)], head: &[(&str, &str)]) -> CheckResults {
    let version = |(path, text): (&str, &str)| Version::text_file(path, Text::new(text));
    let mut removed = base.to_vec();
    removed.retain(|(old_path, _)| head.iter().all(|(path, _)| path != old_path));

    let mut files = Vec::new();
    for &(path, text) in head.iter().filter(|file| !base.contains(file)) {
        let mut old = base.iter().copied().find(|&(old_path, _)| old_path == path);
        if old.is_none()
            && let Some(index) = removed.iter().position(|&(_, old_text)| old_text == text)
        {
            old = Some(removed.remove(index));
        }
        files.push(FileChange::between(old.map(version), Some(version((path, text)))).unwrap());
    }
    for old in removed {
        files.push(FileChange::between(Some(version(old)), None).unwrap());
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    let repository = InMemory::new(head.iter().copied());
    run(
        &Change { files },
        Some(&repository),
        &CheckSettings::default(),
    )
}

/// The first line of each finding.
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

/// Each way in which `check` differs from what the fixture called `name` expects.
fn mismatches(check: &Check, name: &str, text: &Text) -> Vec<String> {
    let path = if check.id.ends_with("-test") {
        format!("tests/{name}")
    } else {
        name.to_owned()
    };
    let mut outcome = outcome_of(&[(&path, "", text.as_str())], &CheckSettings::default());
    let source = Source::Check(check.id.to_owned());
    outcome.findings.retain(|finding| finding.source == source);

    let expected: Vec<(u32, &str)> = text
        .lines()
        .filter_map(|(number, line)| {
            Some((number, line.split_once("expect: ")?.1.split(' ').next()?))
        })
        .collect();
    let levels = outcome.findings.iter().map(|finding| match finding.gate {
        Some(_) => "gate",
        None => finding.severity.name(),
    });
    let found: Vec<(u32, &str)> = first_lines(&outcome).into_iter().zip(levels).collect();

    let mut mismatches = Vec::new();
    for (line, level) in expected.iter().filter(|entry| !found.contains(entry)) {
        mismatches.push(format!("{name}:{line} missed {level}"));
    }
    for (line, level) in found.iter().filter(|entry| !expected.contains(entry)) {
        mismatches.push(format!("{name}:{line} extra {level}"));
    }
    let has_stray_gap = !outcome.gaps.is_empty() && check.id != "syntax-error";
    if found.len() != expected.len() || expected.is_empty() || has_stray_gap {
        mismatches.push(format!(
            "{name}: {} findings, gaps {:?}",
            found.len(),
            outcome.gaps
        ));
    }
    mismatches
}

#[test]
fn fixtures_fire_where_they_say_and_nowhere_else() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/checks");
    let mut wrong = Vec::new();
    for check in catalogue() {
        let Some(languages) = check.languages() else {
            continue;
        };
        let mut untested = languages.to_vec();
        for entry in fs::read_dir(fixtures.join(check.id)).unwrap() {
            let entry = entry.unwrap();
            let name = entry.file_name().into_string().unwrap();
            let text = Text::decode(fs::read(entry.path()).unwrap());
            wrong.extend(mismatches(check, &name, &text));
            untested.retain(|&language| Some(language) != Language::detect(&name, &text));
        }
        for language in untested {
            wrong.push(format!("{} has no fixture for {language:?}", check.id));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
