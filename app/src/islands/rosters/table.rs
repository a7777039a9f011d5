//! Checking what a table's columns hold before it is added. Its fields are part of the form, so
//! that it works without JavaScript too.

use leptos::prelude::*;
use model::ColumnRole;

use super::state::State;
use crate::{data::rosters::TableChoice, islands::boxed::changing};

fn label(role: ColumnRole) -> &'static str {
    match role {
        ColumnRole::Wiki => "Wiki",
        ColumnRole::Group => "Group",
        ColumnRole::MergedGroup => "Group, for blanks below too",
        ColumnRole::Name => "Name",
        ColumnRole::Unused => "Not used",
    }
}

pub(super) fn chooser(state: State) -> AnyView {
    // The table is drawn again only when it is another, so that a select keeps the focus.
    let text = Memo::new(move |_| state.table.read().as_ref().map(|table| table.text.clone()));
    let send = move |only_shows| {
        state.enqueue(Box::pin(async move { state.take_in_table(only_shows).await }))
    };
    changing(move || {
        text.read().as_ref()?;
        let TableChoice { text, headings, roles, first_rows, doubt, .. } =
            state.table.get_untracked()?;
        let column = |(heading, chosen): (String, ColumnRole)| {
            let option = |role: &ColumnRole| view! { <option value=role.as_str() selected=*role == chosen>{label(*role)}</option> };
            view! { <th scope="col"><label>{heading}<select name="column">{ColumnRole::ALL.iter().map(option).collect_view()}</select></label></th> }
        };
        let row = |cells: Vec<String>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
        Some(view! {
            <section class="roster-table" aria-labelledby="table-heading" tabindex="-1" on:change=move |_| send(true)>
                <h2 id="table-heading">"What does each column hold?"</h2>
                {doubt.map(|doubt| view! { <p class="notice warn">{doubt}</p> })}
                <input type="hidden" name="table" value=text />
                <div>
                    <table>
                        <thead><tr>{headings.into_iter().zip(roles).map(column).collect_view()}</tr></thead>
                        <tbody>{first_rows.into_iter().map(row).collect_view()}</tbody>
                    </table>
                </div>
                <p aria-live="polite">{move || state.table.read().as_ref().map(|table| table.outcome.clone())}</p>
                <p class="hint">"Groups are public. Names are shown only to those who can edit the roster."</p>
                <p class="actions scripted">
                    <button type="button" class="primary" on:click=move |_| send(false)>"Add these"</button>
                    <button type="button" on:click=move |_| state.table.set(None)>"Cancel"</button>
                </p>
            </section>
        })
    })
}
