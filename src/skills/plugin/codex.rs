//! `.codex-plugin/plugin.json` and `.agents/plugins/marketplace.json`.

use super::{Faults, Type, manifest};
use crate::code::data::Data;
use crate::skills::finding::Grade;

const MAX_PROMPTS: usize = 3;
const MAX_PROMPT_LENGTH: usize = 128;
const TYPES: &[(&str, Type)] = &[
    (
        "version description homepage repository license",
        Type::Text,
    ),
    ("author interface", Type::Object),
    ("keywords", Type::List),
    ("skills", Type::Paths),
    ("hooks mcpServers apps", Type::Declaration),
];

pub(super) fn plugin(faults: &mut Faults, data: &Data) {
    manifest::identity(faults, data);
    faults.types(data, TYPES);
    manifest::paths(faults, data, "skills hooks mcpServers apps");
    let values = |key| {
        data.get("interface")
            .and_then(|it| it.get(key))
            .map_or(&[][..], Data::one_or_many)
    };
    let rule = ("interface", Grade::Minor);
    for (at, prompt) in values("defaultPrompt").iter().enumerate() {
        let is_long = prompt
            .text()
            .is_some_and(|it| it.chars().count() > MAX_PROMPT_LENGTH);
        if at == MAX_PROMPTS || is_long {
            let issue = format!(
                "Codex shows at most {MAX_PROMPTS} default prompts, of {MAX_PROMPT_LENGTH} \
                 characters each"
            );
            faults.add(rule, prompt.line, &issue, "Keep within those limits");
        }
    }
    for key in ["screenshots", "logo", "composerIcon"] {
        for (line, path) in values(key)
            .iter()
            .filter_map(|it| Some((it.line, it.text()?)))
        {
            let is_png = path.starts_with("./assets/") && path.to_lowercase().ends_with(".png");
            if key == "screenshots" && !is_png {
                let issue = format!("The screenshot `{path}` is not a PNG under `./assets/`");
                faults.add(rule, line, &issue, "Save it there as a PNG");
            } else if !path.starts_with("./") || faults.is_missing(path) {
                let issue = format!("`{key}` names `{path}`, which is no `./` path to a file");
                faults.add(rule, line, &issue, "Add the image, or correct the path");
            }
        }
    }
}

pub(super) fn marketplace(faults: &mut Faults, data: &Data) {
    for entry in super::marketplace::entries(faults, data) {
        if let Some(source) = entry.get("source") {
            let local = source
                .text_at("path")
                .filter(|_| source.text_at("source") == Some("local"));
            if let Some(path) = source.text().or(local) {
                faults.path("source", source, path);
            }
        }
        let keys = ["policy.installation", "policy.authentication", "category"];
        let is_absent = |key: &&str| key.split('.').try_fold(entry, Data::get).is_none();
        let absent = Vec::from_iter(keys.into_iter().filter(is_absent)).join("`, `");
        if !absent.is_empty() {
            let issue = format!("An entry lacks `{absent}`, which Codex expects");
            faults.add(
                ("incomplete entry", Grade::Minor),
                entry.line,
                &issue,
                "Add what it lacks",
            );
        }
    }
}
