//! Makes a candidate finding of a claim, by finding the code that it quotes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::anchor::QuoteSearch;
use super::candidate::Candidate;
use super::compact_text::QuoteMatch;
use super::replacement::fitted;
use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::finding::{Finding, Location, Related, Severity, Source};
use crate::code::syntax::{Definition, DefinitionKind, Outline};
use crate::seats::prompts::hints;
use crate::seats::{Claim, is_notebook};

/// The most related places that a finding keeps.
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
    search: QuoteSearch,
    /// The outline of each path and side that has been parsed so far.
    outlines: BTreeMap<(String, Side), Option<Outline>>,
}

/// The file and the lines at which a claim's quote was found.
struct FoundQuote<'a> {
    file: Cow<'a, FileChange>,
    place: QuoteMatch,
    /// `false` for a near miss.
    is_exact: bool,
}

impl<'a> Anchorer<'a> {
    /// An anchorer that knows only the changed files.
    pub fn new(change: &'a Change) -> Self {
        Self {
            change,
            read_head: &|_| None,
            search: QuoteSearch::default(),
            outlines: BTreeMap::new(),
        }
    }

    /// Lets it also place claims in the files that the change leaves alone.
    pub(super) fn with_head(self, read_head: ReadHead<'a>) -> Self {
        Self { read_head, ..self }
    }

    /// Finds a claim's code, and makes a candidate of it.
    ///
    /// The finding's path differs from the claim's if the quote is from another changed file, or if
    /// it is from an unchanged one and the claim also cites the edit that breaks it.
    pub fn anchor(&mut self, claim: &Claim) -> Result<Candidate, AnchorError> {
        let mut candidate = match &claim.quote {
            Some(quote) => self.at_quote(claim, quote)?,
            None => self.at_path(claim)?,
        };
        candidate.finding.related = self.related_places(claim);
        self.tie_to_related_edit(claim, &mut candidate.finding);
        Ok(candidate)
    }

    /// Finds exactly this quote, in a changed file or in any other.
    pub fn locate(&self, path: &str, quote: &str) -> Option<Location> {
        self.files_as_cited(path).find_map(|file| {
            let place = self.search.find(&file, quote, None)?;
            Some(Location::new(&file.path, place.side, Some(place.lines)))
        })
    }

    /// Finds exactly this quote, but never on lines that the change removes.
    pub fn locate_at_head(&self, path: &str, quote: &str) -> Option<Location> {
        self.files_as_cited(path).find_map(|file| {
            let place = self.search.find_at_head(&file, quote)?;
            Some(Location::at(&file.path, place.lines))
        })
    }

    /// Places a claim that has no quote, and so is about a whole file.
    fn at_path(&self, claim: &Claim) -> Result<Candidate, AnchorError> {
        let whole = |path: &str| finding_at(claim, Location::new(path, Side::Head, None));
        if let Some(changed) = self.change.file_as_cited(&claim.path) {
            return Ok(Candidate::new(whole(&changed.path)));
        }
        let unchanged = (self.read_head)(&claim.path).ok_or(AnchorError::UnknownPath)?;
        let mut finding = whole(&unchanged.path);
        finding.predates_change = claim.predates_change == Some(true);
        Ok(Candidate::new(finding))
    }

    fn at_quote(&mut self, claim: &Claim, quote: &str) -> Result<Candidate, AnchorError> {
        let found = self.find(claim, quote)?;
        let file = &*found.file;
        let QuoteMatch { side, lines, .. } = found.place;
        let is_changed_file = self.change.file(&file.path).is_some();
        let location = Location::new(&file.path, side, Some(lines));
        let mut candidate = Candidate::new(finding_at(claim, location));
        if !found.is_exact {
            candidate.hints.push(hints::misquoted(quote));
        }

        // Hold what it suggests against the code that is there.
        if side == Side::Head {
            let code = file.text(side).map_or("", |text| text.slice(lines));
            if suggests_no_change(claim, quote, code) {
                // A useless fix says nothing about the defect, so it is no ground to drop a blocker.
                if claim.severity < Severity::High {
                    return Err(AnchorError::AlreadyThere);
                }
                candidate.hints.push(hints::FIX_IS_ALREADY_THERE.into());
            } else if found.is_exact
                && is_changed_file
                // A cell's code would break the JSON that holds it.
                && !is_notebook(&file.path)
                && let Some(replacement) = &claim.replacement
            {
                candidate.finding.replacement = fitted(code, quote, replacement);
            }
        }

        // Without the seat's word, only code well away from the edits of a changed file looks old.
        let definition = self.enclosing(file, side, lines.first);
        let looks_old = is_changed_file && !is_near_an_edit(file, lines, definition);
        let is_untouched = side == Side::Head && !file.touches(lines);
        candidate.finding.definition = definition.map(|definition| definition.name.clone());
        candidate.finding.predates_change =
            is_untouched && claim.predates_change.unwrap_or(looks_old);
        Ok(candidate)
    }

