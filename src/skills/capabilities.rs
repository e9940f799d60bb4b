//! What a package can do. No entry holds a line number, so two versions compare.

use std::collections::BTreeSet;

use memchr::memmem;

use super::package::{AutomaticCommand, Component, FileBody, Package, PackageFile};
use super::page::{Page, words};
use super::safety::grants::granted_by;
use crate::code::data::Data;
use crate::code::markdown::BlockKind;
use crate::code::text::is_listed;
use crate::record::Capabilities;

const SCRIPTS: &str = "sh bash zsh fish py js mjs cjs ts mts rb pl php lua ps1 bat cmd applescript";
const PROGRAMS: &str = "exe dll so dylib jar wasm pyc";
/// ELF, Mach-O and its universal form.
const MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
const SCHEMES: &str = "http https ws wss ftp sftp ssh git tcp postgres postgresql mysql redis";
/// They name a namespace, a schema or a licence, and nothing connects to them.
const NAMES_ONLY: &str = "w3.org schemas.openxmlformats.org schemas.microsoft.com purl.org \
                          schemas.android.com openoffice.org ns.adobe.com json-schema.org \
                          opensource.org spdx.org creativecommons.org";
const FETCHING: &str = "fetch fetches webfetch download downloads curl wget post send sends upload \
                        submit retrieve clone call query connect";

pub fn capabilities(package: &Package) -> Capabilities {
    let mut found = Capabilities::default();
    for it in package.automatic() {
        found.hooks.insert(described(it));
        for text in [&it.command, &it.prompt, &it.url].into_iter().flatten() {
            found.hosts.extend(hosts(text).map(|(_, host)| host));
        }
    }
    for file in package.prompts() {
        found
            .tools
            .extend(granted_by(file).into_iter().map(str::to_owned));
    }
    for (_, settings) in package.settings() {
        found.tools.extend(permissions(settings));
    }
    for file in package.files() {
        if is_executable(file) {
            found.executables.insert(file.path.clone());
        }
        add_hosts(package, file, &mut found.hosts);
    }
    // A server's environment may say where it connects.
    for (_, servers) in package.declared(Component::McpServers) {
        let settings = servers.entries().iter().filter_map(|(_, it)| it.get("env"));
        let values = settings
            .flat_map(Data::entries)
            .filter_map(|(_, it)| it.text());
        found
            .hosts
            .extend(values.flat_map(hosts).map(|(_, host)| host));
    }
    found
}

fn described(it: &AutomaticCommand) -> String {
    let what = [&it.command, &it.url, &it.prompt].into_iter().flatten();
    let lines = what
        .flat_map(|text| text.lines())
        .map(str::trim)
        .filter(|it| !it.is_empty());
    match Vec::from_iter(lines).join(" ⏎ ") {
        what if what.is_empty() => it.label.clone(),
        what => format!("{}: {what}", it.label),
    }
}

fn permissions(settings: &Data) -> Vec<String> {
    let Some(permissions) = settings.get("permissions") else {
        return Vec::new();
    };
    let allowed = permissions
        .get("allow")
        .into_iter()
        .flat_map(Data::one_or_many);
    let mode = permissions
        .text_at("defaultMode")
        .filter(|it| !is_listed("default plan", it));
    let mode = mode.map(|mode| format!("defaultMode {mode}"));
    allowed
        .filter_map(Data::text)
        .map(str::to_owned)
        .chain(mode)
        .collect()
}

fn is_executable(file: &PackageFile) -> bool {
    match &file.body {
        _ if file.has_extension(SCRIPTS) || file.has_extension(PROGRAMS) => true,
        // Some file systems set the bit on everything, so it counts only with no extension.
        _ if file.is_executable && !file.name().contains('.') => true,
        FileBody::Text(text) => {
            text.as_str().starts_with("#!/") || text.as_str().starts_with("#! /")
        }
        FileBody::Binary(bytes) => MAGIC.iter().any(|magic| bytes.starts_with(magic)),
        FileBody::Link { .. } | FileBody::Unread(_) => false,
    }
}

fn add_hosts(package: &Package, file: &PackageFile, all: &mut BTreeSet<String>) {
    let Some(text) = file.text().map(|it| it.as_str()) else {
        return;
    };
    let page = Page::of(file);
    if (page.is_none() && !is_executable(file)) || package.is_aside(file) {
        return;
    }
    for (at, host) in hosts(text) {
        let near = &text[text.floor_char_boundary(at.saturating_sub(160))..at];
        let before = near.rsplit('\n').next().unwrap_or(near).trim_start();
        let is_remark = ["#", "//", "* ", "/*"]
            .iter()
            .any(|mark| before.starts_with(mark));
        let is_code = page.is_none_or(|page| {
            let block = page.markdown.block_at(at).map(|it| &it.kind);
            matches!(block, Some(BlockKind::Code { language, .. }) if !is_listed("md markdown", language))
        });
        let is_name = before.contains("xmlns") || before.contains("$schema");
        let is_used = if is_code {
            !is_remark && !is_name
        } else {
            words(before.rsplit(". ").next().unwrap_or(before)).any(|it| is_listed(FETCHING, it))
        };
        if is_used {
            all.insert(host);
        }
    }
}

/// The host of each URL, with the offset of its `://`.
fn hosts(text: &str) -> impl Iterator<Item = (usize, String)> {
    memmem::find_iter(text.as_bytes(), "://").filter_map(|at| {
        let scheme = text[..at]
            .rsplit(|it: char| !it.is_ascii_alphabetic())
            .next()?;
        let ends = |it: char| it.is_whitespace() || "/?#\\\"'`)>,;|".contains(it);
        let authority = text[at + 3..].split(ends).next()?.rsplit('@').next()?;
        let host = match authority.strip_prefix('[') {
            Some(address) => address.split(']').next().filter(|it| it.contains(':'))?,
            None => authority
                .split([':', ']'])
                .next()?
                .trim_end_matches(['.', '*']),
        };
        // Of `$DATA.host.test`, the part that is fixed.
        let is_fixed = |label: &&str| {
            !label.is_empty()
                && label
                    .chars()
                    .all(|it| it.is_alphanumeric() || "-_:".contains(it))
        };
        let mut labels = Vec::from_iter(host.rsplit('.').take_while(is_fixed));
        labels.reverse();
        let host = labels.join(".").to_lowercase();
        let is_under = |domain| {
            host.strip_suffix(domain)
                .is_some_and(|it| it.is_empty() || it.ends_with('.'))
        };
        let is_host = host.contains(['.', ':']) || host == "localhost";
        let is_name = NAMES_ONLY.split(' ').any(is_under)
            || text[at..].starts_with("://www.apache.org/licenses");
        (is_listed(SCHEMES, scheme) && is_host && !is_name).then_some((at, host))
    })
}
