//! Lists what a package can do: the hosts that it contacts, what runs by itself, the tools that it
//! grants itself and the programs that it ships. No entry holds a line number, so two versions
//! compare.
//!
//! A host counts if its URL stands in a command, in code, or in a sentence that says to fetch or
//! send something. A URL that is put together at run time is missed, or listed only by its fixed
//! part.

use std::collections::BTreeSet;

use memchr::memmem;

use super::package::{AutomaticCommand, FileBody, Package, PackageFile, PluginComponent};
use super::page::MarkdownPage;
use super::safety::grants::granted_tools;
use super::text::{is_in_domain, last_sentence, line_before, starts_with_any, words};
use crate::code::data::Data;
use crate::code::text::WordList;

const SCRIPT_EXTENSIONS: &str =
    "sh bash zsh fish py js mjs cjs ts mts rb pl php lua ps1 bat cmd applescript";
const PROGRAM_EXTENSIONS: &str = "exe dll so dylib jar wasm pyc";
/// The first bytes of ELF, of Mach-O and of its universal form.
const PROGRAM_SIGNATURES: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
const SCHEMES: WordList =
    WordList("http https ws wss ftp sftp ssh git tcp postgres postgresql mysql redis");
/// URLs in these domains name a namespace, a schema or a licence, and nothing connects to them.
const NAMESPACE_DOMAINS: WordList = WordList(
    "w3.org schemas.openxmlformats.org schemas.microsoft.com purl.org schemas.android.com \
     openoffice.org ns.adobe.com json-schema.org opensource.org spdx.org creativecommons.org",
);
/// The words by which a sentence says to connect to a URL.
const NETWORK_VERBS: WordList = WordList(
    "fetch fetches webfetch download downloads curl wget post send sends upload submit retrieve \
     clone call query connect",
);
const MARKDOWN_LANGUAGES: WordList = WordList("md markdown");
/// The permission modes in which the client still asks before it acts.
const PROMPTING_MODES: WordList = WordList("default plan");

/// What one package can do.
#[derive(Debug, Default, PartialEq)]
pub struct PackageCapabilities {
    /// The hosts that its commands, scripts, hooks and servers name.
    pub hosts: BTreeSet<String>,
    /// Everything that runs by itself, each with what it runs.
    pub hooks: BTreeSet<String>,
    /// The tools that it lets an agent use without a prompt.
    pub tools: BTreeSet<String>,
    /// The paths of the scripts and programs that it ships.
    pub executables: BTreeSet<String>,
}

/// Works out what a package can do.
pub fn capabilities(package: &Package) -> PackageCapabilities {
    let mut found = PackageCapabilities::default();
    for automatic in package.automatic_commands() {
        found.hooks.insert(describe(automatic));
        for text in automatic.texts() {
            found.hosts.extend(hosts(text).map(|(_, host)| host));
        }
    }
    for file in package.prompts() {
        found
            .tools
            .extend(granted_tools(file).into_iter().map(str::to_owned));
    }
    for (_, settings) in package.settings() {
        found.tools.extend(permissions(settings));
    }
    for file in package.files() {
        if is_executable(file) {
            found.executables.insert(file.path.clone());
        }
        found.hosts.extend(hosts_contacted_by(package, file));
    }
    // A server's environment may say where it connects.
    for (_, servers) in package.declarations(PluginComponent::McpServers) {
        let environments = servers
            .entries()
            .iter()
            .filter_map(|(_, server)| server.get("env"));
        for (_, value) in environments.flat_map(Data::entries) {
            let text = value.text().unwrap_or_default();
            found.hosts.extend(hosts(text).map(|(_, host)| host));
        }
    }
    found
}

/// The label of an automatic command and what it runs, on one line.
fn describe(automatic: &AutomaticCommand) -> String {
    let lines: Vec<&str> = automatic
        .texts()
        .flat_map(str::lines)
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    if lines.is_empty() {
        return automatic.label.clone();
    }
    format!("{}: {}", automatic.label, lines.join(" ⏎ "))
}

