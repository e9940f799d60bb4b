//! Finds an earlier finding's code in the present, and tells whether a new finding repeats it.

use crate::change::{FileChange, Lines, Side, Text, Version};
use crate::context::masked;
use crate::error::Result;
use crate::finding::{Finding, Location};
use crate::mask::Masker;
use crate::report::{AcceptedFinding, Review};
use crate::review::load::Loaded;
use crate::syntax::Outline;
use crate::vet::{merge_duplicates, relocate};

/// Less than this could be anywhere by chance.
const SHORTEST_MOVED_QUOTE: usize = 12;

pub struct Tracer<'a> {
    pub loaded: &'a Loaded,
    pub masker: &'a Masker,
}

pub struct Traced {
    pub then: AcceptedFinding,
    /// The same finding where its code is now; `None` if that code is gone.
    pub now: Option<Finding>,
    /// The path that its file has now.
    pub path: String,
}

impl Tracer<'_> {
    /// With the `round` that they come from, code is also followed into files that it did not have.
    pub fn trace<'f>(
        &self,
        findings: impl Iterator<Item = &'f AcceptedFinding>,
        round: Option<&Review>,
    ) -> Result<Vec<Traced>> {
        let findings: Vec<&AcceptedFinding> = findings.collect();
        let change = &self.loaded.change;
        let outside: Vec<&str> = findings
            .iter()
            .map(|it| it.path())
            .filter(|path| change.file(path).is_none())
            .collect();
        let outside = self.files_at_head(&outside)?;
        let is_new = |file: &&FileChange| {
            round.is_some_and(|round| round.files.iter().all(|it| it.path != file.path))
        };
        let trace = |then: &AcceptedFinding| {
            let own = change
                .file(then.path())
                .or_else(|| outside.iter().find(|file| file.path == then.path()));
            let can_move =
                then.quote.as_ref().is_some_and(|quote| quote.trim().len() >= SHORTEST_MOVED_QUOTE);
            let mut files =
                own.into_iter().chain(change.files.iter().filter(|_| can_move).filter(is_new));
            let location = files.find_map(|file| self.place(then, file));
            let path =
                location.as_ref().map(|it| it.path.as_str()).or(own.map(|file| file.path.as_str()));
            Traced {
                path: path.unwrap_or(then.path()).to_owned(),
                now: location.map(|location| Finding { location, ..then.finding.clone() }),
                then: then.clone(),
            }
        };
        Ok(findings.into_iter().map(trace).collect())
    }

    /// Each of `paths` that is text at the head, as if it were new.
    pub fn files_at_head(&self, paths: &[&str]) -> Result<Vec<FileChange>> {
        let texts: Vec<Option<Text>> = match &self.loaded.repository {
            Some(repository) if !paths.is_empty() => repository.texts(paths)?,
            _ => Vec::new(),
        };
        let file = |(path, text): (&&str, Option<Text>)| {
            FileChange::between(None, Some(Version::text_file(path, text?)))
        };
        Ok(paths.iter().zip(texts).filter_map(file).collect())
    }

    fn place(&self, then: &AcceptedFinding, file: &FileChange) -> Option<Location> {
        let side = then.finding.location.side;
        let (Some(quote), Some(old)) = (&then.quote, then.finding.location.lines()) else {
            return self
                .loaded
                .change
                .file(then.path())
                .map(|file| Location::new(&file.path, Side::Head, None));
        };
        let file = masked(file, self.masker);
        let outline = Outline::of(&file.path, file.text(side)?);
        let home = outline
            .iter()
            .flat_map(Outline::definitions)
            .filter(|it| Some(&it.name) == then.finding.definition.as_ref());
        let homes: Vec<Lines> = home.map(|definition| definition.lines).collect();
        // The same line in another function is other code, unless this one was renamed.
        let is_at_home =
            |lines: &Lines| homes.is_empty() || homes.iter().any(|home| home.overlaps(*lines));
        let found = relocate(&file, side, quote)
            .into_iter()
            .filter(is_at_home)
            .min_by_key(|it| it.first.abs_diff(old.first))?;
        Some(Location::new(
            &file.path,
            side,
            Some(Lines::new(found.first, found.last.max(found.first + old.last - old.first))),
        ))
    }
}

impl Traced {
    /// Whether `fresh` is the same defect in the same code.
    pub fn is_restated_by(&self, fresh: &Finding) -> bool {
        let Some(now) = &self.now else { return false };
        if now.source.is_seat() || fresh.source.is_seat() {
            return merge_duplicates(vec![now.clone(), fresh.clone()]).kept.len() == 1;
        }
        (&now.source, &now.location) == (&fresh.source, &fresh.location)
    }

    /// Whether `fresh` is the same defect in code that has been edited.
    pub fn is_outlived_by(&self, fresh: &Finding) -> bool {
        let then = &self.then.finding;
        let says_the_same = || match then.source.is_seat() {
            true => {
                merge_duplicates(vec![
                    Finding { location: fresh.location.clone(), ..then.clone() },
                    fresh.clone(),
                ])
                .kept
                .len()
                    == 1
            }
            false => (&then.source, &then.title) == (&fresh.source, &fresh.title),
        };
        self.now.is_none()
            && self.path == fresh.location.path
            && then.definition == fresh.definition
            && says_the_same()
    }

    /// A seat may find two defects in one piece of code, which then share a fingerprint.
    fn has_fingerprint_of(&self, fresh: &AcceptedFinding) -> bool {
        self.then.fingerprint == fresh.fingerprint
            && (!fresh.finding.source.is_seat() || self.then.title() == fresh.title())
    }
}

/// For each of `traced`, the index of its repeat in `fresh`, one to one and the surest matches
/// first. `taken` marks the fresh findings that are spoken for.
pub fn pair(
    traced: &[Traced],
    fresh: &[AcceptedFinding],
    taken: &mut [bool],
    looser: &[fn(&Traced, &Finding) -> bool],
) -> Vec<Option<usize>> {
    let mut pairs = vec![None; traced.len()];
    let mut by = |is_repeat: &dyn Fn(&Traced, &AcceptedFinding) -> bool| {
        for (traced, pair) in traced.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            *pair = (0..fresh.len()).find(|&at| {
                !taken[at] && fresh[at].path() == traced.path && is_repeat(traced, &fresh[at])
            });
            pair.iter().for_each(|&at: &usize| taken[at] = true);
        }
    };
    by(&Traced::has_fingerprint_of);
    for is_repeat in looser {
        by(&|traced, fresh| is_repeat(traced, &fresh.finding));
    }
    pairs
}
