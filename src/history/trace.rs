//! Finds an earlier finding's code in the present.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::Traced;
use crate::code::change::{Change, FileChange, Lines, PinnedExtent, Repository, Side, Version};
use crate::code::error::Result;
use crate::code::finding::{Finding, Location};
use crate::code::mask::Masker;
use crate::code::syntax::Outline;
use crate::code::text::{Text, shortened};
use crate::record::{AcceptedFinding, Review};
use crate::seats::masked;
use crate::vet::CompactText;

/// Less than this could be anywhere by chance.
const SHORTEST_MOVED_QUOTE: usize = 12;
const QUOTED_LINES: usize = 20;
const QUOTED_WIDTH: usize = 400;
/// How far from its old place, and how much alike, the edited form of a line is looked for.
const EDIT_DISTANCE_LINES: u32 = 200;
const MIN_LIKENESS: f64 = 0.5;

/// Reads the present code, masked, for findings to be quoted from and looked for in.
pub struct Tracer<'a> {
    pub change: &'a Change,
    /// The whole head. A patch has none.
    pub repository: Option<&'a dyn Repository>,
    pub masker: &'a Masker,
}

/// One side of a masked file, ready for many searches.
struct Searchable<'a> {
    file: &'a FileChange,
    side: Side,
    squeezed: CompactText<'a>,
    outline: Option<Outline>,
}

/// The files that findings are looked for in. Each side is prepared once, when first needed.
struct Index<'a> {
    files: &'a BTreeMap<String, FileChange>,
    sides: BTreeMap<(&'a str, Side), Option<Searchable<'a>>>,
}

/// The cited lines as a record holds them.
pub fn quote(file: &FileChange, location: &Location) -> Option<String> {
    let code = file.text(location.side)?.slice(location.lines()?);
    let lines: Vec<String> = code
        .lines()
        .take(QUOTED_LINES)
        .map(|line| shortened(line, QUOTED_WIDTH))
        .collect();
    Some(lines.join("\n"))
}

impl Tracer<'_> {
    /// With the `round` that they come from, code is also followed into files that it did not have.
    pub(super) fn trace<'f>(
        &self,
        findings: impl Iterator<Item = &'f AcceptedFinding>,
        round: Option<&Review>,
    ) -> Result<Vec<Traced>> {
        let findings: Vec<&AcceptedFinding> = findings.collect();
        if findings.is_empty() {
            return Ok(Vec::new());
        }
        let mut new_paths: Vec<&str> = Vec::new();
        if let Some(round) = round {
            let known: BTreeSet<&str> = round.files.iter().map(|it| it.path.as_str()).collect();
            let paths = self.change.files.iter().map(|file| file.path.as_str());
            new_paths.extend(paths.filter(|path| !known.contains(path)));
        }
        let files = self.files(findings.iter().map(|it| it.path()).chain(new_paths.clone()))?;
        let mut index = Index {
            files: &files,
            sides: BTreeMap::new(),
        };

        let mut all = Vec::with_capacity(findings.len());
        for then in findings {
            let mut traced = self.follow(then, &new_paths, &mut index)?;
            traced.is_edited |=
                round.is_some_and(|round| round.memory.unconfirmed.contains(&then.fingerprint));
            all.push(traced);
        }
        Ok(all)
    }

    /// Each of `paths` that the change or the head has, masked, under the path that was asked for.
    pub fn files<'p>(
        &self,
        paths: impl Iterator<Item = &'p str>,
    ) -> Result<BTreeMap<String, FileChange>> {
        let mut files = BTreeMap::new();
        let mut unchanged = Vec::new();
        for path in paths.collect::<BTreeSet<_>>() {
            match self.change.file(path) {
                Some(file) => _ = files.insert(path.to_owned(), masked(file, self.masker)),
                None => unchanged.push(path),
            }
        }
        for file in self.files_at_head(&unchanged)? {
            files.insert(file.path.clone(), masked(&file, self.masker));
        }
        Ok(files)
    }

    /// Each of `paths` that is text at the head, as if it were new.
    pub fn files_at_head(&self, paths: &[&str]) -> Result<Vec<FileChange>> {
        let texts: Vec<Option<Text>> = match &self.repository {
            Some(repository) if !paths.is_empty() => repository.texts(paths)?,
            _ => Vec::new(),
        };
        let file = |(path, text): (&&str, Option<Text>)| {
            FileChange::between(None, Some(Version::text_file(path, text?)))
        };
        Ok(paths.iter().zip(texts).filter_map(file).collect())
    }

    fn follow(
        &self,
        then: &AcceptedFinding,
        new_paths: &[&str],
        index: &mut Index,
    ) -> Result<Traced> {
        let own = index.files.get(then.path());
        let path = own.map_or(then.path(), |file| &file.path).to_owned();
        let whole_path = Location::new(&path, Side::Head, None);
        let found = match &then.quote {
            None => self.change.file(then.path()).map(|_| whole_path.clone()),
            Some(quote) => {
                let can_move = quote.trim().len() >= SHORTEST_MOVED_QUOTE;
                let others = if can_move { new_paths } else { &[] };
                let mut paths = std::iter::once(then.path()).chain(others.iter().copied());
                paths.find_map(|path| {
                    let file = index.side(path, then.finding.location.side)?;
                    // In another file and another function, the same lines are other code.
                    let is_stranger = path != then.path()
                        && then.finding.definition.is_some()
                        && file.definitions_of(then).is_empty();
                    if is_stranger {
                        None
                    } else {
                        file.place(then, quote)
                    }
                })
            }
        };
        if let Some(location) = found {
            let finding = Finding {
                location,
                ..then.finding.clone()
            };
            return Ok(Traced::unedited(then.clone(), finding));
        }

        let mut now = then.clone();
        now.finding.location = whole_path;
        now.finding.replacement = None;
        let mut has_definition = false;
        if let Some(head) = index.side(then.path(), Side::Head) {
            has_definition = !head.definitions_of(then).is_empty();
            // Only a seat's finding is carried to edited code, so only it is worth the search.
            if (then.finding.source.is_seat() || then.finding.raised_by().is_some())
                && let Some(location) = head.likest_line(then)
            {
                now.quote = quote(head.file, &location);
                now.finding.location = location;
            }
        }
        let is_file_gone = self.is_gone(&path, own)?;
        Ok(Traced {
            then: then.clone(),
            now,
            is_there: false,
            is_edited: true,
            has_definition,
            is_file_gone,
        })
    }

    /// Whether the head is known to lack a path. `file` is what was read there.
    fn is_gone(&self, path: &str, file: Option<&FileChange>) -> Result<bool> {
        Ok(match (file, &self.repository) {
            (Some(file), _) => file.version(Side::Head).is_none(),
            (None, Some(head)) => {
                let listing = head.listing()?;
                listing.extent == PinnedExtent::Whole && listing.mode(path).is_none()
            }
            (None, None) => false,
        })
    }
}

