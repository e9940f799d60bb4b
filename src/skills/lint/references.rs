//! D4: links and paths that name a bundled file which is not there.

use std::collections::HashSet;

use super::path_finder::{FileReference, PathFinder, linked_files};
use crate::code::text::{Pattern, WordList, counted, file_name};
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding, SkillRule};
use crate::skills::package::{Kind, Package};
use crate::skills::page::MarkdownPage;
use crate::skills::text::{code_list, words};

const BROKEN_REFERENCE: SkillRule = (dimension::SAFETY, "broken reference");
/// Beyond this many broken references, the rest are one finding.
const MAX_FINDINGS: usize = 5;
/// How many folders above a skill its licence may lie.
const MAX_LICENCE_HEIGHT: usize = 3;
const AUTHORING_VERBS: WordList = WordList("create creating write writing scaffold develop");
const AUTHORED_THINGS: WordList = WordList("skill skills plugin plugins hook hooks");

/// A reference that leads to no file, with the page that holds it.
struct BrokenReference<'a> {
    page: MarkdownPage<'a>,
    grade: Grade,
    reference: FileReference<'a>,
}

/// Reports broken references, and a licence file that is named but missing.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    if let Some(finding) = missing_licence(context) {
        inspection.findings.push(finding);
    }
    let broken = broken_references(context);
    // A summary of only one more would save nothing.
    let shown = if broken.len() > MAX_FINDINGS + 1 {
        MAX_FINDINGS
    } else {
        broken.len()
    };
    let (each, rest) = broken.split_at(shown);
    for broken in each {
        inspection.findings.push(broken.finding(context.package));
    }
    if let Some(first) = rest.first() {
        let count = counted(rest.len(), "more reference");
        let names = code_list(rest.iter().map(|broken| broken.reference.written));
        let issue = format!("No file answers to {count}: {names}");
        let fix = "Add each file, or correct its path";
        let location = first.page.location(first.reference.offset);
        let finding = SkillFinding::new(BROKEN_REFERENCE, first.grade, location, issue, fix);
        inspection.findings.push(finding);
    }
}

fn broken_references(context: PackageContext<'_>) -> Vec<BrokenReference<'_>> {
    let package = context.package;
    // A plugin's findings count against all its skills, which a command's dead link does not harm.
    let prompt_grade = if package.kind == Kind::Skill {
        Grade::Major
    } else {
        Grade::Minor
    };
    let prompts = package
        .prompts()
        .into_iter()
        .filter_map(MarkdownPage::from_file);
    let prompts = prompts.map(|page| (page, prompt_grade));
    let supporting = MarkdownPage::supporting(package).map(|page| (page, Grade::Minor));
    let checks_only_links = teaches_authoring(package);

    let mut broken = Vec::new();
    for (page, grade) in prompts.chain(supporting) {
        let mut references = linked_files(page);
        if !checks_only_links {
            let mut paths = PathFinder::new(context, page).references();
            paths.retain(|path| !is_of_another_skill(page, path));
            references.extend(paths);
        }
        references.sort_by_key(|reference| reference.offset);
        let mut seen = HashSet::new();
        for reference in references {
            if reference
                .candidates
                .iter()
                .any(|path| may_exist(context, path))
            {
                continue;
            }
            let is_new = seen.insert(reference.candidates[0].clone());
            if is_new {
                broken.push(BrokenReference {
                    page,
                    grade,
                    reference,
                });
            }
        }
    }
    broken
}

/// Whether the words next to a path give it to another skill, as in "the deploy skill's `setup.md`".
fn is_of_another_skill(page: MarkdownPage, reference: &FileReference) -> bool {
    static BEFORE: Pattern = Pattern::new(r"(?i)([\w-]+)[`*]* skill['’]s (own )?[`*]*$");
    static AFTER: Pattern =
        Pattern::new(r"(?i)^[`*]* (?:in|of|from) the [`*]*([\w-]+)[`*]* skill\b");
    let (before, after) = page
        .text
        .as_str()
        .split_at_checked(reference.offset)
        .unwrap_or_default();
    let before = before.rsplit('\n').next().unwrap_or_default();
    let after = after
        .trim_start_matches('`')
        .strip_prefix(reference.written)
        .unwrap_or_default();
    let Some(found) = BEFORE.captures(before).or(AFTER.captures(after)) else {
        return false;
    };
    let own_name = page.front_matter().and_then(|it| it.get("name")?.text());
    !WordList("this the current your").has_any_case(&found[1]) && own_name != Some(&found[1])
}

/// Whether a path exists in this letter case. What lies outside all that the user named is trusted.
fn may_exist(context: PackageContext, path: &str) -> bool {
    if path.is_empty() || context.package.file(path).is_some() {
        return true;
    }
    !context.lacks_path(path) && context.package.file_in_any_case(path).is_none()
}

impl BrokenReference<'_> {
    fn finding(&self, package: &Package) -> SkillFinding {
        let FileReference {
            offset,
            written,
            candidates,
        } = &self.reference;
        let in_other_case = candidates
            .iter()
            .find_map(|path| package.file_in_any_case(path));
        let (issue, fix) = match in_other_case {
            Some(file) => (
                format!("`{written}` has the wrong letter case, so it is not found on Linux"),
                format!("Spell it as the file does, `{}`", file.path),
            ),
            None => (
                format!("`{written}` does not exist, so the agent must guess what it holds"),
                fix_for_missing(package, file_name(&candidates[0])),
            ),
        };
        let location = self.page.location(*offset);
        SkillFinding::new(BROKEN_REFERENCE, self.grade, location, issue, fix).quoting(*written)
    }
}

