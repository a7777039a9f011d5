//! Checking, saving and deleting a local roster.

use std::collections::HashSet;

use futures::future::join_all;
use protocol::{
    Host, Slug,
    roster::{self, LONGEST_TEXT, Line, MOST_MEMBERS, MOST_PAGES},
    text,
};
use store::Roster;

use super::{Resolved, RosterName, Rosters};
use crate::base::{Error, ErrorKind, Operator, Result};

/// Words of our own under `/rosters/`, and those whose `.json` is taken.
const RESERVED: [&str; 4] = ["new", "add", "river", "instances"];

impl Rosters {
    pub async fn create(&self, _: Operator, title: &str, text: &str) -> Result<Resolved> {
        let (title, text) = tidy(title, text)?;
        let row = self
            .base
            .store
            .create_roster(&slug_for(&title)?, &title, &text, self.base.now())
            .await?;
        self.read_includes(row).await
    }

    /// With a `revision`, an edit that was overtaken is refused.
    pub async fn update(
        &self,
        _: Operator,
        slug: &Slug,
        revision: Option<i64>,
        title: &str,
        text: &str,
    ) -> Result<Resolved> {
        let (title, text) = tidy(title, text)?;
        let current = self
            .base
            .store
            .local_roster(slug)
            .await?
            .ok_or_else(|| Error::not_found(format!("there is no roster {slug}")))?;
        let row = self
            .base
            .store
            .update_roster(
                slug,
                revision.unwrap_or(current.revision),
                &title,
                &text,
                self.base.now(),
            )
            .await?;
        let overtaken = || {
            Error::new(
                ErrorKind::Conflict,
                "the roster was changed elsewhere after this edit began, so it was not saved",
            )
        };
        self.read_includes(row.ok_or_else(overtaken)?).await
    }

    pub async fn delete(&self, _: Operator, slug: &Slug) -> Result<()> {
        Ok(self.base.store.set_roster_deleted(slug, Some(self.base.now())).await.map(drop)?)
    }

    pub async fn restore(&self, _: Operator, slug: &Slug) -> Result<()> {
        Ok(self.base.store.set_roster_deleted(slug, None).await.map(drop)?)
    }

    /// Returns the roster's title.
    pub async fn add_site(&self, operator: Operator, slug: &Slug, host: &Host) -> Result<String> {
        let row = self.as_stored(&RosterName::Local(slug.clone())).await?.row;
        if !row.lists(host) {
            let text = with_site(&row.text, host);
            self.update(operator, slug, Some(row.revision), &row.title, &text).await?;
        }
        Ok(row.title)
    }

    /// Waits one timeout for the wiki rosters that are new to us. Slower ones join later.
    async fn read_includes(&self, row: Roster) -> Result<Resolved> {
        let mut unread = Vec::new();
        for include in row.includes() {
            let is_remote =
                matches!(self.as_local(Line::Include(include.clone())), Line::Include(_));
            if is_remote
                && self
                    .base
                    .store
                    .wiki_roster(&include)
                    .await?
                    .is_none_or(|known| known.read_at.is_none())
            {
                unread.push(include);
            }
        }
        let reads = unread.iter().map(|include| async move {
            if let Err(error) = self.first_read(include, None).await {
                // Followed all the same, so that it is tried again and its line says what is wrong.
                let tx = self.base.store.write().await?;
                tx.follow_roster(include, self.base.now()).await?;
                tx.commit().await?;
                self.base.store.wiki_roster_failed(include, &error.message).await?;
            }
            store::Result::Ok(())
        });
        let outcomes = tokio::time::timeout(self.base.crawling.crawl.timeout, join_all(reads))
            .await
            .unwrap_or_default();
        outcomes.into_iter().collect::<store::Result<()>>()?;
        self.resolve_local(row).await
    }
}

/// The site goes above the first category, since nobody said that it belongs to one.
fn with_site(text: &str, host: &Host) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let loose = lines.iter().take_while(|line| !matches!(Line::parse(line), Line::Category(_)));
    let end = loose.enumerate().filter(|(_, line)| !line.trim().is_empty()).last();
    lines.insert(end.map_or(0, |(index, _)| index + 1), host.as_str());
    lines.join("\n")
}

fn too_big(why: String) -> Error {
    Error::new(ErrorKind::TooLarge, why)
}

pub(super) fn check_size(text: &str) -> Result<()> {
    let why = || {
        format!(
            "the roster is too large: it has {} KB, and the limit is {} KB",
            text.len().div_ceil(1000),
            LONGEST_TEXT / 1000
        )
    };
    if text.len() > LONGEST_TEXT { Err(too_big(why())) } else { Ok(()) }
}

fn tidy(title: &str, markup: &str) -> Result<(String, String)> {
    let title = text::printable(title).split_whitespace().collect::<Vec<_>>().join(" ");
    if title.is_empty() || title.chars().count() > 200 {
        return Err(Error::invalid("a roster needs a title, of 200 characters at most"));
    }
    let markup = roster::unix_lines(&text::printable(markup));
    check_size(&markup)?;
    let lines = roster::parse(&markup);
    let sites: HashSet<&Host> = lines
        .iter()
        .flat_map(|line| if let Line::Sites(hosts, _) = line { hosts.as_slice() } else { &[] })
        .collect();
    if sites.len() > MOST_MEMBERS {
        return Err(too_big(format!(
            "the roster is too large: it names {} sites, and the limit is {MOST_MEMBERS}",
            sites.len()
        )));
    }
    if lines.iter().filter(|line| matches!(line, Line::Include(_) | Line::Local(_))).count()
        > MOST_PAGES
    {
        return Err(too_big(format!(
            "the roster is too large: the limit is {MOST_PAGES} ROSTER and REFERENCES lines"
        )));
    }
    Ok((title, markup))
}

fn slug_for(title: &str) -> Result<Slug> {
    let wiki_slug = Slug::from_title(&text::shorten(title, 60))
        .map(|slug| slug.to_string())
        .unwrap_or_default();
    let words: Vec<&str> = wiki_slug.split('-').filter(|word| !word.is_empty()).collect();
    let slug = match words.as_slice() {
        [] => "roster".into(),
        [word] if RESERVED.contains(word) => format!("{word}-roster"),
        _ => words.join("-"),
    };
    Slug::parse(&slug).ok_or_else(|| Error::invalid("the title gives no usable address"))
}
