//! The flags that shape a review, for each command that runs one.

use std::num::NonZeroU64;
use std::time::Duration;

use crate::code::error::Result;
use crate::config::ConfigLayer;
use crate::record::Tier;
use crate::sandbox::VerifyCommand;

#[derive(Debug, clap::Args)]
pub(super) struct VerifyArgs {
    /// Run CMD in a clone of the head, and report a failure that the base does not have
    #[arg(long, value_name = "CMD")]
    verify: Option<String>,

    /// How long one run of that command may take
    #[arg(
        long,
        value_name = "SECONDS",
        default_value = "600",
        requires = "verify"
    )]
    verify_timeout: NonZeroU64,
}

#[derive(Debug, clap::Args)]
pub(super) struct TierArgs {
    /// One reviewer
    #[arg(long, group = "tier", help_heading = "Depth")]
    quick: bool,

    /// Two reviewers
    #[arg(long, group = "tier", help_heading = "Depth")]
    default: bool,

    /// Collectors, a reviewer for each domain, and one for security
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

#[derive(Debug, clap::Args)]
pub(super) struct ThoroughnessArgs {
    /// Accept the seats' new findings without a refuter
    #[arg(long, help_heading = "Depth")]
    no_refute: bool,

    /// Ask reviewers for defects alone, and not for the small points too
    #[arg(long, help_heading = "Depth")]
    no_nits: bool,
}

impl VerifyArgs {
    pub fn into_verify(self) -> Result<Option<VerifyCommand>> {
        let timeout = Duration::from_secs(self.verify_timeout.get());
        self.verify
            .map(|command| VerifyCommand::new(command, timeout))
            .transpose()
    }
}

impl TierArgs {
    pub fn over(&self, flags: ConfigLayer) -> ConfigLayer {
        let tiers = [
            (self.quick, Tier::Quick),
            (self.default, Tier::Default),
            (self.deep, Tier::Deep),
        ];
        let tier = tiers
            .into_iter()
            .find_map(|(is_asked, tier)| is_asked.then_some(tier));
        ConfigLayer {
            tier,
            max_tier: self.max_tier,
            ..flags
        }
    }
}

impl ThoroughnessArgs {
    pub fn over(&self, flags: ConfigLayer) -> ConfigLayer {
        let nits = self.no_nits.then_some(false);
        ConfigLayer {
            no_refute: self.no_refute.then_some(true),
            nits,
            ..flags
        }
    }
}
