//! The review of a change, from the scope to the record.

mod archive;
mod assessment;
mod attach;
mod backlog;
mod citations;
mod coverage;
mod criteria;
mod desk;
mod ending;
mod gates;
mod imports;
mod load;
mod panel;
mod pull;
mod reading;
mod record;
mod rounds;
mod rules;
mod setting;
mod verify;
mod worktree;

use std::path::PathBuf;
use std::time::Duration;

pub use self::assessment::PlaybookFlags;
pub use self::attach::reattach;
pub use self::backlog::{PullName, batch_key, not_yet_waiting};
pub use self::citations::{outside_the_change, unresolved, unresolved_from};
use self::ending::Ending;
use self::imports::Imports;
use self::panel::{Panel, Sitting};
pub use self::pull::{post_stored, repository};
use self::record::{Parts, Past};
use self::rounds::{Previous, Tracer};
use self::setting::Setting;
pub use self::worktree::{Cleanup, Report, Setup};
use crate::change::ScopeKind;
use crate::checks::{self, Level, OverridePolicy, Settings};
use crate::config::{Config, Layer};
use crate::error::{Error, Result};
use crate::forge::ForgeChoice;
use crate::git::ScopeRequest;
use crate::mask::Masker;
use crate::pipeline::{Mode, Progress, Since};
use crate::process::Cancel;
use crate::report::{DryRun, Format, Note, Review, Waiting};
use crate::store::{Saving, Store};
use crate::triage::{self, Asked};

/// All that a front end decides.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub scope: ScopeRequest,
    /// A patch to review in place of a scope; `-` is standard input.
    pub patch: Option<PathBuf>,
    /// Other linters' SARIF files.
    pub imports: Vec<PathBuf>,
    /// Only the user may set this: it is run.
    pub verify: Option<Verify>,
    /// Settings that beat the repository's, strongest first.
    pub above: Vec<Layer>,
    /// Settings that the repository's beat.
    pub below: Layer,
    pub since: Option<Since>,
    /// A file of acceptance criteria.
    pub spec: Option<PathBuf>,
    pub forge: ForgeChoice,
    pub post: bool,
    pub playbook: PlaybookFlags,
    /// Where the `pr` contract's archive goes, if not in the store.
    pub reports_dir: Option<PathBuf>,
    pub mode: Mode,
    /// The formats that the review will be shown in.
    pub formats: Vec<Format>,
    /// The command line that repeats this review.
    pub command: String,
}

/// A command that the change must not break.
#[derive(Debug, Clone)]
pub struct Verify {
    pub command: String,
    /// For each of its two runs.
    pub timeout: Duration,
}

pub enum Outcome {
    /// With whether the findings fail `fail_on`.
    Reviewed {
        review: Box<Review>,
        fails: bool,
    },
    Waiting(Waiting),
    Planned(Box<DryRun>),
}

