//! Has seats judge what no check can. They add findings, and have no way to clear a check's.

use std::collections::{BTreeSet, HashMap};

use super::checked_package::{CheckedPackage, as_change};
use crate::checks::Rules;
use crate::code::change::{Change, Lines, is_source_path};
use crate::code::finding::{Finding, Location, Source};
use crate::code::mask::Masker;
use crate::code::parallel::map_on_threads;
use crate::code::text::{shortened, some_of};
use crate::config::Config;
use crate::record::{Contract, Rejected, Unverified};
use crate::seats::{
    AnnotatedFile, Bundle, Claim, ReplySource, RulesBriefing, Seat, SeatError, SeatRole,
    SkillReply, ask, fenced, is_withheld, masked, pack, skill_finding,
};
use crate::skills::{Inspection, Kind, NotReviewed, Package, PackageFile};
use crate::vet::{Anchorer, Refuter, Vetted, Vetting};

const MAX_LISTED: usize = 40;

/// The masked files that a model reads: a package's instructions and its scripts.
pub(super) struct ModelFiles {
    shown: Change,
    /// The other text files, which only the checks read.
    others: Vec<String>,
}

#[derive(Default)]
pub(super) struct SkillSeatResults {
    pub found: Inspection,
    pub rejected: Vec<Rejected>,
    pub done_well: Option<String>,
    pub questions: Vec<String>,
    pub enforces_discipline: bool,
    /// Whether a seat read every file of the dossier.
    pub is_whole: bool,
}

/// One package before the seats.
struct Case<'a> {
    examined: &'a CheckedPackage,
    dossier: &'a ModelFiles,
    listings: HashMap<&'a str, &'a AnnotatedFile<'a>>,
    shared: String,
    /// What the checks found.
    known: Vec<Finding>,
}

impl ModelFiles {
    pub fn of(package: &Package, masker: &Masker) -> Self {
        let is_for_model = |file: &&PackageFile| {
            let is_script =
                file.is_executable || is_source_path(&file.path) && package.kind == Kind::Skill;
            let is_manifest =
                package.kind != Kind::Skill && file.has_extension("json") && file.size < 32_000;
            (file.has_extension("md") || is_script || is_manifest)
                && !file.is_member
                && !package.is_aside(file)
        };
        let texts = package.files().iter().filter(|file| file.text().is_some());
        let change = as_change(texts.clone().filter(is_for_model));
        let readable = change
            .files
            .iter()
            .filter(|file| !is_withheld(file) && !file.edits().is_empty());
        let shown = Change {
            files: readable.map(|file| masked(file, masker)).collect(),
        };
        let others = texts.filter(|file| shown.file(&file.path).is_none());
        Self {
            others: others.map(|file| file.path.clone()).collect(),
            shown,
        }
    }
}

/// A judgement for each package. Every package goes through a stage before any starts the next, so
/// that an exchange folder gets all of a stage's prompts at once.
pub(super) fn judge(
    all: &[CheckedPackage],
    seating: &dyn ReplySource,
    config: &Config,
    masker: &Masker,
) -> Vec<Option<SkillSeatResults>> {
    let dossiers = Vec::from_iter(all.iter().filter_map(|it| Some((it, it.dossier.as_ref()?))));
    let listings: Vec<Vec<AnnotatedFile>> = dossiers
        .iter()
        .map(|(_, it)| it.shown.files.iter().map(AnnotatedFile::of).collect())
        .collect();
    let case = |(&(examined, dossier), listings)| Case::new(examined, dossier, listings, all);
    let cases: Vec<Case> = dossiers.iter().zip(&listings).map(case).collect();
    let budget = |case: &Case| config.spending.material_bytes(case.shared.len());

    let readings = map_on_threads(seating.jobs(), &cases, |case| {
        case.read(seating, budget(case))
    });
    if seating.is_waiting() {
        return Vec::new();
    }
    let rules = Rules::default();
    let briefing = RulesBriefing {
        rules: &rules,
        contract: Contract::default(),
        masker,
    };
    let vet = |(case, (_, claims)): &(&Case, &(SkillSeatResults, Vec<Claim>))| {
        let Case {
            dossier,
            listings,
            shared,
            known,
            ..
        } = case;
        let (shown, budget) = (&dossier.shown, budget(case));
        let refutation = Refuter {
            seating,
            shown,
            listings,
            toolbox: None,
            shared,
            briefing,
            budget,
        };
        let mut vetting = Vetting::new(refutation, known);
        let candidates = vetting.candidates(claims.clone());
        // What is accepted this early only restates a check's finding.
        vetting.vetted.findings.clear();
        if config.refute {
            vetting.refute(candidates)
        } else {
            vetting.accept_unrefuted(candidates)
        }
        vetting.vetted
    };
    let vetted = map_on_threads(
        seating.jobs(),
        &Vec::from_iter(cases.iter().zip(&readings)),
        vet,
    );
    let judged = cases.iter().zip(readings).zip(vetted);
    judged
        .map(|((case, (judgement, _)), vetted)| Some(case.settle(judgement, vetted)))
        .collect()
}

