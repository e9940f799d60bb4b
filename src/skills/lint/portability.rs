//! D1: text in `SKILL.md` that one client or one system reads in its own way.

use crate::code::text::{Pattern, WordList, normal_path};
use crate::skills::context::{Inspection, PackageContext, SkillClient};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::Package;
use crate::skills::page::MarkdownPage;
use crate::skills::text::{and_others, starts_with_any};

static AT_PATH: Pattern = Pattern::new(r"(?-u)@[\w./~-]*\w");
static PRICE: Pattern = Pattern::new(r"(?-u)\$\d+(?:\.\d\d\b|,\d{3}\b|/(?:mo|y|h|day|user)\w*)");
static BACKSLASH_PATH: Pattern = Pattern::new(r"(?-u)[\w.-]+(?:\\[\w.-]+)+\.[a-z]\w{0,4}\b");
const FILE_EXTENSIONS: WordList = WordList("md txt json yaml yml toml py sh js ts dot");
/// The folders in which skills commonly keep their files.
const BUNDLE_FOLDERS: WordList = WordList("scripts references reference assets");

/// A kind of text that does not mean the same everywhere.
struct PortabilityRule {
    name: &'static str,
    pattern: &'static Pattern,
    /// Tells whether a match, given by its offset and its text, really is such a text.
    applies: fn(&Package, MarkdownPage, usize, &str) -> bool,
    /// Completes a sentence that starts with the text.
    consequence: &'static str,
    fix: fn(&str) -> String,
}

static AT_REFERENCE: PortabilityRule = PortabilityRule {
    name: "@ reference",
    pattern: &AT_PATH,
    applies: is_file_reference,
    consequence: "is loaded at once by some clients, and not at all by others",
    fix: |found| format!("Write a link to `{}`, and say when to read it", &found[1..]),
};

static ARGUMENT_SUBSTITUTION: PortabilityRule = PortabilityRule {
    name: "argument substitution",
    pattern: &PRICE,
    applies: |_, page, offset, _| !page.text.as_str()[..offset].ends_with('\\'),
    consequence: "is read by Claude Code as one of the skill's arguments",
    fix: |found| format!("Write `\\{found}`"),
};

static WINDOWS_PATH: PortabilityRule = PortabilityRule {
    name: "backslash path",
    pattern: &BACKSLASH_PATH,
    applies: is_bundled_path,
    consequence: "names a file only on Windows",
    fix: |found| format!("Write `{}`", found.replace('\\', "/")),
};

/// Reports `@` references, prices that read as arguments, and paths with backslashes.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let package = context.package;
    let Some(page) = MarkdownPage::main(package) else {
        return;
    };
    AT_REFERENCE.check(package, page, inspection);
    if matches!(context.client, None | Some(SkillClient::Claude)) {
        ARGUMENT_SUBSTITUTION.check(package, page, inspection);
    }
    WINDOWS_PATH.check(package, page, inspection);
}

impl PortabilityRule {
    /// Reports the first match, with a count of the others.
    fn check(&self, package: &Package, page: MarkdownPage, inspection: &mut Inspection) {
        let mut matches = self
            .pattern
            .find_iter(page.body())
            .map(|found| (page.markdown.body_start + found.start(), found.as_str()))
            .filter(|&(offset, text)| (self.applies)(package, page, offset, text));
        let Some((offset, first)) = matches.next() else {
            return;
        };
        let rule = (dimension::LOADING, self.name);
        let others = and_others(1 + matches.count());
        let issue = format!("`{first}` {}{others}", self.consequence);
        let fix = (self.fix)(first);
        let finding = SkillFinding::new(rule, Grade::Minor, page.location(offset), issue, fix);
        inspection.findings.push(finding.quoting(first));
    }
}

/// Whether a word that starts with `@` names a file, and not a person, a decorator or a package.
fn is_file_reference(package: &Package, page: MarkdownPage, offset: usize, found: &str) -> bool {
    let starts_word = page.text.as_str()[..offset].ends_with([' ', '\n', '(', '*']);
    if !starts_word || page.markdown.is_code(offset) {
        return false;
    }
    let path = &found[1..];
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    starts_with_any(path, &["./", "../", "~/", "skills/"])
        || FILE_EXTENSIONS.has_any_case(extension)
        || package.file(path).is_some()
}

/// Whether a path with backslashes is meant to name a file of the skill.
fn is_bundled_path(package: &Package, page: MarkdownPage, offset: usize, found: &str) -> bool {
    let path = normal_path(&found.replace('\\', "/"));
    let top_folder = path.split('/').next().unwrap_or_default();
    package.file(&path).is_some()
        || (BUNDLE_FOLDERS.has_any_case(top_folder) && !page.is_in_example(offset))
}
