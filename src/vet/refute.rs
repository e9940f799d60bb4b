//! Has fresh seats attack candidate findings, and checks the evidence of each refutation.

use std::collections::HashMap;

use super::anchorer::{Anchorer, predates};
use super::candidate::Candidate;
use super::ruling::{Fate, VerifiedRuling, fate};
use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::finding::{Finding, Location};
use crate::code::parallel::map_on_threads;
use crate::code::text::shortened;
use crate::seats::{
    AnnotatedFile, FileSlice, RefuteReply, ReplySource, RulesBriefing, Ruling, RulingKind, Seat,
    SeatError, SeatRole, Toolbox, ask, fenced, survey,
};

const MAX_CANDIDATES: usize = 20;
/// Rows shown on each side of a candidate whose file cannot be shown whole, widest first.
const MARGINS: [usize; 2] = [150, 15];
/// Lines shown on each side of cited code in a file that the change leaves alone.
const UNCHANGED_MARGIN: u32 = 15;
const SURVEY_BYTES: usize = 12_000;

pub struct Refuter<'a> {
    pub seating: &'a dyn ReplySource,
    /// The masked change, and a listing of each of its files.
    pub shown: &'a Change,
    pub listings: &'a HashMap<&'a str, &'a AnnotatedFile<'a>>,
    pub toolbox: Option<&'a Toolbox<'a>>,
    pub shared: &'a str,
    pub briefing: RulesBriefing<'a>,
    /// How many bytes of material a seat has room for.
    pub budget: usize,
}

/// How much of each candidate's file a refuter is shown: 0 is all, then each of [`MARGINS`].
type Narrowing = usize;

impl<'a> Refuter<'a> {
    /// Each candidate's fate, and why any refuter failed.
    pub fn of(&self, mut candidates: Vec<Candidate>) -> (Vec<Fate>, Vec<String>) {
        candidates.sort_by(|one, other| one.finding.location.cmp(&other.finding.location));
        let mut failures = Vec::new();
        let first = self.round(&candidates.iter().collect::<Vec<_>>(), 1, &mut failures);
        let is_contested = |(candidate, first): &(&Candidate, &VerifiedRuling)| {
            first.needs_second(&candidate.finding)
        };
        let contested: Vec<&Candidate> = candidates
            .iter()
            .zip(&first)
            .filter(is_contested)
            .map(|(it, _)| it)
            .collect();
        let second = if self.seating.is_waiting() {
            Vec::new()
        } else {
            self.round(&contested, 2, &mut failures)
        };

        let mut second = second.into_iter();
        let settle = |(Candidate { finding, .. }, first): (Candidate, VerifiedRuling)| {
            let second = if first.needs_second(&finding) {
                second.next()
            } else {
                None
            };
            fate(finding, first, second)
        };
        (
            candidates.into_iter().zip(first).map(settle).collect(),
            failures,
        )
    }

    fn round(
        &self,
        candidates: &[&Candidate],
        number: u32,
        failures: &mut Vec<String>,
    ) -> Vec<VerifiedRuling> {
        let batches = self.batches(candidates);
        let name = |at: usize| {
            let name = if number == 1 {
                "refute"
            } else {
                "refute-again"
            };
            if batches.len() == 1 {
                name.to_owned()
            } else {
                format!("{name}-{}", at + 1)
            }
        };
        let numbered: Vec<_> = batches.iter().enumerate().collect();
        let results = map_on_threads(self.seating.jobs(), &numbered, |&(at, batch)| {
            self.judge(&name(at), number, batch, 0)
        });
        let judged = |result: Result<VerifiedRuling, SeatError>| {
            result.unwrap_or_else(|miss| {
                failures.push(miss.to_string());
                VerifiedRuling::Unheard
            })
        };
        results.into_iter().flatten().map(judged).collect()
    }

