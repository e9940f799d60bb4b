//! A model's claim, and its way to becoming a finding.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::anchor::{self, Anchor};
use super::replacement::fitted;
use crate::change::{Change, FileChange, Side};
use crate::finding::{Category, Confidence, Details, Finding, Gate, Location, Severity, Source};
use crate::syntax::{DefinitionKind, Outline};

/// What a seat says. Nothing in it has been verified.
#[derive(Debug, Clone)]
pub struct Claim {
    pub seat: String,
    pub path: String,
    /// `None` means the whole path.
    pub quote: Option<String>,
    pub line_hint: Option<u32>,
    pub severity: Severity,
    pub category: Category,
    pub confidence: Confidence,
    pub gate: Option<Gate>,
    pub title: String,
    pub impact: String,
    pub fix: String,
    pub replacement: Option<String>,
    pub predates_change: Option<bool>,
    pub details: Details,
    pub related: Vec<Citation>,
    pub absence: Option<Absence>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Citation {
    pub path: String,
    pub quote: String,
}

/// Text that a claim says is missing, from a file or folder or from everywhere.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Absence {
    pub text: String,
    pub path: Option<String>,
}

impl Claim {
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        (&self.path, &self.quote, &self.title, self.severity)
            == (&other.path, &other.quote, &other.title, other.severity)
    }

    /// This claim, with another's evidence.
    pub fn cited_as(&self, other: &Self) -> Self {
        Self {
            path: other.path.clone(),
            quote: other.quote.clone(),
            line_hint: other.line_hint,
            ..self.clone()
        }
    }
}

/// Where a quote is in a file.
pub fn locate(file: &FileChange, quote: &str) -> Option<Location> {
    anchor::find(file, quote, None)
        .map(|found| Location::new(&file.path, found.side, Some(found.lines)))
}

/// Why a claim did not become a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("its path is not part of the change")]
    UnknownPath,
    #[error("its quote is not in that file")]
    UnknownQuote,
    #[error("the code that it suggests is already there")]
    AlreadyThere,
}

/// Holds claims against the masked change, which is the text that the seats saw.
pub struct Anchorer<'a> {
    change: &'a Change,
    outlines: BTreeMap<(&'a str, Side), Option<Outline>>,
}

impl<'a> Anchorer<'a> {
    pub fn new(change: &'a Change) -> Self {
        Self { change, outlines: BTreeMap::new() }
    }

    /// The finding's path differs from the claim's if the quote is from another changed file.
    pub fn anchor(&mut self, claim: &Claim) -> Result<Finding, Flaw> {
        let cited = self.change.file_as_cited(&claim.path);
        let Some(quote) = &claim.quote else {
            let file = cited.ok_or(Flaw::UnknownPath)?;
            return Ok(finding(claim, Location::new(&file.path, Side::Head, None)));
        };
        let in_cited =
            cited.and_then(|file| Some((file, anchor::find(file, quote, claim.line_hint)?)));
        let flaw = if cited.is_some() { Flaw::UnknownQuote } else { Flaw::UnknownPath };
        let (file, Anchor { side, lines, .. }) =
            in_cited.or_else(|| self.elsewhere(quote)).ok_or(flaw)?;

        let code = file.text(side).map_or("", |text| text.slice(lines));
        let suggested =
            claim.replacement.as_deref().unwrap_or(&claim.fix).trim_matches(['\r', '\n']);
        if side == Side::Head && [code, quote.trim_matches(['\r', '\n'])].contains(&suggested) {
            return Err(Flaw::AlreadyThere);
        }

        let outline = self.outlines.entry((&file.path, side));
        let outline = outline.or_insert_with(|| Outline::of(&file.path, file.text(side)?));
        let definition = outline.as_ref().and_then(|outline| outline.enclosing(lines.first));
        // An edit can break an untouched line of its function, so without the seat's word only
        // code in an untouched function counts as old.
        let function = definition.filter(|definition| definition.kind == DefinitionKind::Function);
        let reach = function.map_or(lines.widened(3), |function| function.lines);
        let is_untouched = side == Side::Head && !file.touches(lines);
        Ok(Finding {
            definition: definition.map(|definition| definition.name.clone()),
            predates_change: is_untouched
                && claim.predates_change.unwrap_or_else(|| !file.touches(reach)),
            replacement: (claim.replacement.as_deref())
                .filter(|_| side == Side::Head)
                .and_then(|replacement| fitted(code, quote, replacement)),
            ..finding(claim, Location::new(&file.path, side, Some(lines)))
        })
    }

    /// The one other file that has the quote as whole lines.
    fn elsewhere(&self, quote: &str) -> Option<(&'a FileChange, Anchor)> {
        let found =
            |file| Some((file, anchor::find(file, quote, None).filter(|anchor| anchor.is_whole)?));
        let mut places = self.change.files.iter().filter_map(found);
        places.next().filter(|_| places.next().is_none())
    }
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
