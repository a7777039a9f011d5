//! `/view/SLUG`: one of our wiki pages, for somebody who has followed its flag out of their wiki.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    wiki_site::WikiPage,
};
use axum::{
    extract::{Path, State},
    response::{IntoResponse, Redirect, Response},
};
use protocol::{Host, PageName, Slug, drawing::Drawing, text::shorten};
use service::Services;

use crate::http::{
    failure::{Failure, PageError},
    page::Page,
};

/// Shows the last page of a lineup such as `welcome-visitors/view/a/other.example/b`.
pub(super) async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    Path(lineup): Path<String>,
) -> Result<Response, PageError> {
    let mut steps = lineup.trim_end_matches('/').rsplit('/');
    let unknown = || Failure::not_found(format!("there is no page {}", shorten(&lineup, 80)));
    let slug = steps.next().and_then(Slug::parse).ok_or_else(unknown)?;
    let settings = &services.base.settings;
    if let Some(site) = steps.next().filter(|site| *site != "view") {
        let host = Host::parse(site).map_err(Failure::not_found)?;
        if settings.own_host.as_ref() != Some(&host) {
            return Ok(Redirect::temporary(&PageName { host, slug }.path()).into_response());
        }
    }
    let published = services.wiki_site.page(&slug).await?;
    let drawing = Drawing {
        link: settings.public_url.clone(),
        name: None,
        origin: settings.base_path.as_str().into(),
        picture: Arc::new(|_| String::new()),
    };
    let view = WikiPage {
        html: drawing.story(&published.story).into_string(),
        address: format!("{}/view/{slug}", settings.public_url),
        site: services.rosters.own_address().into(),
        slug: slug.to_string(),
        title: published.title,
    };
    // Search engines are kept out, since this only repeats other pages and may belong to an
    // unlisted roster.
    let head = Head { is_kept_from_search_engines: true, ..Head::new(&view.title, Section::None) };
    Ok(page.respond(head, || view.view()))
}
