//! Pairs comments with labels, one to one.
//!
//! This is a maximum matching, found by augmenting paths: each comment in turn takes a label that
//! fits it, and may move an earlier comment to another label to free one. It makes as many pairs as
//! can be made, but does not weigh one fit against another.

use crate::code::text::normal_path;
use crate::seats::ReviewComment;

/// How many lines apart a comment and a label may be, when only places are compared.
const MAX_LINES_APART: u32 = 3;

/// For each comment, the indexes of the labels that it could be paired with.
pub(super) type LabelFits = Vec<Vec<usize>>;

/// Finds the labels that are at about the same place as each comment.
pub(super) fn fits_by_location(comments: &[ReviewComment], labels: &[ReviewComment]) -> LabelFits {
    let mut fits = Vec::new();
    for comment in comments {
        let near = (0..labels.len()).filter(|&label| is_near(comment, &labels[label]));
        fits.push(near.collect());
    }
    fits
}

/// A label with no line is near every comment on its file. A comment with none is near only those.
fn is_near(comment: &ReviewComment, label: &ReviewComment) -> bool {
    if normal_path(&comment.path) != normal_path(&label.path) {
        return false;
    }
    let Some(label_lines) = label.lines() else {
        return true;
    };
    comment
        .lines()
        .is_some_and(|lines| lines.widened(MAX_LINES_APART).overlaps(label_lines))
}

/// Gives, for each label, the index of the comment that it is paired with. A comment that is once
/// paired stays so, which favours the earlier ones.
pub(super) fn pair_up(fits: &[Vec<usize>], label_count: usize) -> Vec<Option<usize>> {
    let mut comment_of_label = vec![None; label_count];
    for comment in 0..fits.len() {
        let mut is_tried = vec![false; label_count];
        find_label(comment, fits, &mut comment_of_label, &mut is_tried);
    }
    comment_of_label
}

/// Pairs a comment with a label that is free, or that can be freed. Gives whether there was one.
fn find_label(
    comment: usize,
    fits: &[Vec<usize>],
    comment_of_label: &mut [Option<usize>],
    is_tried: &mut [bool],
) -> bool {
    for &label in &fits[comment] {
        if is_tried[label] {
            continue;
        }
        is_tried[label] = true;
        let is_free = match comment_of_label[label] {
            Some(other) => find_label(other, fits, comment_of_label, is_tried),
            None => true,
        };
        if is_free {
            comment_of_label[label] = Some(comment);
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// The most pairs that can be made, by trying every way. `taken` has a bit for each used label.
    fn most(fits: &[Vec<usize>], taken: u32) -> usize {
        let Some((own, rest)) = fits.split_first() else {
            return 0;
        };
        let free = own.iter().filter(|&label| taken & 1 << label == 0);
        free.map(|label| 1 + most(rest, taken | 1 << label))
            .fold(most(rest, taken), usize::max)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn pairs_are_one_to_one_and_as_many_as_can_be(fits in prop::collection::vec(prop::collection::vec(0..5usize, 0..3), 0..6)) {
            let owners = pair_up(&fits, 5);
            let paired = std::collections::BTreeSet::from_iter(owners.iter().flatten());
            prop_assert_eq!((paired.len(), owners.iter().flatten().count()), (most(&fits, 0), most(&fits, 0)));
            prop_assert!((0..5).all(|label| owners[label].is_none_or(|comment| fits[comment].contains(&label))));
        }
    }
}
