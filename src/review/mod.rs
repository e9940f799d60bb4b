//! The review of a change, from the scope to the record.

mod coverage;
mod gates;
mod imports;
mod load;
mod reading;
mod record;

use std::path::PathBuf;

use self::imports::Imports;
use self::reading::Reading;
use crate::change::ScopeKind;
use crate::checks::{self, Level, OverridePolicy, Settings};
use crate::config::{Config, Layer};
use crate::error::{Error, Result};
use crate::git::ScopeRequest;
use crate::mask::Masker;
use crate::model::{Caps, Meter};
use crate::pipeline::{Progress, Runner};
use crate::process::Cancel;
use crate::report::Review;

/// All that a front end decides.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub scope: ScopeRequest,
    /// A patch to review in place of a scope; `-` is standard input.
    pub patch: Option<PathBuf>,
    /// Other linters' SARIF files.
    pub imports: Vec<PathBuf>,
    /// Settings that beat the repository's, strongest first.
    pub above: Vec<Layer>,
    /// Settings that the repository's beat.
    pub below: Layer,
}

pub struct Finished {
    pub review: Review,
    /// Whether the findings fail `fail_on`.
    pub fails: bool,
}

pub fn run(request: &Request, progress: &dyn Progress, cancel: &Cancel) -> Result<Finished> {
    progress.stage("reading the change");
    let loaded = load::load(request, cancel)?;
    let config = &loaded.config;

    progress.stage("running the checks");
    let mut checked = checks::run(
        &loaded.change,
        loaded.repository.as_deref(),
        &check_settings(config, loaded.scope.kind)?,
    );
    let mut masker = Masker::for_change(&loaded.change);
    let mut imports = Imports::read(request, &loaded, &masker)?;
    checked.findings.append(&mut imports.findings);
    cancel.check()?;

    let meter = Meter::new(Caps { requests: 300, tokens: 10_000_000 });
    let mut reading = None;
    if let Some(spec) = &config.model {
        let model = spec.open(&request.scope.start()?);
        model.key().into_iter().for_each(|key| masker.learn(key));
        let runner = Runner {
            model: model.as_ref(),
            masker: &masker,
            seat_timeout: config.seat_timeout,
            reply_bytes: config.reply_bytes,
            meter: &meter,
            progress,
            cancel,
        };
        reading = Some(Reading::of(&loaded.change, &checked.findings, &runner));
        cancel.check()?;
    }

    let review = record::assemble(&loaded, checked, imports, reading, meter.usage(), &masker)?;
    let fails = review.findings.iter().any(|accepted| config.fail_on.fails(&accepted.finding));
    Ok(Finished { review, fails })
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
