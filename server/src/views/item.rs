//! A stored item as readers see it.

use app::data::details::{Details, Run};
use protocol::{
    Host, PageName, SafeHtml, Scheme,
    changes::Change,
    diff::{Diff, Fate},
    published::title_leading_to,
    size::Size,
};
use service::{pages::picture_path, river::Opened};
use store::RiverItem;

use super::family::family_view;

pub fn item_view(item: &RiverItem, snippet: Option<SafeHtml>) -> app::data::item::Item {
    let source = item.forked_from.clone().filter(Host::is_on_the_web);
    app::data::item::Item {
        id: item.guid.clone(),
        site: item.host.to_string(),
        slug: item.slug.to_string(),
        title: item.title.clone(),
        kind: item.kind,
        at: item.at.rfc3339(),
        link: item.link(),
        html: item.opening.as_str().to_owned(),
        forked_from: item.forked_from.as_ref().map(Host::to_string),
        words_added: item.size().map(|size| size.added),
        words_removed: item.size().map(|size| size.removed),
        number: item.id,
        position: item.position,
        seq: item.seq.unwrap_or_default(),
        at_ms: item.at.0,
        positioned_ms: item.positioned_at().0,
        // A journal does not give the scheme. HTTP works either way, since a wiki on HTTPS
        // redirects.
        source_link: source
            .map(|host| PageName { host, slug: item.slug.clone() }.link(Scheme::Http)),
        excerpt: item.excerpt.clone().map(SafeHtml::into_string),
        snippet: snippet.map(SafeHtml::into_string),
        size: item.size().map(Size::words).filter(|words| !words.is_empty()),
        is_wiki_down: item.state.is_unreachable(),
        has_picture: item.picture.is_some(),
        has_changes: item.has_changes,
        twins: (item.copies - 1).max(0),
        // For a fork that an older release stored, only the source is known.
        untouched: item.untouched.map(|edition| match (edition, &item.forked_from) {
            (0, Some(source)) => source.to_string(),
            _ => format!("{edition:x}"),
        }),
        lineup_title: Some(title_leading_to(&item.slug, &item.title))
            .filter(|title| *title != item.title),
        concern: item.concern.map(|concern| concern.to_string()),
        concern_words: item.concern.map(|concern| concern.words().into()),
    }
}

pub fn details(Opened { item, changes, diffs, family }: Opened) -> Details {
    let pictures = picture_path(&item.page_name(), None);
    Details {
        family: family_view(&family, &item.slug),
        ..differences(&changes, &diffs, [pictures.as_str(); 2])
    }
}

/// `pictures` is where the pictures of the older side are, and those of the newer.
pub fn differences(stored: &[Change], diffs: &[Diff], pictures: [&str; 2]) -> Details {
    let more_changes = if let Some(Change::More { count }) = stored.last() { *count } else { 0 };
    Details {
        changes: stored
            .iter()
            .zip(diffs)
            .filter_map(|(change, diff)| change_view(change, diff, pictures))
            .collect(),
        more_changes,
        ..Details::default()
    }
}

fn change_view(
    change: &Change,
    diff: &Diff,
    [old, new]: [&str; 2],
) -> Option<app::data::details::Change> {
    let run = |fate| match fate {
        Fate::Kept => Run::Kept,
        Fate::Inserted => Run::Inserted,
        Fate::Deleted => Run::Deleted,
    };
    let verb = match change {
        Change::Added { .. } => "Added",
        Change::Moved { .. } => "Moved",
        Change::Removed { .. } => "Removed",
        Change::Changed { .. } => "Changed",
        Change::Link { .. } => "Link",
        Change::Picture { before, after } => {
            let before = before.as_ref().map(|key| (Run::Deleted, format!("{old}{key}")));
            let after = after.as_ref().map(|key| (Run::Inserted, format!("{new}{key}")));
            let runs = before.into_iter().chain(after).collect();
            return Some(app::data::details::Change {
                verb: "Picture".into(),
                runs,
                are_pictures: true,
            });
        }
        Change::More { .. } => return None,
    };
    let runs = diff.iter().map(|(fate, words)| (run(*fate), words.clone())).collect();
    Some(app::data::details::Change { verb: verb.into(), runs, are_pictures: false })
}
