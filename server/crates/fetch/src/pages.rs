//! Fetching a wiki's page, and a picture on it.

use bytes::Bytes;
use protocol::{Host, PageName, Scheme, Slug, picture};

use crate::{
    answer::{Answer, MEGABYTE},
    client::Client,
    error::FetchError,
};

pub const SITEMAP: &str = "/system/sitemap.json";
pub const LARGEST_SITEMAP: usize = 32 * MEGABYTE;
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

    /// The picture of one image item, read afresh from its page.
    pub async fn picture(
        &self,
        page: &PageName,
        scheme: Scheme,
        story_item_id: &str,
    ) -> Option<Bytes> {
        let answer = self.page(&page.host, scheme, &page.slug).await.ok()?;
        let (source, base) = (picture::find(answer.bytes(), story_item_id)?, answer.url.clone());
        drop(answer);
        let bytes = match source {
            picture::Source::Inline(bytes) => bytes.into(),
            picture::Source::Address(address) => {
                let url = base.join(&address).ok()?;
                self.get(url.as_str(), LARGEST_PICTURE).await.ok()?.body?
            }
        };
        picture::media_type(&bytes).map(|_| bytes)
    }
}
