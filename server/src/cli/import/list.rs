//! Importing a list of sites: plain, roster markup, CSV or OPML.

use std::{collections::HashMap, fs::File, io::Read, path::Path};

use anyhow::{Error, Result, bail, ensure};
use protocol::{
    SiteKind, Timestamp,
    import::{Choice, SiteList, Skipped},
};
use store::{NewSite, Tx};

use crate::cli::report::Report;

const LARGEST_MB: u64 = 256;

pub(super) fn read(path: &Path, wiki_column: Option<&str>) -> Result<SiteList> {
    let mut file = Vec::new();
    let source = File::open(path)?;
    let check = |size: u64| {
        ensure!(size < LARGEST_MB << 20, "it is over {LARGEST_MB} MB: split it");
        Ok(())
    };
    // The size is checked before reading, and again afterwards because a pipe has no length.
    check(source.metadata()?.len())?;
    check(source.take(LARGEST_MB << 20).read_to_end(&mut file)? as u64)?;
    let choice = wiki_column.map_or(Choice::Nothing, Choice::WikiColumn);
    let list = SiteList::read(&file, choice).map_err(Error::msg)?;
    if let Some(doubt) = list.doubt() {
        bail!("{doubt}: say which with --wiki-column");
    }
    if list.sites.is_empty() && list.includes().is_empty() {
        match list.skipped.first().or(list.headings.first()) {
            Some(first) => bail!("it names no site ({first})"),
            None => bail!("it names no site"),
        }
    }
    Ok(list)
}

/// Stores the list. `kind` applies to the sites whose kind the file does not give.
pub(super) async fn store(
    list: SiteList,
    kind: SiteKind,
    tx: &mut Tx,
    now: Timestamp,
) -> store::Result<Report> {
    let first_seen: HashMap<_, _> =
        list.sites.iter().filter_map(|site| Some((site.host.clone(), site.first_seen?))).collect();
    let includes = list.includes();
    let encoding = list.encoding_note();
    let new = |site| NewSite::imported(site, kind);
    let sites = tx.add_sites(list.sites.into_iter().map(new).collect(), now).await?;

    // The file may have known a site for longer than we have.
    let dated = sites.known.iter().filter(|host| first_seen.contains_key(host));
    let dated = tx.sites_named(&dated.cloned().collect::<Vec<_>>()).await?;
    tx.edit_sites(dated, now, |site| {
        site.identity.added_at = site.added_at.min(first_seen[&site.host])
    })
    .await?;

    let mut followed = 0;
    for include in &includes {
        followed += usize::from(tx.follow_roster(include, now).await?);
    }
    Ok(Report {
        sites,
        encoding,
        extras: vec![("wiki roster", followed, includes.len())],
        skipped: list.skipped.iter().map(Skipped::to_string).collect(),
        headings: list.headings.iter().map(Skipped::to_string).collect(),
        ..Report::default()
    })
}
