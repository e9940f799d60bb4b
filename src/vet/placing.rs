//! Finds the code of each claim. A blocker that cannot be placed is never dropped: it gets a search
//! and a second quote, and failing those it leaves the review incomplete.

use super::anchorer::{AnchorError, Anchorer};
use super::candidate::Candidate;
use super::subject::VetSubject;
use super::vetted::Vetted;
use crate::code::finding::Severity;
use crate::record::{Rejected, Stage, Unverified};
use crate::seats::prompts::refute::requote_seat;
use crate::seats::{Claim, ReplySource, ReviewReply, ask};

/// The claims of one subject, sorted by whether their code was found.
struct Placing<'a> {
    subject: &'a VetSubject<'a>,
    anchorer: Anchorer<'a>,
    placed: Vec<(Claim, Candidate)>,
    unplaced: Vec<(Claim, AnchorError)>,
}

/// Each claim that has a place, with its candidate. The others are recorded in `vetted`.
pub(super) fn place_all(
    source: &dyn ReplySource,
    subject: &VetSubject,
    vetted: &mut Vetted,
) -> Vec<(Claim, Candidate)> {
    let read_head = |path: &str| subject.read_head(path);
    let mut placing = Placing {
        subject,
        anchorer: Anchorer::new(subject.shown.change).with_head(&read_head),
        placed: Vec::new(),
        unplaced: Vec::new(),
    };
    for claim in subject.claims {
        placing.add(claim.clone());
    }

    // A minor claim whose code is not there is simply wrong.
    for (claim, error) in placing
        .unplaced
        .extract_if(.., |(claim, _)| !is_blocker(claim))
    {
        vetted.record_removal(Stage::Anchor, &claim);
        vetted.rejected.push(Rejected {
            reason: format!("cites {}, but {error}", claim.path),
            title: claim.title,
            path: claim.path,
            severity: claim.severity,
        });
    }

    // A blocker's seat is asked for its quote once more.
    for claim in requote(source, subject, &placing.unplaced) {
        placing.add_requoted(claim);
    }
    for (claim, error) in placing.unplaced {
        vetted.record_removal(Stage::Anchor, &claim);
        let Claim { title, path, .. } = &claim;
        vetted.unverified.push(Unverified::failure(format!(
            "{title} (claimed {}): cites {path}, but {error}. Look into it, or ask again with \
             `--no-cache`.",
            claim.severity.name()
        )));
    }
    placing.placed
}

impl Placing<'_> {
    /// Places a claim, or notes why it has no place. A repeat of an unplaced claim is dropped.
    fn add(&mut self, claim: Claim) {
        match self.place(&claim) {
            Ok(candidate) => self.placed.push((claim, candidate)),
            Err(error) => {
                let mut others = self.unplaced.iter();
                if !others.any(|(other, _)| other.is_repeated_by(&claim)) {
                    self.unplaced.push((claim, error));
                }
            }
        }
    }

    /// Takes a claim from the reply that was asked to quote the unplaced blockers again.
    fn add_requoted(&mut self, requoted: Claim) {
        let has_its_title = |claim: &Claim| claim.title.eq_ignore_ascii_case(&requoted.title);
        if let Some(index) = self
            .unplaced
            .iter()
            .position(|(claim, _)| has_its_title(claim))
        {
            let claim = self.unplaced[index].0.cited_as(&requoted);
            if let Ok(candidate) = self.anchorer.anchor(&claim) {
                self.placed.push((claim, candidate));
                self.unplaced.remove(index);
            }
            return;
        }
        // It was not asked for, but a blocker is a blocker.
        let is_known = self
            .placed
            .iter()
            .any(|(claim, _)| has_its_title(claim) && is_blocker(claim));
        if is_blocker(&requoted) && !is_known {
            self.add(requoted);
        }
    }

    /// Anchors a claim. A blocker under a wrong path is also looked for in the rest of the repository.
    fn place(&mut self, claim: &Claim) -> Result<Candidate, AnchorError> {
        let error = match self.anchorer.anchor(claim) {
            Err(error) if is_blocker(claim) => error,
            result => return result,
        };
        let path = only_file_with_quote(self.subject, claim).ok_or(error)?;
        self.anchorer
            .anchor(&Claim {
                path,
                ..claim.clone()
            })
            .map_err(|_| error)
    }
}

fn is_blocker(claim: &Claim) -> bool {
    claim.severity >= Severity::High
}

/// The path of the file that has the longest line of a claim's quote, if that line is nowhere else.
fn only_file_with_quote(subject: &VetSubject, claim: &Claim) -> Option<String> {
    let lines = claim.quote.as_deref()?.lines().map(str::trim);
    let longest_line = lines.max_by_key(|line| line.len())?;
    match &subject.toolbox?.find(longest_line, None, 2).ok()?.found[..] {
        [only] => Some(only.path.clone()),
        _ => None,
    }
}

/// What a seat answers when it is asked to quote the unplaced claims again. Nothing if it fails.
fn requote(
    source: &dyn ReplySource,
    subject: &VetSubject,
    unplaced: &[(Claim, AnchorError)],
) -> Vec<Claim> {
    if unplaced.is_empty() {
        return Vec::new();
    }
    let claims: Vec<&Claim> = unplaced.iter().map(|(claim, _)| claim).collect();
    let seat = requote_seat(
        &claims,
        subject.shown,
        subject.shared,
        subject.context,
        subject.budget,
    );
    match ask::<ReviewReply>(source, &seat) {
        Ok(reply) => reply.into_claims(&seat.name),
        Err(error) => {
            tracing::debug!(%error, "no new quotes came for the blockers that have no place");
            Vec::new()
        }
    }
}
