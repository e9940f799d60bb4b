//! Makes a candidate finding of a claim, by finding the code that it quotes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::anchor::{self, Anchor};
use super::candidate::Candidate;
use super::replacement::fitted;
use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::finding::{Finding, Location, Related, Severity, Source};
use crate::code::syntax::{Definition, DefinitionKind, Outline};
use crate::seats::Claim;

const MAX_RELATED: usize = 5;
/// How far from an edit a line outside any function still counts as touched by it.
const NEARBY_LINES: u32 = 3;

/// Why a claim did not become a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum AnchorError {
    #[error("no such file can be read")]
    UnknownPath,
    #[error("its quote is not in that file")]
    UnknownQuote,
    #[error("the code that it suggests is already there")]
    AlreadyThere,
}

/// Gives a masked file of the head, without edits, by its path as a model wrote it.
type ReadHead<'a> = &'a dyn Fn(&str) -> Option<FileChange>;

/// Holds claims against the masked code, which is the text that the seats saw.
pub struct Anchorer<'a> {
    change: &'a Change,
    read_head: ReadHead<'a>,
    outlines: BTreeMap<(String, Side), Option<Outline>>,
}

/// Where a quote was found.
struct Found<'a> {
    file: Cow<'a, FileChange>,
    anchor: Anchor,
    is_exact: bool,
}

/// Where exactly this quote is in a file.
fn locate(file: &FileChange, quote: &str) -> Option<Location> {
    let found = anchor::find(file, quote, None)?;
    Some(Location::new(&file.path, found.side, Some(found.lines)))
}

/// Whether the lines at `location` were in `file` before the change.
pub fn predates(file: &FileChange, location: &Location) -> bool {
    location.side == Side::Base
        || location
            .lines()
            .is_some_and(|it| !file.changes(Side::Head, it))
}

impl<'a> Anchorer<'a> {
    /// Knows the changed files alone.
    pub fn new(change: &'a Change) -> Self {
        Self {
            change,
            read_head: &|_| None,
            outlines: BTreeMap::new(),
        }
    }

    /// Also places claims in the files that the change leaves alone.
    pub fn with_head(self, read_head: ReadHead<'a>) -> Self {
        Self { read_head, ..self }
    }

    /// The finding's path differs from the claim's if the quote is from another changed file, or if
    /// it is from an unchanged one and the claim also cites the edit that breaks it.
    pub fn anchor(&mut self, claim: &Claim) -> Result<Candidate, AnchorError> {
        let mut candidate = match &claim.quote {
            Some(quote) => self.at_quote(claim, quote)?,
            None => self.at_path(claim)?,
        };
        let finding = &mut candidate.finding;
        let related = claim
            .related
            .iter()
            .filter_map(|it| self.locate(&it.path, &it.quote));
        let related = related.map(|location| Related {
            location,
            label: "also involved".into(),
        });
        finding.related = related.take(MAX_RELATED).collect();

        let Some(edit) = finding
            .related
            .iter()
            .position(|it| self.is_edited(&it.location))
        else {
            return Ok(candidate);
        };
        finding.predates_change &= claim.predates_change == Some(true);
        if self.change.file(&finding.location.path).is_none() {
            // The edit is where the author can act, and where a forge takes a comment.
            let related = &mut finding.related[edit];
            std::mem::swap(&mut finding.location, &mut related.location);
            related.label = "unchanged code that this affects".into();
            finding.definition = self.definition_at(&finding.location);
        }
        Ok(candidate)
    }

    fn at_path(&self, claim: &Claim) -> Result<Candidate, AnchorError> {
        let (path, is_old) = match self.change.file_as_cited(&claim.path) {
            Some(file) => (file.path.clone(), false),
            None => {
                let file = (self.read_head)(&claim.path).ok_or(AnchorError::UnknownPath)?;
                (file.path, claim.predates_change == Some(true))
            }
        };
        let finding = finding(claim, Location::new(&path, Side::Head, None));
        Ok(Candidate::new(Finding {
            predates_change: is_old,
            ..finding
        }))
    }

    fn at_quote(&mut self, claim: &Claim, quote: &str) -> Result<Candidate, AnchorError> {
        let Found {
            file,
            anchor: Anchor { side, lines, .. },
            is_exact,
        } = self.find(claim, quote)?;
        let code = file.text(side).map_or("", |text| text.slice(lines));
        let is_changed_file = self.change.file(&file.path).is_some();
        let mut candidate =
            Candidate::new(finding(claim, Location::new(&file.path, side, Some(lines))));
        if !is_exact {
            candidate
                .hints
                .push(format!("the reviewer misquoted these lines as: {quote}"));
        }

        let suggested = claim
            .replacement
            .as_deref()
            .unwrap_or(&claim.fix)
            .trim_matches(['\r', '\n']);
        if side == Side::Head && [code, quote.trim_matches(['\r', '\n'])].contains(&suggested) {
            // A useless fix says nothing about the defect, so it is no ground to drop a blocker.
            if claim.severity < Severity::High {
                return Err(AnchorError::AlreadyThere);
            }
            candidate.hints.push(AnchorError::AlreadyThere.to_string());
        } else if side == Side::Head && is_exact && is_changed_file {
            let replacement = claim.replacement.as_deref();
            candidate.finding.replacement = replacement.and_then(|it| fitted(code, quote, it));
        }

        let definition = self.enclosing(&file, side, lines.first);
        // Without the seat's word, only code well away from the edits of a changed file looks old.
        let function = definition.filter(|it| it.kind == DefinitionKind::Function);
        let looks_old = is_changed_file
            && match function {
                Some(function) => !edits_function(&file, function.lines),
                None => !file.touches(lines.widened(NEARBY_LINES)),
            };
        let is_untouched = side == Side::Head && !file.touches(lines);
        candidate.finding.definition = definition.map(|it| it.name.clone());
        candidate.finding.predates_change =
            is_untouched && claim.predates_change.unwrap_or(looks_old);
        Ok(candidate)
    }

