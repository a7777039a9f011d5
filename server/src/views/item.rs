//! A stored item as readers see it.

use std::{cmp::Ordering, net::IpAddr};

use app::data::{
    details::{Details, Run},
    item::Kind,
};
use protocol::{
    Host, ItemKind, PageName, SafeHtml, Scheme, Timestamp,
    changes::{Change, Fate},
};
use service::river::{Diff, Opened};
use store::RiverItem;

pub fn item_view(item: &RiverItem, snippet: Option<SafeHtml>) -> app::data::item::Item {
    let source = item.forked_from.clone().filter(is_open_to_readers);
    app::data::item::Item {
        id: item.guid.clone(),
        site: item.host.to_string(),
        slug: item.slug.to_string(),
        title: item.title.clone(),
        kind: match item.kind {
            ItemKind::Created => Kind::Created,
            ItemKind::Edited => Kind::Edited,
            ItemKind::Forked => Kind::Forked,
        },
        at: item.at.rfc3339(),
        link: item.link(),
        html: item.opening.as_str().to_owned(),
        forked_from: item.forked_from.as_ref().map(Host::to_string),
        number: item.id,
        place: item.place,
        seq: item.seq.unwrap_or_default(),
        at_ms: item.at.0,
        placed_ms: item.placed_at().0,
        // A journal does not say which scheme. A wiki on HTTPS redirects.
        source_link: source
            .map(|host| PageName { host, slug: item.slug.clone() }.link(Scheme::Http)),
        excerpt: item.excerpt.clone().map(SafeHtml::into_string),
        snippet: snippet.map(SafeHtml::into_string),
        has_picture: item.picture.is_some(),
        has_changes: item.has_changes,
        twins: (item.copies - 1).max(0),
    }
}

/// Pages are often forked from their author's laptop, where a link would lead to the reader's.
fn is_open_to_readers(host: &Host) -> bool {
    match host.ip() {
        Some(IpAddr::V4(ip)) => {
            !(ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified())
        }
        Some(IpAddr::V6(ip)) => {
            !(ip.is_loopback()
                || ip.is_unique_local()
                || ip.is_unicast_link_local()
                || ip.is_unspecified())
        }
        None => host.name().rsplit_once('.').is_some_and(|(_, ending)| ending != "local"),
    }
}

pub fn details(Opened { item, changes: stored, diffs, copies: twins }: Opened) -> Details {
    let own_time =
        twins.iter().find(|twin| twin.host == item.host).map_or(item.at, |own| own.updated_at);
    let twins = twins.into_iter().map(|twin| app::data::details::Twin {
        standing: match twin.updated_at.cmp(&own_time) {
            _ if twin.host == item.host => "this copy",
            _ if twin.updated_at.min(own_time) == Timestamp::UNDATED => "copy",
            Ordering::Greater => "newer",
            Ordering::Equal => "same age",
            Ordering::Less => "older",
        }
        .into(),
        site: twin.host.to_string(),
        updated_ms: twin.updated_at.0,
        forked_from: twin.origin.map(|host| host.to_string()),
        link: PageName { host: twin.host, slug: item.slug.clone() }.link(twin.scheme),
    });
    let more_changes = if let Some(Change::More { count }) = stored.last() { *count } else { 0 };
    let changes = stored.into_iter().zip(diffs.iter()).filter_map(change_view).collect();
    Details { changes, more_changes, twins: twins.collect() }
}

fn change_view((change, diff): (Change, &Diff)) -> Option<app::data::details::Change> {
    let run = |fate| match fate {
        Fate::Kept => Run::Kept,
        Fate::Inserted => Run::Inserted,
        Fate::Deleted => Run::Deleted,
    };
    let (verb, runs) = match change {
        Change::Added { text } => ("Added", vec![(Run::Inserted, text)]),
        Change::Moved { text } => ("Moved", vec![(Run::Kept, text)]),
        Change::Removed { text } => ("Removed", vec![(Run::Deleted, text)]),
        Change::Changed { .. } => {
            ("Changed", diff.iter().map(|(fate, words)| (run(*fate), words.clone())).collect())
        }
        Change::More { .. } => return None,
    };
    Some(app::data::details::Change { verb: verb.into(), runs })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fork_from_somebodys_own_machine_gets_no_link() {
        let is_linked = |host: &str| is_open_to_readers(&host.parse().unwrap());
        for host in
            ["localhost", "localhost:3000", "192.168.1.9:3000", "[::1]", "laptop.local", "nas:3000"]
        {
            assert!(!is_linked(host), "{host}");
        }
        for host in ["wiki.example.org", "203.0.113.7", "ann.localhost:3000"] {
            assert!(is_linked(host), "{host}");
        }
    }
}
