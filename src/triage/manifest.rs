//! Tells a change to a manifest's dependencies from one to its own version or description.
//!
//! A manifest is read line by line, so that the hunks of a patch can be read too. One that has
//! several declarations on a line, or is in an unlisted format, is seen only in part or not at all.

use std::collections::BTreeSet;

use crate::code::change::{FileChange, Lines, Side};
use crate::code::text::{Text, WordList, extension_of, file_name};

/// A change to what a project depends on.
pub struct DependencyChange {
    /// The first added line that declares a dependency.
    pub line: Option<u32>,
    /// Whether a package is named that was not before.
    pub has_new: bool,
}

/// A line that declares a dependency.
struct DependencyLine<'a> {
    number: u32,
    package: &'a str,
}

/// Whether the name is that of a file which declares dependencies.
pub fn is_manifest(path: &str) -> bool {
    ManifestFormat::from_path(path).is_some()
}

/// What changed in a file's dependencies. It is `None` unless the file is a manifest and a
/// declaration in it changed.
pub fn dependency_change(file: &FileChange) -> Option<DependencyChange> {
    let format = ManifestFormat::from_path(&file.path)?;
    let declared_on = |side| file.text(side).map(|text| format.declarations(text));
    let before = declared_on(Side::Base).unwrap_or_default();
    let after = declared_on(Side::Head).unwrap_or_default();

    let first_added = first_changed(file, Side::Head, &after);
    if first_added.is_none() && first_changed(file, Side::Base, &before).is_none() {
        return None;
    }
    let known: BTreeSet<&str> = before.iter().map(|line| line.package).collect();
    Some(DependencyChange {
        line: first_added,
        has_new: after.iter().any(|line| !known.contains(line.package)),
    })
}

/// The number of the first of these lines that the change touches.
fn first_changed(file: &FileChange, side: Side, lines: &[DependencyLine]) -> Option<u32> {
    lines
        .iter()
        .map(|line| line.number)
        .find(|&number| file.changes(side, Lines::one(number)))
}

/// How a manifest declares its dependencies.
#[derive(Clone, Copy)]
enum ManifestFormat {
    /// Declarations sit in a table, list or element that is named for them.
    Sections,
    /// Every line is a declaration.
    List,
    /// A declaration starts with a keyword, or is a module path.
    Statements,
}

impl ManifestFormat {
    /// The format of the manifest at a path, or `None` if the file is no manifest.
    fn from_path(path: &str) -> Option<Self> {
        const SECTION_NAMES: WordList = WordList(
            "package.json composer.json cargo.toml pyproject.toml pipfile setup.py pom.xml \
             libs.versions.toml",
        );
        const STATEMENT_NAMES: WordList =
            WordList("go.mod gemfile podfile build.gradle build.gradle.kts");
        const STATEMENT_EXTENSIONS: WordList = WordList("gemspec csproj fsproj props");
        const LIST_EXTENSIONS: WordList = WordList("txt in");
        let name = file_name(path);
        let extension = extension_of(name);
        if SECTION_NAMES.has_any_case(name) {
            Some(Self::Sections)
        } else if STATEMENT_NAMES.has_any_case(name) || STATEMENT_EXTENSIONS.has_any_case(extension)
        {
            Some(Self::Statements)
        } else if path.contains("requirements") && LIST_EXTENSIONS.has_any_case(extension) {
            Some(Self::List)
        } else {
            None
        }
    }

    /// Each line that declares a dependency.
    fn declarations(self, text: &Text) -> Vec<DependencyLine<'_>> {
        let mut sections = SectionReader::default();
        let mut declarations = Vec::new();
        for (number, whole_line) in text.lines() {
            let line = whole_line.trim_ascii();
            if line.is_empty() || line.starts_with(['#', '/']) {
                continue;
            }
            let package = match self {
                Self::List => names(line).next(),
                Self::Statements => package_in_statement(line),
                Self::Sections if text.is_whole() => sections.package_in(whole_line),
                // A patch may leave out the heading, and then a version range has to do.
                Self::Sections => sections
                    .package_in(whole_line)
                    .or_else(|| package_with_range(line)),
            };
            if let Some(package) = package {
                declarations.push(DependencyLine { number, package });
            }
        }
        declarations
    }
}

/// Reads a manifest of sections, and remembers whether it is in one that holds dependencies.
#[derive(Default)]
struct SectionReader {
    /// Whether the last `[heading]` was that of a table of dependencies.
    is_in_table: bool,
    /// The indentation of the line that opened a list of dependencies, while that is open.
    list_indent: Option<usize>,
}

impl SectionReader {
    /// Reads the next line, and returns the package that it declares, if any.
    fn package_in<'a>(&mut self, whole_line: &'a str) -> Option<&'a str> {
        let line = whole_line.trim_ascii();
        let indent = whole_line.len() - whole_line.trim_ascii_start().len();
        let key = names(line).next().unwrap_or_default();
        if self
            .list_indent
            .is_some_and(|opened_at| indent <= opened_at)
        {
            self.list_indent = None;
        }

        if whole_line.starts_with('[') {
            self.is_in_table = is_dependency_heading(key) || line.contains("dependencies");
            None
        } else if self.is_in_table || self.list_indent.is_some() {
            package_in_entry(line, key)
        } else if is_dependency_heading(key) && key != "packages" {
            // As a list, and not a table, `packages` names the project's own.
            self.list_indent = Some(indent);
            names(line).nth(1)
        } else {
            None
        }
    }
}

fn is_dependency_heading(key: &str) -> bool {
    const HEADINGS: WordList = WordList(
        "require require-dev requires install_requires extras_require overrides resolutions \
         packages dev-packages libraries versions dependency-groups patch",
    );
    let first_part = key.split('.').next().unwrap_or_default();
    // Without its first letter, the word is found in `devDependencies` too.
    key.contains("ependencies") || HEADINGS.has_any_case(first_part)
}

/// The package on a line of a table or a list: its key or, in Maven's `<artifactId>`, its value.
fn package_in_entry<'a>(line: &'a str, key: &'a str) -> Option<&'a str> {
    let package = match key {
        "artifactId" => line.split(['>', '<']).nth(2).unwrap_or(key),
        _ => key,
    };
    if package.is_empty() {
        None
    } else {
        Some(package)
    }
}

/// The first name on a line that holds a version range.
fn package_with_range(line: &str) -> Option<&str> {
    let has_range = ["\"^", "\"~", ">="].iter().any(|mark| line.contains(mark));
    if has_range { names(line).next() } else { None }
}

fn package_in_statement(line: &str) -> Option<&str> {
    const KEYWORDS: WordList = WordList(
        "require replace gem pod source implementation api compileOnly runtimeOnly \
         testImplementation classpath PackageReference PackageVersion",
    );
    let mut words = names(line).filter(|&word| word != "Include");
    let first = words.next()?;
    if KEYWORDS.has_any_case(first) || first.ends_with("_dependency") {
        return words.next();
    }
    // Inside Go's `require ( … )`, a line is a module path and its version.
    let is_go_module = first.contains('/') && line.contains(" v");
    if is_go_module { Some(first) } else { None }
}

/// The runs of characters on a line that could be a key or a package's name.
fn names(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_alphanumeric() && !"-_./@".contains(letter))
        .filter(|name| !name.is_empty())
}
