//! Searches one file for an earlier finding's code, as it was quoted or as it may have been edited.

use std::collections::BTreeMap;

use crate::code::change::{FileChange, Lines, Side};
use crate::code::finding::{Finding, Location};
use crate::code::syntax::Outline;
use crate::vet::CompactText;

/// The most characters of one line that a record quotes.
pub(super) const MAX_QUOTED_WIDTH: usize = 400;
/// How far from its old place an edited line is looked for, if no definition bounds the search.
const MAX_LINES_MOVED: u32 = 200;
/// How far from its old place a quote is looked for, at each try.
const SEARCH_MARGINS: [u32; 4] = [16, 256, 4096, u32::MAX];
/// The similarity, from 0 to 1, that a line must exceed to pass for the edited form of another.
const MIN_SIMILARITY: f64 = 0.5;

/// The files that findings are looked for in. Each side is prepared once, when first needed.
pub(super) struct SearchableFiles<'a> {
    files: &'a BTreeMap<String, FileChange>,
    /// The sides prepared so far. One that has no text is `None`.
    sides: BTreeMap<(&'a str, Side), Option<SearchableSide<'a>>>,
}

/// One side of a masked file, ready for many searches.
pub(super) struct SearchableSide<'a> {
    pub file: &'a FileChange,
    side: Side,
    compact: CompactText,
    outline: Option<Outline>,
}

impl<'a> SearchableFiles<'a> {
    /// Takes masked files, each under the path by which it will be asked for.
    pub fn new(files: &'a BTreeMap<String, FileChange>) -> Self {
        Self {
            files,
            sides: BTreeMap::new(),
        }
    }

    /// The file that had this path. It may have been renamed since.
    pub fn file(&self, path: &str) -> Option<&'a FileChange> {
        self.files.get(path)
    }

    /// One side of the file that had this path, if that side is text.
    pub fn side(&mut self, path: &str, side: Side) -> Option<&SearchableSide<'a>> {
        let (path, file) = self.files.get_key_value(path)?;
        self.sides
            .entry((path, side))
            .or_insert_with(|| SearchableSide::new(file, side))
            .as_ref()
    }
}

impl<'a> SearchableSide<'a> {
    fn new(file: &'a FileChange, side: Side) -> Option<Self> {
        let text = file.text(side)?;
        Some(Self {
            file,
            side,
            compact: CompactText::new(text, side),
            outline: Outline::parse(&file.path, text),
        })
    }

    /// Whether a function or type here has the name of the one that held the finding.
    pub fn has_definition_of(&self, finding: &Finding) -> bool {
        !self.definitions_of(finding).is_empty()
    }

    /// Where the finding's code stands, as it was quoted. At the base, only removed lines count.
    pub fn find_quote(&self, finding: &Finding, quote: &str) -> Option<Location> {
        let old = old_lines(finding);
        let nearest_in = |region| {
            let mut places = self.compact.relocate(quote, region);
            if self.side == Side::Base {
                places.retain(|&lines| self.file.changes(Side::Base, lines));
            }
            places
                .into_iter()
                .min_by_key(|lines| lines.first.abs_diff(old.first))
        };
        // The same line in another function is other code, unless this one was renamed.
        let definitions = self.definitions_of(finding);
        let nearest = if definitions.is_empty() {
            // Most code has hardly moved, so the search widens from where it was.
            let mut margins = SEARCH_MARGINS.into_iter();
            margins.find_map(|margin| nearest_in(Lines::one(old.first).widened(margin)))?
        } else {
            let places = definitions.into_iter().filter_map(nearest_in);
            places.min_by_key(|lines| lines.first.abs_diff(old.first))?
        };
        // The quote may be only the start of the cited lines.
        let last = nearest.last.max(nearest.first + old.last - old.first);
        let lines = Lines::new(nearest.first, last);
        Some(Location::new(&self.file.path, self.side, Some(lines)))
    }

    /// The line that the first line of the quote was most likely edited into.
    pub fn most_similar_line(&self, finding: &Finding, quote: &str) -> Option<Location> {
        let quoted = quote.lines().map(str::trim).find(|line| !line.is_empty())?;
        let mut regions = self.definitions_of(finding);
        if regions.is_empty() {
            regions.push(old_lines(finding).widened(MAX_LINES_MOVED));
        }
        let mut best = None;
        let mut best_similarity = MIN_SIMILARITY;
        let text = self.file.text(self.side)?;
        let numbers = regions
            .iter()
            .flat_map(|it| it.first..=it.last.min(text.line_count()));
        for number in numbers {
            let line = text.line(number);
            if line.len() > MAX_QUOTED_WIDTH {
                continue;
            }
            let similarity = strsim::normalized_levenshtein(quoted, line.trim());
            if similarity > best_similarity {
                best = Some(number);
                best_similarity = similarity;
            }
        }
        Some(Location::at(&self.file.path, Lines::one(best?)))
    }

    /// The lines of each function or type that has the name of the one that held the finding.
    fn definitions_of(&self, finding: &Finding) -> Vec<Lines> {
        let (Some(outline), Some(name)) = (&self.outline, &finding.definition) else {
            return Vec::new();
        };
        outline
            .named(name.rsplit('.').next().unwrap_or(name))
            .filter(|definition| definition.name == *name)
            .map(|definition| definition.lines)
            .collect()
    }
}

/// The lines that a finding cited, or the first line if it cited a whole file.
fn old_lines(finding: &Finding) -> Lines {
    finding.location.lines().unwrap_or(Lines::one(1))
}
