//! The list of rosters: local ones, wikis' that are being followed, and deleted ones.

use leptos::prelude::*;
use model::text::counted;

use super::deleted::Deleted;
use crate::ui::base_path::at;
use crate::ui::{
    flag::{Flag, site_river},
    time::{MINUTE, When},
};

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// The rosters whose edit links this browser holds.
    pub own: Vec<Entry>,
    pub local: Vec<Entry>,
    pub followed: Vec<Entry>,
    pub deleted: Vec<Deleted>,
    pub may_create_rosters: bool,
    /// How many visitors' rosters are unlisted. Only the operator gets this.
    pub unlisted: Option<usize>,
    /// What was pasted, and why it names no roster.
    pub refused: Option<(String, String)>,
    pub now: i64,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub title: String,
    /// The address of the roster's river. A `REFERENCES` line has none.
    pub river: Option<String>,
    pub members: Option<String>,
    pub edit: Option<String>,
    pub size: usize,
    /// The first few members.
    pub flags: Vec<String>,
    pub active_at: Option<i64>,
    pub following: Option<Following>,
}

/// The state of a roster that Tributary follows on a wiki page.
#[derive(Clone, Debug)]
pub struct Following {
    pub page: String,
    pub read_at: Option<i64>,
    /// When the roster will be dropped unless it is asked for, or `None` while a local roster or a
    /// vanity host needs it.
    pub dropped_at: Option<i64>,
    pub error: Option<String>,
}

impl Index {
    pub fn view(self) -> AnyView {
        let now = self.now;
        let no_local = if self.unlisted.is_some() {
            "None yet. Pick some sites, paste a list or upload OPML to make the first."
        } else {
            "The operator has listed none yet."
        };
        // The undo is at the top while it is likely to be wanted, and then out of the way.
        let (just_deleted, deleted): (Vec<_>, Vec<_>) =
            self.deleted.into_iter().partition(|roster| now - roster.deleted_at < 5 * MINUTE);
        let undo =
            |rosters: Vec<Deleted>| rosters.into_iter().map(|it| it.notice(now)).collect_view();
        let (pasted, refusal) = self.refused.unzip();
        let invitation = match self.may_create_rosters {
            true => view! { "Anybody can make one, with no account." }.into_any(),
            false => view! { "To keep a list without an account, "<a href=at("/following")>"follow some sites"</a>"." }.into_any(),
        };
        let own = (!self.own.is_empty())
            .then(|| view! { <h2 class="roster-kind">"Yours"</h2>{list(self.own, "", now)} });
        let unlisted = self.unlisted.filter(|count| *count > 0).map(|count| {
            view! { <p class="notice">"Visitors keep "<a href=at("/unlisted-rosters")>{counted(count, "unlisted roster")}</a>"."</p> }
        });
        view! {
            <header class="roster-bar">
                <h1>"Rosters"</h1>
                {self.may_create_rosters.then(|| view! { <a class="button primary" href=at("/rosters/new")>"New roster"</a> })}
            </header>
            <p class="muted">"A roster is a list of wikis with a river and feeds of its own. "{invitation}</p>
            {undo(just_deleted)}
            <form class="roster-paste" action=at("/rosters")>
                <label for="page">"The URL of a wiki page that holds a roster"</label>
                <input
                    id="page"
                    name="page"
                    required
                    inputmode="url"
                    autocapitalize="none"
                    placeholder="ann.example.org/view/friends"
                    value=pasted
                    autofocus=refusal.is_some()
                    aria-invalid=refusal.is_some().then_some("true")
                />
                <button>"Read its river"</button>
            </form>
            {refusal.map(|why| view! { <p class="notice bad" role="alert">{why}</p> })}
            {unlisted}
            {own}
            <h2 class="roster-kind">"Local rosters"</h2>
            {list(self.local, no_local, now)}
            <h2 class="roster-kind">"Rosters on wikis"</h2>
            {list(self.followed, "None is being followed. One is listed here once somebody asks for it.", now)}
            {(!deleted.is_empty()).then(|| view! { <h2 class="roster-kind">"Deleted"</h2>{undo(deleted)} })}
        }
        .into_any()
    }
}

fn list(entries: Vec<Entry>, when_empty: &'static str, now: i64) -> AnyView {
    if entries.is_empty() {
        return view! { <p class="muted">{when_empty}</p> }.into_any();
    }
    let entries = entries.into_iter().map(|entry| entry.view(now));
    view! { <ul class="roster-list">{entries.collect_view()}</ul> }.into_any()
}

fn link(href: Option<String>, text: String) -> AnyView {
    match href {
        Some(href) => view! { <a href=at(href)>{text}</a> }.into_any(),
        None => text.into_any(),
    }
}

/// Draws the flags of a roster's first few members, and says how many of its `size` are left.
pub(super) fn flags(hosts: Vec<String>, size: usize) -> AnyView {
    let more = size - hosts.len();
    // The flags are out of the tab order, since the members page has the same links by name.
    let flag = |host: String| {
        view! { <a href=at(site_river(&host)) title=host.clone() aria-label=host.clone() tabindex="-1"><Flag host=host.clone() /></a> }
    };
    view! {
        <p class="roster-flags">
            {hosts.into_iter().map(flag).collect_view()}
            {(more > 0).then(|| view! { <small>{format!("and {more} more")}</small> })}
        </p>
    }
    .into_any()
}

impl Entry {
    fn view(self, now: i64) -> AnyView {
        let label = format!("Edit {}", self.title);
        let error = self.following.as_ref().and_then(|following| following.error.clone());
        let page = self.following.as_ref().map(|following| following.page.clone());
        view! {
            <li>
                <div class="roster-bar">
                    <h3>{link(self.river, self.title)}</h3>
                    {page.map(|page| view! { <small>{page}</small> })}
                    {self.edit.map(|href| view! { <a href=at(href) aria-label=label>"Edit"</a> })}
                </div>
                {flags(self.flags, self.size)}
                <p class="roster-facts">
                    <span>{link(self.members, counted(self.size, "site"))}</span>
                    {self.active_at.map(|ms| view! { <span>"last activity "<When ms now /></span> })}
                    {self.following.map(|following| following.view(now))}
                </p>
                {error.map(|why| view! { <p class="roster-fault">"The last refresh failed: "{why}</p> })}
            </li>
        }
        .into_any()
    }
}

impl Following {
    pub(super) fn view(self, now: i64) -> AnyView {
        let read = match self.read_at {
            Some(ms) => view! { "refreshed "<When ms now /> }.into_any(),
            None => "never read".into_any(),
        };
        let kept = match self.dropped_at {
            Some(ms) => view! { "dropped "<When ms now />" unless asked for" }.into_any(),
            None => "kept while this service uses it".into_any(),
        };
        view! { <span>{read}</span><span>{kept}</span> }.into_any()
    }
}
