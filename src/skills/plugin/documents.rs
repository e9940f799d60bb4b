//! Whether a plugin's README and changelog have kept up with it.

use crate::code::markdown::BlockKind;
use crate::code::text::{file_name, some_of};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::lint::loading::is_kebab_case;
use crate::skills::package::Package;
use crate::skills::page::Page;
use crate::skills::subject::Subject;

pub(super) fn check(subject: Subject, findings: &mut Vec<SkillFinding>) {
    if let Some(readme) = page(subject.package, "README.md") {
        findings.extend(unlisted(subject, readme));
        findings.extend(absent(subject, readme));
    }
    findings.extend(changelog(subject.package));
}

fn page<'a>(package: &'a Package, name: &str) -> Option<Page<'a>> {
    Page::of(
        package
            .files()
            .iter()
            .find(|file| file.path.eq_ignore_ascii_case(name))?,
    )
}

fn skills<'a>(subject: Subject<'a>) -> impl Iterator<Item = &'a str> {
    subject
        .children
        .iter()
        .map(|it| file_name(it))
        .filter(|it| !matches!(*it, "" | "."))
}

fn unlisted(subject: Subject, readme: Page) -> Option<SkillFinding> {
    let spaced = |text: &str| text.to_lowercase().replace(['-', '_'], " ");
    let text = spaced(readme.text.as_str());
    let unlisted = skills(subject).filter(|name| !text.contains(&spaced(name)));
    let names = Vec::from_iter(unlisted.map(|name| format!("`{name}`")));
    // The README of a plugin with one skill describes that skill, by whatever name.
    (!names.is_empty() && subject.children.len() > 1).then(|| {
        let issue = format!("The README does not mention {}", some_of(&names));
        let (place, fix) = ((readme.file.path.as_str(), None), "List every skill in it");
        SkillFinding::new((10, "README out of date"), Grade::Minor, place, issue, fix)
    })
}

/// Names in a list or a table of skills that no folder, command or agent answers to.
fn absent(subject: Subject, readme: Page) -> Option<SkillFinding> {
    let blocks = &readme.markdown.blocks;
    let is_on_skills = |at: usize| {
        readme
            .slice(&blocks[at].range)
            .to_lowercase()
            .contains("skill")
    };
    let entries = Vec::from_iter(blocks.iter().filter_map(|block| {
        let is_entry = matches!(block.kind, BlockKind::Item | BlockKind::Row);
        let text = readme
            .slice(&block.range)
            .trim_start_matches(['|', ' ', '*', '`', '[', '/']);
        let name = text.split(['*', '`', ']', '|', ' ', ':', '\n']).next()?;
        let is_name =
            is_kebab_case(name) && !text[name.len()..].starts_with(' ') || name.contains('-');
        (is_entry && is_name && is_kebab_case(name) && is_on_skills(block.heading?))
            .then_some((block, name))
    }));
    let is_skill = |name: &str| skills(subject).any(|it| it == name);
    let prompts = subject.package.prompts();
    let is_other = |name| {
        prompts
            .iter()
            .any(|it| it.name().strip_suffix(".md") == Some(name))
    };
    let lists = entries.chunk_by(|one, next| one.0.lead == next.0.lead);
    let lists = lists.filter(|list| list.iter().any(|(_, name)| is_skill(name)));
    let absent = Vec::from_iter(
        lists
            .flatten()
            .filter(|(_, it)| !is_skill(it) && !is_other(it)),
    );
    let names = Vec::from_iter(absent.iter().map(|(_, name)| format!("`{name}`")));
    let issue = format!(
        "The README lists {}, which the plugin does not have",
        some_of(&names)
    );
    let (place, fix) = (
        readme.at(absent.first()?.0.range.start),
        "List exactly the skills present",
    );
    Some(SkillFinding::new(
        (10, "README out of date"),
        Grade::Minor,
        place,
        issue,
        fix,
    ))
}

fn changelog(package: &Package) -> Option<SkillFinding> {
    let changelog = page(package, "CHANGELOG.md")?;
    let version = package
        .manifest()?
        .text_at("version")?
        .trim_start_matches('v');
    let words = changelog
        .text
        .as_str()
        .split(|it: char| !it.is_alphanumeric() && !".-+".contains(it));
    let mut versions = words.map(|it| it.trim_start_matches(['v', 'V']).trim_end_matches('.'));
    (!versions.any(|it| it == version)).then(|| {
        let issue = format!("The changelog has no entry for version {version}");
        let (place, fix) = (
            (changelog.file.path.as_str(), None),
            "Add one that says what changed",
        );
        SkillFinding::new((10, "no changelog entry"), Grade::Minor, place, issue, fix)
    })
}
