//! The words that each contract has for its severities.

use strum::VariantArray;

use crate::record::Contract;

/// The severities of one contract, worst first.
pub(super) struct SeverityLabels {
    blocking: &'static [&'static str],
    milder: &'static [&'static str],
}

impl SeverityLabels {
    /// Looks up the severities of a contract.
    pub fn new(contract: Contract) -> Self {
        let (blocking, milder): (&[&str], &[&str]) = match contract {
            Contract::Pr => (&["must-fix"], &["should-fix", "nit"]),
            Contract::Rules => (&["P0"], &["P1", "P2"]),
            Contract::Staff => (&["Blocker"], &["Concern", "Suggestion"]),
            Contract::Security => (&["Critical", "High"], &["Medium", "Low"]),
        };
        Self { blocking, milder }
    }

    /// Whether a word is a severity of some contract.
    pub fn any_contract_has(label: &str) -> bool {
        let mut contracts = Contract::VARIANTS.iter();
        contracts.any(|&contract| Self::new(contract).has(label))
    }

    /// Whether a word is one of these severities.
    pub fn has(&self, label: &str) -> bool {
        self.blocks(label) || self.milder.contains(&label)
    }

    /// Whether a word is a severity that blocks the change.
    pub fn blocks(&self, label: &str) -> bool {
        self.blocking.contains(&label)
    }

    /// The worst severity.
    pub fn worst(&self) -> &'static str {
        self.blocking[0]
    }
}
