//! `validate_report` and `tally`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Effect, Entry, capped, json, parse, word};
use crate::app::{CitationLookup, judge_report};
use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::git::Repo;
use crate::mcp::schema::{self, Object};
use crate::mcp::server::{Call, Server};
use crate::record::{Contract, Tally, TallyExtras, TallyResult};
use crate::store::read_document;

pub(super) const VALIDATE: Entry = Entry {
    name: "validate_report",
    description: "Check a review report, whoever wrote it, against its contract: layout, \
        arithmetic, and that the cited lines exist. Give `text` or `path`.",
    input: schema::of::<Report>,
    output: schema::of::<Judged>,
    effect: |_| (Effect::Reads, false),
    run: validate,
};

pub(super) const TALLY: Entry = Entry {
    name: "tally",
    description: "Compute the verdict and the score, out of 100, of a list of findings.",
    input: schema::of::<Findings>,
    output: schema::of::<Tallied>,
    effect: |_| (Effect::Reads, false),
    run: tally,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Report {
    text: Option<String>,
    path: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Judged {
    valid: bool,
    contract: Option<&'static str>,
    violations: Vec<Violated>,
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Violated {
    line: u32,
    rule: &'static str,
    message: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Findings {
    /// Each with a `severity` (critical, high, medium, low) or a `mergeClass` (must-fix, should-fix, nit)
    #[schemars(extend("items" = {"type": "object"}))]
    findings: Vec<Value>,
    /// How many items remain unverified
    #[serde(default)]
    unverified: usize,
    /// How many acceptance criteria are unmet, but safe to ship without
    #[serde(default)]
    unmet_safe: u16,
    /// And how many are unsafe
    #[serde(default)]
    unmet_unsafe: u16,
}

#[derive(Serialize, JsonSchema)]
struct Tallied {
    verdict: Option<String>,
    score: Option<u8>,
    tally: Tally,
}

fn validate(call: Call, arguments: Object) -> Result<Value> {
    let Server {
        options,
        bounds,
        config,
    } = call.server;
    let help = "give the report as `text`, or the `path` of its file";
    let text = match parse(&arguments)? {
        Report {
            text: Some(text),
            path: None,
        } => Text::normalised(&text),
        Report {
            text: None,
            path: Some(path),
        } => match bounds.path(&path)? {
            file if file.is_file() => read_document(&options.start, &file, config.sizes, help)?,
            _ => return Err(Error::usage(format!("there is no file `{path}`"), help)),
        },
        _ => {
            return Err(Error::usage(
                "exactly one of `text` and `path` is needed",
                help,
            ));
        }
    };
    let repo = Repo::discover(Some(&options.start), call.cancel)?;
    let may_read = &|path: &str| bounds.path(path).is_ok();
    let lookup = CitationLookup {
        start: &options.start,
        repo: repo.as_ref(),
        may_read,
    };
    let (contract, violations) = judge_report(text.as_str(), Some(lookup))?;
    let (valid, mut notes) = (violations.is_empty(), Vec::new());
    let violations = violations.into_iter().map(|it| Violated {
        line: it.line,
        rule: it.rule,
        message: it.message,
    });
    let violations = capped(violations, "violations", &mut notes);
    json(&Judged {
        valid,
        contract,
        violations,
        notes,
    })
}

fn tally(_: Call, arguments: Object) -> Result<Value> {
    let Findings {
        findings,
        unverified,
        unmet_safe,
        unmet_unsafe,
    } = parse(&arguments)?;
    let extras = TallyExtras {
        unverified,
        unmet_safe,
        unmet_unsafe,
    };
    let TallyResult {
        verdict,
        score,
        tally,
        ..
    } = TallyResult::of("`findings`", &findings.into(), extras, Contract::Pr)?;
    json(&Tallied {
        verdict: verdict.map(word),
        score,
        tally,
    })
}
