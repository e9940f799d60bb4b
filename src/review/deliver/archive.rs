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
    replies
        .iter()
        .map(|reply| {
            SeatEvidence::new(&reply.name, reply.job, masker.mask_json(reply.json.clone()))
        })
        .collect()
}

/// Saves in the folder that was `asked` for, or else in the store. A failure costs only a note.
pub(super) fn save(
    review: &mut Review,
    seats: &[SeatEvidence],
    loaded: &PinnedChange,
    asked: Option<&Path>,
    store: Option<&Store>,
) {
    if review.contract != Contract::Pr || review.status == Status::Empty {
        return;
    }
    // A store that has failed has said so already.
    let in_store = store
        .filter(|store| store.problem().is_none())
        .map(Store::archive);
    let Some(archive) = asked.map(Archive::at).or(in_store) else {
        return;
    };
    let is_in_work_tree = asked
        .zip(loaded.root())
        .is_some_and(|(it, root)| it.starts_with(root));
    let hidden = if is_in_work_tree {
        archive.hide_if_empty()
    } else {
        Ok(())
    };
    if let Err(error) = hidden.and_then(|()| write(&archive, review, seats)) {
        let folder = archive.folder().display();
        review.notes.push(Note::new(format!(
            "The report was not saved in {folder}: {error}."
        )));
    }
}

fn write(archive: &Archive, review: &Review, seats: &[SeatEvidence]) -> io::Result<()> {
    let date = today();
    let stem = report::stem(review, date);
    let report = |path: &Path| report::report(review, seats, date, &path.to_string_lossy());
    let round = archive.add((&stem, 1, ".md"), report)?;
    archive.add((&stem, round, ".json"), |_| review.render(Format::Envelope))?;
    for seat in seats {
        archive.add((&seat.stem(&stem), round, ".md"), |_| seat.text())?;
    }
    Ok(())
}
