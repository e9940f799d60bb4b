//! Tells a vendor's documented installer from any other script on the network.

use crate::code::text::{identifier_words, is_listed};

const VENDORS: &str = "astral.sh rustup.rs bun.sh bun.com deno.land get.docker.com claude.ai ollama.com ollama.ai \
    fly.io sdkman.io pnpm.io volta.sh python-poetry.org pyenv.run nodesource.com starship.rs tailscale.com \
    sdk.cloud.google.com aka.ms dot.net pulumi.com k3s.io mise.run nixos.org determinate.systems paradigm.xyz \
    chocolatey.org scoop.sh pypa.io fnm.vercel.app sentry.io render.com cli.doppler.com get.helm.sh haskell.org \
    opencode.ai cursor.com hf.co heroku.com pixi.sh llvm.org";
const OWNERS: &str = "Homebrew nvm-sh ohmyzsh helm pyenv golangci astral-sh rust-lang leanprover anchore aquasecurity";
/// Hosts on which anyone can put a script in a minute.
const ANONYMOUS: &str = "pastebin paste gist ngrok bit tinyurl transfer webhook trycloudflare";

/// Whether `address` is a known vendor's, or the installer of a tool that `page` is about.
pub fn is_vendors(address: &str, page: &str) -> bool {
    let Some(rest) = address.strip_prefix("https://") else {
        return false;
    };
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let is_under = |vendor| {
        host.strip_suffix(vendor)
            .is_some_and(|it| it.is_empty() || it.ends_with('.'))
    };
    let is_forge = is_listed("github.com raw.githubusercontent.com", host);
    let mut folders = path.split('/');
    if VENDORS.split(' ').any(is_under)
        || is_forge && folders.next().is_some_and(|it| is_listed(OWNERS, it))
    {
        return true;
    }
    let tool = if is_forge {
        folders.next()
    } else {
        host.rsplit('.').nth(1)
    }
    .unwrap_or_default();
    let is_installer =
        identifier_words(rest).any(|it| is_listed("install installer get deb rpm", it));
    let is_reputable =
        !host.split('.').any(|it| is_listed(ANONYMOUS, it)) && !host.contains([':', '@']);
    let words = page.split_whitespace().filter(|it| !it.contains("://"));
    let mut names = words.map(|it| it.trim_matches(|it: char| !it.is_alphanumeric()));
    is_installer
        && is_reputable
        && tool.len() > 1
        && tool != "example"
        && tool.parse::<u8>().is_err()
        && names.any(|it| it.eq_ignore_ascii_case(tool))
}
