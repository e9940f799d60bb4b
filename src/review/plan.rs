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
use crate::history::{self, ContextDigests, EarlierRound, PresentReview, PreviousRound};
use crate::model::ModelSpec;
use crate::process::Progress;
use crate::record::{MAX_FILES, Playbook, Review, Status};
use crate::seats::prompts::{RulesBriefing, instructions};
use crate::seats::{Background, SeatRole};
use crate::store::{SinceOption, Store, input_name, read_text, review_in};
use crate::triage::{self, Triage, TriageOptions};

/// The hex digits that are kept of the digest of a file's context.
const CONTEXT_DIGEST_DIGITS: usize = 16;

/// What a review will do.
pub(super) struct ReviewPlan {
    /// The tier, and the seats with their files.
    pub triage: Triage,
    /// What the record names as its model; `None` if the checks run alone.
    pub model: Option<String>,
    /// The commit messages and the guidance; empty if no model will read them.
    pub background: Background,
    /// What shapes a seat's reading of each file; empty if no model will read it.
    pub contexts: ContextDigests,
    /// The round that this one follows, in a re-review.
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
        contexts: ContextDigests::new(),
        earlier: None,
        is_loop_pass: request.purpose.is_loop_pass(),
    };
    if Playbook::of(config.contract).is_some() {
        plan_playbook(request.playbook, pinned, &mut plan.triage, progress);
    }
    if plan.model.is_some() || request.mode.is_dry_run() {
        plan.background = pinned.background()?;
        plan.contexts = context_digests(loaded, &plan.background);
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
        let tracer = pinned.tracer(masker);
        PreviousRound::new(earlier, &tracer, &pinned.scope, &pinned.config).map(Some)
    }

    /// The paths that no seat reads again, since the earlier round read them as they are.
    pub fn settled_files(&self) -> impl Iterator<Item = &String> {
        self.earlier.iter().flat_map(|earlier| &earlier.settled)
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
        if !config.budget.use_cache {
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

/// For `staff` and `security`: seats a panel where one is called for, and warns of a split before
/// anything is spent.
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
    if let Some(SinceOption::File(path)) = since {
        let help = "give `--since` a JSON record, or `last`";
        let text = read_text(&loaded.start, path, pinned.config.sizes, help)?;
        return review_in(&text, &input_name(path)).map(Some);
    }
    if request.post {
        return Ok(posted.clone());
    }
    if let Some(SinceOption::Last) = since
        && let Some(store) = &loaded.store
    {
        return Ok(last_stored_round(store, loaded)?.or_else(|| posted.clone()));
    }
    Ok(None)
}

/// The review in the store that `--since last` follows.
fn last_stored_round(store: &Store, loaded: &LoadedReview) -> Result<Option<Review>> {
    let pinned = &loaded.pinned;
    let address = loaded.requirements.pull.as_ref().map(|pull| &pull.address);
    let checkout = pinned.current_branch()?;
    let present = PresentReview {
        scope: &pinned.scope,
        change: &pinned.change,
        pull: address.map(|address| (address.project.as_str(), address.number)),
        checkout: checkout.as_deref(),
    };
    history::last_round(store, &present)
}

/// For each file, a digest of all else that shapes a seat's reading of it. Commit messages and others'
/// comments are left out, as every round brings new ones.
fn context_digests(loaded: &LoadedReview, background: &Background) -> ContextDigests {
    let pinned = &loaded.pinned;
    let masker = &Masker::default();
    let common = common_context(loaded, background, masker);
    let rules = RulesBriefing {
        rules: &pinned.rules,
        contract: pinned.config.contract,
        masker,
    };
    let contexts = map_on_cores(&pinned.change.files, |file| {
        let paths = [file.path.as_str()];
        let guidance = background.for_paths(&paths, masker);
        let context = digest([&common, &rules.for_reviewer(&paths), &guidance]);
        (
            file.path.clone(),
            context[..CONTEXT_DIGEST_DIGITS].to_owned(),
        )
    });
    contexts.into_iter().collect()
}

/// A digest of what shapes the reading of every file alike.
fn common_context(loaded: &LoadedReview, background: &Background, masker: &Masker) -> String {
    let pinned = &loaded.pinned;
    let Config {
        contract,
        models,
        refute,
        nits,
        ..
    } = &pinned.config;
    // The code outside the change is the base's, unless the scope leaves some edits out.
    let unchanged_code_id = match pinned.trees() {
        Some(trees) if !trees.is_narrowed() => pinned.scope.base.clone().unwrap_or_default(),
        _ => pinned.tree_key(),
    };
    // Rounds are compared by their model's name. That does not identify an agent's settings or a
    // seat command, so those go into the digest.
    let program = match models.as_ref().map(|models| &models.review) {
        None | Some(ModelSpec::Api { .. }) => String::new(),
        Some(program) => program.identity(),
    };
    digest([
        unchanged_code_id,
        instructions::of_role(SeatRole::Review),
        program,
        format!("{contract} refute={refute} nits={nits}"),
        loaded.requirements.shared_prompt(masker),
        background.universal(masker),
    ])
}
