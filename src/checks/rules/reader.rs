//! Goes through the lines of a rules file, and sorts each into a rule, a score row or guidance.

use super::header::{Column, TableHeader};
use super::markdown::{LineForm, cells, first_row_below, opens_with_bar};
use super::mistake::{RulesMistake, quoted};
use super::row::{Rule, RuleCells, RuleKind};
use super::score::{Condition, MAX_SCORE, Priority, ScoreRow, ScoreTable};
use super::section::{RulesSection, split_priority};
use crate::code::error::Error;
use crate::code::markdown::is_code_span;
use crate::code::text::file_name;

const MAX_SCORE_ROWS: usize = 30;

/// What the lines of a rules file hold.
#[derive(Default)]
pub(super) struct RulesContent {
    pub rules: Vec<Rule>,
    pub severities: String,
    pub score_table: Option<ScoreTable>,
    /// The line of the score table's last row.
    pub last_score_line: usize,
    pub guidance: String,
}

/// A position in a rules file, with the headings and the table that it is under.
pub(super) struct RulesReader<'a> {
    path: &'a str,
    lines: &'a [&'a str],
    forms: &'a [LineForm<'a>],
    is_check: &'a dyn Fn(&str) -> bool,
    /// The index of the current line.
    index: usize,
    /// The headings above the line, outermost first.
    sections: Vec<RulesSection>,
    /// The table that the line may belong to. Blank lines do not end it, since rows get pasted.
    table: Option<TableHeader>,
    /// Whether the line may belong to a table that is only guidance.
    is_in_other_table: bool,
    content: RulesContent,
}

/// A line with a `|`, and the signs that tell a header, a row and prose apart.
struct PipedLine {
    cells: Vec<String>,
    opens_with_bar: bool,
    /// Whether a blank line, a comment or nothing is above it.
    follows_blank: bool,
    /// Whether a ruler is below it.
    is_underlined: bool,
    /// Whether one of its cells is `Flag` or `Leave-alone`.
    names_kind: bool,
}

