//! What a local roster was at each save.

use policy::rules::keeping::Caps;
use protocol::{Slug, Timestamp};

use crate::{
    db::{Result, Store, Tx, sql::sql, typed::*},
    entities::{
        Roster, RosterVersion,
        roster_version::{Column, Entity},
    },
};

impl Store {
    /// Returns a roster's saved versions, the newest first.
    pub async fn roster_versions(&self, slug: &Slug) -> Result<Vec<RosterVersion>> {
        let versions =
            Entity::find().filter(Column::Roster.eq(slug.as_str())).order_by_desc(Column::Revision);
        Ok(versions.all(&self.reader).await?)
    }

    pub async fn roster_version(
        &self,
        slug: &Slug,
        revision: i64,
    ) -> Result<Option<RosterVersion>> {
        Ok(Entity::find_by_id((slug.to_string(), revision)).one(&self.reader).await?)
    }
}

impl Tx {
    pub(super) async fn keep_version(
        &self,
        roster: &Roster,
        by_operator: bool,
        now: Timestamp,
    ) -> Result<()> {
        let Roster { name, revision, title, text, .. } = roster.clone();
        self.put([RosterVersion {
            roster: name.clone(),
            revision,
            saved_at: now,
            by_operator,
            title,
            text,
        }])
        .await?;
        let sizes = "SELECT CAST(octet_length(text) AS BIGINT) FROM roster_versions WHERE roster = ? ORDER BY revision DESC";
        let sizes: Vec<i64> = sql!(sizes, name.clone()).column(&self.db).await?;
        let kept =
            Caps::of(roster.is_visitors).versions_kept(sizes.into_iter().map(|size| size as usize));
        let older = Entity::delete_many()
            .filter(Column::Roster.eq(name))
            .filter(Column::Revision.lte(revision - kept as i64));
        older.apply(self).await.map(drop)
    }
}
