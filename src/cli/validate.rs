//! `proofmark validate`, and the same check of our own reports.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::exit::Exit;
use super::output;
use crate::app::{self, CitationLookup, Session, judge_report};
use crate::code::error::{Error, Result};
use crate::code::text::{self, printable};
use crate::git::Repo;
use crate::report::{self, Violation};

#[derive(Debug, clap::Args)]
#[command(after_help = "Exit codes:\n  0 valid   1 violations   2 a file cannot be read")]
pub(super) struct ValidateArgs {
    /// Reports, finding documents, envelopes or records; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// How to show the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: output::TextOrJson,

    /// Do not look up citations, as for a report on another repository
    #[arg(long)]
    no_citations: bool,
}

#[derive(Serialize)]
struct Judged {
    file: String,
    contract: Option<&'static str>,
    valid: bool,
    violations: Vec<Violation>,
}

pub(super) fn run(args: &ValidateArgs, session: &Session) -> Result<Exit> {
    let repo = if args.no_citations {
        None
    } else {
        session.repo()?
    };
    let (mut judged, mut exit) = (Vec::new(), Exit::Passed);
    for file in &args.files {
        match judge(args, session, file, repo.as_ref()) {
            Ok(file) => judged.push(file),
            Err(error) if error.is_interrupted() => return Err(error),
            Err(error) => {
                output::complain(&error);
                exit = Exit::CannotRun;
            }
        }
    }
    if exit == Exit::Passed && judged.iter().any(|file| !file.valid) {
        exit = Exit::Failed;
    }
    output::print(&match args.format {
        output::TextOrJson::Text => judged.iter().map(lines).collect(),
        output::TextOrJson::Json => {
            text::json(&serde_json::json!({"valid": exit == Exit::Passed, "files": judged}))
        }
    })?;
    Ok(exit)
}

/// A report of ours that breaks its own contract is a bug.
pub(super) fn check_own(report: &str) -> Result<()> {
    match report::validate(report).violations.first() {
        None => Ok(()),
        Some(Violation {
            line,
            rule,
            message,
        }) => Err(Error::bug(format!(
            "line {line} of this report breaks its contract: [{rule}] {message}"
        ))),
    }
}

fn judge(
    args: &ValidateArgs,
    session: &Session,
    file: &Path,
    repo: Option<&Repo>,
) -> Result<Judged> {
    let lookup = (!args.no_citations).then_some(CitationLookup {
        start: &session.start,
        repo,
        may_read: &|_| true,
    });
    let (contract, violations) = judge_report(app::read_report(session, file)?.as_str(), lookup)?;
    let file = file.display().to_string();
    Ok(Judged {
        file,
        contract,
        valid: violations.is_empty(),
        violations,
    })
}

fn lines(
    Judged {
        file,
        contract,
        valid,
        violations,
    }: &Judged,
) -> String {
    let file = printable(file);
    let line =
        |Violation {
             line,
             rule,
             message,
         }: &Violation| { format!("{file}:{line}: [{rule}] {}\n", printable(message)) };
    match contract {
        Some(contract) if *valid => format!("{file}: valid ({contract})\n"),
        _ => violations.iter().map(line).collect(),
    }
}
