//! `proofmark skill`: reviews Agent Skills, plugins or marketplaces.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::review_args::{seat_mode, since_file};
use super::send::check_own_report;
use super::spinner::Spinner;
use super::{output, output_file, repeat};
use crate::app::{self, Session};
use crate::code::error::{Error, Result};
use crate::config::UserSettings;
use crate::record::{ReviewResult, SkillFailOn, SkillReview, SkillsReview};
use crate::report::{Format, SkillFormat};
use crate::skill_review::{SkillOutcome, SkillRequest};
use crate::skills::{Kind, SkillClient};
use crate::store::{ExchangeFolder, SinceOption};

/// The length of a SHA-256 digest in hex.
const DIGEST_DIGITS: usize = 64;

const EXIT_CODES: &str = "\
Exit codes:
  0 passed   1 a verdict fails --fail-on, or the digest differs   2 could not run
  3 incomplete   4 no skill found   5 waiting for replies";

/// The arguments of `proofmark skill`.
#[derive(Debug, clap::Args)]
#[command(after_help = EXIT_CODES)]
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
    #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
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

/// Reviews the skills, and prints or writes the report.
pub(super) fn run(args: SkillArgs, session: &Session) -> Result<Exit> {
    let start = &session.start;
    let file = output_file::resolve(start, args.output.as_deref())?;
    let request = args.to_request(session, file.as_deref())?;

    let outcome = app::review_skills(&session.with_progress(&Spinner::start()), &request)?;
    let review = match outcome {
        SkillOutcome::Reviewed(review) => review,
        SkillOutcome::Waiting(waiting) => {
            let report = match args.format {
                SkillFormat::Json => waiting.render(Format::Json),
                _ => waiting.render(Format::Text),
            };
            output::print(&report)?;
            let since_file = since_file(start, args.since.as_deref());
            output_file::write_waiting(file.as_deref(), since_file.as_deref(), &report)?;
            return Ok(Exit::Waiting);
        }
    };

    if let Err(error) = send(&review, args.format, file.as_deref()) {
        output::complain(&error);
        return Ok(Exit::Incomplete);
    }
    if let Some(file) = &file {
        warn_if_inside(&review, start, file);
    }
    if let Some(folder) = &args.exchange {
        warn_if_inside(&review, start, &start.join(folder));
    }

    let mut result = review.result(args.fail_on);
    if result == ReviewResult::NothingToReview && args.allow_empty {
        result = ReviewResult::Passed;
    }
    if let Err(error) = check_digest(&review, &args.expect_digest) {
        output::complain(&error);
        if result == ReviewResult::Passed {
            result = ReviewResult::Failed;
        }
    }
    Ok(result.into())
}

impl SkillArgs {
    fn to_request(&self, session: &Session, output: Option<&Path>) -> Result<SkillRequest> {
        let session = session.with_settings(self.load_settings()?);
        Ok(SkillRequest {
            outputs: self.own_files(&session.start, output),
            client: self.client,
            since: self.since.clone().map(SinceOption::from),
            mode: seat_mode(&session.start, self.exchange.as_deref()),
            command: repeat::command(),
            ..session.skill_request(self.paths.clone())
        })
    }

    /// The user's settings, with these flags on top.
    fn load_settings(&self) -> Result<UserSettings> {
        let mut flags = self.model.to_layer();
        if self.no_refute {
            flags.no_refute = Some(true);
        }
        // Files that fail `--expect-digest` must not become what `--since last` compares with.
        if self.no_save || !self.expect_digest.is_empty() {
            flags.no_save = Some(true);
        }
        UserSettings::load(flags)
    }

    /// The files and folders that the flags name for Proofmark's own use. They are no part of a skill.
    fn own_files(&self, start: &Path, output: Option<&Path>) -> Vec<PathBuf> {
        let mut files = Vec::new();
        if let Some(folder) = &self.exchange {
            files.extend(ExchangeFolder::outputs(&start.join(folder)));
        }
        if let Some(file) = output {
            files.push(file.to_owned());
        }
        if let Some(file) = since_file(start, self.since.as_deref()) {
            files.push(file);
        }
        files
    }
}

/// Prints the report, or writes it to `file`. A Markdown one is then held to its contract.
fn send(review: &SkillsReview, format: SkillFormat, file: Option<&Path>) -> Result<()> {
    let report = review.render(format, file.is_none() && output::takes_colour());
    output_file::write_or_print(file, report.as_bytes(), || output::print(&report))?;
    if format == SkillFormat::Markdown {
        check_own_report(&report)?;
    }
    Ok(())
}

/// Fails if digests were expected, and the files are not among them.
fn check_digest(review: &SkillsReview, expected: &[String]) -> Result<()> {
    if expected.is_empty() || review.has_digest_among(expected) {
        return Ok(());
    }
    let digest = &review.digest;
    Err(Error::usage(
        format!("the digest is {digest}, so these are not the files that were approved"),
        "see what changed with `--since`, and approve it again",
    ))
}

/// Warns if this run has written inside a skill. A later review cannot leave that path out, since a
/// skill could hide anything under its name.
fn warn_if_inside(review: &SkillsReview, start: &Path, written: &Path) {
    let Ok(path) = written.canonicalize() else {
        return;
    };
    if review.skills.iter().any(|skill| holds(skill, start, &path)) {
        output::warn(&format!(
            "{} lies inside what was reviewed. Move it out, or the next review counts it in",
            path.display()
        ));
    }
}

/// Whether a canonical path counts as part of a skill or a plugin.
fn holds(skill: &SkillReview, start: &Path, path: &Path) -> bool {
    if skill.kind == Kind::Marketplace {
        return false;
    }
    let folder = start.join(&skill.path).canonicalize();
    folder.is_ok_and(|folder| path.starts_with(folder))
}

fn parse_digest(text: &str) -> std::result::Result<String, &'static str> {
    let hex = text.trim().trim_start_matches("sha256:");
    if hex.len() != DIGEST_DIGITS || !hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err("give all 64 hex digits that a review printed");
    }
    Ok(hex.to_ascii_lowercase())
}
