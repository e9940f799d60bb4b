//! Finds the searches in a document, with what it claims of each.

use std::ops::RangeInclusive;

use super::command::Grep;
use super::dialect::Dialect;
use crate::checks::engine::ParsedSource;
use crate::checks::rules;
use crate::code::markdown::Fencing;
use crate::code::text::Pattern;

#[derive(Debug)]
pub(super) struct Criterion {
    pub line: u32,
    pub grep: Grep,
    /// `None` where the document only implies that it matches.
    pub claim: Option<Claim>,
}

#[derive(Debug)]
pub(super) struct Claim {
    pub count: RangeInclusive<usize>,
    pub is_of_files: bool,
}

impl Criterion {
    /// What stays the same when it moves.
    pub fn identity(&self) -> String {
        format!("{:?} {:?}", self.grep, self.claim)
    }
}

pub(super) fn criteria(source: &ParsedSource) -> Vec<Criterion> {
    static PROSE: Pattern = Pattern::new(
        r"(?i)(not\s+|no\s+\w+\s+)?match(?:es)?\s+`([^`]+)`\s+(?:in|against)\s+`([^`\s]+)`",
    );
    let text = source.text;
    let fences = source.fences();
    let mut found = Vec::new();
    for (line, code) in text.lines().filter(|(_, code)| code.len() < 2000) {
        let next = text.line(line + 1).trim_start();
        let mut add = |grep, claim| found.push(Criterion { line, grep, claim });
        let fencing = fences.at(line);
        let command = code.trim_start_matches(['>', ' ']);
        if fencing != Fencing::Outside
            && let Some(grep) = Grep::parse(command)
        {
            let remark = code.rfind(" #").or(code.rfind('→')).map(|at| &code[at..]);
            let is_output = next.starts_with('#') || next.trim_end().parse::<usize>().is_ok();
            let remark = remark.or(is_output.then_some(next)).unwrap_or_default();
            add(
                grep,
                claim_in(&format!(": {}", remark.trim_start_matches([' ', '#']))),
            );
        } else if matches!(fencing, Fencing::Edge | Fencing::Inside) {
            continue;
        } else if code.contains("grep ") || code.contains("`rg ") || code.contains("atch") {
            // In a table's cell, `\|` is how a pipe is written.
            let is_row = code.trim_start().starts_with('|');
            let code = if is_row {
                code.replace("\\|", "|")
            } else {
                code.to_owned()
            };
            let pieces: Vec<&str> = code.split('`').collect();
            for at in (1..pieces.len()).step_by(2) {
                let Some(grep) = Grep::parse(pieces[at]) else {
                    continue;
                };
                let after = pieces[at + 1..]
                    .iter()
                    .take_while(|it| Grep::parse(it).is_none());
                let mut after: String = after.take(3).copied().collect();
                if at + 2 >= pieces.len() && next.starts_with(char::is_lowercase) {
                    after = format!("{after} {next}");
                }
                add(
                    grep,
                    claim_in(&after).or_else(|| absence_in(pieces[at - 1])),
                );
            }
            let prose = code.contains("` in `") || code.contains("` against `");
            for said in prose
                .then(|| PROSE.captures_iter(&code))
                .into_iter()
                .flatten()
            {
                let (patterns, targets) = (vec![said[2].to_owned()], vec![said[3].to_owned()]);
                let after = said.get(0).map_or("", |it| &code[it.end()..]);
                let claim = said.get(1).map(|_| Claim {
                    count: 0..=0,
                    is_of_files: false,
                });
                let grep = Grep {
                    patterns,
                    targets,
                    dialect: Dialect::Perl,
                    ..Grep::default()
                };
                if said[3].contains(['.', '/']) {
                    add(grep, claim.or_else(|| claim_in(after)));
                }
            }
        }
    }
    found
}

fn claim_in(words: &str) -> Option<Claim> {
    static COUNT: Pattern = Pattern::new(concat!(
        r"(?i)(?:(?:returns?|prints?|outputs?|gives?|yields?|shows?|finds?|reports?|lists?|match(?:es)?",
        r"|expect(?:s|ed)?|equals?|be|is|→|->|=>|==|^\s*[:|(=])[\s:*]*|^\s*)",
        r"(exactly|only|at least|at most|more than|>=|≥|<=|≤|>)?[\s*]*",
        r"([0-9]+|zero|one|two|three|four|five|six|seven|eight|nine|ten)(\+| or more)?",
        r"(?:[\s*]+(?:matching )?(files?|match|line|hit|result|time|occurrence)|[\s*]*(?:$|[|),;]|\.(?:\s|$)))",
    ));

    let words = words.to_lowercase();
    // A count from before the work says nothing of the head, and an exit code is no count.
    if ["currently", "before", "today", "exit"]
        .iter()
        .any(|it| words.contains(it))
    {
        return Some(Claim {
            count: 0..=usize::MAX,
            is_of_files: false,
        });
    }
    let Some(said) = COUNT.captures(&words) else {
        return absence_in(&words);
    };
    let number = rules::number(&said[2])?;
    let count = match said.get(1).map_or("", |it| it.as_str()) {
        "at least" | ">=" | "≥" => number..=usize::MAX,
        "more than" | ">" => number.saturating_add(1)..=usize::MAX,
        "at most" | "<=" | "≤" => 0..=number,
        _ if said.get(3).is_some() => number..=usize::MAX,
        _ => number..=number,
    };
    Some(Claim {
        count,
        is_of_files: said
            .get(4)
            .is_some_and(|it| it.as_str().starts_with("file")),
    })
}

fn absence_in(words: &str) -> Option<Claim> {
    static NONE: Pattern = Pattern::new(
        r"(?i)(?:^|[^a-z-])(?:no (?:match|hit|result|output|line|file|occurrence)|nothing|empty|not match)",
    );
    let is_none =
        NONE.is_match(words) && !words.contains("not empty") && !words.contains("not be empty");
    is_none.then_some(Claim {
        count: 0..=0,
        is_of_files: false,
    })
}
