//! Reads one rules file. Prose is never an error; a row that cannot fire always is.

use std::collections::HashMap;

use super::header::{Column, Header};
use super::markdown::{Shape, cells, is_code_span, shapes, words};
use super::row::{Fault, Fields, Kind, Rule};
use super::score::{Condition, Priority, ScoreRow, ScoreTable};
use super::stray;
use crate::code::error::{Error, Result};
use crate::code::text::{Text, file_name, is_listed, shortened};

const MAX_SCORE_ROWS: usize = 30;

#[derive(Debug, Default)]
pub struct RulesFile {
    pub path: String,
    pub rules: Vec<Rule>,
    /// What P0 to P2 mean here. Only the root's count.
    pub severities: String,
    /// Only the root's counts.
    pub score_table: Option<ScoreTable>,
    /// All its other text.
    pub guidance: String,
}

impl RulesFile {
    /// `is_check` knows the ids of the built-in checks.
    pub fn parse(path: &str, text: &Text, is_check: &dyn Fn(&str) -> bool) -> Result<Self> {
        let lines: Vec<&str> = text
            .lines()
            .flat_map(|(_, line)| line.split('\r'))
            .collect();
        let file = Self {
            path: path.to_owned(),
            ..Self::default()
        };
        let mut reader = Reader {
            file,
            shapes: shapes(&lines),
            lines,
            at: 0,
            sections: Vec::new(),
            table: None,
            is_in_other_table: false,
            last_score: 0,
            is_check,
        };
        let at_line =
            |line, (cause, help): Fault| Error::usage(format!("{path}:{line}: {cause}"), help);
        if let Err(why) = text.clone().legible() {
            return Err(Error::usage(format!("{path}: {why}"), "save it as UTF-8"));
        }
        while reader.at < reader.lines.len() {
            reader
                .read()
                .map_err(|fault| at_line(reader.at + 1, fault))?;
            reader.at += 1;
        }
        let Reader {
            mut file,
            lines,
            shapes,
            last_score,
            ..
        } = reader;
        if let Some((index, fault)) = stray::find(&lines, &shapes, !file.rules.is_empty()) {
            return Err(at_line(index + 1, fault));
        }
        if let Some(counts) = file.score_table.as_ref().and_then(ScoreTable::gap) {
            let cause = format!("no row of the score table matches {counts}");
            return Err(at_line(
                last_score,
                (cause, "end the table with an `Otherwise` row"),
            ));
        }
        file.number_namesakes();
        Ok(file)
    }

    /// With its closing `/`; empty for the root.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.len() - file_name(&self.path).len()]
    }

    fn number_namesakes(&mut self) {
        let mut seen: HashMap<String, usize> = HashMap::new();
        for rule in &mut self.rules {
            let count = seen
                .entry(rule.id.clone())
                .and_modify(|it| *it += 1)
                .or_insert(1);
            if *count > 1 {
                rule.id = format!("{}.{count}", rule.id);
            }
        }
    }
}

struct Reader<'a> {
    file: RulesFile,
    lines: Vec<&'a str>,
    shapes: Vec<Shape<'a>>,
    at: usize,
    /// The headings above the line, outermost first.
    sections: Vec<Section>,
    /// The table that the line may belong to. Blank lines do not end it, since rows get pasted.
    table: Option<Header>,
    /// Whether the line may belong to a table that is only guidance.
    is_in_other_table: bool,
    /// The line of the last score row.
    last_score: usize,
    is_check: &'a dyn Fn(&str) -> bool,
}

/// What a heading, and those above it, say of the text below.
#[derive(Debug, Clone, Copy, Default)]
struct Section {
    level: usize,
    kind: Option<Kind>,
    priority: Option<Priority>,
    defines_severities: bool,
}

