//! Finds the code of each claim. A blocker that cannot be placed is never dropped: it gets a search
//! and a second quote, and failing those it leaves the review incomplete.

use super::anchorer::{AnchorError, Anchorer};
use super::candidate::Candidate;
use super::refute::Refuter;
use super::run::Vetted;
use crate::code::finding::Severity;
use crate::record::{Rejected, Stage, Unverified};
use crate::seats::{
    AnnotatedFile, Bundle, Claim, ReviewReply, Seat, SeatRole, ask, requote_task, survey,
};

/// Each claim that has a place, with its candidate. The others are recorded in `vetted`.
pub(super) fn place_all(
    refuter: &Refuter,
    claims: Vec<Claim>,
    vetted: &mut Vetted,
) -> Vec<(Claim, Candidate)> {
    let read_head = |path: &str| refuter.read_head(path);
    let mut anchorer = Anchorer::new(refuter.shown).with_head(&read_head);
    let mut placed = Vec::new();
    let mut lost: Vec<(Claim, AnchorError)> = Vec::new();
    for claim in claims {
        match place(&mut anchorer, refuter, &claim) {
            Ok(candidate) => placed.push((claim, candidate)),
            Err(_) if lost.iter().any(|(other, _)| other.is_repeated_by(&claim)) => {}
            Err(flaw) => lost.push((claim, flaw)),
        }
    }

    let (mut blockers, minor): (Vec<_>, Vec<_>) = lost
        .into_iter()
        .partition(|(claim, _)| claim.severity >= Severity::High);
    for (claim, flaw) in minor {
        vetted.remove(Stage::Anchor, &claim);
        let Claim {
            title,
            path,
            severity,
            ..
        } = claim;
        let reason = format!("cites {path}, but {flaw}");
        vetted.rejected.push(Rejected {
            reason,
            title,
            path,
            severity,
        });
    }

    for again in requote(refuter, &blockers) {
        let has_its_title = |claim: &Claim| claim.title.eq_ignore_ascii_case(&again.title);
        if let Some(at) = blockers.iter().position(|(claim, _)| has_its_title(claim)) {
            let claim = blockers[at].0.cited_as(&again);
            if let Ok(candidate) = anchorer.anchor(&claim) {
                placed.push((claim, candidate));
                blockers.remove(at);
            }
            continue;
        }
        let is_known = placed
            .iter()
            .any(|(claim, _)| has_its_title(claim) && claim.severity >= Severity::High);
        if again.severity >= Severity::High && !is_known {
            // It was not asked for, but a blocker is a blocker.
            match place(&mut anchorer, refuter, &again) {
                Ok(candidate) => placed.push((again, candidate)),
                Err(flaw) => blockers.push((again, flaw)),
            }
        }
    }

    for (claim, flaw) in blockers {
        vetted.remove(Stage::Anchor, &claim);
        let Claim {
            title,
            severity,
            path,
            ..
        } = claim;
        vetted.unverified.push(Unverified::failure(format!(
            "{title} (claimed {}): cites {path}, but {flaw}. Look into it, or ask again with \
             `--no-cache`.",
            severity.name()
        )));
    }
    placed
}

/// A blocker under a wrong path is also looked for in the rest of the repository.
fn place(
    anchorer: &mut Anchorer,
    refuter: &Refuter,
    claim: &Claim,
) -> Result<Candidate, AnchorError> {
    let flaw = match anchorer.anchor(claim) {
        Err(flaw) if claim.severity >= Severity::High => flaw,
        result => return result,
    };
    let path = only_file_with_quote(refuter, claim).ok_or(flaw)?;
    anchorer
        .anchor(&Claim {
            path,
            ..claim.clone()
        })
        .map_err(|_| flaw)
}

fn only_file_with_quote(refuter: &Refuter, claim: &Claim) -> Option<String> {
    let longest_line = claim
        .quote
        .as_deref()?
        .lines()
        .map(str::trim)
        .max_by_key(|it| it.len())?;
    let matches = refuter.toolbox?.find(longest_line, None, 2).ok()?;
    match &matches.found[..] {
        [only] => Some(only.path.clone()),
        _ => None,
    }
}

/// What a seat answers when asked to quote the lost claims again. Nothing if it fails.
fn requote(refuter: &Refuter, lost: &[(Claim, AnchorError)]) -> Vec<Claim> {
    if lost.is_empty() {
        return Vec::new();
    }
    let Refuter {
        seating,
        shown,
        listings,
        shared,
        budget,
        ..
    } = *refuter;
    let claims: Vec<&Claim> = lost.iter().map(|(claim, _)| claim).collect();
    let listing_of = |path: &str| {
        listings
            .get(shown.file_as_cited(path)?.path.as_str())
            .copied()
    };
    let cited: Option<Vec<&AnnotatedFile>> = claims.iter().map(|it| listing_of(&it.path)).collect();
    let material = match cited {
        Some(mut cited) => {
            cited.sort_by_key(|listing| &listing.file.path);
            cited.dedup_by_key(|listing| &listing.file.path);
            Bundle {
                pieces: cited.iter().map(|listing| listing.whole()).collect(),
            }
            .render()
        }
        None => {
            let all: Vec<&AnnotatedFile> = shown
                .files
                .iter()
                .filter_map(|it| listing_of(&it.path))
                .collect();
            survey(&all, &[], budget)
        }
    };
    let seat = Seat::new(
        "requote",
        SeatRole::Review,
        shared,
        material + &requote_task(&claims),
    );
    match ask::<ReviewReply>(seating, &seat) {
        Ok(reply) => reply.into_claims(&seat.name),
        Err(_) => Vec::new(),
    }
}
