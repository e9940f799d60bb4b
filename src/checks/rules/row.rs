//! One rule, and how it is read from the cells of a row.

use regex::Regex;

use super::markdown::{list_in_cell, plain_words};
use super::mistake::RulesMistake;
use super::regex_cell;
use super::score::Priority;
use crate::code::finding::{Severity, Source};
use crate::code::markdown::unwrap_code_span;
use crate::code::syntax::{CodePattern, Language};
use crate::code::text::{PathGlobs, digest, path_globs};

/// A subject that is longer than this does not become the rule's id.
const MAX_ID_BYTES: usize = 40;

/// A row or a bullet of a rules file.
#[derive(Debug, Clone)]
pub struct Rule {
    /// The id comes from the subject, or else from the text, so it outlives edits elsewhere in the file.
    pub id: String,
    /// Where the rule is written, as `path:line`.
    pub place: String,
    pub text: String,
    pub why: String,
    pub effect: RuleEffect,
    /// Its subject, if it names one, and then its text, in the form in which they are compared.
    subjects: Vec<String>,
    /// The paths that it governs, relative to its file's folder. `None` means every path there.
    paths: Option<PathGlobs>,
}

/// What a rule does to a review.
#[derive(Debug, Clone)]
pub enum RuleEffect {
    /// The rule's subject is a finding of this severity. Without a detector, only a model finds it.
    Flag {
        severity: Severity,
        detector: Option<Detector>,
    },
    /// The rule's subject is no finding, and these sources are silent on the rule's paths.
    LeaveAlone { silences: Vec<Source> },
}

/// How a Flag row finds its subject with no model.
#[derive(Debug, Clone)]
pub enum Detector {
    /// A regex that is tried on each line, in files of these languages or, with none, in all.
    Regex(Regex, Vec<Language>),
    /// One code pattern, compiled for each of the row's languages.
    Patterns(Vec<(Language, CodePattern)>),
}

/// What the `Kind` column of a row says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum RuleKind {
    Flag,
    LeaveAlone,
}

/// What a row or a bullet says, as it was typed. An absent cell is empty.
#[derive(Debug, Default)]
pub(super) struct RuleCells<'a> {
    pub severity: &'a str,
    pub text: &'a str,
    pub why: &'a str,
    pub subject: &'a str,
    pub paths: &'a str,
    pub pattern: &'a str,
    pub language: &'a str,
    pub regex: &'a str,
    pub check: &'a str,
}

impl RuleKind {
    /// Reads a kind in any letter case, and with any markup.
    pub fn parse(cell: &str) -> Option<Self> {
        match plain_words(cell).as_str() {
            "flag" => Some(Self::Flag),
            "leave alone" | "leavealone" => Some(Self::LeaveAlone),
            _ => None,
        }
    }
}

impl Rule {
    /// Reads a rule from its cells. `is_check` tells whether an id is that of a built-in check.
    pub(super) fn new(
        kind: RuleKind,
        cells: &RuleCells,
        place: String,
        is_check: &dyn Fn(&str) -> bool,
    ) -> Result<Self, RulesMistake> {
        if cells.text.is_empty() {
            return Err(RulesMistake::new(
                "the row has no rule",
                "say in its `Rule` cell what it is about",
            ));
        }
        let effect = parse_effect(kind, cells, is_check)?;
        let paths = parse_paths(cells.paths)?;
        let subjects = [cells.subject, cells.text].map(comparable);
        let mut id = plain_words(cells.subject).replace(' ', "-");
        if id.is_empty() || id.len() > MAX_ID_BYTES {
            id = format!("r{:.6}", digest(&subjects));
        }
        let mut subjects = Vec::from(subjects);
        subjects.retain(|subject| !subject.is_empty());
        Ok(Self {
            id,
            place,
            text: cells.text.to_owned(),
            why: cells.why.to_owned(),
            effect,
            subjects,
            paths,
        })
    }

    /// Whether the rule's text is `text`, apart from letter case, spacing and markup.
    pub fn has_text(&self, text: &str) -> bool {
        self.subjects.last() == Some(&comparable(text))
    }

    /// Whether this is a Leave-alone row whose `Check` cell names the source.
    pub fn silences(&self, source: &Source) -> bool {
        matches!(&self.effect, RuleEffect::LeaveAlone { silences } if silences.contains(source))
    }

    /// Whether the rule governs a path, which is relative to its file's folder.
    pub(super) fn covers(&self, path: &str) -> bool {
        self.paths.as_ref().is_none_or(|globs| globs.is_match(path))
    }

    /// The texts by which a deeper file's rule can replace this one.
    pub(super) fn subjects(&self) -> impl Iterator<Item = &str> {
        self.subjects.iter().map(String::as_str)
    }
}

/// A text in lower case, with single spaces and without markup or a full stop.
fn comparable(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words
        .join(" ")
        .replace('`', "")
        .trim_matches(['*', '.'])
        .to_lowercase()
}

