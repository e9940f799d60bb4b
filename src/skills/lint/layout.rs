//! D1: whether an agent finds its way through the support files.

use std::collections::BTreeSet;

use super::path_finder::linked_path;
use crate::code::markdown::LinkKind;
use crate::code::text::{counted, file_name, folder_of, some_of};
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::MarkdownPage;
use crate::skills::text::code_list;

const MAX_LINES_WITHOUT_CONTENTS: u32 = 100;
/// How far down a contents list may start.
const OPENING_LINES: u32 = 40;
const CONTENTS_TITLES: [&str; 6] = [
    "contents",
    "toc",
    "index",
    "in this file",
    "in this document",
    "sections",
];
/// This many links within the page make a contents list, even with no title.
const MIN_CONTENTS_LINKS: usize = 3;

/// Reports pages that `SKILL.md` leads to only by way of another, and long ones with no contents
/// list.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let Some(main) = MarkdownPage::main(context.package) else {
        return;
    };
    let (direct, indirect): (Vec<_>, Vec<_>) =
        MarkdownPage::supporting(context.package).partition(|page| leads_to(main, &page.file.path));
    if let Some(finding) = nested_references(main, &direct, &indirect) {
        inspection.findings.push(finding);
    }
    if let Some(finding) = missing_contents(&direct) {
        inspection.findings.push(finding);
    }
}

/// Whether the main page names a file, or names its folder as a whole.
fn leads_to(main: MarkdownPage, path: &str) -> bool {
    let body = main.body();
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    if body.contains(name) || body.contains(&format!("`{stem}`")) {
        return true;
    }
    let folder = file_name(folder_of(path));
    if folder.is_empty() {
        return false;
    }
    body.match_indices(&format!("{folder}/"))
        .any(|(start, found)| !body[start + found.len()..].starts_with(char::is_alphanumeric))
}

/// Finds links from the pages that `main` leads to, to those that it does not. Both are sorted by
/// path.
fn nested_references(
    main: MarkdownPage,
    direct: &[MarkdownPage],
    indirect: &[MarkdownPage],
) -> Option<SkillFinding> {
    if indirect.is_empty() {
        return None;
    }
    let mut first_link = None;
    let mut nested = BTreeSet::new();
    for page in direct {
        for link in &page.markdown.links {
            if link.kind == LinkKind::Link
                && let Some(path) = linked_path(page.file, &link.target)
                && indirect
                    .binary_search_by(|other| other.file.path.cmp(&path))
                    .is_ok()
            {
                first_link.get_or_insert(page.location(link.range.start));
                nested.insert(format!("`{path}`"));
            }
        }
    }
    let location = first_link?;
    let nested: Vec<String> = nested.into_iter().collect();
    let rule = (dimension::LOADING, "nested reference");
    let issue = format!(
        "Only another support file leads to {}, and an agent often skims a file so far down",
        some_of(&nested)
    );
    let fix = format!("Link to each from `{}`", main.file.path);
    Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix))
}

fn missing_contents(pages: &[MarkdownPage]) -> Option<SkillFinding> {
    let paths: Vec<&str> = pages
        .iter()
        .filter(|page| page.text.line_count() > MAX_LINES_WITHOUT_CONTENTS && !has_contents(**page))
        .map(|page| page.file.path.as_str())
        .collect();
    let location = (*paths.first()?, Some(1));
    let rule = (dimension::LOADING, "no contents list");
    let issue = format!(
        "{} over {MAX_LINES_WITHOUT_CONTENTS} lines, with no contents list for an agent that \
         reads only the top: {}",
        counted(paths.len(), "reference"),
        code_list(&paths)
    );
    let fix = "Open each with its headings";
    Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix))
}

fn has_contents(page: MarkdownPage) -> bool {
    let inner_links = page.markdown.links.iter().filter(|link| {
        link.target.starts_with('#') && page.text.line_at(link.range.start) <= OPENING_LINES
    });
    (1..=OPENING_LINES).any(|line| is_contents_title(page.text.line(line)))
        || inner_links.count() >= MIN_CONTENTS_LINKS
}

fn is_contents_title(line: &str) -> bool {
    let line = line.trim_start_matches(['#', '*', '>', ' ']).to_lowercase();
    let line = line.strip_prefix("table of ").unwrap_or(&line);
    CONTENTS_TITLES
        .iter()
        .filter_map(|title| line.strip_prefix(title))
        .any(|rest| rest.is_empty() || rest.starts_with([':', '*', ' ']))
}
