//! Packs excerpts into bundles that fit a model's window, so that each is read by some seat.
//!
//! What fits is one bundle. Otherwise a source file and its tests form a group, and groups stay in
//! the order of the change. A group starts a new bundle if it does not fit the last one, or if that
//! one has its even share already. An excerpt that is too long for any bundle is cut in halves until
//! the parts fit.

use std::collections::HashMap;

use super::annotated_file::AnnotatedFile;
use super::excerpt::Excerpt;
use crate::code::syntax::is_test_path;
use crate::triage::pair_key;

/// An excerpt this small is not worth cutting: if it does not fit, nothing will.
const MAX_UNCUT_BYTES: usize = 1000;

/// The code that one seat reads.
#[derive(Clone, Default)]
pub struct Bundle<'a> {
    /// The parts of one file are next to each other.
    pub excerpts: Vec<Excerpt<'a>>,
}

/// Shares out every row of `excerpts` among bundles of about `budget` bytes at most.
pub fn pack(excerpts: Vec<Excerpt>, budget: usize) -> Vec<Bundle> {
    // Even bundles serve better than some full ones and a remainder.
    let total: usize = excerpts.iter().map(Excerpt::size).sum();
    let bundles_needed = total.div_ceil(budget.max(1)).max(1);
    let even_share = total / bundles_needed;

    let mut bundles = Vec::new();
    let mut current = Bundle::default();
    let mut used = 0;
    for group in grouped_with_tests(excerpts) {
        let parts: Vec<Excerpt> = group
            .into_iter()
            .flat_map(|excerpt| cut_to_fit(excerpt, budget))
            .collect();
        let group_size: usize = parts.iter().map(Excerpt::size).sum();
        let mut wants_new_bundle = used + group_size > budget || used >= even_share;
        for part in parts {
            if used > 0 && (wants_new_bundle || used + part.size() > budget) {
                bundles.push(std::mem::take(&mut current));
                used = 0;
            }
            wants_new_bundle = false;
            used += part.size();
            current.excerpts.push(part);
        }
    }
    if used > 0 {
        bundles.push(current);
    }
    bundles
}

/// Groups each source file with its tests. In a group the tests come first, as they carry the intent.
fn grouped_with_tests(excerpts: Vec<Excerpt>) -> Vec<Vec<Excerpt>> {
    let is_test = |excerpt: &Excerpt| is_test_path(excerpt.path());
    let (tests, sources): (Vec<_>, Vec<_>) = excerpts.into_iter().partition(is_test);

    // The sources decide the order of the groups.
    let mut groups: Vec<Vec<Excerpt>> = Vec::new();
    let mut group_of_key: HashMap<String, usize> = HashMap::new();
    for excerpt in sources.into_iter().chain(tests) {
        let key = pair_key(excerpt.path());
        let index = *group_of_key.entry(key).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(excerpt);
    }
    for group in &mut groups {
        group.sort_by_key(|excerpt| !is_test(excerpt));
    }
    groups
}

/// Halves an excerpt again and again, until each part fits or cannot be cut. The parts are in order.
fn cut_to_fit(excerpt: Excerpt, budget: usize) -> Vec<Excerpt> {
    let mut parts = Vec::new();
    let mut stack = vec![excerpt];
    while let Some(excerpt) = stack.pop() {
        if excerpt.size() > budget.max(MAX_UNCUT_BYTES)
            && let Some([first, second]) = excerpt.halves()
        {
            stack.push(second);
            stack.push(first);
        } else {
            parts.push(excerpt);
        }
    }
    parts
}

impl<'a> Bundle<'a> {
    /// A bundle of these excerpts.
    pub fn new(excerpts: Vec<Excerpt<'a>>) -> Self {
        Self { excerpts }
    }

    /// The files of which it has any part, each once.
    pub fn files(&self) -> Vec<&'a AnnotatedFile<'a>> {
        let mut files: Vec<_> = self.excerpts.iter().map(|part| part.annotated).collect();
        files.dedup_by_key(|annotated| &annotated.file.path);
        files
    }

    /// The paths of its files, each once.
    pub fn paths(&self) -> Vec<&'a str> {
        let mut paths: Vec<&str> = self.excerpts.iter().map(Excerpt::path).collect();
        paths.dedup();
        paths
    }

    /// Whether it shows any added or removed line.
    pub fn has_edits(&self) -> bool {
        self.excerpts.iter().any(Excerpt::has_edits)
    }

    /// Its excerpts as a model sees them.
    pub fn render(&self) -> String {
        self.excerpts.iter().map(Excerpt::render).collect()
    }

    /// Two smaller bundles, for a model that turned out to have less room.
    pub fn halves(&self) -> Option<[Self; 2]> {
        match &self.excerpts[..] {
            [] => None,
            [only] if only.size() <= MAX_UNCUT_BYTES => None,
            [only] => Some(only.halves()?.map(|half| Self::new(vec![half]))),
            excerpts => {
                let (first, second) = excerpts.split_at(excerpts.len() / 2);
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
        let paths: Vec<_> = pack(annotated.iter().map(Excerpt::whole).collect(), 3000)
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
            let bundles = pack(annotated.iter().map(Excerpt::whole).collect(), budget);
            let shown: usize = bundles.iter().map(|bundle| bundle.render().matches("+ line").count()).sum();
            prop_assert_eq!(shown, lengths.iter().sum::<usize>());
            prop_assert!(bundles.iter().all(|bundle| (1..=budget).contains(&bundle.excerpts.iter().map(Excerpt::size).sum())));
        }
    }
}
