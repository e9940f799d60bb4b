//! The stages of a review, in order.

use super::ask::{Panel, Sitting};
use super::assemble::{self, Parts, Past};
use super::check::{self, ExternalFindings};
use super::deliver::{self, Ending};
use super::load;
use super::load::PinnedChange;
use super::request::{ReviewOutcome, ReviewRequest, VettingTrace};
use super::requirements::Requirements;
use super::work_digest::WorkDigest;
use crate::checks::{self, CheckSettings, CheckSeverity, OverridePolicy};
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::parallel::side_by_side;
use crate::config::Config;
use crate::history::{self, Contexts, PreviousRound, Tracer};
use crate::process::{Cancel, Progress};
use crate::record::{Note, SeatEstimate, Waiting};
use crate::report::DryRun;
use crate::seats::{Background, SeatMode};
use crate::store::Store;
use crate::triage::{self, Triage, TriageOptions};
use crate::{pull_request, sandbox};

/// A change that is pinned, with what it is reviewed against.
struct Run<'a> {
    request: &'a ReviewRequest,
    loaded: &'a PinnedChange,
    setting: Requirements,
    settings: CheckSettings,
    store: Option<Store>,
    masker: Masker,
    progress: &'a dyn Progress,
    cancel: &'a Cancel,
}