/// What a settings file allows without a prompt.
fn permissions(settings: &Data) -> Vec<String> {
    let mut allowed = Vec::new();
    let Some(permissions) = settings.get("permissions") else {
        return allowed;
    };
    if let Some(rules) = permissions.get("allow") {
        allowed.extend(
            rules
                .one_or_many()
                .iter()
                .filter_map(Data::text)
                .map(str::to_owned),
        );
    }
    if let Some(mode) = permissions.text_at("defaultMode")
        && !PROMPTING_MODES.has_any_case(mode)
    {
        allowed.push(format!("defaultMode {mode}"));
    }
    allowed
}

fn is_executable(file: &PackageFile) -> bool {
    if file.has_extension(SCRIPT_EXTENSIONS) || file.has_extension(PROGRAM_EXTENSIONS) {
        return true;
    }
    // Some file systems set the bit on everything, so it counts only with no extension.
    if file.is_executable && !file.name().contains('.') {
        return true;
    }
    match &file.body {
        FileBody::Text(text) => starts_with_any(text.as_str(), &["#!/", "#! /"]),
        FileBody::Binary(bytes) => PROGRAM_SIGNATURES
            .iter()
            .any(|start| bytes.starts_with(start)),
        FileBody::Link { .. } | FileBody::Unread(_) => false,
    }
}

/// The hosts that a script connects to, or that a page tells an agent to connect to.
fn hosts_contacted_by(package: &Package, file: &PackageFile) -> Vec<String> {
    let Some(text) = file.text() else {
        return Vec::new();
    };
    let page = MarkdownPage::from_file(file);
    if (page.is_none() && !is_executable(file)) || package.is_auxiliary(file) {
        return Vec::new();
    }
    hosts(text.as_str())
        .filter(|&(offset, _)| is_contacted(text.as_str(), page, offset))
        .map(|(_, host)| host)
        .collect()
}

/// Whether something connects to the URL at an offset. `page` is `None` for a script.
fn is_contacted(text: &str, page: Option<MarkdownPage>, offset: usize) -> bool {
    let before = line_before(text, offset).trim_start();
    let is_code = match page {
        Some(page) => page
            .code_language_at(offset)
            .is_some_and(|language| !MARKDOWN_LANGUAGES.has_any_case(language)),
        None => true,
    };
    if !is_code {
        return words(last_sentence(before)).any(|word| NETWORK_VERBS.has_any_case(word));
    }
    let is_comment = starts_with_any(before, &["#", "//", "* ", "/*"]);
    let is_namespace = before.contains("xmlns") || before.contains("$schema");
    !is_comment && !is_namespace
}

/// The host of each URL, with the offset of its `://`.
fn hosts(text: &str) -> impl Iterator<Item = (usize, String)> {
    memmem::find_iter(text.as_bytes(), "://")
        .filter_map(|offset| Some((offset, host_at(text, offset)?)))
}

/// The host of the URL whose `://` is at `offset`, if it is one that a program could connect to.
fn host_at(text: &str, offset: usize) -> Option<String> {
    let (before, url) = text.split_at(offset);
    let scheme = before
        .rsplit(|letter: char| !letter.is_ascii_alphabetic())
        .next()?;
    if !SCHEMES.has_any_case(scheme) {
        return None;
    }
    let ends_authority = |letter: char| letter.is_whitespace() || "/?#\\\"'`)>,;|".contains(letter);
    let authority = url.strip_prefix("://")?.split(ends_authority).next()?;
    let host_and_port = authority.rsplit('@').next()?;
    let written = match host_and_port.strip_prefix('[') {
        Some(ipv6) => ipv6
            .split(']')
            .next()
            .filter(|address| address.contains(':'))?,
        None => host_and_port
            .split([':', ']'])
            .next()?
            .trim_end_matches(['.', '*']),
    };

    // Of `$DATA.host.test`, only the last two labels are known.
    let mut labels: Vec<&str> = written
        .rsplit('.')
        .take_while(|label| is_literal_label(label))
        .collect();
    labels.reverse();
    let host = labels.join(".").to_lowercase();

    let is_host = host.contains(['.', ':']) || host == "localhost";
    let is_namespace = NAMESPACE_DOMAINS
        .iter()
        .any(|domain| is_in_domain(&host, domain))
        || url.starts_with("://www.apache.org/licenses");
    if !is_host || is_namespace {
        return None;
    }
    Some(host)
}

fn is_literal_label(label: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_:".contains(letter);
    !label.is_empty() && label.chars().all(is_allowed)
}
