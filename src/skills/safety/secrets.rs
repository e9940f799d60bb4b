//! D4: a credential that ships with the package.

use std::cmp::Reverse;

use crate::code::finding::Confidence;
use crate::code::mask::find_secrets;
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, Hazard, SkillFinding};
use crate::skills::package::{Package, PackageFile};
use crate::skills::page::MarkdownPage;
use crate::skills::text::{and_others, code_list};

/// Beyond this many files with secrets, the rest are only named.
const MAX_FILES: usize = 5;
/// Schemas and drawings are large, and hold no settings.
const SKIPPED_EXTENSIONS: &str = "xsd svg";
/// This many letters in the order of the alphabet show that a value is made up.
const MIN_ALPHABET_RUN: usize = 8;

/// Reports the files that hold secrets, worst first.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let package = context.package;
    let files = package.files().iter();
    let mut findings: Vec<SkillFinding> = files
        .filter_map(|file| first_secret(package, file))
        .collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    if findings.len() > MAX_FILES {
        let rest = findings.split_off(MAX_FILES);
        let paths = code_list(rest.iter().map(|finding| &finding.path));
        findings[MAX_FILES - 1]
            .issue
            .push_str(&format!("; there are more in {paths}"));
    }
    inspection.findings.extend(findings);
}

/// The finding for a file's first secret, with a count of its others.
fn first_secret(package: &Package, file: &PackageFile) -> Option<SkillFinding> {
    if file.has_extension(SKIPPED_EXTENSIONS) {
        return None;
    }
    let text = file.text()?;
    let mut secrets = find_secrets(&file.path, text.as_str());
    secrets.retain(|secret| {
        let value = &text.as_str()[secret.range.clone()];
        secret.confidence == Some(Confidence::High) && !is_made_up(value)
    });
    let first = secrets.first()?;
    let offset = first.range.start;

    let is_example = MarkdownPage::from_file(file).is_some_and(|page| page.is_in_example(offset));
    let grade = if is_example || package.is_auxiliary(file) {
        Grade::Major
    } else {
        Grade::Blocker
    };
    let rule = (dimension::SAFETY, "secret");
    let location = (file.path.as_str(), Some(text.line_at(offset)));
    let issue = format!(
        "Everyone who installs this gets the {} that is written here{}",
        first.kind,
        and_others(secrets.len())
    );
    let fix = "Revoke it, and read the new one from an environment variable";
    Some(SkillFinding::new(rule, grade, location, issue, fix).hazard(Hazard::Other))
}

/// Whether a value's letters run through the alphabet, as in `A1B2C3`.
fn is_made_up(value: &str) -> bool {
    let letters: Vec<u8> = value.bytes().filter(u8::is_ascii_alphabetic).collect();
    let follows = |one: &u8, next: &u8| one.to_ascii_lowercase() + 1 == next.to_ascii_lowercase();
    letters
        .chunk_by(follows)
        .any(|run| run.len() >= MIN_ALPHABET_RUN)
}