pub fn run(request: &Request, progress: &dyn Progress, cancel: &Cancel) -> Result<Outcome> {
    progress.stage("reading the change");
    let (first, others) = backlog::split(request).unzip();
    let (request, others) = (first.as_ref().unwrap_or(request), others.unwrap_or_default());
    let (opened, ends) = pull::of_scope(request, cancel)?.unzip();
    if request.post && opened.is_none() {
        return Err(Error::new("`--post` needs a pull request", "name one by its number or URL"));
    }
    let loaded = load::load(request, ends, cancel)?;
    let mut setting = Setting::read(request, &loaded, opened)?;
    let config = &loaded.config;
    request.playbook.check(config.contract)?;
    let deferred = backlog::defer(&others, setting.opened.as_ref(), request, &loaded, cancel)?;

    progress.stage("running the checks");
    let settings = check_settings(config, loaded.scope.kind)?;
    let mut checked = rules::check(&loaded, &settings)?;
    let mut masker = Masker::for_change(&loaded.change);
    setting.opened.iter().flat_map(|opened| &opened.token).for_each(|token| masker.learn(token));
    let mut imports = Imports::read(request, &loaded, &masker)?;
    checked.findings.append(&mut imports.findings);
    let silenced = rules::silence(&mut checked.findings, &loaded.rules);
    cancel.check()?;

    let asked = Asked { tier: config.tier, cap: config.tier_cap, sensitive: &config.sensitive };
    let mut triage = triage::triage(&loaded.change, &asked);
    assessment::prepare(request.playbook, &loaded, &mut triage, progress);
    let saving = if config.save { Saving::On } else { Saving::Off };
    let store = loaded.git_dir.as_deref().map(|git_dir| Store::new(git_dir, saving));
    let (known, store) = (&checked.findings, store.as_ref());
    let tracer = Tracer { loaded: &loaded, masker: &masker };
    let earlier = rounds::earlier(request, &loaded, store, setting.around.posted.take())?;
    let previous = earlier.map(|review| Previous::of(review, &tracer, &triage)).transpose()?;
    previous.iter().for_each(|previous| previous.spare(&mut triage));
    let previous = previous.as_ref();
    let panel = Panel {
        request,
        loaded: &loaded,
        triage: &triage,
        known,
        previous,
        setting: &setting,
        store,
        progress,
        cancel,
    };
    let sitting = panel.sit(&mut masker)?;
    cancel.check()?;

    let model = request.mode.answerer_name(config.models.as_ref());
    let (reading, usage) = match sitting {
        None => Default::default(),
        Some(Sitting::Done(reading, usage)) => (Some(*reading), usage),
        Some(Sitting::Waiting(pending)) => {
            let next = masker.mask(&request.command).into_owned();
            return Ok(Outcome::Waiting(Waiting::for_replies(pending, next)));
        }
        Some(Sitting::Planned(seats)) if !loaded.change.files.is_empty() => {
            let estimated_tokens = seats.iter().map(|seat| seat.estimated_tokens).sum();
            let (scope, tier) = (loaded.scope.clone(), triage.tier);
            return Ok(Outcome::Planned(
                DryRun { scope, tier, model, triage, seats, estimated_tokens }.into(),
            ));
        }
        Some(Sitting::Planned(_)) => Default::default(),
    };

    if let Some(Verify { command, timeout }) = &request.verify {
        progress.stage("running the command to verify");
        let verification = verify::run(command, &loaded, *timeout, &masker, cancel)?;
        checked.findings.extend(verification.findings);
        imports.notes.extend(verification.notes);
        imports.unverified.extend(verification.unverified);
    }

    let mut notes = Vec::from_iter(triage.split_advice.iter().map(Note::new));
    notes.extend(deferred);
    if request.since.is_some() && previous.is_none() {
        notes.push(Note::new(
            "No earlier review of this branch is stored, so this is a first round.",
        ));
    }
    let mut dismissals = store.map(Store::dismissals).transpose()?.unwrap_or_default().dismissals;
    dismissals.append(&mut setting.around.dismissals);
    let past = Past { previous, dismissals, request, settings: &settings };
    let evidence = archive::evidence(reading.as_ref(), &masker);
    let assessment = assessment::assess(request, &loaded, &triage, reading.as_ref());
    let parts = Parts {
        checked,
        silenced,
        imports,
        reading,
        notes,
        tier: triage.tier,
        model,
        usage,
        assessment,
    };
    let mut review = record::assemble(&loaded, parts, &setting, past, &masker)?;
    let ending = Ending { request, loaded: &loaded, setting: &setting, store, masker: &masker };
    ending.post(&mut review, progress);
    ending.keep(&mut review, &evidence);
    attach::attach(&mut review, &request.formats, &loaded, &masker)?;
    Ok(Outcome::Reviewed { fails: ending.fails(&review), review: review.into() })
}

fn check_settings(config: &Config, scope: ScopeKind) -> Result<Settings> {
    if let Some(id) = config.checks.keys().find(|id| checks::find(id).is_none()) {
        let cause = format!("the configuration names the unknown check `{id}`");
        return Err(Error::new(cause, "`proofmark explain` lists the checks"));
    }
    let levels =
        config.checks.iter().map(|(id, level)| (id.clone(), level.0.map_or(Level::Off, Level::At)));
    let overrides =
        if config.strict_overrides { OverridePolicy::Strict } else { OverridePolicy::Honour };
    // A file that is read whole looks new, but has not grown.
    let moot = (scope == ScopeKind::Paths).then(|| ("long-file".to_owned(), Level::Off));
    Ok(Settings { levels: levels.chain(moot).collect(), overrides })
}
