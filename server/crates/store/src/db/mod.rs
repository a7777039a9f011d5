//! Connections, transactions, errors and the pieces of SQL that queries share.

mod connect;
mod error;
pub(crate) mod hints;
mod integrity;
mod location;
mod partial;
mod pools;
pub(crate) mod sql;
mod timeout;
pub(crate) mod tx;
pub(crate) mod words;

pub use connect::Store;
pub use error::{Error, Result};
pub use location::Location;
pub use partial::Partial;
pub(crate) use pools::Access;
pub use tx::Tx;

/// What a typed query needs in scope.
pub(crate) mod typed {
    pub(crate) use sea_orm::{
        ColumnTrait, Condition, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder, QuerySelect,
        sea_query::{Expr, Func},
    };

    pub(crate) use super::tx::Change;
}
