//! Fetching a wiki's page, and a picture on it.

use policy::health::Fault;
use protocol::{Host, Scheme, Slug, picture};

use crate::{
    answer::{Answer, MEGABYTE, Validators},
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

    /// Fetches a picture. An answer that is not one is an error.
    pub async fn picture(&self, url: &str, known: &Validators) -> Result<Answer, FetchError> {
        let answer = self.get_if_changed(url, known, LARGEST_PICTURE).await?;
        match answer.body.as_deref().map(picture::any_media_type) {
            Some(None) => Err(FetchError::new(Fault::WrongContent, "the answer is not a picture")),
            _ => Ok(answer),
        }
    }
}
