//! Fetching a wiki's page, and a picture on it.

use bytes::Bytes;
use protocol::{Host, PageName, Scheme, Slug, picture};

use crate::{
    answer::{Answer, MEGABYTE},
    client::Client,
    error::FetchError,
};

pub const SITEMAP: &str = "/system/sitemap.json";
/// The largest real sitemap has 10.6 MB.
pub const LARGEST_SITEMAP: usize = 32 * MEGABYTE;
/// The largest real pages have over 4 MB.
pub const LARGEST_PAGE: usize = 16 * MEGABYTE;
const LARGEST_PICTURE: usize = 4 * MEGABYTE;

impl Client {
    pub async fn page(
        &self,
        host: &Host,
        scheme: Scheme,
        slug: &Slug,
    ) -> Result<Answer, FetchError> {
        self.get(&format!("{}/{slug}.json", host.origin(scheme)), LARGEST_PAGE).await
    }

    /// Fetches the page again, and returns the picture of one of its image items.
    pub async fn picture(
        &self,
        page: &PageName,
        scheme: Scheme,
        story_item_id: &str,
    ) -> Option<Bytes> {
        let answer = self.page(&page.host, scheme, &page.slug).await.ok()?;
        let source = picture::find(answer.bytes(), story_item_id)?;
        let base = answer.url.clone();
        let address = match source {
            picture::Source::Inline(bytes) => {
                return picture::media_type(&bytes).map(|_| bytes.into());
            }
            picture::Source::Archived(_) => return None,
            picture::Source::Address(address) => address,
        };
        let others = if address.starts_with("/assets/") {
            picture::other_holders(answer.bytes())
        } else {
            Vec::new()
        };
        drop(answer);
        // A journal does not record a site's scheme, so HTTP is tried. A wiki on HTTPS will
        // redirect.
        let others =
            others.into_iter().map(|host| format!("{}{address}", host.origin(Scheme::Http)));
        for url in [base.join(&address).ok()?.into()].into_iter().chain(others) {
            let bytes = self.get(&url, LARGEST_PICTURE).await.ok().and_then(|answer| answer.body);
            if let Some(bytes) = bytes.filter(|bytes| picture::media_type(bytes).is_some()) {
                return Some(bytes);
            }
        }
        None
    }
}
