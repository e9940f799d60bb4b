//! A source file that the change grows past the length that a reader can hold.

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Message, Method, ParsedSource};
use crate::code::change::{Lines, Side, is_source_path};
use crate::code::finding::{Category, Severity};
use crate::code::text::Text;

pub static CHECK: Check = Check {
    id: "long-file",
    summary: "A source file that the change grows past 1,000 lines",
    gate: None,
    category: Category::Debt,
    page: ManualPage {
        finds: "An authored source file that had at most 1,000 lines and now has more: `medium` if \
                the change adds 100 or more to an existing file, and otherwise `low`. A marker on \
                the file's first line also counts.",
        matters: "A file of that length seldom does one job, and it is cheapest to split while the \
                  new part is still fresh.",
        example: "A change adds a 300-line exporter to `report.py`, which had 850 lines. Give the \
                  exporter a module of its own.",
        quiet: "Files that were already past the limit, even if renamed; tests, and files that only \
                their inline tests take past it; tables of data and SQL; and files that are named \
                and read whole.",
    },
    reach: FileFilter::ProductCode,
    method: Method::Text(scan),
};

const LIMIT: u32 = 1000;
const MATERIAL_GROWTH: u32 = 100;

fn scan(source: &ParsedSource) -> Vec<Hit> {
    Vec::from_iter(crossing(source))
}

fn crossing(source: &ParsedSource) -> Option<Hit> {
    let before = match source.file.version(Side::Base) {
        Some(version) => version.text()?.line_count(),
        None => 0,
    };
    let now = source.text.line_count();
    let crosses = before <= LIMIT && now > LIMIT && source.text.is_whole();
    let is_code = || is_source_path(source.path) && !source.path.ends_with(".sql");
    if !crosses || !is_code() || is_table(source.text) {
        return None;
    }
    (1..=now)
        .filter(|&line| !source.is_test(line))
        .nth(LIMIT as usize)?;
    let (severity, title) = match now - before {
        _ if before == 0 => (Severity::Low, format!("New file has {now} lines")),
        growth => (
            if growth < MATERIAL_GROWTH {
                Severity::Low
            } else {
                Severity::Medium
            },
            format!("File grows from {before} to {now} lines"),
        ),
    };
    let message = Message {
        title,
        impact: "Past 1,000 lines a file is hard to read, review and change safely.",
        fix: "Move a part that stands on its own into a file of its own.",
    };
    let largest = source
        .changed_runs()
        .max_by_key(|run| run.last - run.first)?;
    Some(Hit {
        start: 1,
        ..Hit::in_text(Lines::one(largest.first), source.path, severity, message)
    })
}

/// Whether most lines start with a literal, or give one to a name in a list.
fn is_table(text: &Text) -> bool {
    let is_literal = |code: &str| {
        let code = code.trim_start_matches([' ', '\t', '{', '[', '(', '-']);
        code.starts_with(|first: char| first.is_ascii_digit() || first == '"' || first == '\'')
    };
    let is_row = |line: &str| {
        let value = line
            .strip_suffix(',')
            .and_then(|entry| entry.split_once([':', '=']));
        is_literal(line) || value.is_some_and(|(_, value)| is_literal(value))
    };
    let lines = || {
        text.as_str()
            .lines()
            .filter(|line| line.contains(char::is_alphanumeric))
    };
    lines().filter(|line| is_row(line)).count() * 2 > lines().count()
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::checks::engine::CheckSettings;
    use crate::checks::fixtures::outcome_of;

    fn code(lines: u32) -> String {
        (0..lines)
            .map(|number| format!("step({number})\n"))
            .collect()
    }

    fn found(path: &str, old: &str, new: &str) -> Vec<Severity> {
        let findings = outcome_of(&[(path, old, new)], &CheckSettings::default()).findings;
        findings.iter().map(|it| it.severity).collect()
    }

    #[test]
    fn the_severity_follows_the_growth() {
        assert_eq!(found("a.py", &code(901), &code(1001)), [Severity::Medium]);
        assert_eq!(found("a.py", &code(1000), &code(1099)), [Severity::Low]);
        assert_eq!(found("a.kt", "", &code(3000)), [Severity::Low]);
    }

    #[test]
    fn only_code_that_crosses_the_limit_counts() {
        assert_eq!(found("a.py", &code(10), &code(1000)), []);
        assert_eq!(found("a.py", &code(1001), &code(2000)), []);
        for path in ["tests/a.py", "a.json", "a.md", "dump.sql"] {
            assert_eq!(found(path, "", &code(1500)), [], "{path}");
        }
        let table = format!("ROWS = [\n{}]\n", "    (1, 'a'),\n".repeat(1500));
        assert_eq!(found("a.py", "", &table), []);
        let tests = format!(
            "#[cfg(test)]\nmod tests {{\n{}}}\n",
            "fn a() {}\n".repeat(1500)
        );
        assert_eq!(found("a.rs", "", &tests), []);
        let marked = format!("# proofmark: ignore[long-file] one grammar\n{}", code(1500));
        assert_eq!(found("a.py", "step(0)\n", &marked), []);
    }
}
