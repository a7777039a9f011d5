//! The wiki pages that every Tributary has.

use std::{collections::BTreeMap, time::Duration};

use policy::settings::{DAY, HOUR};
use protocol::{
    Host, OwnPage, Slug, Timestamp,
    published::{Published, inert, river_slug, title_leading_to},
    roster::{Entry, Outline, filing},
    text::counted,
};
use store::Filter;

use super::{Depth, WRITTEN, WikiSite};
use crate::{base::Result, rosters::local_slug};

/// The categories of Recent Activity. A wiki is listed under the first period that contains its
/// last edit.
const PERIODS: [(&str, Duration); 4] = [
    ("Last hour", HOUR),
    ("Last day", DAY),
    ("Last week", DAY.saturating_mul(7)),
    ("Last month", DAY.saturating_mul(30)),
];
const FEWEST_PAGES: i64 = 10;
/// The most wikis on one roster. The wiki's client asks each of them for its flag.
const MOST_WIKIS: usize = 5000;

/// The description and the markup of each box on the search page.
const SEARCHES: [(&str, &str); 6] = [
    ("Pages that have all of these words.", "INPUT WORDS"),
    ("Pages that link to or reference a slug, such as how-to-wiki.", "INPUT LINKS"),
    ("Every copy of the page with this slug.", "INPUT SLUGS"),
    ("Pages that name a site in an item, a roster or the journal.", "INPUT SITES"),
    ("Pages that have the item with this id.", "INPUT ITEMS"),
    ("Pages that use a type of item, such as graphviz.", "INPUT PLUGINS"),
];

impl WikiSite {
    pub(super) async fn standing_page(
        &self,
        slug: Slug,
        which: OwnPage,
        depth: Depth,
    ) -> Result<Published> {
        let title = title_leading_to(&slug, "");
        let about =
            |words: &str| Published::new(slug, &title, WRITTEN).with("about", "paragraph", words);
        match which {
            OwnPage::Welcome => self.welcome(about("This site is a Tributary. It watches the federation, and makes its pages anew from what it finds.")).await,
            OwnPage::RecentActivity => {
                let page = about("The wikis that were edited lately, each under the shortest period that holds its last edit.");
                self.with_roster(page, self.recent_wikis(), depth).await
            }
            OwnPage::VisibleFederation => {
                let page = about("The wikis that answer and have ten pages or more, by domain.");
                self.with_roster(page, self.visible_wikis(), depth).await
            }
            OwnPage::River => {
                let page = about("The latest pages of the whole federation, the newest first.");
                self.with_river(page, &Filter::default(), depth).await
            }
            OwnPage::Search => Ok(self.with_searches(about("Type in a box and press Enter. Fork this page, or drag a box to one of your own, and it goes on asking this site."))),
        }
    }

    async fn welcome(&self, page: Published) -> Result<Published> {
        let public_url = format!(
            "Its river, feeds and rosters are at [{0}/ {0}].",
            self.base.settings.public_url
        );
        let pages = "See what is new in the [[Federation River]], who wrote lately in [[Recent Activity]], \
                     and who is out there in the [[Visible Federation]]. Look for something with [[Federation Search]].";
        let mut page = page.with("pages", "paragraph", pages).with("home", "paragraph", public_url);
        for roster in self.base.store.local_rosters().await? {
            let own = title_leading_to(&local_slug(&roster.name)?, &roster.title);
            let mut words = match inert(&roster.title) {
                title if title == own => format!("[[{own}]]"),
                title => format!("{title}: [[{own}]]"),
            };
            if let Some(river) = river_slug(&roster.name) {
                words += &format!(
                    " and [[{}]]",
                    title_leading_to(&river, &format!("{} River", roster.title))
                );
            }
            page.date = page.date.max(roster.read_at.unwrap_or(WRITTEN));
            page = page.with(&format!("roster {}", roster.name), "paragraph", words);
        }
        Ok(page)
    }

    /// Adds a roster to a page. The page takes the river's latest date, since any edit may change
    /// the roster.
    async fn with_roster(
        &self,
        mut page: Published,
        wikis: impl Future<Output = Result<Vec<(String, Host)>>>,
        depth: Depth,
    ) -> Result<Published> {
        page.date = self.with_river(page.clone(), &Filter::default(), Depth::Opening).await?.date;
        if depth == Depth::Opening {
            return Ok(page);
        }
        let filed = wikis.await?.into_iter().map(|(name, host)| (Some(name), Entry::Site(host)));
        Ok(page.with("roster", "roster", filing::for_a_wiki(&Outline::from_iter(filed))))
    }

    async fn recent_wikis(&self) -> Result<Vec<(String, Host)>> {
        let now = self.base.now();
        let [.., (_, longest)] = PERIODS;
        let filed = |(host, edited_at): (Host, Timestamp)| {
            let (name, _) = PERIODS.iter().find(|(_, period)| now.since(edited_at) < *period)?;
            Some((name.to_string(), host))
        };
        let edited = self.base.store.edited_wikis(now - longest, MOST_WIKIS).await?;
        Ok(edited.into_iter().filter_map(filed).collect())
    }

    async fn visible_wikis(&self) -> Result<Vec<(String, Host)>> {
        let mut domains = BTreeMap::<String, Vec<Host>>::new();
        for host in self.base.store.large_wikis(FEWEST_PAGES, MOST_WIKIS).await? {
            domains.entry(host.domain().into()).or_default().push(host);
        }
        let filed = domains.into_iter().flat_map(|(domain, mut hosts)| {
            hosts.sort();
            // A domain alone on its line would be read as a site.
            let name = format!("{} at {domain}", counted(hosts.len(), "wiki"));
            hosts.into_iter().map(move |host| (name.clone(), host))
        });
        Ok(filed.collect())
    }

    fn with_searches(&self, mut page: Published) -> Published {
        for (finds, markup) in SEARCHES {
            page = page
                .with(&format!("about {markup}"), "paragraph", finds)
                .with(markup, "search", markup);
            if let Some(search) = page.story.last_mut() {
                search.site.clone_from(&self.base.settings.own_host);
            }
        }
        page
    }
}
