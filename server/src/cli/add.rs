//! `tributary add`.

use anyhow::{Result, bail, ensure};
use protocol::{FoundBy, SiteKind, Timestamp, import::named_wiki};
use store::{NewSite, Store};

use super::{
    database::begin,
    report::{Report, say},
};
use crate::settings::Settings;

/// Adds the hosts that it can, and fails if there were others.
pub async fn add(settings: &Settings, pasted: &[String], kind: SiteKind) -> Result<()> {
    let (mut sites, mut refused) = (Vec::new(), Vec::new());
    for text in pasted {
        match named_wiki(text) {
            Ok(host) => sites.push(NewSite::new(host, kind, FoundBy::Operator)),
            Err(error) => refused.push(error.to_string()),
        }
    }
    if sites.is_empty() {
        bail!(refused.join("; "));
    }
    let store = Store::open(&settings.database).await?;
    let now = Timestamp::now();
    let mut tx = begin(&store, settings, now).await?;
    let (mut sites, blocks) = (tx.add_sites(sites, now).await?, tx.blocks().await?);
    tx.commit().await?;
    store.close().await?;

    refused.extend(sites.blocked.drain(..).map(|host| match blocks.leaves_out(&host) {
        true => format!("{host} is not among the hosts of discovery.only"),
        false => format!("{host} is on the block list"),
    }));
    say(Report { sites, ..Report::default() })?;
    ensure!(refused.is_empty(), refused.join("; "));
    Ok(())
}
