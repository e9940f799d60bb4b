//! What one result of a run says, with its rule's defaults filled in.

use std::collections::HashMap;

use super::sarif::{Component, Item, Level, Message, Properties, Region, Rule, Run, all, nth};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::text::Pattern;

/// Where "high" starts on the scale of `security-severity`.
const HIGH_SCORE: f64 = 7.0;
/// Arguments past these are left out, so that a small file cannot make a huge message.
const PLACEHOLDERS: usize = 32;

/// A run's rules.
pub(super) struct Rules<'a> {
    run: &'a Run,
    by_id: HashMap<&'a str, &'a Rule>,
}

pub(super) struct Entry<'a> {
    item: &'a Item,
    rule: Option<&'a Rule>,
    component: Option<&'a Component>,
}

impl<'a> Rules<'a> {
    pub fn of(run: &'a Run) -> Self {
        let components = run
            .tool
            .iter()
            .flat_map(|it| all(&it.extensions).iter().chain(&it.driver));
        let rules = components.flat_map(|component| all(&component.rules));
        Self {
            run,
            by_id: rules
                .filter_map(|rule| Some((rule.id.as_deref()?, rule)))
                .collect(),
        }
    }

    pub fn entry(&self, item: &'a Item) -> Entry<'a> {
        let reference = item.rule.as_ref();
        let extension = reference.and_then(|it| it.tool_component.as_ref()?.index);
        let tool = self.run.tool.as_ref();
        let component = tool.and_then(|it| nth(&it.extensions, extension).or(it.driver.as_ref()));
        let index = item.rule_index.or(reference.and_then(|it| it.index));
        let by_id = || self.by_id.get(own_rule_id(item)?).copied();
        Entry {
            item,
            component,
            rule: component
                .and_then(|it| nth(&it.rules, index))
                .or_else(by_id),
        }
    }
}

impl Entry<'_> {
    pub fn rule_id(&self) -> &str {
        own_rule_id(self.item)
            .or_else(|| self.rule?.id.as_deref())
            .unwrap_or("unnamed")
    }

    /// Whether the tool itself holds it to be suppressed, old or gone.
    pub fn is_dismissed(&self) -> bool {
        let suppressions = all(&self.item.suppressions);
        let is_accepted = |status: Option<&str>| matches!(status, None | Some("accepted"));
        matches!(
            self.item.baseline_state.as_deref(),
            Some("unchanged" | "absent")
        ) || !suppressions.is_empty()
            && suppressions
                .iter()
                .all(|it| is_accepted(it.status.as_deref()))
    }

    /// `None` for a result that reports no problem.
    pub fn severity(&self) -> Option<Severity> {
        let by_rule = || self.rule?.default_configuration.as_ref()?.level;
        match (self.item.kind.as_deref(), self.item.level.or_else(by_rule)) {
            (Some("review" | "open"), _) => Some(Severity::Low),
            (Some("pass" | "informational" | "notApplicable"), _) | (_, Some(Level::None)) => None,
            (_, Some(Level::Error)) if self.security_score() >= Some(HIGH_SCORE) => {
                Some(Severity::High)
            }
            (_, Some(Level::Error)) => Some(Severity::Medium),
            (_, Some(Level::Warning | Level::Note) | None) => Some(Severity::Low),
        }
    }

    pub fn security_score(&self) -> Option<f64> {
        let score = |properties: &Option<Properties>| {
            let value = properties.as_ref()?.security_severity.as_ref()?;
            value
                .as_f64()
                .or_else(|| value.as_str()?.trim().parse().ok())
        };
        score(&self.item.properties).or_else(|| score(&self.rule?.properties))
    }

    /// The message with its arguments, and its links to other places as plain words.
    pub fn message(&self) -> Option<String> {
        static PLACEHOLDER: Pattern = Pattern::new(r"\{\{|\}\}|\{([0-9]+)\}");
        static LINK: Pattern = Pattern::new(r"(^|[ (])\[([^\[\]]+)\]\([0-9]+\)");
        let message = self.item.message.as_ref()?;
        let listed = |strings: &Option<HashMap<String, Message>>| {
            strings.as_ref()?.get(message.id.as_ref()?)?.text.clone()
        };
        let mut text = (message.text.clone())
            .or_else(|| listed(&self.rule?.message_strings))
            .or_else(|| listed(&self.component?.global_message_strings))?;
        if message.arguments.is_some() {
            let fill = |found: &regex::Captures| match found.get(1) {
                None => found[0][..1].to_owned(),
                Some(index) => nth(&message.arguments, index.as_str().parse().ok())
                    .map_or_else(|| found[0].to_owned(), Clone::clone),
            };
            text = PLACEHOLDER.replacen(&text, PLACEHOLDERS, fill).into_owned();
        }
        Some(LINK.replace_all(text.trim(), "$1$2").into_owned()).filter(|text| !text.is_empty())
    }

    pub fn description(&self) -> Option<&str> {
        self.rule?.short_description.as_ref()?.text.as_deref()
    }

    pub fn fix(&self) -> Option<&str> {
        all(&self.item.fixes)
            .iter()
            .find_map(|fix| fix.description.as_ref()?.text.as_deref())
    }

    pub fn help_uri(&self) -> Option<&str> {
        self.rule?.help_uri.as_deref()
    }
}

/// `None` for a region that names no line.
pub(super) fn lines_of(region: &Region) -> Option<Lines> {
    let number = |line: i64| u32::try_from(line).unwrap_or(u32::MAX);
    let first = region.start_line.filter(|&line| line > 0)?;
    // The end is exclusive, so at column 1 it takes nothing of its line.
    let last = region
        .end_line
        .unwrap_or(first)
        .saturating_sub((region.end_column == Some(1)).into());
    Some(Lines::new(number(first), number(last.max(first))))
}

fn own_rule_id(item: &Item) -> Option<&str> {
    item.rule_id
        .as_deref()
        .or_else(|| item.rule.as_ref()?.id.as_deref())
}
