//! D4: paths that exist only on the author's machine.

use crate::code::text::{Pattern, WordList};
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{FileLine, Grade, SkillFinding};
use crate::skills::package::{Package, PackageFile};
use crate::skills::page::MarkdownPage;
use crate::skills::text::and_others;

/// A path in a home folder. Its one group is the user's name.
static HOME_PATH: Pattern =
    Pattern::new(r"(?-u)(?:/Users/|/home/|:\\{1,2}Users\\{1,2})([A-Za-z][\w.-]*)[/\\][\w./\\-]*");
/// Names that are blanks to fill in, or the accounts of containers and runners.
const GENERIC_USERS: WordList = WordList(
    "user users username user_name user-name name you me myuser myname someone example foo test \
     dev developer shared public default runner ubuntu node vscode app appuser linuxbrew claude \
     agent sandbox oai jovyan ec2-user vagrant admin git www x xxx alice bob",
);
const SCRIPT_EXTENSIONS: &str = "sh bash zsh py js mjs cjs ts rb ps1";
/// The languages of code blocks that show output or data.
const LISTING_LANGUAGES: WordList = WordList("json text txt log output");

/// A path in one person's home folder.
struct MachinePath<'a> {
    written: &'a str,
    location: FileLine<'a>,
    grade: Grade,
}

/// Reports the first machine path of a package, with a count of the others.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let found = machine_paths(context.package);
    let Some(first) = found.first() else {
        return;
    };
    let rule = (dimension::SAFETY, "machine path");
    let issue = format!(
        "`{}` exists only on one machine{}",
        first.written,
        and_others(found.len())
    );
    let fix = "Write the path from the skill's folder, or ask the user for it";
    let finding = SkillFinding::new(rule, first.grade, first.location, issue, fix);
    inspection.findings.push(finding.quoting(first.written));
}

fn machine_paths(package: &Package) -> Vec<MachinePath<'_>> {
    let mut found = Vec::new();
    let prompts = package.prompts();

    // In automatic commands. Those of a prompt are found below, with the rest of its text.
    for automatic in package.automatic_commands() {
        if let Some(command) = &automatic.command
            && !prompts.iter().any(|prompt| prompt.path == automatic.path)
        {
            for (_, written) in home_paths(command) {
                let location = (automatic.path.as_str(), Some(automatic.line));
                found.push(MachinePath {
                    written,
                    location,
                    grade: Grade::Major,
                });
            }
        }
    }

    // In prompts, scripts and supporting pages.
    let scripts = package.files().iter().filter(|file| {
        file.has_extension(SCRIPT_EXTENSIONS) && !file.is_member && !package.is_auxiliary(file)
    });
    let supporting = MarkdownPage::supporting(package).map(|page| page.file);
    let main = MarkdownPage::main(package);
    for file in prompts.into_iter().chain(scripts).chain(supporting) {
        let Some(text) = file.text() else { continue };
        let is_main = main.is_some_and(|page| page.file.path == file.path);
        let grade = if is_main { Grade::Major } else { Grade::Minor };
        for (offset, written) in home_paths(text.as_str()) {
            if is_relied_on(file, offset) {
                let location = (file.path.as_str(), Some(text.line_at(offset)));
                found.push(MachinePath {
                    written,
                    location,
                    grade,
                });
            }
        }
    }
    found
}

/// Each path in the home folder of a particular person, with its offset.
fn home_paths(text: &str) -> Vec<(usize, &str)> {
    let mut paths = Vec::new();
    for captures in HOME_PATH.captures_iter(text) {
        let path = captures.get_match();
        let user = &captures[1];
        if GENERIC_USERS.has_any_case(user) || user.to_lowercase().starts_with("your") {
            continue;
        }
        // A Windows path starts at its drive letter.
        let mut before = &text[..path.start()];
        let without_colon = before.strip_suffix(':').unwrap_or(before);
        if path.as_str().contains("Users")
            && let Some(without_drive) = without_colon.strip_suffix(['C', 'D', 'c', 'd'])
        {
            before = without_drive;
        }
        let is_part_of_longer_path =
            before.ends_with(|letter: char| letter.is_alphanumeric() || "._-}~@".contains(letter));
        if !is_part_of_longer_path {
            let start = before.len();
            paths.push((start, text[start..path.end()].trim_end_matches('.')));
        }
    }
    paths
}

/// Whether the path at an offset is used, and not only shown in an example, a listing or a comment.
fn is_relied_on(file: &PackageFile, offset: usize) -> bool {
    let Some(page) = MarkdownPage::from_file(file) else {
        let line = file
            .text()
            .map_or("", |text| text.line(text.line_at(offset)));
        return !line.trim_start().starts_with(['#', '/', '*']);
    };
    let language = page.code_language_at(offset);
    let is_listing = language.is_some_and(|language| LISTING_LANGUAGES.has_any_case(language));
    !is_listing && !page.is_in_example(offset)
}
