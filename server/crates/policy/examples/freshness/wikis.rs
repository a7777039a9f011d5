//! The edits of a folder of wikis, and of a sleepier farm made from them.

use std::{cmp::Reverse, error::Error, fs, path::Path};

use policy::settings::DAY;
use protocol::{Host, Timestamp, journal::Edit, page::Page};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

const FEWEST_EDITS: usize = 20;
/// Federated Wiki began in 2011. Earlier dates, and future ones, come from wrong clocks.
const FIRST_WIKI: Timestamp = Timestamp(1_293_840_000_000);
const HEIRS: usize = 6;

#[derive(Clone)]
pub struct Wiki {
    pub farm: String,
    /// In order.
    pub edits: Vec<Timestamp>,
    /// Every other wiki by size is kept out of the fit.
    pub is_held_out: bool,
}

/// From `HOST/pages/SLUG`.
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

/// The dated actions after each page's last fork: the earlier ones happened on another wiki.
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

/// Deals each wiki's runs of edits out among several. Each of those is moved by up to a year, so
/// that a sibling's edit is no sign at all.
pub fn sleepier(wikis: &[Wiki]) -> Vec<Wiki> {
    let (mut rng, mut all) = (SmallRng::seed_from_u64(1), Vec::new());
    for wiki in wikis {
        let mut heirs = vec![Wiki { edits: Vec::new(), ..wiki.clone() }; HEIRS];
        let shifts = [(); HEIRS].map(|()| DAY.mul_f64(rng.random_range(0.0..365.0)));
        for run in wiki.edits.chunk_by(|earlier, later| later.since(*earlier) < DAY) {
            let heir = rng.random_range(..HEIRS);
            heirs[heir].edits.extend(run.iter().map(|edit| *edit + shifts[heir]));
        }
        all.extend(heirs.into_iter().filter(|heir| !heir.edits.is_empty()));
    }
    all
}
