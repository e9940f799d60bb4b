//! Archives a review under the `pr` contract: its report, its envelope and its seats' evidence.

use std::io;
use std::path::Path;

use super::load::Loaded;
use super::reading::{Reading, SeatReply};
use crate::mask::Masker;
use crate::report::archive::{self, Evidence};
use crate::report::{Format, Note, Review, Status};
use crate::store::{Archive, Store, today};
use crate::verdict::Contract;

pub(super) fn evidence(reading: Option<&Reading>, masker: &Masker) -> Vec<Evidence> {
    let of = |seat: &SeatReply| {
        Evidence::new(&seat.name, seat.job, masker.mask_json(seat.reply.clone()))
    };
    reading.iter().flat_map(|reading| &reading.replies).map(of).collect()
}

/// Saves in the folder that was `asked` for, or else in the store. A failure costs only a note.
pub(super) fn save(
    review: &mut Review,
    seats: &[Evidence],
    loaded: &Loaded,
    (asked, store): (Option<&Path>, Option<&Store>),
) {
    if review.contract != Contract::Pr || review.status == Status::Empty || !loaded.config.save {
        return;
    }
    // A store that has failed has said so already.
    let in_store = store.filter(|store| store.problem().is_none()).map(Store::archive);
    let Some(archive) = asked.map(Archive::at).or(in_store) else { return };
    let is_in_work_tree =
        asked.zip(loaded.root.as_ref()).is_some_and(|(it, root)| it.starts_with(root));
    let hidden = if is_in_work_tree { archive.hide_if_empty() } else { Ok(()) };
    if let Err(error) = hidden.and_then(|()| write(&archive, review, seats)) {
        let folder = archive.folder().display();
        review.notes.push(Note::new(format!("The report was not saved in {folder}: {error}.")));
    }
}

fn write(archive: &Archive, review: &Review, seats: &[Evidence]) -> io::Result<()> {
    let date = today();
    let stem = archive::stem(review, date);
    let report = |path: &Path| archive::report(review, seats, date, &path.to_string_lossy());
    let round = archive.add((&stem, 1, ".md"), report)?;
    archive.add((&stem, round, ".json"), |_| review.render(Format::Envelope))?;
    for seat in seats {
        archive.add((&seat.stem(&stem), round, ".md"), |_| seat.text())?;
    }
    Ok(())
}
