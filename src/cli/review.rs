//! `proofmark review`.

use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use clap::error::{ContextKind, ContextValue};

use super::exit::Exit;
use super::forge_args::ForgeArgs;
use super::model_args::ModelArgs;
use super::output::{self, is_same_file};
use super::post::complain_if_failed;
use super::review_args::{ThoroughnessArgs, TierArgs, VerifyArgs};
use super::send::send;
use super::spinner::Spinner;
use crate::app::{self, Session};
use crate::code::change::ScopeKind;
use crate::code::error::Result;
use crate::code::text::{WordList, extension_of};
use crate::config::{ConfigLayer, UserSettings};
use crate::git::{ScopeMode, ScopeRequest};
use crate::record::{Contract, FailOn, ReviewResult};
use crate::report::Format;
use crate::review::{PlaybookFlags, Purpose, ReviewOutcome, ReviewRequest};
use crate::seats::SeatMode;
use crate::store::{Archive, ExchangeFolder, SinceOption};

const PATCH_EXTENSIONS: WordList = WordList("patch diff");

const SCOPES: &str = "\
Scopes (the first match wins):
  (none)       the commits above the merge base, plus uncommitted and untracked work
  uncommitted  all work that is not committed, untracked files too
  staged       the index
  unpushed     the commits that the remote lacks
  NUMBER, URL  a pull request: its head against its merge base; any more go to the backlog
  A..B, A...B  B against its merge base with A
  B ^A...      a push of B to a remote that has each A
  BRANCH       the branch against its merge base with the default branch
  REVISION     that one commit against its first parent
  PATH...      those files and folders, read whole

Exit codes:
  0 passed   1 the verdict fails --fail-on   2 could not run   3 incomplete
  4 nothing to review   5 waiting for replies";

#[derive(Debug, clap::Args)]
#[command(after_help = SCOPES)]
pub(super) struct ReviewArgs {
    /// What to review; see below
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    scope: Vec<String>,

    /// Limit the change to these paths
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,

    /// Review a patch; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scope", "paths"])]
    diff: Option<PathBuf>,

    /// Compare with REV in place of the default branch
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// Add another linter's SARIF results on the added lines; may be repeated
    #[arg(long = "import", value_name = "FILE")]
    imports: Vec<PathBuf>,

    #[command(flatten)]
    verify: VerifyArgs,

    /// The playbook, verdict formula and Markdown layout [default: pr]
    #[arg(long, value_enum, ignore_case = true)]
    contract: Option<Contract>,

    /// The change is one piece, so never recommend a split; for `staff` and `security`
    #[arg(long)]
    cohesive: bool,

    /// How to show the review
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// Write the report to FILE
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// What exits 1 [default: needs-fixes]
    #[arg(long, value_enum, value_name = "LEVEL", ignore_case = true)]
    fail_on: Option<FailOn>,

    /// List the markers that the change adds, but let them silence nothing
    #[arg(long)]
    strict_overrides: bool,

    /// Take settings and rules from commits, also for uncommitted work, as for an agent's
    #[arg(long)]
    committed_config: bool,

    /// Exit 0, not 4, when there is nothing to review
    #[arg(long)]
    allow_empty: bool,

    /// Review again, against the last review of this branch or a JSON record
    #[arg(long, value_name = "last|FILE")]
    since: Option<PathBuf>,

    /// Judge the change against the acceptance criteria in FILE
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,

    /// Write nothing to the store
    #[arg(long)]
    no_save: bool,

    /// Archive the `pr` contract's report in DIR, not in the store
    #[arg(long, value_name = "DIR")]
    reports_dir: Option<PathBuf>,

    #[command(flatten)]
    tier: TierArgs,

    /// Two independent reviewers, whatever the size; for `staff` and `security`
    #[arg(long, help_heading = "Depth")]
    panel: bool,

    #[command(flatten)]
    seats: ThoroughnessArgs,

    /// Show the scope, tier, seats and estimated tokens, and call no model
    #[arg(long, help_heading = "Depth")]
    dry_run: bool,

    /// Write each seat's prompt to DIR, and go on once the replies are there
    #[arg(long, value_name = "DIR", conflicts_with_all = ["model", "seat_command"], help_heading = "Model")]
    exchange: Option<PathBuf>,

    /// Post the review on the pull request
    #[arg(long, help_heading = "Pull requests")]
    post: bool,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    forge: ForgeArgs,
}

