//! Tells a change to a manifest's dependencies from one to its own version or description.

use std::collections::BTreeSet;

use crate::code::change::{FileChange, Lines, Side};
use crate::code::text::{Text, extension_of, file_name, is_listed};

/// A change to what a project depends on.
pub struct Dependencies {
    /// The first added line that declares one.
    pub line: Option<u32>,
    pub has_new: bool,
}

/// `None` unless the file is a manifest and a declaration in it changed.
pub fn dependencies(file: &FileChange) -> Option<Dependencies> {
    let format = Format::of(&file.path)?;
    let [before, after] = [Side::Base, Side::Head].map(|side| {
        file.text(side)
            .map(|text| format.declarations(text))
            .unwrap_or_default()
    });
    let first_changed = |declarations: &[(u32, &str)], side| {
        let mut lines = declarations.iter().map(|&(line, _)| line);
        lines.find(|&line| file.changes(side, Lines::one(line)))
    };
    let line = first_changed(&after, Side::Head);
    line.or_else(|| first_changed(&before, Side::Base))?;
    let known: BTreeSet<&str> = before.iter().map(|&(_, name)| name).collect();
    Some(Dependencies {
        line,
        has_new: after.iter().any(|(_, name)| !known.contains(name)),
    })
}

#[derive(Clone, Copy)]
enum Format {
    /// Declarations sit in a table, list or element that is named for them.
    Sections,
    /// Every line is a declaration.
    List,
    /// A declaration starts with a keyword, or is a module path.
    Statements,
}

impl Format {
    fn of(path: &str) -> Option<Self> {
        const SECTIONS: &str = "package.json composer.json cargo.toml pyproject.toml pipfile \
            setup.py pom.xml libs.versions.toml";
        const STATEMENTS: &str = "go.mod gemfile podfile build.gradle build.gradle.kts";
        let name = file_name(path);
        if is_listed(SECTIONS, name) {
            Some(Self::Sections)
        } else if is_listed(STATEMENTS, name)
            || is_listed("gemspec csproj fsproj props", extension_of(name))
        {
            Some(Self::Statements)
        } else {
            (path.contains("requirements") && is_listed("txt in", extension_of(name)))
                .then_some(Self::List)
        }
    }

    /// Each line that declares a dependency, with the name on it.
    fn declarations(self, text: &Text) -> Vec<(u32, &str)> {
        let mut sections = Sections::default();
        let declared = text.lines().filter_map(|(number, whole)| {
            let line = whole.trim_ascii();
            let name = match self {
                _ if line.is_empty() || line.starts_with(['#', '/']) => None,
                Self::List => names(line).next(),
                Self::Statements => name_in_statement(line),
                Self::Sections => sections.name_in(whole).or_else(|| {
                    // A patch may leave out the heading, and then a version range has to do.
                    let has_range = ["\"^", "\"~", ">="].iter().any(|mark| line.contains(mark));
                    names(line).next().filter(|_| has_range && !text.is_whole())
                }),
            };
            Some((number, name?))
        });
        declared.collect()
    }
}

/// Where a reader of a manifest is.
#[derive(Default)]
struct Sections {
    is_in_table: bool,
    /// The indentation of the line that opened a list of dependencies.
    list: Option<usize>,
}

impl Sections {
    fn name_in<'a>(&mut self, whole: &'a str) -> Option<&'a str> {
        const KEYS: &str = "require require-dev requires install_requires extras_require overrides \
            resolutions packages dev-packages libraries versions dependency-groups patch";
        let line = whole.trim_ascii();
        let indent = whole.len() - whole.trim_ascii_start().len();
        let key = names(line).next().unwrap_or("");
        let is_heading = key.contains("ependencies")
            || key
                .split('.')
                .next()
                .is_some_and(|first| is_listed(KEYS, first));
        self.list = self.list.filter(|&opened_at| indent > opened_at);
        if whole.starts_with('[') {
            self.is_in_table = is_heading || line.contains("dependencies");
            None
        } else if self.is_in_table || self.list.is_some() {
            let value = || {
                line.split(['>', '<'])
                    .nth(2)
                    .filter(|_| key == "artifactId")
            };
            value().or(Some(key)).filter(|name| !name.is_empty())
        } else if is_heading && key != "packages" {
            self.list = Some(indent);
            names(line).nth(1)
        } else {
            None
        }
    }
}

fn name_in_statement(line: &str) -> Option<&str> {
    const KEYWORDS: &str = "require replace gem pod source implementation api compileOnly \
        runtimeOnly testImplementation classpath PackageReference PackageVersion";
    let mut words = names(line).filter(|&word| word != "Include");
    let first = words.next()?;
    if is_listed(KEYWORDS, first) || first.ends_with("_dependency") {
        words.next()
    } else {
        Some(first).filter(|first| first.contains('/') && line.contains(" v"))
    }
}

fn names(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_alphanumeric() && !"-_./@".contains(letter))
        .filter(|name| !name.is_empty())
}
