//! One side of a changed file, parsed when a check first needs it.

use std::cell::OnceCell;
use std::ops::Range;

use super::check::{Check, FileFilter, Hit, Method};
use super::gap::{GapKind, Problem, TOO_COMPLEX};
use crate::code::change::{FileChange, FileClass, FileMode, Lines, Side};
use crate::code::markdown::{Fences, Fencing};
use crate::code::syntax::{Language, NodePath, Outline, Role, Scripts, SyntaxTree, is_test_path};
use crate::code::text::{FIXTURE_FOLDERS, Text, WordList, file_name};

/// The text that checks read.
#[derive(Debug)]
pub struct ParsedSource<'a> {
    pub path: &'a str,
    pub text: &'a Text,
    pub file: &'a FileChange,
    pub side: Side,
    pub language: Option<Language>,
    /// Where the code is, in a component.
    scripts: Option<Scripts>,
    tree: OnceCell<Option<SyntaxTree<'a>>>,
    outline: OnceCell<Outline>,
    is_test_file: OnceCell<bool>,
}

/// How much of a file the syntax checks are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Change,
    Whole,
}

impl<'a> ParsedSource<'a> {
    /// `None` unless that side is a regular text file.
    pub fn new(file: &'a FileChange, side: Side) -> Option<Self> {
        let version = file
            .version(side)
            .filter(|version| version.mode != FileMode::Symlink)?;
        let (path, text) = (version.path.as_str(), version.text()?);
        let language = Language::of_code(path, text);
        Some(Self {
            path,
            text,
            file,
            side,
            language,
            scripts: Scripts::of(path, text),
            tree: OnceCell::new(),
            outline: OnceCell::new(),
            is_test_file: OnceCell::new(),
        })
    }

    /// The same, as test code whatever its path says.
    pub fn into_test_file(self) -> Self {
        Self {
            is_test_file: true.into(),
            ..self
        }
    }

    /// The runs of lines that the change adds or, at the base, removes.
    pub fn changed_runs(&self) -> impl Iterator<Item = Lines> {
        self.file.changed_runs(self.side)
    }

    pub fn changes(&self, lines: Lines) -> bool {
        self.file.changes(self.side, lines)
    }

    /// Whether an edit lies within `lines`.
    pub fn touches(&self, lines: Lines) -> bool {
        self.next_run(lines)
            .is_some_and(|run| run.start <= lines.last)
    }

    /// Whether lines were removed right after `lines`, which may have cut a block short.
    fn is_cut_after(&self, lines: Lines) -> bool {
        self.next_run(lines)
            .is_some_and(|run| run.is_empty() && run.start == lines.last + 1)
    }

    /// The first edit that does not end before `lines`.
    fn next_run(&self, lines: Lines) -> Option<Range<u32>> {
        self.file.runs_from(self.side, lines.first).next()
    }

    /// Whether it is documentation, where code is only an example.
    pub fn is_prose(&self) -> bool {
        const PROSE: WordList = WordList("*.md *.mdx *.markdown *.rst *.adoc *.txt");
        const MANIFESTS: WordList =
            WordList("CMakeLists.txt *requirements* constraints* conanfile.txt");
        let name = file_name(self.path);
        let is_manifest = name.ends_with(".txt") && MANIFESTS.has_any_case(name);
        PROSE.has_any_case(name) && !is_manifest
    }

    /// The code fences of documentation. Code has none.
    pub fn fences(&self) -> Fences {
        const MARKDOWN: WordList = WordList("*.md *.mdx *.markdown");
        if MARKDOWN.has_any_case(file_name(self.path)) {
            Fences::of(self.text.as_str())
        } else if self.is_prose() {
            // Outside Markdown, a row of tildes underlines a heading.
            Fences::of(&self.text.as_str().replace('~', "-"))
        } else {
            Fences::default()
        }
    }

    /// Whether a line is in a code fence that is closed, or may be where a patch does not show.
    pub fn is_fenced(&self, fences: &Fences, line: u32) -> bool {
        match fences.at(line) {
            Fencing::Outside => false,
            Fencing::Edge | Fencing::Inside => true,
            Fencing::Unclosed => !self.text.is_whole(),
        }
    }

    /// What holds a byte of a line: `Comment`, `String` or `Other`. `None` with no grammar, as
    /// in a component's markup.
    pub fn role_at(&self, line: u32, column: usize) -> Option<Role> {
        let offset = self.text.byte_range(Lines::one(line)).start + column;
        if self
            .scripts
            .as_ref()
            .is_some_and(|scripts| !scripts.hold(offset))
        {
            return None;
        }
        Some(self.tree()?.role_at(line, column))
    }

    /// The name of the definition that holds `line`.
    pub fn definition_at(&self, line: u32) -> Option<String> {
        let outline = self
            .outline()
            .filter(|_| self.file.class == FileClass::Authored)?;
        Some(outline.enclosing(line)?.name.clone())
    }

    pub fn is_test(&self, line: u32) -> bool {
        self.is_test_file() || self.outline().is_some_and(|outline| outline.is_test(line))
    }

