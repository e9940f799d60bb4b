//! The markers that git leaves round a merge conflict.

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Message, Method, ParsedSource};
use crate::code::change::{Lines, is_source_path};
use crate::code::finding::{Category, Severity};
use crate::code::syntax::{Role, is_test_path};
use crate::code::text::{WordList, file_name};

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
    reach: FileFilter::Included,
    method: Method::Text(scan),
};

/// Files that record other text as it was.
const RECORDINGS: WordList = WordList("*.patch *.diff *.rej *.snap *.golden");
const DATA_FOLDERS: WordList = WordList("testdata test_data fixtures __fixtures__ snapshots");

fn scan(source: &ParsedSource) -> Vec<Hit> {
    let is_edge = |line: &str| is_marker(line, "<<<<<<<") || is_marker(line, ">>>>>>>");
    let mut changed = source
        .changed_runs()
        .flat_map(|run| source.text.slice(run).lines());
    if !changed.any(is_edge) || is_data(source.path) {
        return Vec::new();
    }
    let is_new = |lines: &Lines| {
        [lines.first, lines.last]
            .iter()
            .any(|&it| source.changes(Lines::one(it)))
    };
    let in_string = |line| source.role_at(line, 0) == Some(Role::String);
    let is_real = |lines: &Lines| !(in_string(lines.first) && in_string(lines.last));
    let hit = |lines: Lines| {
        let message = Message {
            title: "Unresolved merge conflict".to_owned(),
            impact: "The file holds git's conflict markers, so it is broken or says two things.",
            fix: "Keep the right side, or combine the two, and delete the marker lines.",
        };
        Hit::in_text(lines, source.text.slice(lines), Severity::High, message)
    };
    conflicts(source)
        .into_iter()
        .filter(is_new)
        .filter(is_real)
        .map(hit)
        .collect()
}

/// Each block from its opening to its closing marker and, outside prose, each marker left alone.
fn conflicts(source: &ParsedSource) -> Vec<Lines> {
    let is_prose = source.is_prose();
    let fences = source.fences();
    let mut found = Vec::new();
    let mut open = None;
    for (number, line) in source.text.lines() {
        // A side of a conflict may open a fence, which then hides no marker.
        if open.is_none() && source.is_fenced(&fences, number) {
            continue;
        }
        if is_marker(line, "<<<<<<<") {
            found.extend(open.replace(number).map(Lines::one));
        } else if is_marker(line, ">>>>>>>") {
            found.push(Lines::new(open.take().unwrap_or(number), number));
        }
    }
    found.extend(open.map(Lines::one));
    found.retain(|&lines| match source.text.slice(lines) {
        block if lines.first < lines.last => !is_prose || block.contains("\n======="),
        lone => !is_prose && lone.trim_end().len() > 7,
    });
    found
}

fn is_marker(line: &str, mark: &str) -> bool {
    line.strip_prefix(mark)
        .is_some_and(|label| label.is_empty() || label.starts_with(' '))
}

fn is_data(path: &str) -> bool {
    let is_about_merging = WordList("*conflict*").has_any_case(path) && is_test_path(path);
    RECORDINGS.has_any_case(file_name(path))
        || DATA_FOLDERS.has_folder_of(path)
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
