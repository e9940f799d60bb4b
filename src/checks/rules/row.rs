//! One rule, and how it is read from the cells of a row.

use regex::Regex;

use super::markdown::{items, literal, words};
use super::regex_cell;
use super::score::Priority;
use crate::code::finding::{Severity, Source};
use crate::code::syntax::{CodePattern, Language};
use crate::code::text::{PathGlobs, digest, path_globs, shortened};

#[derive(Debug, Clone)]
pub struct Rule {
    /// From its subject, or else from its text, so that it outlives edits elsewhere in the file.
    pub id: String,
    /// Where it is written, as `path:line`.
    pub place: String,
    pub text: String,
    pub why: String,
    pub effect: RuleEffect,
    /// Its subject, if it names one, and its text, as they are compared.
    subjects: Vec<String>,
    /// Relative to its file's folder; `None` for every path there.
    paths: Option<PathGlobs>,
}

#[derive(Debug, Clone)]
pub enum RuleEffect {
    Flag {
        severity: Severity,
        detector: Option<Detector>,
    },
    LeaveAlone {
        silences: Vec<Source>,
    },
}

/// How a Flag row finds its subject with no model.
#[derive(Debug, Clone)]
pub enum Detector {
    /// Tried on each line, in files of these languages or, with none, in all.
    Regex(Regex, Vec<Language>),
    Patterns(Vec<(Language, CodePattern)>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Flag,
    LeaveAlone,
}

/// What a row or a bullet says, as typed. An absent cell is empty.
#[derive(Debug, Default)]
pub(super) struct Fields<'a> {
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

/// What is wrong with a row, and what to write instead.
pub(super) type Fault = (String, &'static str);

impl Kind {
    pub fn parse(word: &str) -> Option<Self> {
        match words(word).as_str() {
            "flag" => Some(Self::Flag),
            "leave alone" | "leavealone" => Some(Self::LeaveAlone),
            _ => None,
        }
    }
}

impl Rule {
    pub(super) fn new(
        kind: Kind,
        fields: &Fields,
        place: String,
        is_check: &dyn Fn(&str) -> bool,
    ) -> Result<Self, Fault> {
        if fields.text.is_empty() {
            return Err((
                "the row has no rule".into(),
                "say in its `Rule` cell what it is about",
            ));
        }
        let (severity, detector) = (severity(fields.severity)?, detector(fields)?);
        let silences = silences(fields.check, is_check)?;
        let effect = match kind {
            Kind::Flag if silences.is_empty() => RuleEffect::Flag { severity, detector },
            Kind::LeaveAlone if detector.is_none() => RuleEffect::LeaveAlone { silences },
            Kind::Flag => {
                return Err((
                    "a Flag row has a `Check`".into(),
                    "only a Leave-alone row takes one",
                ));
            }
            Kind::LeaveAlone => {
                let cause = "a Leave-alone row has a `Pattern` or a `Regex`".into();
                return Err((cause, "narrow it with `Paths` and `Check` instead"));
            }
        };
        // A name may hold a space, but beside these it parts two globs.
        let globs = items(
            &fields
                .paths
                .replace("/ ", "/,")
                .replace("* ", "*,")
                .replace(" *.", ",*."),
        );
        let paths = path_globs(&globs).map_err(|error| {
            (
                format!("bad glob: {error}"),
                "write globs such as `docs/**` or `*.snap`",
            )
        })?;
        if !globs.is_empty() && globs.iter().all(|glob| glob.starts_with('!')) {
            let cause = "`Paths` only leaves files out, so the row governs none".into();
            return Err((cause, "say first what it governs, as in `**, !tests/`"));
        }
        let subjects = [fields.subject, fields.text].map(comparable);
        let id = match words(fields.subject).replace(' ', "-") {
            slug if (1..=40).contains(&slug.len()) => slug,
            _ => format!("r{:.6}", digest(&subjects)),
        };
        Ok(Self {
            id,
            place,
            text: fields.text.to_owned(),
            why: fields.why.to_owned(),
            effect,
            subjects: subjects.into_iter().filter(|it| !it.is_empty()).collect(),
            paths: (!globs.is_empty()).then_some(paths),
        })
    }

    /// Whether it says what `text` does, letter case and spacing aside.
    pub fn says(&self, text: &str) -> bool {
        self.subjects.last() == Some(&comparable(text))
    }

    pub fn silences(&self, source: &Source) -> bool {
        matches!(&self.effect, RuleEffect::LeaveAlone { silences } if silences.contains(source))
    }

    pub(super) fn covers(&self, path_below_folder: &str) -> bool {
        self.paths
            .as_ref()
            .is_none_or(|globs| globs.is_match(path_below_folder))
    }

    pub(super) fn subjects(&self) -> impl Iterator<Item = &str> {
        self.subjects.iter().map(String::as_str)
    }
}

fn comparable(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words
        .join(" ")
        .replace('`', "")
        .trim_matches(['*', '.'])
        .to_lowercase()
}

fn unknown(what: &str, word: &str, help: &'static str) -> Fault {
    (format!("unknown {what} `{}`", shortened(word, 60)), help)
}

fn severity(cell: &str) -> Result<Severity, Fault> {
    let words = words(cell);
    let first = words.split(' ').next().unwrap_or_default();
    let named = Priority::parse(first)
        .map(Priority::severity)
        .or(Severity::parse(&words));
    let is_alone = !words
        .split(' ')
        .skip(1)
        .any(|word| Priority::parse(word).is_some());
    named
        .filter(|_| is_alone)
        .or(cell.is_empty().then_some(Priority::P1.severity()))
        .ok_or_else(|| {
            unknown(
                "severity",
                cell,
                "write `P0`, `P1` or `P2`, or nothing for P1",
            )
        })
}

fn detector(fields: &Fields) -> Result<Option<Detector>, Fault> {
    let languages = items(fields.language).into_iter().map(|name| {
        let help = "`proofmark explain syntax-error` lists the languages; for others, use `Regex`";
        language(&name).ok_or_else(|| unknown("language", &name, help))
    });
    let languages = languages.collect::<Result<Vec<_>, _>>()?;
    match (literal(fields.regex), literal(fields.pattern)) {
        ("", "") => Ok(None),
        (_, "") => Ok(Some(Detector::Regex(
            regex_cell::read(fields.regex)?,
            languages,
        ))),
        ("", _) if languages.is_empty() => Err((
            "a `Pattern` has no `Language`".into(),
            "add that column, or use `Regex`",
        )),
        ("", code) => {
            let pattern = |language| match CodePattern::new(language, code) {
                Ok(pattern) => Ok((language, pattern)),
                Err(reason) => Err((
                    format!("bad pattern: {reason}"),
                    "write code such as `eval($CODE)`",
                )),
            };
            let patterns = languages
                .into_iter()
                .map(pattern)
                .collect::<Result<_, _>>()?;
            Ok(Some(Detector::Patterns(patterns)))
        }
        _ => Err((
            "the row has both a `Pattern` and a `Regex`".into(),
            "give each its own row",
        )),
    }
}

fn language(name: &str) -> Option<Language> {
    Language::ALL.iter().copied().find(|language| {
        let spec = language.spec();
        [spec.name, &format!("{language:?}")]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name))
            || spec.extensions.has_any_case(name)
    })
}

fn silences(cell: &str, is_check: &dyn Fn(&str) -> bool) -> Result<Vec<Source>, Fault> {
    let source = |id: String| match Source::try_from(id.clone()) {
        Ok(source @ (Source::Rule(_) | Source::Import(_))) => Ok(source),
        _ => match id.to_lowercase().trim_start_matches("check:") {
            known if is_check(known) => Ok(Source::Check(known.to_owned())),
            _ => Err(unknown(
                "check",
                &id,
                "`proofmark explain` lists the checks",
            )),
        },
    };
    items(cell).into_iter().map(source).collect()
}
