//! Archives a review under the `pr` contract: its report, its envelope and its seats' evidence.

use std::io;
use std::path::Path;

use crate::code::mask::Masker;
use crate::record::{Contract, Note, Review, Status};
use crate::report::{self, Format, SeatEvidence};
use crate::review::load::PinnedChange;
use crate::seats::SeatReply;
use crate::store::{Archive, Store, today};

/// Each seat's reply as the archive keeps it.
pub(super) fn evidence(replies: &[SeatReply], masker: &Masker) -> Vec<SeatEvidence> {
    let mut evidence = Vec::new();
    for reply in replies {
        let json = masker.mask_json(reply.json.clone());
        evidence.push(SeatEvidence::new(&reply.name, reply.job, json));
    }
    evidence
}

/// Archives a review in `reports_dir`, or else in the store. A failure costs only a note.
pub(super) fn save(
    review: &mut Review,
    seats: &[SeatEvidence],
    pinned: &PinnedChange,
    reports_dir: Option<&Path>,
    store: Option<&Store>,
) {
    if review.contract != Contract::Pr || review.status == Status::Empty {
        return;
    }
    let archive = match (reports_dir, store) {
        (Some(folder), _) => Archive::at(folder),
        // A store that has failed has said so already.
        (None, Some(store)) if store.problem().is_none() => store.archive(),
        (None, _) => return,
    };
    let result =
        hide_from_git(&archive, reports_dir, pinned).and_then(|()| write(&archive, review, seats));
    if let Err(error) = result {
        let folder = archive.folder().display();
        let text = format!("The report was not saved in {folder}: {error}.");
        review.notes.push(Note::new(text));
    }
}

/// Has git ignore a new archive in the work tree, so that the next review does not read it.
fn hide_from_git(
    archive: &Archive,
    reports_dir: Option<&Path>,
    pinned: &PinnedChange,
) -> io::Result<()> {
    match (reports_dir, pinned.root()) {
        (Some(folder), Some(root)) if folder.starts_with(&root) => archive.hide_if_empty(),
        _ => Ok(()),
    }
}

/// Writes the report under the first free round number, and the other files under the same one.
fn write(archive: &Archive, review: &Review, seats: &[SeatEvidence]) -> io::Result<()> {
    let date = today();
    let stem = report::archive_stem(review, date);
    let report = |path: &Path| report::archive_report(review, seats, date, &path.to_string_lossy());
    let round = archive.add(&stem, 1, ".md", report)?;
    archive.add(&stem, round, ".json", |_| review.render(Format::Envelope))?;
    for seat in seats {
        archive.add(&seat.stem(&stem), round, ".md", |_| seat.text())?;
    }
    Ok(())
}