    /// Looks in the cited file, then for whole lines in just one other changed file, and last for
    /// a near miss in the cited file.
    fn find(&self, claim: &Claim, quote: &str) -> Result<FoundQuote<'a>, AnchorError> {
        let mut cited = Vec::new();
        for file in self.files_as_cited(&claim.path) {
            if let Some(place) = self.search.find(&file, quote, claim.line_hint) {
                return Ok(FoundQuote {
                    file,
                    place,
                    is_exact: true,
                });
            }
            cited.push(file);
        }
        if let Some(found) = self.find_in_one_changed_file(quote) {
            return Ok(found);
        }
        if cited.is_empty() {
            return Err(AnchorError::UnknownPath);
        }
        for file in cited {
            if let Some(place) = self.search.find_near(&file, quote, claim.line_hint) {
                return Ok(FoundQuote {
                    file,
                    place,
                    is_exact: false,
                });
            }
        }
        Err(AnchorError::UnknownQuote)
    }

    /// Finds the quote as whole lines of a changed file. `None` unless just one file has it.
    fn find_in_one_changed_file(&self, quote: &str) -> Option<FoundQuote<'a>> {
        let mut only = None;
        for file in &self.change.files {
            if let Some(place) = self.search.find(file, quote, None)
                && place.is_whole
            {
                if only.is_some() {
                    return None;
                }
                only = Some(FoundQuote {
                    file: Cow::Borrowed(file),
                    place,
                    is_exact: true,
                });
            }
        }
        only
    }

    /// The changed file that a path may mean, and then the unchanged one, read only if it is reached.
    fn files_as_cited(&self, path: &str) -> impl Iterator<Item = Cow<'a, FileChange>> {
        let changed = self.change.file_as_cited(path).map(Cow::Borrowed);
        let unchanged = std::iter::once_with(move || self.unchanged_file(path).map(Cow::Owned));
        changed.into_iter().chain(unchanged.flatten())
    }

    /// The file of the head at a path as a model wrote it, unless that is a changed file.
    fn unchanged_file(&self, path: &str) -> Option<FileChange> {
        if self.change.file(path).is_some() {
            return None;
        }
        (self.read_head)(path).filter(|file| self.change.file(&file.path).is_none())
    }

    /// The places of the claim's other quotes. One that is not found is dropped.
    fn related_places(&self, claim: &Claim) -> Vec<Related> {
        let citations = claim.related.iter();
        let locations = citations.filter_map(|other| self.locate(&other.path, &other.quote));
        let mut related = Vec::new();
        for location in locations.take(MAX_RELATED) {
            let label = "also involved".into();
            related.push(Related { location, label });
        }
        related
    }

    /// If the finding also cites an edit, that edit may be what breaks the quoted code. It is then
    /// old only if its seat says so, and it moves to the edit if its own file is unchanged.
    fn tie_to_related_edit(&mut self, claim: &Claim, finding: &mut Finding) {
        let mut related = finding.related.iter_mut();
        let Some(edit) = related.find(|related| self.is_edited(&related.location)) else {
            return;
        };
        if claim.predates_change != Some(true) {
            finding.predates_change = false;
        }
        if self.change.file(&finding.location.path).is_none() {
            // The edit is where the author can act, and where a forge takes a comment.
            std::mem::swap(&mut finding.location, &mut edit.location);
            edit.label = "unchanged code that this affects".into();
            finding.definition = self.definition_name_at(&finding.location);
        }
    }

    fn is_edited(&self, location: &Location) -> bool {
        match (self.change.file(&location.path), location.lines()) {
            (Some(file), Some(lines)) => file.changes(location.side, lines),
            _ => false,
        }
    }

    fn definition_name_at(&mut self, location: &Location) -> Option<String> {
        let file = self.change.file(&location.path)?;
        let definition = self.enclosing(file, location.side, location.lines()?.first)?;
        Some(definition.name.clone())
    }

    /// The innermost definition round a line. Each file is parsed once.
    fn enclosing(&mut self, file: &FileChange, side: Side, line: u32) -> Option<&Definition> {
        let outline = self.outlines.entry((file.path.clone(), side));
        let outline = outline.or_insert_with(|| Outline::parse(&file.path, file.text(side)?));
        outline.as_ref()?.enclosing(line)
    }
}

/// Whether the claim's replacement, or else its fix, is just its quote or the `code` that it cites.
fn suggests_no_change(claim: &Claim, quote: &str, code: &str) -> bool {
    const LINE_ENDS: [char; 2] = ['\r', '\n'];
    let suggested = claim.replacement.as_deref().unwrap_or(&claim.fix);
    let suggested = suggested.trim_matches(LINE_ENDS);
    suggested == code || suggested == quote.trim_matches(LINE_ENDS)
}

/// Whether the change edits the function round these lines or, outside any, a line close to them.
fn is_near_an_edit(file: &FileChange, lines: Lines, enclosing: Option<&Definition>) -> bool {
    match enclosing {
        Some(function) if function.kind == DefinitionKind::Function => {
            edits_function(file, function.lines)
        }
        _ => file.touches(lines.widened(NEARBY_LINES)),
    }
}

/// Whether the change edits a function, or the decorators and annotations that stand right above it.
fn edits_function(file: &FileChange, function: Lines) -> bool {
    let text = file.text(Side::Head);
    let is_blank = |line: u32| text.is_none_or(|text| text.line(line).trim().is_empty());
    let mut top = function.first;
    while top > 1 && function.first - top < NEARBY_LINES && !is_blank(top - 1) {
        top -= 1;
    }
    let removes_above = file.edits().iter().any(|edit| edit.added == (top..top));
    removes_above || file.touches(Lines::new(top, function.last))
}

/// The finding that a claim becomes at `location`. Only a blocker keeps the gate that it names.
fn finding_at(claim: &Claim, location: Location) -> Finding {
    let source = Source::Seat(claim.seat.clone());
    let mut finding = Finding {
        category: claim.category,
        confidence: claim.confidence,
        impact: claim.impact.clone(),
        fix: claim.fix.clone(),
        details: claim.details.clone(),
        ..Finding::new(source, claim.severity, location, claim.title.clone())
    };
    if claim.severity >= Severity::High {
        finding.gate = claim.gate;
    }
    finding
}
