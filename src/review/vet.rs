//! The vet stage: hands the seats' claims about a change to [`crate::vet`].

use super::ask::SeatMaterial;
use crate::history::PreviousRound;
use crate::seats::{Claim, SeatRunner, ShownChange};
use crate::vet::{self, EarlierFindings, Proving, VetSubject, Vetted};

/// Vets the claims, and in a re-review asks whether the earlier findings still hold.
pub(super) fn vet(
    seats: &SeatRunner,
    material: &SeatMaterial,
    shown: &ShownChange,
    claims: &[Claim],
    proving: Option<Proving>,
    previous: Option<&PreviousRound>,
) -> Vetted {
    let subject = VetSubject {
        claims,
        shown,
        toolbox: seats.toolbox(),
        known: material.check_findings,
        rules: material.rules,
        shared: &material.shared_prompt,
        budget: material.code_bytes,
        context: material.refuter_context,
        refute: material.pinned.config.refute,
        proving,
        earlier: previous.map(|round| round as &dyn EarlierFindings),
    };
    vet::run(seats, &[subject]).pop().unwrap_or_default()
}
