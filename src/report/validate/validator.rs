//! What a contract supplies so that its documents can be validated.

use super::citation::CitedPlace;
use super::document::ReportDocument;
use super::violations::Violations;

/// The rules of one kind of document.
pub struct Validator {
    /// The name that the output gives to this kind of document.
    pub contract: &'static str,
    /// Tells whether a document is of this kind. It must know a damaged one too, and must never be
    /// swayed by what a finding's text says.
    pub recognises: fn(&ReportDocument) -> bool,
    /// Adds whatever breaks the contract.
    pub check: fn(&ReportDocument, &mut Violations),
    /// Lists the cited places that ought to exist.
    pub citations: fn(&ReportDocument) -> Vec<CitedPlace>,
}
