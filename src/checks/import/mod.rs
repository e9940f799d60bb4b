//! Other linters' results, read from SARIF 2.1.0 and narrowed to the change.

mod paths;
mod result;
mod sarif;
#[cfg(test)]
mod tests;

pub use self::paths::ImportRoot;

use self::paths::Locator;
use self::result::{Entry, Rules, lines_of};
use self::sarif::{Item, Log, Run, all};
use crate::code::change::{Change, FileChange, FileClass, Lines, Side};
use crate::code::finding::{Category, Confidence, Finding, Location, Severity, Source};
use crate::code::mask::{Masker, Secrecy};
use crate::code::text::{Text, shortened};

const TEXT_WIDTH: usize = 400;

/// What one SARIF file adds to a review, and how many of its results it does not.
#[derive(Debug, Default)]
pub struct Imported {
    pub findings: Vec<Finding>,
    pub outside: usize,
    /// Those that name no file of the repository.
    pub unplaced: usize,
    /// Those that the tool marks as suppressed, or as not new.
    pub dismissed: usize,
    /// The tools whose runs did not finish.
    pub failed: Vec<String>,
}

/// The error says why the text is not SARIF 2.1.0.
pub fn import(
    text: &Text,
    change: &Change,
    checkout: &ImportRoot,
    masker: &Masker,
) -> Result<Imported, String> {
    let log = parse(text.as_str()).map_err(|cause| safe(&cause, masker))?;
    let mut importer = Importer {
        change,
        masker,
        locator: Locator::new(change, checkout),
        done: <_>::default(),
    };
    all(&log.runs).iter().for_each(|run| importer.add_run(run));
    Ok(importer.done)
}

fn parse(text: &str) -> Result<Log, String> {
    match text.trim_start().chars().next() {
        None => return Err("it is empty".into()),
        Some('{') => {}
        Some(_) => return Err("it does not start with a JSON object".into()),
    }
    let log: Log = serde_json::from_str(text).map_err(|error| error.to_string())?;
    match &log.version {
        _ if log.runs.is_none() => Err("it has no `runs`".into()),
        Some(version) if !version.starts_with("2.1") => Err(format!("its version is {version}")),
        _ => Ok(log),
    }
}

/// Masked before it is cut, as half a secret is not recognised.
fn safe(text: &str, masker: &Masker) -> String {
    shortened(&masker.mask(text), TEXT_WIDTH)
}

struct Importer<'a> {
    change: &'a Change,
    masker: &'a Masker,
    locator: Locator<'a>,
    done: Imported,
}

impl<'a> Importer<'a> {
    fn add_run(&mut self, run: &Run) {
        let name = run
            .tool
            .as_ref()
            .and_then(|tool| tool.driver.as_ref()?.name.as_deref());
        let tool = safe(name.unwrap_or("unnamed"), self.masker);
        let failed = all(&run.invocations)
            .iter()
            .any(|it| it.execution_successful == Some(false));
        // A run that found nothing has an empty list. With none at all, the tool did not start.
        if failed || run.results.is_none() {
            self.done.failed.push(tool.clone());
        }
        let rules = Rules::of(run);
        for item in all(&run.results) {
            let entry = rules.entry(item);
            let Some(severity) = entry.severity() else {
                continue;
            };
            if entry.is_dismissed() {
                self.done.dismissed += 1;
                continue;
            }
            let places = self.places(run, item);
            match places
                .iter()
                .find_map(|(path, lines)| self.within_change(path, *lines))
            {
                Some(place) => self
                    .done
                    .findings
                    .push(self.finding(&tool, &entry, severity, place)),
                None if places.is_empty() => self.done.unplaced += 1,
                None => self.done.outside += 1,
            }
        }
    }

    fn places(&mut self, run: &Run, item: &Item) -> Vec<(String, Option<Lines>)> {
        let physical = all(&item.locations)
            .iter()
            .filter_map(|it| it.physical_location.as_ref());
        let places = physical.filter_map(|place| {
            let path = self
                .locator
                .locate(run, place.artifact_location.as_ref()?)?;
            Some((path, place.region.as_ref().and_then(lines_of)))
        });
        places.collect()
    }

    fn within_change(&self, path: &str, lines: Option<Lines>) -> Option<Location> {
        let files: &[FileChange] = &self.change.files;
        let file = &files[files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()?];
        let last = file.text(Side::Head)?.line_count();
        let is_reviewed = matches!(
            file.class,
            FileClass::Authored | FileClass::Claimed | FileClass::Lock
        );
        let lines_at_head = lines.map(|lines| Lines::new(lines.first, lines.last.min(last)));
        (is_reviewed && file.changes(Side::Head, lines_at_head.unwrap_or(Lines::new(1, last))))
            .then(|| Location::new(path, Side::Head, lines_at_head))
    }

    fn finding(
        &self,
        tool: &str,
        entry: &Entry,
        severity: Severity,
        location: Location,
    ) -> Finding {
        let safe = |text: &str| safe(text, self.masker);
        let rule = safe(entry.rule_id());
        // What a tool says of a file that holds secrets may quote its values.
        let may_quote = Secrecy::of_path(&location.path) == Secrecy::Ordinary;
        let message = entry.message().filter(|_| may_quote);
        let title = message.as_deref().or(entry.description()).unwrap_or(&rule);
        let fix = match (entry.fix().filter(|_| may_quote), entry.help_uri()) {
            (Some(fix), _) => safe(fix),
            (None, Some(uri)) => format!("See {}", safe(uri)),
            (None, None) => format!("Change the code, or suppress the rule in {tool}."),
        };
        Finding {
            category: entry
                .security_score()
                .map_or(Category::Bug, |_| Category::Sec),
            confidence: Confidence::Medium,
            impact: format!("It breaks rule {rule} of {tool}."),
            fix,
            ..Finding::new(
                Source::Import(format!("{tool}/{rule}")),
                severity,
                location,
                safe(title),
            )
        }
    }
}
