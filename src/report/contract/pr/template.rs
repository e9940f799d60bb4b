//! The fixed words of the `pr` contract, which the renderers write and the validators expect.

use crate::record::{MergeClass, Verdict};

/// Each verdict, with the emoji that goes before it.
pub(super) const VERDICTS: [(Verdict, &str); 3] = [
    (Verdict::ShipIt, "✅"),
    (Verdict::NeedsFixes, "⚠️"),
    (Verdict::Blocked, "⛔"),
];
/// The name and the emoji of each row of the tally: the three classes, worst first, and then what
/// is unverified.
pub(super) const ROWS: [(&str, &str); 4] = [
    ("must-fix", "🔴"),
    ("should-fix", "🟠"),
    ("nit", "🔵"),
    ("unverified", "❓"),
];
/// The scale on which the effort of a fix is estimated.
pub(super) const EFFORTS: [&str; 5] = ["XS", "S", "M", "L", "XL"];
/// The scale on which the risk of a fix is estimated.
pub(super) const RISKS: [&str; 3] = ["LOW", "MED", "HIGH"];

/// The report's headings after that of the verdict, in order.
pub(super) const HEADINGS: [&str; 6] = [
    "## 📋 Review",
    "### Findings",
    "### Linked-issue AC",
    VERIFIED,
    "### 🗑️ Considered & rejected",
    "## 🛠️ Plan to fix",
];
/// The heading above what was looked at.
pub(super) const VERIFIED: &str = "### ✅ Verified";
/// The same heading in an incomplete review, which shows no tick.
pub(super) const VERIFIED_IN_PART: &str = "### Verified";
/// What stands in place of an incomplete review's score.
pub(super) const NO_SCORE: &str = "none";
/// The label before the summary of the change.
pub(super) const SUMMARY: &str = "**What this PR does**:";
/// The first line of the folded fix plan.
pub(super) const PLAN_OPENING: &str = "<details><summary>Expand fix plan</summary>";
/// What stands in place of the quote, for a finding that cites no line.
pub(super) const WHOLE_FILE: &str = "the whole file";
/// The placeholders that the template has where a finding's own words belong.
pub(super) const SAMPLES: [&str; 2] = ["why it matters", "one-line suggestion"];

/// The emoji before a verdict. A verdict of another contract has none.
pub(super) fn verdict_emoji(verdict: Verdict) -> &'static str {
    VERDICTS
        .iter()
        .find(|(known, _)| *known == verdict)
        .map_or("", |(_, emoji)| emoji)
}

/// The emoji before a finding of this class.
pub(super) fn class_emoji(class: MergeClass) -> &'static str {
    let (_, emoji) = ROWS[class as usize];
    emoji
}

/// Whether a text is the contract's way of saying that there is nothing to list.
pub(super) fn is_none(text: &str) -> bool {
    let word = text.trim_start_matches(['-', ' ']).trim_matches(['`', '.']);
    word.eq_ignore_ascii_case("none")
}
