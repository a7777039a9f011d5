//! Importing the data folder of Federated Wiki Feeds, so that its subscribers notice nothing.

use std::{
    collections::HashMap,
    fmt::Display,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use policy::settings::River;
use protocol::{
    FoundBy, Host, HostPattern, Malformed, Timestamp,
    import::original::{self, ActiveRoster, FeedItem, VanityHost},
    roster::Include,
};
use store::{NewSite, Preference, Tx};

use crate::cli::report::Report;

const SITES: &str = "-internal/allfeeds-json.json";
const ROSTERS: &str = "-internal/allrosters-json.json";

/// One of the lists of Federated Wiki Feeds. Each entry can be invalid on its own.
type Entries<T> = Result<Vec<Result<T, String>>, Malformed>;

#[derive(Default)]
pub(super) struct DataFolder {
    sites: Vec<NewSite>,
    items: HashMap<Host, Vec<FeedItem>>,
    rosters: Vec<ActiveRoster>,
    blocks: Vec<HostPattern>,
    vanity: Vec<VanityHost>,
    skipped: Vec<String>,
}

impl DataFolder {
    /// Reads a data folder. `path` may be that folder or its parent.
    pub fn read(path: &Path) -> Result<Self> {
        let data = [path.to_owned(), path.join("data")]
            .into_iter()
            .find(|folder| folder.join(SITES).exists())
            .with_context(|| {
                format!("it is no data folder of Federated Wiki Feeds: it has no {SITES}")
            })?;
        let mut folder = Self::default();
        // Without this list the quiet wikis would be lost, so an error here stops the import.
        let sites = original::sites(&fs::read(data.join(SITES)).context(SITES)?).context(SITES)?;
        let sites = folder.usable(&data.join(SITES), sites).into_iter().map(|site| NewSite {
            active: site.active,
            scheme: site.scheme,
            ..NewSite::wiki(site.host, FoundBy::Import)
        });
        folder.sites = sites.collect();
        folder.rosters = folder.list(&data.join(ROSTERS), original::rosters);
        folder.blocks = folder.list(&in_or_beside(&data, "blacklist.json"), original::block_list);
        folder.vanity = folder.list(&in_or_beside(&data, "cname.json"), original::vanity_hosts);

        let mut sites = fs::read_dir(&data)?.collect::<Result<Vec<_>, _>>()?;
        sites.sort_by_key(fs::DirEntry::file_name);
        for path in sites.iter().map(|site| site.path().join("feed-json.json")) {
            if let Some(feed) = folder.file(&path, original::feed).flatten() {
                folder.sites.push(NewSite::wiki(feed.host.clone(), FoundBy::Import));
                folder.items.entry(feed.host).or_default().extend(feed.items);
            }
        }
        Ok(folder)
    }

    fn skip(&mut self, path: &Path, why: impl Display) {
        self.skipped.push(format!("{}: {why}", path.display()));
    }

    /// Reads and parses a file, and notes any error as skipped. A missing file is not an error.
    fn file<T>(&mut self, path: &Path, parse: fn(&[u8]) -> Result<T, Malformed>) -> Option<T> {
        match fs::read(path) {
            Ok(file) => return parse(&file).map_err(|error| self.skip(path, error)).ok(),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => self.skip(path, error),
        }
        None
    }

    fn list<T>(&mut self, path: &Path, parse: fn(&[u8]) -> Entries<T>) -> Vec<T> {
        let entries = self.file(path, parse).unwrap_or_default();
        self.usable(path, entries)
    }

    fn usable<T>(&mut self, path: &Path, entries: Vec<Result<T, String>>) -> Vec<T> {
        let usable = |(number, entry): (usize, Result<T, String>)| {
            entry.map_err(|why| self.skip(path, format!("entry {number}: {why}"))).ok()
        };
        (1..).zip(entries).filter_map(usable).collect()
    }

    pub async fn store(self, tx: &mut Tx, rules: &River, now: Timestamp) -> store::Result<Report> {
        let (mut blocks, mut rosters, mut items, mut all_items) = (0, 0, 0, 0);
        for pattern in &self.blocks {
            blocks += usize::from(tx.block(pattern, false, now).await?);
        }
        let sites = tx.add_sites(self.sites, now).await?;
        for before in tx.sites_named(&[sites.added.as_slice(), &sites.known].concat()).await? {
            let seen = self.items.get(&before.host).map_or(&[][..], Vec::as_slice);
            let mut site = before.clone();
            // Federated Wiki Feeds keeps a week of items, so a second import would see a later
            // start.
            if site.facts.wiki.feeds_from.is_none() {
                let oldest = seen.iter().filter_map(|item| item.at).fold(now, Timestamp::min);
                tx.start_feeds_at(&mut site, oldest, now).await?;
            }
            items += tx.import_items(&mut site, seen, now).await?;
            all_items += seen.len();
            tx.save_site(&before, site, now).await?;
            if let Some(canonical) = before.canonical() {
                tx.fold_aliases(canonical, rules, now).await?;
            }
        }
        for roster in &self.rosters {
            let asked_at = roster.asked_at.map_or(now, |asked_at| asked_at.min(now));
            let include = Include::Roster(roster.page.clone());
            rosters += usize::from(tx.follow_roster(&include, asked_at).await?);
        }
        let extras = vec![
            ("item", items, all_items),
            ("wiki roster", rosters, self.rosters.len()),
            ("block", blocks, self.blocks.len()),
            ("vanity host", store_vanity(&self.vanity, tx, now).await?, self.vanity.len()),
        ];
        Ok(Report { sites, extras, skipped: self.skipped, ..Report::default() })
    }
}

fn in_or_beside(data: &Path, name: &str) -> PathBuf {
    Some(data.join(name)).filter(|path| path.exists()).unwrap_or_else(|| data.join("..").join(name))
}

/// Stores the vanity hosts, and returns how many were new or had changed.
async fn store_vanity(hosts: &[VanityHost], tx: &mut Tx, now: Timestamp) -> store::Result<usize> {
    let mut stored: Vec<VanityHost> =
        tx.preference(Preference::VanityHosts).await?.unwrap_or_default();
    let mut changed = 0;
    for vanity in hosts {
        if let Some(page) = vanity.roster() {
            tx.follow_roster(&Include::Roster(page), now).await?;
        }
        if !stored.contains(vanity) {
            stored.retain(|former| former.host != vanity.host);
            stored.push(vanity.clone());
            changed += 1;
        }
    }
    if changed > 0 {
        tx.set_preference(Preference::VanityHosts, &stored).await?;
    }
    Ok(changed)
}
