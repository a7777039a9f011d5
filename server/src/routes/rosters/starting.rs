//! What a new roster starts with: `?site=`, `?peers=`, a page's `?copies=`, or another `?roster=`.

use protocol::{
    Host, PageName,
    roster::{Entry, Outline},
};
use service::{Services, Viewer, river::RiverQuery, rosters::Draft};

/// Builds the new roster's first draft, from stored data only. Also says what a copy lacks.
pub(super) async fn draft(
    services: &Services,
    viewer: Viewer,
    query: &RiverQuery,
    copies: Option<PageName>,
) -> service::Result<(Draft, Vec<String>)> {
    let mut draft = Draft::default();
    let mut lacking = Vec::new();
    let mut hosts = query.sites.clone();
    if let Some(id) = &query.follows {
        hosts.extend(services.rivers.list_of(id, protocol::reading::FOLLOWING).await?);
    }
    if let Some(name) = &query.roster {
        let original = services.rosters.stored(name).await?;
        if !original.row.is_local {
            lacking.extend(
                original
                    .row
                    .error
                    .iter()
                    .map(|why| format!("this is the last list that could be read: {why}")),
            );
            lacking.extend(original.problems);
            let in_several = original.members.iter().filter(|member| !member.also_in.is_empty());
            lacking.extend(in_several.map(|it| {
                format!(
                    "{} can be in one category only, so it is not also in {}",
                    it.host,
                    it.also_in.join(", ")
                )
            }));
        }
        // A wiki's markup would mean something else here, so its members are taken as the wiki files them.
        let filed =
            original.members.into_iter().map(|member| (member.category, Entry::Site(member.host)));
        let text = if original.row.is_local {
            original.row.text
        } else {
            Outline::from_iter(filed).markup()
        };
        draft = Draft { title: original.row.title, text };
    }
    if let Some(host) = &query.peers {
        let summary = services.rivers.summary(host).await?;
        draft.title = format!("Peers of {host}");
        hosts.extend([summary.site.identity.host].into_iter().chain(summary.peers));
    }
    if let Some(page) = copies {
        let page_view = services.pages.page_view(viewer, &page, None, None, "").await?;
        // The roster would be public, and would give away the title.
        if page_view.is_withheld {
            return Err(service::Error::not_found(format!("{page} is withheld")));
        }
        draft.title = format!("Wikis with {}", page_view.title);
        hosts.extend(page_view.family.members.into_iter().map(|copy| copy.host));
    }
    if !hosts.is_empty() {
        let mut outline = Outline::read(&draft.text);
        outline
            .take_in(hosts.into_iter().map(|host: Host| (None, Entry::Site(host))).collect(), None);
        draft.text = outline.markup();
    }
    Ok((draft, lacking))
}
