//! `proofmark explain`.

use super::exit::Exit;
use super::output;
use crate::checks;
use crate::code::error::{Error, Result};

/// The one gate that has no check.
const JUDGED_GATE: &str = "\
# G4

A symptom is patched and its cause is left: a retry, a guard or a default put round code that is
still wrong. No check can tell, so only a model judges it; name one with `--model`.

To accept such a patch, write `OVERRIDE: code-philosophy/11 — reason` in a comment directly above it.
";

#[derive(Debug, clap::Args)]
pub(super) struct ExplainArgs {
    /// A check's id or its gate, such as `swallowed-error` or `G1`
    check: Option<String>,
}

pub(super) fn run(args: &ExplainArgs) -> Result<Exit> {
    let page = match &args.check {
        None => checks::catalogue()
            .iter()
            .map(|check| format!("{:<26}{}\n", check.id, check.summary))
            .collect(),
        Some(name) if name.eq_ignore_ascii_case("G4") => JUDGED_GATE.to_owned(),
        Some(name) => {
            let id = name.trim_start_matches("check:").to_lowercase();
            let is_gate = |gate| format!("{gate:?}").eq_ignore_ascii_case(name);
            let by_gate = || {
                checks::catalogue()
                    .iter()
                    .copied()
                    .find(|check| check.gate.is_some_and(is_gate))
            };
            let unknown = || {
                Error::usage(
                    format!("there is no check `{name}`"),
                    "`proofmark explain` lists the checks",
                )
            };
            checks::find(&id)
                .or_else(by_gate)
                .ok_or_else(unknown)?
                .manual()
        }
    };
    output::print(&page)?;
    Ok(Exit::Passed)
}
