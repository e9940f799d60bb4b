//! The pages that a guide pulls in with `@path`.

use crate::code::markdown::{Fences, Fencing, without_code_spans};
use crate::code::text::folder_of;

/// What a guide includes, and whether it says anything itself.
pub(super) struct GuideIncludes {
    /// The path of each file that it includes, from the repository's root.
    pub paths: Vec<String>,
    pub has_own_text: bool,
}

/// Finds the includes in the guide at `path`. Only a name that `exists` is one, and none is in code.
pub(super) fn includes_in(path: &str, text: &str, exists: impl Fn(&str) -> bool) -> GuideIncludes {
    let mut includes = GuideIncludes {
        paths: Vec::new(),
        has_own_text: false,
    };
    let fences = Fences::new(text);
    for (number, line) in (1..).zip(text.lines()) {
        let mut words_left = line.split_whitespace().count();
        if line.contains('@') && fences.at(number) == Fencing::Outside {
            for word in without_code_spans(line).split_whitespace() {
                if let Some(included) = included_by(word, folder_of(path), &exists) {
                    includes.paths.push(included);
                    words_left = words_left.saturating_sub(1);
                }
            }
        }
        includes.has_own_text |= words_left > 0;
    }
    includes
}

/// The file that a word such as `@docs/style.md,` names: beside the guide, or else from the root.
fn included_by(word: &str, folder: &str, exists: impl Fn(&str) -> bool) -> Option<String> {
    let name = word.trim_start_matches(['(', '*']).strip_prefix('@')?;
    let name = name.trim_end_matches(['.', ',', ';', ':', ')', '*']);
    let places = [folder, ""].into_iter();
    places
        .filter_map(|folder| joined(folder, name))
        .find(|path| exists(path))
}

/// A relative path from a folder, as one from the root. `None` if it leaves the repository.
fn joined(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
