//! Timeouts for a PostgreSQL server that has stopped answering. Without them, a connection whose
//! other end vanished would wait for ever, and so would every writer behind it.

use std::time::Duration;

use sea_orm::{ConnectionTrait, DbBackend, DbErr, ExecResult, QueryResult, RuntimeErr, Statement};

const STATEMENT_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Debug)]
pub(crate) struct Timed<C> {
    pub inner: C,
    /// How long one statement may take.
    pub limit: Option<Duration>,
}

impl<C: ConnectionTrait> Timed<C> {
    pub fn new(inner: C) -> Self {
        let is_remote = inner.get_database_backend() != DbBackend::Sqlite;
        Self { inner, limit: is_remote.then_some(STATEMENT_TIMEOUT) }
    }
}

pub(crate) async fn within<T>(
    limit: Option<Duration>,
    work: impl Future<Output = Result<T, DbErr>>,
) -> Result<T, DbErr> {
    let Some(limit) = limit else { return work.await };
    let timed_out = |_| DbErr::Conn(RuntimeErr::Internal("the statement timed out".into()));
    tokio::time::timeout(limit, work).await.map_err(timed_out)?
}

#[async_trait::async_trait]
impl<C: ConnectionTrait + Send> ConnectionTrait for Timed<C> {
    fn get_database_backend(&self) -> DbBackend {
        self.inner.get_database_backend()
    }

    async fn execute_raw(&self, statement: Statement) -> Result<ExecResult, DbErr> {
        within(self.limit, self.inner.execute_raw(statement)).await
    }

    async fn execute_unprepared(&self, sql: &str) -> Result<ExecResult, DbErr> {
        within(self.limit, self.inner.execute_unprepared(sql)).await
    }

    async fn query_one_raw(&self, statement: Statement) -> Result<Option<QueryResult>, DbErr> {
        within(self.limit, self.inner.query_one_raw(statement)).await
    }

    async fn query_all_raw(&self, statement: Statement) -> Result<Vec<QueryResult>, DbErr> {
        within(self.limit, self.inner.query_all_raw(statement)).await
    }
}
