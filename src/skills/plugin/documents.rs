//! Checks whether a plugin's README and changelog have kept up with it.

use crate::code::markdown::{Block, BlockKind};
use crate::code::text::file_name;
use crate::skills::context::PackageContext;
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding, SkillRule};
use crate::skills::package::Package;
use crate::skills::page::MarkdownPage;
use crate::skills::text::{code_list, is_kebab_case};

const STALE_README: SkillRule = (dimension::PLUGIN, "README out of date");

/// A list item or a table row of a README that opens with what may be a skill's name.
struct ListedName<'a> {
    block: &'a Block,
    name: &'a str,
}

/// Reports a README that lists too few skills or too many, and a changelog that lacks this version.
pub(super) fn check(context: PackageContext, findings: &mut Vec<SkillFinding>) {
    if let Some(readme) = document(context.package, "README.md") {
        for rule in [unmentioned_skills, missing_skills] {
            if let Some(finding) = rule(context, readme) {
                findings.push(finding);
            }
        }
    }
    if let Some(finding) = missing_changelog_entry(context.package) {
        findings.push(finding);
    }
}

fn document<'a>(package: &'a Package, name: &str) -> Option<MarkdownPage<'a>> {
    MarkdownPage::from_file(package.file_in_any_case(name)?)
}

/// The names of the folders of the plugin's skills.
fn skill_names(context: PackageContext<'_>) -> impl Iterator<Item = &str> {
    let names = context.children.iter().map(|folder| file_name(folder));
    names.filter(|name| !matches!(*name, "" | "."))
}

fn unmentioned_skills(context: PackageContext, readme: MarkdownPage) -> Option<SkillFinding> {
    // The README of a plugin with one skill describes that skill, by whatever name.
    if context.children.len() <= 1 {
        return None;
    }
    let as_words = |text: &str| text.to_lowercase().replace(['-', '_'], " ");
    let text = as_words(readme.text.as_str());
    let unmentioned: Vec<&str> = skill_names(context)
        .filter(|name| !text.contains(&as_words(name)))
        .collect();
    if unmentioned.is_empty() {
        return None;
    }
    let location = (readme.file.path.as_str(), None);
    let issue = format!("The README does not mention {}", code_list(unmentioned));
    let fix = "List every skill in it";
    Some(SkillFinding::new(
        STALE_README,
        Grade::Minor,
        location,
        issue,
        fix,
    ))
}

/// Finds the names in a list or a table of skills that no folder, command or agent answers to.
fn missing_skills(context: PackageContext, readme: MarkdownPage) -> Option<SkillFinding> {
    let blocks = readme.markdown.blocks.iter();
    let entries: Vec<ListedName> = blocks
        .filter_map(|block| listed_name(readme, block))
        .collect();
    let prompts = context.package.prompts();
    let is_skill = |name: &str| skill_names(context).any(|skill| skill == name);
    let is_prompt = |name| {
        prompts
            .iter()
            .any(|file| file.name().strip_suffix(".md") == Some(name))
    };

    // A list is one of skills if it names at least one that exists.
    let missing: Vec<&ListedName> = entries
        .chunk_by(|one, next| one.block.lead == next.block.lead)
        .filter(|list| list.iter().any(|entry| is_skill(entry.name)))
        .flatten()
        .filter(|entry| !is_skill(entry.name) && !is_prompt(entry.name))
        .collect();
    let location = readme.location(missing.first()?.block.range.start);
    let names = code_list(missing.iter().map(|entry| entry.name));
    let issue = format!("The README lists {names}, which the plugin does not have");
    let fix = "List exactly the skills present";
    Some(SkillFinding::new(
        STALE_README,
        Grade::Minor,
        location,
        issue,
        fix,
    ))
}

/// The name that opens a list item or a table row, under a heading that speaks of skills.
fn listed_name<'a>(readme: MarkdownPage<'a>, block: &'a Block) -> Option<ListedName<'a>> {
    if !matches!(block.kind, BlockKind::Item | BlockKind::Row) {
        return None;
    }
    let text = readme
        .slice(&block.range)
        .trim_start_matches(['|', ' ', '*', '`', '[', '/']);
    let name = text.split(['*', '`', ']', '|', ' ', ':', '\n']).next()?;
    let is_first_word_of_sentence = !name.contains('-') && text[name.len()..].starts_with(' ');
    if !is_kebab_case(name) || is_first_word_of_sentence {
        return None;
    }
    let heading = &readme.markdown.blocks[block.heading?];
    if !readme
        .slice(&heading.range)
        .to_lowercase()
        .contains("skill")
    {
        return None;
    }
    Some(ListedName { block, name })
}

fn missing_changelog_entry(package: &Package) -> Option<SkillFinding> {
    let changelog = document(package, "CHANGELOG.md")?;
    let version = package
        .manifest()?
        .text_at("version")?
        .trim_start_matches('v');
    let ends_version = |letter: char| !letter.is_alphanumeric() && !".-+".contains(letter);
    let mut words = changelog.text.as_str().split(ends_version);
    if words.any(|word| word.trim_start_matches(['v', 'V']).trim_end_matches('.') == version) {
        return None;
    }
    let rule = (dimension::PLUGIN, "no changelog entry");
    let location = (changelog.file.path.as_str(), None);
    let issue = format!("The changelog has no entry for version {version}");
    let fix = "Add one that says what changed";
    Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix))
}
