//! The files that one seat is to read, and how that work is made smaller.

use super::context::{Bundle, ShownChange};
use crate::triage::SeatJob;

/// A survey of no more bytes than this tells a model nothing.
const MIN_SURVEY_BYTES: usize = 500;
/// How many times smaller a survey is made when it overflows the model.
const SURVEY_SHRINK_FACTOR: usize = 3;

/// A planned seat, or one of the parts that it was split into.
#[derive(Clone)]
pub struct SeatTask<'a> {
    pub name: String,
    pub job: SeatJob,
    /// The change or the skill package that the files belong to.
    pub shown: &'a ShownChange<'a>,
    /// Which of the skill packages that is. A review of a change has only subject 0.
    pub subject: usize,
    pub bundle: Bundle<'a>,
    /// Which one of a pair the seat is, on a panel.
    pub peer: Option<u32>,
    /// The most bytes of a survey in its prompt.
    pub survey_bytes: usize,
}

impl<'a> SeatTask<'a> {
    /// The task of a lone reviewer who reads `bundle` whole.
    pub fn reviewer(name: String, shown: &'a ShownChange<'a>, bundle: Bundle<'a>) -> Self {
        Self {
            name,
            job: SeatJob::Review,
            shown,
            subject: 0,
            bundle,
            peer: None,
            survey_bytes: 0,
        }
    }

    /// Whether it gives leads, and not findings.
    pub fn collects(&self) -> bool {
        matches!(self.job, SeatJob::Collect | SeatJob::CollectSecurity)
    }

    /// Whether it is shown an outline and some hunks, and not whole files.
    pub fn surveys(&self) -> bool {
        self.collects() || self.job == SeatJob::CrossSecurity
    }

    /// The same work in smaller prompts; empty if none can be smaller.
    pub fn split(&self) -> Vec<Self> {
        if self.surveys() {
            let survey_bytes = self.survey_bytes / SURVEY_SHRINK_FACTOR;
            if survey_bytes <= MIN_SURVEY_BYTES {
                return Vec::new();
            }
            return vec![Self {
                survey_bytes,
                ..self.clone()
            }];
        }
        match self.bundle.halves() {
            Some([first, second]) => vec![self.part("a", first), self.part("b", second)],
            None => Vec::new(),
        }
    }

    /// The same job on some of its files, under a name that ends in `suffix`.
    pub fn part(&self, suffix: &str, bundle: Bundle<'a>) -> Self {
        Self {
            name: format!("{}-{suffix}", self.name),
            bundle,
            ..*self
        }
    }
}
