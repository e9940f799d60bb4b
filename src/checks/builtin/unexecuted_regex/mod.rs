//! Gate G5: a regex in a specification that does not find what the text says it finds.

mod command;
mod criteria;
mod dialect;
mod targets;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, HashSet};

use regex::Regex;

use self::command::Grep;
use self::criteria::{Claim, Criterion, criteria};
use self::targets::targets;
use crate::checks::engine::{
    ChangeView, Check, CrossFileHits, FileFilter, Hit, ManualPage, Message, Method, ParsedSource,
};
use crate::code::change::{Change, Content, FileChange, FileClass, Lines, Repository, Side};
use crate::code::error::Result;
use crate::code::finding::{Category, Gate, Severity};
use crate::code::text::{Pattern, WordList, digest, words_of};

pub static CHECK: Check = Check {
    id: "unexecuted-regex",
    summary: "A regex in a specification does not find what the text claims",
    gate: Some(Gate::G5),
    category: Category::Bug,
    page: ManualPage {
        finds: "A `grep`, `rg` or `git grep` command, or a regex said to match in a path, that a \
                specification, plan or list of acceptance criteria gains, and whose count on the \
                named files at the head is not the claimed one. With no count given, one that \
                finds nothing is `low`, as the work may be still to do, unless its words are there \
                and it misses them. The regex is evaluated in process, in grep's dialect; no command runs.",
        matters: "A criterion that was never tried fails correct work, or passes wrong work.",
        example: "```markdown\n- `grep -cE 'retry\\|backoff' client.py` returns 2\n```",
        quiet: "Other documents, and commands with variables. A search that cannot be run, such as \
                one of a file that does not exist yet, is an `unverified` item, and leaves the gate \
                `not-examined`.",
    },
    reach: FileFilter::Included,
    method: Method::Change(look),
};

/// How many criteria one review evaluates, as each may read the whole tree.
const MAX_CRITERIA: usize = 200;

/// The number of selected lines, or of matches, in each file. `None` for one that was not read.
type Counts<'a> = HashMap<&'a str, Option<usize>>;

/// A criterion, and what it has found so far.
struct Run<'a> {
    file: usize,
    criterion: &'a Criterion,
    regex: Regex,
    near: Option<Regex>,
    counts: Counts<'a>,
    misses_its_words: bool,
}

fn look(scene: ChangeView) -> CrossFileHits {
    let files = scene.files.iter().enumerate();
    let all: Vec<_> = files
        .flat_map(|(at, file)| gained(file).into_iter().map(move |it| (at, it)))
        .collect();
    if all.is_empty() {
        return CrossFileHits::default();
    }
    let evaluated = scene
        .repository
        .map(|repository| evaluate(&all, whole(repository)?));
    let problem = match evaluated {
        Some(Ok(survey)) => return survey,
        Some(Err(error)) => format!("its regexes could not be run: {error}"),
        None => "its regexes were not run, as a patch lacks their target files".to_owned(),
    };
    let mut problems: Vec<_> = all
        .iter()
        .map(|&(file, _)| (file, problem.clone()))
        .collect();
    problems.dedup();
    CrossFileHits {
        problems,
        ..CrossFileHits::default()
    }
}

/// A plan that is reviewed as a named file searches files that were not named.
fn whole(repository: &dyn Repository) -> Result<&dyn Repository> {
    Ok(repository.unnarrowed()?.unwrap_or(repository))
}

/// The digest of the regexes that the change gains and of their targets; `None` if it gains none.
pub fn regex_inputs(change: &Change, repository: &dyn Repository) -> Option<String> {
    let criteria: Vec<Criterion> = change
        .files
        .iter()
        .flat_map(gained)
        .take(MAX_CRITERIA)
        .collect();
    if criteria.is_empty() {
        return None;
    }
    let repository = whole(repository).ok()?;
    let listing = repository.listing().ok()?;
    let paths: BTreeSet<&str> = criteria
        .iter()
        .filter_map(|it| targets(&it.grep, listing))
        .flatten()
        .collect();
    let mut parts: Vec<String> = criteria.iter().map(Criterion::identity).collect();
    let mut take = |path: &str, content| {
        parts.push(digest([
            path,
            if let Content::Text(text) = &content {
                text.as_str()
            } else {
                ""
            },
        ]));
    };
    repository.read(&Vec::from_iter(paths), &mut take).ok()?;
    Some(digest(parts))
}

fn gained(file: &FileChange) -> Vec<Criterion> {
    const NAMES: WordList = WordList(
        "spec specs specification* tdd tdds adr adrs plan plans rfc rfcs prd acceptance criteria ac requirements design",
    );
    if file.class == FileClass::Excluded {
        return Vec::new();
    }
    let Some(source) = ParsedSource::new(file, Side::Head).filter(ParsedSource::is_prose) else {
        return Vec::new();
    };
    let is_heading = |line: &str| {
        let line = line.to_lowercase();
        (line.starts_with(['#', '*']) && line.contains("acceptance"))
            || line.trim_end_matches([':', ' ']) == "acceptance criteria"
    };
    if !words_of(source.path).any(|word| NAMES.has_any_case(word))
        && !source.text.as_str().lines().any(is_heading)
    {
        return Vec::new();
    }

    let old: HashSet<String> = ParsedSource::new(file, Side::Base)
        .as_ref()
        .map(criteria)
        .iter()
        .flatten()
        .map(Criterion::identity)
        .collect();
    criteria(&source)
        .into_iter()
        .filter(|it| !old.contains(&it.identity()))
        .collect()
}

