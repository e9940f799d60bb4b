//! Recognises the contract of a report, whoever wrote it, and lists what breaks that contract.
//!
//! [`validate`], in `registry`, picks a [`Validator`] and runs it. The validators live with their
//! contracts, in `contract/*/validate`. They share the frame in this folder: a report as numbered
//! lines (`document`), its headings and lists (`outline`), its tables (`table`), and the check that
//! its parts come once each and in order (`order`). The frame finds; each contract words its own
//! messages.
//!
//! A validator sees only the report. It recomputes counts and verdicts, but cannot tell whether a
//! finding is true. It lists the places that the report cites, and leaves looking them up to its caller.

mod citation;
mod document;
mod json_record;
mod order;
mod outline;
#[cfg(test)]
mod reference;
mod registry;
mod review_record;
mod rule;
mod table;
mod validator;
mod violations;

pub use self::citation::{CitedCommits, CitedPlace, cited_in};
pub use self::document::{ReportDocument, ReportLine};
pub use self::json_record::RecordViolations;
pub use self::order::{OrderBaseline, OrderChecker, OrderResult};
pub use self::outline::{ReportOutline, ReportPassage, list_item, outer_items, sections};
pub use self::registry::{Validation, validate};
pub use self::rule::ContractRule;
pub use self::table::{FixedTableRow, fixed_table, is_table_row, lenient_cells};
pub use self::validator::Validator;
pub use self::violations::{Violation, Violations};
