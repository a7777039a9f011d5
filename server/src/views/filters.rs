//! Filling the form from a river's filters.

use app::{data::preferences::address, pages::river::Search};
use service::river::RiverQuery;

/// Builds the filter form for the page at `path`.
pub fn filter_form(local: Vec<store::Roster>, query: &RiverQuery, path: &'static str) -> Search {
    let mut search = Search {
        path,
        rosters: local.into_iter().map(|roster| (roster.name, roster.title)).collect(),
        ..Search::default()
    };
    let filters: Vec<(String, String)> =
        form_urlencoded::parse(query.query_string().as_bytes()).into_owned().collect();
    for filter @ (name, value) in &filters {
        let words = match name.as_str() {
            "q" => format!("“{value}”"),
            "kind" | "site" => value.clone(),
            "category" => format!("in {value}"),
            "peers" => format!("peers of {value}"),
            "not_site" => format!("without {value}"),
            "mutes" => "without muted wikis".into(),
            "follows" => "followed wikis".into(),
            "hide" => (value.parse().iter())
                .map(|noise: &protocol::Noise| format!("no {}", noise.label().to_lowercase()))
                .collect(),
            "since" => query
                .span
                .since
                .iter()
                .map(|edge| format!("since {}", edge.words(query.span.zone)))
                .collect(),
            "arrived" => query
                .span
                .arrived
                .iter()
                .map(|edge| format!("new since {}", edge.words(query.span.zone)))
                .collect(),
            "until" => query
                .span
                .until
                .iter()
                .map(|edge| format!("until {}", edge.words(query.span.zone)))
                .collect(),
            name => format!("{} {value}", name.replace('_', " ")),
        };
        // A single filter is not listed, since it is already the page's title.
        let is_alone = filters.iter().filter(|(name, _)| name != "tz").count() == 1;
        if name != "tz" && (!is_alone || matches!(name.as_str(), "not_site" | "mutes" | "hide")) {
            let others = filters.iter().filter(|other| *other != filter);
            let without =
                form_urlencoded::Serializer::new(String::new()).extend_pairs(others).finish();
            search.in_force.push((words, address(path, &without)));
        }
        match name.as_str() {
            "q" => search.words = value.clone(),
            "kind" => search.kind = value.clone(),
            "roster" => search.roster = value.clone(),
            // A field for a date cannot hold a time.
            "since" if !value.contains('T') => search.since = value.clone(),
            "until" if !value.contains('T') => search.until = value.clone(),
            "site" if query.sites.len() == 1 => search.site = value.clone(),
            _ => search.kept.push(filter.clone()),
        }
    }
    if !search.roster.is_empty() && search.rosters.iter().all(|(name, _)| *name != search.roster) {
        search.rosters.push((search.roster.clone(), search.roster.clone()));
    }
    search
}
