//! Tells a vendor's documented installer from any other script on the network.
//!
//! An address counts if it is under a listed vendor, or if it looks like an installer and is named
//! for a tool that the page speaks of. Anyone can register such a name, so this only lowers a
//! grade.

use crate::code::text::{WordList, words_and_numbers};
use crate::skills::text::is_in_domain;

const VENDOR_DOMAINS: WordList = WordList(
    "astral.sh rustup.rs bun.sh bun.com deno.land get.docker.com claude.ai ollama.com ollama.ai \
     fly.io sdkman.io pnpm.io volta.sh python-poetry.org pyenv.run nodesource.com starship.rs \
     tailscale.com sdk.cloud.google.com aka.ms dot.net pulumi.com k3s.io mise.run nixos.org \
     determinate.systems paradigm.xyz chocolatey.org scoop.sh pypa.io fnm.vercel.app sentry.io \
     render.com cli.doppler.com get.helm.sh haskell.org opencode.ai cursor.com hf.co heroku.com \
     pixi.sh llvm.org",
);
const FORGE_HOSTS: WordList = WordList("github.com raw.githubusercontent.com");
/// The vendors' accounts on those hosts.
const VENDOR_ACCOUNTS: WordList = WordList(
    "Homebrew nvm-sh ohmyzsh helm pyenv golangci astral-sh rust-lang leanprover anchore \
     aquasecurity",
);
/// Hosts on which anyone can put a script in a minute.
const ANONYMOUS_HOSTS: WordList =
    WordList("pastebin paste gist ngrok bit tinyurl transfer webhook trycloudflare");
const INSTALLER_WORDS: WordList = WordList("install installer get deb rpm");

/// Whether `address` is a known vendor's, or the installer of a tool that the text `page` is about.
pub fn is_official(address: &str, page: &str) -> bool {
    let Some(host_and_path) = address.strip_prefix("https://") else {
        return false;
    };
    let (host, path) = host_and_path.split_once('/').unwrap_or((host_and_path, ""));
    if VENDOR_DOMAINS
        .iter()
        .any(|domain| is_in_domain(host, domain))
    {
        return true;
    }

    // The tool's name is that of its repository, or of its domain.
    let tool = if FORGE_HOSTS.has_any_case(host) {
        let mut folders = path.split('/');
        if folders
            .next()
            .is_some_and(|account| VENDOR_ACCOUNTS.has_any_case(account))
        {
            return true;
        }
        folders.next()
    } else {
        host.rsplit('.').nth(1)
    };
    let tool = tool.unwrap_or_default();
    let is_ip_address = tool.parse::<u8>().is_ok();
    let is_tool_name = tool.len() > 1 && tool != "example" && !is_ip_address;
    let is_installer =
        words_and_numbers(host_and_path).any(|word| INSTALLER_WORDS.has_any_case(word));
    let is_anonymous = host
        .split('.')
        .any(|label| ANONYMOUS_HOSTS.has_any_case(label));
    let has_port_or_user = host.contains([':', '@']);
    is_installer && is_tool_name && !is_anonymous && !has_port_or_user && speaks_of(page, tool)
}

/// Whether a text has a name outside its URLs.
fn speaks_of(text: &str, name: &str) -> bool {
    text.split_whitespace()
        .filter(|word| !word.contains("://"))
        .map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()))
        .any(|word| word.eq_ignore_ascii_case(name))
}