impl<'a> RulesReader<'a> {
    /// Starts at the first line. `forms` tells what each line is.
    pub fn new(
        path: &'a str,
        lines: &'a [&'a str],
        forms: &'a [LineForm<'a>],
        is_check: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        Self {
            path,
            lines,
            forms,
            is_check,
            index: 0,
            sections: Vec::new(),
            table: None,
            is_in_other_table: false,
            content: RulesContent::default(),
        }
    }

    /// Reads to the end of the file, or to its first mistake.
    pub fn read(mut self) -> Result<RulesContent, Error> {
        while self.index < self.lines.len() {
            self.read_line()
                .map_err(|mistake| mistake.at(self.path, self.index + 1))?;
            self.index += 1;
        }
        Ok(self.content)
    }

    fn read_line(&mut self) -> Result<(), RulesMistake> {
        let form = self.forms[self.index];
        self.is_in_other_table &= matches!(form, LineForm::Piped | LineForm::Ruler);

        // These lines leave a table open.
        if form == LineForm::Piped && self.read_table_line()? {
            return Ok(());
        }
        if form == LineForm::Ruler && self.table.is_some() {
            return Ok(());
        }
        if matches!(form, LineForm::Blank | LineForm::Comment) {
            self.keep_as_prose("");
            return Ok(());
        }

        self.table = None;
        if let LineForm::Bullet { indent, text } = form
            && let Some(kind) = self.section().kind
        {
            return self.read_bullet(kind, indent, text);
        }
        if let LineForm::Heading { level, title } = form {
            self.sections.retain(|section| section.level < level);
            self.sections.push(self.section().subsection(level, title));
        }
        self.keep_as_prose(self.lines[self.index]);
        Ok(())
    }

    fn section(&self) -> RulesSection {
        self.sections.last().copied().unwrap_or_default()
    }

    fn is_root_file(&self) -> bool {
        file_name(self.path) == self.path
    }

    /// Adds a line to the guidance, or to the text on severities. Blank lines in a row become one.
    fn keep_as_prose(&mut self, line: &str) {
        let section = self.section();
        let is_on_severities = section.defines_severities && section.kind.is_none();
        let prose = if !is_on_severities {
            &mut self.content.guidance
        } else if self.is_root_file() {
            &mut self.content.severities
        } else {
            return;
        };
        let needs_no_blank = prose.is_empty() || prose.ends_with("\n\n");
        if line.is_empty() && needs_no_blank {
            return;
        }
        prose.push_str(line.trim_end());
        prose.push('\n');
    }

    /// Reads a line with a `|`. Returns whether it belongs to a table of rules or of scores.
    fn read_table_line(&mut self) -> Result<bool, RulesMistake> {
        let line = self.piped_line();
        if let Some(header) = self.as_header(&line) {
            self.table = Some(header);
            return Ok(true);
        }
        if let Some(table) = self.table.take()
            && !line.ends_table()
        {
            self.read_row(&table, &line.cells)?;
            self.table = Some(table);
            return Ok(true);
        }
        self.is_in_other_table |= line.is_underlined;
        if !self.is_in_other_table && line.looks_like_rule() {
            return Err(RulesMistake::new(
                "the row is in no table of rules",
                "put it under a header such as `| Kind | Rule | Regex |`, with no text between",
            ));
        }
        Ok(false)
    }

    fn piped_line(&self) -> PipedLine {
        let line = self.lines[self.index];
        let cells = cells(line);
        let above = self.forms[..self.index].last();
        PipedLine {
            opens_with_bar: opens_with_bar(line),
            follows_blank: matches!(above, None | Some(LineForm::Blank | LineForm::Comment)),
            is_underlined: self.forms.get(self.index + 1) == Some(&LineForm::Ruler),
            names_kind: cells.iter().any(|cell| RuleKind::parse(cell).is_some()),
            cells,
        }
    }

    /// Reads the line as the header of a table of rules or of scores, if it is one.
    fn as_header(&self, line: &PipedLine) -> Option<TableHeader> {
        let first_row = cells(first_row_below(self.lines, self.index));
        let is_in_table = self.table.is_some();

        // Only a line that is placed as a header is judged by more than the exact names.
        let starts_underlined_table = line.is_underlined && (line.follows_blank || !is_in_table);
        let starts_bare_table =
            line.opens_with_bar && !line.names_kind && !is_in_table && !self.is_in_other_table;
        let is_placed = starts_underlined_table || starts_bare_table;
        let header = TableHeader::new(&line.cells, if is_placed { &first_row } else { &[] });

        let has_exact_names =
            header.is_of_scores() || (header.has_name("kind") && header.has_name("rule"));
        if has_exact_names && !line.names_kind {
            return Some(header);
        }
        let is_pasted_row = line.names_kind && is_in_table;
        if !is_placed || is_pasted_row {
            return None;
        }
        let heading_gives_kind =
            line.is_underlined && self.section().kind.is_some() && header.has_name("rule");
        if heading_gives_kind || header.is_of_rules(&first_row) {
            return Some(header);
        }
        None
    }

    fn read_row(&mut self, table: &TableHeader, cells: &[String]) -> Result<(), RulesMistake> {
        let mut surplus = cells.iter().skip(table.width());
        if surplus.any(|cell| !cell.is_empty()) {
            return Err(RulesMistake::new(
                "the row has more cells than its header",
                "write `\\|` for a `|`",
            ));
        }
        if table.is_of_scores() {
            self.read_score_row(table, cells)
        } else if cells.iter().all(String::is_empty) {
            Ok(())
        } else {
            self.read_rule_row(table, cells)
        }
    }

    fn read_rule_row(&mut self, table: &TableHeader, cells: &[String]) -> Result<(), RulesMistake> {
        table.check_unread_columns(cells)?;
        let cell = |column| table.cell(cells, column);
        let kind = self.kind_of_row(table, cell(Column::Kind))?;
        let severity = match cell(Column::Severity) {
            "" => self.section().priority.map_or("", Priority::name),
            own => own,
        };
        let rule_cells = RuleCells {
            severity,
            text: cell(Column::Rule),
            why: cell(Column::Why),
            subject: cell(Column::Subject),
            paths: unless_all(cell(Column::Paths)),
            pattern: cell(Column::Pattern),
            language: unless_all(cell(Column::Language)),
            regex: cell(Column::Regex),
            check: cell(Column::Check),
        };
        self.add_rule(kind, &rule_cells, self.index)
    }

    /// Takes a row's kind from its own cell, or else from its heading, or else from its table.
    fn kind_of_row(&self, table: &TableHeader, cell: &str) -> Result<RuleKind, RulesMistake> {
        if !cell.is_empty() {
            let help = "write `Flag` or `Leave-alone`";
            return RuleKind::parse(cell).ok_or_else(|| RulesMistake::unknown("kind", cell, help));
        }
        match self.section().kind {
            Some(kind) => Ok(kind),
            None if table.implies_flag() => Ok(RuleKind::Flag),
            None => Err(RulesMistake::new(
                "the row has no kind",
                "give it a `Kind` column that says `Flag` or `Leave-alone`; a table that is no rule \
                 needs another name for its `Regex` or `Pattern` column",
            )),
        }
    }

    fn read_score_row(
        &mut self,
        table: &TableHeader,
        cells: &[String],
    ) -> Result<(), RulesMistake> {
        if !self.is_root_file() {
            return Ok(());
        }
        let unmarked = |column| table.cell(cells, column).replace(['*', '`', '_'], "");
        let row = score_row(&unmarked(Column::Counts), &unmarked(Column::Score))?;
        let scores = self.content.score_table.get_or_insert_with(|| ScoreTable {
            path: Some(self.path.to_owned()),
            rows: Vec::new(),
        });
        if scores.rows.len() == MAX_SCORE_ROWS {
            let cause = format!("the score table has over {MAX_SCORE_ROWS} rows");
            return Err(RulesMistake::new(cause, "merge some"));
        }
        scores.rows.push(row);
        self.content.last_score_line = self.index + 1;
        Ok(())
    }

    /// Reads a bullet as a rule, together with the lines and the nested bullets that continue it.
    fn read_bullet(
        &mut self,
        kind: RuleKind,
        indent: usize,
        first_line: &str,
    ) -> Result<(), RulesMistake> {
        let start = self.index;
        let mut bullet = first_line.to_owned();
        while self.next_line_continues_bullet(indent) {
            self.index += 1;
            bullet.push(' ');
            bullet.push_str(self.lines[self.index].trim());
        }
        let (own_priority, text) = split_priority(&bullet);
        if text.is_empty() {
            return Ok(());
        }
        let priority = own_priority.or(self.section().priority);
        let cells = RuleCells {
            severity: priority.map_or("", Priority::name),
            text,
            ..RuleCells::default()
        };
        self.add_rule(kind, &cells, start)
    }

    fn next_line_continues_bullet(&self, bullet_indent: usize) -> bool {
        let next = self.index + 1;
        match self.forms.get(next) {
            Some(LineForm::Text) => true,
            Some(LineForm::Piped) => !opens_with_bar(self.lines[next]),
            Some(LineForm::Bullet { indent, .. }) => *indent > bullet_indent + 1,
            _ => false,
        }
    }

    fn add_rule(
        &mut self,
        kind: RuleKind,
        cells: &RuleCells,
        index: usize,
    ) -> Result<(), RulesMistake> {
        let place = format!("{}:{}", self.path, index + 1);
        let rule = Rule::new(kind, cells, place, self.is_check)?;
        self.content.rules.push(rule);
        Ok(())
    }
}

