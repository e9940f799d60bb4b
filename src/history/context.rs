//! All that shapes a seat's reading of a file, beyond the file itself. An earlier round's reading
//! is reused only while this is unchanged.

use std::collections::HashMap;

use crate::code::mask::Masker;
use crate::code::parallel::map_on_cores;
use crate::code::text::digest;
use crate::config::Config;
use crate::model::ModelSpec;
use crate::review::{Origin, PinnedChange, Requirements};
use crate::seats::{Background, RulesBriefing, Seat, SeatRole};

/// A digest of that context for each changed path.
pub type Contexts = HashMap<String, String>;

/// Commit messages and others' comments are left out, as every round brings new ones.
pub fn contexts(
    loaded: &PinnedChange,
    setting: &Requirements,
    background: &Background,
) -> Contexts {
    let Config {
        contract,
        models,
        refute,
        nits,
        ..
    } = &loaded.config;
    let masker = &Masker::default();
    // The code outside the change is the base's, unless the scope leaves some edits out.
    let other_code = match &loaded.origin {
        Origin::Git(pinned) if !pinned.is_narrowed() => {
            loaded.scope.base.clone().unwrap_or_default()
        }
        _ => loaded.tree(),
    };
    // A record names its model, which says little of an agent and nothing of a seat command.
    let program = match models.as_ref().map(|models| &models.review) {
        None | Some(ModelSpec::Api { .. }) => String::new(),
        Some(program) => program.identity(),
    };
    let common = digest([
        other_code,
        Seat::new("", SeatRole::Review, "", String::new()).instructions,
        program,
        format!("{contract} refute={refute} nits={nits}"),
        setting.shared(masker),
        background.universal(masker),
    ]);
    let briefing = RulesBriefing {
        rules: &loaded.rules,
        contract: *contract,
        masker,
    };
    let contexts = map_on_cores(&loaded.change.files, |file| {
        let paths = [file.path.as_str()];
        let all = digest([
            &common,
            &briefing.for_reviewer(&paths),
            &background.for_paths(&paths, masker),
        ]);
        (file.path.clone(), all[..16].to_owned())
    });
    contexts.into_iter().collect()
}
