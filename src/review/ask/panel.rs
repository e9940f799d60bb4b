//! Seats the panel that triage planned, and runs it to the end of vetting.

use std::collections::HashMap;

use super::prompt_builder::PromptBuilder;
use super::read::{self, SeatResults};
use crate::code::change::{Change, FileChange};
use crate::code::error::Result;
use crate::code::finding::Finding;
use crate::code::mask::Masker;
use crate::code::parallel::map_on_cores;
use crate::code::text::estimate_tokens;
use crate::history::PreviousRound;
use crate::process::{Cancel, Progress};
use crate::record::{Contract, Note, PendingSeat, Playbook, SeatEstimate, Usage};
use crate::review::assemble::Skip;
use crate::review::load::PinnedChange;
use crate::review::request::ReviewRequest;
use crate::review::requirements::Requirements;
use crate::seats::{
    self, AnnotatedFile, Background, Callers, ReplyBackend, ReplySource, RulesBriefing,
    SeatContext, SeatMode, Toolbox, is_withheld, masked, questions_in,
};
use crate::store::Store;
use crate::triage::Triage;
use crate::vet::{Candidate, Refuter, Vetting};

const MAX_QUESTIONS: usize = 5;

pub enum Sitting {
    Done(Box<SeatResults>, Usage),
    Waiting(Vec<PendingSeat>),
    Planned(Vec<SeatEstimate>),
}