    /// Consecutive candidates whose files fit one seat together.
    fn batches<'c>(&self, candidates: &'c [&'c Candidate]) -> Vec<&'c [&'c Candidate]> {
        let (mut batches, mut rest) = (Vec::new(), candidates);
        while !rest.is_empty() {
            let fits = |&count: &usize| self.size(&rest[..count], 0) <= self.budget;
            let count = (2..=rest.len().min(MAX_CANDIDATES))
                .take_while(fits)
                .last()
                .unwrap_or(1);
            batches.extend(rest.split_off(..count));
        }
        batches
    }

    fn judge(
        &self,
        name: &str,
        number: u32,
        batch: &[&Candidate],
        narrowing: Narrowing,
    ) -> Vec<Result<VerifiedRuling, SeatError>> {
        let role = SeatRole::Refute {
            candidates: batch.len(),
        };
        let seat = Seat {
            number,
            ..Seat::new(name, role, self.shared, self.material(batch, narrowing))
        };
        let reply = ask::<RefuteReply>(self.seating, &seat);
        match reply.and_then(|reply| reply.in_order(batch.len()).map_err(SeatError::Failed)) {
            Ok(rulings) => rulings
                .into_iter()
                .zip(batch)
                .map(|(ruling, it)| Ok(self.verify(ruling, it)))
                .collect(),
            Err(SeatError::Overflow(_)) if batch.len() > 1 => {
                let (first, second) = batch.split_at(batch.len() / 2);
                let halves = [("a", first), ("b", second)].into_iter();
                halves
                    .flat_map(|(half, batch)| {
                        self.judge(&format!("{name}-{half}"), number, batch, narrowing)
                    })
                    .collect()
            }
            Err(miss) => {
                let is_smaller = |&narrower: &Narrowing| {
                    self.size(batch, narrower) < self.size(batch, narrowing)
                };
                match (narrowing + 1..=MARGINS.len())
                    .find(is_smaller)
                    .filter(|_| matches!(miss, SeatError::Overflow(_)))
                {
                    Some(narrower) => self.judge(name, number, batch, narrower),
                    None => vec![Err(miss); batch.len()],
                }
            }
        }
    }

    fn pieces(&self, batch: &[&Candidate], narrowing: Narrowing) -> Vec<FileSlice<'a>> {
        let piece = |candidate: &&Candidate| {
            let location = &candidate.finding.location;
            let listing = self.listings.get(location.path.as_str())?;
            let around = |margin| {
                listing.around(
                    location.side,
                    location.lines().unwrap_or(Lines::one(1)),
                    margin,
                )
            };
            let views = std::iter::once(listing.whole()).chain(MARGINS.map(around));
            let narrowest = || around(MARGINS[MARGINS.len() - 1]);
            Some(
                views
                    .skip(narrowing)
                    .find(|view| view.size() <= self.budget)
                    .unwrap_or_else(narrowest),
            )
        };
        FileSlice::joined(batch.iter().filter_map(piece))
    }

    fn size(&self, batch: &[&Candidate], narrowing: Narrowing) -> usize {
        self.pieces(batch, narrowing)
            .iter()
            .map(FileSlice::size)
            .sum()
    }

    fn material(&self, batch: &[&Candidate], narrowing: Narrowing) -> String {
        let describe = |(number, Candidate { finding, hints, .. }): (usize, &&Candidate)| {
            let Finding {
                location,
                severity,
                title,
                impact,
                ..
            } = finding;
            let hints: String = hints.iter().map(|hint| format!("note: {hint}\n")).collect();
            let text = format!(
                "{title}\nat: {location} ({:?})\nseverity: {}\nclaim: {impact}\n{hints}",
                location.side,
                severity.name()
            );
            format!("\nCandidate C{number}:\n{}", fenced("candidate", &text))
        };
        let files = self
            .pieces(batch, narrowing)
            .into_iter()
            .map(|piece| piece.render());
        let paths: Vec<&str> = batch
            .iter()
            .map(|it| it.finding.location.path.as_str())
            .collect();
        files
            .chain([
                self.unchanged_code(batch),
                self.other_edits(batch, narrowing),
            ])
            .chain([self.briefing.for_refuter(&paths)])
            .chain((1..).zip(batch).map(describe))
            .collect()
    }

