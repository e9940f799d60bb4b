//! The flags that name a forge.

use crate::forge::ForgeChoice;
use crate::record::ForgeKind;

/// The flags that say which forge holds the pull requests.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Pull requests")]
pub(super) struct ForgeArgs {
    /// The kind of forge [default: from the remote]
    #[arg(long, value_enum, ignore_case = true, env = "PROOFMARK_FORGE")]
    forge: Option<ForgeKind>,

    /// Its API's base URL, to which your token is then sent
    #[arg(
        long,
        value_name = "URL",
        env = "PROOFMARK_API_URL",
        hide_env_values = true
    )]
    api_url: Option<String>,
}

impl From<ForgeArgs> for ForgeChoice {
    fn from(args: ForgeArgs) -> Self {
        Self {
            kind: args.forge,
            api_url: args.api_url.filter(|url| !url.is_empty()),
        }
    }
}
