//! Which files of a package name which others.

use std::collections::{BTreeMap, HashSet};

use aho_corasick::AhoCorasick;

use super::file::PackageFile;
use crate::code::text::is_listed;

const FOLDERS_ASIDE: &str = "test tests __tests__ testdata spec evals eval fixtures benchmarks \
                             docs .github .devcontainer";
const FILES_ASIDE: &str = "README.md CHANGELOG.md RELEASE-NOTES.md CONTRIBUTING.md SECURITY.md";

#[derive(Debug, Default)]
pub(super) struct Mentions {
    mentioned: HashSet<String>,
    /// Those that a chain of mentions leads to, from a file that does not lie aside.
    reached: HashSet<String>,
}

/// By its path alone.
pub(super) fn lies_aside(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    folders
        .split('/')
        .any(|folder| is_listed(FOLDERS_ASIDE, folder))
        || is_listed(FILES_ASIDE, path)
        || name.starts_with("test_")
        || [".test.", ".spec.", "_test.", ".bats"]
            .iter()
            .any(|mark| name.contains(mark))
}

/// The lines that may name a file of the plugin round them.
pub(super) fn pointing_out(text: &str) -> String {
    let points_out = |text: &&str| text.contains("PLUGIN_ROOT") || text.contains("../");
    let lines = Some(text)
        .filter(points_out)
        .into_iter()
        .flat_map(str::lines);
    lines
        .filter(points_out)
        .flat_map(|line| [line, "\n"])
        .collect()
}

impl Mentions {
    /// Knows only of the files whose paths are `sought`: the fewer names, the quicker the search.
    /// `beside` is text from outside the package that an agent loads too.
    pub fn among(files: &[PackageFile], beside: &str, is_sought: fn(&str) -> bool) -> Self {
        let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        (0..)
            .zip(files)
            .for_each(|(at, file)| by_name.entry(file.name()).or_default().push(at));
        by_name.retain(|_, all| all.iter().any(|&at| is_sought(&files[at].path)));
        let Ok(names) = AhoCorasick::new(by_name.keys()) else {
            return Self::default();
        };
        let bearers: Vec<&Vec<usize>> = by_name.values().collect();
        let named_by = |(own, text): (usize, &str)| -> Vec<usize> {
            let is_word = |it: char| it.is_alphanumeric() || matches!(it, '_' | '-');
            let whole = names.find_overlapping_iter(text).filter(|found| {
                !text[..found.start()].ends_with(is_word)
                    && !text[found.end()..].starts_with(is_word)
            });
            let mut patterns: Vec<usize> = whole.map(|it| it.pattern().as_usize()).collect();
            patterns.sort_unstable();
            patterns.dedup();
            // Where files share a name, the folder tells which is meant.
            let is_meant = |&at: &usize, all: &[usize]| {
                let ending = files[at]
                    .path
                    .rmatch_indices('/')
                    .nth(1)
                    .map_or(0, |it| it.0 + 1);
                at != own && (all.len() == 1 || text.contains(&files[at].path[ending..]))
            };
            let all = patterns.into_iter().map(|pattern| bearers[pattern]);
            all.flat_map(|all| all.iter().copied().filter(|at| is_meant(at, all)))
                .collect()
        };
        let texts = files
            .iter()
            .map(|file| file.text().map_or("", |text| text.as_str()));
        let named: Vec<Vec<usize>> = texts.chain([beside]).enumerate().map(named_by).collect();

        let mut mentions = Self::default();
        mentions
            .mentioned
            .extend(named.iter().flatten().map(|&at| files[at].path.clone()));
        let mut waiting =
            Vec::from_iter((0..files.len()).filter(|&at| !lies_aside(&files[at].path)));
        waiting.extend(&named[files.len()]);
        while let Some(at) = waiting.pop() {
            if mentions.reached.insert(files[at].path.clone()) {
                waiting.extend(&named[at]);
            }
        }
        mentions
    }

    pub fn is_mentioned(&self, path: &str) -> bool {
        self.mentioned.contains(path)
    }

    pub fn is_reached(&self, path: &str) -> bool {
        self.reached.contains(path)
    }
}

#[cfg(test)]
mod tests {

    use crate::skills::package::Package;

    #[test]
    fn a_test_lies_aside_until_the_skill_leads_to_it() {
        let others = [
            ("tests/a.sh", ". b.sh"),
            ("tests/b.sh", ""),
            ("tests/c.sh", ". a.sh"),
        ];
        let aside = |body| {
            let package = Package::skill_with(body, &others);
            Vec::from_iter(package.files().iter().map(|file| package.is_aside(file)))
        };
        assert_eq!(aside("Run data.sh"), [false, true, true, true]);
        assert_eq!(aside("Run tests/a.sh"), [false, false, false, true]);
    }
}
