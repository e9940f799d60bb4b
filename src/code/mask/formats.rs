//! Tokens that announce themselves with a prefix. A new format is one row of [`FORMATS`].

use std::ops::RangeInclusive;

use super::secret::Secret;
use super::slices::prefix_while;
use super::value;
use crate::code::finding::Confidence;

/// The form of one kind of token: a prefix, then a body of letters, digits and `symbols`.
#[derive(Debug)]
pub struct TokenFormat {
    pub kind: &'static str,
    /// The prefixes, separated by spaces. One that ends in `/` is an address, and no part of the
    /// secret.
    pub prefixes: &'static str,
    symbols: &'static str,
    length: RangeInclusive<usize>,
    /// How sure a finding about a real token is. `None` if such tokens are never reported.
    confidence: Option<Confidence>,
    /// What else must hold of the body, where the prefix alone says little.
    shape: fn(&str) -> bool,
}

/// Stands for no upper limit on a length.
const ANY: usize = usize::MAX;

/// Every known format. A row has the kind, the prefixes, and the symbols and length of the body.
pub static FORMATS: &[TokenFormat] = &[
    row("AWS access key", "AKIA ASIA ABIA ACCA", "", 16..=16).with_shape(is_upper_case),
    row("AWS Bedrock key", "ABSK", "+/=", 100..=ANY),
    row("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", "", 30..=ANY),
    row("GitHub token", "github_pat_", "_", 40..=ANY),
    row(
        "GitLab token",
        "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat-",
        "_-.",
        20..=ANY,
    ),
    row(
        "Slack token",
        "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-",
        "-",
        20..=ANY,
    ),
    row(
        "Slack webhook",
        "hooks.slack.com/services/ hooks.slack.com/triggers/",
        "/",
        36..=ANY,
    ),
    row(
        "Discord webhook",
        "discord.com/api/webhooks/",
        "/_-",
        60..=ANY,
    ),
    row(
        "Discord webhook",
        "discordapp.com/api/webhooks/",
        "/_-",
        60..=ANY,
    ),
    row(
        "Teams webhook",
        "webhook.office.com/webhookb2/",
        "/@_-",
        100..=ANY,
    ),
    row("Stripe live key", "sk_live_ rk_live_", "", 16..=ANY),
    row("Stripe test key", "sk_test_ rk_test_", "", 16..=ANY).with_confidence(None),
    row("Stripe webhook secret", "whsec_", "+/=", 24..=ANY),
    row("Anthropic key", "sk-ant-", "_-", 32..=ANY),
    row("OpenRouter key", "sk-or-v1-", "", 48..=ANY),
    row(
        "OpenAI key",
        "sk-proj- sk-svcacct- sk-admin-",
        "_-",
        32..=ANY,
    ),
    row("OpenAI key", "sk-", "", 32..=ANY),
    row("Groq key", "gsk_", "", 48..=ANY),
    row("xAI key", "xai-", "", 64..=ANY),
    row("Perplexity key", "pplx-", "", 40..=ANY),
    row("Replicate token", "r8_", "", 37..=37),
    row("Hugging Face token", "hf_", "", 34..=40),
    row("Google API key", "AIza", "_-", 35..=35),
    row("Google OAuth secret", "GOCSPX-", "_-", 24..=ANY),
    row("Google access token", "ya29.", "_-.", 40..=ANY),
    row("npm token", "npm_", "", 36..=ANY),
    row("PyPI token", "pypi-AgE", "_-", 50..=ANY),
    row("RubyGems key", "rubygems_", "", 48..=48),
    row("NuGet key", "oy2", "", 43..=43),
    row("Docker Hub token", "dckr_pat_ dckr_oat_", "_-", 24..=ANY),
    row("SendGrid key", "SG.", "_-.", 60..=72).with_shape(|body| body.contains('.')),
    row("Brevo key", "xkeysib-", "-", 64..=ANY),
    row("Shopify token", "shpat_ shpca_ shppa_ shpss_", "", 32..=ANY),
    row("Square token", "sq0atp- sq0csp-", "_-", 22..=ANY),
    row("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", "", 64..=64),
    row("Databricks token", "dapi", "", 32..=32).with_shape(value::is_hex),
    row("Doppler token", "dp.pt. dp.st. dp.sa.", "_-.", 40..=ANY),
    row("Vault token", "hvs. hvb.", "_-", 24..=ANY),
    row("Grafana token", "glsa_ glc_", "_+/=", 32..=ANY),
    row("Sentry token", "sntrys_ sntryu_", "_+/=", 60..=ANY),
    row("New Relic key", "NRAK-", "", 27..=27),
    row("Linear key", "lin_api_", "", 40..=ANY),
    row("Notion token", "ntn_", "", 40..=ANY),
    row("Atlassian token", "ATATT3", "_-=", 100..=ANY),
    row("Postman key", "PMAK-", "-", 56..=ANY),
    row("Pulumi token", "pul-", "", 40..=40),
    row(
        "PlanetScale token",
        "pscale_tkn_ pscale_pw_",
        "_-",
        32..=ANY,
    ),
    row("Supabase token", "sbp_ sb_secret_", "_-", 30..=ANY),
    row("Tailscale key", "tskey-", "-", 30..=ANY),
    row("age secret key", "AGE-SECRET-KEY-1", "", 58..=58),
    row("JSON web token", "eyJ", "_-.", 30..=ANY)
        .with_shape(is_jwt)
        .with_confidence(Some(Confidence::Medium)),
];