pub struct Panel<'a> {
    pub request: &'a ReviewRequest,
    pub loaded: &'a PinnedChange,
    pub triage: &'a Triage,
    /// What the checks found.
    pub known: &'a [Finding],
    pub previous: Option<&'a PreviousRound>,
    pub setting: &'a Requirements,
    pub background: &'a Background,
    pub store: Option<&'a Store>,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl Panel<'_> {
    /// `None` if nobody is to be asked.
    pub fn sit(&self, masker: &mut Masker) -> Result<Option<Sitting>> {
        let PinnedChange { change, config, .. } = self.loaded;
        let start = self.request.scope.start()?;
        let mode = &self.request.mode;
        let answerer = ReplyBackend::open(mode, config.models.as_ref(), &start, masker);
        if answerer.is_none() && !matches!(mode, SeatMode::DryRun) {
            return Ok(None);
        }
        self.progress.stage("preparing the seats");
        let masker = &*masker;
        let toolbox = self
            .loaded
            .repository
            .as_deref()
            .map(|head| Toolbox::new(head, change, masker));
        let toolbox = toolbox.as_ref();

        let (readable, hidden): (Vec<_>, Vec<_>) = change.files.iter().partition(|it| readable(it));
        let shown = Change {
            files: map_on_cores(&readable, |file| masked(file, masker)),
        };
        let listings = map_on_cores(&shown.files, AnnotatedFile::of);
        let listings: HashMap<&str, &AnnotatedFile> = listings
            .iter()
            .map(|it| (it.file.path.as_str(), it))
            .collect();
        let shared = self.background.shared(masker) + &self.setting.shared(masker);
        let desk = PromptBuilder {
            triage: self.triage,
            shown: &shown,
            listings: &listings,
            hidden: hidden.into_iter().map(why_hidden).collect(),
            known: self.known,
            playbook: Playbook::of(config.contract),
            // The other contracts say what to report, and in a loop a nit would cost a round.
            wants_nits: config.nits
                && config.contract == Contract::Pr
                && self.request.rejoinder.is_none(),
            background: self.background,
            briefing: RulesBriefing {
                rules: &self.loaded.rules,
                contract: config.contract,
                masker,
            },
            callers: toolbox
                .map(|toolbox| Callers::of(change, toolbox))
                .transpose()?
                .unwrap_or_default(),
            masker,
            budget: config.spending.material_bytes(shared.len()),
            shared,
            brief: self.setting.brief(masker),
        };

        let tree = self.loaded.tree();
        let around = SeatContext {
            masker,
            toolbox,
            tree: &tree,
            progress: self.progress,
            cancel: self.cancel,
        };
        let Some(answerer) = answerer else {
            return Ok(Some(Sitting::Planned(estimates(&desk))));
        };
        let hear = |seating: &dyn ReplySource| self.hear(&desk, seating, toolbox);
        Ok(Some(
            match answerer.sit(around, config.spending, self.store, hear)? {
                seats::SeatRun::Done {
                    result: mut reading,
                    usage,
                    estimated_tokens,
                    can_resume,
                } => {
                    reading.estimated_tokens = estimated_tokens;
                    reading
                        .vetted
                        .notes
                        .extend(can_resume.then(|| Note::resume(&self.request.command)));
                    Sitting::Done(reading.into(), usage)
                }
                seats::SeatRun::Waiting(pending) => Sitting::Waiting(pending),
            },
        ))
    }

    fn hear<'a>(
        &self,
        desk: &'a PromptBuilder<'a>,
        seating: &'a dyn ReplySource,
        toolbox: Option<&'a Toolbox<'a>>,
    ) -> SeatResults {
        let (mut reading, claims) = read::read(desk, seating);
        let PromptBuilder {
            shown,
            listings,
            ref shared,
            briefing,
            budget,
            ..
        } = *desk;
        let bench = Refuter {
            seating,
            shown,
            listings,
            toolbox,
            shared,
            briefing,
            budget,
        };
        let mut vetting = Vetting::new(bench, self.known);
        vetting.vetted = std::mem::take(&mut reading.vetted);
        // What a later stage asks depends on every earlier reply.
        let candidates = if seating.is_waiting() {
            Vec::new()
        } else {
            vetting.candidates(claims)
        };
        let candidates = candidates
            .into_iter()
            .map(|it| self.with_dispute(it))
            .collect();
        if !self.loaded.config.refute {
            vetting.accept_unrefuted(candidates);
        } else if !seating.is_waiting() {
            vetting.refute(candidates);
        }
        let previous = self.previous.filter(|_| !seating.is_waiting());
        if let Some(previous) = previous {
            let doubtful = previous.doubtful(&vetting.vetted.findings, self.loaded, self.request);
            vetting.recheck(
                doubtful
                    .into_iter()
                    .map(|it| self.with_dispute(it))
                    .collect(),
            );
        }
        reading.vetted = vetting.vetted;
        previous
            .into_iter()
            .for_each(|previous| reading.spare(&previous.settled));
        reading.vetted.notes.extend(
            self.triage
                .notes
                .iter()
                .map(|it| Note::about(Note::DEPTH, it)),
        );
        if self.request.rejoinder.is_some() {
            let asked = Vec::from_iter(
                reading
                    .replies
                    .iter()
                    .flat_map(|it| questions_in(&it.reply)),
            );
            reading.vetted.notes.extend(
                asked
                    .into_iter()
                    .take(MAX_QUESTIONS)
                    .map(|it| Note::about(Note::QUESTION, it)),
            );
        }
        reading
    }

    fn with_dispute(&self, mut candidate: Candidate) -> Candidate {
        let dispute = self
            .previous
            .and_then(|it| it.dispute(&candidate.finding, self.request));
        candidate.hints.extend(dispute.map(|words| {
            format!(
                "its author disputes it, which proves nothing unless the code bears it out: {words}"
            )
        }));
        candidate
    }
}

/// Whether a model may be shown it.
pub fn readable(file: &FileChange) -> bool {
    Skip::of(file).is_none() && !is_withheld(file)
}

fn why_hidden(file: &FileChange) -> String {
    format!(
        "{:?} {}: {}",
        file.path,
        file.kind().name(),
        Skip::of(file).as_ref().map_or("withheld", Skip::reason)
    )
}

fn estimates(desk: &PromptBuilder) -> Vec<SeatEstimate> {
    let estimate = |assignment| {
        let seat = desk.seat(&assignment, &[]);
        SeatEstimate {
            estimated_tokens: estimate_tokens(seat.prompt().len()),
            name: seat.name,
            role: seat.role.name(),
            paths: assignment
                .bundle
                .paths()
                .into_iter()
                .map(Into::into)
                .collect(),
        }
    };
    desk.assignments().into_iter().map(estimate).collect()
}
