//! Figures that a sample gives, each with its 95% interval.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many standard errors on each side hold 95% of a normal distribution.
const Z: f64 = 1.96;

/// A count out of a total, with the Wilson interval of its share. Shares run from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    pub count: usize,
    pub of: usize,
    pub low: f64,
    pub high: f64,
}

/// An average over the cases, with an interval from its standard error.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mean {
    pub mean: f64,
    /// Like `high`, it is absent if there is only one value.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Share {
    /// `None` for a share of nothing.
    pub fn new(count: usize, of: usize) -> Option<Self> {
        if of == 0 {
            return None;
        }
        let total = of as f64;
        let share = count as f64 / total;
        let pull = Z * Z / total;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let spread = Z * ((share * (1.0 - share) + pull / 4.0) / total).sqrt() / (1.0 + pull);
        Some(Self {
            count,
            of,
            low: (centre - spread).clamp(0.0, share),
            high: (centre + spread).clamp(share, 1.0),
        })
    }
}

impl Mean {
    /// The mean of values that are never negative. `None` if there are none.
    pub fn new(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.collect();
        if values.is_empty() {
            return None;
        }
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let mut spread = None;
        if values.len() > 1 {
            let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
            spread = Some(Z * (squares / (count - 1.0) / count).sqrt());
        }
        Some(Self {
            mean,
            low: spread.map(|spread| (mean - spread).max(0.0)),
            high: spread.map(|spread| mean + spread),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn intervals_have_their_textbook_values() {
        let share = Share::new(8, 10).unwrap();
        assert_eq!(format!("{:.3} {:.3}", share.low, share.high), "0.490 0.943");
        let mean = Mean::new([2.0, 4.0, 6.0].into_iter()).unwrap();
        assert_eq!(
            format!("{:.2} {:.2}", mean.mean, mean.high.unwrap()),
            "4.00 6.26"
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_larger_sample_has_a_narrower_interval(count in 0..50usize, rest in 1..50usize) {
            let small = Share::new(count, count + rest).unwrap();
            let large = Share::new(4 * count, 4 * (count + rest)).unwrap();
            prop_assert!(small.low <= large.low + 1e-9 && large.high < small.high);
        }
    }
}
