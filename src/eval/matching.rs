//! Pairs comments with labels, one to one.

use crate::code::text::normal_path;
use crate::seats::ReviewComment;

/// How many lines apart a comment and a label may be, when only places are compared.
const NEAR: u32 = 3;

/// For each comment, the labels that it could be paired with.
pub(super) type Fits = Vec<Vec<usize>>;

pub(super) fn by_location(comments: &[ReviewComment], labels: &[ReviewComment]) -> Fits {
    let fits = |comment: &ReviewComment, label: &ReviewComment| {
        let are_near = match (comment.lines(), label.lines()) {
            (Some(own), Some(labelled)) => own.widened(NEAR).overlaps(labelled),
            (_, labelled) => labelled.is_none(),
        };
        normal_path(&comment.path) == normal_path(&label.path) && are_near
    };
    comments
        .iter()
        .map(|it| {
            (0..labels.len())
                .filter(|&at| fits(it, &labels[at]))
                .collect()
        })
        .collect()
}

/// As many pairs as can be made, as the comment of each label. A comment that is paired stays so,
/// which favours the earlier ones.
pub(super) fn pairs(fits: &[Vec<usize>], labels: usize) -> Vec<Option<usize>> {
    fn place(
        comment: usize,
        fits: &[Vec<usize>],
        owners: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        fits[comment].iter().any(|&label| {
            let is_free = !std::mem::replace(&mut tried[label], true)
                && owners[label].is_none_or(|other| place(other, fits, owners, tried));
            if is_free {
                owners[label] = Some(comment);
            }
            is_free
        })
    }
    let mut owners = vec![None; labels];
    for comment in 0..fits.len() {
        place(comment, fits, &mut owners, &mut vec![false; labels]);
    }
    owners
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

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
            let owners = pairs(&fits, 5);
            let paired = std::collections::BTreeSet::from_iter(owners.iter().flatten());
            prop_assert_eq!((paired.len(), owners.iter().flatten().count()), (most(&fits, 0), most(&fits, 0)));
            prop_assert!((0..5).all(|label| owners[label].is_none_or(|it| fits[it].contains(&label))));
        }
    }
}
