//! Runs the repository's own rules that need no model: the Flag rows with a `Regex` or a `Pattern`.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::gap::{Gap, GapKind, gap_on_panic};
use super::markers::Markers;
use super::results::CheckResults;
use super::settings::CheckSettings;
use super::source::ParsedSource;
use crate::checks::rules::{Detector, Rule, RuleEffect, Rules, is_rules_file};
use crate::code::change::{Change, FileChange, FileClass, Lines, Side};
use crate::code::finding::{Category, Details, Finding, Location, Override, Severity, Source};
use crate::code::parallel::map_on_cores;
use crate::code::syntax::SyntaxTree;

/// The most findings for one row in one file. The last of them says how many more there are.
const MAX_FINDINGS: usize = 50;
/// A match is recognised by its first line and at most this many more.
const MAX_COMPARED_LINES: u32 = 20;

/// Searches the whole of each changed file for the rows that govern it. A finding that the base had
/// too is marked as predating the change.
pub fn run_rows(change: &Change, rules: &Rules, settings: &CheckSettings) -> CheckResults {
    let mut all = CheckResults::default();
    if rules.files().is_empty() {
        return all;
    }
    let per_file = map_on_cores(&change.files, |file| {
        gap_on_panic(&file.path, "the repository's rules", || {
            check_file(file, rules, settings)
        })
    });
    for outcome in per_file {
        match outcome {
            Ok(results) => all.extend(results),
            Err(gap) => all.gaps.push(gap),
        }
    }
    all
}

fn check_file(file: &FileChange, rules: &Rules, settings: &CheckSettings) -> CheckResults {
    let mut results = CheckResults::default();
    // A rules file would match its own rows.
    if file.class != FileClass::Authored || is_rules_file(&file.path) {
        return results;
    }
    let Some(head) = SearchableSource::new(file, Side::Head) else {
        return results;
    };
    let base = SearchableSource::new(file, Side::Base);
    for rule in rules.governing(&file.path) {
        let RuleEffect::Flag {
            severity,
            detector: Some(detector),
        } = &rule.effect
        else {
            continue;
        };
        match head.find(detector) {
            Some(found) if found.is_empty() => {}
            Some(found) => {
                let matches = compare_with_base(found, &head, base.as_ref(), detector);
                results.extend(report(rule, *severity, matches, &head.source, settings));
            }
            None => {
                let id = &rule.id;
                tracing::debug!(path = file.path, rule = id, "too complex to search");
                let reason = format!("it is too complex to search, so rule `{id}` did not run");
                let gap = Gap::new(&file.path, GapKind::Unchecked, reason);
                results.gaps.push(gap);
            }
        }
    }
    results.overrides.dedup();
    results
}

/// One side of a file, parsed whole when a pattern first needs it.
struct SearchableSource<'a> {
    source: ParsedSource<'a>,
    /// Unlike the tree of `source`, this has the file's imports too.
    tree: OnceCell<Option<SyntaxTree<'a>>>,
}

/// Code that breaks a rule.
struct RuleMatch {
    lines: Lines,
    /// Whether the base had it too.
    is_old: bool,
}

impl<'a> SearchableSource<'a> {
    fn new(file: &'a FileChange, side: Side) -> Option<Self> {
        Some(Self {
            source: ParsedSource::new(file, side)?,
            tree: OnceCell::new(),
        })
    }

    /// The matches, with at most one for each first line. `None` if the file could not be searched.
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
                let applies = languages.is_empty()
                    || language.is_some_and(|language| languages.contains(&language));
                if applies {
                    let matching = text.lines().filter(|(_, line)| regex.is_match(line));
                    found.extend(matching.map(|(number, _)| Lines::one(number)));
                }
            }
            Detector::Patterns(patterns) => {
                let own = patterns.iter().find(|(other, _)| Some(*other) == language);
                if let Some((language, pattern)) = own {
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

    /// The text by which a match is recognised after it is moved or re-indented.
    fn code(&self, lines: Lines) -> String {
        let start = Lines::new(
            lines.first,
            lines.last.min(lines.first + MAX_COMPARED_LINES),
        );
        self.source.text.slice(start).split_whitespace().collect()
    }
}

/// Tells which of the matches `found` at the head the base had too. One match at the base accounts
/// for one at the head, so a copy is new.
fn compare_with_base(
    mut found: Vec<Lines>,
    head: &SearchableSource,
    base: Option<&SearchableSource>,
    detector: &Detector,
) -> Vec<RuleMatch> {
    let mut unpaired: HashMap<String, usize> = HashMap::new();
    if let Some(base) = base {
        for lines in base.find(detector).unwrap_or_default() {
            *unpaired.entry(base.code(lines)).or_default() += 1;
        }
    }
    // Untouched matches are paired first, so that it is the copy that counts as new.
    found.sort_by_key(|&lines| head.source.touches(lines));
    let mut matches = Vec::new();
    for lines in found {
        let is_old = match unpaired.get_mut(&head.code(lines)) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        };
        matches.push(RuleMatch { lines, is_old });
    }
    matches
}

/// The findings for one rule's matches in one file, and the markers that answer some of them.
fn report(
    rule: &Rule,
    severity: Severity,
    matches: Vec<RuleMatch>,
    source: &ParsedSource,
    settings: &CheckSettings,
) -> CheckResults {
    let mut results = CheckResults::default();
    let markers = Markers::find(source);
    let marker_id = format!("rule:{}", rule.id);
    let mut unsilenced = Vec::new();
    for found in matches {
        let Some(marker) = markers.ignoring(&marker_id, found.lines.first) else {
            unsilenced.push(found);
            continue;
        };
        let honoured = settings.honours(source.path, marker, severity);
        results.overrides.push(Override {
            gate: None,
            check: marker_id.clone(),
            path: source.path.to_owned(),
            line: marker.line,
            text: marker.text.clone(),
            honoured,
            added: settings.is_added(source.path, marker),
        });
        if !honoured {
            unsilenced.push(found);
        }
    }

    // New matches come first, so that old ones cannot crowd them out.
    unsilenced.sort_by_key(|found| (found.is_old, found.lines.first));
    for found in unsilenced.iter().take(MAX_FINDINGS) {
        results
            .findings
            .push(finding(rule, severity, source, found));
    }
    let more = unsilenced.len().saturating_sub(MAX_FINDINGS);
    if more > 0
        && let Some(last) = results.findings.last_mut()
    {
        last.impact += &format!(" {more} more places in this file break the same rule.");
    }
    results
}

fn finding(rule: &Rule, severity: Severity, source: &ParsedSource, found: &RuleMatch) -> Finding {
    Finding {
        category: if severity >= Severity::High {
            Category::Bug
        } else {
            Category::Debt
        },
        definition: source.definition_at(found.lines.first),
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
        predates_change: found.is_old,
        ..Finding::new(
            Source::Rule(rule.id.clone()),
            severity,
            Location::at(source.path, found.lines),
            rule.text.clone(),
        )
    }
}
