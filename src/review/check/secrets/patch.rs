//! Searches the parts of a patch that its change does not show.

use super::exposures::ExposureSet;
use crate::checks::Exposure;
use crate::code::change::{Change, Side};
use crate::code::mask::SecretValues;
use crate::code::text::Text;
use crate::review::load::UnshownFile;

/// The secrets that the unshown files add, but for those that the change itself has on either side.
pub(super) fn search_patch(unshown: &[UnshownFile], change: &Change) -> ExposureSet {
    let mut found = ExposureSet::default();
    for UnshownFile { commit, file } in unshown {
        if commit.is_some() {
            let new = file.text(Side::Head).map_or("", Text::as_str);
            found.to_mask.extend(SecretValues::find(&file.path, new));
        }
        let old = file.text(Side::Base).map_or("", Text::as_str);
        for exposure in Exposure::added_by(file, commit.as_deref()) {
            if !old.contains(&exposure.needle) {
                found.add(exposure);
            }
        }
    }
    found
        .by_needle
        .retain(|needle, _| !is_at_base(needle, change));
    found.drop_those_at_head(change);
    found
}

fn is_at_base(needle: &str, change: &Change) -> bool {
    let mut texts = change.files.iter().filter_map(|file| file.text(Side::Base));
    texts.any(|text| text.as_str().contains(needle))
}
