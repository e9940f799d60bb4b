//! `proofmark validate`: checks reports against their contracts.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use super::exit::Exit;
use super::output;
use super::text_or_json::TextOrJson;
use crate::app::{self, CitationLookup, Session, judge_report};
use crate::code::error::Result;
use crate::code::text::printable;
use crate::report::Violation;

/// The arguments of `proofmark validate`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Exit codes:\n  0 valid   1 violations   2 a file cannot be read")]
pub(super) struct ValidateArgs {
    /// Reports, finding documents, envelopes or records; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// How to show the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: TextOrJson,

    /// Do not look up citations, as for a report on another repository
    #[arg(long)]
    no_citations: bool,
}

/// The result for one file, as `--format json` prints it.
#[derive(Serialize)]
struct ValidatedFile {
    file: String,
    /// The contract that it was recognised as having, if any.
    contract: Option<&'static str>,
    valid: bool,
    violations: Vec<Violation>,
}

/// Checks each file. One that cannot be read is reported, and does not stop the others.
pub(super) fn run(args: &ValidateArgs, session: &Session) -> Result<Exit> {
    let repo;
    let mut lookup = None;
    if !args.no_citations {
        repo = session.repo()?;
        lookup = Some(CitationLookup {
            start: &session.start,
            repo: repo.as_ref(),
            may_read: &|_| true,
        });
    }

    let mut files = Vec::new();
    let mut exit = Exit::Passed;
    for path in &args.files {
        match validate_file(session, path, lookup) {
            Ok(file) => files.push(file),
            Err(error) if error.is_interrupted() => return Err(error),
            Err(error) => {
                output::complain(&error);
                exit = Exit::CannotRun;
            }
        }
    }
    if exit == Exit::Passed && files.iter().any(|file| !file.valid) {
        exit = Exit::Failed;
    }

    let result = json!({"valid": exit == Exit::Passed, "files": files});
    args.format
        .print(&result, || files.iter().map(describe).collect())?;
    Ok(exit)
}

fn validate_file(
    session: &Session,
    path: &Path,
    lookup: Option<CitationLookup>,
) -> Result<ValidatedFile> {
    let text = app::read_report(session, path)?;
    let (contract, violations) = judge_report(text.as_str(), lookup)?;
    Ok(ValidatedFile {
        file: path.display().to_string(),
        contract,
        valid: violations.is_empty(),
        violations,
    })
}

/// One line if the file is valid, and otherwise a line for each violation.
fn describe(validated: &ValidatedFile) -> String {
    let file = printable(&validated.file);
    if let Some(contract) = validated.contract
        && validated.valid
    {
        return format!("{file}: valid ({contract})\n");
    }
    let mut text = String::new();
    for violation in &validated.violations {
        let message = printable(&violation.message);
        text += &format!(
            "{file}:{}: [{}] {message}\n",
            violation.line, violation.rule
        );
    }
    text
}