    /// Whether the change leaves the file's place, and all after its preamble, as they were.
    pub fn keeps_its_code(&self) -> bool {
        let sides = self.file.text(Side::Base).zip(self.file.text(Side::Head));
        let is_kept = |(language, (old, new)): (Language, (&Text, &Text))| {
            new.is_whole() && language.body_of(old) == language.body_of(new)
        };
        self.file.old_path().is_none() && self.language.zip(sides).is_some_and(is_kept)
    }

    /// Parses as little as checks of the touched code need.
    pub fn skim(&self) {
        let skim =
            |language| SyntaxTree::skim(language, self.path, self.text, |it| self.touches(it));
        self.tree.get_or_init(|| {
            skim(self.language?)
                .or_else(|| SyntaxTree::parse_body(self.language?, self.path, self.text))
        });
    }

    /// Whether it is input for tests, which no runner runs.
    pub fn is_test_data(&self) -> bool {
        FIXTURE_FOLDERS.has_folder_of(self.path)
    }

    /// Whether all of it is test code.
    pub fn is_test_file(&self) -> bool {
        *self.is_test_file.get_or_init(|| is_test_path(self.path))
    }

    /// Whether `check` runs on this file.
    pub fn is_read_by(&self, check: &Check) -> bool {
        let speaks =
            |languages: &[Language]| self.language.is_some_and(|it| languages.contains(&it));
        is_in_reach(self.file, check.reach, || self.is_test_file())
            && check.languages().is_none_or(speaks)
    }

    /// What `check` finds, if it is a text check.
    pub fn text_hits(&self, check: &Check) -> Vec<Hit> {
        match check.method {
            Method::Text(scan) => scan(self),
            Method::Code { scan, .. } => scan(self)
                .into_iter()
                .filter(|hit| self.counts(check, hit))
                .collect(),
            Method::Syntax { .. } | Method::Change(_) | Method::Markers | Method::Skills => {
                Vec::new()
            }
        }
    }

    /// What the syntax checks among `checks` find, in one walk.
    pub fn syntax_hits(
        &self,
        checks: &[&'static Check],
        focus: Focus,
    ) -> Vec<(&'static Check, Hit)> {
        let visitors = checks.iter().filter_map(|&check| match check.method {
            Method::Syntax { roles, visit, .. } => Some((check, roles, visit)),
            _ => None,
        });
        let visitors: Vec<_> = visitors.collect();
        let mut hits = Vec::new();
        if !visitors.is_empty()
            && let Some(tree) = self.tree()
        {
            let wanted =
                |lines| focus == Focus::Whole || self.touches(lines) || self.is_cut_after(lines);
            tree.walk(wanted, |place| {
                let role = place.node.role();
                let interested = visitors
                    .iter()
                    .filter(|(_, roles, _)| roles.contains(&role));
                hits.extend(interested.flat_map(|&(check, _, visit)| {
                    visit(place).into_iter().map(move |hit| (check, hit))
                }));
            });
        }
        hits.retain(|(check, hit)| self.counts(check, hit));
        hits
    }

    /// Visits each node that the change touches, and collects what `visit` finds there.
    pub fn visit_changed(&self, mut visit: impl FnMut(NodePath) -> Option<Hit>) -> Vec<Hit> {
        let mut hits = Vec::new();
        if let Some(tree) = self.tree() {
            // At the base, a defect may lie on lines that the change only builds on.
            let wanted =
                |lines| self.side == Side::Base || self.touches(lines) || self.is_cut_after(lines);
            tree.walk(wanted, |place| hits.extend(visit(place)));
        }
        hits
    }

    fn counts(&self, check: &Check, hit: &Hit) -> bool {
        self.text.knows(hit.lines)
            && !(check.reach == FileFilter::ProductCode && self.is_test(hit.lines.first))
    }

    /// Why the syntax checks may have missed something.
    pub fn parse_problem(&self) -> Option<Problem> {
        let Some(tree) = self.tree() else {
            return Some((GapKind::Unchecked, TOO_COMPLEX.to_owned()));
        };
        // A hunk is seldom whole code, and its file is already reported as partly read.
        let line = tree.first_error(|lines| self.text.is_whole() && self.changes(lines))?;
        let name = self.language?.spec().name;
        let reason =
            format!("it does not parse as {name} at line {line}, so checks may miss defects there");
        Some((GapKind::Partial, reason))
    }

    pub fn tree(&self) -> Option<&SyntaxTree<'a>> {
        self.tree
            .get_or_init(|| SyntaxTree::parse_body(self.language?, self.path, self.text))
            .as_ref()
    }

    pub fn outline(&self) -> Option<&Outline> {
        let tree = self.tree()?;
        Some(
            self.outline
                .get_or_init(|| Outline::of_tree(tree, self.text)),
        )
    }
}

pub(super) fn is_in_reach(
    file: &FileChange,
    reach: FileFilter,
    is_test: impl Fn() -> bool,
) -> bool {
    match reach {
        FileFilter::ProductCode => file.class == FileClass::Authored && !is_test(),
        FileFilter::Authored => file.class == FileClass::Authored,
        FileFilter::Included => file.class != FileClass::Excluded,
        FileFilter::Everything => true,
    }
}
