//! Checks Codex's manifests: `.codex-plugin/plugin.json` and `.agents/plugins/marketplace.json`.

use super::validator::{ConfigValidator, ExpectedType, GradedRule};
use super::{manifest, marketplace};
use crate::code::data::Data;
use crate::code::text::WordList;
use crate::skills::finding::Grade;
use crate::skills::package::local_source_path;

const MAX_PROMPTS: usize = 3;
const MAX_PROMPT_CHARS: usize = 128;
const KEY_TYPES: &[(WordList, ExpectedType)] = &[
    (
        WordList("version description homepage repository license"),
        ExpectedType::Text,
    ),
    (WordList("author interface"), ExpectedType::Object),
    (WordList("keywords"), ExpectedType::List),
    (WordList("skills"), ExpectedType::Paths),
    (WordList("hooks mcpServers apps"), ExpectedType::Declaration),
];
/// The keys whose values may be paths.
const COMPONENT_KEYS: WordList = WordList("skills hooks mcpServers apps");
/// The keys that Codex expects in each entry of a marketplace.
const ENTRY_KEYS: [&str; 3] = ["policy.installation", "policy.authentication", "category"];
const INTERFACE: GradedRule = ("interface", Grade::Minor);

/// Checks the manifest of a plugin.
pub(super) fn check_plugin(validator: &mut ConfigValidator, data: &Data) {
    manifest::check_identity(validator, data);
    validator.check_types(data, KEY_TYPES);
    manifest::check_paths(validator, data, COMPONENT_KEYS);
    let Some(interface) = data.get("interface") else {
        return;
    };
    if let Some(prompts) = interface.get("defaultPrompt") {
        check_default_prompts(validator, prompts.one_or_many());
    }
    for key in ["screenshots", "logo", "composerIcon"] {
        if let Some(images) = interface.get(key) {
            check_images(validator, key, images.one_or_many());
        }
    }
}

fn check_default_prompts(validator: &mut ConfigValidator, prompts: &[Data]) {
    for (index, prompt) in prompts.iter().enumerate() {
        let is_first_too_many = index == MAX_PROMPTS;
        let is_long = prompt
            .text()
            .is_some_and(|text| text.chars().count() > MAX_PROMPT_CHARS);
        if is_first_too_many || is_long {
            let issue = format!(
                "Codex shows at most {MAX_PROMPTS} default prompts, of {MAX_PROMPT_CHARS} \
                 characters each"
            );
            validator.report(INTERFACE, prompt.line, &issue, "Keep within those limits");
        }
    }
}

fn check_images(validator: &mut ConfigValidator, key: &str, images: &[Data]) {
    for image in images {
        let Some(path) = image.text() else { continue };
        let is_png_asset = path.starts_with("./assets/") && path.to_lowercase().ends_with(".png");
        if key == "screenshots" && !is_png_asset {
            let issue = format!("The screenshot `{path}` is not a PNG under `./assets/`");
            validator.report(INTERFACE, image.line, &issue, "Save it there as a PNG");
        } else if !path.starts_with("./") || validator.is_missing(path) {
            let issue = format!("`{key}` names `{path}`, which is no `./` path to a file");
            let fix = "Add the image, or correct the path";
            validator.report(INTERFACE, image.line, &issue, fix);
        }
    }
}

/// Checks the manifest of a marketplace.
pub(super) fn check_marketplace(validator: &mut ConfigValidator, data: &Data) {
    for entry in marketplace::checked_entries(validator, data) {
        if let Some(source) = entry.get("source")
            && let Some(path) = local_source_path(source)
        {
            validator.check_path("source", source, path);
        }
        let missing: Vec<&str> = ENTRY_KEYS
            .into_iter()
            .filter(|key| key.split('.').try_fold(entry, Data::get).is_none())
            .collect();
        if !missing.is_empty() {
            let rule = ("incomplete entry", Grade::Minor);
            let issue = format!(
                "An entry lacks `{}`, which Codex expects",
                missing.join("`, `")
            );
            validator.report(rule, entry.line, &issue, "Add what it lacks");
        }
    }
}
