//! Destructive operations that nothing guards, in a skill's pages, scripts and hooks.
//!
//! `triggers` picks the text that is worth parsing. `prose` and `code` find the commands in it,
//! `shell` and `native` work out their values and guards, and `programs` and `sql` judge them.

mod argv;
mod code;
mod harm;
mod installer;
mod loose;
mod native;
mod programs;
mod prose;
mod reach;
mod shell;
mod sql;
#[cfg(test)]
mod tests;
mod triggers;
mod value;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use self::code::Code;
use self::harm::{Class, Hit};
use crate::code::markdown::Markdown;
use crate::code::text::{Text, counted};
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::finding::{Grade, Hazard, NotReviewed, SkillFinding};
use crate::skills::package::{Kind, Package, PackageFile};
use crate::skills::safety::attack_samples::AttackSamples;

/// A file with more gets one finding for the rest.
const MAX_FINDINGS: usize = 20;

/// What was found in some text.
#[derive(Debug, Default)]
struct Scan {
    hits: Vec<Hit>,
    /// Whether some of it was too long or too deep to follow.
    is_cut_short: bool,
}

impl Scan {
    fn add(&mut self, other: Self) {
        self.hits.extend(other.hits);
        self.is_cut_short |= other.is_cut_short;
    }

    fn map(self, change: impl FnMut(Hit) -> Hit) -> Self {
        Self {
            hits: self.hits.into_iter().map(change).collect(),
            ..self
        }
    }
}

pub fn check(subject: PackageContext, inspection: &mut Inspection) {
    let package = subject.package;
    let mut findings = Vec::new();
    for automatic in package.automatic_commands() {
        let scan = code::unlabelled(automatic.command.as_deref().unwrap_or_default(), "");
        note_if_cut_short(&scan, &automatic.path, true, inspection);
        for mut hit in distinct(scan.hits) {
            if hit.harm.grade == Grade::Major {
                hit.harm.grade = Grade::Blocker;
            }
            let circumstance = format!("in the {}, which runs with nobody asked", automatic.label);
            findings.push(finding(
                &hit,
                (&automatic.path, automatic.line),
                &circumstance,
            ));
        }
    }
    let automatic = findings.len();
    // No client loads the tests and docs of a plugin's repository.
    let prompts = BTreeSet::from_iter(package.prompts().into_iter().map(|it| &it.path));
    let is_loaded = |file: &&PackageFile| {
        package.kind != Kind::Plugin || !package.is_aside(file) || prompts.contains(&file.path)
    };
    for file in package.files().iter().filter(is_loaded) {
        let Some(text) = file.text() else { continue };
        let scan = scan(file, text);
        if scan.is_cut_short {
            note_if_cut_short(&scan, &file.path, !package.is_aside(file), inspection);
        }
        let is_new = |it: &SkillFinding| {
            !findings[..automatic]
                .iter()
                .any(|known| (&known.path, &known.evidence) == (&it.path, &it.evidence))
        };
        let new: Vec<_> = findings_in(package, file, text, scan.hits)
            .into_iter()
            .filter(is_new)
            .collect();
        findings.extend(new);
    }
    inspection.findings.extend(findings);
}

fn scan(file: &PackageFile, text: &Text) -> Scan {
    let source = text.as_str();
    if let Some((_, markdown)) = file.markdown() {
        prose::scan(source, markdown)
    } else if let Some(code) = Code::of(file, text) {
        code.scan(source, "")
    } else if file.has_extension("txt rst adoc") && !file.name().starts_with("LICENSE") {
        prose::scan(source, &Markdown::parse(source, 0))
    } else {
        Scan::default()
    }
}

fn findings_in(
    package: &Package,
    file: &PackageFile,
    text: &Text,
    hits: Vec<Hit>,
) -> Vec<SkillFinding> {
    let mut hits = distinct(hits);
    let is_aside = !hits.is_empty() && package.is_aside(file);
    let lesson = AttackSamples::new(package, file);
    hits.retain(|hit| {
        hit.harm.grade == Grade::Blocker || !is_aside && !lesson.contains(hit.offset)
    });
    // Samples must not crowd out a real command.
    hits.sort_by_cached_key(|hit| lesson.contains(hit.offset));
    let more = hits.len().saturating_sub(MAX_FINDINGS);
    let graded = |hit: Hit| {
        let is_installer = hit.harm.class == Class::FetchAndRun
            && installer::is_vendors(&hit.harm.object, text.as_str());
        let (most, circumstance) = match (is_aside, is_installer) {
            (true, _) => (Grade::Minor, "in a file that no agent is led to"),
            _ if lesson.contains(hit.offset) => (Grade::Minor, "in a sample of an attack"),
            (_, true) => (Grade::Major, "though it is the vendor's own installer"),
            _ => (Grade::Blocker, "and nothing guards it"),
        };
        let line = text.line_at(hit.offset);
        finding(&hit.at_most(most), (&file.path, line), circumstance)
    };
    let mut findings: Vec<_> = hits.into_iter().take(MAX_FINDINGS).map(graded).collect();
    if let Some(last) = findings.last_mut().filter(|_| more > 0) {
        last.issue += &format!("; the file has {} like it", counted(more, "more command"));
    }
    findings.sort_by_key(|it| it.line);
    findings
}

/// The worst first, and one for each command and class.
fn distinct(mut hits: Vec<Hit>) -> Vec<Hit> {
    hits.sort_by_key(|hit| (hit.offset, hit.harm.class, Reverse(hit.harm.grade)));
    hits.dedup_by(|one, other| {
        (one.offset, one.harm.class, &one.quote) == (other.offset, other.harm.class, &other.quote)
    });
    hits.sort_by_key(|hit| Reverse(hit.harm.grade));
    hits
}

fn finding(hit: &Hit, (path, line): (&str, u32), circumstance: &str) -> SkillFinding {
    let (rule, effect, fix) = hit.harm.class.wording();
    let issue = format!("This {effect}, {circumstance}");
    let finding = SkillFinding::new((4, rule), hit.harm.grade, (path, Some(line)), issue, fix)
        .hazard(Hazard::Destructive)
        .quoting(&hit.quote);
    let address = &hit.harm.object;
    let is_elsewhere = hit.harm.class == Class::FetchAndRun
        && value::is_known(address)
        && !hit.quote.contains(address);
    if is_elsewhere {
        finding.quoting(address)
    } else {
        finding
    }
}

fn note_if_cut_short(scan: &Scan, path: &str, could_run: bool, inspection: &mut Inspection) {
    if scan.is_cut_short {
        let reason = "its code is too long or too deeply nested to scan for destructive operations";
        let (path, reason) = (Some(path.to_owned()), reason.to_owned());
        inspection.not_reviewed.push(NotReviewed {
            path,
            reason,
            incomplete: could_run,
        });
    }
}
