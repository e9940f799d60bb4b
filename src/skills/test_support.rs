//! Builds packages in memory and runs checks on them, for tests.

use super::context::{Inspection, PackageContext};
use super::inspect::PackageCheck;
use super::package::{Kind, Package, PackageFile, SKILL_FILE};

impl Package {
    /// A package in the folder `demo`.
    pub fn for_test(kind: Kind, files: &[(&str, &str)]) -> Self {
        let file =
            |(path, text): &(&str, &str)| PackageFile::from_bytes(path, text.as_bytes().to_vec());
        Self::new(kind, "demo", files.iter().map(file).collect())
    }

    /// A sound skill with this body, which starts on line 5, and these other files.
    pub fn skill_with(body: &str, others: &[(&str, &str)]) -> Self {
        let text = format!("---\nname: demo\ndescription: Use when a demo is wanted.\n---\n{body}");
        let mut files = vec![(SKILL_FILE, text.as_str())];
        files.extend(others);
        Self::for_test(Kind::Skill, &files)
    }
}

/// Runs one check on a package that has nothing round it.
pub fn run_check(check: PackageCheck, package: &Package) -> Inspection {
    let context = PackageContext {
        package,
        client: None,
        exists: &|path| exists_in(package, path),
        read: &|path| read_from(package, path),
        children: &[],
    };
    let mut inspection = Inspection::default();
    check(context, &mut inspection);
    inspection
}

fn exists_in(package: &Package, path: &str) -> Option<bool> {
    if path.starts_with("..") {
        return None;
    }
    let folder = format!("{}/", path.trim_end_matches('/'));
    let is_there = |file: &PackageFile| file.path == path || file.path.starts_with(&folder);
    Some(package.files().iter().any(is_there))
}

fn read_from(package: &Package, path: &str) -> Option<PackageFile> {
    let text = package.file(path)?.text()?;
    Some(PackageFile::from_bytes(path, text.as_str().into()))
}
