//! Runs the Flag rows that have a `Regex` or a `Pattern`.

use std::collections::HashMap;

use super::gap::{Gap, GapKind, contained};
use super::markers::Markers;
use super::run::{CheckResults, CheckSettings};
use super::source::ParsedSource;
use crate::checks::rules::{Detector, Rule, RuleEffect, Rules, is_rules_file};
use crate::code::change::{Change, FileChange, FileClass, Lines, Side};
use crate::code::finding::{self, Category, Details, Finding, Location, Override, Severity};
use crate::code::parallel::map_on_cores;
use crate::code::syntax::SyntaxTree;

/// For one row in one file. The last of them says how many more there are.
const MAX_FINDINGS: usize = 50;

/// What the rows find in the whole of each changed file, with `predates_change` set.
pub fn run_rows(change: &Change, rules: &Rules, settings: &CheckSettings) -> CheckResults {
    let mut all = CheckResults::default();
    if rules.files().is_empty() {
        return all;
    }
    let outcomes = map_on_cores(&change.files, |file| {
        contained("the repository's rules", || read(file, rules, settings)).unwrap_or_else(
            |(kind, reason)| CheckResults {
                gaps: vec![Gap {
                    path: file.path.clone(),
                    kind,
                    reason,
                }],
                ..CheckResults::default()
            },
        )
    });
    outcomes.into_iter().for_each(|outcome| all.extend(outcome));
    all
}

fn read(file: &FileChange, rules: &Rules, settings: &CheckSettings) -> CheckResults {
    let mut outcome = CheckResults::default();
    // A rules file would match its own rows.
    let is_read = file.class == FileClass::Authored && !is_rules_file(&file.path);
    let Some(head) = Searched::new(file, Side::Head).filter(|_| is_read) else {
        return outcome;
    };
    let base = Searched::new(file, Side::Base);
    for rule in rules.governing(&file.path) {
        let RuleEffect::Flag {
            severity,
            detector: Some(detector),
        } = &rule.effect
        else {
            continue;
        };
        let Some(found) = head.find(detector) else {
            let reason = format!(
                "it is too complex to search, so rule `{}` did not run",
                rule.id
            );
            outcome.gaps.push(Gap {
                path: file.path.clone(),
                kind: GapKind::Unchecked,
                reason,
            });
            continue;
        };
        if found.is_empty() {
            continue;
        }
        let (markers, name) = (Markers::of(&head.source), format!("rule:{}", rule.id));
        let mut standing = Vec::new();
        for (lines, is_old) in dated(found, &head, base.as_ref(), detector) {
            let marker = markers.naming(&name, lines.first);
            let honoured = marker.is_some_and(|it| settings.honours(&file.path, it, *severity));
            outcome.overrides.extend(marker.map(|marker| Override {
                gate: None,
                check: name.clone(),
                path: file.path.clone(),
                line: marker.line,
                text: marker.text.clone(),
                honoured,
                added: settings.is_added(&file.path, marker),
            }));
            standing.extend((!honoured).then_some((is_old, lines)));
        }
        standing.sort_by_key(|&(is_old, lines)| (is_old, lines.first));
        let more = standing.len().saturating_sub(MAX_FINDINGS);
        let findings = standing
            .into_iter()
            .take(MAX_FINDINGS)
            .map(|(is_old, lines)| Finding {
                predates_change: is_old,
                ..finding(rule, *severity, &head.source, lines)
            });
        outcome.findings.extend(findings);
        if let Some(last) = outcome.findings.last_mut().filter(|_| more > 0) {
            last.impact += &format!(" {more} more places in this file break the same rule.");
        }
    }
    outcome.overrides.dedup();
    outcome
}

/// One side of a file, parsed whole when a pattern first needs it.
struct Searched<'a> {
    source: ParsedSource<'a>,
    tree: std::cell::OnceCell<Option<SyntaxTree<'a>>>,
}

impl<'a> Searched<'a> {
    fn new(file: &'a FileChange, side: Side) -> Option<Self> {
        Some(Self {
            source: ParsedSource::new(file, side)?,
            tree: Default::default(),
        })
    }

    /// At most one match for each first line. `None` if the file could not be searched.
    fn find(&self, detector: &Detector) -> Option<Vec<Lines>> {
        let ParsedSource {
            path,
            text,
            language,
            ..
        } = self.source;
        let mut found = Vec::new();
        match detector {
            Detector::Regex(regex, languages) => {
                if languages.is_empty() || language.is_some_and(|it| languages.contains(&it)) {
                    let matching = text.lines().filter(|(_, line)| regex.is_match(line));
                    found.extend(matching.map(|(number, _)| Lines::one(number)));
                }
            }
            Detector::Patterns(patterns) => {
                if let Some((language, pattern)) = patterns.iter().find(|it| Some(it.0) == language)
                {
                    let tree = self
                        .tree
                        .get_or_init(|| SyntaxTree::parse(*language, path, text));
                    found = pattern.find(tree.as_ref()?)?;
                }
            }
        }
        found.retain(|&lines| text.knows(lines));
        found.dedup_by_key(|lines| lines.first);
        Some(found)
    }

    /// What a match is known by when it moves or is indented.
    fn code(&self, lines: Lines) -> String {
        let start = Lines::new(lines.first, lines.last.min(lines.first + 20));
        self.source.text.slice(start).split_whitespace().collect()
    }
}

/// Each match with whether the base had it. One there accounts for one here, so a copy is new.
fn dated(
    mut found: Vec<Lines>,
    head: &Searched,
    base: Option<&Searched>,
    detector: &Detector,
) -> Vec<(Lines, bool)> {
    let mut before: HashMap<String, usize> = HashMap::new();
    if let Some(base) = base {
        for lines in base.find(detector).unwrap_or_default() {
            *before.entry(base.code(lines)).or_default() += 1;
        }
    }
    found.sort_by_key(|&lines| head.source.touches(lines));
    let date = |lines| {
        let left = before.get_mut(&head.code(lines)).filter(|left| **left > 0);
        (lines, left.map(|left| *left -= 1).is_some())
    };
    found.into_iter().map(date).collect()
}

fn finding(rule: &Rule, severity: Severity, source: &ParsedSource, lines: Lines) -> Finding {
    Finding {
        category: if severity >= Severity::High {
            Category::Bug
        } else {
            Category::Debt
        },
        definition: source.definition_at(lines.first),
        impact: match rule.why.as_str() {
            "" => "The repository's rules flag this code.".into(),
            why => why.into(),
        },
        fix: format!(
            "Change this code so that it keeps the rule at {}.",
            rule.place
        ),
        details: Details {
            rule: Some(rule.id.clone()),
            ..Details::default()
        },
        ..Finding::new(
            finding::Source::Rule(rule.id.clone()),
            severity,
            Location::at(source.path, lines),
            rule.text.clone(),
        )
    }
}
