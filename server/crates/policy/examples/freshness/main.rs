//! Replays the journals of a folder of wikis through the schedule, or fits its weights to them.

mod wikis;

use std::{collections::BTreeMap, env, error::Error, panic::resume_unwind, thread};

use policy::schedule::{
    Weights,
    replay::{Strategy, Tally, replay},
};
use rand::{SeedableRng, rngs::SmallRng};
use wikis::Wiki;

/// Results are averaged over this many seeds, because a few long waits put one seed off by several
/// percent.
const SEEDS: u64 = 20;
/// The most requests that fitted weights may cost, as a multiple of the fixed schedule's.
const MOST_REQUESTS: f64 = 1.2;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [folder] => report(&wikis::read(folder)?),
        [folder, "--sleepier"] => report(&wikis::sleepier(&wikis::read(folder)?)),
        [folder, "--fit"] => fit(wikis::read(folder)?),
        _ => return Err("usage: freshness FOLDER_OF_WIKIS [--sleepier | --fit]".into()),
    }
    Ok(())
}

/// The tallies of the fitted and the held-out wikis, each summed over all the seeds.
#[derive(Clone, Copy)]
struct Halves {
    fitted: Tally,
    held_out: Tally,
}

impl Halves {
    fn whole(self) -> Tally {
        [self.fitted, self.held_out].into_iter().sum()
    }
}

fn measure(strategy: Strategy, wikis: &[Wiki]) -> Halves {
    let mut farms = BTreeMap::<&str, Vec<&Wiki>>::new();
    wikis.iter().for_each(|wiki| farms.entry(&wiki.farm).or_default().push(wiki));
    let run = |seed| {
        let mut rng = SmallRng::seed_from_u64(seed);
        let mut tallies = Vec::new();
        for farm in farms.values() {
            let edits = Vec::from_iter(farm.iter().map(|wiki| &wiki.edits[..]));
            let halves = farm.iter().map(|wiki| wiki.is_held_out);
            tallies.extend(halves.zip(replay(&edits, strategy, &mut rng)));
        }
        tallies
    };
    let tallies: Vec<(bool, Tally)> = thread::scope(|scope| {
        let runs = Vec::from_iter((0..SEEDS).map(|seed| scope.spawn(move || run(seed))));
        let ended = runs.into_iter().map(|run| run.join());
        ended.flat_map(|run| run.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    });
    let half = |is_held_out| {
        tallies.iter().filter(|(own, _)| *own == is_held_out).map(|(_, tally)| *tally).sum()
    };
    Halves { fitted: half(false), held_out: half(true) }
}

/// Returns how many times more requests `tally` made than `fixed`, and how many times sooner it
/// found edits.
fn against(fixed: Tally, tally: Tally) -> (f64, f64) {
    (tally.requests as f64 / fixed.requests as f64, fixed.mean_delay() / tally.mean_delay())
}

fn report(wikis: &[Wiki]) {
    let edits: usize = wikis.iter().map(|wiki| wiki.edits.len()).sum();
    println!("{edits} edits on {} wikis, the mean of {SEEDS} seeds\n", wikis.len());
    println!(
        "| schedule | requests | mean delay | requests against fixed | delay lower by | fitted half | other half |"
    );
    println!("|---|---|---|---|---|---|---|");
    let fixed = measure(Strategy::Fixed, wikis);
    let shipped = Weights::default();
    let adaptive = |weights| measure(Strategy::Adaptive(weights), wikis);
    for (name, halves) in [
        ("fixed: a minute if active, else an hour", fixed),
        ("age alone, weighing 0.8", adaptive(Weights { age: 0.8, habit: 0.0, peers: 0.0 })),
        ("age and habit", adaptive(Weights { peers: 0.0, ..shipped })),
        ("age, habit and farm (in use)", adaptive(shipped)),
    ] {
        let whole = halves.whole();
        let (requests, sooner) = against(fixed.whole(), halves.whole());
        let [fitted, held_out] = [(fixed.fitted, halves.fitted), (fixed.held_out, halves.held_out)]
            .map(|(fixed, half)| against(fixed, half))
            .map(|(requests, sooner)| format!("{requests:.2}, {sooner:.2}"));
        println!(
            "| {name} | {:.2} M | {:.1} s | {requests:.2}× | {sooner:.2}× | {fitted} | {held_out} |",
            (whole.requests / SEEDS) as f64 / 1e6,
            whole.mean_delay(),
        );
    }
}

/// Prints the weights that find edits soonest within `MOST_REQUESTS`, both on these wikis and on a
/// less active farm made from them.
fn fit(mut wikis: Vec<Wiki>) {
    wikis.retain(|wiki| !wiki.is_held_out);
    let farms = [wikis::sleepier(&wikis), wikis];
    let farms = farms.map(|wikis| (measure(Strategy::Fixed, &wikis).fitted, wikis));
    let mut best: Option<(f64, Weights)> = None;
    for age in [0.9, 1.0, 1.1] {
        for (habit, farm) in [4.0, 4.5, 5.0].into_iter().flat_map(with_each_farm_weight) {
            let weights = Weights { age, habit, peers: farm };
            let [sleepy, real] = farms.each_ref().map(|(fixed, wikis)| {
                against(*fixed, measure(Strategy::Adaptive(weights), wikis).fitted)
            });
            println!("{weights:?}: {real:.3?}, sleepier {sleepy:.3?}");
            let gain = real.1 * sleepy.1;
            if real.0.max(sleepy.0) <= MOST_REQUESTS && best.is_none_or(|(most, _)| gain > most) {
                best = Some((gain, weights));
            }
        }
    }
    match best {
        Some((_, weights)) => println!("best: {weights:?}"),
        None => println!("none keeps within {MOST_REQUESTS} times the requests"),
    }
}

fn with_each_farm_weight(habit: f64) -> [(f64, f64); 2] {
    [300.0, 450.0].map(|farm| (habit, farm))
}
