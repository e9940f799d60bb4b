//! Runs the checks, and decides which of their hits become findings.

mod check;
mod cross_file;
mod gap;
mod markers;
mod novelty;
mod per_file;
mod rule_rows;
mod run;
mod source;
mod test_modules;
mod whole_files;

pub use self::check::{Check, FileFilter, Hit, ManualPage, Message, Method};
pub use self::cross_file::{AffectedFile, ChangeView, CrossFileHits};
pub use self::gap::{Gap, GapKind, TOO_COMPLEX};
pub use self::markers::{Marker, mentions_marker};
pub use self::rule_rows::run_rows;
pub use self::run::{CheckResults, CheckSettings, CheckSeverity, OverridePolicy, run};
pub use self::source::ParsedSource;
pub use self::whole_files::run_on_old_code;
