//! Reads one rules file. Prose is never an error; a malformed row always is.

use std::collections::HashMap;

use super::markdown::{Shape, cells, shapes, words};
use super::row::{Fault, Fields, Kind};
use super::{Condition, Priority, Rule, ScoreRow, ScoreTable};
use crate::change::{Text, file_name};
use crate::error::{Error, Result};
use crate::util::{is_listed, shortened};

const MOST_SCORE_ROWS: usize = 30;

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
        let lines: Vec<&str> = text.lines().flat_map(|(_, line)| line.split('\r')).collect();
        let file = Self { path: path.to_owned(), ..Self::default() };
        let (shapes, sections) = (shapes(&lines), Vec::new());
        let mut reader =
            Reader { file, lines, shapes, at: 0, sections, table: None, last_score: 0, is_check };
        let at_line =
            |line, (cause, help): Fault| Error::new(format!("{path}:{line}: {cause}"), help);
        while reader.at < reader.lines.len() {
            reader.read().map_err(|fault| at_line(reader.at + 1, fault))?;
            reader.at += 1;
        }
        let Reader { mut file, last_score, .. } = reader;
        if let Some(counts) = file.score_table.as_ref().and_then(ScoreTable::gap) {
            let cause = format!("no row of the score table matches {counts}");
            return Err(at_line(last_score, (cause, "end the table with an `Otherwise` row")));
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
            let count = seen.entry(rule.id.clone()).and_modify(|it| *it += 1).or_insert(1);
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
    table: Option<Table>,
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

/// A table's column names, as words.
struct Table(Vec<String>);

impl Reader<'_> {
    fn read(&mut self) -> std::result::Result<(), Fault> {
        let shape = self.shapes[self.at];
        if shape == Shape::Piped && self.piped()? {
            return Ok(());
        }
        match shape {
            Shape::Ruler if self.table.is_some() => return Ok(()),
            Shape::Blank => {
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
        let mut header = Table(cells.iter().map(|cell| words(cell)).collect());
        let follows_blank = self.at == 0 || self.shapes[self.at - 1] == Shape::Blank;
        let is_underlined = self.shapes.get(self.at + 1) == Some(&Shape::Ruler);
        let names_kind = header.0.iter().any(|cell| Kind::parse(cell).is_some());
        if is_underlined {
            header.find_kinds(self.lines.get(self.at + 2).unwrap_or(&""));
        }
        let is_first = follows_blank || self.table.is_none();
        let is_rule_header = header.has("rule")
            && (header.has("kind") || is_first && is_underlined && self.section().kind.is_some());
        if !names_kind && (is_rule_header || header.is_scores()) {
            self.table = Some(header);
            return Ok(true);
        }
        let starts_other = follows_blank && is_underlined && !names_kind;
        let is_prose = !line.trim_start().starts_with('|') && !names_kind && follows_blank;
        let Some(table) = self.table.take().filter(|_| !starts_other && !is_prose) else {
            return Ok(false);
        };
        if cells.iter().skip(table.0.len()).any(|cell| !cell.is_empty()) {
            return Err(("the row has more cells than its header".into(), "write `\\|` for a `|`"));
        }
        if table.is_scores() {
            self.score_row(table.cell(&cells, "counts"), table.cell(&cells, "score"))?;
        } else {
            self.rule_row(&table, &cells)?;
        }
        self.table = Some(table);
        Ok(true)
    }

    fn rule_row(&mut self, table: &Table, cells: &[String]) -> std::result::Result<(), Fault> {
        let (cell, section) = (|name| table.cell(cells, name), self.section());
        let kind = if cell("kind").is_empty() { section.kind } else { Kind::parse(cell("kind")) };
        let kind = kind.ok_or_else(|| {
            let cause = format!("unknown kind `{}`", shortened(cell("kind"), 60));
            (cause, "write `Flag` or `Leave-alone`")
        })?;
        let fields = Fields {
            severity: match cell("severity") {
                "" => section.priority.map_or("", Priority::name),
                own => own,
            },
            text: cell("rule"),
            why: cell("why"),
            subject: cell("subject"),
            paths: cell("paths"),
            pattern: cell("pattern"),
            language: cell("language"),
            regex: cell("regex"),
            check: cell("check"),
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
            return Err((format!("cannot read the counts `{}`", shortened(&counts, 60)), help));
        }
        let number = score.trim_end_matches("/5").trim().parse().ok().filter(|it| *it <= 5);
        let score = number.ok_or_else(|| {
            (format!("cannot read the score `{}`", shortened(&score, 60)), "write 0 to 5")
        })?;
        let path = Some(self.file.path.clone());
        let table = self.file.score_table.get_or_insert(ScoreTable { path, rows: Vec::new() });
        if table.rows.len() == MOST_SCORE_ROWS {
            return Err((format!("the score table has over {MOST_SCORE_ROWS} rows"), "merge some"));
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
        let severity = priority.or(self.section().priority).map_or("", Priority::name);
        match text.is_empty() {
            true => Ok(()),
            false => self.add(kind, &Fields { severity, text, ..Fields::default() }, start),
        }
    }

    fn add(&mut self, kind: Kind, fields: &Fields, at: usize) -> std::result::Result<(), Fault> {
        let place = format!("{}:{}", self.file.path, at + 1);
        self.file.rules.push(Rule::new(kind, fields, place, self.is_check)?);
        Ok(())
    }
}

impl Section {
    fn below(self, level: usize, title: &str) -> Self {
        const LEAVE: [&str; 5] =
            ["leave alone", "not flag", "not to flag", "n t flag", "never flag"];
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
        Self { level, kind, priority, defines_severities }
    }
}

impl Table {
    fn has(&self, name: &str) -> bool {
        self.column(name).is_some()
    }

    /// A column that starts with a kind is that of the kinds, under any name.
    fn find_kinds(&mut self, first_row: &str) {
        if self.has("rule") && !self.has("kind") {
            let mut columns = self.0.iter_mut().zip(cells(first_row));
            if let Some((name, _)) = columns.find(|(_, cell)| Kind::parse(cell).is_some()) {
                *name = "kind".into();
            }
        }
    }

    fn is_scores(&self) -> bool {
        self.has("counts") && self.has("score") && self.0.iter().any(|it| it == "counts")
    }

    /// Singular or plural.
    fn column(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|it| it.trim_end_matches('s') == name.trim_end_matches('s'))
    }

    /// Empty also for a dash or the like.
    fn cell<'c>(&self, cells: &'c [String], name: &str) -> &'c str {
        // A slip in a header would silently turn a row's regex or its paths off.
        let is_near = |it: &String| name.len() > 4 && strsim::osa_distance(it, name) == 1;
        let column = self.column(name).or_else(|| self.0.iter().position(is_near));
        let cell = column.and_then(|at| cells.get(at)).map_or("", String::as_str);
        if is_listed("- -- – — n/a", cell) { "" } else { cell }
    }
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
    (bold.find_map(|span| words(span).split(' ').find_map(priority_of)), text)
}
