//! Finds, among many locations, those that may overlap one more.

use std::collections::HashMap;

use super::location::Location;

/// How many lines share one entry of the index.
const LINES_IN_A_STRETCH: u32 = 16;
/// A location that crosses more stretches is filed under its whole file.
const MAX_STRETCHES: u32 = 16;

/// Numbers, such as indexes into a list of findings, filed by location.
#[derive(Default)]
pub struct LocationIndex<'a> {
    by_path: HashMap<&'a str, FileIndex>,
}

#[derive(Default)]
struct FileIndex {
    all: Vec<usize>,
    /// Those whose location has no lines, or a great many.
    wide: Vec<usize>,
    by_stretch: HashMap<u32, Vec<usize>>,
}

impl<'a> LocationIndex<'a> {
    /// Files each location under its position.
    pub fn new(locations: impl IntoIterator<Item = &'a Location>) -> Self {
        let mut index = Self::default();
        for (number, location) in locations.into_iter().enumerate() {
            index.insert(location, number);
        }
        index
    }

    /// Files a number under a location.
    pub fn insert(&mut self, location: &'a Location, number: usize) {
        let file = self.by_path.entry(&location.path).or_default();
        file.all.push(number);
        let Some(stretches) = stretches_of(location) else {
            file.wide.push(number);
            return;
        };
        for stretch in stretches {
            file.by_stretch.entry(stretch).or_default().push(number);
        }
    }

    /// The numbers, in order, of all the locations that overlap this one, and of some near it.
    pub fn near(&self, location: &Location) -> Vec<usize> {
        let Some(file) = self.by_path.get(location.path.as_str()) else {
            return Vec::new();
        };
        let mut numbers = match stretches_of(location) {
            Some(stretches) => {
                let lists = stretches.filter_map(|stretch| file.by_stretch.get(&stretch));
                lists.flatten().chain(&file.wide).copied().collect()
            }
            None => file.all.clone(),
        };
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

fn stretches_of(location: &Location) -> Option<impl Iterator<Item = u32> + use<>> {
    let lines = location.lines()?;
    let (first, last) = (
        lines.first / LINES_IN_A_STRETCH,
        lines.last / LINES_IN_A_STRETCH,
    );
    (last - first < MAX_STRETCHES).then_some(first..=last)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::code::text::Lines;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_overlap_is_missed(spans in prop::collection::vec((1..2000u32, 0..400u32), 2..20)) {
            let lines: Vec<Lines> = spans.iter().map(|&(first, more)| Lines::new(first, first + more)).collect();
            let locations: Vec<Location> = lines.iter().map(|&it| Location::at("a", it)).collect();
            let near = LocationIndex::new(&locations).near(&locations[0]);
            for (number, other) in lines.iter().enumerate() {
                prop_assert!(!other.overlaps(lines[0]) || near.contains(&number));
            }
        }
    }
}