impl<'a> Case<'a> {
    fn new(
        examined: &'a CheckedPackage,
        dossier: &'a ModelFiles,
        listings: &'a Vec<AnnotatedFile<'a>>,
        all: &[CheckedPackage],
    ) -> Self {
        let line = |it: &CheckedPackage| {
            format!(
                "{}: {}\n",
                it.profile.name,
                shortened(&it.profile.description, 400)
            )
        };
        let is_sibling = |it: &&CheckedPackage| {
            it.kind == Kind::Skill
                && it.place != examined.place
                && it.place.parent() == examined.place.parent()
        };
        let siblings: String = all
            .iter()
            .filter(is_sibling)
            .take(MAX_LISTED)
            .map(line)
            .collect();
        let kind = format!("{:?}", examined.kind).to_lowercase();
        let mut shared = format!(
            "Under review is an agent's {kind}, whole:\n{}",
            fenced(&kind, &line(examined))
        );
        if !siblings.is_empty() {
            shared += &format!(
                "The skills installed beside it:\n{}",
                fenced("siblings", &siblings)
            );
        }
        let known = examined.inspection.findings.iter().map(|it| {
            let location = Location::new(&it.path, Default::default(), it.line.map(Lines::one));
            Finding::new(
                Source::Check(it.rule.clone()),
                it.severity.for_seats(),
                location,
                it.issue.clone(),
            )
        });
        let listings = listings
            .iter()
            .map(|it| (it.file.path.as_str(), it))
            .collect();
        Self {
            examined,
            dossier,
            listings,
            shared,
            known: known.collect(),
        }
    }

    fn read(&self, seating: &dyn ReplySource, budget: usize) -> (SkillSeatResults, Vec<Claim>) {
        let shown = &self.dossier.shown;
        let mut listings =
            Vec::from_iter(shown.files.iter().map(|it| self.listings[it.path.as_str()]));
        listings.sort_by_key(|it| it.file.path.contains('/'));
        let mut waiting: Vec<Bundle> = pack(&listings, budget).into_iter().rev().collect();
        let (mut judgement, mut claims) = (SkillSeatResults::default(), Vec::new());
        let (mut unread, mut causes) = (BTreeSet::new(), BTreeSet::new());
        while let Some(bundle) = waiting.pop() {
            let seat = self.seat(&bundle);
            match ask::<SkillReply>(seating, &seat) {
                Ok(reply) => {
                    let listed = Vec::from_iter(
                        reply
                            .review
                            .reviewed
                            .iter()
                            .filter_map(|it| shown.file_as_cited(it)),
                    );
                    unread.extend(
                        bundle
                            .paths()
                            .into_iter()
                            .filter(|&path| listed.iter().all(|it| it.path != path)),
                    );
                    let strength = reply
                        .done_well
                        .filter(|it| Anchorer::new(shown).locate(&it.path, &it.quote).is_some());
                    judgement.done_well = judgement.done_well.or(strength.map(|it| it.text));
                    judgement.enforces_discipline |= reply.enforces_discipline;
                    judgement.questions.extend(reply.questions);
                    judgement
                        .found
                        .enhancements
                        .extend(reply.enhancements.into_iter().take(3));
                    claims.extend(reply.review.into_claims("review"));
                }
                Err(SeatError::Overflow(_)) if let Some([first, second]) = bundle.halves() => {
                    waiting.extend([second, first])
                }
                Err(miss) => {
                    unread.extend(bundle.paths());
                    causes.insert(format!(" Its seat failed: {miss}"));
                }
            }
        }
        judgement.questions.truncate(3);
        judgement.is_whole = unread.is_empty();
        let mut declare = |paths: &[&str], reason: String, incomplete| {
            let item = (!paths.is_empty()).then_some(NotReviewed {
                path: None,
                reason,
                incomplete,
            });
            judgement.found.not_reviewed.extend(item);
        };
        let (unread, others) = (
            Vec::from_iter(unread),
            Vec::from_iter(self.dossier.others.iter().map(String::as_str)),
        );
        declare(
            &unread,
            format!(
                "Not read by the model: {}.{}",
                some_of(&unread),
                String::from_iter(causes)
            ),
            true,
        );
        declare(
            &others,
            format!("Read by the checks alone: {}", some_of(&others)),
            false,
        );
        (judgement, claims)
    }

    fn seat(&self, bundle: &Bundle) -> Seat {
        let known = self.known.iter().take(MAX_LISTED);
        let known: String = known
            .map(|it| format!("{}: {}\n", it.location, shortened(&it.title, 300)))
            .collect();
        let mut material = bundle.render();
        if !known.is_empty() {
            material += &format!(
                "\nAlready reported, so do not repeat these:\n{}",
                fenced("findings", &known)
            );
        }
        // A seat's name becomes a file's, and a skill's name can be anything.
        let name = self
            .examined
            .profile
            .name
            .replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        Seat::new(
            &format!("review-{name:.40}"),
            SeatRole::Skill,
            &self.shared,
            material,
        )
    }

    fn settle(&self, mut judgement: SkillSeatResults, vetted: Vetted) -> SkillSeatResults {
        judgement.rejected = vetted.rejected;
        for finding in vetted.findings {
            match skill_finding(&finding, &self.dossier.shown) {
                Ok(finding) => judgement.found.findings.push(finding),
                Err(reason) => judgement.rejected.push(Rejected::of(finding, reason)),
            }
        }
        let notes = vetted
            .notes
            .into_iter()
            .filter(|it| it.topic.is_some())
            .map(|it| Unverified::new(it.text));
        let open = vetted.unverified.into_iter().chain(notes);
        judgement
            .found
            .not_reviewed
            .extend(open.map(|it| NotReviewed {
                path: None,
                reason: it.text,
                incomplete: it.incomplete,
            }));
        judgement
    }
}
