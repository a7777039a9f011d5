//! The filters, order and page of a list of sites or instances, parsed from its URL.

use std::{collections::BTreeMap, convert::Infallible, fmt::Display, str::FromStr};

use app::{
    pages::sites::listing::{Listing, Select},
    ui::table::Table,
};
use axum::{extract::FromRequestParts, http::request::Parts};
use model::text::grouped;
use policy::{rules::visibility::Area, site::Site};
use protocol::{SiteKind, text::counted};
use service::sites::{Selection, Sites};
use store::{SiteFilter, SiteOrder};

use crate::{
    http::{failure::Failure, page::Page},
    views::{
        site::band_names,
        sorting::{Sort, Sorting},
    },
};

const PAGE_LENGTH: u64 = 50;

const SORTS: [Sort<SiteOrder>; 12] = [
    ("Response", "response", SiteOrder::Response, true),
    ("Since", "since", SiteOrder::Since, true),
    ("Site", "host", SiteOrder::Host, false),
    ("State", "state", SiteOrder::State, false),
    ("Interval", "interval", SiteOrder::Interval, false),
    ("Next check", "next", SiteOrder::NextCheck, false),
    ("Changed", "changed", SiteOrder::Changed, true),
    ("Pages", "pages", SiteOrder::Pages, true),
    ("Software", "software", SiteOrder::Software, false),
    ("Users", "users", SiteOrder::Users, true),
    ("Posts", "posts", SiteOrder::Posts, true),
    ("Added", "added", SiteOrder::Added, true),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum List {
    Sites,
    Instances,
}

impl List {
    pub fn path(self) -> &'static str {
        match self {
            Self::Sites => "/sites",
            Self::Instances => "/instances",
        }
    }
}

/// A list's query parameters. Empty fields, which forms send, count as absent.
#[derive(Clone, Debug)]
pub(super) struct ListQuery {
    pub list: List,
    fields: BTreeMap<String, String>,
}

impl<S: Sync> FromRequestParts<S> for ListQuery {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::parse(parts.uri.path_and_query().map_or("", |address| address.as_str())))
    }
}

