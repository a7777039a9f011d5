//! Finds a wiki's forks that lack edits made since on other wikis.

use std::cmp::Reverse;

use policy::pages::family::Member;
use protocol::{Host, PageName, Relation};

use super::Pages;
use crate::base::Result;

pub struct Behind {
    pub name: PageName,
    pub title: String,
    /// The copies that are ahead of this page, most recently edited first.
    pub ahead: Vec<(Member, Relation)>,
}

impl Pages {
    /// Lists a wiki's pages that are behind another copy. Those that fell behind most recently come
    /// first.
    pub async fn behind(&self, host: &Host) -> Result<Vec<Behind>> {
        let site = self.admission.known_wiki(host).await?;
        Ok(lacking(self.base.store.forks(site.id).await?, Member::is_behind))
    }

    /// Lists a wiki's pages to which a fork has made changes that the wiki has not taken.
    pub async fn improved(&self, host: &Host) -> Result<Vec<Behind>> {
        let site = self.admission.known_wiki(host).await?;
        Ok(lacking(
            self.base.store.forked_pages(site.id, &site.host).await?,
            Member::is_improved_by,
        ))
    }
}

fn lacking(pages: Vec<store::Fork>, lacks: fn(&Member, &Member) -> bool) -> Vec<Behind> {
    let mut behind = Vec::new();
    for store::Fork { slug, title, own, others } in pages {
        let ahead = others.into_iter().filter(|other| lacks(&own, other));
        let ahead: Vec<_> = ahead.map(|other| (other.clone(), other.relation_to(&own))).collect();
        if !ahead.is_empty() {
            behind.push(Behind { name: PageName { host: own.host, slug }, title, ahead });
        }
    }
    behind.sort_by_key(|page| Reverse(page.ahead[0].0.updated_at));
    behind
}
