//! The loop's items and states. No I/O happens here, and only [`Ledger::record`] can approve.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::item::{Item, LoopFinding};
use super::message::{self, Answer};
use crate::record::{Decision, ItemKind, Point};

/// This many passes in a row that resolve nothing and bring nothing new are a stall.
const STALL: u32 = 2;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    state: State,
    /// Every Reviewer pass so far.
    pub cycles: u32,
    pub items: Vec<Item>,
    /// The exemptions that the first pass saw, or that the user has accepted since.
    allowed: Option<BTreeSet<String>>,
    refused: BTreeSet<String>,
    idle_passes: u32,
    /// The cycles before the last pause, which no cap counts again.
    cycles_at_resume: u32,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    #[default]
    ReviewersTurn,
    EditorsTurn,
    /// With the digest of what was approved.
    Approved(String),
    /// With the exemptions to rule on. With none, the questions are the items'.
    NeedsUser(Vec<Exemption>),
    /// With the condition on which it can resume.
    Blocked(String),
    Stalled,
    UserStop,
    Superseded,
}

/// An override, a dismissal or a skipped file: a way for a finding to vanish with no fix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Exemption {
    pub key: String,
    /// Such as "the marker `…` at a.py:3".
    pub what: String,
}

/// What a Reviewer pass gave.
#[derive(Debug, Clone, Default)]
pub(super) struct Pass {
    /// If it is incomplete, what must happen before one can be complete.
    pub shortfall: Option<String>,
    pub exemptions: Vec<Exemption>,
    pub sightings: Vec<LoopFinding>,
    /// Why each earlier key is gone.
    pub resolved: BTreeMap<String, String>,
    /// The digest of what it read.
    pub artifact: String,
}

