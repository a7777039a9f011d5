//! Filling the form from a river's filters.

use app::pages::river::Search;
use service::river::RiverQuery;

/// `address` makes the address of a query string.
pub fn filter_form(
    local: Vec<store::Roster>,
    query: &RiverQuery,
    address: fn(&str) -> String,
) -> Search {
    let mut search = Search {
        rosters: local.into_iter().map(|roster| (roster.name, roster.title)).collect(),
        ..Search::default()
    };
    let filters: Vec<(String, String)> =
        form_urlencoded::parse(query.query_string().as_bytes()).into_owned().collect();
    for filter @ (name, value) in &filters {
        let words = match name.as_str() {
            "q" => format!("“{value}”"),
            "kind" | "site" => value.clone(),
            "peers" => format!("peers of {value}"),
            name => format!("{} {value}", name.replace('_', " ")),
        };
        // One filter alone is the page's title already.
        if filters.len() > 1 {
            let others = filters.iter().filter(|other| *other != filter);
            let without =
                form_urlencoded::Serializer::new(String::new()).extend_pairs(others).finish();
            search.in_force.push((words, address(&without)));
        }
        match name.as_str() {
            "q" => search.words = value.clone(),
            "kind" => search.kind = value.clone(),
            "roster" => search.roster = value.clone(),
            "site" if query.sites.len() == 1 => search.site = value.clone(),
            _ => search.kept.push(filter.clone()),
        }
    }
    if !search.roster.is_empty() && search.rosters.iter().all(|(name, _)| *name != search.roster) {
        search.rosters.push((search.roster.clone(), search.roster.clone()));
    }
    search
}
