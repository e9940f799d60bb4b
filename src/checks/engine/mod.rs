//! Runs checks, and decides which of their hits become findings.
//!
//! The engine knows no particular check: it is handed a catalogue of [`Check`]s, and each one's
//! [`Method`] says how to call it. A check returns [`Hit`]s. A hit becomes a finding if it is new
//! (`novelty`) and no marker silences it (`silencing`). Start reading at `run`.

mod change_view;
mod check;
mod cross_file;
mod gap;
mod hit;
mod located_hit;
mod markers;
mod novelty;
mod old_code;
mod per_file;
mod results;
mod rule_rows;
mod run;
mod settings;
mod silencing;
mod skills;
mod source;
mod test_modules;

pub use self::change_view::{AffectedFile, ChangeView, CrossFileHits};
pub use self::check::{Check, FileFilter, ManualPage, MarkerContext, Method};
pub use self::gap::{Gap, GapKind, TOO_COMPLEX};
pub use self::hit::{Hit, HitMessage};
pub use self::markers::{Marker, mentions_marker};
pub use self::old_code::run_on_old_code;
pub use self::results::CheckResults;
pub use self::rule_rows::run_rows;
pub use self::run::run;
pub use self::settings::{CheckSettings, CheckSeverity, OverridePolicy};
pub use self::skills::run_on_skills;
pub use self::source::ParsedSource;