impl<'a> Index<'a> {
    fn side(&mut self, path: &str, side: Side) -> Option<&Searchable<'a>> {
        let (path, file) = self.files.get_key_value(path)?;
        let prepare = || {
            let text = file.text(side)?;
            let outline = Outline::of(&file.path, text);
            Some(Searchable {
                file,
                side,
                squeezed: CompactText::of(text, side),
                outline,
            })
        };
        self.sides
            .entry((path, side))
            .or_insert_with(prepare)
            .as_ref()
    }
}

impl Searchable<'_> {
    /// Where the finding's code stands, exactly as it was quoted. At the base, only removed lines count.
    fn place(&self, then: &AcceptedFinding, quote: &str) -> Option<Location> {
        let old = then.finding.location.lines().unwrap_or(Lines::one(1));
        let homes = self.definitions_of(then);
        let mut places = self.squeezed.relocate(quote);
        places.retain(|&lines| self.side == Side::Head || self.file.changes(self.side, lines));
        // The same line in another function is other code, unless this one was renamed.
        places.retain(|&lines| homes.is_empty() || homes.iter().any(|home| home.overlaps(lines)));
        let found = places
            .into_iter()
            .min_by_key(|it| it.first.abs_diff(old.first))?;
        let last = found.last.max(found.first + old.last - old.first);
        Some(Location::new(
            &self.file.path,
            self.side,
            Some(Lines::new(found.first, last)),
        ))
    }

    /// The line that the first quoted one was most likely edited into.
    fn likest_line(&self, then: &AcceptedFinding) -> Option<Location> {
        let quoted = then
            .quote
            .as_deref()?
            .lines()
            .map(str::trim)
            .find(|it| !it.is_empty())?;
        let mut homes = self.definitions_of(then);
        if homes.is_empty() {
            let old = then.finding.location.lines().unwrap_or(Lines::one(1));
            homes.push(old.widened(EDIT_DISTANCE_LINES));
        }
        let mut best = None;
        let mut best_likeness = MIN_LIKENESS;
        for (number, line) in self.file.text(self.side)?.lines() {
            if line.len() > QUOTED_WIDTH || !homes.iter().any(|it| it.overlaps(Lines::one(number)))
            {
                continue;
            }
            let likeness = strsim::normalized_levenshtein(quoted, line.trim());
            if likeness > best_likeness {
                best = Some(Location::at(&self.file.path, Lines::one(number)));
                best_likeness = likeness;
            }
        }
        best
    }

    /// The lines of each function or type that has the name of the one round the finding.
    fn definitions_of(&self, then: &AcceptedFinding) -> Vec<Lines> {
        let all = self.outline.iter().flat_map(Outline::definitions);
        let named = all.filter(|it| Some(&it.name) == then.finding.definition.as_ref());
        named.map(|definition| definition.lines).collect()
    }
}
