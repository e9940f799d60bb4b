//! The files that one seat is to read, and how that work is made smaller.

use super::context::{Bundle, ShownChange};
use crate::triage::{ReviewFocus, SeatJob};

/// A survey of no more bytes than this tells a model nothing.
const MIN_SURVEY_BYTES: usize = 500;
/// How many times smaller a survey is made when it overflows the model.
const SURVEY_SHRINK_FACTOR: usize = 3;

/// A planned seat, or one of the parts that it was split into.
#[derive(Clone)]
pub struct SeatTask<'a> {
    pub name: String,
    /// The name of the planned seat, which all its parts share.
    pub reader: &'a str,
    pub job: SeatJob,
    pub focus: Option<ReviewFocus>,
    /// The change or the skill package that the files belong to.
    pub shown: &'a ShownChange<'a>,
    /// Which of the skill packages that is. A review of a change has only subject 0.
    pub subject: usize,
    pub bundle: Bundle<'a>,
    /// The sorted paths that the seat answers for, if it is shown other seats' files too.
    pub own_files: Option<&'a [String]>,
    /// Whether other seats have the rest of what was to be read.
    pub is_part: bool,
    /// Whether it is shown an outline and some hunks, in place of its bundle.
    pub is_survey: bool,
    /// Which one of a pair the seat is, on a panel.
    pub peer: Option<u32>,
    /// The most bytes of a survey in its prompt. What else is added to its code is a share of this.
    pub survey_bytes: usize,
}

impl<'a> SeatTask<'a> {
    /// The task of a lone reviewer who reads `bundle`.
    pub fn reviewer(name: String, shown: &'a ShownChange<'a>, bundle: Bundle<'a>) -> Self {
        Self {
            name,
            reader: "",
            job: SeatJob::Review,
            focus: None,
            shown,
            subject: 0,
            bundle,
            own_files: None,
            is_part: false,
            is_survey: false,
            peer: None,
            survey_bytes: 0,
        }
    }

    /// Whether it gives leads, and not findings.
    pub fn collects(&self) -> bool {
        self.job.collects()
    }

    /// The paths in its bundle that it answers for.
    pub fn own_paths(&self) -> Vec<&'a str> {
        let mut paths = self.bundle.paths();
        paths.retain(|path| self.answers_for(path));
        paths
    }

    /// Whether this seat, and not only another, must read a file that it is shown.
    pub fn answers_for(&self, path: &str) -> bool {
        self.own_files.is_none_or(|own| {
            own.binary_search_by(|other| other.as_str().cmp(path))
                .is_ok()
        })
    }

    /// The same work in smaller prompts; empty if none can be smaller.
    pub fn split(&self) -> Vec<Self> {
        let smaller = Self {
            survey_bytes: self.survey_bytes / SURVEY_SHRINK_FACTOR,
            ..self.clone()
        };
        if self.is_survey {
            if smaller.survey_bytes <= MIN_SURVEY_BYTES {
                return Vec::new();
            }
            return vec![smaller];
        }
        let Some([first, second]) = self.bundle.halves() else {
            return Vec::new();
        };
        let mut parts = vec![smaller.part("a", first), smaller.part("b", second)];
        parts.retain(|part| !part.own_paths().is_empty());
        parts
    }

    /// The same job on some of its files, under a name that ends in `suffix`.
    pub fn part(&self, suffix: &str, bundle: Bundle<'a>) -> Self {
        Self {
            name: format!("{}-{suffix}", self.name),
            bundle,
            is_part: true,
            ..*self
        }
    }
}
