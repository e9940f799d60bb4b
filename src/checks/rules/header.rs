//! The header of a table in a rules file: what each column holds, and what the table is for.

use super::markdown::{is_code_span, words};
use super::row::{Fault, Kind};
use crate::code::text::{Pattern, is_listed, shortened};

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Kind,
    Severity,
    Subject,
    Rule,
    Why,
    Regex,
    Pattern,
    Language,
    Paths,
    Check,
    Counts,
    Score,
}

/// Each column's name, and the other names that it goes by.
const NAMES: [(Column, &str, &[&str]); 12] = [
    (Column::Kind, "kind", &[]),
    (
        Column::Severity,
        "severity",
        &["severities", "priority", "sev", "level"],
    ),
    (Column::Subject, "subject", &[]),
    (
        Column::Rule,
        "rule",
        &[
            "description",
            "message",
            "what",
            "text",
            "title",
            "summary",
            "name",
        ],
    ),
    (Column::Why, "why", &["reason", "rationale"]),
    (Column::Regex, "regex", &[]),
    (
        Column::Pattern,
        "pattern",
        &[
            "code pattern",
            "ast pattern",
            "ast grep",
            "ast grep pattern",
        ],
    ),
    (Column::Language, "language", &["lang"]),
    (
        Column::Paths,
        "path",
        &[
            "file",
            "glob",
            "file pattern",
            "path pattern",
            "file glob",
            "path glob",
        ],
    ),
    (Column::Check, "check", &["check id"]),
    (Column::Counts, "count", &[]),
    (Column::Score, "score", &[]),
];

/// A table's header. A column that it does not know, such as `Owner`, is for people.
pub(super) struct Header {
    /// As words in lower case.
    names: Vec<String>,
    columns: Vec<Option<Column>>,
}

impl Header {
    /// `first_row` is that of the table's body, if it has one.
    pub fn new(cells: &[String], first_row: &[String]) -> Self {
        let names: Vec<String> = cells
            .iter()
            .map(|cell| words(&cell.replace("(s)", "")))
            .collect();
        let mut header = Self {
            columns: vec![None; names.len()],
            names,
        };
        for (column, name, _) in NAMES {
            header.claim(column, |_, own| own.trim_end_matches('s') == name);
        }
        // A column that starts with a kind is that of the kinds, under any name.
        header.claim(Column::Kind, |at, _| {
            first_row
                .get(at)
                .is_some_and(|it| Kind::parse(it).is_some())
        });
        header.claim(Column::Regex, |_, own| names_regex(own));
        for (column, name, others) in NAMES {
            header.claim(column, |_, own| is_slip_for(own, name));
            for other in others {
                header.claim(column, |_, own| {
                    own == *other || own.strip_suffix('s') == Some(other)
                });
            }
        }
        header
    }

