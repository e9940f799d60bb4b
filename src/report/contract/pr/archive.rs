//! The files of the archive: their names and their text.

use jiff::civil::Date;
use serde_json::Value;

use super::template::{hex_digits, outcome, posting, slug};
use super::{chat, render};
use crate::code::change::ScopeKind;
use crate::code::text::{code_block, json};
use crate::record::{Review, Tier};
use crate::triage::SeatJob;

/// What one seat replied.
#[derive(Debug)]
pub struct SeatEvidence {
    stage: u8,
    seat: String,
    reply: Value,
}

/// How the name of each of a review's files starts.
pub fn stem(Review { scope, pull, .. }: &Review, date: Date) -> String {
    if let Some(pull) = pull {
        return format!("{date}-pr{}", pull.number);
    }
    // A branch's name holds no space, and opens the label.
    let branch = slug(scope.label.split(' ').next().unwrap_or_default());
    match &scope.head {
        _ if scope.kind == ScopeKind::Branch && !branch.is_empty() => format!("{date}-{branch}"),
        Some(head) => format!("{date}-diff-{:.7}", slug(head)),
        None => format!("{date}-diff"),
    }
}

/// The report that is saved at `path`.
pub fn report(review: &Review, seats: &[SeatEvidence], date: Date, path: &str) -> String {
    let (verdict, score) = outcome(review);
    let [must_fix, should_fix, nit, unverified] = review.tally.counts();
    let ends = [("head", &review.scope.head), ("base", &review.scope.base)];
    let ends: String = ends
        .iter()
        .filter_map(|(end, id)| Some(format!("{end}: {}\n", hex_digits(id.as_ref()?))))
        .collect();
    let pull = review.pull.as_ref();
    let pull = pull.map_or(String::new(), |it| {
        format!("pr: {}\nurl: {}", it.number, json(&it.url))
    });
    let (comments, url) = posting(review);
    // A JSON string is a YAML one, and ends its line. Some viewers would take a `<` for markup.
    let url = if pull.is_empty() {
        url + "\n"
    } else {
        json(&url).replace('<', "\\u003c")
    };
    let below = if comments == "posted" {
        render::render(review)
    } else {
        chat::render(review, path)
    };
    let names: Vec<&str> = seats.iter().map(|it| it.seat.as_str()).collect();
    let pipeline = match review.tier {
        Tier::Deep if !names.is_empty() => {
            format!("pipeline: {{stages: 3, seats: [{}]}}\n", names.join(", "))
        }
        _ => String::new(),
    };
    format!(
        "---\ntype: pr-review\ntier: {}\n{pull}{ends}verdict: {verdict}\nscore_pct: {score}\n\
         tally: {{ must-fix: {must_fix}, should-fix: {should_fix}, nit: {nit}, unverified: {unverified} }}\n\
         comments: {comments}\nreview_url: {url}generated_at: {date}\n{pipeline}---\n\n{below}",
        review.tier,
    )
}

impl SeatEvidence {
    pub fn new(seat: &str, job: SeatJob, reply: Value) -> Self {
        let stage = if matches!(job, SeatJob::Collect | SeatJob::CollectSecurity) {
            1
        } else {
            2
        };
        Self {
            stage,
            seat: slug(seat),
            reply,
        }
    }

    pub fn stem(&self, report_stem: &str) -> String {
        format!("{report_stem}-stage{}-{}", self.stage, self.seat)
    }

    pub fn text(&self) -> String {
        format!(
            "# Stage {} evidence: {}\n\nThe seat's reply before vetting. Only the report says what counts.\n\n{}\n",
            self.stage,
            self.seat,
            code_block("json", &json(&self.reply))
        )
    }
}
