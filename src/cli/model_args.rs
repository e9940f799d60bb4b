//! The flags that name a model and bound what it may spend.

use std::num::NonZeroU64;

use clap::builder::NonEmptyStringValueParser;

use crate::config::ConfigLayer;

/// The flags of every command that asks a model.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct ModelArgs {
    /// A model API or an agent CLI; with none, the checks run alone
    #[arg(long, value_name = "PROVIDER/NAME")]
    model: Option<String>,

    /// The model's server, ending in /v1
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,

    /// Any program as the model: prompt on standard input, reply on standard output
    #[arg(long, value_name = "CMD", value_parser = NonEmptyStringValueParser::new(), conflicts_with = "model")]
    seat_command: Option<String>,

    /// Another model for the collectors
    #[arg(long, value_name = "PROVIDER/NAME")]
    collect_model: Option<String>,

    /// Another model for the refuters
    #[arg(long, value_name = "PROVIDER/NAME")]
    refute_model: Option<String>,

    /// How many tokens the model can hold [default: the provider's]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<NonZeroU64>,

    /// How many seats to ask at once [default: 4]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroU64>,

    /// How long one seat may take [default: 600]
    #[arg(long, value_name = "SECONDS")]
    seat_timeout: Option<NonZeroU64>,

    /// How long all seats may take [default: 3600]
    #[arg(long, value_name = "SECONDS")]
    max_time: Option<NonZeroU64>,

    /// The most requests to send [default: 300]
    #[arg(long, value_name = "N")]
    max_requests: Option<NonZeroU64>,

    /// The most tokens to spend, in and out [default: 10000000]
    #[arg(long, value_name = "N")]
    max_tokens: Option<NonZeroU64>,

    /// Ask again, whatever replies are stored
    #[arg(long)]
    no_cache: bool,
}

impl ModelArgs {
    /// These flags as a layer of settings, to which a command can add its others.
    pub fn to_layer(&self) -> ConfigLayer {
        let mut layer = ConfigLayer {
            model: self.model.clone(),
            base_url: self.base_url.clone(),
            seat_command: self.seat_command.clone(),
            collect_model: self.collect_model.clone(),
            refute_model: self.refute_model.clone(),
            context_window: self.context_window,
            jobs: self.jobs,
            seat_timeout: self.seat_timeout,
            max_time: self.max_time,
            max_requests: self.max_requests,
            max_tokens: self.max_tokens,
            ..ConfigLayer::default()
        };
        // A switch that is not given stays unset, so that a variable or a file can set it.
        if self.no_cache {
            layer.no_cache = Some(true);
        }
        layer
    }
}
