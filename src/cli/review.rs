//! `proofmark review`.

use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use clap::error::{ContextKind, ContextValue};

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output::{self, is_same_file};
use super::post::{ForgeArgs, complain_if_failed};
use super::review_args::{SeatArgs, TierArgs, VerifyArgs};
use super::spinner::Spinner;
use crate::code::change::ScopeKind;
use crate::code::error::Result;
use crate::code::text::{extension_of, is_listed};
use crate::config::ConfigLayer;
use crate::git::{ScopeMode, ScopeRequest};
use crate::process::Cancel;
use crate::record::{Contract, FailOn, Review, Status};
use crate::report::Format;
use crate::review::{self, PlaybookFlags, ReviewOutcome, ReviewRequest};
use crate::seats::SeatMode;
use crate::store::{Archive, ExchangeFolder, SinceOption};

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
  0 passed   1 the verdict fails --fail-on   2 usage error   3 incomplete
  4 nothing to review   5 waiting for replies";

#[derive(Debug, clap::Args)]
#[command(after_help = SCOPES)]
pub(super) struct Args {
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
    seats: SeatArgs,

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

pub(super) fn run(args: Args, folder: Option<PathBuf>, cancel: &Cancel) -> Result<Exit> {
    if let [word] = &args.scope[..]
        && is_listed("patch diff", extension_of(word))
    {
        output::warn(&format!(
            "to review the change that {word} holds, and not its text, use `--diff`"
        ));
    }
    let mut scope = ScopeRequest {
        folder,
        words: args.scope,
        base: args.base,
        paths: args.paths,
        footing: if args.committed_config {
            ScopeMode::Committed
        } else {
            ScopeMode::Own
        },
        ..ScopeRequest::default()
    };
    let start = scope.start()?;
    let output = output::destination(&start, args.output)?;
    scope.outputs.extend(output.clone());
    scope
        .outputs
        .extend(args.imports.iter().map(|path| start.join(path)));
    let since = args.since.map(SinceOption::from);
    let earlier = since
        .as_ref()
        .and_then(SinceOption::file)
        .map(|path| start.join(path));
    scope.outputs.extend(earlier.clone());
    let exchange = args.exchange.map(|path| start.join(path));
    scope.outputs.extend(
        exchange
            .iter()
            .flat_map(|path| ExchangeFolder::outputs(path)),
    );
    let reports_dir = args.reports_dir.map(|path| start.join(path));
    scope.outputs.extend(
        reports_dir
            .iter()
            .flat_map(|path| Archive::at(path).outputs()),
    );

    let flags = ConfigLayer {
        contract: args.contract,
        fail_on: args.fail_on,
        strict_overrides: args.strict_overrides.then_some(true),
        no_save: args.no_save.then_some(true),
        ..args.seats.over(args.tier.over(args.model.into()))
    };
    let above = vec![flags, ConfigLayer::from_environment()?];
    let request = ReviewRequest {
        scope,
        patch: args.diff,
        imports: args.imports,
        verify: args.verify.into_verify()?,
        rejoinder: None,
        is_trial: false,
        since,
        spec: args.spec,
        forge: args.forge.into(),
        post: args.post,
        playbook: PlaybookFlags {
            panel: args.panel,
            cohesive: args.cohesive,
            format: args.format,
        },
        above,
        below: ConfigLayer::from_user_file()?,
        reports_dir,
        mode: if args.dry_run {
            SeatMode::DryRun
        } else {
            exchange.map_or(SeatMode::Ask, SeatMode::Exchange)
        },
        formats: vec![args.format],
        command: super::repeat::command(),
    };
    let outcome = review::run(&request, &Spinner::start(), cancel)?;
    let (review, fails) = match outcome {
        ReviewOutcome::Reviewed { review, fails, .. } => (review, fails),
        ReviewOutcome::Waiting(waiting) => {
            let report = waiting.render(args.format);
            // An earlier verdict must not stay there, unless the next run still has to read it.
            if let Some(path) = output.filter(|path| !is_same_file(path, earlier.as_deref())) {
                output::write_file(&path, &report)?;
            }
            return output::print(&report).map(|()| Exit::Waiting);
        }
        ReviewOutcome::Planned(plan) => {
            return output::print(&plan.render(args.format)).map(|()| Exit::Passed);
        }
    };

    if let Err(error) = deliver(&review, args.format, output.as_deref()) {
        output::complain(&error);
        return Ok(Exit::Incomplete);
    }
    Ok(match review.status() {
        _ if complain_if_failed(&review) => Exit::Incomplete,
        Status::Incomplete => Exit::Incomplete,
        Status::Empty if !args.allow_empty => {
            if args.format == Format::Text
                && review.scope.kind != ScopeKind::Diff
                && review.files.is_empty()
            {
                output::log(
                    "To review the last commit, name `HEAD`; to read files whole, name them.",
                );
            }
            Exit::NothingToReview
        }
        _ if fails => Exit::Failed,
        _ => Exit::Passed,
    })
}

pub(super) fn deliver(review: &Review, format: Format, file: Option<&Path>) -> Result<()> {
    super::send::send(review, format, file)?;
    if format.has_contract() {
        super::validate::check_own(&review.render(format))
    } else {
        Ok(())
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