impl PipedLine {
    /// Whether the line is prose, or the header of some other table, and so no row of the one above.
    fn ends_table(&self) -> bool {
        self.follows_blank && !self.names_kind && (self.is_underlined || !self.opens_with_bar)
    }

    /// Whether the line is written as a row that names a kind, and holds a severity or code too.
    fn looks_like_rule(&self) -> bool {
        let is_telling = |cell: &String| Priority::parse(cell).is_some() || is_code_span(cell);
        self.names_kind
            && self.opens_with_bar
            && self.cells.len() > 2
            && self.cells.iter().any(is_telling)
    }
}

fn score_row(counts: &str, score: &str) -> Result<ScoreRow, RulesMistake> {
    if Condition::parse(counts).is_none() {
        return Err(RulesMistake::new(
            format!("cannot read the counts {}", quoted(counts)),
            "write a phrase such as `Any P0`, `Three or more P1` or `Otherwise`",
        ));
    }
    let Ok(number @ 0..=MAX_SCORE) = score.trim_end_matches("/5").trim().parse() else {
        let cause = format!("cannot read the score {}", quoted(score));
        return Err(RulesMistake::new(cause, "write 0 to 5"));
    };
    Ok(ScoreRow {
        counts: counts.split_whitespace().collect::<Vec<_>>().join(" "),
        score: number,
    })
}

/// Empties a cell that says "all" or the like, which as a glob would match no file.
fn unless_all(cell: &str) -> &str {
    let is_all = ["all", "any", "all files", "everywhere"]
        .iter()
        .any(|phrase| cell.eq_ignore_ascii_case(phrase));
    if is_all { "" } else { cell }
}