impl Reader<'_> {
    fn read(&mut self) -> std::result::Result<(), Fault> {
        let shape = self.shapes[self.at];
        self.is_in_other_table &= matches!(shape, Shape::Piped | Shape::Ruler);
        if shape == Shape::Piped && self.piped()? {
            return Ok(());
        }
        match shape {
            Shape::Ruler if self.table.is_some() => return Ok(()),
            Shape::Blank | Shape::Comment => {
                self.keep("");
                return Ok(());
            }
            _ => self.table = None,
        }
        match (shape, self.section().kind) {
            (Shape::Bullet { indent, text }, Some(kind)) => return self.bullet(kind, indent, text),
            (Shape::Heading { level, title }, _) => {
                self.sections.retain(|section| section.level < level);
                self.sections.push(self.section().below(level, title));
            }
            _ => {}
        }
        self.keep(self.lines[self.at]);
        Ok(())
    }

    fn section(&self) -> Section {
        self.sections.last().copied().unwrap_or_default()
    }

    fn keep(&mut self, line: &str) {
        let section = self.section();
        let kept = match section.defines_severities && section.kind.is_none() {
            true if !self.file.folder().is_empty() => return,
            true => &mut self.file.severities,
            false => &mut self.file.guidance,
        };
        if !line.is_empty() || !(kept.is_empty() || kept.ends_with("\n\n")) {
            kept.extend([line.trim_end(), "\n"]);
        }
    }

    /// Whether the line is the header or a row of one of our tables.
    fn piped(&mut self) -> std::result::Result<bool, Fault> {
        let line = self.lines[self.at];
        let cells = cells(line);
        let follows_blank =
            self.at == 0 || matches!(self.shapes[self.at - 1], Shape::Blank | Shape::Comment);
        let is_underlined = self.shapes.get(self.at + 1) == Some(&Shape::Ruler);
        let names_kind = cells.iter().any(|cell| Kind::parse(cell).is_some());
        if let Some(header) = self.header(&cells, follows_blank, is_underlined) {
            self.table = Some(header);
            return Ok(true);
        }
        let starts_other = follows_blank && is_underlined && !names_kind;
        let is_prose = !line.trim_start().starts_with('|') && !names_kind && follows_blank;
        let Some(table) = self.table.take().filter(|_| !starts_other && !is_prose) else {
            self.is_in_other_table |= is_underlined;
            if names_kind && !self.is_in_other_table && is_filled_row(line, &cells) {
                let help =
                    "put it under a header such as `| Kind | Rule | Regex |`, with no text between";
                return Err(("the row is in no table of rules".into(), help));
            }
            return Ok(false);
        };
        if cells
            .iter()
            .skip(table.width())
            .any(|cell| !cell.is_empty())
        {
            return Err((
                "the row has more cells than its header".into(),
                "write `\\|` for a `|`",
            ));
        }
        if table.is_of_scores() {
            self.score_row(
                table.cell(&cells, Column::Counts),
                table.cell(&cells, Column::Score),
            )?;
        } else if cells.iter().any(|cell| !cell.is_empty()) {
            self.rule_row(&table, &cells)?;
        }
        self.table = Some(table);
        Ok(true)
    }

    /// The header of one of our tables, if that is what these cells of the line are.
    fn header(&self, names: &[String], follows_blank: bool, is_underlined: bool) -> Option<Header> {
        let mut below = self.lines[self.at + 1..].iter().take(4);
        let first_row = below
            .find(|line| line.contains(char::is_alphanumeric))
            .map(|it| cells(it));
        let first_row = first_row.unwrap_or_default();
        let names_kind = names.iter().any(|cell| Kind::parse(cell).is_some());
        let is_first = follows_blank || self.table.is_none();
        let is_barred = self.lines[self.at].trim_start().starts_with('|');

        // Only a line that is placed as a header is judged by more than the exact names.
        let is_placed = (is_first && is_underlined)
            || (self.table.is_none() && is_barred && !names_kind && !self.is_in_other_table);
        let header = Header::new(names, if is_placed { &first_row } else { &[] });
        let is_exact = header.is_of_scores() || (header.names("kind") && header.names("rule"));
        let has_kind_above = is_underlined && self.section().kind.is_some() && header.names("rule");
        let is_pasted_row = names_kind && self.table.is_some();
        let is_ours = (is_exact && !names_kind)
            || (is_placed && !is_pasted_row && (has_kind_above || header.is_of_rules(&first_row)));
        if is_ours { Some(header) } else { None }
    }

    fn rule_row(&mut self, table: &Header, cells: &[String]) -> std::result::Result<(), Fault> {
        table.check_unread(cells)?;
        let cell = |column| table.cell(cells, column);
        let section = self.section();
        let kind = match (cell(Column::Kind), section.kind) {
            ("", Some(kind)) => kind,
            ("", None) if table.implies_flag() => Kind::Flag,
            ("", None) => {
                let help = "give it a `Kind` column that says `Flag` or `Leave-alone`; a table that is no rule needs another name for its `Regex` or `Pattern` column";
                return Err(("the row has no kind".into(), help));
            }
            (word, _) => Kind::parse(word).ok_or_else(|| {
                (
                    format!("unknown kind `{}`", shortened(word, 60)),
                    "write `Flag` or `Leave-alone`",
                )
            })?,
        };
        let fields = Fields {
            severity: match cell(Column::Severity) {
                "" => section.priority.map_or("", Priority::name),
                own => own,
            },
            text: cell(Column::Rule),
            why: cell(Column::Why),
            subject: cell(Column::Subject),
            paths: unless_all(cell(Column::Paths)),
            pattern: cell(Column::Pattern),
            language: unless_all(cell(Column::Language)),
            regex: cell(Column::Regex),
            check: cell(Column::Check),
        };
        self.add(kind, &fields, self.at)
    }

    fn score_row(&mut self, counts: &str, score: &str) -> std::result::Result<(), Fault> {
        if !self.file.folder().is_empty() {
            return Ok(());
        }
        let [counts, score] = [counts, score].map(|cell| cell.replace(['*', '`', '_'], ""));
        if Condition::parse(&counts).is_none() {
            let help = "write a phrase such as `Any P0`, `Three or more P1` or `Otherwise`";
            return Err((
                format!("cannot read the counts `{}`", shortened(&counts, 60)),
                help,
            ));
        }
        let number = score
            .trim_end_matches("/5")
            .trim()
            .parse()
            .ok()
            .filter(|it| *it <= 5);
        let score = number.ok_or_else(|| {
            (
                format!("cannot read the score `{}`", shortened(&score, 60)),
                "write 0 to 5",
            )
        })?;
        let path = Some(self.file.path.clone());
        let table = self.file.score_table.get_or_insert(ScoreTable {
            path,
            rows: Vec::new(),
        });
        if table.rows.len() == MAX_SCORE_ROWS {
            return Err((
                format!("the score table has over {MAX_SCORE_ROWS} rows"),
                "merge some",
            ));
        }
        let counts = counts.split_whitespace().collect::<Vec<_>>().join(" ");
        table.rows.push(ScoreRow { counts, score });
        self.last_score = self.at + 1;
        Ok(())
    }

    /// A bullet, with the lines and bullets that continue it.
    fn bullet(&mut self, kind: Kind, indent: usize, first: &str) -> std::result::Result<(), Fault> {
        let (start, mut text) = (self.at, first.to_owned());
        while let Some(next) = self.shapes.get(self.at + 1) {
            match *next {
                Shape::Text => {}
                Shape::Piped if !self.lines[self.at + 1].trim_start().starts_with('|') => {}
                Shape::Bullet { indent: deeper, .. } if deeper > indent + 1 => {}
                _ => break,
            }
            self.at += 1;
            text.extend([" ", self.lines[self.at].trim()]);
        }
        let (priority, text) = without_priority(&text);
        let severity = priority
            .or(self.section().priority)
            .map_or("", Priority::name);
        match text.is_empty() {
            true => Ok(()),
            false => self.add(
                kind,
                &Fields {
                    severity,
                    text,
                    ..Fields::default()
                },
                start,
            ),
        }
    }

    fn add(&mut self, kind: Kind, fields: &Fields, at: usize) -> std::result::Result<(), Fault> {
        let place = format!("{}:{}", self.file.path, at + 1);
        self.file
            .rules
            .push(Rule::new(kind, fields, place, self.is_check)?);
        Ok(())
    }
}

