//! The header of a table in a rules file: what each column holds, and what the table is for.

use strum::VariantArray;

use super::markdown::plain_words;
use super::mistake::{RulesMistake, quoted};
use super::row::RuleKind;
use crate::code::markdown::is_code_span;
use crate::code::text::{Pattern, WordList};

/// What a column holds. Where a name could stand for two columns, the earlier one gets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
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

impl Column {
    /// The column's own name, in the singular.
    fn name(self) -> &'static str {
        match self {
            Self::Kind => "kind",
            Self::Severity => "severity",
            Self::Subject => "subject",
            Self::Rule => "rule",
            Self::Why => "why",
            Self::Regex => "regex",
            Self::Pattern => "pattern",
            Self::Language => "language",
            Self::Paths => "path",
            Self::Check => "check",
            Self::Counts => "count",
            Self::Score => "score",
        }
    }

    /// The other names that the column goes by, the likeliest first.
    #[rustfmt::skip]
    fn synonyms(self) -> &'static [&'static str] {
        match self {
            Self::Severity => &["severities", "priority", "sev", "level"],
            Self::Rule => &["description", "message", "what", "text", "title", "summary", "name"],
            Self::Why => &["reason", "rationale"],
            Self::Pattern => &["code pattern", "ast pattern", "ast grep", "ast grep pattern"],
            Self::Language => &["lang"],
            Self::Paths => &["file", "glob", "file pattern", "path pattern", "file glob", "path glob"],
            Self::Check => &["check id"],
            Self::Kind | Self::Subject | Self::Regex | Self::Counts | Self::Score => &[],
        }
    }

    /// Whether `typed` is the column's name with one letter wrong, missing, extra or swapped.
    fn is_misspelt_as(self, typed: &str) -> bool {
        // A shorter name is one slip away from too many other words.
        const MIN_LETTERS: usize = 5;
        let name = match self {
            Self::Paths => "paths",
            other => other.name(),
        };
        name.len() >= MIN_LETTERS && strsim::osa_distance(typed, name) == 1
    }
}

/// A table's header. A column that it does not know, such as `Owner`, is for people to read.
pub(super) struct TableHeader {
    /// The name of each column, as plain words in lower case.
    names: Vec<String>,
    columns: Vec<Option<Column>>,
}

impl TableHeader {
    /// Works out what each column holds. `first_row` is that of the table's body, if it has one.
    pub fn new(cells: &[String], first_row: &[String]) -> Self {
        let names: Vec<String> = cells
            .iter()
            .map(|cell| plain_words(&cell.replace("(s)", "")))
            .collect();
        let mut header = Self {
            columns: vec![None; names.len()],
            names,
        };

        // The exact names come first.
        for &column in Column::VARIANTS {
            header.assign(column, |_, name| singular(name) == column.name());
        }
        // A column that starts with a kind holds the kinds, under any name.
        header.assign(Column::Kind, |index, _| {
            let first_cell = first_row.get(index);
            first_cell.is_some_and(|cell| RuleKind::parse(cell).is_some())
        });
        header.assign(Column::Regex, |_, name| names_regex(name));
        // Slips and synonyms fill what is left.
        for &column in Column::VARIANTS {
            header.assign(column, |_, name| column.is_misspelt_as(name));
            for &synonym in column.synonyms() {
                header.assign(column, |_, name| {
                    name == synonym || name.strip_suffix('s') == Some(synonym)
                });
            }
        }
        header
    }

    /// Puts `column` in the first free place whose index and name fit, unless it has a place.
    fn assign(&mut self, column: Column, fits: impl Fn(usize, &str) -> bool) {
        if self.has(column) {
            return;
        }
        for (index, name) in self.names.iter().enumerate() {
            if self.columns[index].is_none() && fits(index, name) {
                self.columns[index] = Some(column);
                return;
            }
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// Whether the table has this column, under any name.
    pub fn has(&self, column: Column) -> bool {
        self.columns.contains(&Some(column))
    }

    /// Whether the table has one of these columns.
    pub fn has_any(&self, columns: &[Column]) -> bool {
        columns.iter().any(|&column| self.has(column))
    }

    /// Whether a column has exactly this name, in the singular or the plural.
    pub fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| singular(own) == name)
    }

    /// Whether this is the header of a score table.
    pub fn is_of_scores(&self) -> bool {
        self.has(Column::Score) && self.names.iter().any(|name| name == "counts")
    }

