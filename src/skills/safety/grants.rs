//! D4: a prompt that grants itself any command, and runs one as it loads.

use crate::code::data::Data;
use crate::code::text::is_listed;
use crate::skills::finding::{Grade, Hazard, SkillFinding};
use crate::skills::package::{CommandTrigger, PackageFile};
use crate::skills::subject::{Inspection, Subject};

/// Programs that run whatever their arguments say.
const RUNS_ANYTHING: &str = "sh bash zsh pwsh powershell python python3 node ruby perl eval env \
                             sudo xargs npx uvx curl wget";

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let mut findings = package.prompts().into_iter().filter_map(|file| {
        let grant = granted_by(file).into_iter().find(|it| is_broad(it))?;
        let mut inline = package
            .automatic()
            .iter()
            .filter(|it| it.runner == CommandTrigger::Inline);
        let first = inline.find(|it| it.path == file.path)?;
        let command = first.command.as_deref()?;
        let issue = format!(
            "`allowed-tools` grants `{grant}`, so any `!` command here runs with no prompt, \
             before the model or the user has read it"
        );
        let fix = "Grant only the exact commands that it runs, as in `Bash(git status)`";
        let place = (file.path.as_str(), Some(first.line));
        let finding = SkillFinding::new((4, "broad grant"), Grade::Major, place, issue, fix);
        Some(
            finding
                .quoting(grant)
                .quoting(command)
                .hazard(Hazard::Other),
        )
    });
    let Some(mut first) = findings.next() else {
        return;
    };
    let others = Vec::from_iter(findings.map(|it| format!("`{}`", it.path)));
    if !others.is_empty() {
        first.issue += &format!("; so too in {}", crate::code::text::some_of(&others));
    }
    out.findings.push(first);
}

/// The entries of a prompt's `allowed-tools`.
pub fn granted_by(file: &PackageFile) -> Vec<&str> {
    let value = file
        .front_matter()
        .and_then(|it| it.data()?.get("allowed-tools"));
    let lists = value
        .into_iter()
        .flat_map(Data::one_or_many)
        .filter_map(Data::text);
    lists.flat_map(tools).collect()
}

/// Split at spaces and commas, but not within brackets.
fn tools(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let parts = list.split(move |letter: char| {
        match letter {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (letter.is_whitespace() || matches!(letter, ',' | '[' | ']' | '"' | '\''))
    });
    parts.filter(|it| !it.is_empty())
}

fn is_broad(grant: &str) -> bool {
    let (tool, rule) = grant.split_once('(').unwrap_or((grant, "*"));
    let Some(prefix) = rule.trim_end_matches(')').trim().strip_suffix('*') else {
        return false;
    };
    let program = prefix.trim_end_matches([':', ' ', '*']);
    let program = program.trim_end_matches(" -c").trim_end_matches(" -e");
    is_listed("Bash PowerShell *", tool)
        && (program.is_empty() || is_listed(RUNS_ANYTHING, program))
}