impl TokenFormat {
    /// The run of this format's characters that `text` begins with, less a sentence's full stop.
    pub fn body<'a>(&self, text: &'a str) -> &'a str {
        let fits = |byte: u8| byte.is_ascii_alphanumeric() || self.symbols.contains(byte as char);
        prefix_while(text, ANY, fits).trim_end_matches('.')
    }

    /// Judges the `body` that follows `prefix`, which stands at `start`.
    pub fn secret(&self, start: usize, prefix: &str, body: &str) -> Option<Secret> {
        if !self.length.contains(&body.len()) || !(self.shape)(body) || value::is_filler(body) {
            return None;
        }
        let is_example = value::is_example(body) || is_sample_jwt(body);
        let has_digit = body.bytes().any(|byte| byte.is_ascii_digit());
        // A body of words is a name that shares the prefix. A short one may be wordy by chance.
        let is_long_format = *self.length.end() > 16;
        if value::is_wordy(body) && !has_digit && !is_example && is_long_format {
            return None;
        }
        let is_real = !is_example && value::is_varied(body) && !value::is_plain_words(body);
        let body_start = start + prefix.len();
        let secret_start = if prefix.ends_with('/') {
            body_start
        } else {
            start
        };
        Some(Secret {
            range: secret_start..body_start + body.len(),
            kind: self.kind,
            confidence: if is_real { self.confidence } else { None },
        })
    }

    const fn with_shape(self, shape: fn(&str) -> bool) -> Self {
        Self { shape, ..self }
    }

    const fn with_confidence(self, confidence: Option<Confidence>) -> Self {
        Self { confidence, ..self }
    }
}

const fn row(
    kind: &'static str,
    prefixes: &'static str,
    symbols: &'static str,
    length: RangeInclusive<usize>,
) -> TokenFormat {
    TokenFormat {
        kind,
        prefixes,
        symbols,
        length,
        confidence: Some(Confidence::High),
        shape: |_| true,
    }
}

fn is_upper_case(body: &str) -> bool {
    !body.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn is_jwt(body: &str) -> bool {
    let parts: Vec<&str> = body.splitn(4, '.').collect();
    matches!(parts[..], [_, claims, signature] if claims.starts_with("ey") && signature.len() >= 16)
}

/// Nearly every JWT in documentation has the subject `1234567890`.
fn is_sample_jwt(body: &str) -> bool {
    body.contains(".eyJzdWIiOiIxMjM0NTY3ODkw")
}
