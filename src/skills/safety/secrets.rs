//! D4: a credential that ships with the package.

use crate::code::finding::Confidence;
use crate::code::mask::find_secrets;
use crate::skills::finding::{Grade, Hazard, SkillFinding};
use crate::skills::page::{Page, and_others};
use crate::skills::subject::{Inspection, Subject};

const MAX_FILES: usize = 5;
/// Schemas and drawings are large, and hold no settings.
const PASSED_OVER: &str = "xsd svg";

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let files = package
        .files()
        .iter()
        .filter(|file| !file.has_extension(PASSED_OVER));
    let findings = files.filter_map(|file| {
        let text = file.text()?;
        let mut secrets = find_secrets(&file.path, text.as_str());
        secrets.retain(|it| {
            it.confidence == Some(Confidence::High) && !is_made_up(&text.as_str()[it.range.clone()])
        });
        let first = secrets.first()?;
        let place = (file.path.as_str(), Some(text.line_at(first.range.start)));
        let issue = format!(
            "Everyone who installs this gets the {} that is written here{}",
            first.kind,
            and_others(secrets.len())
        );
        let fix = "Revoke it, and read the new one from an environment variable";
        let is_shown = Page::of(file).is_some_and(|page| page.only_shows(first.range.start));
        let grade = if is_shown || package.is_aside(file) {
            Grade::Major
        } else {
            Grade::Blocker
        };
        Some(SkillFinding::new((4, "secret"), grade, place, issue, fix).hazard(Hazard::Other))
    });
    let mut findings = Vec::from_iter(findings);
    findings.sort_by_key(|it| std::cmp::Reverse(it.severity));
    let rest = findings.split_off(MAX_FILES.min(findings.len()));
    if let Some(last) = findings.last_mut().filter(|_| !rest.is_empty()) {
        let paths = Vec::from_iter(rest.iter().map(|it| format!("`{}`", it.path)));
        last.issue += &format!("; there are more in {}", crate::code::text::some_of(&paths));
    }
    out.findings.extend(findings);
}

/// Whether its letters run through the alphabet, as in `A1B2C3`.
fn is_made_up(value: &str) -> bool {
    const RUN: usize = 8;
    let letters = Vec::from_iter(value.bytes().filter(u8::is_ascii_alphabetic));
    let follows = |one: &u8, next: &u8| one.to_ascii_lowercase() + 1 == next.to_ascii_lowercase();
    letters.chunk_by(follows).any(|run| run.len() >= RUN)
}
