//! Writes `docs/reference/checks.md` from the catalogue, and tests that the committed page is
//! current.

use super::catalogue::catalogue;
use super::engine::Check;
use crate::code::markdown::{Fences, Fencing};
use crate::code::syntax::Language;

const INTRODUCTION: &str = include_str!("manual.md");

/// The introduction with its tables filled in, and then each check's own page.
fn page() -> String {
    let introduction = INTRODUCTION
        .replace("{summaries}", &summary_table())
        .replace("{languages}", &language_table());
    let pages: Vec<String> = catalogue()
        .iter()
        .map(|check| demoted(&check.manual()))
        .collect();
    format!("{introduction}\n{}", pages.join("\n"))
}

fn summary_table() -> String {
    let mut table = "| Check | Finds | Hard gate |\n|---|---|---|".to_owned();
    for Check {
        id, summary, gate, ..
    } in catalogue()
    {
        let gate = gate.map_or(String::new(), |gate| gate.to_string());
        table += &format!("\n| [{id}](#{id}) | {summary} | {gate} |");
    }
    table
}

fn language_table() -> String {
    let mut names: Vec<&str> = Language::ALL
        .iter()
        .map(|language| language.spec().name)
        .collect();
    names.push("Other");
    let alignments = ":-:|".repeat(names.len());
    let mut table = format!("| Check | {} |\n|---|{alignments}", names.join(" | "));
    for check in catalogue() {
        let mut cells: Vec<&str> = Language::ALL
            .iter()
            .map(|language| tick(check.languages().is_none_or(|read| read.contains(language))))
            .collect();
        cells.push(tick(check.languages().is_none()));
        table += &format!("\n| {} | {} |", check.id, cells.join(" | "));
    }
    table
}

fn tick(is_read: bool) -> &'static str {
    if is_read { "✓" } else { "" }
}

/// The page with its headings one level down. In fenced code, `#` starts a comment.
fn demoted(page: &str) -> String {
    let fences = Fences::new(page);
    let mut demoted = String::new();
    for (number, line) in (1..).zip(page.lines()) {
        if line.starts_with('#') && fences.at(number) == Fencing::Outside {
            demoted.push('#');
        }
        demoted.push_str(line);
        demoted.push('\n');
    }
    demoted
}

#[test]
fn the_committed_page_is_current() {
    crate::testing::assert_page_is_current("docs/reference/checks.md", &page());
}

#[test]
fn only_headings_are_demoted() {
    assert_eq!(
        demoted("# a\n```\n# b\n```\n## c\n"),
        "## a\n```\n# b\n```\n### c\n"
    );
}