impl Section {
    fn below(self, level: usize, title: &str) -> Self {
        const LEAVE: [&str; 5] = [
            "leave alone",
            "not flag",
            "not to flag",
            "n t flag",
            "never flag",
        ];
        const BEFORE_FLAG: &str = "always must please things what to p0 p1 p2";
        let title = words(title);
        let mut rest = title.split(' ');
        let first = rest.find(|it| !is_listed(BEFORE_FLAG, it) && it.parse::<u32>().is_err());
        let flags = matches!(first, Some("flag" | "flags"));
        let kind = match (flags, LEAVE.iter().any(|phrase| title.contains(phrase))) {
            // A heading over both kinds says nothing of either.
            (true, true) => None,
            (true, false) => Some(Kind::Flag),
            (false, true) => Some(Kind::LeaveAlone),
            (false, false) => self.kind,
        };
        let priority = title.split(' ').find_map(priority_of).or(self.priority);
        let defines_severities = self.defines_severities || title.starts_with("severit");
        Self {
            level,
            kind,
            priority,
            defines_severities,
        }
    }
}

/// Empty for a word such as "all", which as a glob would match no file.
fn unless_all(cell: &str) -> &str {
    let is_all = ["all", "any", "all files", "everywhere"]
        .iter()
        .any(|it| cell.eq_ignore_ascii_case(it));
    if is_all { "" } else { cell }
}

/// Whether a line that names a kind is written as a row, and holds a severity or code too.
fn is_filled_row(line: &str, cells: &[String]) -> bool {
    let is_telling = |cell: &String| Priority::parse(cell).is_some() || is_code_span(cell);
    line.trim_start().starts_with('|') && cells.len() > 2 && cells.iter().any(is_telling)
}

/// In prose, `P3` and beyond are the mildest there is.
fn priority_of(word: &str) -> Option<Priority> {
    Priority::parse(word).or(is_listed("p3 p4", word).then_some(Priority::P2))
}

/// The priority that a bullet has in bold or opens with, and its text without such an opening.
fn without_priority(text: &str) -> (Option<Priority>, &str) {
    let is_decoration = |it: char| "*_[]():.-–—".contains(it) || it.is_whitespace();
    let opened = text.trim_start_matches(['*', '_', '[', '(']);
    let opening = opened.split_at_checked(2).filter(|(_, rest)| {
        !rest.starts_with(char::is_alphanumeric) && (opened != text || !rest.starts_with(' '))
    });
    if let Some((word, rest)) = opening
        && let Some(priority) = priority_of(word)
    {
        return (Some(priority), rest.trim_start_matches(is_decoration));
    }
    let mut bold = text.split("**").skip(1).step_by(2);
    (
        bold.find_map(|span| words(span).split(' ').find_map(priority_of)),
        text,
    )
}
