//! The scan for destructive operations that nothing guards, in a skill's pages, scripts and hooks.
//!
//! # Method
//!
//! `prefilter` picks the text that is worth parsing. `prose` finds the commands that a page orders,
//! and `code` hands each script or code block to the reader for its language. `shell` and
//! `python_js` follow the code without running it, to learn what each command acts on and whether a
//! confirmation, a test or a backup guards it. `programs` and `sql` then say what damage the
//! command does, by how much its target takes in. Last, `findings` adjusts the grade to where the
//! command stands: up if it runs by itself, down if it is a test or a sample.
//!
//! # Blind spots
//!
//! The scan knows a fixed list of programs, calls and English phrases, and sees one file at a time.
//! A destructive command of any other program passes, and so does a path that a caller supplies,
//! which is taken to be narrow. It can also err the other way, as it cannot always tell a
//! tutorial's command from an order. Code that is too long or too deep to follow is listed as not
//! reviewed.

mod argv;
mod code;
mod damage;
mod data_files;
mod findings;
mod installer;
mod other_languages;
mod path_scope;
mod prefilter;
mod programs;
mod prose;
mod python_js;
mod scan;
mod shell;
mod snippet;
mod sql;
#[cfg(test)]
mod tests;
mod value;

use std::collections::BTreeSet;

use self::code::CodeKind;
use self::scan::DamageScan;
use crate::code::markdown::Markdown;
use crate::code::text::Text;
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::finding::{NotReviewed, SkillFinding};
use crate::skills::package::{Kind, Package, PackageFile};

/// Scans everything in a package that runs by itself, and then every file.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let automatic = check_automatic_commands(context.package, inspection);
    let mut in_files = check_files(context.package, inspection);
    // An automatic command is found again in the file that declares it.
    in_files.retain(|finding| {
        let is_same =
            |known: &SkillFinding| known.path == finding.path && known.evidence == finding.evidence;
        !automatic.iter().any(is_same)
    });
    inspection.findings.extend(automatic);
    inspection.findings.extend(in_files);
}

fn check_automatic_commands(package: &Package, inspection: &mut Inspection) -> Vec<SkillFinding> {
    let mut found = Vec::new();
    for automatic in package.automatic_commands() {
        let Some(command) = &automatic.command else {
            continue;
        };
        let scan = snippet::scan_unlabelled(command, "");
        if scan.is_cut_short {
            inspection
                .not_reviewed
                .push(cut_short(&automatic.path, true));
        }
        found.extend(findings::for_automatic_command(automatic, scan.commands));
    }
    found
}

fn check_files(package: &Package, inspection: &mut Inspection) -> Vec<SkillFinding> {
    let prompts: BTreeSet<&String> = package
        .prompts()
        .into_iter()
        .map(|file| &file.path)
        .collect();
    let mut found = Vec::new();
    for file in package.files() {
        let Some(text) = file.text() else { continue };
        // No client loads the tests and docs of a plugin's repository.
        if package.kind == Kind::Plugin
            && package.is_auxiliary(file)
            && !prompts.contains(&file.path)
        {
            tracing::trace!(
                path = file.path,
                "not scanning a plugin's auxiliary file for destructive operations"
            );
            continue;
        }
        let scan = scan_file(file, text);
        if scan.is_cut_short {
            let could_run = !package.is_auxiliary(file);
            inspection
                .not_reviewed
                .push(cut_short(&file.path, could_run));
        }
        found.extend(findings::for_file(package, file, text, scan.commands));
    }
    found
}

fn scan_file(file: &PackageFile, text: &Text) -> DamageScan {
    let source = text.as_str();
    if let Some((_, markdown)) = file.markdown() {
        prose::scan(source, markdown)
    } else if let Some(kind) = CodeKind::from_file(file, text) {
        kind.scan(source, "")
    } else if file.has_extension("txt rst adoc") && !file.name().starts_with("LICENSE") {
        prose::scan(source, &Markdown::parse(source, 0))
    } else {
        DamageScan::default()
    }
}

/// The note that a file was scanned only in part. If it could run, the review is incomplete.
fn cut_short(path: &str, could_run: bool) -> NotReviewed {
    tracing::debug!(path, "the scan for destructive operations gave up");
    let reason = "its code is too long or too deeply nested to scan for destructive operations";
    NotReviewed {
        path: Some(path.to_owned()),
        reason: reason.to_owned(),
        incomplete: could_run,
    }
}
