//! A roster's addresses, and the heading that its pages share.

use app::pages::rosters::{
    heading::{Heading, Origin},
    index::Following,
};
use protocol::{Scheme, roster::Include};

use crate::{
    context::Context,
    failure::Failure,
    operator::Viewer,
    rosters::{Resolved, RosterName},
};

const FORMATS: [(&str, &str); 5] = [
    ("RSS", "xml"),
    ("JSON", "json"),
    ("river.js", "js"),
    ("CSV of items", "csv"),
    ("OPML of members", "opml"),
];

fn folder(name: &RosterName) -> String {
    match name {
        RosterName::Local(slug) => format!("/rosters/{slug}"),
        RosterName::Wiki(page) => format!("/{page}"),
    }
}

pub(super) fn river_path(name: &RosterName) -> String {
    match name {
        RosterName::Local(_) => folder(name),
        RosterName::Wiki(_) => format_path(name, "html"),
    }
}

pub(super) fn members_path(name: &RosterName) -> String {
    format!("{}/members", folder(name))
}

pub(super) fn format_path(name: &RosterName, extension: &str) -> String {
    format!("{}/roster.{extension}", folder(name))
}

pub(super) fn following(
    context: &Context,
    row: &store::Roster,
    include: &Include,
    needed: &[Include],
) -> Following {
    let dropped_at = row.asked_at + context.settings.rosters.forget_after;
    Following {
        page: match include {
            Include::Roster(page) => page.to_string(),
            Include::References(page) => format!("references on {page}"),
        },
        read_at: row.read_at.map(|at| at.0),
        dropped_at: (!needed.contains(include)).then_some(dropped_at.0),
        error: row.error.clone(),
    }
}

pub async fn heading(
    context: &Context,
    viewer: &Viewer,
    name: &RosterName,
    Resolved { row, members, .. }: &Resolved,
) -> Result<Heading, Failure> {
    let mut formats = FORMATS.map(|(label, end)| (label, format_path(name, end))).to_vec();
    let (action, origin) = match name {
        RosterName::Local(slug) => {
            formats.push(("Wiki page", format!("/{slug}.json")));
            (("Edit", format!("/rosters/{slug}/edit")), None)
        }
        RosterName::Wiki(page) => {
            let site = context.store.site(&page.host).await?;
            let needed = context.needed_rosters().await?;
            let origin = Origin {
                host: page.host.to_string(),
                link: page.link(site.map_or(Scheme::Http, |site| site.scheme)),
                following: following(context, row, &Include::Roster(page.clone()), &needed),
            };
            (("Copy to a local roster", format!("/rosters/new?roster={page}")), Some(origin))
        }
    };
    Ok(Heading {
        title: row.title.clone(),
        description: row.description.clone(),
        size: members.len(),
        river: river_path(name),
        members: members_path(name),
        action: viewer.is_operator.then_some(action),
        formats,
        origin,
        now: context.now().0,
    })
}
