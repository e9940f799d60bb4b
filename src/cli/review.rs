//! `proofmark review`: reviews a change.

use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use clap::error::{ContextKind, ContextValue};

use super::exit::Exit;
use super::forge_args::ForgeArgs;
use super::model_args::ModelArgs;
use super::post::complain_if_failed;
use super::review_args::{ThoroughnessArgs, TierArgs, VerifyArgs, seat_mode, since_file};
use super::send::send;
use super::spinner::Spinner;
use super::{output, output_file, repeat};
use crate::app::{self, Session};
use crate::code::change::ScopeKind;
use crate::code::error::Result;
use crate::code::text::{WordList, extension_of};
use crate::config::UserSettings;
use crate::git::{ScopeMode, ScopeRequest};
use crate::record::{Contract, FailOn, Review, ReviewResult};
use crate::report::Format;
use crate::review::{PlaybookFlags, Purpose, ReviewOutcome, ReviewRequest};
use crate::seats::SeatMode;
use crate::store::{Archive, ExchangeFolder, SinceOption};

const PATCH_EXTENSIONS: WordList = WordList("patch diff");

const SCOPES_AND_EXIT_CODES: &str = "\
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

/// The arguments of `proofmark review`.
#[derive(Debug, clap::Args)]
#[command(after_help = SCOPES_AND_EXIT_CODES)]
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
    thoroughness: ThoroughnessArgs,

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

/// Reviews the change, and prints or writes its report.
pub(super) fn run(args: ReviewArgs, session: &Session) -> Result<Exit> {
    warn_if_patch(&args.scope);
    let format = args.format;
    let allow_empty = args.allow_empty;
    let file = output_file::resolve(&session.start, args.output.as_deref())?;
    let since_file = since_file(&session.start, args.since.as_deref());
    let request = args.into_request(session, file.as_deref())?;

    let outcome = app::review(&session.with_progress(&Spinner::start()), &request)?;
    let review = match outcome {
        ReviewOutcome::Reviewed(finished) => finished.review,
        ReviewOutcome::Waiting(waiting) => {
            let report = waiting.render(format);
            output_file::write_waiting(file.as_deref(), since_file.as_deref(), &report)?;
            output::print(&report)?;
            return Ok(Exit::Waiting);
        }
        ReviewOutcome::Planned(plan) => {
            output::print(&plan.render(format))?;
            return Ok(Exit::Passed);
        }
    };

    if let Err(error) = send(&review, format, file.as_deref()) {
        output::complain(&error);
        return Ok(Exit::Incomplete);
    }
    complain_if_failed(&review);
    let result = review.result();
    if result == ReviewResult::NothingToReview {
        if allow_empty {
            return Ok(Exit::Passed);
        }
        suggest_other_scopes(&review, format);
    }
    Ok(result.into())
}

/// Warns if the scope is a single patch file, which would be reviewed as text.
fn warn_if_patch(scope: &[String]) {
    if let [word] = scope
        && PATCH_EXTENSIONS.has_any_case(extension_of(word))
    {
        output::warn(&format!(
            "to review the change that {word} holds, and not its text, use `--diff`"
        ));
    }
}

/// Tells a person whose scope held no file what they may have meant.
fn suggest_other_scopes(review: &Review, format: Format) {
    if format == Format::Text && review.scope.kind != ScopeKind::Diff && review.files.is_empty() {
        output::log("To review the last commit, name `HEAD`; to read files whole, name them.");
    }
}

impl ReviewArgs {
    fn into_request(self, session: &Session, output: Option<&Path>) -> Result<ReviewRequest> {
        let session = session.with_settings(self.load_settings()?);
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
        let mode = if self.dry_run {
            SeatMode::DryRun
        } else {
            seat_mode(start, self.exchange.as_deref())
        };
        Ok(ReviewRequest {
            patch: self.diff,
            purpose: Purpose::Review {
                since: self.since.map(SinceOption::from),
            },
            mode,
            imports: self.imports,
            verify: self.verify.command()?,
            prove: self.verify.prove_options()?,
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
            command: repeat::command(),
            ..session.review_request(scope)
        })
    }

    /// The user's settings, with these flags on top.
    fn load_settings(&self) -> Result<UserSettings> {
        let mut flags = self.model.to_layer();
        self.tier.add_to(&mut flags);
        self.thoroughness.add_to(&mut flags);
        flags.contract = self.contract;
        flags.fail_on = self.fail_on;
        if self.strict_overrides {
            flags.strict_overrides = Some(true);
        }
        if self.no_save {
            flags.no_save = Some(true);
        }
        UserSettings::load(flags)
    }

    /// The files and folders that the flags name for Proofmark's own use. They are no part of the change.
    fn own_files(&self, start: &Path, output: Option<&Path>) -> Vec<PathBuf> {
        let mut files = Vec::new();
        if let Some(file) = output {
            files.push(file.to_owned());
        }
        files.extend(self.imports.iter().map(|path| start.join(path)));
        if let Some(file) = since_file(start, self.since.as_deref()) {
            files.push(file);
        }
        if let Some(folder) = &self.exchange {
            files.extend(ExchangeFolder::outputs(&start.join(folder)));
        }
        if let Some(folder) = &self.reports_dir {
            files.extend(Archive::at(&start.join(folder)).outputs());
        }
        files
    }
}

/// Replaces clap's tip for a flag such as `--staged`. Git has flags for what are scopes here, and
/// clap would suggest passing them as paths.
pub(super) fn with_scope_tip(mut error: clap::Error) -> clap::Error {
    let unknown_flag = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    let scope = match unknown_flag.as_deref() {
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
