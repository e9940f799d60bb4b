//! What the collectors hand over to the reviewers: places in the code, and what each relies on.

use super::bounded_rows::BoundedRows;
use crate::code::change::Change;
use crate::code::text::{Lines, shortened};
use crate::seats::prompts::{headings, omissions};
use crate::seats::replies::CollectorLead;
use crate::seats::tools::Toolbox;

/// The lines that are shown on each side of a quoted one.
const MARGIN: u32 = 2;
const MAX_LEAD_CHARS: usize = 600;
const MAX_LINE_CHARS: usize = 200;

/// The collectors' leads, with the code that they quote as the engine read it.
#[derive(Default)]
pub struct HandedOver {
    leads: Vec<PlacedLead>,
}

struct PlacedLead {
    /// The changed file that it is about, if it is about one.
    changed_path: Option<String>,
    text: String,
}

impl HandedOver {
    /// Looks up each lead's quote. One that is not found is left out, and its lead stays.
    pub fn new(leads: &[CollectorLead], change: &Change, toolbox: Option<&Toolbox>) -> Self {
        let mut placed = Vec::new();
        for lead in leads {
            let path = lead.path.as_deref();
            let mut text = format!("{}: {}", path.unwrap_or("anywhere"), lead.text);
            text = shortened(&text, MAX_LEAD_CHARS);
            if let Some(code) = toolbox.and_then(|toolbox| quoted_code(lead, toolbox)) {
                text += &code;
            }
            let changed = path.and_then(|path| change.file_as_cited(path));
            placed.push(PlacedLead {
                changed_path: changed.map(|file| file.path.clone()),
                text,
            });
        }
        Self { leads: placed }
    }

    /// The leads that are not about another bundle's file, in `max_bytes` at most.
    pub fn for_bundle(&self, paths: &[&str], max_bytes: usize) -> String {
        let mut rows = BoundedRows::new(max_bytes);
        for lead in &self.leads {
            let path = lead.changed_path.as_deref();
            if path.is_none_or(|path| paths.contains(&path)) {
                rows.fill([&lead.text]);
            }
        }
        if rows.is_empty() {
            return String::new();
        }
        let leads = rows.fenced("leads", omissions::THERE_ARE_MORE);
        format!("\n{}\n{leads}", headings::HANDED_OVER)
    }
}

/// The numbered lines round the first one that has the start of a lead's quote.
fn quoted_code(lead: &CollectorLead, toolbox: &Toolbox) -> Option<String> {
    let text = toolbox.text(lead.path.as_deref()?)?;
    let mut quoted = lead.quote.as_deref()?.lines().map(str::trim);
    let offset = text.as_str().find(quoted.find(|line| !line.is_empty())?)?;
    let lines = Lines::one(text.line_at(offset)).widened(MARGIN);
    let mut code = String::new();
    for line in lines.first..=lines.last.min(text.line_count()) {
        code += &format!("\n{line} {}", shortened(text.line(line), MAX_LINE_CHARS));
    }
    Some(code)
}
