//! Checks that the parts of a report are all there, once each and in the template's order.
//!
//! A part may be a section, a field or a row. It is given by its index in the template.

/// Which earlier part decides whether a part comes too late. The contracts differ in this, and so
/// in how many lines one misplaced part puts at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OrderBaseline {
    /// The part right before it.
    Previous,
    /// The nearest part before it that was not a repetition.
    PreviousNew,
    /// Of all the parts before it, the one that the template puts last.
    Furthest,
}

/// How a part fits in after the earlier ones. `after` is the index of the baseline part.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OrderResult {
    InOrder,
    /// The part is new, but belongs before the baseline part.
    Late {
        after: usize,
    },
    /// The part has come before.
    Repeated {
        after: usize,
    },
}

/// Takes the parts of a report from the top, and tells which are repeated, late or missing.
pub struct OrderChecker {
    baseline: OrderBaseline,
    /// For each part of the template, the line on which it first came.
    first_lines: Vec<Option<u32>>,
    /// The index of the part that the next one is compared with.
    after: usize,
}

impl OrderChecker {
    /// Starts on a template with this many parts.
    pub fn new(part_count: usize, baseline: OrderBaseline) -> Self {
        Self {
            baseline,
            first_lines: vec![None; part_count],
            after: 0,
        }
    }

    /// Takes the next part of the report, which stands on `line`.
    pub fn add(&mut self, part: usize, line: u32) -> OrderResult {
        let after = self.after;
        let is_repeated = self.first_lines[part].is_some();
        self.first_lines[part].get_or_insert(line);
        self.after = match self.baseline {
            OrderBaseline::PreviousNew if is_repeated => after,
            OrderBaseline::Previous | OrderBaseline::PreviousNew => part,
            OrderBaseline::Furthest => after.max(part),
        };
        if is_repeated {
            OrderResult::Repeated { after }
        } else if part < after {
            OrderResult::Late { after }
        } else {
            OrderResult::InOrder
        }
    }

    /// The parts that have not come, in the template's order.
    pub fn missing(&self) -> impl Iterator<Item = usize> {
        (0..self.first_lines.len()).filter(|&part| self.first_lines[part].is_none())
    }

    /// The first line that holds a part which the template puts after this one. A missing part
    /// belongs above that line.
    pub fn line_after(&self, part: usize) -> Option<u32> {
        self.first_lines[part + 1..].iter().flatten().copied().min()
    }
}

#[cfg(test)]
mod tests {
    use super::OrderResult::{InOrder, Late, Repeated};
    use super::*;

    #[test]
    fn the_baseline_decides_which_parts_are_late() {
        let results = |baseline| {
            let mut order = OrderChecker::new(4, baseline);
            [3, 0, 1, 3, 2].map(|part| order.add(part, 1))
        };
        let late = Late { after: 3 };
        let repeated = Repeated { after: 1 };
        assert_eq!(
            results(OrderBaseline::Previous),
            [InOrder, late, InOrder, repeated, late]
        );
        assert_eq!(
            results(OrderBaseline::PreviousNew),
            [InOrder, late, InOrder, repeated, InOrder]
        );
        assert_eq!(
            results(OrderBaseline::Furthest),
            [InOrder, late, late, Repeated { after: 3 }, late]
        );
    }

    #[test]
    fn a_missing_part_belongs_above_the_first_later_one() {
        let mut order = OrderChecker::new(5, OrderBaseline::Previous);
        for (part, line) in [(0, 10), (3, 20), (2, 30)] {
            order.add(part, line);
        }
        let missing = order.missing().map(|part| (part, order.line_after(part)));
        assert_eq!(missing.collect::<Vec<_>>(), [(1, Some(20)), (4, None)]);
    }
}
