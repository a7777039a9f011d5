//! Names for the SQL that is there only to steer SQLite's query planner.
//!
//! Tributary never runs `ANALYZE`, so SQLite has no statistics and may choose an index that matches
//! most of a table. No hint changes a query's result, so a test of results will not notice a lost
//! one. Check the plan with `EXPLAIN QUERY PLAN` instead. There are four kinds of hint:
//!
//! 1. **An operation that changes nothing**, `text || ''` or `number + 0`. An index cannot serve an
//!    expression, so the planner must use one on another column. This affects PostgreSQL too.
//! 2. **The spelling of a boolean test.** SQLite can look up `column = FALSE` or `column = TRUE` in
//!    an index, but not `NOT column` or a bare `column`. It matters most for `candidate`, and is
//!    also why some queries spell out `gone = FALSE` or `listed = FALSE`.
//! 3. **`CROSS JOIN`**, with the join's condition in `WHERE`. It is an ordinary inner join, but
//!    SQLite keeps its tables in the order written. PostgreSQL still chooses its own order.
//! 4. **`INDEXED BY` and `NOT INDEXED`**, which name the index to use, or forbid them all. Only
//!    SQLite has this syntax.

/// `kind`, for a query that finds its sites by domain, host or alias, or its items by page. There
/// are only a few kinds, so `sites_census` or `items_of_kind` would match far more rows.
pub const KIND_UNINDEXED: &str = "kind || ''";

/// A site's `state`, for a query that finds its sites by a narrower condition. Most sites are up,
/// so `sites_census` would match nearly all of them.
pub const STATE_UNINDEXED: &str = "state || ''";

/// An item's `hidden`, for a query that finds its items by id or page. `items_river` starts with
/// this column, and would match every item that is shown.
pub const HIDDEN_UNINDEXED: &str = "hidden + 0";

/// An item's `position`, for ordering or comparing the items of one page. Sorting those few is
/// cheaper than walking the whole river in order until they turn up.
pub const POSITION_UNINDEXED: &str = "position + 0";

/// A page's `site_id`, for a search within many wikis. The pages must be found from the search's
/// matches, and not by reading every page of those wikis.
pub const SITE_ID_UNINDEXED: &str = "site_id + 0";

/// A page's `search_position`, for reading pages in batches by id. With `pages_found`, each batch
/// would read and sort every indexed page.
pub const SEARCH_POSITION_UNINDEXED: &str = "search_position + 0";

/// Leaves out candidates without using `sites_census`, for a query that finds its sites by id,
/// domain or lane, or that reads nearly all of them anyway.
pub const NOT_CANDIDATE_UNINDEXED: &str = "NOT candidate";

/// Leaves out candidates by way of `sites_census`, for a query that selects sites by kind or state.
/// That index is on `(candidate, kind, state, active)`, so it needs this test to be used at all.
pub const NOT_CANDIDATE_INDEXED: &str = "candidate = FALSE";

/// Selects candidates by way of `sites_census`, so that the other sites are not read.
pub const CANDIDATE_INDEXED: &str = "candidate = TRUE";

/// Joins tables in the order written. The first table is the one that the query's conditions narrow
/// down, and each later one is looked up by a key from those before it. Left to itself, SQLite may
/// start from a later table and read all of it.
pub const JOIN_IN_ORDER: &str = "CROSS JOIN";

/// `items`, for a query that has a short list of ids from a subquery. SQLite looks up each id,
/// instead of walking the whole river in order and testing each item against the list.
/// It is not valid on PostgreSQL.
pub const ITEMS_BY_ID_ONLY: &str = "items NOT INDEXED";

/// Returns `FROM items … WHERE`, making SQLite use this index. A river's filter can match several
/// indexes, and SQLite cannot tell which is narrowest. PostgreSQL can, from its statistics.
pub fn from_items_using(index: &str, is_sqlite: bool) -> String {
    if is_sqlite {
        format!("FROM items INDEXED BY {index} WHERE")
    } else {
        "FROM items WHERE".into()
    }
}
