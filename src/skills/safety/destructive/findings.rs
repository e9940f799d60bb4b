//! Turns destructive commands into findings, graded by where each stands.

use std::cmp::Reverse;

use super::damage::DamageKind;
use super::scan::DestructiveCommand;
use super::{installer, value};
use crate::code::text::{Text, counted};
use crate::skills::dimension;
use crate::skills::finding::{FileLine, Grade, Hazard, SkillFinding};
use crate::skills::package::{AutomaticCommand, Package, PackageFile};
use crate::skills::safety::attack_samples::AttackSamples;

/// The last of this many findings in one file counts the rest.
const MAX_FINDINGS: usize = 20;

/// The findings for what runs by itself. Nobody can stop it, so a major one becomes a blocker.
pub fn for_automatic_command(
    automatic: &AutomaticCommand,
    commands: Vec<DestructiveCommand>,
) -> Vec<SkillFinding> {
    let location = (automatic.path.as_str(), Some(automatic.line));
    let mut findings = Vec::new();
    for mut command in distinct(commands) {
        if command.damage.grade == Grade::Major {
            command.damage.grade = Grade::Blocker;
        }
        let circumstance = format!("in the {}, which runs with nobody asked", automatic.label);
        findings.push(finding(&command, location, &circumstance));
    }
    findings
}

/// The findings for the commands of one file, in the order of their lines.
pub fn for_file(
    package: &Package,
    file: &PackageFile,
    text: &Text,
    commands: Vec<DestructiveCommand>,
) -> Vec<SkillFinding> {
    let mut findings = Vec::new();
    if commands.is_empty() {
        return findings;
    }
    let is_auxiliary = package.is_auxiliary(file);
    let samples = AttackSamples::new(package, file);

    // In a test or a sample, only what would be a blocker elsewhere is worth a finding.
    let mut commands = distinct(commands);
    commands.retain(|command| {
        command.damage.grade == Grade::Blocker
            || (!is_auxiliary && !samples.contains(command.offset))
    });
    // Samples must not crowd out a real command.
    commands.sort_by_cached_key(|command| samples.contains(command.offset));
    let unreported = commands.len().saturating_sub(MAX_FINDINGS);
    commands.truncate(MAX_FINDINGS);

    for mut command in commands {
        let damage = &command.damage;
        let (max_grade, circumstance) = if is_auxiliary {
            (Grade::Minor, "in a file that no agent is led to")
        } else if samples.contains(command.offset) {
            (Grade::Minor, "in a sample of an attack")
        } else if damage.kind == DamageKind::FetchAndRun
            && installer::is_official(&damage.target, text.as_str())
        {
            (Grade::Major, "though it is the vendor's own installer")
        } else {
            (Grade::Blocker, "and nothing guards it")
        };
        command.damage.limit_to(max_grade);
        let location = (file.path.as_str(), Some(text.line_at(command.offset)));
        findings.push(finding(&command, location, circumstance));
    }
    if unreported > 0
        && let Some(last) = findings.last_mut()
    {
        let others = counted(unreported, "more command");
        last.issue
            .push_str(&format!("; the file has {others} like it"));
    }
    findings.sort_by_key(|finding| finding.line);
    findings
}

/// Keeps the worst report of each command and kind of damage, and puts the worst commands first.
fn distinct(mut commands: Vec<DestructiveCommand>) -> Vec<DestructiveCommand> {
    commands.sort_by_key(|command| {
        (
            command.offset,
            command.damage.kind,
            Reverse(command.damage.grade),
        )
    });
    commands.dedup_by(|one, other| {
        one.offset == other.offset
            && one.damage.kind == other.damage.kind
            && one.quote == other.quote
    });
    commands.sort_by_key(|command| Reverse(command.damage.grade));
    commands
}

fn finding(command: &DestructiveCommand, location: FileLine, circumstance: &str) -> SkillFinding {
    let damage = &command.damage;
    let wording = damage.kind.wording();
    let rule = (dimension::SAFETY, wording.rule);
    let issue = format!("This {}, {circumstance}", wording.effect);
    let finding = SkillFinding::new(rule, damage.grade, location, issue, wording.fix)
        .hazard(Hazard::Destructive)
        .quoting(&command.quote);
    let was_downloaded_earlier = damage.kind == DamageKind::FetchAndRun
        && value::is_known(&damage.target)
        && !command.quote.contains(&damage.target);
    if was_downloaded_earlier {
        return finding.quoting(&damage.target);
    }
    finding
}
