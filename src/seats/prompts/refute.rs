//! The prompts of vetting: the refuter's, and the one that asks a reviewer for a quote again.

use super::rules::RulesBriefing;
use crate::code::change::{Lines, Side};
use crate::code::finding::{Finding, Location};
use crate::code::text::shortened;
use crate::seats::context::{
    ContextSize, Excerpt, LinesToReread, ShownChange, excerpts_for_review, fenced, survey,
};
use crate::seats::replies::Claim;
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;
use crate::seats::tools::Toolbox;

/// Lines shown on each side of cited code in a file that the change leaves alone.
const UNCHANGED_MARGIN: u32 = 15;
const MAX_LINE_CHARS: usize = 200;

/// The refuter's view of one candidate: the finding, and the engine's hints about it.
pub fn candidate(number: usize, finding: &Finding, hints: &[String]) -> String {
    let Finding {
        location,
        severity,
        title,
        impact,
        ..
    } = finding;
    let side = match location.side {
        Side::Base => "Base",
        Side::Head => "Head",
    };
    let mut text = format!(
        "{title}\nat: {location} ({side})\nseverity: {}\nclaim: {impact}\n",
        severity.name()
    );
    for hint in hints {
        text += &format!("note: {hint}\n");
    }
    format!("\nCandidate C{number}:\n{}", fenced("candidate", &text))
}

/// The changed code that `findings` cite, and the repository's rules for those files.
pub struct CitedCode<'a> {
    pub findings: Vec<&'a Finding>,
    /// The parts of the changed files to show.
    pub excerpts: Vec<Excerpt<'a>>,
    /// How many bytes of the change's other edits to show, if the findings call for any.
    pub other_edits_bytes: Option<usize>,
    /// The most bytes of unchanged files to show.
    pub unchanged_bytes: usize,
}

impl CitedCode<'_> {
    /// All that comes before the candidates in the prompt of a refuter or a prover.
    pub fn render(
        &self,
        shown: &ShownChange,
        toolbox: Option<&Toolbox>,
        rules: RulesBriefing,
    ) -> String {
        let mut text: String = self.excerpts.iter().map(Excerpt::render).collect();
        if let Some(toolbox) = toolbox {
            text += &self.unchanged_code(shown, toolbox);
        }
        if let Some(bytes) = self.other_edits_bytes {
            text += &self.other_edits(shown, bytes);
        }
        text + &rules.for_refuter(&self.paths())
    }

    fn paths(&self) -> Vec<&str> {
        self.findings
            .iter()
            .map(|finding| finding.location.path.as_str())
            .collect()
    }

    /// The code that the findings cite in files outside the change.
    fn unchanged_code(&self, shown: &ShownChange, toolbox: &Toolbox) -> String {
        let mut places: Vec<&Location> = Vec::new();
        for finding in &self.findings {
            places.push(&finding.location);
            places.extend(finding.related.iter().map(|related| &related.location));
        }
        places.retain(|place| shown.file(&place.path).is_none());
        places.sort();
        places.dedup();

        let mut rows = String::new();
        for place in places {
            let Some(file) = toolbox.file(&place.path) else {
                continue;
            };
            let Some(text) = file.text(Side::Head) else {
                continue;
            };
            let wanted = place
                .lines()
                .unwrap_or(Lines::one(1))
                .widened(UNCHANGED_MARGIN);
            for (number, line) in text.lines() {
                if wanted.overlaps(Lines::one(number)) {
                    rows += &format!(
                        "{}:{number}: {}\n",
                        file.path,
                        shortened(line, MAX_LINE_CHARS)
                    );
                }
            }
        }
        if rows.is_empty() {
            return rows;
        }
        let rows = &rows[..rows.floor_char_boundary(self.unchanged_bytes)];
        format!("\nCited code in other files:\n{}", fenced("code", rows))
    }

    /// A survey of the files that have edits which are not shown, those of the cited files first.
    fn other_edits(&self, shown: &ShownChange, bytes: usize) -> String {
        let mut files = shown.files();
        files.retain(|annotated| {
            let mut excerpts = self.excerpts.iter();
            let cited = excerpts.find(|excerpt| excerpt.path() == annotated.file.path);
            cited.is_none_or(|excerpt| excerpt.changed_rows() < annotated.changed_rows())
        });
        if files.is_empty() {
            return String::new();
        }
        let marked: Vec<_> = self.paths().into_iter().map(|path| (path, None)).collect();
        format!(
            "\nThe rest of the change. {}",
            survey(&files, &marked, bytes)
        )
    }
}

/// The one repair that serious claims get when their quotes are not in the code. It shows their
/// files as a reviewer sees them or, if a path is wrong, a survey of the change within `budget` bytes.
pub fn requote_seat<'a>(
    claims: &[&Claim],
    shown: &'a ShownChange<'a>,
    shared: &str,
    context: ContextSize,
    budget: usize,
) -> Seat {
    let cited: Option<Vec<_>> = claims
        .iter()
        .map(|claim| shown.file_as_cited(&claim.path))
        .collect();
    let mut material = match cited {
        Some(mut files) => {
            files.sort_by_key(|annotated| &annotated.file.path);
            files.dedup_by_key(|annotated| &annotated.file.path);
            let excerpts = excerpts_for_review(&files, &LinesToReread::new(), context, budget);
            excerpts.iter().map(Excerpt::render).collect()
        }
        None => survey(&shown.files(), &[], budget),
    };
    let mut listed = String::new();
    for claim in claims {
        listed += &format!(
            "title: {}\npath: {}\nquote: {}\nimpact: {}\n\n",
            claim.title,
            claim.path,
            claim.quote.as_deref().unwrap_or_default(),
            claim.impact
        );
    }
    material += "\nThe quotes of these findings were not found in the files. Report only these \
        again, each under the same title and with the right path and an exact quote, or a null \
        quote if no line shows it.\n";
    material += &fenced("findings", &listed);
    Seat::new("requote", SeatRole::Review, shared, material)
}
