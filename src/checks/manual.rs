//! Writes `docs/reference/checks.md` from the catalogue, and holds the committed page to it.

use super::catalogue::catalogue;
use super::engine::Check;
use crate::code::syntax::Language;

const INTRODUCTION: &str = include_str!("manual.md");

fn page() -> String {
    let pages: Vec<String> = catalogue()
        .iter()
        .map(|check| demoted(&check.manual()))
        .collect();
    let text = INTRODUCTION
        .replace("{summaries}", &summaries())
        .replace("{languages}", &matrix());
    format!("{text}\n{}", pages.join("\n"))
}

fn summaries() -> String {
    let row = |check: &&Check| {
        let gate = check.gate.map_or(String::new(), |gate| format!("{gate:?}"));
        format!("| [{0}](#{0}) | {1} | {gate} |", check.id, check.summary)
    };
    let rows: Vec<String> = catalogue().iter().map(row).collect();
    format!(
        "| Check | Finds | Hard gate |\n|---|---|---|\n{}",
        rows.join("\n")
    )
}

fn matrix() -> String {
    let row = |check: &&Check| {
        let reads = |language: Option<&Language>| {
            check
                .languages()
                .is_none_or(|languages| language.is_some_and(|it| languages.contains(it)))
        };
        let columns = Language::ALL.iter().map(Some).chain([None]);
        let cells: Vec<&str> = columns.map(|it| if reads(it) { "✓" } else { "" }).collect();
        format!("| {} | {} |", check.id, cells.join(" | "))
    };
    let names: Vec<&str> = Language::ALL.iter().map(|it| it.spec().name).collect();
    let rows: Vec<String> = catalogue().iter().map(row).collect();
    let rule = ":-:|".repeat(names.len() + 1);
    format!(
        "| Check | {} | Other |\n|---|{rule}\n{}",
        names.join(" | "),
        rows.join("\n")
    )
}

/// The page with its headings one level down. In fenced code, `#` starts a comment.
fn demoted(manual: &str) -> String {
    let mut in_code = false;
    let demote = |line: &str| {
        in_code ^= line.starts_with("```");
        format!(
            "{}{line}\n",
            if !in_code && line.starts_with('#') {
                "#"
            } else {
                ""
            }
        )
    };
    manual.lines().map(demote).collect()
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
