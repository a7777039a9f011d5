//! Parses and checks a transfer link, a transfer file or a list of wikis, before a browser imports
//! it.

use app::data::{
    preferences::{Preferences, origin},
    transfer::{CheckedTransfer, FRAGMENT, Transfer, VERSION, unseal},
};
use protocol::{
    Host,
    import::SiteList,
    marks::Marks,
    text::{counted, printable, shorten},
};
use service::river::RiverQuery;

const NOTES_GIVEN: usize = 5;

/// Parses an upload. No valid read mark is above the position `highest`. An error completes the
/// sentence "Nothing was changed, because…".
pub fn examine(file: &[u8], highest: i64) -> Result<CheckedTransfer, String> {
    let text = SiteList::decode(file)?.0;
    let text = text.trim();
    let is_a_wiki_page = || {
        serde_json::from_str::<serde_json::Value>(text)
            .is_ok_and(|json| json.get("story").is_some())
    };
    // Text that has the transfer's key after other words is a damaged transfer, and must not be
    // read as a list of wikis.
    let is_a_transfer = || text.starts_with('{') || text.contains("\"tributary_reader\"");
    let link = text.split_once(FRAGMENT).filter(|(start, _)| !start.contains(char::is_whitespace));
    let (transfer, notes) = match link {
        _ if text.is_empty() => return Err("the file is empty".into()),
        _ if is_a_transfer() && !is_a_wiki_page() => {
            (checked(text.as_bytes(), highest)?, Vec::new())
        }
        // Mail breaks a long link into lines.
        Some((_, sealed)) => {
            (checked(&unseal(&sealed.replace(char::is_whitespace, ""))?, highest)?, Vec::new())
        }
        None => follows(file)?,
    };
    match transfer.preferences.excess() {
        Some(why) => Err(format!("it holds too much. {}", why.trim_end_matches('.'))),
        None => Ok(CheckedTransfer { transfer, notes }),
    }
}

fn checked(json: &[u8], highest: i64) -> Result<Transfer, String> {
    let damaged =
        |why: &dyn std::fmt::Display| format!("it is damaged: {}", shorten(&why.to_string(), 200));
    let mut transfer: Transfer =
        serde_json::from_slice(json).map_err(|error| match error.is_eof() {
            true => "the file is cut short".into(),
            false => damaged(&error),
        })?;
    if transfer.tributary_reader != VERSION {
        return Err("it comes from a later Tributary than this one".into());
    }
    let Preferences { following, muted, hidden, own_wiki, saved, .. } = &mut transfer.preferences;
    for site in following.iter_mut().chain(muted) {
        *site = Host::parse(site).map_err(|why| damaged(&why))?.to_string();
    }
    if let Some(word) = hidden.iter().find(|word| word.parse::<protocol::Noise>().is_err()) {
        return Err(damaged(&format!("{word:?} is nothing that can be hidden")));
    }
    if !own_wiki.is_empty() {
        *own_wiki = origin(own_wiki).ok_or_else(|| damaged(&format!("{own_wiki:?} is no wiki")))?;
    }
    for river in saved {
        river.query = RiverQuery::parse(&river.query).map_err(|why| damaged(&why))?.query_string();
        river.title = match printable(&river.title).trim() {
            "" => river.query.clone(),
            title => title.into(),
        };
    }
    if let Some(text) = &transfer.marks
        && text.parse::<Marks>()?.highest() > highest
    {
        return Err(damaged(&"its read marks lie in the future"));
    }
    Ok(transfer)
}

fn follows(file: &[u8]) -> Result<(Transfer, Vec<String>), String> {
    let list = SiteList::parse(file)?;
    let mut transfer = Transfer { tributary_reader: VERSION, ..Transfer::default() };
    let mut notes = Vec::from_iter(list.encoding_note());
    notes.extend(list.skipped.iter().map(|skipped| format!("Left out {skipped}")));
    notes.extend(
        list.includes()
            .iter()
            .map(|roster| format!("“{roster}” is left out: open that roster, and save it")),
    );
    if list.sites.is_empty() {
        return Err("the file names no wiki: give OPML, CSV, or one name on each line".into());
    }
    let mut sites = Vec::from_iter(list.sites.iter().map(|site| site.host.to_string()));
    sites.sort();
    sites.dedup();
    transfer.preferences.following = sites;
    if notes.len() > NOTES_GIVEN {
        let more = notes.split_off(NOTES_GIVEN).len();
        notes.push(format!("And {}", counted(more, "more line")));
    }
    Ok((transfer, notes))
}
