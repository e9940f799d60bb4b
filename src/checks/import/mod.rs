//! Reads other linters' results from SARIF 2.1.0, and keeps those that lie in the change.

mod paths;
mod result;
mod sarif;
#[cfg(test)]
mod tests;

pub use self::paths::ImportRoot;

use self::paths::UriLocator;
use self::result::{ResolvedResult, RuleLookup, lines_of};
use self::sarif::{ImportedLog, ImportedResult, ImportedRun, items};
use crate::code::change::{Change, FileClass, Lines, Side};
use crate::code::finding::{Category, Confidence, Finding, Location, Severity, Source};
use crate::code::mask::{Masker, Secrecy};
use crate::code::text::{Text, shortened};

/// Any text that a tool wrote is cut to this width.
const MAX_TEXT_WIDTH: usize = 400;

/// What one SARIF file adds to a review, and how many of its results were left out.
#[derive(Debug, Default)]
pub struct Imported {
    pub findings: Vec<Finding>,
    /// How many results lie outside the change.
    pub outside: usize,
    /// How many results name no file of the repository.
    pub unplaced: usize,
    /// How many results the tool marks as suppressed, or as not new.
    pub dismissed: usize,
    /// The names of the tools whose runs did not finish.
    pub failed: Vec<String>,
}

/// Turns the results in a SARIF file into findings. An error says why `text` is not SARIF 2.1.0.
pub fn import(
    text: &Text,
    change: &Change,
    checkout: &ImportRoot,
    masker: &Masker,
) -> Result<Imported, String> {
    let log = parse(text.as_str()).map_err(|cause| sanitised(&cause, masker))?;
    let mut importer = Importer {
        change,
        masker,
        locator: UriLocator::new(change, checkout),
        imported: Imported::default(),
    };
    for run in items(&log.runs) {
        importer.add_run(run);
    }
    Ok(importer.imported)
}

fn parse(text: &str) -> Result<ImportedLog, String> {
    match text.trim_start().chars().next() {
        None => return Err("it is empty".into()),
        Some('{') => {}
        Some(_) => return Err("it does not start with a JSON object".into()),
    }
    let log: ImportedLog = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if log.runs.is_none() {
        return Err("it has no `runs`".into());
    }
    if let Some(version) = &log.version
        && !version.starts_with("2.1")
    {
        return Err(format!("its version is {version}"));
    }
    Ok(log)
}

/// A tool's text, made fit to show. It is masked before it is cut, as half a secret is not
/// recognised.
fn sanitised(text: &str, masker: &Masker) -> String {
    shortened(&masker.mask(text), MAX_TEXT_WIDTH)
}

/// Collects the results of each run of one file.
struct Importer<'a> {
    change: &'a Change,
    masker: &'a Masker,
    locator: UriLocator<'a>,
    imported: Imported,
}

impl Importer<'_> {
    fn add_run(&mut self, run: &ImportedRun) {
        let driver = run.tool.as_ref().and_then(|tool| tool.driver.as_ref());
        let name = driver.and_then(|driver| driver.name.as_deref());
        let tool = sanitised(name.unwrap_or("unnamed"), self.masker);
        let has_failed = items(&run.invocations)
            .iter()
            .any(|invocation| invocation.execution_successful == Some(false));
        // A run that found nothing has an empty list. With none at all, the tool did not start.
        if has_failed || run.results.is_none() {
            self.imported.failed.push(tool.clone());
        }

        let rules = RuleLookup::new(run);
        for result in items(&run.results) {
            let resolved = rules.resolve(result);
            let Some(severity) = resolved.severity() else {
                continue;
            };
            if resolved.is_dismissed() {
                self.imported.dismissed += 1;
                continue;
            }
            let places = self.places(run, result);
            let in_change = places
                .iter()
                .find_map(|(path, lines)| self.location_in_change(path, *lines));
            match in_change {
                Some(location) => {
                    let finding = self.finding(&tool, &resolved, severity, location);
                    self.imported.findings.push(finding);
                }
                None if places.is_empty() => self.imported.unplaced += 1,
                None => self.imported.outside += 1,
            }
        }
    }

    /// The path and the lines of each of a result's locations that is in this repository.
    fn places(
        &mut self,
        run: &ImportedRun,
        result: &ImportedResult,
    ) -> Vec<(String, Option<Lines>)> {
        let mut places = Vec::new();
        for location in items(&result.locations) {
            if let Some(physical) = &location.physical_location
                && let Some(artifact) = &physical.artifact_location
                && let Some(path) = self.locator.locate(run, artifact)
            {
                places.push((path, physical.region.as_ref().and_then(lines_of)));
            }
        }
        places
    }

    /// The location of these lines, if the change adds one of them to a file that is reviewed. With
    /// no lines, any addition to the file is enough.
    fn location_in_change(&self, path: &str, lines: Option<Lines>) -> Option<Location> {
        let files = &self.change.files;
        let index = files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()?;
        let file = &files[index];
        let is_reviewed = matches!(
            file.class,
            FileClass::Authored | FileClass::ClaimsGenerated | FileClass::Lock
        );
        let last = file.text(Side::Head)?.line_count();
        let lines = lines.map(|lines| Lines::new(lines.first, lines.last.min(last)));
        if !is_reviewed || !file.changes(Side::Head, lines.unwrap_or(Lines::new(1, last))) {
            return None;
        }
        Some(Location::new(path, Side::Head, lines))
    }

    fn finding(
        &self,
        tool: &str,
        result: &ResolvedResult,
        severity: Severity,
        location: Location,
    ) -> Finding {
        let sanitised = |text: &str| sanitised(text, self.masker);
        let rule = sanitised(result.rule_id());
        // What a tool says of a file that holds secrets may quote its values.
        let may_quote = Secrecy::of_path(&location.path) == Secrecy::Ordinary;
        let message = if may_quote { result.message() } else { None };
        let title = message.as_deref().or(result.description()).unwrap_or(&rule);
        let fix = match (result.fix(), result.help_uri()) {
            (Some(fix), _) if may_quote => sanitised(fix),
            (_, Some(uri)) => format!("See {}", sanitised(uri)),
            (_, None) => format!("Change the code, or suppress the rule in {tool}."),
        };
        Finding {
            category: match result.security_score() {
                Some(_) => Category::Sec,
                None => Category::Bug,
            },
            confidence: Confidence::Medium,
            impact: format!("It breaks rule {rule} of {tool}."),
            fix,
            ..Finding::new(
                Source::Import(format!("{tool}/{rule}")),
                severity,
                location,
                sanitised(title),
            )
        }
    }
}
