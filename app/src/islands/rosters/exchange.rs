//! The editor's requests. Only the server parses markup, lists and files, so each has one parser.

use std::pin::Pin;

use leptos::{prelude::*, task::spawn_local};
use serde::Deserialize;
use wasm_bindgen::JsCast;
use web_sys::{FormData, Headers, RequestInit};

use super::picker::has_typed;
use super::state::{State, Trouble, fill, focus_soon, value_of};
#[cfg(feature = "ssr")]
use crate::data::source::source;
use crate::ui::base_path::at;
use crate::{
    data::rosters::{ParsedRoster, Preview, Suggestion, TableChoice},
    islands::browser,
};

#[server(prefix = "/fn", endpoint = "roster-preview")]
pub(super) async fn preview_roster(
    #[server(default)] text: String,
) -> Result<Preview, ServerFnError> {
    source()?.preview_roster(&text).await.map_err(ServerFnError::new)
}

#[server(prefix = "/fn", endpoint = "roster-suggestions")]
pub(super) async fn suggest_members(
    #[server(default)] typed: String,
    #[server(default)] members: String,
) -> Result<Vec<Suggestion>, ServerFnError> {
    source()?.suggest_members(&typed, &members).await.map_err(ServerFnError::new)
}

pub type Work = Pin<Box<dyn Future<Output = Result<(), Trouble>>>>;

/// Posts a form, and returns the answer's text or the server's refusal.
async fn post(address: &str, body: &FormData) -> Result<String, Trouble> {
    #[derive(Deserialize)]
    struct Refusal {
        error: String,
    }
    let request = RequestInit::new();
    let headers = Headers::new().map_err(|_| browser::UNREACHABLE)?;
    _ = headers.set("accept", "application/json");
    request.set_method("POST");
    request.set_headers(&headers);
    request.set_body(body);
    let answer = browser::answer(window().fetch_with_str_and_init(address, &request)).await;
    let (response, text) = answer.ok_or(browser::UNREACHABLE)?;
    if response.ok() {
        return Ok(text);
    }
    let Refusal { error } = serde_json::from_str(&text).map_err(|_| browser::UNREACHABLE)?;
    Err(Trouble { words: error, needs_sign_in: response.status() == 401 })
}

impl State {
    /// Queues work to run one piece at a time and in order, so that quick typing and then Save
    /// loses nothing.
    pub fn enqueue(self, work: Work) {
        let (_, own) = self.turns.get_value();
        self.turns.write_value().1 += 1;
        spawn_local(async move {
            while self.turns.get_value().0 != own {
                browser::next_frame().await;
            }
            let outcome = work.await;
            // Only the last work in the queue clears an error, so that earlier errors stay visible.
            if outcome.is_err() || self.turns.get_value().1 == own + 1 {
                self.trouble.set(outcome.err());
            }
            self.turns.write_value().0 += 1;
        });
    }

    /// Returns the form's data without the file, which is sent only when it is chosen.
    fn form_data(self) -> Result<FormData, Trouble> {
        let form = browser::first(".roster-form").ok_or(browser::UNREACHABLE)?;
        let data =
            FormData::new_with_form(form.unchecked_ref()).map_err(|_| browser::UNREACHABLE)?;
        data.delete("file");
        if !self.shows_markup.get_untracked() && self.is_markup_stale.get_value() {
            _ = data.set_with_str(
                "rows",
                &serde_json::to_string(&*self.rows.read_untracked()).unwrap_or_default(),
            );
        }
        Ok(data)
    }

    /// Has the server parse the roster, with whatever `add` puts into the form, and shows the
    /// result.
    pub async fn take_in(self, add: &dyn Fn(&FormData)) -> Result<(), Trouble> {
        let without_table = |data: &FormData| {
            ["table", "column"].into_iter().for_each(|name| data.delete(name));
            _ = data.set_with_str("show", "yes");
            add(data);
        };
        if let Some(table) = self.exchange(&without_table).await? {
            self.table.set(Some(table));
            focus_soon(".roster-table".into());
        }
        Ok(())
    }

    /// Adds the table that is waiting, or only says what it would add with its columns as they are.
    pub async fn take_in_table(self, only_shows: bool) -> Result<(), Trouble> {
        let into = self.joined_category();
        let add = |data: &FormData| {
            _ = data.set_with_str("into", &into);
            _ = only_shows.then(|| data.set_with_str("show", "yes"));
        };
        if self.table.read_untracked().is_some() {
            let answer = self.exchange(&add).await?;
            // It may have been cancelled meanwhile. Its text stays, since a form changes line ends.
            self.table.update(|table| {
                *table = table
                    .take()
                    .zip(answer)
                    .map(|(table, answer)| TableChoice { outcome: answer.outcome, ..table })
            });
        }
        Ok(())
    }

    /// Returns the table that the form holds, if it was not added.
    async fn exchange(self, add: &dyn Fn(&FormData)) -> Result<Option<TableChoice>, Trouble> {
        loop {
            let (rows, markup, data) =
                (self.rows.get_untracked(), value_of("text"), self.form_data()?);
            add(&data);
            let answer = post(&at("/rosters/new/reading"), &data).await?;
            if *self.rows.read_untracked() != rows || value_of("text") != markup {
                continue;
            }
            let reading: ParsedRoster =
                serde_json::from_str(&answer).map_err(|_| browser::UNREACHABLE)?;
            if reading.table.is_some() {
                return Ok(reading.table);
            }
            fill("text", &reading.markup);
            fill("names", &reading.names);
            if reading.report.is_empty() && !self.shows_markup.get_untracked() {
                self.show(reading.rows);
            } else {
                self.edit(|rows| {
                    *rows = reading.rows;
                    reading.report
                });
            }
            self.is_markup_stale.set_value(false);
            return Ok(None);
        }
    }

    /// Adds text to the roster. `name` is the form's field for it: `added` for markup, or `pasted`
    /// for any list.
    pub async fn add(self, name: &str, text: &str, into: &str) -> Result<(), Trouble> {
        let add = |data: &FormData| {
            _ = data.set_with_str(name, text).and(data.set_with_str("into", into))
        };
        self.take_in(&add).await
    }

    pub async fn save(self) -> Result<(), Trouble> {
        let refused = |trouble: Trouble| Trouble {
            words: format!("Not saved, and your draft is kept. {}", trouble.words),
            ..trouble
        };
        // What was typed and could not be added has gone back into its field.
        if let Some(trouble) = self.trouble.get_untracked().filter(|_| has_typed()) {
            return Err(refused(trouble));
        }
        let address = location().pathname().unwrap_or_default();
        let next = post(&address, &self.form_data()?).await.map_err(refused)?;
        let next: String =
            serde_json::from_str(&next).map_err(|_| refused(browser::UNREACHABLE.into()))?;
        self.forget();
        // Replacing the history entry keeps Back from returning to a finished edit.
        _ = location().replace(&at(next));
        Ok(())
    }
}
