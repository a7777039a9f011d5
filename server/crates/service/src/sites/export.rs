//! Exports a whole list of sites, read from the database no faster than the client takes it.

use futures::{Stream, stream};
use policy::site::Site;
use store::Extent;

use super::lookup::{Selection, Sites, seen_by};
use crate::base::{Result, Viewer};

const EXPORT_BATCH: usize = 500;

impl Sites {
    /// Streams the selected sites. The order is fixed first, so that a site checked meanwhile is
    /// neither missed nor repeated. Each batch is read, and given to `write`, only when the client
    /// wants more.
    pub async fn export<T, W: FnMut(Vec<Site>) -> T>(
        &self,
        viewer: Viewer,
        selection: &Selection,
        extent: Extent,
        write: W,
    ) -> Result<impl Stream<Item = Result<T>> + use<T, W>> {
        let Selection { area, order, descending, .. } = *selection;
        let permit = self.base.limits.begin_export(viewer)?;
        let ids =
            self.base.store.site_ids(&selection.filter_for(viewer)?, order, descending).await?;
        let export = (self.base.clone(), ids.into_iter(), write, permit);
        Ok(stream::try_unfold(export, move |(base, mut ids, mut write, permit)| async move {
            let batch: Vec<i64> = ids.by_ref().take(EXPORT_BATCH).collect();
            if batch.is_empty() {
                return Ok(None);
            }
            let sites = base.store.sites_numbered(&batch, extent).await?;
            let written = write(seen_by(viewer, area, sites));
            Ok(Some((written, (base, ids, write, permit))))
        }))
    }
}
