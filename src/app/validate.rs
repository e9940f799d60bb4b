//! Judges a report: against its contract, and its citations against the files.

use super::citations;
use std::path::Path;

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
    if let Some(lookup) = lookup {
        if matches!(contract, Some("skill" | "skill-record")) {
            violations.extend(lookup.unresolved_on_disk(citations)?);
        } else if let Some(repo) = lookup.repo {
            citations::drop_those_of_commits(repo, &mut citations, &ends)?;
            violations.extend(citations::unresolved(repo, &citations, &ends)?);
            if matches!(contract, Some("staff" | "security")) {
                violations.extend(citations::outside_the_change(repo, &citations, &ends)?);
            }
        }
    }
    violations.sort_by_key(|violation| violation.line);
    let masker = Masker::default();
    for violation in &mut violations {
        violation.message = masker.mask(&violation.message).into_owned();
    }
    Ok((contract, violations))
}

impl CitationLookup<'_> {
    /// The citations of a skill's report that lead nowhere. A skill need not be in a repository.
    fn unresolved_on_disk(self, cited: Vec<CitedPlace>) -> Result<Vec<Violation>> {
        let (allowed, barred): (Vec<_>, Vec<_>) = cited.into_iter().partition(|cited| {
            (self.may_read)(&cited.path)
                && citations::archive_of(&cited.path).is_none_or(self.may_read)
        });
        let mut violations = citations::unresolved_from(self.start, self.repo, &allowed)?;
        for CitedPlace { line, path, .. } in barred {
            violations.push(Violation::citation(
                line,
                format!("`{path}` is outside the repository"),
            ));
        }
        Ok(violations)
    }
}
