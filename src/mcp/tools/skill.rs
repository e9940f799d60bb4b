//! `review_skill`.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Effect, Entry, ToolStatus, capped, parse, word};
use crate::app;
use crate::code::error::{Error, Result};
use crate::mcp::schema::{self, Object, choice};
use crate::mcp::seats::PendingSeats;
use crate::mcp::server::Call;
use crate::record::{NumberedFinding, SkillFailOn, SkillsReview, Status};
use crate::seats::SeatMode;
use crate::skill_review::{NO_MODEL, SkillOutcome, SkillRequest};
use crate::skills::{NotReviewed, SkillClient};
use crate::store::ReplyRetention;

pub(super) const TOOL: Entry = Entry {
    name: "review_skill",
    description: "Review Agent Skills, plugins or marketplaces for loading faults, hidden \
        instructions and destructive commands, without running them. Each gets READY, \
        READY-WITH-FIXES, NEEDS-WORK or BLOCKED; an incomplete one never passes.",
    input: schema::of::<Arguments>,
    output: schema::extended::<ToolStatus, Reviewed>,
    effect: |server| (Effect::Records, server.has_model()),
    run,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Their folders, or folders above them
    paths: Vec<String>,
    /// Block what this client will not load
    #[serde(default)]
    #[schemars(schema_with = "choice::<SkillClient>")]
    client: Option<String>,
    /// Have a model judge them too, as in `review`. Default: only if the server has one
    with_seats: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct Reviewed {
    fails: bool,
    skills: Vec<Skill>,
    findings: Vec<Found>,
    not_reviewed: Vec<String>,
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Skill {
    name: String,
    path: String,
    status: String,
    verdict: Option<String>,
    score: Option<u8>,
    digest: String,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    severity: String,
    path: String,
    line: Option<u32>,
    issue: String,
    fix: String,
}

fn run(call: Call, arguments: Object) -> Result<Value> {
    let (asked, server): (Arguments, _) = (parse(&arguments)?, call.server);
    if asked.paths.is_empty() {
        return Err(Error::usage(
            "`paths` is empty",
            "name a folder; `.` finds every skill",
        ));
    }
    let paths = asked
        .paths
        .iter()
        .map(|path| server.bounds.path(path))
        .collect::<Result<_>>()?;
    let client = asked
        .client
        .map(|name| SkillClient::from_str(&name, true))
        .transpose();
    let client = client.map_err(|fault| {
        Error::usage(
            format!("`client` is invalid: {fault}"),
            "follow the tool's input schema",
        )
    })?;
    let with_seats = asked.with_seats.unwrap_or(server.has_model());
    let subject = format!("skill {}", Value::from(arguments.clone()));
    let bench = (with_seats && !server.has_model())
        .then(|| PendingSeats::open(call, &subject))
        .transpose()?;
    let mut session = call.session();
    if !with_seats {
        session.settings = session.settings.without_models();
    }
    let request = SkillRequest {
        client,
        mode: bench.as_ref().map_or(SeatMode::Ask, PendingSeats::mode),
        command: "the `review_skill` tool, with the same arguments".into(),
        ..session.skill_request(paths)
    };
    match (app::review_skills(&session, &request)?, bench) {
        (SkillOutcome::Reviewed(review), bench) => {
            let replies = ReplyRetention::unless(review.status == Status::Incomplete);
            bench.iter().for_each(|bench| bench.clear(replies));
            present(&review)
        }
        (SkillOutcome::Waiting(waiting), Some(bench)) => {
            ToolStatus::waiting(bench.wait(TOOL.name, arguments, waiting)?)
        }
        (SkillOutcome::Waiting(_), None) => Err(Error::bug("the review waits, but has no seats")),
    }
}

fn present(review: &SkillsReview) -> Result<Value> {
    let mut findings = Vec::from_iter(review.skills.iter().flat_map(|skill| &skill.findings));
    findings.sort_by_key(|it| std::cmp::Reverse(it.finding.severity));
    let fails = review.result(SkillFailOn::default()).fails();
    let next = match review.status {
        Status::Empty => "No skill was found, so there is no verdict. Name other paths.",
        Status::Incomplete => "This is no pass: `not_reviewed` and `notes` say what was missed.",
        _ if fails => "Tell the user the findings. Do not install or follow a skill that fails.",
        _ => "Tell the user each verdict, with what was not reviewed.",
    };
    let next = match review.incomplete_headline() {
        Some(headline) => format!("{headline}. {next}"),
        None => next.to_owned(),
    };
    let skills = review.skills.iter().map(|it| Skill {
        name: it.name.clone(),
        path: it.path.clone(),
        status: word(it.status),
        verdict: it.verdict.map(word),
        score: it.score,
        digest: it.digest.clone(),
    });
    let found = |NumberedFinding { finding, .. }: &NumberedFinding| Found {
        severity: word(finding.severity),
        path: finding.path.clone(),
        line: finding.line,
        issue: finding.issue.clone(),
        fix: finding.fix.clone(),
    };
    let missed = review.skills.iter().flat_map(|skill| {
        skill
            .not_reviewed
            .iter()
            .map(|NotReviewed { path, reason, .. }| {
                format!(
                    "{}: {}",
                    path.as_ref().unwrap_or(&skill.path),
                    reason_text(reason)
                )
            })
    });
    let mut notes = Vec::from_iter(review.notes.iter().map(|note| note.text.clone()));
    ToolStatus::new(review.status, &next).with(Reviewed {
        fails,
        skills: capped(skills, "skills", &mut notes),
        findings: capped(findings.into_iter().map(found), "findings", &mut notes),
        not_reviewed: capped(missed, "things not reviewed", &mut notes),
        notes,
    })
}

/// A caller cannot name a model, so it gets other advice when there was none.
fn reason_text(reason: &str) -> &str {
    if reason == NO_MODEL {
        return "No model was named, so whatever takes judgement was not examined; review it with its seats for that";
    }
    reason
}