fn parse_effect(
    kind: RuleKind,
    cells: &RuleCells,
    is_check: &dyn Fn(&str) -> bool,
) -> Result<RuleEffect, RulesMistake> {
    let severity = parse_severity(cells.severity)?;
    let detector = parse_detector(cells)?;
    let silences = list_in_cell(cells.check)
        .iter()
        .map(|id| parse_source(id, is_check))
        .collect::<Result<Vec<_>, _>>()?;
    match kind {
        RuleKind::Flag if !silences.is_empty() => Err(RulesMistake::new(
            "a Flag row has a `Check`",
            "only a Leave-alone row takes one",
        )),
        RuleKind::LeaveAlone if detector.is_some() => Err(RulesMistake::new(
            "a Leave-alone row has a `Pattern` or a `Regex`",
            "narrow it with `Paths` and `Check` instead",
        )),
        RuleKind::Flag => Ok(RuleEffect::Flag { severity, detector }),
        RuleKind::LeaveAlone => Ok(RuleEffect::LeaveAlone { silences }),
    }
}

/// Reads a `Paths` cell. An empty one gives `None`.
fn parse_paths(cell: &str) -> Result<Option<PathGlobs>, RulesMistake> {
    // A name may hold a space, but next to these characters a space separates two globs.
    let separated = cell
        .replace("/ ", "/,")
        .replace("* ", "*,")
        .replace(" *.", ",*.");
    let globs = list_in_cell(&separated);
    if globs.is_empty() {
        return Ok(None);
    }
    let paths = path_globs(&globs).map_err(|error| {
        let help = "write globs such as `docs/**` or `*.snap`";
        RulesMistake::new(format!("bad glob: {error}"), help)
    })?;
    if globs.iter().all(|glob| glob.starts_with('!')) {
        return Err(RulesMistake::new(
            "`Paths` only leaves files out, so the row governs none",
            "say first what it governs, as in `**, !tests/`",
        ));
    }
    Ok(Some(paths))
}

/// Reads a cell such as `P0`, `P1 (should fix)` or `high`. An empty one means P1.
fn parse_severity(cell: &str) -> Result<Severity, RulesMistake> {
    if cell.is_empty() {
        return Ok(Priority::P1.severity());
    }
    let words = plain_words(cell);
    let (first, rest) = words.split_once(' ').unwrap_or((&words, ""));
    let named = Priority::parse(first)
        .map(Priority::severity)
        .or(Severity::parse(&words));
    let names_another = rest.split(' ').any(|word| Priority::parse(word).is_some());
    match named {
        Some(severity) if !names_another => Ok(severity),
        _ => {
            let help = "write `P0`, `P1` or `P2`, or nothing for P1";
            Err(RulesMistake::unknown("severity", cell, help))
        }
    }
}

fn parse_detector(cells: &RuleCells) -> Result<Option<Detector>, RulesMistake> {
    let languages = list_in_cell(cells.language)
        .iter()
        .map(|name| parse_language(name))
        .collect::<Result<Vec<_>, _>>()?;
    match (
        unwrap_code_span(cells.regex),
        unwrap_code_span(cells.pattern),
    ) {
        ("", "") => Ok(None),
        (_, "") => {
            let regex = regex_cell::parse(cells.regex)?;
            Ok(Some(Detector::Regex(regex, languages)))
        }
        ("", code) => compile_patterns(code, languages).map(Some),
        _ => Err(RulesMistake::new(
            "the row has both a `Pattern` and a `Regex`",
            "give each its own row",
        )),
    }
}

fn compile_patterns(code: &str, languages: Vec<Language>) -> Result<Detector, RulesMistake> {
    if languages.is_empty() {
        return Err(RulesMistake::new(
            "a `Pattern` has no `Language`",
            "add that column, or use `Regex`",
        ));
    }
    let mut patterns = Vec::new();
    for language in languages {
        let pattern = CodePattern::new(language, code).map_err(|reason| {
            let help = "write code such as `eval($CODE)`";
            RulesMistake::new(format!("bad pattern: {reason}"), help)
        })?;
        patterns.push((language, pattern));
    }
    Ok(Detector::Patterns(patterns))
}

/// Finds a language by its name or by one of its file extensions.
fn parse_language(name: &str) -> Result<Language, RulesMistake> {
    for &language in Language::ALL.iter() {
        let spec = language.spec();
        if spec.name.eq_ignore_ascii_case(name)
            || <&str>::from(language).eq_ignore_ascii_case(name)
            || spec.extensions.has_any_case(name)
        {
            return Ok(language);
        }
    }
    let help = "`proofmark explain syntax-error` lists the languages; for others, use `Regex`";
    Err(RulesMistake::unknown("language", name, help))
}

/// Reads an item of a `Check` cell: a built-in check, another rule or an imported tool.
fn parse_source(id: &str, is_check: &dyn Fn(&str) -> bool) -> Result<Source, RulesMistake> {
    if let Ok(source @ (Source::Rule(_) | Source::Import(_))) = Source::try_from(id.to_owned()) {
        return Ok(source);
    }
    let lower_case = id.to_lowercase();
    let check = lower_case.trim_start_matches("check:");
    if !is_check(check) {
        let help = "`proofmark explain` lists the checks";
        return Err(RulesMistake::unknown("check", id, help));
    }
    Ok(Source::Check(check.to_owned()))
}
