//! The documents of the `pr` contract, and their validators.

pub(super) mod body;

use super::validate::{Validator, cited_in};

pub(super) const BODY: Validator = Validator {
    contract: "pr",
    recognises: |document| document.prose().any(|(_, text)| text == "## 📋 Review"),
    violations: |document| {
        let open = document.open_fence().into_iter();
        open.map(|line| super::Violation::new(line, "fence", "this fence is never closed"))
            .collect()
    },
    citations: |document| {
        cited_in(document.prose().filter(|(_, it)| it.starts_with("- **Evidence")))
    },
};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::report::{Format, sample::hostile_review, validate};
    use crate::verdict::Contract;

    proptest! {
        #![proptest_config(crate::util::seeded())]

        #[test]
        fn any_record_renders_validly(review in hostile_review(Contract::Pr)) {
            prop_assert_eq!(validate(&review.render(Format::Markdown)).violations, []);
        }
    }
}
