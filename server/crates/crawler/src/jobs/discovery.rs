//! Finds new sites in farms' rolls and in instances' peers lists.

use fetch::{MEGABYTE, off_thread};
use policy::{rules::politeness::looks_like_a_crash, site::Site};
use protocol::{FoundBy, Host, SiteKind, listings, text::counted};
use store::{JobName, NewSite};

use crate::parts::Crawler;

/// The size limit for a directory or a list of instances. The largest real list has 2.9 MB. A list
/// of instances that exceeds the limit is skipped.
pub(crate) const LARGEST_LIST: usize = 16 * MEGABYTE;
/// How many wikis of a peer group are asked for a roll in one turn, in case the first lacks the
/// plugin.
const MEMBERS_A_TURN: usize = 3;
/// Batches are small, so that the crawl's own commits get their turn in between.
const PEERS_A_COMMIT: usize = 500;
const PEERTUBE_PAGE: usize = 100;
const MOST_PEERTUBE_PAGES: usize = 30;

impl Crawler {
    pub(crate) async fn ask_next_peer_group(&self) -> store::Result<()> {
        let now = self.clock.now();
        let is_due = self.store.job(JobName::Peers).await?.is_none_or(|job| job.due_at <= now)
            && self.store.count_peer_groups().await? > 0;
        if !is_due
            || !self
                .store
                .claim_job(JobName::Peers, now, self.settings.discovery.peers_every)
                .await?
        {
            return Ok(());
        }
        let members = self.store.next_peer_group(now).await?;
        let mut note = members.first().map(|site| format!("{} has no roll", site.peer_group));
        for site in members.iter().filter(|site| site.may_be_asked(now)).take(MEMBERS_A_TURN) {
            note = Some(match self.client.roll(site).await? {
                Ok(roll) => {
                    let peers = counted(roll.len(), "peer");
                    let added = self.store.save_roll(site, roll, self.clock.now()).await?;
                    format!("{} has {peers}, {added} new", site.peer_group)
                }
                // The next member is on the same server, which may just have crashed.
                Err(error) if error.is_setback() || looks_like_a_crash(site, error.outcome) => {
                    format!("{} gave no roll: {error}", site.peer_group)
                }
                Err(_) => continue,
            });
            break;
        }
        self.store
            .report_job(
                JobName::Peers,
                Ok(note.unwrap_or_else(|| "no member of the group can be asked now".into())),
                None,
            )
            .await
    }

    /// Fetches one instance's peers list. At the default settings, each instance is asked at most
    /// once a week.
    pub(crate) async fn read_next_peers_list(&self) -> store::Result<()> {
        let instances = &self.settings.schedule.instances;
        let now = self.clock.now();
        let has_instances =
            self.census.lock().count(Some(SiteKind::Instance), Some(protocol::SiteState::Up)) > 0;
        if !(instances.discover
            && has_instances
            && self.store.claim_job(JobName::InstancePeers, now, instances.fastest / 3).await?)
        {
            return Ok(());
        }
        let Some(site) =
            self.store.claim_peers_list(now - instances.slowest.saturating_mul(7), now).await?
        else {
            return Ok(());
        };
        let hosts = self.peers_of(&site).await;
        let mut added = 0;
        for batch in hosts.chunks(PEERS_A_COMMIT) {
            let candidate = |host: &Host| {
                NewSite::new(host.clone(), SiteKind::Instance, FoundBy::Peer).via(&site.host)
            };
            added += self
                .store
                .add_sites(batch.iter().map(candidate).collect(), self.clock.now())
                .await?
                .added
                .len();
        }
        let note = format!("{} lists {}, {added} new", site.host, counted(hosts.len(), "peer"));
        self.store.report_job(JobName::InstancePeers, Ok(note), None).await
    }

    /// Returns the hosts in an instance's peers list. A list that is not public is no error, and
    /// gives no hosts.
    async fn peers_of(&self, site: &Site) -> Vec<Host> {
        let (paths, pages): (&[&str], _) = match site.facts.instance.software.as_deref() {
            Some("lemmy") => (&["/api/v3/federated_instances"], 1),
            Some("peertube") => {
                (&["/api/v1/server/followers", "/api/v1/server/following"], MOST_PEERTUBE_PAGES)
            }
            _ => (&["/api/v1/instance/peers"], 1),
        };
        let mut hosts = Vec::new();
        for path in paths {
            for page in 0..pages {
                let paging = if pages > 1 {
                    format!("?start={}&count={PEERTUBE_PAGE}", page * PEERTUBE_PAGE)
                } else {
                    String::new()
                };
                let url = format!("{}{path}{paging}", site.host.origin(site.scheme));
                let Ok(answer) = self.client.get(&url, LARGEST_LIST).await else {
                    break;
                };
                let (count, found) = off_thread(answer.bytes().len(), move || {
                    let mut found = Vec::new();
                    (
                        listings::instance_peers(answer.bytes(), |host| found.push(host))
                            .unwrap_or(0),
                        found,
                    )
                })
                .await;
                hosts.extend(found);
                if count < PEERTUBE_PAGE {
                    break;
                }
            }
        }
        hosts
    }
}