    /// Looks in the cited file, then for whole lines in just one other changed file, and last for
    /// a near miss in the cited file.
    fn find(&self, claim: &Claim, quote: &str) -> Result<Found<'a>, AnchorError> {
        let mut cited = Vec::new();
        for file in self.files_as_cited(&claim.path) {
            if let Some(anchor) = anchor::find(&file, quote, claim.line_hint) {
                return Ok(Found {
                    file,
                    anchor,
                    is_exact: true,
                });
            }
            cited.push(file);
        }
        let mut elsewhere = self.change.files.iter().filter_map(|file| {
            let anchor = anchor::find(file, quote, None).filter(|anchor| anchor.is_whole)?;
            Some(Found {
                file: Cow::Borrowed(file),
                anchor,
                is_exact: true,
            })
        });
        if let (Some(found), None) = (elsewhere.next(), elsewhere.next()) {
            return Ok(found);
        }
        let flaw = if cited.is_empty() {
            AnchorError::UnknownPath
        } else {
            AnchorError::UnknownQuote
        };
        for file in cited {
            if let Some(anchor) = anchor::find_near(&file, quote, claim.line_hint) {
                return Ok(Found {
                    file,
                    anchor,
                    is_exact: false,
                });
            }
        }
        Err(flaw)
    }

    /// The changed file that a path may mean, and then the unchanged one, read only if it is reached.
    fn files_as_cited(&self, path: &str) -> impl Iterator<Item = Cow<'a, FileChange>> {
        let changed = self.change.file_as_cited(path).map(Cow::Borrowed);
        let unchanged = std::iter::once_with(move || match self.change.file(path) {
            Some(_) => None,
            None => (self.read_head)(path).filter(|file| self.change.file(&file.path).is_none()),
        });
        changed
            .into_iter()
            .chain(unchanged.flatten().map(Cow::Owned))
    }

    /// Where exactly this quote is, in a changed file or in any other.
    pub fn locate(&self, path: &str, quote: &str) -> Option<Location> {
        self.files_as_cited(path)
            .find_map(|file| locate(&file, quote))
    }

    /// The same, but never on lines that the change removes.
    pub fn locate_at_head(&self, path: &str, quote: &str) -> Option<Location> {
        self.files_as_cited(path).find_map(|file| {
            Some(Location::at(
                &file.path,
                anchor::find_at_head(&file, quote)?.lines,
            ))
        })
    }

    fn is_edited(&self, location: &Location) -> bool {
        let file = self.change.file(&location.path);
        file.zip(location.lines())
            .is_some_and(|(file, lines)| file.changes(location.side, lines))
    }

    fn definition_at(&mut self, location: &Location) -> Option<String> {
        let file = self.change.file(&location.path)?;
        Some(
            self.enclosing(file, location.side, location.lines()?.first)?
                .name
                .clone(),
        )
    }

    fn enclosing(&mut self, file: &FileChange, side: Side, line: u32) -> Option<&Definition> {
        let outline = self.outlines.entry((file.path.clone(), side));
        let outline = outline.or_insert_with(|| Outline::of(&file.path, file.text(side)?));
        outline.as_ref()?.enclosing(line)
    }
}

/// Whether the change edits a function, or the decorators and annotations that stand right above it.
fn edits_function(file: &FileChange, function: Lines) -> bool {
    let is_blank = |line: u32| {
        file.text(Side::Head)
            .is_none_or(|text| text.line(line).trim().is_empty())
    };
    let mut top = function.first;
    while top > 1 && function.first - top < NEARBY_LINES && !is_blank(top - 1) {
        top -= 1;
    }
    let removes_above = file.edits().iter().any(|edit| edit.added == (top..top));
    removes_above || file.touches(Lines::new(top, function.last))
}

fn finding(claim: &Claim, location: Location) -> Finding {
    Finding {
        gate: claim.gate.filter(|_| claim.severity >= Severity::High),
        category: claim.category,
        confidence: claim.confidence,
        impact: claim.impact.clone(),
        fix: claim.fix.clone(),
        details: claim.details.clone(),
        ..Finding::new(
            Source::Seat(claim.seat.clone()),
            claim.severity,
            location,
            claim.title.clone(),
        )
    }
}
