//! D4: paths that exist only on the author's machine.

use crate::code::text::{Pattern, is_listed};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::PackageFile;
use crate::skills::page::{Page, and_others};
use crate::skills::subject::{Inspection, Subject};

static HOME: Pattern =
    Pattern::new(r"(?-u)(?:/Users/|/home/|:\\{1,2}Users\\{1,2})([A-Za-z][\w.-]*)[/\\][\w./\\-]*");
/// Blanks to fill in, and the accounts of containers and runners.
const NOBODY: &str = "user users username user_name user-name name you me myuser myname someone \
                      example foo test dev developer shared public default runner ubuntu node \
                      vscode app appuser linuxbrew claude agent sandbox oai jovyan ec2-user \
                      vagrant admin git www x xxx alice bob";
const SCRIPTS: &str = "sh bash zsh py js mjs cjs ts rb ps1";

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let mut found = Vec::new();
    let prompts = package.prompts();
    let scripts = package
        .files()
        .iter()
        .filter(|file| file.has_extension(SCRIPTS) && !file.is_member && !package.is_aside(file));
    let others = scripts.chain(Page::supporting(package).map(|page| page.file));
    let main = Page::main(package).map(|page| &page.file.path);
    for it in package
        .automatic()
        .iter()
        .filter(|it| prompts.iter().all(|p| p.path != it.path))
    {
        let homes = it.command.iter().flat_map(|command| homes(command));
        found.extend(homes.map(|(_, path)| (Grade::Major, &it.path, it.line, path)));
    }
    for file in prompts.iter().copied().chain(others) {
        let Some(text) = file.text() else { continue };
        let grade = if main == Some(&file.path) {
            Grade::Major
        } else {
            Grade::Minor
        };
        let homes = homes(text.as_str()).filter(|&(at, _)| is_relied_on(file, at));
        found.extend(homes.map(|(at, path)| (grade, &file.path, text.line_at(at), path)));
    }
    let Some(&(grade, file, line, path)) = found.first() else {
        return;
    };
    let issue = format!(
        "`{path}` exists only on one machine{}",
        and_others(found.len())
    );
    let fix = "Write the path from the skill's folder, or ask the user for it";
    let finding = SkillFinding::new((4, "machine path"), grade, (file, Some(line)), issue, fix);
    out.findings.push(finding.quoting(path));
}

fn homes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    HOME.captures_iter(text).filter_map(|found| {
        let (path, user) = (found.get(0)?, &found[1]);
        let before = &text[..path.start()];
        let drive = before.strip_suffix(':').unwrap_or(before);
        let drive = drive
            .strip_suffix(['C', 'D', 'c', 'd'])
            .filter(|_| path.as_str().contains("Users"));
        let start = drive.unwrap_or(before);
        let is_whole = !start.ends_with(|it: char| it.is_alphanumeric() || "._-}~@".contains(it));
        let is_someone = !is_listed(NOBODY, user) && !user.to_lowercase().starts_with("your");
        let whole = text[start.len()..path.end()].trim_end_matches('.');
        (is_whole && is_someone).then_some((start.len(), whole))
    })
}

/// As against shown in an example, a sample of output or a comment.
fn is_relied_on(file: &PackageFile, offset: usize) -> bool {
    use crate::code::markdown::BlockKind::Code;

    let Some(page) = Page::of(file) else {
        let line = file
            .text()
            .map_or("", |text| text.line(text.line_at(offset)));
        return !line.trim_start().starts_with(['#', '/', '*']);
    };
    let is_listing = page.markdown.block_at(offset).is_some_and(|block| {
        matches!(&block.kind, Code { language, .. } if is_listed("json text txt log output", language))
    });
    !is_listing && !page.only_shows(offset)
}