pub fn run(
    request: &ReviewRequest,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<ReviewOutcome> {
    progress.stage("reading the change");
    let (first, others) = pull_request::split(request).unzip();
    let (request, others) = (
        first.as_ref().unwrap_or(request),
        others.unwrap_or_default(),
    );
    let (opened, ends) = pull_request::of_scope(request, cancel)?.unzip();
    if request.post && opened.is_none() {
        return Err(Error::usage(
            "`--post` needs a pull request",
            "name one by its number or URL",
        ));
    }
    let loaded = &load::load(request, ends, cancel)?;
    let setting = Requirements::read(request, loaded, opened)?;
    request.playbook.check(loaded.config.contract)?;
    let deferred = pull_request::defer(&others, setting.opened.as_ref(), request, loaded, cancel)?;

    let settings = check_settings(loaded)?;
    let store = loaded.store();
    let mut masker = check::masker_before_search(loaded)?;
    setting
        .opened
        .iter()
        .flat_map(|opened| &opened.token)
        .for_each(|token| masker.learn(token));
    Run {
        request,
        loaded,
        setting,
        settings,
        store,
        masker,
        progress,
        cancel,
    }
    .review(deferred.into_iter().collect())
}

impl Run<'_> {
    fn review(mut self, deferred: Vec<Note>) -> Result<ReviewOutcome> {
        let Self {
            request,
            loaded,
            progress,
            cancel,
            ..
        } = self;
        let config = &loaded.config;
        progress.stage("running the checks");
        let settings = &self.settings;
        let (checked, searched) = side_by_side(
            || check::check(loaded, settings),
            || check::Searched::of(loaded),
        );
        let mut checked = checked?;
        searched.teach(&mut self.masker, &loaded.change);
        let mut outside = ExternalFindings::imported(request, loaded, &self.masker)?;
        outside.extend(searched.into_outside(settings));
        checked.findings.append(&mut outside.findings);
        let silenced = check::silence(&mut checked.findings, &loaded.rules);
        cancel.check()?;

        let model = request.mode.answerer_name(config.models.as_ref());
        let (mut background, mut contexts) = (Background::default(), Contexts::new());
        if model.is_some() || matches!(request.mode, SeatMode::DryRun) {
            background = loaded.background()?;
            contexts = history::contexts(loaded, &self.setting, &background);
        }
        let (triage, previous) = self.plan(model.as_deref(), &contexts)?;
        let (previous, setting, store) = (previous.as_ref(), &self.setting, self.store.as_ref());
        let known = &checked.findings;
        let panel = Panel {
            request,
            loaded,
            triage: &triage,
            known,
            previous,
            setting,
            background: &background,
            store,
            progress,
            cancel,
        };
        let sitting = panel.sit(&mut self.masker)?;
        cancel.check()?;
        let (reading, usage) = match sitting {
            Some(Sitting::Done(reading, usage)) => (Some(*reading), usage),
            Some(Sitting::Waiting(pending)) => {
                let next = self.masker.mask(&request.command).into_owned();
                return Ok(ReviewOutcome::Waiting(Waiting::for_replies(pending, next)));
            }
            Some(Sitting::Planned(seats)) if !loaded.change.files.is_empty() => {
                return Ok(self.dry_run(triage, seats));
            }
            Some(Sitting::Planned(_)) | None => Default::default(),
        };
        if let Some(command) = &request.verify {
            progress.stage("running the command to verify");
            outside.extend(sandbox::run(command, loaded, &self.masker, cancel)?);
        }

        let mut notes = Vec::from_iter(triage.split_advice.iter().map(Note::new).chain(deferred));
        if request.since.is_some() && previous.is_none() {
            notes.push(Note::new(
                "No earlier review of this branch is stored, so this is a first round.",
            ));
        }
        let assessment = assemble::assess(request, loaded, &triage, reading.as_ref());
        let tier = triage.tier;
        self.finish(
            Parts {
                checked,
                silenced,
                outside,
                reading,
                notes,
                tier,
                model,
                usage,
                assessment,
            },
            previous,
            &contexts,
        )
    }

    /// Who reads what, given what an earlier round has settled.
    fn plan(
        &mut self,
        model: Option<&str>,
        contexts: &Contexts,
    ) -> Result<(Triage, Option<PreviousRound>)> {
        let Self {
            request, loaded, ..
        } = *self;
        let Config {
            tier,
            tier_cap,
            sensitive,
            ..
        } = &loaded.config;
        let mut triage = triage::triage(
            &loaded.change,
            &TriageOptions {
                tier: *tier,
                cap: *tier_cap,
                sensitive,
            },
        );
        assemble::prepare(request.playbook, loaded, &mut triage, self.progress);
        let Some(earlier) =
            history::earlier(request, loaded, self.store.as_ref(), &mut self.setting)?
        else {
            return Ok((triage, None));
        };
        let tracer = Tracer {
            loaded,
            masker: &self.masker,
        };
        let previous = PreviousRound::of(earlier, &tracer, &triage, model, contexts)?;
        previous.spare(&mut triage);
        Ok((triage, Some(previous)))
    }

    fn dry_run(&self, triage: Triage, seats: Vec<SeatEstimate>) -> ReviewOutcome {
        let estimated_tokens = seats.iter().map(|seat| seat.estimated_tokens).sum();
        let model = self
            .request
            .mode
            .answerer_name(self.loaded.config.models.as_ref());
        let (scope, tier) = (self.loaded.scope.clone(), triage.tier);
        ReviewOutcome::Planned(
            DryRun {
                scope,
                tier,
                model,
                triage,
                seats,
                estimated_tokens,
            }
            .into(),
        )
    }

    fn finish(
        mut self,
        parts: Parts,
        previous: Option<&PreviousRound>,
        contexts: &Contexts,
    ) -> Result<ReviewOutcome> {
        let Self {
            request,
            loaded,
            ref masker,
            ..
        } = self;
        let store = self.store.as_ref().filter(|_| !request.is_trial);
        let trace = parts.reading.as_ref().map(|it| VettingTrace {
            removed: it.vetted.removed.clone(),
            estimated_tokens: it.estimated_tokens,
        });
        let mut dismissals = store
            .map(Store::dismissals)
            .transpose()?
            .unwrap_or_default()
            .dismissals;
        dismissals.append(&mut self.setting.around.dismissals);
        let past = Past {
            previous,
            contexts,
            dismissals,
            request,
            settings: &self.settings,
        };
        let evidence = deliver::evidence(parts.reading.as_ref(), masker);
        let mut review = assemble::assemble(loaded, parts, &self.setting, past, masker)?;

        let ending = Ending {
            request,
            loaded,
            setting: &self.setting,
            store,
            masker,
        };
        ending.post(&mut review, self.progress);
        ending.keep(&mut review, &evidence);
        deliver::attach(&mut review, &request.formats, loaded, masker)?;
        let fails = ending.fails(&review);
        let artifact = request
            .rejoinder
            .as_ref()
            .map(|_| WorkDigest::of(loaded, self.masker));
        Ok(ReviewOutcome::Reviewed {
            fails,
            artifact: artifact.transpose()?.map(Box::new),
            trace: trace.unwrap_or_default(),
            review: review.into(),
        })
    }
}

fn check_settings(loaded: &PinnedChange) -> Result<CheckSettings> {
    let (config, scope) = (&loaded.config, loaded.scope.kind);
    if let Some(id) = config.checks.keys().find(|id| checks::find(id).is_none()) {
        let cause = format!("the configuration names the unknown check `{id}`");
        return Err(Error::usage(cause, "`proofmark explain` lists the checks"));
    }
    let levels = config.checks.iter().map(|(id, level)| {
        (
            id.clone(),
            level.0.map_or(CheckSeverity::Off, CheckSeverity::At),
        )
    });
    let overrides = if config.strict_overrides {
        OverridePolicy::Strict
    } else {
        OverridePolicy::Honour
    };
    // A file that is read whole looks new, but has not grown.
    let moot = (scope == ScopeKind::Paths).then(|| ("long-file".to_owned(), CheckSeverity::Off));
    Ok(CheckSettings {
        levels: levels.chain(moot).collect(),
        overrides,
        committed: check::committed_versions(loaded)?,
    })
}
