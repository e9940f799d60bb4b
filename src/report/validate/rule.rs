//! The kinds of fault that a validator can name.

/// A rule that a report can break.
///
/// The output has its name in kebab case. The manual's table of rules is made from the doc comments
/// here, each of which is one line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::EnumMessage, strum::VariantArray))]
#[strum(serialize_all = "kebab-case")]
pub enum ContractRule {
    /// A count does not follow from the findings, or a verdict or a score does not follow from the counts.
    Arithmetic,
    /// A loop report has a heading, a table, an emoji or a finding's id below its title.
    Banned,
    /// A cited file or line does not exist, or a `staff` or `security` finding cites a file outside the change.
    Citation,
    /// The last line, `Code review emitted (…).`, is missing or names another recommendation.
    Closing,
    /// What a `pr` report says about posting contradicts its other fields.
    Comments,
    /// The scope of a `rules` report does not name the exact commit.
    Commit,
    /// In a skill report, hidden instructions, the score `0/10` and its fixed reason do not all go together.
    Concealment,
    /// The document is empty, or follows no known contract.
    Contract,
    /// A skill report does not have the ten dimensions, or lists the wrong findings under one.
    Coverage,
    /// The decision of a skill report or a loop report contradicts the rest, or asks over three questions.
    Decision,
    /// The Rules delta of a `rules` report has a row that cannot be pasted, or has no row and does not say so.
    Delta,
    /// A section, a field or a key comes twice.
    Duplicate,
    /// A section, a field or a title is blank.
    Empty,
    /// A `rules` report says that its scope is empty, yet has findings or a score.
    EmptyScope,
    /// Text follows the last line of a skill report.
    Ending,
    /// A finding cites no place, a safety blocker quotes nothing, or an earlier finding's fate has no evidence.
    Evidence,
    /// A code fence is never closed, or ends in the wrong place.
    Fence,
    /// A finding in a `rules` report does not say what goes wrong, or gives no fix.
    Field,
    /// A finding in a skill report has no ` → ` with a fix after it.
    Fix,
    /// A loop report's front matter is missing, or has a wrong key or value.
    FrontMatter,
    /// In a `staff` report, a gate's entry is malformed or disagrees with the Blockers.
    Gate,
    /// A `staff` or `security` report does not open with its fixed heading.
    Heading,
    /// A re-review uses a severity from another contract.
    Ladder,
    /// The summary of a `staff` or `security` report has more than three sentences.
    Length,
    /// A heading, an emoji or a line differs from the contract's fixed text or form.
    Literal,
    /// A finding has no `path:line` in a `rules` report, or no `[file:line](path:line)` link in a skill report.
    Location,
    /// A required section, field or key is absent.
    Missing,
    /// A `rules` report lists no finding, and does not say that there is none.
    NoFindings,
    /// A finding's id is malformed, repeated or out of sequence.
    Numbering,
    /// A section or a field is out of place, or a milder finding comes before a worse one.
    Order,
    /// An override in a `staff` report lacks its place, gate or marker, or its gate still blocks that line.
    Override,
    /// A `staff` or `security` report uses a banned phrase, such as "clearly", in place of evidence.
    Phrase,
    /// A slot of the template was not filled in.
    Placeholder,
    /// A skill report mentions the checklist that its writer goes through before sending it.
    Preflight,
    /// A `rules` report names no rules file, and does not say that only the baseline ran.
    RulesFiles,
    /// The findings of a skill report contradict its Safety scan line.
    Safety,
    /// The score of a `rules` report lacks its number, its counts, or the table row that gave it.
    Score,
    /// The document holds a secret's value.
    Secret,
    /// A part of a `rules` report or of a re-review is absent.
    Section,
    /// A JSON value has the wrong type or range, or a record lacks a field.
    Shape,
    /// A review's status, or its `incomplete` heading, contradicts the rest of it.
    Status,
    /// A `staff` or `security` report has an extra part, a finding with too few fields, or an open code fence.
    Structure,
    /// The summary table of several skills differs from their reports.
    Summary,
    /// The document opens with `{`, but is not JSON.
    Syntax,
    /// A table in a skill report has the wrong header or number of cells, or is interrupted.
    Table,
    /// A re-review has a new blocker, which calls for the full report.
    Template,
    /// A loop report has no title.
    Title,
    /// A topic of a loop report lacks its name or its conclusion, or some text belongs to no topic.
    Topic,
    /// The turns in a loop report are unlabelled, empty, out of order or wrongly separated.
    Turns,
    /// A verdict, a severity or another value is not one that the contract allows.
    Vocabulary,
    /// A skill review flags no wasted tokens though a fix cuts text, or flags some though no fix could.
    Waste,
}
