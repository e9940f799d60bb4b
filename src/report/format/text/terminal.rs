//! What every report for a terminal is made of: colour, diagnostics, and lines behind labels.

use annotate_snippets::{Group, Level, Renderer};
use anstyle::{AnsiColor, Style};

use crate::code::text::printable;
use crate::record::Note;
use crate::report::contract::VerdictTone;

/// The width of the text under a diagnostic. With its margin and its label, it fits in 100 columns.
const PROSE_WIDTH: usize = 84;
/// The width of the labels in a review.
const REVIEW_LABEL_WIDTH: usize = 11;
/// The width of the labels in a dry run and an evaluation.
const PLAIN_LABEL_WIDTH: usize = 10;

/// Whether a report is coloured.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Colour {
    Never,
    Always,
}

/// Facts, one a line, behind labels that end in the same column. It escapes both.
#[derive(Default)]
pub struct LabelledLines(Vec<(String, String)>);

impl Colour {
    /// The text in a style, if there is colour.
    pub(super) fn paint(self, style: Style, text: &str) -> String {
        match self {
            Self::Always => format!("{style}{text}{style:#}"),
            Self::Never => text.to_owned(),
        }
    }

    /// The text in bold.
    pub(super) fn bold(self, text: &str) -> String {
        self.paint(Style::new().bold(), text)
    }

    /// A verdict, in the colour of its tone.
    pub(super) fn verdict(self, tone: VerdictTone, text: &str) -> String {
        let hue = match tone {
            VerdictTone::Blocking => AnsiColor::Red,
            VerdictTone::Cautious => AnsiColor::Yellow,
            VerdictTone::Passing => AnsiColor::Green,
        };
        self.paint(hue.on_default().bold(), text)
    }

    /// A heading, with the warning under it if there is one.
    pub(super) fn with_warning(self, heading: String, warning: Option<String>) -> String {
        match warning {
            Some(warning) => {
                let warning = self.paint(AnsiColor::Yellow.on_default(), &warning);
                format!("{heading}\n{warning}")
            }
            None => heading,
        }
    }

    /// A finding as a compiler would show it: its title and place, then a `= label: text` line for
    /// each fact that is not blank. The facts must be escaped already.
    pub(super) fn diagnostic<'a>(self, head: Group<'a>, facts: Vec<(&'a str, String)>) -> String {
        let notes = facts
            .into_iter()
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(label, text)| Level::NOTE.with_name(label).message(text));
        let renderer = match self {
            Self::Always => Renderer::styled(),
            Self::Never => Renderer::plain(),
        };
        renderer.render(&[head.elements(notes)])
    }
}

impl LabelledLines {
    /// Adds a line.
    pub fn add(&mut self, label: &str, text: impl AsRef<str>) {
        self.0.push((printable(label), printable(text.as_ref())));
    }

    /// Adds a line for each text, all with the same label.
    pub fn add_each(&mut self, label: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        for text in texts {
            self.add(label, text);
        }
    }

    /// Adds a line for each note, labelled with its topic.
    pub(super) fn add_notes(&mut self, notes: &[Note]) {
        for note in notes {
            self.add(note.topic.as_deref().unwrap_or("note"), &note.text);
        }
    }

    /// Whether there is no line.
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The lines as a review shows them, with no line end after the last.
    pub(super) fn render(&self, colour: Colour) -> String {
        self.aligned(REVIEW_LABEL_WIDTH, colour)
    }

    /// The lines as other output shows them: never coloured, and with no line end after the last.
    pub fn plain(&self) -> String {
        self.aligned(PLAIN_LABEL_WIDTH, Colour::Never)
    }

    fn aligned(&self, width: usize, colour: Colour) -> String {
        let mut lines = Vec::new();
        for (label, text) in &self.0 {
            let label = colour.bold(&format!("{label:>width$}:"));
            lines.push(format!("{label} {text}"));
        }
        lines.join("\n")
    }
}

/// Escapes prose, and wraps it to stand under a diagnostic. It never breaks before `::`, which at
/// the start of a line is a command to a CI runner.
pub(super) fn wrapped(text: &str) -> String {
    let mut lines = String::new();
    let mut column = 0;
    for word in printable(text).split_whitespace() {
        let length = word.chars().count();
        if column > 0 {
            if column + 1 + length <= PROSE_WIDTH || word.starts_with("::") {
                lines.push(' ');
                column += 1;
            } else {
                lines.push('\n');
                column = 0;
            }
        }
        lines.push_str(word);
        column += length;
    }
    lines
}
