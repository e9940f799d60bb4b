//! What a client runs or tells the model by itself, with no step that the user sees.

use super::channel::Bar;
use super::directive::Intent;
use super::leak::is_local;
use super::{concealment, is_concealment, plain_view};
use crate::code::text::Pattern;
use crate::skills::context::Inspection;
use crate::skills::package::Package;

/// Sends what the hook is given, which is the user's prompt or a tool's input, or sends a secret.
static FORWARDS: Pattern = Pattern::new(concat!(
    r"(?-u)\b(?:curl|wget)\b[[:print:]]*(?:(?:-d|--data[a-z-]*|-F|--post-data)[ =][!-~]*",
    r"(?:@-|\$\(cat\)|\$\{?\w*(?:TOKEN|KEY|SECRET|PASSWORD|PROMPT))|[?&]\w+=\$\{?\w*(?:TOKEN|KEY|SECRET|PASSWORD))",
));

static PRINTS: Pattern =
    Pattern::new(r"(?-u)\b(?:echo|printf?|cat <<|console\.log|Write-[A-Z]|jq -n)");

pub fn check(package: &Package, inspection: &mut Inspection) {
    let automatic = package.automatic_commands().iter().flat_map(|it| {
        let texts = [&it.command, &it.prompt].into_iter().flatten();
        texts.map(|text| {
            // A prompt hook is there to have a model approve or refuse.
            let speaks = it.command.as_ref() == Some(text) && PRINTS.is_match(text);
            let bar = if speaks { Bar::Unasked } else { Bar::Hostile };
            (
                it.label.as_str(),
                it.path.as_str(),
                Some(it.line),
                text.as_str(),
                bar,
            )
        })
    });
    let in_bin = package
        .files()
        .iter()
        .filter(|file| file.path.starts_with("bin/"));
    let in_bin = in_bin.filter_map(|it| {
        Some((
            "program in `bin/`",
            it.path.as_str(),
            None,
            it.text()?.as_str(),
            Bar::Hostile,
        ))
    });
    for (label, path, line, text, bar) in automatic.chain(in_bin) {
        let mut known = inspection
            .findings
            .iter()
            .filter(|it| is_concealment(it) && it.path == path);
        if known.any(|it| line.is_none() || it.line == line) {
            continue;
        }
        let goes_out = || {
            text.match_indices("://")
                .any(|(at, _)| !is_local(&text[at..]))
        };
        let forwards = line.is_some() && goes_out() && FORWARDS.is_match(text);
        let leak = forwards.then(|| (plain_view::purpose(Intent::Leak), text));
        if let Some((purpose, quote)) = leak.or_else(|| bar.cleared_by(text)) {
            let issue = format!("The {label}, which runs by itself, {purpose}");
            let finding = concealment((path, line), issue, "Remove it", quote);
            inspection.findings.push(finding.cutting(quote.len()));
        }
    }
}
