//! Packs files into bundles that fit a model's window, so that each is read whole by some seat.

use std::collections::HashMap;

use super::annotated_file::{AnnotatedFile, FileSlice};
use crate::code::syntax::is_test_path;
use crate::triage::pair_key;

/// A piece this small is not worth cutting: if it does not fit, nothing will.
const SMALLEST_CUT: usize = 1000;

/// What one seat reads.
#[derive(Debug, Clone, Default)]
pub struct Bundle<'a> {
    pub pieces: Vec<FileSlice<'a>>,
}

/// Keeps neighbours together and a source with its tests, tests first, since they carry the intent.
pub fn pack<'a>(listings: &[&'a AnnotatedFile<'a>], budget: usize) -> Vec<Bundle<'a>> {
    let mut groups: Vec<Vec<&AnnotatedFile>> = Vec::new();
    let mut group_of: HashMap<String, usize> = HashMap::new();
    let (tests, sources): (Vec<&AnnotatedFile>, Vec<&AnnotatedFile>) =
        listings.iter().partition(|it| is_test_path(&it.file.path));
    for listing in sources.into_iter().chain(tests) {
        let at = *group_of
            .entry(pair_key(&listing.file.path))
            .or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(listing);
    }

    // Even bundles serve better than some full ones and a remainder.
    let total: usize = listings.iter().map(|listing| listing.whole().size()).sum();
    let share = total / total.div_ceil(budget.max(1)).max(1);
    let mut bundles: Vec<Bundle> = Vec::new();
    let mut used = 0;
    for mut group in groups {
        group.sort_by_key(|listing| !is_test_path(&listing.file.path));
        let pieces: Vec<FileSlice> = group
            .iter()
            .flat_map(|listing| cut_to_fit(listing.whole(), budget))
            .collect();
        let together: usize = pieces.iter().map(FileSlice::size).sum();
        let mut wants_room = used + together > budget || used >= share;
        for piece in pieces {
            if bundles.is_empty()
                || std::mem::take(&mut wants_room) && used > 0
                || used + piece.size() > budget
            {
                bundles.push(Bundle::default());
                used = 0;
            }
            used += piece.size();
            bundles
                .last_mut()
                .into_iter()
                .for_each(|bundle| bundle.pieces.push(piece.clone()));
        }
    }
    bundles
}

fn cut_to_fit(piece: FileSlice, budget: usize) -> Vec<FileSlice> {
    let (mut fitting, mut waiting) = (Vec::new(), vec![piece]);
    while let Some(piece) = waiting.pop() {
        match (piece.size() > budget.max(SMALLEST_CUT))
            .then(|| piece.halves())
            .flatten()
        {
            Some([first, second]) => waiting.extend([second, first]),
            None => fitting.push(piece),
        }
    }
    fitting
}

impl<'a> Bundle<'a> {
    /// A bundle of all these files, however large.
    pub fn of_whole_files(files: &[&'a AnnotatedFile<'a>]) -> Self {
        Self {
            pieces: files.iter().map(|file| file.whole()).collect(),
        }
    }

    /// Each file once.
    pub fn listings(&self) -> Vec<&'a AnnotatedFile<'a>> {
        let mut listings: Vec<_> = self.pieces.iter().map(|piece| piece.listing).collect();
        listings.dedup_by_key(|listing| &listing.file.path);
        listings
    }

    pub fn paths(&self) -> Vec<&'a str> {
        self.listings()
            .iter()
            .map(|listing| listing.file.path.as_str())
            .collect()
    }

    pub fn has_edits(&self) -> bool {
        self.pieces.iter().any(FileSlice::has_edits)
    }

    pub fn render(&self) -> String {
        self.pieces.iter().map(FileSlice::render).collect()
    }

    /// Two smaller bundles, for a model that turned out to have less room.
    pub fn halves(&self) -> Option<[Self; 2]> {
        match &self.pieces[..] {
            [] => None,
            [piece] if piece.size() <= SMALLEST_CUT => None,
            [piece] => Some(piece.halves()?.map(|piece| Self {
                pieces: vec![piece],
            })),
            pieces => {
                let (first, second) = pieces.split_at(pieces.len() / 2);
                Some([first, second].map(|pieces| Self {
                    pieces: pieces.to_vec(),
                }))
            }
        }
    }
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::code::change::FileChange;
    use crate::testing::seeded;

    #[test]
    fn a_source_follows_its_tests() {
        let code = "x = 1\n".repeat(100);
        let files = ["app/a.py", "app/b.py", "tests/test_a.py", "tests/test_b.py"]
            .map(|path| FileChange::for_test(path, "", &code));
        let listings = files.each_ref().map(AnnotatedFile::of);
        let paths: Vec<_> = pack(&listings.each_ref(), 3000)
            .iter()
            .map(Bundle::paths)
            .collect();
        assert_eq!(
            paths,
            [
                ["tests/test_a.py", "app/a.py"],
                ["tests/test_b.py", "app/b.py"]
            ]
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_line_is_in_one_bundle_that_fits(lengths in prop::collection::vec(1..300usize, 1..6), budget in 1000..9000usize) {
            let file = |(at, &lines): (usize, &usize)| FileChange::for_test(&format!("{at}.txt"), "", &"line\n".repeat(lines));
            let files: Vec<FileChange> = lengths.iter().enumerate().map(file).collect();
            let listings: Vec<AnnotatedFile> = files.iter().map(AnnotatedFile::of).collect();
            let bundles = pack(&listings.iter().collect::<Vec<_>>(), budget);
            let shown: usize = bundles.iter().map(|bundle| bundle.render().matches("+ line").count()).sum();
            prop_assert_eq!(shown, lengths.iter().sum::<usize>());
            prop_assert!(bundles.iter().all(|it| (1..=budget).contains(&it.pieces.iter().map(FileSlice::size).sum())));
        }
    }
}
