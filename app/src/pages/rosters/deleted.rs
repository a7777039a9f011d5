//! A roster that is deleted, and can still be restored.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::{time::When, widgets::post_button};

#[derive(Clone, Debug)]
pub struct Deleted {
    pub slug: String,
    /// The roster's title, which is shown only to those who may restore it.
    pub title: Option<String>,
    pub deleted_at: i64,
    pub erased_at: i64,
    /// A sentence that names the rosters which include this one.
    pub included_by: Option<String>,
    pub was_removed_by_operator: bool,
}

impl Deleted {
    /// Draws the notice, with its Undo button, for the list of rosters.
    pub(super) fn notice(self, now: i64) -> AnyView {
        let title = self.title.unwrap_or_default();
        let label = format!("Undo deleting {title}");
        view! {
            <form class="notice warn roster-undo" method="post" action=at(format!("/rosters/{}/restore", self.slug))>
                <span><strong>{title}</strong>" is deleted, and will be erased "<When ms=self.erased_at now />". "{self.included_by}</span>
                <button aria-label=label>"Undo"</button>
            </form>
        }
        .into_any()
    }

    /// Draws the page that is shown at the deleted roster's own address.
    pub fn page(self, now: i64) -> AnyView {
        let path = format!("/rosters/{}", self.slug);
        let (who, step) = match (self.title, self.was_removed_by_operator) {
            (Some(title), _) => (
                "You",
                post_button(format!("{path}/restore"), format!("Restore {title}"), Vec::new()),
            ),
            (None, true) => (
                "The operator",
                view! { <a class="button" href=at("/login")>"Sign in to restore it"</a> }.into_any(),
            ),
            (None, false) => (
                "Whoever has its edit link",
                view! { <a class="button" href=at(format!("{path}/edit"))>"I have the edit link"</a> }
                    .into_any(),
            ),
        };
        view! {
            <div class="empty">
                <h1>"This roster was deleted"</h1>
                <p>"That was "<When ms=self.deleted_at now />". "{who}" can restore it, until it is erased "<When ms=self.erased_at now />"."</p>
                <div class="actions">{step}<a class="button" href=at("/rosters")>"See the rosters"</a></div>
            </div>
        }
        .into_any()
    }
}
