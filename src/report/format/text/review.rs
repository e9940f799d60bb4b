//! The terminal report: the verdict, then each finding as a compiler would show it.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use crate::code::change::Side;
use crate::code::text::{counted, printable, some_of, visible};
use crate::record::{AcceptedFinding, Contract, MergeClass, Review, Status, Verdict};
use crate::report::contract::staff;
use crate::report::{sentences, summary};

pub(super) const WIDTH: usize = 100;
/// The rest get a line each, so that they do not push what blocks off the screen.
const NITS_IN_FULL: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Colour {
    Never,
    Always,
}

impl Colour {
    pub fn paint(self, style: Style, text: &str) -> String {
        if self == Self::Always {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }

    pub fn renderer(self) -> Renderer {
        if self == Self::Always {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
    }
}

pub fn render(review: &Review, colour: Colour) -> String {
    let (mut blocks, mut nits, mut brief) = (vec![heading(review, colour)], 0, Vec::new());
    for accepted in &review.findings {
        let is_nit = MergeClass::from(accepted.finding.severity) == MergeClass::Nit;
        nits += usize::from(is_nit);
        if is_nit && nits > NITS_IN_FULL && review.contract == Contract::Pr {
            brief.push(accepted);
        } else {
            blocks.push(diagnostic(accepted, review.contract, colour));
        }
    }
    blocks.extend((!brief.is_empty()).then(|| in_brief(&brief, colour)));
    blocks.push(footer(review, colour));
    blocks.join("\n\n") + "\n"
}

fn in_brief(nits: &[&AcceptedFinding], colour: Colour) -> String {
    let count = counted(nits.len(), "more nit");
    let heading = colour.paint(Style::new().bold(), &count) + ", in full with `--format markdown`:";
    let line = |nit: &&AcceptedFinding| {
        let (place, title) = (
            nit.finding.location.to_string(),
            printable(&nit.finding.title),
        );
        format!("\n  [{}] {}: {title}", visible(&nit.id), visible(&place))
    };
    heading + &String::from_iter(nits.iter().map(line))
}

fn heading(review: &Review, colour: Colour) -> String {
    let scoring = review
        .rules_score()
        .filter(|_| review.contract == Contract::Rules);
    let [verdict, counts] = summary::headline(review);
    let hue = match (review.verdict, review.status) {
        (_, Status::Empty) => return colour.paint(Style::new().bold(), &verdict),
        _ if let Some(scoring) = &scoring => match scoring.row.score {
            ..=2 => AnsiColor::Red,
            5.. if review.status != Status::Incomplete => AnsiColor::Green,
            _ => AnsiColor::Yellow,
        },
        (Some(Verdict::Blocked | Verdict::Block | Verdict::BlockSecurity), _) => AnsiColor::Red,
        (_, Status::Incomplete) => AnsiColor::Yellow,
        (Some(Verdict::ShipIt | Verdict::Approve | Verdict::ApproveSecurity), _) => {
            AnsiColor::Green
        }
        _ => AnsiColor::Yellow,
    };
    let mut heading = format!(
        "{}\n{counts}",
        colour.paint(hue.on_default().bold(), &verdict)
    );
    if let Some(status) = sentences::status_line(review) {
        heading += &format!(
            "\n{}",
            colour.paint(AnsiColor::Yellow.on_default(), &printable(&status))
        );
    }
    heading
}

fn diagnostic(accepted: &AcceptedFinding, contract: Contract, colour: Colour) -> String {
    let finding = &accepted.finding;
    let class = MergeClass::from(finding.severity);
    let level = match class {
        MergeClass::MustFix => Level::ERROR,
        MergeClass::ShouldFix => Level::WARNING,
        MergeClass::Nit => Level::NOTE,
    };
    let title = level
        .with_name(contract.label(finding))
        .primary_title(printable(&finding.title))
        .id(visible(&accepted.id));
    let path = visible(&finding.location.path);
    let group = match (&accepted.quote, finding.location.lines()) {
        (Some(quote), Some(lines)) => {
            let code = quote.lines().map(visible).collect::<Vec<_>>().join("\n");
            let span = code.len() - code.trim_start().len()..code.len();
            let label = (finding.location.side == Side::Base).then_some("removed by this change");
            let snippet = Snippet::source(code)
                .path(path)
                .line_start(lines.first as usize);
            title.element(
                snippet
                    .fold(false)
                    .annotation(AnnotationKind::Primary.span(span).label(label)),
            )
        }
        _ => title.element(Origin::path(path)),
    };

    let gate = finding
        .gate
        .map_or(String::new(), |gate| format!(", hard gate {gate:?}"));
    let related = finding
        .related
        .iter()
        .map(|other| ("related", format!("{}: {}", other.location, other.label)));
    let facts = [
        ("impact", finding.impact.clone()),
        ("fix", finding.fix.clone()),
    ]
    .into_iter()
    .chain(related)
    .chain(
        finding
            .predates_change
            .then(|| ("age", "this predates the change".into())),
    )
    .chain([(
        "source",
        format!("{} ({}{gate})", finding.source, finding.severity.name()),
    )])
    .filter(|(_, text)| !text.trim().is_empty())
    .map(|(name, text)| {
        Level::NOTE
            .with_name(name)
            .message(wrapped(&printable(&text), WIDTH - 16))
    });
    colour.renderer().render(&[group.elements(facts)])
}

fn footer(review: &Review, colour: Colour) -> String {
    let mut rows: Vec<(&str, String)> = Vec::new();
    rows.extend(review.criteria.iter().map(|it| {
        (
            it.status.name(),
            format!("{} of {}, {}: {}", it.id, it.source, it.text, it.reason),
        )
    }));
    rows.extend(
        review
            .unverified
            .iter()
            .map(|item| ("unverified", item.text.clone())),
    );
    // One that the change adds, and that is honoured, is listed above as unverified.
    rows.extend(
        review
            .overrides
            .iter()
            .filter(|it| !it.added || !it.honoured)
            .map(|marker| {
                let subject = sentences::override_subject(marker);
                (
                    "override",
                    format!(
                        "{}:{} ({subject}) {}",
                        visible(&marker.path),
                        marker.line,
                        marker.text
                    ),
                )
            }),
    );
    rows.extend(
        review
            .rejected
            .iter()
            .map(|it| ("rejected", format!("{}: {}", it.title, it.reason))),
    );
    rows.extend(
        review
            .notes
            .iter()
            .map(|note| (note.topic.as_deref().unwrap_or("note"), note.text.clone())),
    );
    rows.extend(staff::remarks(review));
    for ((coverage, reason), paths) in sentences::shortfalls(review) {
        rows.push((coverage, format!("{}: {reason}", visible(&some_of(&paths)))));
    }
    rows.push(("scope", review.scope.to_string()));
    if !review.files.is_empty() {
        rows.push(("coverage", sentences::coverage_line(review)));
    }
    rows.extend(sentences::model_line(review).map(|line| ("model", line)));
    labelled(&rows, colour)
}

/// Facts, one a line, behind labels that end in the same column.
pub(super) fn labelled(rows: &[(&str, String)], colour: Colour) -> String {
    let row = |(label, text): &(&str, String)| {
        format!(
            "{} {}",
            colour.paint(Style::new().bold(), &format!("{:>11}:", printable(label))),
            printable(text)
        )
    };
    rows.iter().map(row).collect::<Vec<_>>().join("\n")
}

/// Never breaks before `::`, which at the start of a line is a command to a CI runner.
pub(super) fn wrapped(text: &str, width: usize) -> String {
    let (mut lines, mut used) = (String::new(), 0);
    for word in text.split_whitespace() {
        let length = word.chars().count();
        if used > 0 {
            let fits = used + 1 + length <= width || word.starts_with("::");
            lines.push(if fits { ' ' } else { '\n' });
            used = if fits { used + 1 } else { 0 };
        }
        lines.push_str(word);
        used += length;
    }
    lines
}
