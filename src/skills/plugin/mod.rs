//! D10: the manifests, hooks, servers and documents of a plugin or a marketplace.

mod codex;
mod documents;
mod hooks;
mod manifest;
mod marketplace;
mod placement;
mod servers;
#[cfg(test)]
mod tests;
mod validator;

use self::validator::ConfigValidator;
use super::context::{Inspection, PackageContext, SkillClient};
use super::finding::{Grade, SkillFinding};
use super::package::{
    CLAUDE_MARKETPLACE, CLAUDE_PLUGIN, CODEX_MARKETPLACE, CODEX_PLUGIN, Kind, Package,
};
use crate::code::data::{Data, DataValue};
use crate::code::text::counted;

/// How many findings of one rule and grade are shown for one file. The rest are counted.
const MAX_ALIKE: usize = 3;

/// A manifest that a client reads, with the function that checks it.
struct ClientManifest {
    kind: Kind,
    path: &'static str,
    client: SkillClient,
    check: fn(&mut ConfigValidator, &Data),
}

const MANIFESTS: [ClientManifest; 4] = [
    ClientManifest {
        kind: Kind::Plugin,
        path: CLAUDE_PLUGIN,
        client: SkillClient::Claude,
        check: manifest::check,
    },
    ClientManifest {
        kind: Kind::Plugin,
        path: CODEX_PLUGIN,
        client: SkillClient::Codex,
        check: codex::check_plugin,
    },
    ClientManifest {
        kind: Kind::Marketplace,
        path: CLAUDE_MARKETPLACE,
        client: SkillClient::Claude,
        check: marketplace::check,
    },
    ClientManifest {
        kind: Kind::Marketplace,
        path: CODEX_MARKETPLACE,
        client: SkillClient::Codex,
        check: codex::check_marketplace,
    },
];

/// Runs all the checks of a plugin or a marketplace. Of a skill, it checks only the hooks.
pub(super) fn check(context: PackageContext, inspection: &mut Inspection) {
    let package = context.package;
    if is_client_folder(package) {
        tracing::debug!(
            folder = package.folder,
            "skipping the plugin checks for a client's own folder"
        );
        return;
    }
    let mut findings = Vec::new();
    for format in MANIFESTS
        .iter()
        .filter(|format| format.kind == package.kind)
    {
        check_manifest(context, format, &mut findings);
    }
    hooks::check(context, &mut findings);
    if package.kind == Kind::Plugin {
        placement::check(context, &mut findings);
        servers::check(context, &mut findings);
        documents::check(context, &mut findings);
    }
    inspection.findings.extend(limit_alike(findings));
}

/// Whether this is a client's own folder, such as `.claude`, which is not held to a plugin's rules.
fn is_client_folder(package: &Package) -> bool {
    let mut manifests = package.kind.manifests().iter();
    let has_manifest = manifests.any(|path| package.file(path).is_some());
    package.kind == Kind::Plugin && package.folder.starts_with('.') && !has_manifest
}

fn check_manifest(
    context: PackageContext,
    format: &ClientManifest,
    findings: &mut Vec<SkillFinding>,
) {
    let Some(file) = context.package.file(format.path) else {
        return;
    };
    let mut validator = ConfigValidator::new(context, format.path, format.client, findings);
    let Some(data) = validator.parse_json(file) else {
        return;
    };
    if matches!(data.shape, DataValue::Map(_)) {
        (format.check)(&mut validator, data);
    } else {
        validator.reject(data, "The manifest is not an object", "Wrap it in `{}`");
    }
}

/// Keeps the first few findings of each rule in each file, and adds a count of the others.
fn limit_alike(mut findings: Vec<SkillFinding>) -> Vec<SkillFinding> {
    fn key(finding: &SkillFinding) -> (&str, &str, Grade) {
        (&finding.path, &finding.rule, finding.severity)
    }
    findings.sort_by(|one, other| key(one).cmp(&key(other)));
    let mut kept = Vec::new();
    for alike in findings.chunk_by(|one, next| key(one) == key(next)) {
        kept.extend(alike.iter().take(MAX_ALIKE).cloned());
        if alike.len() > MAX_ALIKE
            && let Some(last) = kept.last_mut()
        {
            let others = counted(alike.len() - MAX_ALIKE, "more such fault");
            last.issue.push_str(&format!(" (and {others})"));
        }
    }
    kept
}
