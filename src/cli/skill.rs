//! `proofmark skill`.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output;
use super::spinner::Spinner;
use crate::code::error::{Error, Result};
use crate::config::ConfigLayer;
use crate::process::Cancel;
use crate::record::{SkillFailOn, SkillReview, SkillsReview, Status};
use crate::report::{Format, SkillFormat};
use crate::seats::SeatMode;
use crate::skill_review::{self, SkillOutcome, SkillRequest};
use crate::skills::{Kind, SkillClient};
use crate::store::{ExchangeFolder, SinceOption};

const EXITS: &str = "\
Exit codes:
  0 passed   1 a verdict fails --fail-on, or the digest differs   2 usage error
  3 incomplete   4 no skill found   5 waiting for replies";

#[derive(Debug, clap::Args)]
#[command(after_help = EXITS)]
pub(super) struct Args {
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

pub(super) fn run(args: Args, start: PathBuf, cancel: &Cancel) -> Result<Exit> {
    let output = output::destination(&start, args.output)?;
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
    // A waiting report must not replace the record that the next run is to read.
    let is_output_read = output
        .as_ref()
        .is_some_and(|path| output::is_same_file(path, earlier.as_deref()));
    let exchanged = exchange
        .iter()
        .flat_map(|path| ExchangeFolder::outputs(path));
    let written = Vec::from_iter(output.iter().chain(&exchange).cloned());
    let request = SkillRequest {
        start,
        paths: args.paths,
        outputs: exchanged.chain(output.clone()).chain(earlier).collect(),
        client: args.client,
        layers: vec![
            flags,
            ConfigLayer::from_environment()?,
            ConfigLayer::from_user_file()?,
        ],
        since,
        mode: exchange.map_or(SeatMode::Ask, SeatMode::Exchange),
        command: super::repeat::command(),
    };
    let outcome = skill_review::run(&request, &Spinner::start(), cancel)?;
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
            if let Some(path) = &output
                && !is_output_read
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
    warn_if_inside(&review, &request.start, &written);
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
    let mut findings = review.skills.iter().flat_map(|skill| &skill.findings);
    Ok(match review.status {
        Status::Incomplete => Exit::Incomplete,
        Status::Empty if !args.allow_empty => Exit::NothingToReview,
        _ if has_changed || findings.any(|it| args.fail_on.fails(&it.finding)) => Exit::Failed,
        _ => Exit::Passed,
    })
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
