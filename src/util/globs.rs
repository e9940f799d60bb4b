//! Path patterns as people write them.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Patterns as in `.gitignore`: without a `/` they match at any depth, and a folder holds its files.
pub fn path_globs<'a>(
    patterns: impl IntoIterator<Item = &'a String>,
) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.trim_end_matches('/');
        let any_depth = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for below in ["", "/**"] {
            let glob = format!("{any_depth}{pattern}{below}");
            set.add(
                GlobBuilder::new(&glob).literal_separator(true).backslash_escape(true).build()?,
            );
        }
    }
    set.build()
}
