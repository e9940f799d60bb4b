//! Judges a report: against its contract, and its citations against the files.

use std::path::Path;

use super::citations::{drop_those_of_commits, outside_the_change, unresolved, unresolved_from};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::git::Repo;
use crate::report::{self, CitedPlace, Validation, Violation};

/// Where citations are looked up.
#[derive(Clone, Copy)]
pub struct CitationLookup<'a> {
    pub start: &'a Path,
    pub repo: Option<&'a Repo>,
    /// Whether a path from `start` may be looked at on the disk.
    pub may_read: &'a dyn Fn(&str) -> bool,
}

/// The report's contract, if it has a known one, and its violations: masked, in order of line.
pub fn judge_report(
    text: &str,
    lookup: Option<CitationLookup>,
) -> Result<(Option<&'static str>, Vec<Violation>)> {
    let Validation {
        contract,
        mut violations,
        mut citations,
        ends,
    } = report::validate(text);
    match (lookup, contract) {
        (Some(lookup), Some("skill" | "skill-record")) => {
            violations.extend(lookup.on_disk(citations)?);
        }
        (
            Some(CitationLookup {
                repo: Some(repo), ..
            }),
            _,
        ) => {
            drop_those_of_commits(repo, &mut citations, &ends)?;
            violations.extend(unresolved(repo, &citations, &ends)?);
            if matches!(contract, Some("staff" | "security")) {
                violations.extend(outside_the_change(repo, &citations, &ends)?);
            }
        }
        _ => {}
    }
    violations.sort_by_key(|violation| violation.line);
    let masker = Masker::default();
    violations
        .iter_mut()
        .for_each(|it| it.message = masker.mask(&it.message).into_owned());
    Ok((contract, violations))
}

impl CitationLookup<'_> {
    fn on_disk(self, citations: Vec<CitedPlace>) -> Result<Vec<Violation>> {
        let (allowed, barred): (Vec<_>, Vec<_>) = citations.into_iter().partition(|cited| {
            let archive = cited.path.split_once("!/").map(|(archive, _)| archive);
            (self.may_read)(&cited.path) && archive.is_none_or(self.may_read)
        });
        let mut violations = unresolved_from(self.start, self.repo, &allowed)?;
        violations.extend(barred.iter().map(|CitedPlace { line, path, .. }| {
            Violation::citation(*line, format!("`{path}` is outside the repository"))
        }));
        Ok(violations)
    }
}
