//! Finds the parts of a plugin that lie where Claude Code does not read them.

use super::validator::ConfigValidator;
use crate::skills::context::{PackageContext, SkillClient};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{CLAUDE_PLUGIN, PackageFile};

/// The keys of an agent's front matter that have no effect in a plugin.
const IGNORED_AGENT_KEYS: [&str; 3] = ["hooks", "mcpServers", "permissionMode"];

/// Reports folders that lie beside the manifest, and keys that a plugin's agent cannot use.
pub(super) fn check(context: PackageContext, findings: &mut Vec<SkillFinding>) {
    check_folders(context, findings);
    for file in context.package.prompts() {
        if file.path.starts_with("agents/") {
            check_agent(context, file, findings);
        }
    }
}

fn check_folders(context: PackageContext, findings: &mut Vec<SkillFinding>) {
    let files = context.package.files().iter().map(|file| &file.path);
    let paths: Vec<&String> = files.chain(context.children).collect();
    let manifest = context
        .package
        .file(CLAUDE_PLUGIN)
        .and_then(PackageFile::text);
    for part in ["skills", "commands", "agents", "hooks"] {
        let folder = format!(".claude-plugin/{part}");
        let is_declared = manifest.is_some_and(|text| text.as_str().contains(&folder));
        let prefix = format!("{folder}/");
        if !is_declared && paths.iter().any(|path| path.starts_with(&prefix)) {
            let rule = (dimension::PLUGIN, "misplaced folder");
            let location = (folder.as_str(), None);
            let issue = format!("`{part}/` lies in `.claude-plugin/`, where it is never loaded");
            let fix = "Move it to the plugin's root";
            findings.push(SkillFinding::new(rule, Grade::Major, location, issue, fix));
        }
    }
}

fn check_agent(context: PackageContext, file: &PackageFile, findings: &mut Vec<SkillFinding>) {
    let Some(data) = file.front_matter_data() else {
        return;
    };
    let mut entries = data.entries().iter();
    if let Some((key, value)) = entries.find(|(key, _)| IGNORED_AGENT_KEYS.contains(&key.as_str()))
    {
        let issue = format!("A plugin's agent cannot use `{key}`, so it has no effect");
        let fix = "Declare it for the whole plugin, or ship the agent in `.claude/agents/`";
        let mut validator =
            ConfigValidator::new(context, &file.path, SkillClient::Claude, findings);
        validator.report(("agent key", Grade::Minor), value.line, &issue, fix);
    }
}
