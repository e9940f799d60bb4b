//! The collector: scouts a change, and gives leads that are never findings.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct CollectReply {
    leads: Vec<Value>,
}

/// A collector's remark, as yet unverified.
#[derive(Debug, Clone)]
pub struct CollectorLead {
    pub path: Option<String>,
    pub text: String,
}

impl CollectReply {
    /// A lead is only read by another model, so any shape will do.
    pub fn into_leads(self) -> Vec<CollectorLead> {
        let lead = |lead: Value| CollectorLead {
            path: lead["path"].as_str().map(Into::into),
            text: lead["text"]
                .as_str()
                .or(lead.as_str())
                .map_or_else(|| lead.to_string(), Into::into),
        };
        self.leads.into_iter().map(lead).collect()
    }
}
