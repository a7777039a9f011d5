//! An item as a river gives it.

use const_format::formatcp;
use protocol::{
    Concern, Host, ItemKind, PageName, SafeHtml, Scheme, SiteState, Slug, Timestamp, size::Size,
};
use sea_orm::FromQueryResult;

use super::items::TIE_BITS;
use crate::db::{
    hints::{JOIN_IN_ORDER, NOT_CANDIDATE_INDEXED},
    sql::{Sql, sql},
    words::{WIKI, WITHHELD},
};
use crate::pages::versions::{NO_TEXT, PageText, TEXT_COLUMNS};

#[derive(Clone, Debug, FromQueryResult)]
pub struct RiverItem {
    pub id: i64,
    pub guid: String,
    pub host: Host,
    pub scheme: Scheme,
    pub state: SiteState,
    pub slug: Slug,
    pub title: String,
    pub kind: ItemKind,
    pub forked_from: Option<Host>,
    pub at: Timestamp,
    pub position: i64,
    pub seq: Option<i64>,
    pub hidden: i32,
    pub mentioned: String,
    pub opening: SafeHtml,
    pub excerpt: Option<SafeHtml>,
    pub picture: Option<String>,
    pub has_changes: bool,
    pub untouched: Option<i64>,
    pub words_added: Option<i32>,
    pub words_removed: Option<i32>,
    /// How many wikis have a copy of the item's page, its own included, counted up to a hundred.
    pub copies: i64,
    pub found_at: Timestamp,
    /// The page's current text. It is empty unless the query asked for it.
    #[sea_orm(nested)]
    pub page_text: PageText,
    /// Why the item concerns the filter's wiki. It is set only if the filter has `concerning`.
    #[sea_orm(skip)]
    pub concern: Option<Concern>,
}

impl RiverItem {
    pub fn page_name(&self) -> PageName {
        PageName { host: self.host.clone(), slug: self.slug.clone() }
    }

    pub fn size(&self) -> Option<Size> {
        Some(Size { added: self.words_added?, removed: self.words_removed? })
    }

    pub fn link(&self) -> String {
        self.page_name().link(self.scheme)
    }

    /// Returns when the item entered the river. That is after its own time if it was found late.
    pub fn positioned_at(&self) -> Timestamp {
        Timestamp(self.position >> TIE_BITS)
    }

    pub(crate) fn select(with_copies: bool, with_text: bool) -> Sql {
        let copies = formatcp!("(SELECT count(*) FROM (SELECT 1 FROM pages WHERE family = (SELECT family FROM pages WHERE pages.id = items.page_id) AND gone = FALSE
                      AND site_id NOT IN (SELECT id FROM sites WHERE {NOT_CANDIDATE_INDEXED} AND kind = {WIKI} AND state IN {WITHHELD}) LIMIT 100) copies)");
        let (text, versions) = match with_text {
            true => (
                TEXT_COLUMNS,
                "LEFT JOIN versions ON versions.id = (SELECT version_id FROM pages WHERE pages.id = items.page_id)",
            ),
            false => (NO_TEXT, ""),
        };
        sql!(format!(
            "SELECT items.id, guid, host, scheme, state, items.slug, items.title, items.kind, forked_from, at, position, seq, hidden, mentioned,
                    found_at, untouched, words_added, words_removed, opening, excerpt, picture, words_added IS NOT NULL AS has_changes, {} AS copies, {text}
             FROM items {JOIN_IN_ORDER} sites {versions} WHERE sites.id = items.site_id",
            if with_copies { copies } else { "CAST(0 AS BIGINT)" },
        ))
    }
}
