//! Which model serves each role.

use super::layer::{ConfigLayer, strongest};
use crate::code::error::{Error, Result};
use crate::model::ModelSpec;

/// The model of each role. The reviewers' model also serves any role that is not given another.
#[derive(Debug)]
pub struct Models {
    pub review: ModelSpec,
    pub collect: ModelSpec,
    pub refute: ModelSpec,
}

impl Models {
    /// The models that the layers name. `None` if they name none, so that only the checks run.
    pub(super) fn from_layers(layers: &[&ConfigLayer]) -> Result<Option<Self>> {
        let collect_model = strongest(layers, |layer| layer.collect_model.clone());
        let refute_model = strongest(layers, |layer| layer.refute_model.clone());
        let Some(chosen) = layers.iter().find(|layer| layer.names_a_model()) else {
            if let Some(model) = collect_model.or(refute_model) {
                let cause = format!("`{model}` is named for a role, but no model reviews");
                return Err(Error::usage(cause, "add `--model`"));
            }
            return Ok(None);
        };

        let parse = |model: &str| ModelSpec::parse(model, base_url(model, chosen, layers));
        let review = match (&chosen.model, &chosen.seat_command) {
            (Some(model), None) => parse(model)?,
            (None, Some(command)) => ModelSpec::Command(command.clone()),
            _ => {
                let cause = "both a model and a seat command are set";
                return Err(Error::usage(cause, "keep one of them"));
            }
        };
        let own_or_reviewers = |model: Option<String>| match model {
            Some(model) => parse(&model),
            None => Ok(review.clone()),
        };
        Ok(Some(Self {
            collect: own_or_reviewers(collect_model)?,
            refute: own_or_reviewers(refute_model)?,
            review,
        }))
    }
}

/// The server that the layers give for `model`. `chosen` is the layer that names the reviewers' model.
///
/// A URL that was given for one provider must not receive another's key. So none counts if the
/// reviewers have another provider, and a layer's does not if that layer names another.
fn base_url<'a>(model: &str, chosen: &ConfigLayer, layers: &[&'a ConfigLayer]) -> Option<&'a str> {
    if names_another_provider(chosen, model) {
        return None;
    }
    layers
        .iter()
        .filter(|layer| !names_another_provider(layer, model))
        .find_map(|layer| layer.base_url.as_deref())
}

fn names_another_provider(layer: &ConfigLayer, model: &str) -> bool {
    let own = layer.model.as_deref();
    own.is_some_and(|own| provider(own) != provider(model))
}

/// The first part of `PROVIDER/NAME`.
fn provider(model: &str) -> &str {
    model.split('/').next().unwrap_or(model)
}
