//! How often a search finds the page that is meant, among real pages.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::Path,
};

use anyhow::Result;
use protocol::page::Page;
use sandbox::Sandbox;
use serde_json::Value;

use crate::{
    install::{Install, Server, output},
    report,
};

/// A word is distinctive if at most one page in this many has it.
const RARITY: usize = 20;

struct Sought {
    site: String,
    slug: String,
    title: String,
    /// The page's distinct words, in order of first appearance.
    words: Vec<String>,
}

/// Scores the search on the folder of wikis in `BENCH_WIKIS`, and does nothing without one.
pub async fn measure(binary: &Path) -> Result<()> {
    let Some(folder) = std::env::var_os("BENCH_WIKIS").filter(|folder| !folder.is_empty()) else {
        return Ok(());
    };
    let sandbox = Sandbox::start().await?;
    let mut pages = Vec::new();
    for host in sandbox.load_folder(Path::new(&folder))? {
        let own = Path::new(&folder).join(host.name()).join("pages");
        for file in fs::read_dir(own)?.flatten() {
            let Ok(page) = Page::parse(&fs::read(file.path())?) else { continue };
            let text = page.plain_text().to_lowercase();
            let mut seen = HashSet::new();
            let words = text
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| word.len() > 3 && seen.insert(*word));
            let slug = file.file_name().to_string_lossy().into_owned();
            pages.push(Sought {
                site: host.to_string(),
                title: page.title.unwrap_or_else(|| slug.clone()),
                slug,
                words: words.map(String::from).collect(),
            });
        }
    }
    let mut installs = vec![("SQLite", Install::new(binary)?)];
    if let Ok(url) = std::env::var("BENCH_POSTGRES_FOR_PAGES") {
        installs.push(("PostgreSQL", Install::new(binary)?.on_postgres(url)));
    }
    for (database, install) in installs {
        let mut crawl = install.command(&[], "crawl.background_rate = 0")?;
        output(crawl.args(["crawl", "--once", "--directory-url", &sandbox.directory_url()]))
            .await?;
        let server = install.serve("", &["--role", "web"]).await?;
        report(&format!("real pages found, on {database}"), score(&server, &pages).await?);
    }
    Ok(())
}

async fn score(server: &Server, pages: &[Sought]) -> Result<String> {
    let mut holders: HashMap<&str, usize> = HashMap::new();
    pages
        .iter()
        .flat_map(|page| &page.words)
        .for_each(|word| *holders.entry(word).or_default() += 1);
    let is_rare = |word: &&str| holders[word] * RARITY <= pages.len();
    let (mut by_title, mut by_words, mut with_words) = (0, 0, 0);
    let (mut by_slip, mut with_slip, mut by_five) = (0, 0, 0);
    for (number, page) in pages.iter().enumerate() {
        if let Some(typed) = with_a_slip(&page.title, number) {
            with_slip += 1;
            by_slip += usize::from(finds(server, page, &typed, 5).await?);
        }
        by_title += usize::from(finds(server, page, &page.title, 1).await?);
        let rare: Vec<&str> = page.words.iter().map(String::as_str).filter(is_rare).collect();
        if rare.len() >= 4 {
            let spread = [0, 1, 2, 3].map(|quarter| rare[rare.len() * quarter / 4]);
            with_words += 1;
            by_words += usize::from(finds(server, page, &spread.join(" "), 5).await?);
            let elsewhere = pages.iter().cycle().skip(number + pages.len() / 2).take(pages.len());
            let mut words =
                elsewhere.flat_map(|other| &other.words).filter(|word| !page.words.contains(word));
            let mut five = spread.to_vec();
            five.insert(number % 5, words.nth(number % 20).map_or("wrong", String::as_str));
            by_five += usize::from(finds(server, page, &five.join(" "), 5).await?);
        }
    }
    let share =
        |found: usize, of: usize| format!("{:.1}% of {of}", 100.0 * found as f64 / of as f64);
    Ok(format!(
        "first by title: {}; in the first five by four words: {}, with a wrong fifth: {}, by a title with a slip: {}",
        share(by_title, pages.len()),
        share(by_words, with_words),
        share(by_five, with_words),
        share(by_slip, with_slip)
    ))
}

/// Returns the title with one letter dropped, doubled or wrong, as `number` chooses.
fn with_a_slip(title: &str, number: usize) -> Option<String> {
    let letters = Vec::from_iter(title.char_indices().filter(|(_, it)| it.is_ascii_alphabetic()));
    let (at, letter) = letters[(number * 7919).checked_rem(letters.len())?];
    let other = (letter.to_ascii_lowercase() as usize - usize::from(b'a') + 1 + number % 25) % 26;
    let slips = [String::new(), format!("{letter}{letter}"), char::from(b'a' + other as u8).into()];
    Some([&title[..at], &slips[number % 3], &title[at + 1..]].concat())
}

async fn finds(server: &Server, page: &Sought, typed: &str, among: usize) -> Result<bool> {
    let url = reqwest::Url::parse_with_params("http://localhost/", [("q", typed)])?;
    let path = format!("/api/v1/search?limit={among}&{}", url.query().unwrap_or_default());
    let answer: Value = serde_json::from_slice(&server.get(&path, "identity").await?)?;
    let is_it = |result: &Value| {
        let mut copies = result["copies"].as_array().into_iter().flatten().chain([result]);
        result["slug"] == page.slug && copies.any(|copy| copy["site"] == page.site)
    };
    Ok(answer["pages"].as_array().is_some_and(|results| results.iter().any(is_it)))
}
