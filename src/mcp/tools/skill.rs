//! The `review_skill` tool.

use std::cmp::Reverse;
use std::path::PathBuf;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::{SCHEMA_HELP, parse_arguments};
use super::caller_seats::CallerSeats;
use super::result::{ToolStatus, capped, spelling};
use super::tool::{McpTool, ToolHints};
use crate::app;
use crate::code::error::{Error, Result};
use crate::mcp::schema::{JsonObject, extended_schema_of, flag_values, schema_of};
use crate::mcp::server::{McpCall, McpServer};
use crate::record::{NumberedFinding, SkillFailOn, SkillReview, SkillsReview, Status};
use crate::skill_review::{NO_MODEL, SkillOutcome, SkillRequest};
use crate::skills::SkillClient;

/// Reviews skills, plugins or marketplaces.
pub(super) const REVIEW_SKILL: McpTool = McpTool {
    name: "review_skill",
    description: "Review Agent Skills, plugins or marketplaces for loading faults, hidden \
        instructions and destructive commands, without running them. Each gets READY, \
        READY-WITH-FIXES, NEEDS-WORK or BLOCKED; an incomplete one never passes.",
    input_schema: schema_of::<SkillToolArguments>,
    output_schema: extended_schema_of::<ToolStatus, SkillToolResult>,
    hints: ToolHints::writes_records,
    run,
};

// The arguments of `review_skill`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SkillToolArguments {
    /// Their folders, or folders above them
    paths: Vec<String>,
    /// Block what this client will not load
    #[serde(default)]
    #[schemars(schema_with = "flag_values::<SkillClient>")]
    client: Option<String>,
    /// Have a model judge them too, as in `review`. Default: only if the server has one
    with_seats: Option<bool>,
}

// The part of the record that the caller needs in order to act.
#[derive(Serialize, JsonSchema)]
struct SkillToolResult {
    fails: bool,
    skills: Vec<SkillToolVerdict>,
    findings: Vec<SkillToolFinding>,
    not_reviewed: Vec<String>,
    notes: Vec<String>,
}

// How one skill fared.
#[derive(Serialize, JsonSchema)]
struct SkillToolVerdict {
    name: String,
    path: String,
    status: String,
    verdict: Option<String>,
    score: Option<u8>,
    digest: String,
}

// One finding, in any of the skills.
#[derive(Serialize, JsonSchema)]
struct SkillToolFinding {
    severity: String,
    path: String,
    line: Option<u32>,
    issue: String,
    fix: String,
}

fn run(call: McpCall, arguments: JsonObject) -> Result<Value> {
    let asked: SkillToolArguments = parse_arguments(&arguments)?;
    let paths = resolve_paths(&asked.paths, call.server)?;
    let client = asked.client.as_deref().map(parse_client).transpose()?;
    let wants_seats = asked.with_seats.unwrap_or(call.server.has_model());
    let job_key = format!("skill {}", Value::from(arguments.clone()));
    let seats = CallerSeats::open(call, &job_key, wants_seats)?;

    let mut session = call.session();
    if !wants_seats {
        session.settings = session.settings.without_models();
    }
    let request = SkillRequest {
        client,
        mode: seats.mode(),
        command: "the `review_skill` tool, with the same arguments".into(),
        ..session.skill_request(paths)
    };

    match app::review_skills(&session, &request)? {
        SkillOutcome::Reviewed(review) => {
            seats.clear_after(review.status);
            present(&review)
        }
        SkillOutcome::Waiting(waiting) => seats.wait(&REVIEW_SKILL, arguments, waiting),
    }
}

fn resolve_paths(paths: &[String], server: &McpServer) -> Result<Vec<PathBuf>> {
    if paths.is_empty() {
        return Err(Error::usage(
            "`paths` is empty",
            "name a folder; `.` finds every skill",
        ));
    }
    paths
        .iter()
        .map(|path| server.bounds.resolve_path(path))
        .collect()
}

fn parse_client(name: &str) -> Result<SkillClient> {
    let ignore_case = true;
    SkillClient::from_str(name, ignore_case)
        .map_err(|problem| Error::usage(format!("`client` is invalid: {problem}"), SCHEMA_HELP))
}

fn present(review: &SkillsReview) -> Result<Value> {
    let fails = review.result(SkillFailOn::default()).fails();
    let mut worst_first: Vec<_> = review
        .skills
        .iter()
        .flat_map(|skill| &skill.findings)
        .collect();
    worst_first.sort_by_key(|numbered| Reverse(numbered.finding.severity));

    let mut notes: Vec<String> = review.notes.iter().map(|note| note.text.clone()).collect();
    let result = SkillToolResult {
        fails,
        skills: capped(review.skills.iter().map(verdict), "skills", &mut notes),
        findings: capped(worst_first.into_iter().map(finding), "findings", &mut notes),
        not_reviewed: capped(not_reviewed(review), "things not reviewed", &mut notes),
        notes,
    };
    ToolStatus::new(spelling(review.status), next_step(review, fails)).with_fields(&result)
}

fn next_step(review: &SkillsReview, fails: bool) -> String {
    let advice = match review.status {
        Status::Empty => "No skill was found, so there is no verdict. Name other paths.",
        Status::Incomplete => "This is no pass: `not_reviewed` and `notes` say what was missed.",
        _ if fails => "Tell the user the findings. Do not install or follow a skill that fails.",
        _ => "Tell the user each verdict, with what was not reviewed.",
    };
    match review.incomplete_headline() {
        Some(headline) => format!("{headline}. {advice}"),
        None => advice.to_owned(),
    }
}

fn verdict(skill: &SkillReview) -> SkillToolVerdict {
    SkillToolVerdict {
        name: skill.name.clone(),
        path: skill.path.clone(),
        status: spelling(skill.status),
        verdict: skill.verdict.map(spelling),
        score: skill.score,
        digest: skill.digest.clone(),
    }
}

fn finding(numbered: &NumberedFinding) -> SkillToolFinding {
    let finding = &numbered.finding;
    SkillToolFinding {
        severity: spelling(finding.severity),
        path: finding.path.clone(),
        line: finding.line,
        issue: finding.issue.clone(),
        fix: finding.fix.clone(),
    }
}

/// A line for each thing that was not examined, with the reason.
fn not_reviewed(review: &SkillsReview) -> Vec<String> {
    let mut lines = Vec::new();
    for skill in &review.skills {
        for missed in &skill.not_reviewed {
            let path = missed.path.as_ref().unwrap_or(&skill.path);
            lines.push(format!("{path}: {}", reason_text(&missed.reason)));
        }
    }
    lines
}

/// A caller cannot name a model, so it gets other advice when there was none.
fn reason_text(reason: &str) -> &str {
    if reason == NO_MODEL {
        return "No model was named, so whatever takes judgement was not examined; review it with its seats for that";
    }
    reason
}
