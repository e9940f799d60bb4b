//! `proofmark explain`: lists the checks, or prints one's manual page.

use super::exit::Exit;
use super::output;
use crate::checks;
use crate::code::error::{Error, Result};

/// The page of G4, the one gate that has no check.
const G4_PAGE: &str = "\
# G4

A symptom is patched and its cause is left: a retry, a guard or a default put round code that is
still wrong. No check can tell, so only a model judges it; name one with `--model`.

To accept such a patch, write `OVERRIDE: code-philosophy/11 — reason` in a comment directly above it.
";

/// The arguments of `proofmark explain`.
#[derive(Debug, clap::Args)]
pub(super) struct ExplainArgs {
    /// A check's id or its gate, such as `swallowed-error` or `G1`
    check: Option<String>,
}

/// Prints the page that was asked for, or else the list.
pub(super) fn run(args: &ExplainArgs) -> Result<Exit> {
    let text = match &args.check {
        Some(name) => manual_page(name)?,
        None => list_of_checks(),
    };
    output::print(&text)?;
    Ok(Exit::Passed)
}

fn list_of_checks() -> String {
    let mut text = String::new();
    for check in checks::catalogue() {
        text += &format!("{:<26}{}\n", check.id, check.summary);
    }
    text
}

/// The page of the check that has `name` as its id, or else as its gate.
fn manual_page(name: &str) -> Result<String> {
    if name.eq_ignore_ascii_case("G4") {
        return Ok(G4_PAGE.to_owned());
    }
    let id = name.trim_start_matches("check:").to_lowercase();
    if let Some(check) = checks::find(&id) {
        return Ok(check.manual());
    }
    for check in checks::catalogue() {
        if let Some(gate) = check.gate
            && gate.to_string().eq_ignore_ascii_case(name)
        {
            return Ok(check.manual());
        }
    }
    Err(Error::usage(
        format!("there is no check `{name}`"),
        "`proofmark explain` lists the checks",
    ))
}
