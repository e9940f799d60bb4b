//! The seats that only a measurement uses: the bare model, and the judge of matches.

use serde::Deserialize;

use super::fields;
use crate::code::change::Lines;
use crate::code::finding::Finding;
use crate::seats::context::fenced;
use crate::seats::replies::claim::Claim;
use crate::seats::seat::{Seat, SeatRole};

pub const BARE: &str = include_str!("../prompts/bare.md");
pub const JUDGE: &str = include_str!("../prompts/judge.md");

/// Words about a place: a label, or what any reviewer said.
#[derive(Debug, Clone, Deserialize)]
pub struct ReviewComment {
    pub path: String,
    #[serde(default, deserialize_with = "fields::optional_word")]
    pub line: Option<u32>,
    #[serde(default, deserialize_with = "fields::optional_word")]
    end_line: Option<u32>,
    pub text: String,
}

#[derive(Debug, Deserialize)]
pub struct BareReply {
    pub comments: Vec<ReviewComment>,
}

#[derive(Debug, Deserialize)]
pub struct JudgeReply {
    matches: Vec<Pair>,
}

#[derive(Debug, Deserialize)]
struct Pair {
    label: String,
    comment: String,
}

impl ReviewComment {
    pub fn lines(&self) -> Option<Lines> {
        self.line
            .map(|first| Lines::new(first, self.end_line.unwrap_or(first).max(first)))
    }
}

impl From<&Finding> for ReviewComment {
    fn from(
        Finding {
            location,
            title,
            impact,
            fix,
            ..
        }: &Finding,
    ) -> Self {
        let (line, end_line) = location
            .lines()
            .map(|lines| (lines.first, lines.last))
            .unzip();
        Self {
            path: location.path.clone(),
            line,
            end_line,
            text: format!("{title}\n{impact}\n{fix}"),
        }
    }
}

impl From<&Claim> for ReviewComment {
    fn from(
        Claim {
            path,
            line_hint,
            title,
            impact,
            fix,
            ..
        }: &Claim,
    ) -> Self {
        Self {
            path: path.clone(),
            line: *line_hint,
            end_line: None,
            text: format!("{title}\n{impact}\n{fix}"),
        }
    }
}

/// The judge is not told who commented, nor what vetting removed.
pub fn judge_seat(labels: &[ReviewComment], comments: &[ReviewComment]) -> Seat {
    let listed = |kind: &str, letter: char, all: &[ReviewComment]| -> String {
        let item = |(
            number,
            ReviewComment {
                path, line, text, ..
            },
        ): (usize, &ReviewComment)| {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            format!(
                "\n{kind} {letter}{number}:\n{}",
                fenced(&kind.to_lowercase(), &format!("{path}{line}\n{text}"))
            )
        };
        (1..).zip(all).map(item).collect()
    };
    let role = SeatRole::Judge {
        labels: labels.len(),
        comments: comments.len(),
    };
    Seat::new(
        "judge",
        role,
        "",
        listed("Label", 'L', labels) + &listed("Comment", 'C', comments),
    )
}

impl JudgeReply {
    /// For each comment, the indexes of the labels that it matches.
    pub fn fits(&self, labels: usize, comments: usize) -> Result<Vec<Vec<usize>>, String> {
        let index = |id: &str, letter: char, count: usize| {
            let number = id
                .trim()
                .to_uppercase()
                .strip_prefix(letter)
                .and_then(|it| it.parse::<usize>().ok());
            number
                .filter(|it| (1..=count).contains(it))
                .map(|it| it - 1)
                .ok_or(format!("`{id}` is not one of {letter}1 to {letter}{count}"))
        };
        let mut fits = vec![Vec::new(); comments];
        for Pair { label, comment } in &self.matches {
            fits[index(comment, 'C', comments)?].push(index(label, 'L', labels)?);
        }
        Ok(fits)
    }
}
