//! Asks whether a change's tests can fail: it runs them against the code from before the change.
//!
//! Tests are told from the product by their paths. So it says nothing of a change that has tests inside
//! its product's files, as Rust has, since those may be the ones that fail.

use super::command::VerifyCommand;
use super::job::FileContents;
use super::session::Sandbox;
use super::verify::run_in_sandbox;
use crate::code::change::{FileChange, FileClass, FileMode, Repository, Side, is_source_path};
use crate::code::error::Result;
use crate::code::finding::{Category, Finding, Location, Severity, Source};
use crate::code::syntax::{Outline, is_test_path};
use crate::code::text::{Lines, Pattern, some_of};

/// A finding, if the command passes with the change's new and edited tests in the base. The command must
/// be known to pass at the head. `descriptions` are the change's commit messages and its request's text.
pub fn tests_that_cannot_fail(
    command: &VerifyCommand,
    sandbox: &Sandbox,
    descriptions: &[String],
) -> Result<Option<Finding>> {
    let subject = sandbox.subject;
    let files = subject.change.files.iter();
    let (mut tests, product): (Vec<&FileChange>, Vec<&FileChange>) =
        files.partition(|file| is_test_path(&file.path));
    tests.retain(|file| is_file_at_head(file) && sandbox.shows(&file.path));
    let mut written: Vec<&FileChange> = tests.clone();
    written.retain(|file| file.changed_lines(Side::Head).next().is_some());
    // Test code is a better place for the finding than the data that it reads.
    written.sort_by_key(|file| !is_source_path(&file.path));

    let edits_product = product.iter().any(|file| is_edited_source(file));
    let has_base = subject.trees.id_of(Side::Base).is_some();
    let Some(first) = written.first() else {
        return Ok(None);
    };
    if !has_base || !edits_product || product.iter().any(|file| adds_inline_test(file)) {
        return Ok(None);
    }

    let paths: Vec<&str> = tests.iter().map(|file| file.path.as_str()).collect();
    let mut edits = FileContents::new();
    for (path, bytes) in paths.iter().zip(subject.trees.bytes(&paths)?) {
        // Without one of its files, a test that passes shows nothing.
        let Some(bytes) = bytes else { return Ok(None) };
        edits.insert((*path).to_owned(), bytes);
    }
    subject
        .progress
        .stage("running the change's tests at the base");
    match run_in_sandbox(command, sandbox, Side::Base, &edits) {
        Ok(ran) if ran.status.success() => {}
        Err(error) if error.is_interrupted() => return Err(error),
        _ => return Ok(None),
    }

    let names: Vec<&str> = written.iter().map(|file| file.path.as_str()).collect();
    let is_fix = descriptions.iter().any(|text| says_it_fixes_a_bug(text));
    Ok(Some(finding(
        &command.name(subject.masker),
        first,
        &names,
        is_fix,
    )))
}

fn finding(command: &str, first: &FileChange, paths: &[&str], is_fix: bool) -> Finding {
    let mut added = first.changed_lines(Side::Head);
    let text = first.text(Side::Head);
    let line = added.find(|&line| text.is_some_and(|text| !text.line(line).trim().is_empty()));
    let location = Location::new(&first.path, Side::Head, line.map(Lines::one));
    let (severity, consequence) = if is_fix {
        (
            Severity::Medium,
            "The change says that it fixes a bug, and no test would notice its return",
        )
    } else {
        (Severity::Low, "So they do not test what the change does")
    };
    let title = format!("The change's tests pass under {command} without the change");
    Finding {
        category: Category::Test,
        impact: format!(
            "The command also passes when {} is put into the code from before the change. {consequence}.",
            some_of(paths)
        ),
        fix: "Add a test that fails on the old code, and see that the command runs it.".into(),
        ..Finding::new(Source::Verify, severity, location, title)
    }
}

fn is_file_at_head(file: &FileChange) -> bool {
    let mode = file.version(Side::Head).map(|version| version.mode);
    matches!(mode, Some(FileMode::File | FileMode::Executable))
}

fn is_edited_source(file: &FileChange) -> bool {
    file.class == FileClass::Authored && is_source_path(&file.path) && !file.edits().is_empty()
}

fn adds_inline_test(file: &FileChange) -> bool {
    let outline = file
        .text(Side::Head)
        .and_then(|text| Outline::parse(&file.path, text));
    outline.is_some_and(|outline| {
        file.changed_lines(Side::Head)
            .any(|line| outline.is_test(line))
    })
}

/// Whether the first line of a commit message or a request speaks of fixing the product.
fn says_it_fixes_a_bug(text: &str) -> bool {
    static FIX: Pattern = Pattern::new(r"(?i-u)\b(fix(es|ed|ing)?|bug(fix)?|hotfix|regression)\b");
    static CHORE: Pattern = Pattern::new(
        r"(?i-u)\bfix\w*[ (:]+((a|an|the|some) )?(typo|spelling|lint|clippy|format|style|doc|comment|readme|ci\b|test|flak|warning|build\b)|^(docs|style|test|chore|ci|refactor)\b",
    );
    let subject = text.lines().next().unwrap_or_default();
    FIX.is_match(subject) && !CHORE.is_match(subject)
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_fix_of_the_product_is_told_from_a_chore() {
        let fixes = [
            "Fix the mean of no items",
            "fix(stats): empty list",
            "Handle [] (fixes #4)",
            "Bugfix: mean",
        ];
        for subject in fixes {
            assert!(says_it_fixes_a_bug(subject), "{subject}");
        }
        let others = [
            "Add a prefix",
            "Fix a typo",
            "fix(docs): link",
            "test: fix order",
            "Add a\n\nTo fix later",
            "Add debug output",
        ];
        for subject in others {
            assert!(!says_it_fixes_a_bug(subject), "{subject}");
        }
    }
}
