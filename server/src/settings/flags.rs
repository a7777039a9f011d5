//! The flags, in the groups that commands accept, each with its variable.

use std::{env, net::SocketAddr, path::PathBuf};

use anyhow::Result;
use clap::{Args, builder::BoolishValueParser};
use ipnet::IpNet;
use store::Location;
use url::Url;

use super::{
    LogFormat, Role, Settings,
    print::help,
    values::{self, Endpoint, Hub},
};

/// The value of one flag. Without this alias, clap would take the type for a repeated flag.
type Endpoints = Vec<Endpoint>;

/// Flags that overrule the file.
pub trait Flags {
    fn apply(self, settings: &mut Settings);
}

impl Settings {
    pub fn resolve(file: Option<PathBuf>, flags: impl Flags) -> Result<Self> {
        let mut settings = file.map(|path| Self::from_file(&path)).transpose()?.unwrap_or_default();
        flags.apply(&mut settings);
        // The token has no flag, since other users can read a process's arguments.
        let usable = |token: String| Some(token.trim().to_owned()).filter(|t| !t.is_empty());
        settings.token =
            env::var("TRIBUTARY_TOKEN").ok().and_then(usable).or(settings.token.and_then(usable));
        settings.check()?;
        Ok(settings)
    }
}

fn overrule<T>(setting: &mut T, flag: Option<T>) {
    if let Some(value) = flag {
        *setting = value;
    }
}

impl<A: Flags, B: Flags> Flags for (A, B) {
    fn apply(self, settings: &mut Settings) {
        self.0.apply(settings);
        self.1.apply(settings);
    }
}

impl Flags for Option<LogFormat> {
    fn apply(self, settings: &mut Settings) {
        overrule(&mut settings.log_format, self);
    }
}

#[derive(Args)]
pub struct Database {
    #[arg(help = help("database"))]
    #[arg(long, env = "TRIBUTARY_DATABASE", hide_env_values = true, value_name = "PATH|URL")]
    database: Option<Location>,
}

impl Flags for Database {
    fn apply(self, settings: &mut Settings) {
        overrule(&mut settings.database, self.database);
    }
}

#[derive(Args)]
pub struct Web {
    #[arg(help = help("listen"))]
    #[arg(long, env = "TRIBUTARY_LISTEN", value_name = "ADDR", value_parser = values::listen)]
    listen: Option<SocketAddr>,
    #[arg(help = help("public_url"))]
    #[arg(long, env = "TRIBUTARY_PUBLIC_URL", value_name = "URL", value_parser = values::public_url)]
    public_url: Option<Url>,
    #[arg(help = help("feeds.river_limit"))]
    #[arg(long, env = "TRIBUTARY_RIVER_LIMIT", value_name = "ITEMS")]
    river_limit: Option<u64>,
    #[arg(help = help("service.trusted_proxies"))]
    #[arg(long, env = "TRIBUTARY_TRUSTED_PROXY", value_name = "CIDR", value_delimiter = ',')]
    #[arg(value_parser = policy::settings::kinds::network)]
    trusted_proxy: Option<Vec<IpNet>>,
}

impl Flags for Web {
    fn apply(self, settings: &mut Settings) {
        overrule(&mut settings.listen, self.listen);
        overrule(&mut settings.public_url, self.public_url.map(Some));
        overrule(&mut settings.feeds.river_limit, self.river_limit);
        overrule(&mut settings.service.trusted_proxies, self.trusted_proxy);
    }
}

#[derive(Args)]
pub struct Loopback {
    #[arg(help = help("loopback_only"))]
    #[arg(long, env = "TRIBUTARY_LOOPBACK_ONLY", value_name = "BOOL", hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new())]
    loopback_only: Option<bool>,
}

impl Flags for Loopback {
    fn apply(self, settings: &mut Settings) {
        overrule(&mut settings.loopback_only, self.loopback_only);
    }
}

#[derive(Args)]
pub struct Crawler {
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    web: Web,
    #[arg(help = help("directory_url"))]
    #[arg(long, env = "TRIBUTARY_DIRECTORY_URL", value_name = "URL|none")]
    #[arg(value_parser = values::endpoints)]
    directory_url: Vec<Endpoints>,
    #[arg(help = help("rsscloud_url"))]
    #[arg(long, env = "TRIBUTARY_RSSCLOUD_URL", value_name = "URL|none")]
    #[arg(value_parser = values::hub)]
    rsscloud_url: Option<Hub>,
    #[command(flatten)]
    loopback: Loopback,
    #[arg(help = help("allow_net"))]
    #[arg(long, env = "TRIBUTARY_ALLOW_NET", value_name = "CIDR", value_delimiter = ',')]
    #[arg(value_parser = policy::settings::kinds::network)]
    allow_net: Option<Vec<IpNet>>,
    #[arg(help = help("nameserver"))]
    #[arg(long, env = "TRIBUTARY_NAMESERVER", value_name = "IP:PORT")]
    #[arg(value_parser = values::nameserver)]
    nameserver: Option<SocketAddr>,
}

impl Flags for Crawler {
    fn apply(self, settings: &mut Settings) {
        (self.database, (self.web, self.loopback)).apply(settings);
        if !self.directory_url.is_empty() {
            settings.directory_url = self.directory_url.concat();
        }
        overrule(&mut settings.rsscloud_url, self.rsscloud_url);
        overrule(&mut settings.allow_net, self.allow_net);
        overrule(&mut settings.nameserver, self.nameserver.map(Some));
    }
}

#[derive(Args)]
pub struct Server {
    #[command(flatten)]
    crawler: Crawler,
    #[arg(help = help("role"))]
    #[arg(long, env = "TRIBUTARY_ROLE")]
    role: Option<Role>,
}

impl Flags for Server {
    fn apply(self, settings: &mut Settings) {
        self.crawler.apply(settings);
        overrule(&mut settings.role, self.role);
    }
}
