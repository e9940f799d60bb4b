//! The table of providers. A new one that speaks a known protocol is one row.

use super::chat::Chat;
use super::messages::Messages;
use super::protocol::Protocol;
use super::responses::Responses;
use super::url::{UrlForm, web_url};
use crate::code::error::{Error, Result};
use crate::http::Environment;

/// The variable that holds a key for any provider.
const GENERAL_KEY_VARIABLE: &str = "PROOFMARK_API_KEY";

/// A service that serves models, as named by the `PROVIDER` of `--model PROVIDER/NAME`.
#[derive(Debug)]
pub struct Provider {
    pub name: &'static str,
    /// The provider's own server, or `None` if the user has to give one.
    pub base_url: Option<&'static str>,
    /// The window of its models, in tokens. It is a cautious figure, as there is no list of models.
    pub window: u64,
    pub(super) protocol: &'static dyn Protocol,
    /// The variables in which the provider's own clients take another server, in order.
    pub(super) url_variables: &'static [&'static str],
    /// How those variables write a server.
    pub(super) url_form: UrlForm,
    /// The variables in which the provider's own clients take a key, in order.
    pub(super) key_variables: &'static [&'static str],
    /// Whether a request without a key is sure to fail.
    pub(super) needs_key: bool,
}

/// Every provider that `--model` can name.
pub static PROVIDERS: [Provider; 6] = [
    Provider {
        name: "openai",
        base_url: Some("https://api.openai.com/v1"),
        window: 128_000,
        protocol: &Responses,
        url_variables: &["OPENAI_BASE_URL", "OPENAI_API_BASE"],
        url_form: UrlForm::Whole,
        key_variables: &["OPENAI_API_KEY"],
        needs_key: true,
    },
    Provider {
        name: "anthropic",
        base_url: Some("https://api.anthropic.com/v1"),
        window: 200_000,
        protocol: &Messages,
        url_variables: &["ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"],
        url_form: UrlForm::Anthropic,
        key_variables: &["ANTHROPIC_API_KEY"],
        needs_key: true,
    },
    Provider {
        name: "gemini",
        base_url: Some("https://generativelanguage.googleapis.com/v1beta/openai"),
        window: 200_000,
        protocol: &Chat,
        url_variables: &["GOOGLE_GEMINI_BASE_URL"],
        url_form: UrlForm::Gemini,
        key_variables: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        needs_key: true,
    },
    Provider {
        name: "openrouter",
        base_url: Some("https://openrouter.ai/api/v1"),
        window: 128_000,
        protocol: &Chat,
        url_variables: &["OPENROUTER_BASE_URL", "OPENROUTER_API_BASE"],
        url_form: UrlForm::Whole,
        key_variables: &["OPENROUTER_API_KEY"],
        needs_key: true,
    },
    Provider {
        name: "ollama",
        base_url: Some("http://localhost:11434/v1"),
        // Ollama's own default below 24 GiB of video memory.
        window: 4096,
        protocol: &Chat,
        url_variables: &["OLLAMA_HOST"],
        url_form: UrlForm::Ollama,
        key_variables: &["OLLAMA_API_KEY"],
        needs_key: false,
    },
    Provider {
        name: "openai-chat",
        base_url: None,
        window: 128_000,
        protocol: &Chat,
        url_variables: &["OPENAI_BASE_URL", "OPENAI_API_BASE"],
        url_form: UrlForm::Whole,
        key_variables: &["OPENAI_API_KEY"],
        needs_key: false,
    },
];

impl Provider {
    /// The base URL: `given` by the user, or else in the provider's variable, or else its own.
    pub fn server(&self, given: Option<&str>, environment: Environment) -> Result<String> {
        let advice = "write `--base-url http://localhost:8080/v1`, or the like";
        if let Some(url) = given {
            let url = self.url_form.complete_given(url);
            return web_url(&url).ok_or_else(|| {
                Error::usage(format!("`{url}` is not an http or https URL"), advice)
            });
        }
        for name in self.url_variables {
            let Some(value) = environment(name) else {
                continue;
            };
            // The value is left out, since it may hold a password.
            let cause = format!("{name} is not the address of an http or https server");
            let url = self.url_form.base_url(&value);
            return url.ok_or_else(|| Error::usage(cause, "correct it, or give `--base-url`"));
        }
        let own = self.base_url.map(String::from);
        own.ok_or_else(|| Error::usage(format!("`{}` needs the server's URL", self.name), advice))
    }

    /// The name of the first of its own key variables that is set.
    pub fn key_variable_set(&self) -> Option<&'static str> {
        let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        self.key_variables.iter().copied().find(is_set)
    }

    /// Where to look for a key, in order. At a provider's own URL, or the one in its variable, its
    /// own key comes first, so that a general key meant for another server does not displace it.
    pub(super) fn key_variables_at(
        &self,
        base_url: &str,
        environment: Environment,
    ) -> Vec<&'static str> {
        let mut variables = self.key_variables.to_vec();
        let is_own = self.base_url == Some(base_url)
            || self
                .server(None, environment)
                .is_ok_and(|url| url == base_url);
        if is_own {
            variables.push(GENERAL_KEY_VARIABLE);
        } else {
            variables.insert(0, GENERAL_KEY_VARIABLE);
        }
        variables
    }
}

impl PartialEq for Provider {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
