//! The `linguist-generated` and `linguist-vendored` marks of `.gitattributes` files.
//!
//! No other attribute is read, so none can hide a file or run a filter.

use globset::{GlobBuilder, GlobMatcher};

/// The marks of a set of attribute files.
#[derive(Debug, Default)]
pub struct Attributes {
    /// Later rules win.
    rules: Vec<Rule>,
}

#[derive(Debug)]
struct Rule {
    paths: GlobMatcher,
    name: String,
    /// `None` takes an earlier mark back.
    value: Option<bool>,
}

impl Attributes {
    /// Adds the file of `folder`, which is empty or ends in `/`. Add parents before their children.
    pub fn add_file(&mut self, folder: &str, text: &str) {
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
            let split = match line.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"'),
                None => line.split_once(char::is_whitespace),
            };
            let Some((pattern, words)) = split else { continue };
            for (name, value) in words.split_whitespace().map(setting) {
                // Git, too, passes over a pattern that it cannot read.
                if name.starts_with("linguist-")
                    && let Some(paths) = matcher(folder, pattern)
                {
                    self.rules.push(Rule { paths, name: name.to_owned(), value });
                }
            }
        }
    }

    /// Whether the attribute is set, unset or not mentioned for a path.
    pub fn get(&self, path: &str, name: &str) -> Option<bool> {
        self.rules.iter().rfind(|rule| rule.name == name && rule.paths.is_match(path))?.value
    }
}

fn setting(word: &str) -> (&str, Option<bool>) {
    if let Some(name) = word.strip_prefix('-') {
        (name, Some(false))
    } else if let Some(name) = word.strip_prefix('!') {
        (name, None)
    } else {
        word.split_once('=').map_or((word, Some(true)), |(name, to)| (name, Some(to != "false")))
    }
}

fn matcher(folder: &str, pattern: &str) -> Option<GlobMatcher> {
    let any_depth = if pattern.contains('/') { "" } else { "**/" };
    let glob = format!("{}{any_depth}{}", globset::escape(folder), pattern.trim_start_matches('/'));
    Some(GlobBuilder::new(&glob).literal_separator(true).build().ok()?.compile_matcher())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_file_overrides_its_parent() {
        let mut attributes = Attributes::default();
        attributes
            .add_file("", "*.g.py text linguist-generated\n/top.py linguist-generated=true\n");
        attributes.add_file("app/", "keep.g.py -linguist-generated\n");
        let marks = ["a/b.g.py", "app/keep.g.py", "top.py", "a/top.py"]
            .map(|path| attributes.get(path, "linguist-generated"));
        assert_eq!(marks, [Some(true), Some(false), Some(true), None]);
    }
}