impl Ledger {
    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn open(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_open())
    }

    /// The open items that do not wait for the user.
    pub fn for_editor(&self) -> impl Iterator<Item = &Item> {
        self.open().filter(|item| item.question().is_none())
    }

    /// Takes a pass. Gives whether its findings were taken as the new truth: those of an incomplete
    /// pass, or of one that an exemption has thinned, close nothing.
    pub fn record(&mut self, pass: Pass, max_passes: u32) -> bool {
        self.cycles += 1;
        let allowed = self
            .allowed
            .get_or_insert_with(|| pass.exemptions.iter().map(|it| it.key.clone()).collect());
        let added = pass
            .exemptions
            .into_iter()
            .filter(|it| !allowed.contains(&it.key));
        let (refused, unasked): (Vec<_>, Vec<_>) =
            added.partition(|it| self.refused.contains(&it.key));
        if !unasked.is_empty() {
            self.state = State::NeedsUser(unasked);
            return false;
        } else if let Some(condition) = pass.shortfall {
            self.state = State::Blocked(condition);
            return false;
        }

        let is_taken = refused.is_empty();
        let has_moved = match is_taken {
            true => self.update(pass.sightings, &pass.resolved),
            false => {
                let standing = self
                    .open()
                    .filter(|it| !self.refused.contains(&it.sighting.key));
                let standing = standing.map(|it| LoopFinding {
                    earlier_key: None,
                    ..it.sighting.clone()
                });
                let sightings = standing.chain(refused.into_iter().map(Exemption::into_blocker));
                self.update(sightings.collect(), &BTreeMap::new())
            }
        };
        self.idle_passes = if has_moved { 0 } else { self.idle_passes + 1 };
        let is_stalled = self.idle_passes >= STALL;
        let asks_user = self.open().any(|item| item.question().is_some());
        let next = self.for_editor().next();
        self.state = match next {
            None if !asks_user => State::Approved(pass.artifact),
            None => State::NeedsUser(Vec::new()),
            Some(_) if is_stalled && asks_user => State::NeedsUser(Vec::new()),
            Some(_) if is_stalled => State::Stalled,
            Some(_) if self.cycles - self.cycles_at_resume >= max_passes => {
                State::Blocked(format!(
                    "The cap on Reviewer passes, {max_passes}, was reached. Run the loop again to allow as many more, or raise `--max-passes`."
                ))
            }
            Some(_) => State::EditorsTurn,
        };
        is_taken
    }

    /// Takes the Editor's message. An invalid one changes nothing, and the error says why.
    pub fn answer(&mut self, message: &str, mask: &dyn Fn(&str) -> String) -> Result<(), String> {
        if self.state != State::EditorsTurn {
            return Err("it is not the Editor's turn".into());
        }
        let open = Vec::from_iter(self.for_editor().map(|item| item.id.as_str()));
        let mut answers = message::parse(message, &open)?;
        for item in &mut self.items {
            if let Some(answer) = answers.remove(&item.id) {
                item.take(
                    Answer {
                        response: mask(&answer.response),
                        ..answer
                    },
                    self.cycles + 1,
                );
            }
        }
        self.state = State::ReviewersTurn;
        Ok(())
    }

    /// Takes the user's answer. Only a plain yes accepts an exemption. Gives whether one was awaited.
    pub fn hear(&mut self, said: &str) -> bool {
        let State::NeedsUser(exemptions) = &self.state else {
            return false;
        };
        let keys = Vec::from_iter(exemptions.iter().map(|it| it.key.clone()));
        let next = if keys.is_empty() {
            State::EditorsTurn
        } else {
            State::ReviewersTurn
        };
        if said
            .trim()
            .trim_end_matches(['.', '!'])
            .eq_ignore_ascii_case("yes")
        {
            self.allowed.get_or_insert_default().extend(keys);
        } else {
            self.refused.extend(keys);
        }
        if next == State::EditorsTurn {
            let asking = self
                .items
                .iter_mut()
                .filter(|item| item.question().is_some());
            asking.for_each(|item| item.user_said = Some(said.to_owned()));
        }
        self.go_on(next);
        true
    }

    /// Leaves a pause that needs no answer. The user may have edited, so the Reviewer goes first.
    pub fn resume(&mut self) {
        if let State::Blocked(_) | State::Stalled | State::UserStop | State::Superseded = self.state
        {
            self.go_on(State::ReviewersTurn);
        }
    }

    /// Withdraws an approval of anything but `artifact`.
    pub fn compare(&mut self, artifact: &str) {
        if matches!(&self.state, State::Approved(approved) if approved != artifact) {
            self.withdraw_approval();
        }
    }

    pub fn withdraw_approval(&mut self) {
        if let State::Approved(_) = self.state {
            self.state = State::Superseded;
        }
    }

    pub fn block(&mut self, condition: String) {
        self.state = State::Blocked(condition);
    }

    /// A loop that has ended in approval has nothing to stop.
    pub fn stop(&mut self) {
        if !matches!(self.state, State::Approved(_)) {
            self.state = State::UserStop;
        }
    }

    /// How many exemptions the work was approved with.
    pub fn exemptions_allowed(&self) -> usize {
        self.allowed.as_ref().map_or(0, BTreeSet::len)
    }

    fn go_on(&mut self, state: State) {
        (self.state, self.idle_passes, self.cycles_at_resume) = (state, 0, self.cycles);
    }

    /// Accounts for every item. Gives whether any was resolved, or is new.
    fn update(
        &mut self,
        mut sightings: Vec<LoopFinding>,
        resolved: &BTreeMap<String, String>,
    ) -> bool {
        let (mut has_moved, mut is_seen) = (false, vec![false; self.items.len()]);
        // Those that the review itself paired go first, as a key may since have passed to another.
        sightings.sort_by_key(|sighting| sighting.earlier_key.is_none());
        for sighting in sightings {
            let key = sighting.earlier_key.as_ref().unwrap_or(&sighting.key);
            let is_free = |&at: &usize| !is_seen[at] && self.items[at].sighting.key == *key;
            match (0..is_seen.len())
                .filter(is_free)
                .min_by_key(|&at| !self.items[at].is_open())
            {
                Some(at) => {
                    has_moved |= self.items[at].see(sighting, self.cycles);
                    is_seen[at] = true;
                }
                None => {
                    self.items
                        .push(Item::new(self.items.len() + 1, sighting, self.cycles));
                    has_moved = true;
                }
            }
        }
        for (item, _) in self
            .items
            .iter_mut()
            .zip(is_seen)
            .filter(|(it, seen)| it.is_open() && !seen)
        {
            // Whatever becomes of the item, its question is still the user's to answer.
            if item.question().is_some() {
                item.hold_for_user(self.cycles);
                continue;
            }
            item.lose(
                self.cycles,
                resolved.get(&item.sighting.key).map(String::as_str),
            );
            has_moved = true;
        }
        has_moved
    }
}

impl State {
    /// `None` while the rounds are active.
    pub fn decision(&self) -> Option<Decision> {
        Some(match self {
            Self::ReviewersTurn | Self::EditorsTurn => return None,
            Self::Approved(_) => Decision::Approved,
            Self::NeedsUser(_) => Decision::NeedsUser,
            Self::Blocked(_) => Decision::Blocked,
            Self::Stalled => Decision::Stalled,
            Self::UserStop => Decision::UserStop,
            Self::Superseded => Decision::Superseded,
        })
    }
}

impl Exemption {
    fn into_blocker(self) -> LoopFinding {
        let point = Point {
            kind: ItemKind::Blocker,
            title: "The user refused an exemption".into(),
            criterion: "Nothing is exempted from review without the user's consent".into(),
            place: None,
            evidence: Some(self.what.clone()),
            risk: format!("A defect stays hidden behind {}.", self.what),
            required_outcome: "Undo it, and fix what it hides.".into(),
        };
        LoopFinding {
            key: self.key,
            earlier_key: None,
            is_arguable: false,
            point,
        }
    }
}
