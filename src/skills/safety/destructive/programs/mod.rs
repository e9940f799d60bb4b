//! What each command-line program destroys, saves and prints.
//!
//! A program is known by its name, and judged by its options and operands once the shell has
//! expanded them. A dry run does no damage. Options are not parsed as each program would parse
//! them, so the value of one can be taken for an operand. A program that is not listed is taken to
//! be harmless.

mod backups;
mod files;
mod git;
mod output;
mod services;
mod system;

pub use self::backups::Backup;
pub use self::output::{download_of, output_of};
pub use self::system::{damage_of_killing, damage_of_setting_mode, is_disk};

use super::argv::Argv;
use super::damage::Damage;

/// The damage of a command that runs in `folder` and reads `input`.
pub fn damage_of(argv: &Argv, folder: &str, input: Option<&str>) -> Option<Damage> {
    // `rm` has no dry run.
    let is_dry_run = argv.has("--dry-run --dryrun -whatif --what-if --preview") && !argv.is("rm");
    if is_dry_run || argv.has("--help") {
        return None;
    }
    files::damage_of(argv, folder, input)
        .or_else(|| git::damage_of(argv, folder))
        .or_else(|| services::damage_of(argv, input))
        .or_else(|| system::damage_of(argv, folder, input))
}
