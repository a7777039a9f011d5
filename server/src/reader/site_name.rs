//! Wikis named by a part of their name, as people type them into a form.

use protocol::{Host, SiteKind};
use store::{SiteFilter, SiteOrder};

use crate::{context::Context, failure::Failure};

const MOST_OFFERED: u64 = 5;

/// A full name, or the one known wiki whose name holds what was typed.
pub async fn complete(context: &Context, typed: &str) -> Result<Host, Failure> {
    if let Ok(host) = Host::parse(typed) {
        return Ok(host);
    }
    let filter = SiteFilter {
        kind: Some(SiteKind::Wiki),
        text: Some(typed.into()),
        public_only: true,
        ..SiteFilter::default()
    };
    let mut found = context.store.sites(&filter, SiteOrder::Changed, true, 0, MOST_OFFERED).await?;
    let hosts: Vec<Host> = found.iter().map(|site| site.host.clone()).collect();
    found.retain(|site| site.home().is_none_or(|home| !hosts.contains(home)));
    let names: Vec<&str> = found.iter().map(|site| site.host.as_str()).collect();
    match found.as_slice() {
        [only] => Ok(only.host.clone()),
        [] => Err(Failure::bad_request(format!(
            "no wiki known here has {typed:?} in its name: give a full name, as in wiki.example.org"
        ))),
        _ => Err(Failure::bad_request(format!(
            "several wikis have {typed:?} in their names, such as {}: give one in full",
            names.join(", ")
        ))),
    }
}
