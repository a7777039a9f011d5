//! Counting the pages that a wiki has listed and served, from which [`Intake`] decides how many
//! more may be stored.

use policy::{
    archive::room::CHOSEN_BY_THE_OPERATOR,
    river::intake::{Intake, MOST_UNPROVEN},
    site::Site,
};
use protocol::Completeness;
use sea_orm::ConnectionTrait;

use crate::db::{
    Result, Store, Tx,
    hints::KIND_UNINDEXED,
    sql::{Sql, sql},
    words::WIKI,
};

/// Selects the versions that the wiki in the row of `sites` has served.
fn served() -> Sql {
    sql!(
        "FROM versions WHERE versions.site_id = sites.id AND completeness <> ?",
        Completeness::Synopsis
    )
}

/// The condition that a row of `sites` is a wiki that a stranger named, and that has served no page.
pub(crate) fn is_unproven() -> Sql {
    sql!(format!("{KIND_UNINDEXED} = {WIKI} AND alias_of IS NULL AND found_by NOT IN"))
        .then(Sql::list(CHOSEN_BY_THE_OPERATOR))
        .then(sql!("AND NOT EXISTS (SELECT 1"))
        .then(served())
        .then(sql!(")"))
}

/// Returns the wiki's intake, and how many of its stored pages are listed. The fields for its farm
/// and its aliases are left empty.
async fn own_intake(db: &impl ConnectionTrait, site: &Site) -> Result<(Intake, i64)> {
    let pages = "FROM pages WHERE site_id = sites.id";
    let counts = sql!(format!("SELECT (SELECT count(*) {pages}), (SELECT count(*) {pages} AND listed), (SELECT count(DISTINCT page_id)"))
        .then(served())
        .then(sql!(") FROM sites WHERE id = ?", site.id));
    let (stored, listed, served): (i64, i64, i64) =
        counts.tuples(db).await?.pop().unwrap_or_default();
    Ok((Intake { stored: stored as usize, served: served as usize, ..Intake::default() }, listed))
}

impl Store {
    pub async fn intake(&self, site: &Site) -> Result<Intake> {
        let (own, _) = own_intake(&self.reader, site).await?;
        let unproven = sql!("SELECT count(*) FROM (SELECT 1 FROM sites WHERE domain = ? AND id <> ? AND pages > 0 AND", &site.domain, site.id)
            .then(is_unproven())
            .then(sql!("LIMIT ?) AS unproven", MOST_UNPROVEN as i64));
        // `sites` comes first in the join: the few aliases are found, and then their pages.
        let inherited =
            "SELECT slug FROM sites CROSS JOIN pages WHERE alias_of = ? AND site_id = sites.id";
        let inherited = sql!(inherited, site.host.clone()).column(&self.reader).await?;
        Ok(Intake {
            unproven_on_farm: unproven.number(&self.reader).await? as usize,
            inherited: inherited.into_iter().collect(),
            ..own
        })
    }
}

impl Tx {
    /// Returns whether the wiki's last sitemap had entries that were left out, and the wiki has
    /// since earned room for more.
    pub async fn has_room_for_more(&self, site: &Site) -> Result<bool> {
        let (intake, listed) = own_intake(&self.db, site).await?;
        Ok(listed < site.facts.wiki.pages && intake.served > 0 && intake.room() > 0)
    }
}
