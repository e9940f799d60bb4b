//! The plan stage: decides who reads what, given what an earlier round has read.

use std::collections::{BTreeMap, BTreeSet};

use tracing::debug;

use super::load::{LoadedReview, PinnedChange};
use super::request::{PlaybookFlags, Purpose, ReviewRequest};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::parallel::map_on_cores;
use crate::code::text::digest;
use crate::config::Config;
use crate::history::{self, Contexts, EarlierRound, PreviousRound};
use crate::model::ModelSpec;
use crate::process::Progress;
use crate::record::{MAX_FILES, Playbook, Review, Status};
use crate::seats::prompts::{RulesBriefing, instructions};
use crate::seats::{Background, SeatRole};
use crate::store::{SinceOption, input_name, read_text, review_in};
use crate::triage::{self, Triage, TriageOptions};

/// What a review will do.
pub(super) struct ReviewPlan {
    /// The tier, and the seats with their files.
    pub triage: Triage,
    /// What the record names as its model; `None` if the checks run alone.
    pub model: Option<String>,
    /// The commit messages and the guidance; empty if no model will read them.
    pub background: Background,
    pub contexts: Contexts,
    pub earlier: Option<EarlierRound>,
    /// Whether an Editor will answer the review.
    pub is_loop_pass: bool,
}

/// Plans the review of a loaded change.
pub(super) fn plan(
    request: &ReviewRequest,
    loaded: &LoadedReview,
    progress: &dyn Progress,
) -> Result<ReviewPlan> {
    let pinned = &loaded.pinned;
    let config = &pinned.config;
    let options = TriageOptions {
        tier: config.tier,
        cap: config.tier_cap,
        sensitive: &config.sensitive,
    };
    let mut plan = ReviewPlan {
        triage: triage::triage(&pinned.change, &options),
        model: request.mode.model_name(config.models.as_ref()),
        background: Background::default(),
        contexts: Contexts::new(),
        earlier: None,
        is_loop_pass: request.purpose.is_loop_pass(),
    };
    if Playbook::of(config.contract).is_some() {
        plan_playbook(request.playbook, pinned, &mut plan.triage, progress);
    }
    if plan.model.is_some() || request.mode.is_dry_run() {
        plan.background = pinned.background()?;
        plan.contexts = contexts(loaded, &plan.background);
    }
    if let Some(review) = earlier_review(request, loaded)? {
        let disputes = match &request.purpose {
            Purpose::LoopPass(pass) => pass.disputes.clone(),
            Purpose::Review { .. } | Purpose::Eval => BTreeMap::new(),
        };
        plan.follow(review, disputes, pinned);
    }
    Ok(plan)
}

impl ReviewPlan {
    /// The earlier round, with its findings traced to the present code.
    pub fn previous_round<'a>(
        &'a self,
        pinned: &'a PinnedChange,
        masker: &'a Masker,
    ) -> Result<Option<PreviousRound<'a>>> {
        let Some(earlier) = &self.earlier else {
            return Ok(None);
        };
        PreviousRound::new(
            earlier,
            &pinned.tracer(masker),
            &pinned.scope,
            &pinned.config,
        )
        .map(Some)
    }

    /// Makes this a further round of `review`. No seat reads a file that it has settled.
    fn follow(
        &mut self,
        review: Review,
        disputes: BTreeMap<String, String>,
        pinned: &PinnedChange,
    ) {
        let settled = match self.why_not_reusable(&review, &pinned.config) {
            Some(reason) => {
                debug!(
                    reason,
                    "every file is read again, and not taken from the earlier round"
                );
                BTreeSet::new()
            }
            None => history::settled_files(&review, &pinned.change, &self.contexts),
        };
        for path in &settled {
            debug!(
                path,
                "no seat reads a file again: the earlier round read it as it is"
            );
        }
        for seat in &mut self.triage.seats {
            seat.paths.retain(|path| !settled.contains(path));
        }
        self.triage.seats.retain(|seat| !seat.paths.is_empty());
        self.earlier = Some(EarlierRound {
            review,
            settled,
            disputes,
        });
    }

    /// Why an earlier review's reading cannot stand in for this one's; `None` if it can.
    fn why_not_reusable(&self, earlier: &Review, config: &Config) -> Option<&'static str> {
        if !config.spending.use_cache {
            Some("`--no-cache` is set")
        } else if earlier.status != Status::Complete {
            // An incomplete review may have read a file, and then lost what it found there.
            Some("that round was incomplete, or had no model")
        } else if earlier.tier < self.triage.tier {
            Some("that round had a lower tier")
        } else if earlier.model != self.model {
            Some("that round had another model")
        } else {
            None
        }
    }
}

