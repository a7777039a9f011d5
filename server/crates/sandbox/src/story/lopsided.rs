//! A federation in the real one's shape: a few farms hold most wikis, most wikis are inactive, many
//! are dead, one is huge, and none is quick.

use std::{io, net::Ipv4Addr, time::Duration};

use protocol::{Host, Timestamp};
use rand::RngExt;
use tokio::net::TcpSocket;

use super::{
    author::Author,
    populate::{DAY, YEAR, between},
    subject::SUBJECTS,
};
use crate::{
    handle::Sandbox,
    world::{
        behaviour::{Answer, Behaviour},
        wiki::Wiki,
    },
};

const LATENCY: std::ops::Range<Duration> = Duration::from_millis(200)..Duration::from_millis(400);
/// One in this many living wikis was edited in the last week.
const ACTIVE_ONE_IN: usize = 14;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub wikis: usize,
    pub domains: usize,
    /// How many wikis the biggest farm has. None of them is dead.
    pub big_farm: usize,
    pub pages: usize,
    /// How many of the `pages` are on the biggest wiki.
    pub big_wiki: usize,
}

impl Shape {
    pub const REAL: Self =
        Self { wikis: 2_500, domains: 210, big_farm: 700, pages: 60_000, big_wiki: 19_000 };
}

/// The federation that was made. Its names end in `.test`, so a crawler needs the sandbox's name
/// server.
pub struct Lopsided {
    pub living: Vec<Host>,
    /// The living wikis that were edited in the last week.
    pub active: Vec<Host>,
    pub dead: Vec<Host>,
    /// The biggest farm's domain.
    pub big_farm: String,
    /// A socket that is bound but never listens, so that connections to its port are refused.
    _closed: TcpSocket,
}

impl Sandbox {
    /// Makes a federation of this shape, and lists all its wikis in the directory. Two fifths of
    /// them are dead.
    pub fn populate_lopsided(
        &self,
        shape: Shape,
        seed: u64,
        now: Timestamp,
    ) -> io::Result<Lopsided> {
        let closed = TcpSocket::new_v4()?;
        closed.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let closed_port = closed.local_addr()?.port();
        let mut author = Author::new(seed);
        let (mut living, mut dead) = (Vec::new(), Vec::new());
        let mortal = shape.wikis - shape.big_farm;
        let to_die = shape.wikis * 2 / 5;
        let mut seen = 0;
        for (farm, size) in farm_sizes(shape).into_iter().enumerate() {
            // Most dead wikis go with their whole domain, and the rest one by one on a living farm.
            let is_doomed = farm % 5 >= 3;
            for number in 0..size {
                let name = if size == 1 {
                    format!("farm-{farm}.test")
                } else {
                    format!("wiki-{number}.farm-{farm}.test")
                };
                seen += usize::from(farm > 0);
                let owed = (to_die * seen / mortal.max(1)).saturating_sub(dead.len());
                let must_die = to_die - dead.len() > mortal - seen;
                match farm > 0
                    && dead.len() < to_die
                    && (is_doomed || must_die || owed > 0 && number % 4 > 0)
                {
                    true => dead.push(self.kill(
                        &name,
                        if is_doomed { farm / 5 } else { 4 + number % 3 },
                        closed_port,
                    )),
                    false => living.push(self.host(&name)),
                }
            }
        }
        let active: Vec<Host> = living.iter().step_by(ACTIVE_ONE_IN).cloned().collect();
        let counts = page_counts(shape, living.len(), &mut author);
        for (index, (host, pages)) in living.iter().zip(counts).enumerate() {
            let (least, most) = if index % ACTIVE_ONE_IN == 0 {
                (0.1 * DAY, 6.0 * DAY)
            } else {
                (10.0 * DAY, 7.0 * YEAR)
            };
            let quiet_for = between(&mut author, least, most);
            let mut wiki = Wiki::default();
            for number in 0..pages {
                let age = if number == 0 {
                    quiet_for
                } else {
                    between(&mut author, quiet_for, 8.0 * YEAR)
                };
                wiki.save(author.write(
                    &SUBJECTS[index % SUBJECTS.len()],
                    number,
                    now - Duration::from_secs_f64(age),
                ));
            }
            self.world.lock().wikis.insert(host.clone(), wiki);
        }
        living.iter().chain(&dead).for_each(|host| self.list_in_directory(host));
        self.set_latency(LATENCY);
        Ok(Lopsided { living, active, dead, big_farm: "farm-0.test".into(), _closed: closed })
    }

    /// Makes a dead wiki. `way` chooses one of the ways in which real wikis die.
    fn kill(&self, name: &str, way: usize, closed_port: u16) -> Host {
        let host = self.host(name);
        let behaviour = match way % 7 {
            // The wiki's domain has lapsed, so its name does not resolve.
            0 => return host,
            1 => Behaviour::Normal,
            2 => Behaviour::Hang,
            3 => Behaviour::Parked,
            4 => Answer::text("Requested Wiki Does Not Exist").with_status(400).into(),
            5 => Answer::html("<h1>Bad Gateway</h1>").with_status(502).into(),
            _ => Answer::html("<h1>Not Found</h1>").with_status(404).into(),
        };
        self.world.lock().empty_names.insert(name.into());
        if matches!(behaviour, Behaviour::Normal) {
            return Host::parse(&format!("{name}:{closed_port}")).unwrap_or(host);
        }
        self.set_site(&host, behaviour);
        host
    }
}

/// Returns each farm's number of wikis: the big farm first, then others that shrink as 1/n down to
/// lone wikis.
fn farm_sizes(shape: Shape) -> Vec<usize> {
    let others = shape.domains - 1;
    let spare = shape.wikis - shape.big_farm - others;
    let weight = |rank: usize| if rank < others / 2 { 1.0 / (rank + 2) as f64 } else { 0.0 };
    let total: f64 = (0..others).map(weight).sum();
    let mut sizes: Vec<usize> =
        (0..others).map(|rank| 1 + (spare as f64 * weight(rank) / total) as usize).collect();
    sizes[0] += shape.wikis - shape.big_farm - sizes.iter().sum::<usize>();
    sizes.insert(0, shape.big_farm);
    sizes
}

/// Returns each wiki's number of pages. Every wiki has a page, and a few have most. The biggest is
/// an inactive wiki outside the big farm.
fn page_counts(shape: Shape, wikis: usize, author: &mut Author) -> Vec<usize> {
    let mut counts = vec![1; wikis];
    let biggest = shape.big_farm + 1;
    for _ in wikis + shape.big_wiki - 1..shape.pages {
        let index = (author.rng.random::<f64>().powi(3) * wikis as f64) as usize * 7919 % wikis;
        counts[if index == biggest { 0 } else { index }] += 1;
    }
    counts[biggest] = shape.big_wiki;
    counts
}
