//! Finds the markers that git leaves round a merge conflict.

use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::change::{Lines, is_source_path};
use crate::code::finding::{Category, Severity};
use crate::code::syntax::{Role, is_test_path};
use crate::code::text::{FIXTURE_FOLDERS, WordList, file_name};

/// The `conflict-marker` check.
pub static CHECK: Check = Check {
    id: "conflict-marker",
    summary: "A merge conflict that was committed unresolved",
    gate: None,
    category: Category::Bug,
    page: ManualPage {
        finds: "Each block between git's conflict markers, in any text file, and an opening or \
                closing marker left on its own outside documentation.",
        matters: "The file no longer compiles or loads, or it ships both sides of a merge.",
        example: "```text\n<<<<<<< HEAD\nretries = 3\n=======\nretries = 5\n>>>>>>> topic\n```",
        quiet: "Underlined headings, examples in fenced documentation or in a string, patch \
                files, snapshots, and test data.",
    },
    files: FileFilter::Included,
    method: Method::Text(scan),
};

const OPENING: &str = "<<<<<<<";
const CLOSING: &str = ">>>>>>>";

/// Files that record other text as it was.
const RECORDINGS: WordList = WordList("*.patch *.diff *.rej *.snap *.golden");
const SNAPSHOT_FOLDERS: WordList = WordList("snapshots");

fn scan(source: &ParsedSource) -> Vec<Hit> {
    let changes_a_marker = source
        .changed_runs()
        .flat_map(|run| source.text.slice(run).lines())
        .any(|line| is_marker(line, OPENING) || is_marker(line, CLOSING));
    if !changes_a_marker || is_data(source.path) {
        return Vec::new();
    }
    let is_changed = |line| source.changes(Lines::one(line));
    let is_in_string = |line| source.role_at(line, 0) == Some(Role::String);
    conflicts(source)
        .into_iter()
        .filter(|lines| is_changed(lines.first) || is_changed(lines.last))
        .filter(|lines| !(is_in_string(lines.first) && is_in_string(lines.last)))
        .map(|lines| hit(source, lines))
        .collect()
}

fn hit(source: &ParsedSource, lines: Lines) -> Hit {
    let message = HitMessage {
        title: "Unresolved merge conflict".to_owned(),
        impact: "The file holds git's conflict markers, so it is broken or says two things.",
        fix: "Keep the right side, or combine the two, and delete the marker lines.",
    };
    Hit::in_text(lines, source.text.slice(lines), Severity::High, message)
}

/// Each block from its opening to its closing marker and, outside prose, each marker left alone.
fn conflicts(source: &ParsedSource) -> Vec<Lines> {
    let fences = source.fences();
    let mut found = Vec::new();
    let mut open = None;
    for (number, line) in source.text.lines() {
        // A side of a conflict may open a fence, which then hides no marker.
        if open.is_none() && source.is_fenced(&fences, number) {
            continue;
        }
        if is_marker(line, OPENING) {
            if let Some(never_closed) = open {
                found.push(Lines::one(never_closed));
            }
            open = Some(number);
        } else if is_marker(line, CLOSING) {
            found.push(Lines::new(open.take().unwrap_or(number), number));
        }
    }
    if let Some(never_closed) = open {
        found.push(Lines::one(never_closed));
    }

    let is_prose = source.is_prose();
    found.retain(|&lines| {
        let text = source.text.slice(lines);
        if lines.first < lines.last {
            !is_prose || text.contains("\n=======")
        } else {
            let has_label = text.trim_end().len() > OPENING.len();
            !is_prose && has_label
        }
    });
    found
}

/// Whether `line` is `marker`, alone or with a label such as a branch's name.
fn is_marker(line: &str, marker: &str) -> bool {
    line.strip_prefix(marker)
        .is_some_and(|label| label.is_empty() || label.starts_with(' '))
}

/// Whether the file may hold conflict markers on purpose.
fn is_data(path: &str) -> bool {
    let is_about_merging = WordList("*conflict*").has_any_case(path) && is_test_path(path);
    RECORDINGS.has_any_case(file_name(path))
        || FIXTURE_FOLDERS.has_folder_of(path)
        || SNAPSHOT_FOLDERS.has_folder_of(path)
        || (is_about_merging && !is_source_path(path))
}

#[cfg(test)]
mod tests {
    use crate::checks::fixtures::lines_found;

    fn conflict() -> String {
        format!(
            "{} HEAD\na = 1\n{}\na = 2\n{} topic\n",
            "<".repeat(7),
            "=".repeat(7),
            ">".repeat(7)
        )
    }

    #[test]
    fn each_block_is_one_finding() {
        let twice = conflict().repeat(2);
        for path in [
            "a.py",
            "a.rs",
            "a.ts",
            "README.md",
            "Cargo.lock",
            "tests/a.go",
            "a.txt",
        ] {
            assert_eq!(lines_found(path, "x\n", &twice), [1, 6], "{path}");
        }
    }

    #[test]
    fn a_lone_marker_counts_outside_prose() {
        let lone = format!("a = 1\n{} topic\n", ">".repeat(7));
        assert_eq!(lines_found("a.py", "", &lone), [2]);
        assert!(lines_found("a.md", "", &lone).is_empty());
    }

    #[test]
    fn a_nested_or_unclosed_fence_neither_hides_nor_makes_a_conflict() {
        let block = conflict();
        assert_eq!(
            lines_found("a.md", "", &format!("````\n```\n````\n{block}")),
            [4]
        );
        assert_eq!(lines_found("a.md", "", &format!("```\n{block}")), [2]);
        assert!(lines_found("a.md", "", &format!("````\n```\n{block}```\n````\n")).is_empty());
    }

    #[test]
    fn examples_and_old_conflicts_stay_quiet() {
        let block = conflict();
        assert!(lines_found("a.rst", "", "Heading\n=======\n").is_empty());
        assert_eq!(
            lines_found("a.md", "", &format!("```\n{block}```\n{block}")),
            [8]
        );
        assert!(lines_found("a.py", "", &format!("s = '''\n{block}'''\n")).is_empty());
        assert!(lines_found("a.patch", "", &block).is_empty());
        assert!(lines_found("a.py", &block, &format!("{block}b = 1\n")).is_empty());
    }
}