/// For `staff` and `security`: seats a panel where one is due, and warns of a split before anything
/// is spent.
fn plan_playbook(
    flags: PlaybookFlags,
    pinned: &PinnedChange,
    triage: &mut Triage,
    progress: &dyn Progress,
) {
    if flags.panel || triage.calls_for_panel() {
        triage.seat_panel();
    }
    let files = pinned.change.files.len();
    if files > MAX_FILES && !flags.cohesive {
        progress.event(&format!(
            "{files} files, {} lines — recommend Split required unless author confirms cohesive \
             scope (`--cohesive`)",
            triage.changed_lines
        ));
    }
}

/// The review that this one follows, if any. What was posted is what a pull request's readers have
/// seen, so a post always follows that.
fn earlier_review(request: &ReviewRequest, loaded: &LoadedReview) -> Result<Option<Review>> {
    let pinned = &loaded.pinned;
    let posted = &loaded.requirements.context.posted;
    let since = match &request.purpose {
        Purpose::Review { since } => since,
        Purpose::LoopPass(pass) => return Ok(pass.earlier.clone()),
        Purpose::Eval => return Ok(None),
    };
    match (since, &loaded.store) {
        (Some(SinceOption::File(path)), _) => {
            let help = "give `--since` a JSON record, or `last`";
            let text = read_text(&loaded.start, path, pinned.config.sizes, help)?;
            review_in(&text, &input_name(path)).map(Some)
        }
        _ if request.post => Ok(posted.clone()),
        (Some(SinceOption::Last), Some(store)) => {
            let address = loaded.requirements.pull.as_ref().map(|pull| &pull.address);
            let pull = address.map(|address| (address.project.as_str(), address.number));
            let branch = pinned.current_branch()?;
            let stored = history::last_round(
                store,
                &pinned.scope,
                &pinned.change,
                pull,
                branch.as_deref(),
            )?;
            Ok(stored.or_else(|| posted.clone()))
        }
        _ => Ok(None),
    }
}

/// For each file, a digest of all else that shapes a seat's reading of it. Commit messages and others'
/// comments are left out, as every round brings new ones.
fn contexts(loaded: &LoadedReview, background: &Background) -> Contexts {
    let pinned = &loaded.pinned;
    let Config {
        contract,
        models,
        refute,
        nits,
        ..
    } = &pinned.config;
    let masker = &Masker::default();
    // The code outside the change is the base's, unless the scope leaves some edits out.
    let other_code = match pinned.trees() {
        Some(trees) if !trees.is_narrowed() => pinned.scope.base.clone().unwrap_or_default(),
        _ => pinned.tree_key(),
    };
    // A record names its model, which says little of an agent and nothing of a seat command.
    let program = match models.as_ref().map(|models| &models.review) {
        None | Some(ModelSpec::Api { .. }) => String::new(),
        Some(program) => program.identity(),
    };
    let common = digest([
        other_code,
        instructions::of_role(SeatRole::Review),
        program,
        format!("{contract} refute={refute} nits={nits}"),
        loaded.requirements.shared_prompt(masker),
        background.universal(masker),
    ]);
    let rules = RulesBriefing {
        rules: &pinned.rules,
        contract: *contract,
        masker,
    };
    let contexts = map_on_cores(&pinned.change.files, |file| {
        let paths = [file.path.as_str()];
        let all = digest([
            &common,
            &rules.for_reviewer(&paths),
            &background.for_paths(&paths, masker),
        ]);
        (file.path.clone(), all[..16].to_owned())
    });
    contexts.into_iter().collect()
}
