//! Made-up wikis and instances that read like real ones, and editors who keep working on them.

mod author;
mod bursts;
mod instances;
mod landscape;
pub(crate) mod lopsided;
mod populate;
pub(crate) mod showcase;
mod subject;
mod weighty;
