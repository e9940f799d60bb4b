//! `proofmark tally`.

use std::iter::repeat_n;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::output::{self, TextOrJson};
use super::{Exit, input};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::pipeline::input_name;
use crate::report;
use crate::rules::{Counts, Priority, ScoreTable};
use crate::verdict::{Contract, Grounds, MergeClass, Playbook, Tally};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A JSON array of findings, each with a `severity` or a `mergeClass`; `-` is standard input
    file: PathBuf,

    /// Whose formula to use; under `rules`, the default score table
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    contract: Contract,

    /// How many items remain unverified
    #[arg(long, value_name = "N", default_value_t)]
    unverified: usize,

    /// How many acceptance criteria are unmet, but safe to ship without
    #[arg(long, value_name = "N", default_value_t)]
    unmet_safe: u16,

    /// How many acceptance criteria are unmet, and unsafe to ship without
    #[arg(long, value_name = "N", default_value_t)]
    unmet_unsafe: u16,

    /// How to show the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: TextOrJson,
}

pub(super) fn run(args: &Args, start: &Path) -> Result<Exit> {
    let mut severities = severities(input::read(start, &args.file)?.as_str()).map_err(|cause| {
        Error::new(
            format!("{}: {cause}", input_name(&args.file)),
            "give a JSON array of findings, each with a `severity` (critical, high, medium, low) or \
             a `mergeClass` (must-fix, should-fix, nit)",
        )
    })?;
    severities.extend(repeat_n(Severity::High, args.unmet_unsafe.into()));
    severities.extend(repeat_n(Severity::Medium, args.unmet_safe.into()));
    let tally = Tally::of(severities.iter().map(|&it| it.into()), args.unverified);
    let mut lines = tally.headline().to_vec();
    let (mut verdict, mut score) = (Some(tally.verdict()), Some(tally.score()));
    if let Some(playbook) = Playbook::of(args.contract) {
        let worst = severities.iter().copied().max();
        let recommendation = playbook.recommend(Grounds { worst, ..Grounds::default() });
        (verdict, score, lines) = (Some(recommendation), None, vec![recommendation.to_string()]);
    } else if args.contract == Contract::Rules {
        let counts: Counts = severities.into_iter().map(Priority::from).collect();
        (verdict, score) = (None, ScoreTable::default().row_for(counts).map(|row| row.score));
        lines =
            score.iter().map(|it| format!("score {it}/5")).chain([counts.to_string()]).collect();
    }
    output::print(&match args.format {
        TextOrJson::Text => lines.join("\n") + "\n",
        TextOrJson::Json => {
            report::json(&json!({"verdict": verdict, "score": score, "tally": tally}))
        }
    })?;
    Ok(Exit::Passed)
}

fn severities(text: &str) -> std::result::Result<Vec<Severity>, String> {
    let json: Value =
        serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"))?;
    let findings = json.as_array().ok_or("it is not an array")?;
    let numbered =
        |(number, finding)| severity(finding).map_err(|cause| format!("item {number} {cause}"));
    (1..).zip(findings).map(numbered).collect()
}

fn severity(finding: &Value) -> std::result::Result<Severity, String> {
    let read = |key: &str, parse: fn(&str) -> Option<Severity>| match &finding[key] {
        Value::Null => Ok(None),
        word => {
            word.as_str().and_then(parse).map(Some).ok_or(format!("has the unknown `{key}` {word}"))
        }
    };
    let of_class = |word: &str| {
        let mut mildest = [Severity::High, Severity::Medium, Severity::Low].into_iter();
        mildest.find(|&it| word.trim().eq_ignore_ascii_case(MergeClass::from(it).name()))
    };
    match (read("severity", Severity::parse)?, read("mergeClass", of_class)?) {
        (Some(one), Some(other)) if MergeClass::from(one) != other.into() => {
            Err("has a `severity` and a `mergeClass` that differ".into())
        }
        (one, other) => one.or(other).ok_or("has no `severity` or `mergeClass`".into()),
    }
}
