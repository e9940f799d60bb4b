//! What one result of a run says, with its rule's defaults filled in.

use std::collections::HashMap;

use regex::Captures;

use super::sarif::{
    ImportedComponent, ImportedLevel, ImportedMessage, ImportedProperties, ImportedRegion,
    ImportedResult, ImportedRule, ImportedRun, items, nth,
};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::text::Pattern;

/// Where "high" starts on the scale of `security-severity`.
const HIGH_SCORE: f64 = 7.0;
/// Placeholders past this many are not filled, so that a small file cannot make a huge message.
const MAX_PLACEHOLDERS: usize = 32;

/// Finds the rule of each result of a run.
pub(super) struct RuleLookup<'a> {
    run: &'a ImportedRun,
    by_id: HashMap<&'a str, &'a ImportedRule>,
}

/// A result, with its rule and the part of the tool that defines the rule.
pub(super) struct ResolvedResult<'a> {
    result: &'a ImportedResult,
    rule: Option<&'a ImportedRule>,
    component: Option<&'a ImportedComponent>,
}

impl<'a> RuleLookup<'a> {
    /// Indexes the rules of a run's tool and of its extensions.
    pub fn new(run: &'a ImportedRun) -> Self {
        let by_id = run
            .tool
            .iter()
            .flat_map(|tool| items(&tool.extensions).iter().chain(&tool.driver))
            .flat_map(|component| items(&component.rules))
            .filter_map(|rule| Some((rule.id.as_deref()?, rule)))
            .collect();
        Self { run, by_id }
    }

    /// Finds a result's rule by its index or, failing that, by its id.
    pub fn resolve(&self, result: &'a ImportedResult) -> ResolvedResult<'a> {
        let reference = result.rule.as_ref();
        let extension = reference.and_then(|reference| reference.tool_component.as_ref()?.index);
        let tool = self.run.tool.as_ref();
        let component =
            tool.and_then(|tool| nth(&tool.extensions, extension).or(tool.driver.as_ref()));
        let index = result
            .rule_index
            .or(reference.and_then(|reference| reference.index));
        let rule = component
            .and_then(|component| nth(&component.rules, index))
            .or_else(|| self.by_id.get(own_rule_id(result)?).copied());
        ResolvedResult {
            result,
            rule,
            component,
        }
    }
}

impl ResolvedResult<'_> {
    /// The id of its rule.
    pub fn rule_id(&self) -> &str {
        own_rule_id(self.result)
            .or_else(|| self.rule?.id.as_deref())
            .unwrap_or("unnamed")
    }

    /// Whether the tool itself holds it to be suppressed, old or gone.
    pub fn is_dismissed(&self) -> bool {
        let baseline = self.result.baseline_state.as_deref();
        let suppressions = items(&self.result.suppressions);
        let is_suppressed = !suppressions.is_empty()
            && suppressions.iter().all(|suppression| {
                matches!(suppression.status.as_deref(), None | Some("accepted"))
            });
        is_suppressed || matches!(baseline, Some("unchanged" | "absent"))
    }

    /// The severity of its finding, or `None` if it reports no problem.
    pub fn severity(&self) -> Option<Severity> {
        match self.result.kind.as_deref() {
            Some("review" | "open") => return Some(Severity::Low),
            Some("pass" | "informational" | "notApplicable") => return None,
            _ => {}
        }
        let rule_level = || self.rule?.default_configuration.as_ref()?.level;
        let scores_high = self
            .security_score()
            .is_some_and(|score| score >= HIGH_SCORE);
        match self.result.level.or_else(rule_level) {
            Some(ImportedLevel::None) => None,
            Some(ImportedLevel::Error) if scores_high => Some(Severity::High),
            Some(ImportedLevel::Error) => Some(Severity::Medium),
            Some(ImportedLevel::Warning | ImportedLevel::Note) | None => Some(Severity::Low),
        }
    }

    /// Its own `security-severity`, or else that of its rule.
    pub fn security_score(&self) -> Option<f64> {
        security_score(&self.result.properties).or_else(|| security_score(&self.rule?.properties))
    }

    /// Its message, with the arguments filled in and links to other places as plain words.
    pub fn message(&self) -> Option<String> {
        static LINK: Pattern = Pattern::new(r"(^|[ (])\[([^\[\]]+)\]\([0-9]+\)");
        let message = self.result.message.as_ref()?;
        let text = fill_placeholders(self.template_of(message)?, &message.arguments);
        let text = LINK.replace_all(text.trim(), "$1$2");
        if text.is_empty() {
            return None;
        }
        Some(text.into_owned())
    }

    /// A message's own text, or the text that the rule or the tool lists under the message's id.
    fn template_of<'s>(&'s self, message: &'s ImportedMessage) -> Option<&'s str> {
        if let Some(text) = &message.text {
            return Some(text);
        }
        let id = message.id.as_ref()?;
        let listed_in = |strings: &'s Option<HashMap<String, ImportedMessage>>| {
            strings.as_ref()?.get(id)?.text.as_deref()
        };
        self.rule
            .and_then(|rule| listed_in(&rule.message_strings))
            .or_else(|| listed_in(&self.component?.global_message_strings))
    }

    /// The short description of its rule.
    pub fn description(&self) -> Option<&str> {
        self.rule?.short_description.as_ref()?.text.as_deref()
    }

    /// The description of the first fix that has one.
    pub fn fix(&self) -> Option<&str> {
        items(&self.result.fixes)
            .iter()
            .find_map(|fix| fix.description.as_ref()?.text.as_deref())
    }

    /// The address of its rule's documentation.
    pub fn help_uri(&self) -> Option<&str> {
        self.rule?.help_uri.as_deref()
    }
}

/// The lines of a region, or `None` if it names no line.
pub(super) fn lines_of(region: &ImportedRegion) -> Option<Lines> {
    let first = region.start_line.filter(|&line| line > 0)?;
    let mut last = region.end_line.unwrap_or(first);
    // The end is exclusive, so at column 1 it takes nothing of its line.
    if region.end_column == Some(1) {
        last = last.saturating_sub(1);
    }
    let number = |line: i64| u32::try_from(line).unwrap_or(u32::MAX);
    Some(Lines::new(number(first), number(last.max(first))))
}

/// The rule id that a result gives itself.
fn own_rule_id(result: &ImportedResult) -> Option<&str> {
    result
        .rule_id
        .as_deref()
        .or_else(|| result.rule.as_ref()?.id.as_deref())
}

/// The `security-severity` among `properties`, which tools write as a number or as a string.
fn security_score(properties: &Option<ImportedProperties>) -> Option<f64> {
    let value = properties.as_ref()?.security_severity.as_ref()?;
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
}

/// Puts each argument in the place of its `{N}`, and undoes doubled braces. A message that has no
/// list of arguments is left as it is.
fn fill_placeholders(template: &str, arguments: &Option<Vec<String>>) -> String {
    static PLACEHOLDER: Pattern = Pattern::new(r"\{\{|\}\}|\{([0-9]+)\}");
    if arguments.is_none() {
        return template.to_owned();
    }
    let filled = PLACEHOLDER.replacen(template, MAX_PLACEHOLDERS, |found: &Captures| {
        let written = &found[0];
        let Some(index) = found.get(1) else {
            return written[..1].to_owned();
        };
        let argument = nth(arguments, index.as_str().parse().ok());
        argument.map_or(written, String::as_str).to_owned()
    });
    filled.into_owned()
}
