//! Runs the code under review, which only the user can ask for.
//!
//! With `--verify` alone, the command runs in a fresh clone, without the user's credentials in its
//! environment. That keeps an honest command from touching the checkout, and does not confine a hostile
//! one. `run` does that.
//!
//! With `--prove`, everything runs in the [`Sandbox`]:
//!
//! - `workspace` has the folder on disk, and `side` writes the head or the base there and sets it up.
//!   Each run gets a scratch copy of that, which `mirror` puts back as it was.
//! - `view` says what else a run may see: `toolchains`, and the user's `dependencies`. `confinement`
//!   has the system hold it to that, and `environment` chooses its variables.
//! - `session` sets the sides up and has each `job` run, and `stored_run` spares one that has run before.
//! - `probe` runs a probe on both sides, `fix` tries its patch, and `new_tests` asks whether the
//!   change's tests can fail.

mod bubblewrap;
mod citation;
mod command;
mod confinement;
mod dependencies;
mod environment;
mod fix;
mod job;
mod mirror;
mod new_tests;
mod options;
mod probe;
mod run;
mod seatbelt;
mod session;
mod setup_inputs;
mod side;
mod stored_run;
mod symptom;
mod toolchains;
mod verify;
mod view;
mod workspace;

pub use self::command::VerifyCommand;
pub use self::confinement::Confinement;
pub use self::environment::masker_of_environment;
pub use self::fix::originals;
pub use self::new_tests::tests_that_cannot_fail;
pub use self::options::ProveOptions;
pub use self::probe::{ProbeTrial, check_setup, rerun, try_probe};
pub use self::session::{Sandbox, SandboxSubject};
pub use self::verify::{Verification, verify};
