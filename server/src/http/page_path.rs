//! The wiki page that a route's `{host}/{slug}` names.

use protocol::{Host, PageName, Slug, text::shorten};

use super::failure::Failure;

pub fn page_name((host, slug): &(String, String)) -> Result<PageName, Failure> {
    let no_slug = || Failure::not_found(format!("{:?} is not a page's slug", shorten(slug, 80)));
    Ok(PageName {
        host: Host::parse(host).map_err(Failure::not_found)?,
        slug: Slug::parse(slug).ok_or_else(no_slug)?,
    })
}
