//! Reviews a repository's current work with the built-in checks: `cargo run --example review -- DIR`.

use std::io::{self, Write};
use std::process::ExitCode;

use proofmark::Reviewer;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).unwrap_or(".".into());
    let review = Reviewer::new(folder).run()?;
    for finding in review.findings() {
        // Paths and titles come from the change, so they are escaped.
        let (path, title) = (
            finding.path().escape_debug(),
            finding.title().escape_debug(),
        );
        writeln!(
            io::stdout(),
            "{} {path}: {title}",
            finding.severity().name()
        )?;
    }
    Ok(if review.passed() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
