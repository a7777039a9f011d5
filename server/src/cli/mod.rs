//! The command line.

mod add;
mod backup;
mod crawl;
mod database;
mod demo;
mod export;
mod greeting;
mod healthcheck;
mod import;
mod logging;
mod password;
pub mod process;
mod report;
pub mod serve;
mod signals;
mod upkeep;

use std::path::PathBuf;

use self::{database::on_database, report::say, signals::unless_interrupted};
use anyhow::Result;
use app::pages::assets::Assets;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;
use protocol::SiteKind;

use crate::settings::{
    LogFormat, Settings,
    flags::{self, Flags},
};

/// A live river of news over every federated wiki.
#[derive(Parser)]
#[command(name = "tributary", version, after_help = "To look around first: tributary demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    everywhere: Everywhere,
}

#[derive(clap::Args)]
struct Everywhere {
    /// A settings file, such as `tributary config` prints
    #[arg(long, global = true, env = "TRIBUTARY_CONFIG", value_name = "FILE", display_order = 90)]
    config: Option<PathBuf>,
    /// How logs are written. TRIBUTARY_LOG=debug shows more of them [default: text]
    #[arg(long, global = true, env = "TRIBUTARY_LOG_FORMAT", display_order = 91)]
    log_format: Option<LogFormat>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the web app and the crawler
    Serve(flags::Server),
    /// Serve a simulated federation from a temporary database, with no network
    Demo {
        /// Serve these wikis instead, kept as a farm keeps them: HOST/pages/SLUG
        #[arg(long, env = "TRIBUTARY_SITES", value_name = "DIR")]
        sites: Option<PathBuf>,
        #[command(flatten)]
        web: flags::Web,
        #[command(flatten)]
        loopback: flags::Loopback,
    },
    /// Add sites, by name or by URL
    Add {
        #[arg(required = true, value_name = "HOST")]
        hosts: Vec<String>,
        /// They are fediverse instances, not wikis
        #[arg(long)]
        instance: bool,
        #[command(flatten)]
        database: flags::Database,
    },
    /// Import a list of hosts, a roster, CSV, OPML, or the data folder of Federated Wiki Feeds
    Import {
        path: PathBuf,
        /// They are fediverse instances, not wikis
        #[arg(long)]
        instance: bool,
        /// The heading or number of the column that holds the sites
        #[arg(long, value_name = "COLUMN")]
        wiki_column: Option<String>,
        /// Report what would be done, and change nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        database: flags::Database,
    },
    /// Write a wiki's pages and pictures to a new folder, as a farm keeps them
    Export {
        host: String,
        folder: PathBuf,
        /// Add the pages and pictures that have left the wiki
        #[arg(long)]
        withheld: bool,
        #[command(flatten)]
        database: flags::Database,
    },
    /// Check every site now, read every page still unread, and exit
    Crawl {
        /// Required. To go on crawling, use `serve --role crawler`
        #[arg(long, required = true)]
        once: bool,
        #[command(flatten)]
        crawler: flags::Crawler,
    },
    /// Write a consistent copy of the database to a new file, also while a server runs
    Backup {
        file: PathBuf,
        #[command(flatten)]
        database: flags::Database,
    },
    /// Fill the database, SQLite or PostgreSQL, from a backup
    Restore {
        file: PathBuf,
        /// Replace the data that the database holds
        #[arg(long)]
        overwrite: bool,
        #[command(flatten)]
        database: flags::Database,
    },
    /// Give the database's unused space back to the disk
    Compact(flags::Database),
    /// Derive search, links, copies and edit sessions anew from the stored pages, asking no wiki
    Rebuild(flags::Database),
    /// Set the operator's password, from a prompt or a line of standard input
    Password(flags::Database),
    /// Ask the running server whether it is healthy, and fail if it is not
    Healthcheck(flags::Web),
    /// Print the settings in force as commented TOML
    Config(flags::Server),
    /// Print a completion script for a shell
    Completions { shell: Shell },
}

impl Everywhere {
    fn start(self, flags: impl Flags) -> Result<Settings> {
        let settings = Settings::resolve(self.config, (flags, self.log_format))?;
        logging::start(settings.log_format)?;
        Ok(settings)
    }
}

// The runtime starts here, so that the futures are compiled in this library and not again in the binary.
pub fn run(assets: &'static Assets) -> Result<()> {
    // Blocking threads are capped, since each has a stack and keeps the memory of its largest
    // parse.
    let threads = 2 + 2 * std::thread::available_parallelism().map_or(1, usize::from);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(threads)
        .enable_all()
        .build()?;
    runtime.block_on(run_command(assets))
}

async fn run_command(assets: &'static Assets) -> Result<()> {
    let given = Cli::command().get_matches();
    let Cli { command, everywhere } =
        Cli::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let with_origins = |mut settings: Settings| {
        given.subcommand().inspect(|(_, flags)| settings.origins.note_flags(flags));
        settings
    };
    // Each live stream and each check is an open file, and systems start a process with 1,024 or fewer.
    let _the_limit_stays = rlimit::increase_nofile_limit(u64::MAX);
    let kind = |instance| if instance { SiteKind::Instance } else { SiteKind::Wiki };
    match command {
        Command::Serve(flags) => serve::serve(with_origins(everywhere.start(flags)?), assets).await,
        Command::Demo { sites, web, loopback } => {
            serve::demo(with_origins(everywhere.start((web, loopback))?), sites, assets).await
        }
        Command::Add { hosts, instance, database } => {
            let add = async |settings| add::add(&settings, &hosts, kind(instance)).await;
            on_database(everywhere.start(database)?, add).await
        }
        Command::Import { path, instance, wiki_column, dry_run, database } => {
            let import = async |settings| {
                import::import(&settings, &path, kind(instance), wiki_column.as_deref(), dry_run)
                    .await
            };
            on_database(everywhere.start(database)?, import).await
        }
        Command::Export { host, folder, withheld, database } => {
            let settings = everywhere.start(database)?;
            unless_interrupted(export::export(&settings, &host, &folder, withheld)).await
        }
        Command::Crawl { crawler, once: _ } => {
            on_database(everywhere.start(crawler)?, crawl::crawl_once).await
        }
        Command::Backup { file, database } => {
            unless_interrupted(backup::backup(&everywhere.start(database)?, &file)).await
        }
        Command::Restore { file, overwrite, database } => {
            unless_interrupted(backup::restore(&everywhere.start(database)?, &file, overwrite))
                .await
        }
        Command::Compact(database) => upkeep::compact(&everywhere.start(database)?).await,
        Command::Rebuild(database) => upkeep::rebuild(&everywhere.start(database)?).await,
        Command::Password(database) => {
            let password = async |settings| password::password(&settings).await;
            on_database(everywhere.start(database)?, password).await
        }
        Command::Healthcheck(web) => healthcheck::healthcheck(&everywhere.start(web)?).await,
        Command::Config(flags) => say(everywhere.start(flags)?.to_toml()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tributary", &mut script);
            say(String::from_utf8_lossy(&script))
        }
    }
}
