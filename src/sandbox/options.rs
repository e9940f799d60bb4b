//! What the user asks for with `--prove`.

use std::time::Duration;

use crate::code::error::{Error, Result};

const PROBE_TIME: Duration = Duration::from_secs(300);
const SETUP_TIME: Duration = Duration::from_secs(1800);
/// All the runs of probes in one review may take as long as this many that run out of time.
const TIMEOUTS_IN_A_REVIEW: u32 = 6;

/// How findings are reproduced. Only the user may set these, since they run code.
#[derive(Debug, Clone, Default)]
pub struct ProveOptions {
    setup: Option<String>,
    /// Whether the user has asked for no sandbox.
    pub is_unconfined: bool,
    /// The time that any one run may take, in place of the defaults.
    pub timeout: Option<Duration>,
}

impl ProveOptions {
    /// The defaults, with a setup command if there is one. A blank one is refused, as an unset variable
    /// leaves it so.
    pub fn new(setup: Option<String>) -> Result<Self> {
        if setup.as_ref().is_some_and(|setup| setup.trim().is_empty()) {
            let help = "give it the command that installs the dependencies, or leave it out";
            let error = Error::usage("`--setup` is blank", help);
            return Err(error.with_tool_cause("`setup` is blank"));
        }
        Ok(Self {
            setup,
            ..Self::default()
        })
    }

    /// The command that installs dependencies or builds.
    pub fn setup(&self) -> Option<&str> {
        self.setup.as_deref()
    }

    /// The time that one run of a probe may take.
    pub fn probe_time(&self) -> Duration {
        self.timeout.unwrap_or(PROBE_TIME)
    }

    /// The time that the setup of one side may take.
    pub(super) fn setup_time(&self) -> Duration {
        self.timeout.unwrap_or(SETUP_TIME)
    }

    /// The time after which a review starts no further probe.
    pub(super) fn total_time(&self) -> Duration {
        self.probe_time()
            .max(PROBE_TIME)
            .saturating_mul(TIMEOUTS_IN_A_REVIEW)
    }
}
