//! D4: a prompt that grants itself any command, and runs one as it loads.

use crate::code::data::Data;
use crate::code::text::WordList;
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, Hazard, SkillFinding};
use crate::skills::package::{CommandTrigger, Package, PackageFile};
use crate::skills::text::code_list;

const SHELL_TOOLS: WordList = WordList("Bash PowerShell");
/// Programs that run whatever their arguments say.
const RUNS_ANYTHING: WordList = WordList(
    "sh bash zsh pwsh powershell python python3 node ruby perl eval env sudo xargs npx uvx curl \
     wget",
);

/// Reports the first prompt that has both a broad grant and a `!` command, and names the others.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let package = context.package;
    let mut findings = package
        .prompts()
        .into_iter()
        .filter_map(|file| broad_grant(package, file));
    let Some(mut first) = findings.next() else {
        return;
    };
    let other_paths: Vec<String> = findings.map(|finding| finding.path).collect();
    if !other_paths.is_empty() {
        first
            .issue
            .push_str(&format!("; so too in {}", code_list(other_paths)));
    }
    inspection.findings.push(first);
}

fn broad_grant(package: &Package, file: &PackageFile) -> Option<SkillFinding> {
    let grant = granted_tools(file)
        .into_iter()
        .find(|grant| is_broad(grant))?;
    let inline = package.automatic_commands().iter().find(|automatic| {
        automatic.trigger == CommandTrigger::Inline && automatic.path == file.path
    })?;
    let command = inline.command.as_deref()?;
    let rule = (dimension::SAFETY, "broad grant");
    let location = (file.path.as_str(), Some(inline.line));
    let issue = format!(
        "`allowed-tools` grants `{grant}`, so any `!` command here runs with no prompt, \
         before the model or the user has read it"
    );
    let fix = "Grant only the exact commands that it runs, as in `Bash(git status)`";
    let finding = SkillFinding::new(rule, Grade::Major, location, issue, fix);
    Some(
        finding
            .quoting(grant)
            .quoting(command)
            .hazard(Hazard::Other),
    )
}

/// The entries of a prompt's `allowed-tools`.
pub fn granted_tools(file: &PackageFile) -> Vec<&str> {
    let Some(value) = file
        .front_matter_data()
        .and_then(|data| data.get("allowed-tools"))
    else {
        return Vec::new();
    };
    let lists = value.one_or_many().iter().filter_map(Data::text);
    lists.flat_map(split_tools).collect()
}

/// Splits a list at spaces and commas, but not within brackets.
fn split_tools(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let parts = list.split(move |letter: char| {
        match letter {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (letter.is_whitespace() || matches!(letter, ',' | '[' | ']' | '"' | '\''))
    });
    parts.filter(|part| !part.is_empty())
}

/// Whether a grant lets any command through, as `Bash`, `Bash(*)` and `Bash(python:*)` do.
fn is_broad(grant: &str) -> bool {
    let (tool, pattern) = grant.split_once('(').unwrap_or((grant, "*"));
    if tool != "*" && !SHELL_TOOLS.has_any_case(tool) {
        return false;
    }
    let Some(prefix) = pattern.trim_end_matches(')').trim().strip_suffix('*') else {
        return false;
    };
    let program = prefix.trim_end_matches([':', ' ', '*']);
    let program = program.trim_end_matches(" -c").trim_end_matches(" -e");
    program.is_empty() || RUNS_ANYTHING.has_any_case(program)
}
