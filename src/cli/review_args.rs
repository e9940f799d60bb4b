//! The flags that shape a review, for each command that runs one.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::code::error::Result;
use crate::config::ConfigLayer;
use crate::record::Tier;
use crate::sandbox::{ProveOptions, VerifyCommand};
use crate::seats::SeatMode;
use crate::store::SinceOption;

/// The flags that run the change's code.
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("runs_code").args(["verify", "prove"]).multiple(true))]
pub(super) struct VerifyArgs {
    /// Run CMD on the head, and report a failure that the base does not have
    #[arg(long, value_name = "CMD", help_heading = "Running the code")]
    verify: Option<String>,
    #[command(flatten)]
    prove: ProveArgs,
    /// How long one run may take [default: 600 for --verify, 300 for a probe, 1800 for --setup]
    #[arg(
        long,
        value_name = "SECONDS",
        requires = "runs_code",
        help_heading = "Running the code"
    )]
    verify_timeout: Option<NonZeroU64>,
}

/// The flags that have findings reproduced.
#[derive(Debug, clap::Args)]
pub(super) struct ProveArgs {
    /// Reproduce findings and verify their fixes, by running the code in a sandbox
    #[arg(long, help_heading = "Running the code")]
    prove: bool,
    /// Install dependencies or build with CMD, once for each side; it has the network
    #[arg(
        long,
        value_name = "CMD",
        requires = "prove",
        help_heading = "Running the code"
    )]
    setup: Option<String>,
    /// Run the code unconfined, as you; only for a throwaway container
    #[arg(long, requires = "prove", help_heading = "Running the code")]
    no_sandbox: bool,
}

/// The flags that choose how many seats read the change.
#[derive(Debug, clap::Args)]
pub(super) struct TierArgs {
    /// One reviewer
    #[arg(long, group = "tier", help_heading = "Depth")]
    quick: bool,

    /// Two reviewers
    #[arg(long, group = "tier", help_heading = "Depth")]
    default: bool,

    /// Collectors, two or three reviewers, and one for security
    #[arg(long, group = "tier", help_heading = "Depth")]
    deep: bool,

    /// Cap the tier that is inferred from the change
    #[arg(
        long,
        value_enum,
        value_name = "TIER",
        ignore_case = true,
        help_heading = "Depth"
    )]
    max_tier: Option<Tier>,
}

/// The flags that add to what the seats do, or leave out a part of it.
#[derive(Debug, clap::Args)]
pub(super) struct ThoroughnessArgs {
    /// Accept the seats' new findings without a refuter
    #[arg(long, help_heading = "Depth")]
    no_refute: bool,

    /// Show reviewers every changed file whole, and not just the code round each edit
    #[arg(long, help_heading = "Depth")]
    whole_files: bool,

    /// Ask reviewers for the small points too
    #[arg(long, help_heading = "Depth")]
    nits: bool,

    /// Ask for defects alone, even if the configuration sets `nits`
    #[arg(long, conflicts_with = "nits", help_heading = "Depth")]
    no_nits: bool,
}

impl VerifyArgs {
    /// The command to run, if one was given.
    pub fn command(&self) -> Result<Option<VerifyCommand>> {
        let command = self.verify.clone();
        command
            .map(|command| VerifyCommand::new(command, self.timeout()))
            .transpose()
    }

    /// How to reproduce findings, if that is asked for.
    pub fn prove_options(&self) -> Result<Option<ProveOptions>> {
        self.prove.options(self.timeout())
    }

    fn timeout(&self) -> Option<Duration> {
        self.verify_timeout
            .map(|seconds| Duration::from_secs(seconds.get()))
    }
}

impl ProveArgs {
    /// How to reproduce findings, if that is asked for. `timeout` is the time for any one run.
    pub fn options(&self, timeout: Option<Duration>) -> Result<Option<ProveOptions>> {
        if !self.prove {
            return Ok(None);
        }
        let mut options = ProveOptions::new(self.setup.clone())?;
        options.is_unconfined = self.no_sandbox;
        options.timeout = timeout;
        Ok(Some(options))
    }
}

impl TierArgs {
    /// Puts these flags into the layer that holds a command's flags.
    pub fn add_to(&self, layer: &mut ConfigLayer) {
        if self.quick {
            layer.tier = Some(Tier::Quick);
        } else if self.default {
            layer.tier = Some(Tier::Default);
        } else if self.deep {
            layer.tier = Some(Tier::Deep);
        }
        layer.max_tier = self.max_tier;
    }
}

impl ThoroughnessArgs {
    /// Puts these flags into the layer that holds a command's flags.
    pub fn add_to(&self, layer: &mut ConfigLayer) {
        if self.no_refute {
            layer.no_refute = Some(true);
        }
        if self.whole_files {
            layer.whole_files = Some(true);
        }
        if self.nits || self.no_nits {
            layer.nits = Some(self.nits);
        }
    }
}

/// Who answers the seats: whoever uses the folder of `--exchange`, or else the configured models.
pub(super) fn seat_mode(start: &Path, exchange: Option<&Path>) -> SeatMode {
    match exchange {
        Some(folder) => SeatMode::Exchange(start.join(folder)),
        None => SeatMode::Ask,
    }
}

/// The file that `--since` names, unless it is absent or says `last`.
pub(super) fn since_file(start: &Path, since: Option<&Path>) -> Option<PathBuf> {
    let since = SinceOption::from(since?.to_owned());
    Some(start.join(since.file()?))
}
