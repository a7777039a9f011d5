//! Replays the journals of a folder of wikis (`HOST/pages/SLUG`) through the schedule.

use std::{env, error::Error, fs, path::Path};

use policy::schedule::{
    Schedule,
    replay::{Strategy, Tally},
};
use protocol::{Timestamp, journal::Edit, page::Page};
use rand::{SeedableRng, rngs::SmallRng};

/// A few long waits put a single seed off by several percent.
const SEEDS: u64 = 20;
const FEWEST_EDITS: usize = 20;
/// Federated Wiki began in 2011. Earlier dates, and future ones, come from wrong clocks.
const FIRST_WIKI: Timestamp = Timestamp(1_293_840_000_000);

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("usage: freshness FOLDER_OF_WIKIS")?;
    let mut folders = Vec::new();
    for entry in fs::read_dir(&folder).map_err(|error| format!("{folder}: {error}"))? {
        folders.push(entry?.path().join("pages"));
    }
    folders.sort();
    let mut wikis: Vec<_> = folders.iter().map(|pages| own_edits(pages)).collect();
    wikis.retain(|edits| edits.len() >= FEWEST_EDITS);
    if wikis.is_empty() {
        return Err(
            format!("{folder} holds no HOST/pages folder with {FEWEST_EDITS} dated edits").into()
        );
    }
    println!(
        "{} edits on {} wikis, the mean of {SEEDS} seeds\n",
        wikis.iter().map(Vec::len).sum::<usize>(),
        wikis.len()
    );
    println!(
        "| schedule | requests | mean delay | requests against fixed | delay lower by |\n|---|---|---|---|---|"
    );
    let fixed = measure(Strategy::Fixed, &wikis);
    let rows = [
        ("fixed: a minute if active, else an hour", fixed),
        ("square root", measure(Strategy::SquareRoot, &wikis)),
        ("square root and daily rhythm (in use)", measure(Strategy::Adaptive, &wikis)),
    ];
    for (name, tally) in rows {
        println!(
            "| {name} | {:.2} M | {:.1} s | {:.2}× | {:.2}× |",
            (tally.requests / SEEDS) as f64 / 1e6,
            tally.mean_delay(),
            tally.requests as f64 / fixed.requests as f64,
            fixed.mean_delay() / tally.mean_delay()
        );
    }
    Ok(())
}

fn measure(strategy: Strategy, wikis: &[Vec<Timestamp>]) -> Tally {
    let (schedule, mut tally) = (Schedule::default(), Tally::default());
    for mut rng in (0..SEEDS).map(SmallRng::seed_from_u64) {
        for edits in wikis {
            tally.replay(&schedule, strategy, edits, &mut rng);
        }
    }
    tally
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
