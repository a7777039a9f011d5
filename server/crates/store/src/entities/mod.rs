//! The SeaORM entities, one for each table.

/// Declares an entity from its fields. Joins are written out where they are used.
macro_rules! entity {
    ($(#[$doc:meta])* $table:literal { $($fields:tt)* }) => {
        use sea_orm::entity::prelude::*;

        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
        #[sea_orm(table_name = $table)]
        pub struct Model { $($fields)* }

        #[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
        pub enum Relation {}

        impl ActiveModelBehavior for ActiveModel {}
    };
}

mod content;
mod crawl;
pub mod item;
mod lists;
mod operation;
pub mod page;
pub mod site;

pub use content::*;
pub use crawl::*;
pub use lists::*;
pub use operation::*;

pub type Alert = alert::Model;
pub type Asset = asset::Model;
pub type PeerGroup = peer_group::Model;
pub type FarmSample = farm_sample::Model;
pub type Figures = figures::Model;
pub type Incident = incident::Model;
pub type Item = item::Model;
pub type Job = job::Model;
pub type Lease = lease::Model;
pub type Page = page::Model;
pub type HubNotification = notification::Model;
pub type Population = population::Model;
pub type Reader = reader::Model;
pub type Roster = roster::Model;
pub type RosterVersion = roster_version::Model;
pub type Sample = sample::Model;
pub type StateChange = state_change::Model;
pub type Trouble = trouble::Model;
pub type Version = version::Model;