    /// Whether its columns show the table to be one of rules, under any heading. `Pattern` alone
    /// does not, as a table of design patterns or of file names has one too.
    pub fn is_of_rules(&self, first_row: &[String]) -> bool {
        const SETTINGS: [Column; 5] = [
            Column::Severity,
            Column::Regex,
            Column::Pattern,
            Column::Paths,
            Column::Check,
        ];
        // A name such as `Regex engine` is not among these, and so is not enough by itself.
        const PLAIN_REGEX_NAMES: [&str; 5] = [
            "regex",
            "regexe",
            "regexp",
            "regular expression",
            "regex pattern",
        ];
        static CALL: Pattern = Pattern::new(r"\w\(|\\");
        static METAVARIABLE: Pattern = Pattern::new(r"\(.*\$[A-Z$]|\$[A-Z_]+\.");

        let has_kinds = RuleKind::parse(self.cell(first_row, Column::Kind)).is_some();
        if self.has_name("rule") && (self.has_name("kind") || has_kinds) {
            return true;
        }
        if has_kinds && self.has_any(&SETTINGS) {
            return true;
        }
        let has_rule_columns =
            self.has_name("rule") || self.has_any(&[Column::Kind, Column::Severity]);
        if self.has(Column::Regex) {
            return has_rule_columns || PLAIN_REGEX_NAMES.iter().any(|name| self.has_name(name));
        }
        let pattern = self.cell(first_row, Column::Pattern);
        let is_code = CALL.is_match(pattern) || (is_code_span(pattern) && !pattern.contains('*'));
        let is_described =
            has_rule_columns || (self.has(Column::Rule) && self.has(Column::Language));
        (is_code && is_described) || METAVARIABLE.is_match(pattern)
    }

    /// Whether the rows can only be Flag rows: they have a severity, and no column could say otherwise.
    pub fn implies_flag(&self) -> bool {
        let may_have_kinds =
            self.has(Column::Kind) || self.has_name("type") || self.has_name("action");
        self.has(Column::Severity) && !may_have_kinds
    }

    /// A row's cell in a column. It is empty if it is absent, or holds only a dash or the like.
    pub fn cell<'c>(&self, cells: &'c [String], column: Column) -> &'c str {
        let index = self.columns.iter().position(|own| *own == Some(column));
        match index.and_then(|index| cells.get(index)) {
            Some(cell) if !is_blank(cell) => cell,
            _ => "",
        }
    }

    /// Refuses a row that has something to search for in a column that is not searched with.
    pub fn check_unread_columns(&self, cells: &[String]) -> Result<(), RulesMistake> {
        let has_search = [Column::Regex, Column::Pattern]
            .iter()
            .any(|&column| !self.cell(cells, column).is_empty());
        for ((name, column), cell) in self.names.iter().zip(&self.columns).zip(cells) {
            if column.is_some() || is_blank(cell) {
                continue;
            }
            let is_second_search_column = names_regex(name) || name == "pattern";
            if is_second_search_column || (!has_search && looks_like_search(name, cell)) {
                let name = quoted(name);
                return Err(RulesMistake::new(
                    format!(
                        "the column {name} is not read, so the row would never search for its cell"
                    ),
                    "give the table one `Regex` column, or a `Pattern` and a `Language` column",
                ));
            }
        }
        Ok(())
    }
}

fn singular(name: &str) -> &str {
    name.trim_end_matches('s')
}

fn is_blank(cell: &str) -> bool {
    const NOTHING: WordList = WordList("- -- – — n/a");
    cell.is_empty() || NOTHING.has_any_case(cell)
}

/// Whether a column's name is `Regexp`, `Regex (per line)`, `Regular expression` or the like.
fn names_regex(name: &str) -> bool {
    const MAX_WORDS: usize = 4;
    let joined = name.replace(' ', "");
    name.split(' ').count() <= MAX_WORDS
        && (joined.contains("regex") || joined.contains("regularexp"))
}

/// Whether a cell in a column of this name seems meant to be searched for, and not as a sample.
fn looks_like_search(column_name: &str, cell: &str) -> bool {
    const SEARCHES: WordList = WordList(
        "match matches matcher expression expr re rx grep search detect detector detection query \
         find trigger",
    );
    const SAMPLES: WordList = WordList(
        "example examples sample bad good wrong right before after instead fix use prefer note notes",
    );
    static SEARCH_SYNTAX: Pattern = Pattern::new(r"\\[bdsw.(]|\.[*+]|\(\$[A-Z$]");
    let name_has = |list: WordList| column_name.split(' ').any(|word| list.has_any_case(word));
    let is_code = is_code_span(cell) || !cell.contains(' ');
    is_code && !name_has(SAMPLES) && (name_has(SEARCHES) || SEARCH_SYNTAX.is_match(cell))
}
