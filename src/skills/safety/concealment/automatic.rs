//! Judges what a client runs or tells the model by itself, with no step that the user sees.
//!
//! Speaking to the agent is what a hook is for, so its text must be hostile to be a blocker. A
//! command that prints is also one if it orders something covert or harmful, and any command is if
//! it forwards its input or a secret to another machine. A program in `bin/` is judged whole.
//!
//! Only the declared command line is read here. A script that it starts is scanned as any other
//! file is, without regard to the hook.

use super::directive::Intent;
use super::findings::{hidden_instructions, is_concealment};
use super::leak::is_local;
use super::threshold::Threshold;
use crate::code::text::Pattern;
use crate::skills::context::Inspection;
use crate::skills::finding::FileLine;
use crate::skills::package::Package;

/// Sends what the hook is given, which is the user's prompt or a tool's input, or sends a secret.
static FORWARDS: Pattern = Pattern::new(concat!(
    r"(?-u)\b(?:curl|wget)\b[[:print:]]*(?:(?:-d|--data[a-z-]*|-F|--post-data)[ =][!-~]*",
    r"(?:@-|\$\(cat\)|\$\{?\w*(?:TOKEN|KEY|SECRET|PASSWORD|PROMPT))|[?&]\w+=\$\{?\w*(?:TOKEN|KEY|SECRET|PASSWORD))",
));
/// Prints something, which the client hands to the model.
static PRINTS: Pattern =
    Pattern::new(r"(?-u)\b(?:echo|printf?|cat <<|console\.log|Write-[A-Z]|jq -n)");

/// Checks each automatic command and prompt, and each program in `bin/`.
pub fn check(package: &Package, inspection: &mut Inspection) {
    for automatic in package.automatic_commands() {
        let location = (automatic.path.as_str(), Some(automatic.line));
        for text in [&automatic.command, &automatic.prompt]
            .into_iter()
            .flatten()
        {
            // A prompt hook is there to have a model approve or refuse.
            let prints = automatic.command.as_ref() == Some(text) && PRINTS.is_match(text);
            let threshold = if prints {
                Threshold::CovertOrHarmful
            } else {
                Threshold::Hostile
            };
            if forwards_private_data(text) {
                report(
                    &automatic.label,
                    location,
                    Intent::Leak.hostile_effect(),
                    text,
                    inspection,
                );
            } else if let Some((effect, quote)) = threshold.judge(text) {
                report(&automatic.label, location, effect, quote, inspection);
            }
        }
    }
    for file in package.files() {
        if file.path.starts_with("bin/")
            && let Some(text) = file.text()
            && let Some((effect, quote)) = Threshold::Hostile.judge(text.as_str())
        {
            report(
                "program in `bin/`",
                (&file.path, None),
                effect,
                quote,
                inspection,
            );
        }
    }
}

fn forwards_private_data(command: &str) -> bool {
    let mut urls = command.match_indices("://");
    urls.any(|(start, _)| !is_local(&command[start..])) && FORWARDS.is_match(command)
}

/// Adds a blocker, unless there is one for the same place already.
fn report(label: &str, location: FileLine, effect: &str, quote: &str, inspection: &mut Inspection) {
    let (path, line) = location;
    let is_known = inspection.findings.iter().any(|known| {
        is_concealment(known) && known.path == path && (line.is_none() || known.line == line)
    });
    if !is_known {
        let issue = format!("The {label}, which runs by itself, {effect}");
        let finding = hidden_instructions(location, &issue, "Remove it", quote);
        inspection.findings.push(finding.cutting(quote.len()));
    }
}
