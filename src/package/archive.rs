//! Opens archives.

use super::File;

pub(super) fn unpack(_files: &mut Vec<File>) {}
