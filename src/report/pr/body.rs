//! The three-section report of the `pr` contract.

use crate::change::Side;
use crate::report::escape::{code, code_block, markdown, printable, visible};
use crate::report::{AcceptedFinding, Review, wording};
use crate::util::shortened;
use crate::verdict::{MergeClass, Verdict};

pub fn render(review: &Review) -> String {
    let Some(verdict) = review.verdict else {
        return format!(
            "Nothing to review: no changes in {}.\n",
            markdown(&review.scope.to_string())
        );
    };
    let summary = review.summary.clone().unwrap_or_else(|| {
        format!("No model described it. It changes {}.", wording::coverage_line(review))
    });
    let rejected = review.rejected.iter();
    let rejected = rejected
        .map(|it| format!("- **{}**: rejected — {}", markdown(&it.title), markdown(&it.reason)));
    let blocks = [
        verdict_section(review, verdict),
        "## 📋 Review".into(),
        format!("**What this PR does**: {}", markdown(&summary)),
        section("### Findings", review.findings.iter().map(finding), "\n\n"),
        section("### Linked-issue AC", [], "\n"),
        section("### ✅ Verified", verified(review), "\n"),
        section("### 🗑️ Considered & rejected", rejected, "\n"),
        section("## 🛠️ Plan to fix", plan(review), "\n"),
    ];
    blocks.join("\n\n") + "\n"
}

fn section(heading: &str, items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let items: Vec<String> = items.into_iter().collect();
    format!("{heading}\n\n{}", if items.is_empty() { "none".into() } else { items.join(separator) })
}

fn verdict_section(review: &Review, verdict: Verdict) -> String {
    let emoji = match verdict {
        Verdict::ShipIt => "✅",
        Verdict::NeedsFixes => "⚠️",
        _ => "⛔",
    };
    let tally = review.tally;
    let status = wording::status_line(review)
        .map_or(String::new(), |line| format!("> {}\n\n", markdown(&line)));
    format!(
        "## {emoji} Verdict: `{verdict}` · Confidence {}%\n\n{status}\
         | Findings | Count |\n| --- | --- |\n| 🔴 must-fix | {} |\n| 🟠 should-fix | {} |\n\
         | 🔵 nit | {} |\n| ❓ unverified | {} |",
        tally.score(),
        tally.must_fix,
        tally.should_fix,
        tally.nit,
        tally.unverified,
    )
}

fn finding(accepted: &AcceptedFinding) -> String {
    let finding = &accepted.finding;
    let class = MergeClass::from(finding.severity);
    let emoji = match class {
        MergeClass::MustFix => "🔴",
        MergeClass::ShouldFix => "🟠",
        MergeClass::Nit => "🔵",
    };
    let removed = if finding.location.side == Side::Base { "removed: " } else { "" };
    let evidence = match &accepted.quote {
        Some(quote) => format!("{removed}{}", code(&shortened(&printable(quote), 160))),
        None => "the whole file".into(),
    };
    let related = finding.related.iter();
    let related: String = related
        .map(|other| {
            format!("; {} — {}", code(&other.location.to_string()), markdown(&other.label))
        })
        .collect();
    format!(
        "#### {emoji} {}\n\n- **Evidence**: {} — {evidence}{related}\n- **Impact**: {}\n- **Merge class**: {}\n\
         - **Confidence**: {}\n- **Fix sketch**: {}",
        markdown(&finding.title),
        code(&finding.location.to_string()),
        markdown(&finding.impact),
        class.name(),
        format!("{:?}", finding.confidence).to_uppercase(),
        markdown(&finding.fix),
    )
}

fn verified(review: &Review) -> Vec<String> {
    let mut lines = vec![
        format!("- Scope → {}", markdown(&review.scope.to_string())),
        format!("- Coverage → {}", wording::coverage_line(review)),
    ];
    lines.extend(wording::model_line(review).map(|line| format!("- Model → {}", markdown(&line))));
    for ((coverage, reason), paths) in wording::shortfalls(review) {
        let paths: Vec<String> = paths.into_iter().map(code).collect();
        lines.push(format!("- Coverage, {coverage} → {}: {}", paths.join(", "), markdown(reason)));
    }
    lines.extend(review.overrides.iter().map(|marker| {
        let place = code(&format!("{}:{}", marker.path, marker.line));
        format!(
            "- Override ({}) → {place} {}",
            markdown(&wording::override_subject(marker)),
            code(&marker.text)
        )
    }));
    lines.extend(review.notes.iter().map(|note| format!("- Note → {}", markdown(&note.text))));
    lines.extend(review.unverified.iter().map(|item| format!("- ❓ {}", markdown(&item.text))));
    lines
}

fn plan(review: &Review) -> Option<String> {
    let step = |(number, accepted): (usize, &AcceptedFinding)| {
        let place = visible(&accepted.finding.location.to_string());
        format!(
            "{number}. {} at {place}: {}\n",
            visible(&accepted.id),
            markdown(&accepted.finding.fix)
        )
    };
    let steps: String = (1..).zip(&review.findings).map(step).collect();
    let block = code_block("md", &format!("{steps}\nThen run the tests, and review again."));
    (!steps.is_empty()).then(|| {
        format!("<details><summary>Expand fix plan</summary>\n<br>\n\n{block}\n\n</details>")
    })
}
