//! Builds every component of the service, and connects each to those that it needs.

use std::sync::Arc;

use crate::{
    account::Account,
    base::Base,
    dashboard::Dashboard,
    feeds::{Feeds, Hub},
    live::Live,
    pages::{Pages, Pictures},
    readers::Readers,
    river::Rivers,
    rosters::Rosters,
    sites::{Admission, Blocks, Moderation, Sites},
    status::Status,
    wiki_site::WikiSite,
};

pub struct Services {
    pub base: Arc<Base>,
    pub live: Arc<Live>,
    pub status: Arc<Status>,
    pub account: Arc<Account>,
    pub sites: Arc<Sites>,
    pub admission: Arc<Admission>,
    pub moderation: Arc<Moderation>,
    pub blocks: Arc<Blocks>,
    pub rosters: Arc<Rosters>,
    pub rivers: Arc<Rivers>,
    pub readers: Arc<Readers>,
    pub pages: Arc<Pages>,
    pub pictures: Arc<Pictures>,
    pub wiki_site: Arc<WikiSite>,
    pub feeds: Arc<Feeds>,
    pub hub: Arc<Hub>,
    pub dashboard: Arc<Dashboard>,
}

impl Services {
    pub async fn new(base: Base) -> store::Result<Self> {
        let base = Arc::new(base);
        let status = Arc::new(Status::new(base.clone()));
        let live = Arc::new(Live::new(base.clone(), status.clone()).await?);
        status.refresh_census().await;
        let admission = Arc::new(Admission::new(base.clone(), status.clone()));
        let rosters = Arc::new(Rosters::new(base.clone(), live.clone()));
        let rivers =
            Arc::new(Rivers::new(base.clone(), live.clone(), admission.clone(), rosters.clone()));
        let wiki_site = Arc::new(WikiSite::new(base.clone(), rosters.clone(), rivers.clone()));
        let pages = Arc::new(Pages::new(base.clone(), admission.clone(), rivers.clone()));
        let feeds = Arc::new(Feeds::new(
            base.clone(),
            admission.clone(),
            rosters.clone(),
            rivers.clone(),
            wiki_site.clone(),
            pages.clone(),
        ));
        Ok(Self {
            account: Account::new(base.clone(), live.clone()).into(),
            readers: Readers::new(base.clone(), rivers.clone()).into(),
            sites: Sites::new(base.clone()).into(),
            moderation: Moderation::new(base.clone(), status.clone()).into(),
            blocks: Blocks::new(base.clone(), status.clone()).into(),
            pictures: Pictures::new(pages.clone()).into(),
            hub: Hub::new(base.clone(), feeds.clone()).into(),
            dashboard: Dashboard::new(base.clone(), rivers.clone()).into(),
            base,
            live,
            status,
            admission,
            rosters,
            rivers,
            pages,
            wiki_site,
            feeds,
        })
    }
}