pub(super) fn run(args: ReviewArgs, session: &Session) -> Result<Exit> {
    if let [word] = &args.scope[..]
        && PATCH_EXTENSIONS.has_any_case(extension_of(word))
    {
        output::warn(&format!(
            "to review the change that {word} holds, and not its text, use `--diff`"
        ));
    }
    let format = args.format;
    let allow_empty = args.allow_empty;
    let output = output::destination(&session.start, args.output.clone())?;
    let earlier = args.earlier_record(&session.start);
    let request = args.into_request(session, output.as_deref())?;

    let outcome = app::review(&session.with_progress(&Spinner::start()), &request)?;
    let review = match outcome {
        ReviewOutcome::Reviewed(finished) => finished.review,
        ReviewOutcome::Waiting(waiting) => {
            let report = waiting.render(format);
            // An earlier verdict must not stay there, unless the next run still has to read it.
            if let Some(path) = output
                && !is_same_file(&path, earlier.as_deref())
            {
                output::write_file(&path, &report)?;
            }
            output::print(&report)?;
            return Ok(Exit::Waiting);
        }
        ReviewOutcome::Planned(plan) => {
            output::print(&plan.render(format))?;
            return Ok(Exit::Passed);
        }
    };

    if let Err(error) = send(&review, format, output.as_deref()) {
        output::complain(&error);
        return Ok(Exit::Incomplete);
    }
    complain_if_failed(&review);
    let result = review.result();
    if result == ReviewResult::NothingToReview {
        if allow_empty {
            return Ok(Exit::Passed);
        }
        if format == Format::Text && review.scope.kind != ScopeKind::Diff && review.files.is_empty()
        {
            output::log("To review the last commit, name `HEAD`; to read files whole, name them.");
        }
    }
    Ok(result.into())
}

impl ReviewArgs {
    /// The file that `--since` names, if it names one.
    fn earlier_record(&self, start: &Path) -> Option<PathBuf> {
        let since = SinceOption::from(self.since.clone()?);
        Some(start.join(since.file()?))
    }

    /// The files and folders that the flags name for Proofmark's own use. They are no part of the change.
    fn own_files(&self, start: &Path, output: Option<&Path>) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = output.into_iter().map(Path::to_owned).collect();
        files.extend(self.imports.iter().map(|path| start.join(path)));
        files.extend(self.earlier_record(start));
        if let Some(folder) = &self.exchange {
            files.extend(ExchangeFolder::outputs(&start.join(folder)));
        }
        if let Some(folder) = &self.reports_dir {
            files.extend(Archive::at(&start.join(folder)).outputs());
        }
        files
    }

    fn into_request(self, session: &Session, output: Option<&Path>) -> Result<ReviewRequest> {
        let start = &session.start;
        let scope = ScopeRequest {
            outputs: self.own_files(start, output),
            base: self.base,
            paths: self.paths,
            mode: if self.committed_config {
                ScopeMode::Committed
            } else {
                ScopeMode::Own
            },
            ..session.scope(self.scope)
        };
        let flags = ConfigLayer {
            contract: self.contract,
            fail_on: self.fail_on,
            strict_overrides: self.strict_overrides.then_some(true),
            no_save: self.no_save.then_some(true),
            ..self.seats.over(self.tier.over(self.model.into()))
        };
        let mode = match self.exchange {
            _ if self.dry_run => SeatMode::DryRun,
            Some(folder) => SeatMode::Exchange(start.join(folder)),
            None => SeatMode::Ask,
        };
        Ok(ReviewRequest {
            patch: self.diff,
            purpose: Purpose::Review {
                since: self.since.map(SinceOption::from),
            },
            mode,
            imports: self.imports,
            verify: self.verify.into_verify()?,
            spec: self.spec,
            forge: self.forge.into(),
            post: self.post,
            playbook: PlaybookFlags {
                panel: self.panel,
                cohesive: self.cohesive,
                format: self.format,
            },
            reports_dir: self.reports_dir.map(|folder| start.join(folder)),
            formats: vec![self.format],
            command: super::repeat::command(),
            ..session
                .with_settings(UserSettings::load(flags)?)
                .review_request(scope)
        })
    }
}

/// Git has flags for what are scopes here, and clap's own tip would make them paths.
pub(super) fn with_scope_tip(mut error: clap::Error) -> clap::Error {
    let scope = match error
        .get(ContextKind::InvalidArg)
        .map(ToString::to_string)
        .as_deref()
    {
        Some("--staged" | "--cached") => "staged",
        Some("--uncommitted") => "uncommitted",
        Some("--unpushed") => "unpushed",
        _ => return error,
    };
    let tip = format!("a scope takes no dashes: `proofmark review {scope}`");
    error.remove(ContextKind::SuggestedArg);
    error.insert(
        ContextKind::Suggested,
        ContextValue::StyledStrs(vec![tip.into()]),
    );
    error
}