fn evaluate(all: &[(usize, Criterion)], repository: &dyn Repository) -> Result<CrossFileHits> {
    let (listing, mut survey, mut runs) =
        (repository.listing()?, CrossFileHits::default(), Vec::new());
    let mut not_run = |file: usize, line: u32, why: &str| {
        survey.problems.push((
            file,
            format!("the search on line {line} was not run: {why}"),
        ));
    };
    for (number, (file, criterion)) in all.iter().enumerate() {
        let Criterion { line, grep, .. } = criterion;
        if number >= MAX_CRITERIA {
            not_run(
                *file,
                *line,
                &format!("a review runs at most {MAX_CRITERIA} searches"),
            );
            continue;
        }
        match (
            grep.regex().filter(|_| !grep.is_opaque),
            targets(grep, listing),
        ) {
            (Some(regex), Some(paths)) => {
                let counts = paths.into_iter().map(|path| (path, None)).collect();
                let near = criterion.claim.is_none().then(|| near_miss(grep)).flatten();
                runs.push(Run {
                    file: *file,
                    criterion,
                    regex,
                    near,
                    counts,
                    misses_its_words: false,
                });
            }
            (None, _) => not_run(
                *file,
                *line,
                "its regex, options or pipe cannot be translated",
            ),
            (_, None) => not_run(*file, *line, "a file that it names does not exist"),
        }
    }
    let paths: BTreeSet<&str> = runs
        .iter()
        .flat_map(|run| run.counts.keys().copied())
        .collect();
    repository.read(&Vec::from_iter(paths), &mut |path, content| {
        for Run {
            criterion: Criterion { grep, .. },
            regex,
            near,
            counts,
            misses_its_words,
            ..
        } in &mut runs
        {
            let Some(count) = counts.get_mut(path) else {
                continue;
            };
            let in_line = |(_, line): (u32, &str)| match grep.has('o') && !grep.has('c') {
                true => regex.find_iter(line).filter(|it| !it.is_empty()).count(),
                false => usize::from(regex.is_match(line) != grep.has('v')),
            };
            *count = match &content {
                Content::Text(text) => {
                    *misses_its_words |= near.as_ref().is_some_and(|it| it.is_match(text.as_str()));
                    Some(text.lines().map(in_line).sum())
                }
                Content::Binary => Some(0),
                _ => None,
            };
        }
    })?;
    for Run {
        file,
        criterion,
        counts,
        misses_its_words,
        ..
    } in runs
    {
        let is_wrong = criterion.claim.is_some() || misses_its_words;
        let severity = if is_wrong {
            Severity::High
        } else {
            Severity::Low
        };
        match counts.into_values().collect::<Option<Vec<_>>>() {
            Some(counts) => survey
                .hits
                .extend(judge(criterion, &counts, severity).map(|hit| (file, hit))),
            None => not_run(
                file,
                criterion.line,
                "a file that it names is too large or unreadable",
            ),
        }
    }
    Ok(survey)
}

/// A regex for a search's words with any punctuation between them, or for one of its alternatives.
/// What it finds is text that the search was meant to.
fn near_miss(grep: &Grep) -> Option<Regex> {
    static SYNTAX: Pattern = Pattern::new(r"\\[a-zA-Z]|\[[^\]]*\]+|\{[0-9,\\]*\}");
    let pattern = grep.patterns.join("|");
    let plain = SYNTAX.replace_all(&pattern, " ");
    let least = if pattern.contains(r"\|") && !pattern.contains('(') {
        1
    } else {
        2
    };
    let alternatives = plain.split('|').filter_map(|alternative| {
        let words = alternative.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        (words.len() >= least).then(|| words.join(r"[^\w\n]+"))
    });
    let any = alternatives.collect::<Vec<_>>().join("|");
    Regex::new(&format!(r"\b(?:{any})\b"))
        .ok()
        .filter(|_| !any.is_empty())
}

fn judge(
    Criterion { line, grep, claim }: &Criterion,
    counts: &[usize],
    severity: Severity,
) -> Option<Hit> {
    let implied = Claim {
        count: 1..=usize::MAX,
        is_of_files: false,
    };
    let Claim {
        count: claimed,
        is_of_files,
    } = claim.as_ref().unwrap_or(&implied);
    let matching = counts.iter().filter(|&&count| count > 0).count();
    let (actual, unit) = if grep.has('L') {
        (counts.len() - matching, "files")
    } else if grep.has('c') && grep.is_counted {
        (counts.len(), "files")
    } else if grep.has('l') || *is_of_files {
        (matching, "files")
    } else {
        (counts.iter().sum(), "matches")
    };
    // With `-c`, several files give a count each.
    let holds_for_each =
        grep.has('c') && counts.len() > 1 && counts.iter().all(|it| claimed.contains(it));
    let expected = match (*claimed.start(), *claimed.end()) {
        _ if claimed.contains(&actual) || holds_for_each => return None,
        (least, most) if least == most => least.to_string(),
        (least, usize::MAX) => format!("at least {least}"),
        (_, most) => format!("at most {most}"),
    };
    let has_literal_pipe = grep.dialect == dialect::Dialect::Extended
        && grep.patterns.iter().any(|it| it.contains("\\|"));
    let message = Message {
        title: format!("Regex count differs: expected {expected}, actual {actual} ({unit})"),
        impact: "The criterion does not hold for the files that it names, so it cannot gate the work.",
        fix: if has_literal_pipe {
            "Under `grep -E` a backslashed pipe is a literal: write a bare `|`, and run it again."
        } else {
            "Run it on the target files, then correct the regex or the count."
        },
    };
    Some(Hit::in_text(
        Lines::one(*line),
        &grep.patterns.concat(),
        severity,
        message,
    ))
}
