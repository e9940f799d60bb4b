//! D1: whether an agent finds its way through the support files.

use crate::code::markdown::LinkKind;
use crate::code::text::{counted, some_of};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::lint::references::linked_path;
use crate::skills::package::Package;
use crate::skills::page::Page;
use crate::skills::subject::{Inspection, Subject};

const MAX_LINES_WITHOUT_CONTENTS: u32 = 100;
/// How far down a contents list may start.
const OPENING_LINES: u32 = 40;

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let Some(main) = Page::main(package) else {
        return;
    };
    let (direct, other): (Vec<_>, Vec<_>) =
        Page::supporting(package).partition(|page| leads_to(main, &page.file.path));
    out.findings.extend(nested(package, &direct, &other));
    out.findings.extend(without_contents(&direct));
}

/// By its name, or by its folder alone.
fn leads_to(main: Page, path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (body, stem) = (main.body(), name.rsplit_once('.').map_or(name, |it| it.0));
    let folder = format!("{}/", folder.rsplit('/').next().unwrap_or(folder));
    let stands_alone = |(at, _): (usize, &str)| {
        !body[at + folder.len()..].starts_with(|it: char| it.is_alphanumeric())
    };
    body.contains(name)
        || body.contains(&format!("`{stem}`"))
        || (folder.len() > 1 && body.match_indices(&folder).any(stands_alone))
}

fn nested(package: &Package, direct: &[Page], other: &[Page]) -> Option<SkillFinding> {
    let (mut first, mut deep) = (None, Vec::new());
    for page in direct.iter().filter(|_| !other.is_empty()) {
        let links = page
            .markdown
            .links
            .iter()
            .filter(|it| it.kind == LinkKind::Link);
        let linked = links.filter_map(|it| Some((it, linked_path(page.file, &it.target)?)));
        for (link, path) in linked {
            if other.binary_search_by(|it| it.file.path.cmp(&path)).is_ok() {
                first.get_or_insert(page.at(link.range.start));
                deep.push(format!("`{path}`"));
            }
        }
    }
    deep.sort_unstable();
    deep.dedup();
    let main = &package.skill_file()?.path;
    let issue = format!(
        "Only another support file leads to {}, and an agent often skims a file so far down",
        some_of(&deep)
    );
    let fix = format!("Link to each from `{main}`");
    Some(SkillFinding::new(
        (1, "nested reference"),
        Grade::Minor,
        first?,
        issue,
        fix,
    ))
}

fn without_contents(pages: &[Page]) -> Option<SkillFinding> {
    let long = Vec::from_iter(pages.iter().filter(|page| {
        page.text.line_count() > MAX_LINES_WITHOUT_CONTENTS && !has_contents(**page)
    }));
    let names = Vec::from_iter(long.iter().map(|page| format!("`{}`", page.file.path)));
    let issue = format!(
        "{} over {MAX_LINES_WITHOUT_CONTENTS} lines, with no contents list for an agent that \
         reads only the top: {}",
        counted(long.len(), "reference"),
        some_of(&names)
    );
    let (place, fix) = (
        (&long.first()?.file.path[..], Some(1)),
        "Open each with its headings",
    );
    Some(SkillFinding::new(
        (1, "no contents list"),
        Grade::Minor,
        place,
        issue,
        fix,
    ))
}

fn has_contents(page: Page) -> bool {
    let titles = [
        "contents",
        "toc",
        "index",
        "in this file",
        "in this document",
        "sections",
    ];
    let is_title = |line: &str| {
        let line = line.trim_start_matches(['#', '*', '>', ' ']).to_lowercase();
        let line = line.strip_prefix("table of ").unwrap_or(&line);
        let mut rests = titles.iter().filter_map(|title| line.strip_prefix(title));
        rests.any(|rest| rest.is_empty() || rest.starts_with([':', '*', ' ']))
    };
    let anchors = page.markdown.links.iter().filter(|link| {
        link.target.starts_with('#') && page.text.line_at(link.range.start) <= OPENING_LINES
    });
    (1..=OPENING_LINES).any(|line| is_title(page.text.line(line))) || anchors.count() >= 3
}
