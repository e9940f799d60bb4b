//! The reply of a collector, which scouts a change and gives leads that are never findings.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

// A lead is only read by another model, so any shape will do.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct CollectReply {
    leads: Vec<Value>,
}

/// A collector's hint of where a reviewer should look.
#[derive(Debug, Clone)]
pub struct CollectorLead {
    /// The path as the model wrote it, if it gave one.
    pub path: Option<String>,
    /// A line of that file, as the model copied it.
    pub quote: Option<String>,
    pub text: String,
}

impl CollectReply {
    /// The leads, each as text.
    pub fn into_leads(self) -> Vec<CollectorLead> {
        self.leads.iter().map(CollectorLead::from_json).collect()
    }
}

impl CollectorLead {
    /// Reads an object with a `text`, or a string. Anything else is passed on as its JSON.
    fn from_json(lead: &Value) -> Self {
        let text = match lead["text"].as_str().or(lead.as_str()) {
            Some(text) => text.to_owned(),
            None => lead.to_string(),
        };
        Self {
            path: lead["path"].as_str().map(str::to_owned),
            quote: lead["quote"].as_str().map(str::to_owned),
            text,
        }
    }
}