    /// Gives `column` to the first unclaimed place that fits, unless it has one.
    fn claim(&mut self, column: Column, fits: impl Fn(usize, &str) -> bool) {
        if self.has(column) {
            return;
        }
        let mut places = 0..self.names.len();
        if let Some(at) = places.find(|&at| self.columns[at].is_none() && fits(at, &self.names[at]))
        {
            self.columns[at] = Some(column);
        }
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn has(&self, column: Column) -> bool {
        self.columns.contains(&Some(column))
    }

    /// Whether a column has exactly this name, singular or plural.
    pub fn names(&self, name: &str) -> bool {
        self.names
            .iter()
            .any(|own| own.trim_end_matches('s') == name)
    }

    pub fn is_of_scores(&self) -> bool {
        self.has(Column::Score) && self.names.iter().any(|name| name == "counts")
    }

    /// Whether its columns show the table to be one of rules, under any heading. `Pattern` alone
    /// does not, as a table of design patterns or of file names has one too.
    pub fn is_of_rules(&self, first_row: &[String]) -> bool {
        static CALL: Pattern = Pattern::new(r"\w\(|\\");
        static METAVARIABLE: Pattern = Pattern::new(r"\(.*\$[A-Z$]|\$[A-Z_]+\.");
        let has_any = |columns: &[Column]| columns.iter().any(|&column| self.has(column));
        let has_kinds = Kind::parse(self.cell(first_row, Column::Kind)).is_some();
        if self.names("rule") && (self.names("kind") || has_kinds) {
            return true;
        }
        let settings = [
            Column::Severity,
            Column::Regex,
            Column::Pattern,
            Column::Paths,
            Column::Check,
        ];
        if has_kinds && has_any(&settings) {
            return true;
        }
        let has_rule_columns = self.names("rule") || has_any(&[Column::Kind, Column::Severity]);
        if self.has(Column::Regex) {
            // A column such as `Regex engine` is not enough by itself.
            let plain = [
                "regex",
                "regexe",
                "regexp",
                "regular expression",
                "regex pattern",
            ];
            return has_rule_columns || plain.iter().any(|name| self.names(name));
        }
        let pattern = self.cell(first_row, Column::Pattern);
        let is_code = CALL.is_match(pattern) || (is_code_span(pattern) && !pattern.contains('*'));
        let is_described =
            has_rule_columns || (self.has(Column::Rule) && self.has(Column::Language));
        (is_code && is_described) || METAVARIABLE.is_match(pattern)
    }

    /// Whether it has a severity, which only Flag rows do, and no column that may say otherwise.
    pub fn implies_flag(&self) -> bool {
        let may_have_kinds = self.has(Column::Kind) || self.names("type") || self.names("action");
        self.has(Column::Severity) && !may_have_kinds
    }

    /// Empty also for a dash or the like.
    pub fn cell<'c>(&self, cells: &'c [String], column: Column) -> &'c str {
        let at = self.columns.iter().position(|it| *it == Some(column));
        filled(at.and_then(|at| cells.get(at)).map_or("", String::as_str))
    }

    /// Refuses a row that has something to search for in a column that is not searched with.
    pub fn check_unread(&self, cells: &[String]) -> Result<(), Fault> {
        const SEARCHES: &str = "match matches matcher expression expr re rx grep search detect detector \
            detection query find trigger";
        const SAMPLES: &str = "example examples sample bad good wrong right before after instead fix \
            use prefer note notes";
        static SEARCH_SYNTAX: Pattern = Pattern::new(r"\\[bdsw.(]|\.[*+]|\(\$[A-Z$]");
        let has_search = [Column::Regex, Column::Pattern]
            .iter()
            .any(|&it| !self.cell(cells, it).is_empty());
        for ((name, column), cell) in self.names.iter().zip(&self.columns).zip(cells) {
            if column.is_some() || filled(cell).is_empty() {
                continue;
            }
            let says = |list: &str| name.split(' ').any(|word| is_listed(list, word));
            let is_code = is_code_span(cell) || !cell.contains(' ');
            let looks_like_search =
                is_code && !says(SAMPLES) && (says(SEARCHES) || SEARCH_SYNTAX.is_match(cell));
            if names_regex(name) || name == "pattern" || (looks_like_search && !has_search) {
                let cause = format!(
                    "the column `{}` is not read, so the row would never search for its cell",
                    shortened(name, 60)
                );
                return Err((
                    cause,
                    "give the table one `Regex` column, or a `Pattern` and a `Language` column",
                ));
            }
        }
        Ok(())
    }
}

fn filled(cell: &str) -> &str {
    if is_listed("- -- – — n/a", cell) {
        ""
    } else {
        cell
    }
}

/// `Regexp`, `Regex (per line)`, `Regular expression` and the like.
fn names_regex(name: &str) -> bool {
    let is_short = name.split(' ').count() <= 4;
    let joined = name.replace(' ', "");
    is_short && (joined.contains("regex") || joined.contains("regularexp"))
}

/// One letter is wrong, missing, extra or swapped. A short name has too many neighbours for that.
fn is_slip_for(own: &str, name: &str) -> bool {
    let name = if name == "path" { "paths" } else { name };
    name.len() > 4 && strsim::osa_distance(own, name) == 1
}