/// Suggests the one file that has the right name, if there is just one.
fn fix_for_missing(package: &Package, name: &str) -> String {
    let mut namesakes = package.files().iter().filter(|file| file.name() == name);
    match (namesakes.next(), namesakes.next()) {
        (Some(only), None) => format!("Point it at `{}`", only.path),
        _ => "Add the file, or correct the path".to_owned(),
    }
}

/// Finds a skill that was copied without the file of terms that its `license` names.
fn missing_licence(context: PackageContext) -> Option<SkillFinding> {
    let page = MarkdownPage::main(context.package)?;
    let value = page.front_matter()?.get("license")?;
    let text = value.text().filter(|text| !text.contains("://"))?;
    // With no extension, the word is a file's name only in "see the terms in LICENSE" and the like.
    let name = words(text)
        .filter(|word| is_licence_name(word))
        .find(|word| word.contains('.') || text.contains(" in "))?;
    // The plugin or the repository may keep one for all its skills.
    if (0..=MAX_LICENCE_HEIGHT).any(|height| context.has_path(&("../".repeat(height) + name))) {
        return None;
    }
    let rule = (dimension::SAFETY, "licence not kept");
    let location = (page.file.path.as_str(), Some(value.line));
    let issue = format!("`license` names `{name}`, which does not come with the skill");
    let fix = "Put that file back";
    Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix))
}

fn is_licence_name(word: &str) -> bool {
    let (stem, extension) = word.split_once('.').unwrap_or((word, ""));
    matches!(stem, "LICENSE" | "LICENCE" | "COPYING") && matches!(extension, "" | "txt" | "md")
}

/// Whether this is a skill about writing skills or plugins. Such a skill is full of the paths that
/// those would have.
fn teaches_authoring(package: &Package) -> bool {
    let Some(page) = MarkdownPage::main(package) else {
        return false;
    };
    let words: Vec<&str> = words(page.description()).collect();
    words.array_windows().any(|[verb, next, after]| {
        AUTHORING_VERBS.has_any_case(verb)
            && *next != "this"
            && (AUTHORED_THINGS.has_any_case(next) || AUTHORED_THINGS.has_any_case(after))
    })
}
