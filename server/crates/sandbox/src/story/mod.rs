//! Made-up wikis and instances that read like real ones, and editors who keep working on them.

mod author;
mod bursts;
mod instances;
pub(crate) mod lopsided;
mod populate;
mod subject;
