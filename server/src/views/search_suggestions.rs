//! What the masthead's box suggests for a few typed letters.

use app::{data::search::SearchSuggestion, ui::flag::site_river};
use protocol::{PageName, idn, text::shorten};
use service::{Services, Viewer, river::RiverQuery, sites::Selection};

const MOST_WIKIS: u64 = 3;

/// `within` has the filters of the search that is shown.
pub async fn search_suggestions(
    services: &Services,
    viewer: Viewer,
    typed: &str,
    within: &str,
) -> service::Result<Vec<SearchSuggestion>> {
    let typed = shorten(typed.trim(), 100);
    if typed.len() < 2 {
        return Ok(Vec::new());
    }
    let query = RiverQuery::parse(within)?.for_search();
    let pages = services.pages.titles_like(&typed, &query).await?.into_iter().map(|page| {
        SearchSuggestion {
            title: Some(page.title),
            site: page.host.to_string(),
            link: PageName { host: page.host, slug: page.slug }.path(),
        }
    });
    let mut wikis = match typed.contains(' ') || !within.is_empty() {
        true => Vec::new(),
        false => {
            services
                .sites
                .first(viewer, &Selection::wikis_like(&idn::as_stored(&typed)), MOST_WIKIS)
                .await?
        }
    };
    wikis.retain(|wiki| wiki.canonical().is_none() && wiki.facts.first_fetched_at.is_some());
    let wikis = wikis.iter().map(|wiki| SearchSuggestion {
        title: None,
        site: wiki.host.to_string(),
        link: site_river(wiki.host.as_str()),
    });
    Ok(pages.chain(wikis).collect())
}
