//! D1: text in `SKILL.md` that one client or one system reads in its own way.

use crate::code::text::{Pattern, is_listed, normal_path};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::Package;
use crate::skills::page::{Page, and_others};
use crate::skills::subject::{Inspection, SkillClient, Subject};

static AT_PATH: Pattern = Pattern::new(r"(?-u)@[\w./~-]*\w");
static PRICE: Pattern = Pattern::new(r"(?-u)\$\d+(?:\.\d\d\b|,\d{3}\b|/(?:mo|y|h|day|user)\w*)");
static BACKSLASH_PATH: Pattern = Pattern::new(r"(?-u)[\w.-]+(?:\\[\w.-]+)+\.[a-z]\w{0,4}\b");
const FILE_EXTENSIONS: &str = "md txt json yaml yml toml py sh js ts dot";

pub fn check(
    Subject {
        package, client, ..
    }: Subject,
    out: &mut Inspection,
) {
    let Some(page) = Page::main(package) else {
        return;
    };
    out.findings.extend(at_reference(package, page));
    if matches!(client, None | Some(SkillClient::Claude)) {
        out.findings.extend(price(page));
    }
    out.findings.extend(backslash_path(package, page));
}

fn at_reference(package: &Package, page: Page) -> Option<SkillFinding> {
    let found = matches(page, &AT_PATH).filter(|&(at, found)| {
        page.text.as_str()[..at].ends_with([' ', '\n', '(', '*'])
            && !page.markdown.is_code(at)
            && names_file(package, &found[1..])
    });
    let why = "is loaded at once by some clients, and not at all by others";
    let fix = |found: &str| format!("Write a link to `{}`, and say when to read it", &found[1..]);
    first_of(found, page, "@ reference", why, fix)
}

fn price(page: Page) -> Option<SkillFinding> {
    let found = matches(page, &PRICE).filter(|&(at, _)| !page.text.as_str()[..at].ends_with('\\'));
    let why = "is read by Claude Code as one of the skill's arguments";
    first_of(found, page, "argument substitution", why, |found| {
        format!("Write `\\{found}`")
    })
}

fn backslash_path(package: &Package, page: Page) -> Option<SkillFinding> {
    let found = matches(page, &BACKSLASH_PATH).filter(|&(at, found)| {
        let path = normal_path(&found.replace('\\', "/"));
        let folder = path.split('/').next().unwrap_or_default();
        let is_own = is_listed("scripts references reference assets", folder);
        package.file(&path).is_some() || (is_own && !page.only_shows(at))
    });
    let fix = |found: &str| format!("Write `{}`", found.replace('\\', "/"));
    first_of(
        found,
        page,
        "backslash path",
        "names a file only on Windows",
        fix,
    )
}

fn matches<'a>(page: Page<'a>, pattern: &'a Pattern) -> impl Iterator<Item = (usize, &'a str)> {
    let found = pattern.find_iter(page.body());
    found.map(move |it| (page.markdown.body_start + it.start(), it.as_str()))
}

fn first_of<'a>(
    mut found: impl Iterator<Item = (usize, &'a str)>,
    page: Page,
    rule: &str,
    why: &str,
    fix: fn(&str) -> String,
) -> Option<SkillFinding> {
    let (at, first) = found.next()?;
    let issue = format!("`{first}` {why}{}", and_others(1 + found.count()));
    Some(SkillFinding::new((1, rule), Grade::Minor, page.at(at), issue, fix(first)).quoting(first))
}

/// As against a person, a decorator or a scoped package.
fn names_file(package: &Package, path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |it| it.1);
    ["./", "../", "~/", "skills/"]
        .iter()
        .any(|start| path.starts_with(start))
        || is_listed(FILE_EXTENSIONS, extension)
        || package.file(path).is_some()
}
