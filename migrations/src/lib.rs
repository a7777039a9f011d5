//! Tributary's schema, for SQLite and PostgreSQL. A released migration is never edited.

mod m0001_first_schema;
mod m0002_errands;
mod m0003_farms_and_aliases;
mod m0004_faults_as_words;
mod m0005_pages;
mod m0006_reading;
mod m0007_visitors_rosters;
mod m0008_habits_and_pings;
mod m0009_search_keys;
mod m0010_farms_and_happenings;
mod m0011_archive;
mod m0012_hub_and_rolls;
mod m0013_plain_names;
mod m0014_assets;
mod m0015_readers;
mod m0016_classes;
mod m0017_page_links;
mod m0018_flapping;

pub use sea_orm_migration::MigratorTrait;
use sea_orm_migration::prelude::*;

pub struct Migrator;

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        vec![
            Box::new(m0001_first_schema::Migration),
            Box::new(m0002_errands::Migration),
            Box::new(m0003_farms_and_aliases::Migration),
            Box::new(m0004_faults_as_words::Migration),
            Box::new(m0005_pages::Migration),
            Box::new(m0006_reading::Migration),
            Box::new(m0007_visitors_rosters::Migration),
            Box::new(m0008_habits_and_pings::Migration),
            Box::new(m0009_search_keys::Migration),
            Box::new(m0010_farms_and_happenings::Migration),
            Box::new(m0011_archive::Migration),
            Box::new(m0012_hub_and_rolls::Migration),
            Box::new(m0013_plain_names::Migration),
            Box::new(m0014_assets::Migration),
            Box::new(m0015_readers::Migration),
            Box::new(m0016_classes::Migration),
            Box::new(m0017_page_links::Migration),
            Box::new(m0018_flapping::Migration),
        ]
    }
}
