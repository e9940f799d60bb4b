//! `proofmark skill`.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output;
use super::spinner::Spinner;
use crate::app::{self, Session};
use crate::code::error::{Error, Result};
use crate::config::{ConfigLayer, UserSettings};
use crate::record::{ReviewResult, SkillFailOn, SkillReview, SkillsReview};
use crate::report::{Format, SkillFormat};
use crate::seats::SeatMode;
use crate::skill_review::{SkillOutcome, SkillRequest};
use crate::skills::{Kind, SkillClient};
use crate::store::{ExchangeFolder, SinceOption};

const EXITS: &str = "\
Exit codes:
  0 passed   1 a verdict fails --fail-on, or the digest differs   2 could not run
  3 incomplete   4 no skill found   5 waiting for replies";

#[derive(Debug, clap::Args)]
#[command(after_help = EXITS)]
pub(super) struct SkillArgs {
    /// Skills, plugins, marketplaces, or folders above them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Block what this client will not load [default: only what no client loads]
    #[arg(long, value_enum, ignore_case = true)]
    client: Option<SkillClient>,

    /// How to show the review
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: SkillFormat,

    /// Write the report to FILE
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// What exits 1
    #[arg(
        long,
        value_enum,
        value_name = "LEVEL",
        default_value_t,
        ignore_case = true
    )]
    fail_on: SkillFailOn,

    /// Exit 1 unless the files are those that were approved; may be repeated, once for each skill
    #[arg(long, value_name = "DIGEST", value_parser = digest)]
    expect_digest: Vec<String>,

    /// Keep the verdict of the last review or of a JSON record, and show what changed since
    #[arg(long, value_name = "last|FILE")]
    since: Option<PathBuf>,

    /// Exit 0, not 4, when no skill is found
    #[arg(long)]
    allow_empty: bool,

    /// Write nothing to the store
    #[arg(long)]
    no_save: bool,

    /// Accept the seats' findings without a refuter
    #[arg(long, help_heading = "Model")]
    no_refute: bool,

    /// Write each seat's prompt to DIR, and go on once the replies are there
    #[arg(long, value_name = "DIR", conflicts_with_all = ["model", "seat_command"], help_heading = "Model")]
    exchange: Option<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,
}

pub(super) fn run(args: SkillArgs, session: &Session) -> Result<Exit> {
    let start = &session.start;
    let output = output::destination(start, args.output)?;
    let exchange = args.exchange.map(|path| start.join(path));
    let since = args.since.map(SinceOption::from);
    let earlier = since
        .as_ref()
        .and_then(SinceOption::file)
        .map(|path| start.join(path));
    let flags = ConfigLayer {
        no_refute: args.no_refute.then_some(true),
        // Files that fail this test must not become what `--since last` compares with.
        no_save: (args.no_save || !args.expect_digest.is_empty()).then_some(true),
        ..args.model.into()
    };
    let exchange_files = exchange
        .iter()
        .flat_map(|path| ExchangeFolder::outputs(path));
    let request = SkillRequest {
        outputs: exchange_files
            .chain(output.clone())
            .chain(earlier.clone())
            .collect(),
        client: args.client,
        since,
        mode: exchange.clone().map_or(SeatMode::Ask, SeatMode::Exchange),
        command: super::repeat::command(),
        ..session
            .with_settings(UserSettings::load(flags)?)
            .skill_request(args.paths)
    };

    let outcome = app::review_skills(&session.with_progress(&Spinner::start()), &request)?;
    let review = match outcome {
        SkillOutcome::Reviewed(review) => review,
        SkillOutcome::Waiting(waiting) => {
            let format = if args.format == SkillFormat::Json {
                Format::Json
            } else {
                Format::Text
            };
            let report = waiting.render(format);
            output::print(&report)?;
            // A waiting report must not replace the record that the next run is to read.
            if let Some(path) = &output
                && !output::is_same_file(path, earlier.as_deref())
            {
                output::write_file(path, &report)?;
            }
            return Ok(Exit::Waiting);
        }
    };

    if let Err(error) = deliver(&review, args.format, output.as_deref()) {
        output::complain(&error);
        return Ok(Exit::Incomplete);
    }
    let written: Vec<PathBuf> = output.into_iter().chain(exchange).collect();
    warn_if_inside(&review, start, &written);
    let has_changed =
        !args.expect_digest.is_empty() && !review.has_digest_among(&args.expect_digest);
    if has_changed {
        let cause = format!(
            "the digest is {}, so these are not the files that were approved",
            review.digest
        );
        output::complain(&Error::usage(
            cause,
            "see what changed with `--since`, and approve it again",
        ));
    }
    let mut result = review.result(args.fail_on);
    if result == ReviewResult::NothingToReview && args.allow_empty {
        result = ReviewResult::Passed;
    }
    if result == ReviewResult::Passed && has_changed {
        result = ReviewResult::Failed;
    }
    Ok(result.into())
}

fn deliver(review: &SkillsReview, format: SkillFormat, file: Option<&Path>) -> Result<()> {
    let report = review.render(format, file.is_none() && output::takes_colour());
    match file {
        None => output::print(&report)?,
        Some(path) => output::write_file(path, &report)
            .or_else(|error| output::print(&report).and(Err(error)))?,
    }
    if format == SkillFormat::Markdown {
        super::validate::check_own(&report)
    } else {
        Ok(())
    }
}

/// A later review cannot leave such a file out: a skill could hide anything under its name.
fn warn_if_inside(review: &SkillsReview, start: &Path, written: &[PathBuf]) {
    for path in written.iter().filter_map(|path| path.canonicalize().ok()) {
        let holds = |skill: &SkillReview| {
            skill.kind != Kind::Marketplace
                && start
                    .join(&skill.path)
                    .canonicalize()
                    .is_ok_and(|it| path.starts_with(it))
        };
        if review.skills.iter().any(holds) {
            output::warn(&format!(
                "{} lies inside what was reviewed. Move it out, or the next review counts it in",
                path.display()
            ));
        }
    }
}

fn digest(text: &str) -> std::result::Result<String, &'static str> {
    let hex = text
        .trim()
        .trim_start_matches("sha256:")
        .to_ascii_lowercase();
    let is_digest = hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_digest
        .then_some(hex)
        .ok_or("give all 64 hex digits that a review printed")
}
