//! Reads the edits of a folder of wikis, and derives a less active ("sleepier") farm from them.

use std::{cmp::Reverse, error::Error, fs, path::Path};

use policy::settings::DAY;
use protocol::{Host, Timestamp, journal::Edit, page::Page};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

const FEWEST_EDITS: usize = 20;
/// Federated Wiki began in 2011. Earlier dates, and future ones, come from wrong clocks.
const FIRST_WIKI: Timestamp = Timestamp(1_293_840_000_000);
const PARTS: usize = 6;

#[derive(Clone)]
pub struct Wiki {
    pub farm: String,
    /// The dates of the wiki's edits, in order.
    pub edits: Vec<Timestamp>,
    /// Whether the wiki is kept out of the fit, as every second wiki by size is.
    pub is_held_out: bool,
}

/// Reads the wikis in a folder whose files are laid out as `HOST/pages/SLUG`.
pub fn read(folder: &str) -> Result<Vec<Wiki>, Box<dyn Error>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("{folder}: {error}"))? {
        paths.push(entry?.path());
    }
    paths.sort();
    let wiki = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let farm = match Host::parse(&name) {
            // `a.localhost` and `b.localhost` are on one machine, though each is a domain.
            Ok(host) if host.is_localhost() && host.peer_group() == host.as_str() => {
                "localhost".into()
            }
            Ok(host) => host.peer_group().into(),
            Err(_) => name.into_owned(),
        };
        Wiki { farm, edits: own_edits(&path.join("pages")), is_held_out: false }
    };
    let mut wikis: Vec<Wiki> = paths.iter().map(|path| wiki(path)).collect();
    wikis.retain(|wiki| wiki.edits.len() >= FEWEST_EDITS);
    wikis.sort_by_key(|wiki| Reverse(wiki.edits.len()));
    wikis.iter_mut().skip(1).step_by(2).for_each(|wiki| wiki.is_held_out = true);
    let lack = || format!("{folder} holds no HOST/pages folder with {FEWEST_EDITS} dated edits");
    if wikis.is_empty() { Err(lack().into()) } else { Ok(wikis) }
}

/// Returns the dates of the actions after each page's last fork. Earlier actions happened on
/// another wiki.
fn own_edits(pages: &Path) -> Vec<Timestamp> {
    let files = fs::read_dir(pages).into_iter().flatten().flatten();
    let pages = files.filter_map(|file| Page::parse(&fs::read(file.path()).ok()?).ok());
    let mut edits = Vec::new();
    for page in pages {
        let own = page.journal.iter().rev().take_while(|action| !matches!(action.edit, Edit::Fork));
        edits.extend(
            own.filter_map(|action| action.date)
                .filter(|date| (FIRST_WIKI..Timestamp::now()).contains(date)),
        );
    }
    edits.sort();
    edits
}

/// Splits each wiki's runs of edits among several new wikis. Each of those is shifted by up to a
/// year, so that a peer's edit predicts nothing.
pub fn sleepier(wikis: &[Wiki]) -> Vec<Wiki> {
    let mut rng = SmallRng::seed_from_u64(1);
    let mut all = Vec::new();
    for wiki in wikis {
        let mut parts = vec![Wiki { edits: Vec::new(), ..wiki.clone() }; PARTS];
        let shifts = [(); PARTS].map(|()| DAY.mul_f64(rng.random_range(0.0..365.0)));
        for run in wiki.edits.chunk_by(|earlier, later| later.since(*earlier) < DAY) {
            let part = rng.random_range(..PARTS);
            parts[part].edits.extend(run.iter().map(|edit| *edit + shifts[part]));
        }
        all.extend(parts.into_iter().filter(|part| !part.edits.is_empty()));
    }
    all
}
