//! Finds a source file that the change grows past the length that a reader can hold.

use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::change::{Lines, Side, is_source_path};
use crate::code::finding::{Category, Severity};
use crate::code::text::Text;

/// The `long-file` check.
pub static CHECK: Check = Check {
    id: "long-file",
    summary: "A source file that the change grows past 1,000 lines",
    gate: None,
    category: Category::Debt,
    page: ManualPage {
        finds: "An authored source file that had at most 1,000 lines and now has more: `medium` if \
                it is an existing file that had at most 800, and otherwise `low`. A marker on \
                the file's first line also counts.",
        matters: "A file of that length seldom does one job, and it is cheapest to split while the \
                  new part is still fresh.",
        example: "A change adds a 600-line exporter to `report.py`, which had 450 lines. Give the \
                  exporter a module of its own.",
        quiet: "Files that were already past the limit, even if renamed; tests, and files that only \
                their inline tests take past it; tables of data and SQL; and files that are named \
                and read whole.",
    },
    files: FileFilter::ProductCode,
    method: Method::Text(scan),
};

const MAX_LINES: u32 = 1000;
/// A file of more lines than this was long already, so the change that tips it over is not to blame.
const NEARLY_LONG: u32 = 800;

fn scan(source: &ParsedSource) -> Vec<Hit> {
    hit_if_grown_too_long(source).into_iter().collect()
}

fn hit_if_grown_too_long(source: &ParsedSource) -> Option<Hit> {
    let before = match source.file.version(Side::Base) {
        Some(version) => version.text()?.line_count(),
        None => 0,
    };
    let after = source.text.line_count();
    if before > MAX_LINES || after <= MAX_LINES || !source.text.is_whole() {
        return None;
    }
    if !is_source_path(source.path) || source.path.ends_with(".sql") || is_table(source.text) {
        return None;
    }
    let product_lines = (1..=after).filter(|&line| !source.is_test(line)).count();
    if product_lines <= MAX_LINES as usize {
        return None;
    }

    let is_new = before == 0;
    let severity = if is_new || before > NEARLY_LONG {
        Severity::Low
    } else {
        Severity::Medium
    };
    let message = HitMessage {
        title: if is_new {
            format!("New file has {after} lines")
        } else {
            format!("File grows from {before} to {after} lines")
        },
        impact: "Past 1,000 lines a file is hard to read, review and change safely.",
        fix: "Move a part that stands on its own into a file of its own.",
    };
    let largest_addition = source
        .changed_runs()
        .max_by_key(|run| run.last - run.first)?;
    let lines = Lines::one(largest_addition.first);
    Some(Hit {
        statement_start: 1,
        ..Hit::in_text(lines, source.path, severity, message)
    })
}

/// Whether most of the file's lines are rows of data.
fn is_table(text: &Text) -> bool {
    let lines = text
        .as_str()
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric));
    let rows = lines.clone().filter(|line| is_data_row(line));
    rows.count() * 2 > lines.count()
}

/// Whether a line starts with a literal, or is an entry of a list that gives a literal to a name.
fn is_data_row(line: &str) -> bool {
    let entry = line
        .strip_suffix(',')
        .and_then(|entry| entry.split_once([':', '=']));
    starts_with_literal(line) || entry.is_some_and(|(_, value)| starts_with_literal(value))
}

fn starts_with_literal(code: &str) -> bool {
    code.trim_start_matches([' ', '\t', '{', '[', '(', '-'])
        .starts_with(|first: char| first.is_ascii_digit() || first == '"' || first == '\'')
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
        assert_eq!(found("a.py", &code(800), &code(1001)), [Severity::Medium]);
        assert_eq!(found("a.py", &code(801), &code(1400)), [Severity::Low]);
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