    /// The code that the candidates cite in files that have no listing.
    fn unchanged_code(&self, batch: &[&Candidate]) -> String {
        let mut places: Vec<&Location> = Vec::new();
        for Candidate { finding, .. } in batch {
            places.push(&finding.location);
            places.extend(finding.related.iter().map(|other| &other.location));
        }
        places.retain(|place| !self.listings.contains_key(place.path.as_str()));
        places.sort();
        places.dedup();

        let mut rows = String::new();
        for place in places {
            let Some(file) = self.read_head(&place.path) else {
                continue;
            };
            let Some(text) = file.text(Side::Head) else {
                continue;
            };
            let shown = place
                .lines()
                .unwrap_or(Lines::one(1))
                .widened(UNCHANGED_MARGIN);
            for (number, line) in text.lines().filter(|it| shown.overlaps(Lines::one(it.0))) {
                rows += &format!("{}:{number}: {}\n", file.path, shortened(line, 200));
            }
        }
        if rows.is_empty() {
            return rows;
        }
        let rows = &rows[..rows.floor_char_boundary(self.budget / 4)];
        format!("\nCited code in other files:\n{}", fenced("code", rows))
    }

    /// The edits in other files, if a candidate cites lines that the change does not touch. One of
    /// those edits may be what breaks these lines, or what has fixed them.
    fn other_edits(&self, batch: &[&Candidate], narrowing: Narrowing) -> String {
        if !batch
            .iter()
            .any(|it| self.is_untouched(&it.finding.location))
        {
            return String::new();
        }
        let is_cited = |path: &str| batch.iter().any(|it| it.finding.location.path == path);
        let others = self.shown.files.iter().filter(|file| !is_cited(&file.path));
        let listings: Vec<&AnnotatedFile> = others
            .filter_map(|file| self.listings.get(file.path.as_str()).copied())
            .collect();
        if listings.is_empty() {
            return String::new();
        }
        let related = batch
            .iter()
            .flat_map(|it| &it.finding.related)
            .map(|it| &it.location);
        let marked: Vec<_> = related
            .map(|it| (it.path.as_str(), it.lines().map(|lines| lines.first)))
            .collect();
        let bytes = SURVEY_BYTES.min(self.budget / 4) / (narrowing + 1);
        format!(
            "\nThe rest of the change. {}",
            survey(&listings, &marked, bytes)
        )
    }

    /// Whether the code at `location` was there before the change.
    fn is_old(&self, location: &Location) -> bool {
        self.shown
            .file(&location.path)
            .is_none_or(|file| predates(file, location))
    }

    fn is_untouched(&self, location: &Location) -> bool {
        location.side == Side::Head && self.is_old(location)
    }

    /// A masked file of the head, without edits.
    pub(super) fn read_head(&self, path: &str) -> Option<FileChange> {
        self.toolbox?.file(path)
    }

    fn verify(&self, ruling: Ruling, candidate: &Candidate) -> VerifiedRuling {
        let Ruling {
            ruling,
            worth,
            reason,
            path,
            quote,
            ..
        } = ruling;
        let Finding { location, .. } = &candidate.finding;
        let evidence = || {
            let read_head = |path: &str| self.read_head(path);
            let anchorer = Anchorer::new(self.shown).with_head(&read_head);
            let (path, quote) = (path.as_deref().unwrap_or(&location.path), quote.as_deref()?);
            // A guard that the change deletes protects nothing.
            if ruling == RulingKind::Refuted && location.side == Side::Head {
                anchorer.locate_at_head(path, quote)
            } else {
                anchorer.locate(path, quote)
            }
        };
        match ruling {
            RulingKind::Confirmed => VerifiedRuling::Confirmed {
                worth: worth.map(|worth| worth.clamp(0.0, 10.0) as u8),
            },
            RulingKind::Unsure => {
                VerifiedRuling::Unsure(format!("the refuter was unsure: {reason}"))
            }
            RulingKind::Refuted => match evidence() {
                Some(place) => VerifiedRuling::Refuted(format!("{reason} (see {place})")),
                None if candidate.is_file_gone => {
                    VerifiedRuling::Refuted(format!("{reason} ({} is gone)", location.path))
                }
                None => VerifiedRuling::Unsure(format!(
                    "the refuter disputed it, but showed no real code: {reason}"
                )),
            },
            RulingKind::Predates => match evidence().filter(|place| self.is_old(place)) {
                Some(place) => VerifiedRuling::Predates(format!("{reason} (see {place})")),
                None => VerifiedRuling::Unsure(format!(
                    "the refuter called it old, but showed no code from before the change: {reason}"
                )),
            },
        }
    }
}
