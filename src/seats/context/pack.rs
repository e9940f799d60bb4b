//! Packs files into bundles that fit a model's window, so that each line is read by some seat.
//!
//! A source file and its tests form a group, and groups stay in the order of the change. A group
//! starts a new bundle if it does not fit the last one, or if that one has its even share already.
//! A file that is too long for any bundle is cut in halves until the parts fit.

use std::collections::HashMap;

use super::annotated_file::{AnnotatedFile, FileSlice};
use crate::code::syntax::is_test_path;
use crate::triage::pair_key;

/// A slice this small is not worth cutting: if it does not fit, nothing will.
const MAX_UNCUT_BYTES: usize = 1000;

/// The code that one seat reads.
#[derive(Debug, Clone, Default)]
pub struct Bundle<'a> {
    /// Whole files or parts of them. The parts of one file are next to each other.
    pub slices: Vec<FileSlice<'a>>,
}

/// Shares out every row of `files` among bundles of about `budget` bytes at most.
pub fn pack<'a>(files: &[&'a AnnotatedFile<'a>], budget: usize) -> Vec<Bundle<'a>> {
    // Even bundles serve better than some full ones and a remainder.
    let total: usize = files.iter().map(|file| file.whole().size()).sum();
    let bundles_needed = total.div_ceil(budget.max(1)).max(1);
    let even_share = total / bundles_needed;

    let mut bundles = Vec::new();
    let mut current = Bundle::default();
    let mut used = 0;
    for group in grouped_with_tests(files) {
        let slices: Vec<FileSlice> = group
            .iter()
            .flat_map(|file| cut_to_fit(file.whole(), budget))
            .collect();
        let group_size: usize = slices.iter().map(FileSlice::size).sum();
        let mut wants_new_bundle = used + group_size > budget || used >= even_share;
        for slice in slices {
            // The very first slice has no bundle to close, so its group's wish passes to the second.
            if !current.slices.is_empty() {
                if wants_new_bundle || used + slice.size() > budget {
                    bundles.push(std::mem::take(&mut current));
                    used = 0;
                }
                wants_new_bundle = false;
            }
            used += slice.size();
            current.slices.push(slice);
        }
    }
    if !current.slices.is_empty() {
        bundles.push(current);
    }
    bundles
}

/// Groups each source file with its tests. In a group the tests come first, as they carry the intent.
fn grouped_with_tests<'a>(files: &[&'a AnnotatedFile<'a>]) -> Vec<Vec<&'a AnnotatedFile<'a>>> {
    let is_test = |annotated: &&AnnotatedFile| is_test_path(&annotated.file.path);
    let (tests, sources): (Vec<_>, Vec<_>) = files.iter().copied().partition(is_test);

    // The sources decide the order of the groups.
    let mut groups: Vec<Vec<&AnnotatedFile>> = Vec::new();
    let mut group_of_key: HashMap<String, usize> = HashMap::new();
    for annotated in sources.into_iter().chain(tests) {
        let key = pair_key(&annotated.file.path);
        let index = *group_of_key.entry(key).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(annotated);
    }
    for group in &mut groups {
        group.sort_by_key(|annotated| !is_test(annotated));
    }
    groups
}

/// Halves a slice again and again, until each part fits or cannot be cut. The parts are in order.
fn cut_to_fit(slice: FileSlice, budget: usize) -> Vec<FileSlice> {
    let mut parts = Vec::new();
    let mut stack = vec![slice];
    while let Some(slice) = stack.pop() {
        if slice.size() > budget.max(MAX_UNCUT_BYTES)
            && let Some([first, second]) = slice.halves()
        {
            stack.push(second);
            stack.push(first);
        } else {
            parts.push(slice);
        }
    }
    parts
}

impl<'a> Bundle<'a> {
    /// A bundle of these slices.
    pub fn new(slices: Vec<FileSlice<'a>>) -> Self {
        Self { slices }
    }

    /// A bundle of all these files, however large.
    pub fn from_whole_files(files: &[&'a AnnotatedFile<'a>]) -> Self {
        Self::new(files.iter().map(|file| file.whole()).collect())
    }

    /// The files of which it has any part, each once.
    pub fn files(&self) -> Vec<&'a AnnotatedFile<'a>> {
        let mut files: Vec<_> = self.slices.iter().map(|slice| slice.annotated).collect();
        files.dedup_by_key(|annotated| &annotated.file.path);
        files
    }

    /// The paths of its files, each once.
    pub fn paths(&self) -> Vec<&'a str> {
        let mut paths: Vec<&str> = self.slices.iter().map(FileSlice::path).collect();
        paths.dedup();
        paths
    }

    /// Whether it shows any added or removed line.
    pub fn has_edits(&self) -> bool {
        self.slices.iter().any(FileSlice::has_edits)
    }

    /// Its slices as a model sees them.
    pub fn render(&self) -> String {
        self.slices.iter().map(FileSlice::render).collect()
    }

    /// Two smaller bundles, for a model that turned out to have less room.
    pub fn halves(&self) -> Option<[Self; 2]> {
        match &self.slices[..] {
            [] => None,
            [slice] if slice.size() <= MAX_UNCUT_BYTES => None,
            [slice] => {
                let [first, second] = slice.halves()?;
                Some([Self::new(vec![first]), Self::new(vec![second])])
            }
            slices => {
                let (first, second) = slices.split_at(slices.len() / 2);
                Some([Self::new(first.to_vec()), Self::new(second.to_vec())])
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
        let annotated = files.each_ref().map(AnnotatedFile::new);
        let paths: Vec<_> = pack(&annotated.each_ref(), 3000)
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
            let annotated: Vec<AnnotatedFile> = files.iter().map(AnnotatedFile::new).collect();
            let bundles = pack(&annotated.iter().collect::<Vec<_>>(), budget);
            let shown: usize = bundles.iter().map(|bundle| bundle.render().matches("+ line").count()).sum();
            prop_assert_eq!(shown, lengths.iter().sum::<usize>());
            prop_assert!(bundles.iter().all(|bundle| (1..=budget).contains(&bundle.slices.iter().map(FileSlice::size).sum())));
        }
    }
}