impl ListQuery {
    /// Parses a path with its query string.
    pub fn parse(address: &str) -> Self {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let fields = form_urlencoded::parse(query.as_bytes())
            .map(|(name, value)| (name.into_owned(), value.trim().to_owned()))
            .filter(|(_, value)| !value.is_empty());
        let list = if path.starts_with("/instances") { List::Instances } else { List::Sites };
        Self { list, fields: fields.collect() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(String::as_str)
    }

    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Failure> {
        let parsed = self.get(name).map(str::parse).transpose();
        parsed.map_err(|error| Failure::bad_request(format!("bad {name}: {error}")))
    }

    fn either(&self, name: &str, yes: &str, no: &str) -> Result<Option<bool>, Failure> {
        match self.get(name) {
            Some(word) if word != yes && word != no => {
                Err(Failure::bad_request(format!("bad {name}: it is either {yes} or {no}")))
            }
            word => Ok(word.map(|word| word == yes)),
        }
    }

    pub fn selection(&self) -> Result<Selection, Failure> {
        let area = if self.list == List::Instances { Area::InstanceList } else { Area::Dashboard };
        let filter = self.filter()?;
        let Sorting { order, descending } = self.sorting()?;
        Ok(Selection { area, filter, order, descending })
    }

    fn filter(&self) -> Result<SiteFilter, Failure> {
        let is_instances = self.list == List::Instances;
        let band = |name: &str| {
            let unknown = || {
                Failure::bad_request(format!("bad every: it is one of {}", band_names().join(", ")))
            };
            band_names().iter().position(|known| known == name).ok_or_else(unknown)
        };
        Ok(SiteFilter {
            kind: if is_instances { Some(SiteKind::Instance) } else { self.parsed("kind")? },
            state: self.parsed("state")?,
            text: self.get("q").map(Into::into),
            domain: self.get("domain").map(str::to_lowercase),
            band: self.get("every").map(band).transpose()?,
            pace: self.parsed("why")?,
            active: self.either("active", "yes", "no")?,
            software: self.get("software").map(str::to_lowercase),
            version: self.get("version").map(Into::into),
            open_registrations: self.either("registrations", "open", "closed")?,
            ..SiteFilter::default()
        })
    }

    fn sorting(&self) -> Result<Sorting<SiteOrder>, Failure> {
        let usual = if self.list == List::Instances { "-users" } else { "-changed" };
        Sorting::parse(&SORTS, self.get("sort").unwrap_or(usual))
    }

    /// Returns the query string of this list's first page, with some fields changed. An empty value
    /// removes a field.
    pub fn with(&self, changes: &[(&str, &str)]) -> String {
        let kept = self.fields.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let kept =
            kept.filter(|(name, _)| *name != "page" && changes.iter().all(|it| it.0 != *name));
        let changed = changes.iter().copied().filter(|(_, value)| !value.is_empty());
        form_urlencoded::Serializer::new(String::new()).extend_pairs(kept.chain(changed)).finish()
    }

    pub fn link(&self, changes: &[(&str, &str)]) -> String {
        format!("{}?{}", self.list.path(), self.with(changes))
    }

    /// Builds a drop-down filter whose labels are its values. The chosen value is always among
    /// them.
    pub fn select(
        &self,
        name: &'static str,
        label: &'static str,
        words: impl IntoIterator<Item: ToString>,
    ) -> Select {
        let mut words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
        let chosen = self.get(name).unwrap_or_default().to_owned();
        if !words.contains(&chosen) {
            words.push(chosen.clone());
        }
        words.retain(|word| !word.is_empty());
        Select { name, label, options: words, chosen }
    }

    /// Loads the requested page of the list. `table` lays out its sites.
    pub async fn listing(
        &self,
        sites: &Sites,
        asked: &Page,
        filters: Vec<Select>,
        table: impl FnOnce(&[Site]) -> Table,
    ) -> Result<Listing, Failure> {
        let selection = &self.selection()?;
        let wanted = self.parsed("page")?.unwrap_or(1);
        let service::sites::Listing { sites, total, page } =
            sites.page(asked.viewer, selection, wanted, PAGE_LENGTH).await?;
        let last_page = total.div_ceil(PAGE_LENGTH).max(1);
        let skip = (page - 1) * PAGE_LENGTH;

        let mut table = table(&sites);
        self.sorting()?.mark(&SORTS, &mut table, |sort| self.link(&[("sort", sort)]));
        let (noun, formats): (_, &[_]) = match self.list {
            List::Sites => ("site", &["CSV"]),
            List::Instances => ("instance", &["CSV", "JSON"]),
        };
        let mut extent = counted(total as usize, noun);
        if last_page > 1 {
            let (first, last) = (skip as i64 + 1, (skip + PAGE_LENGTH).min(total) as i64);
            extent = format!("{}–{} of {extent}", grouped(first), grouped(last));
        }
        let export = |format: &&'static str| {
            (*format, format!("{}.{}?{}", self.list.path(), format.to_lowercase(), self.with(&[])))
        };
        let to_page = |page: u64| self.link(&[("page", &page.to_string())]);
        let kept = |name| Some((name, self.get(name)?.to_owned()));
        Ok(Listing {
            now: asked.now.0,
            path: self.list.path(),
            search: self.get("q").unwrap_or_default().into(),
            filters,
            kept: ["sort", "period"].into_iter().filter_map(kept).collect(),
            query: self.with(&[("page", self.get("page").unwrap_or_default())]),
            extent,
            exports: formats.iter().map(export).collect(),
            table,
            previous: (page > 1).then(|| to_page(page - 1)),
            next: (page < last_page).then(|| to_page(page + 1)),
            is_operator: asked.viewer.is_operator(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    const NAME: &str = "q|kind|state|active|software|registrations|sort|page";
    const VALUE: &str = "up|wiki|yes|open|-?host|2|[a &=?#%+/:é\"]{0,8}";

    fn query() -> impl Strategy<Value = ListQuery> {
        ("/sites|/instances", vec((NAME, VALUE), 0..5)).prop_map(|(path, fields)| {
            let query =
                form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
            ListQuery::parse(&format!("{path}?{query}"))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_link_changes_one_field_and_goes_back_to_the_first_page(query in query(), name in NAME, value in VALUE) {
            let linked = ListQuery::parse(&query.link(&[(&name, &value)]));
            prop_assert_eq!(linked.list, query.list);
            for field in NAME.split('|') {
                let expected = match field {
                    _ if field == name => Some(value.trim()).filter(|value| !value.is_empty()),
                    "page" => None,
                    _ => query.get(field),
                };
                prop_assert_eq!(linked.get(field), expected);
            }
        }

        #[test]
        fn any_query_is_the_clients_mistake_or_is_asked_in_its_own_place(query in query()) {
            match query.selection() {
                Ok(selection) => prop_assert_eq!(selection.area == Area::Dashboard, query.list == List::Sites),
                Err(failure) => prop_assert_eq!(failure.status, 400),
            }
        }
    }
}
