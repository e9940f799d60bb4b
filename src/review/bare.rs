//! The yardstick for a review: the same model and tools, given the diff and no more.

use super::Request;
use super::load::{Loaded, load};
use super::panel::readable;
use crate::context::{Listing, Toolbox, masked};
use crate::error::{Error, Result};
use crate::pipeline::{Answerer, Miss, Progress, Seating, Sitting, Surroundings, ask};
use crate::process::Cancel;
use crate::seats::{BareReply, Comment, Role, Seat};

/// As `git diff` shows.
const CONTEXT_LINES: usize = 3;

pub fn bare(
    request: &Request,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Sitting<std::result::Result<Vec<Comment>, Miss>>> {
    let loaded = load(request, None, cancel)?;
    let Loaded { change, config, repository, .. } = &loaded;
    let mut masker = super::secrets::masker(&loaded)?;
    let answerer =
        Answerer::open(&request.mode, config.models.as_ref(), &request.scope.start()?, &mut masker);
    let answerer = answerer.ok_or_else(|| Error::bug("a bare review has no model"))?;
    let diff = change.files.iter().filter(|file| readable(file)).map(|file| {
        let file = masked(file, &masker);
        Listing::of(&file).hunks(CONTEXT_LINES).iter().map(|hunk| hunk.render()).collect::<String>()
    });
    let seat = Seat::new("bare", Role::Bare, "", diff.collect());
    let toolbox = repository.as_deref().map(|head| Toolbox::new(head, change, &masker));
    let around = Surroundings {
        masker: &masker,
        toolbox: toolbox.as_ref(),
        tree: &loaded.tree(),
        progress,
        cancel,
    };
    let review =
        |seating: &dyn Seating| ask::<BareReply>(seating, &seat).map(|reply| reply.comments);
    answerer.sit(around, config.spending, loaded.store().as_ref(), review)
}
