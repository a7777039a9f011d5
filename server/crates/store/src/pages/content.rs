//! A page's story and journal.

use protocol::{Host, Slug, lineage::Lineage, links::Link};

use crate::{
    db::{
        Result, Store, Tx,
        sql::sql,
        words::{PAGE_IS_SHOWN, UP},
    },
    entities::{Page, page::READER, story},
};

/// What is kept of a page besides its text.
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// A [`protocol::kept::Kept`].
    pub packed: Vec<u8>,
    pub lineage: Lineage,
    pub links: Vec<Link>,
    /// Those that it did not have when it was last read.
    pub new_links: Vec<Link>,
    /// The wikis that are new on its rosters.
    pub new_members: Vec<Host>,
}

pub(super) fn spaced<'a>(hosts: impl IntoIterator<Item = &'a Host>) -> String {
    hosts.into_iter().map(Host::as_str).collect::<Vec<_>>().join(" ")
}

pub(super) fn hosts(spaced: &str) -> Vec<Host> {
    spaced.split(' ').filter_map(|host| host.parse().ok()).collect()
}

impl Store {
    /// `None` if it is unknown or withheld.
    pub async fn shown_page(&self, site_id: i64, slug: &Slug) -> Result<Option<Page>> {
        let query =
            format!("SELECT * FROM pages WHERE site_id = ? AND slug = ? AND {PAGE_IS_SHOWN}");
        sql!(query, site_id, slug.clone()).row(&self.reader).await
    }

    /// With the wikis that it came through.
    pub async fn packed_story(
        &self,
        site_id: i64,
        slug: &Slug,
    ) -> Result<Option<(Vec<u8>, Vec<Host>)>> {
        let query = "SELECT packed, sources FROM pages JOIN stories ON page_id = id WHERE site_id = ? AND slug = ?";
        let row = sql!(query, site_id, slug.clone())
            .tuples::<(Vec<u8>, String)>(&self.reader)
            .await?
            .pop();
        Ok(row.map(|(packed, sources)| (packed, hosts(&sources))))
    }

    /// How many pages of an older release still wait to be read again on wikis that are up, and how many there were.
    pub async fn outdated_pages(&self) -> Result<(i64, i64)> {
        let waiting = format!(
            "SELECT count(*) FROM pages CROSS JOIN sites WHERE reader < {READER} AND fingerprint IS NOT NULL
             AND pages.read_rank IS NOT NULL AND sites.id = site_id AND state || '' = {UP}"
        );
        let all =
            sql!("SELECT value FROM counters WHERE name = 'outdated'").number(&self.reader).await?;
        Ok((sql!(waiting).number(&self.reader).await?, all))
    }
}

impl Tx {
    /// The caller stores the page.
    pub(super) async fn keep_content(
        &self,
        site: &Host,
        page: &mut Page,
        content: &Content,
    ) -> Result<()> {
        let Lineage { marks, sources, forked_at, edition, trail } = &content.lineage;
        let (page_id, packed) = (page.id, content.packed.clone());
        self.put([story::Model {
            page_id,
            edition: *edition,
            sources: spaced(sources),
            trail: trail.clone(),
            packed,
        }])
        .await?;
        (page.reader, page.forked_at, page.family) =
            (READER, *forked_at, Some(self.join_family(page_id, marks).await?));
        let places = protocol::links::places(site, sources);
        self.keep_links(page_id, &content.links, &places).await?;
        match page.item_id {
            Some(item_id) => self.keep_concerns(item_id, content, &places).await,
            None => Ok(()),
        }
    }
}
