//! A database for one test, on the PostgreSQL server whose URL is in `TRIBUTARY_TEST_POSTGRES`.

use sea_orm::{ConnectionTrait, Database};
use url::Url;

/// A test's PostgreSQL database, which is deleted when this value is dropped.
pub struct Postgres {
    pub name: String,
    pub url: String,
    server: String,
}

impl Postgres {
    /// Creates a database, or returns `None` if the tests were given no server.
    pub async fn create() -> Option<Self> {
        let server = std::env::var("TRIBUTARY_TEST_POSTGRES").ok()?;
        let mut url = Url::parse(&server).expect("TRIBUTARY_TEST_POSTGRES is a URL");
        let name = format!("test_{:016x}", rand::random::<u64>());
        url.set_path(&name);
        execute(&server, &format!("CREATE DATABASE {name}")).await;
        Some(Self { name, url: url.into(), server })
    }

    /// Runs SQL on the server, from outside the test's database.
    pub async fn administer(&self, sql: &str) {
        execute(&self.server, sql).await;
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let statement = format!("DROP DATABASE {} WITH (FORCE)", self.name);
        // This needs a new thread, because the test's own runtime cannot be blocked on from within.
        std::thread::scope(|scope| {
            let dropping = scope.spawn(|| {
                let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
                runtime.expect("a runtime starts").block_on(self.administer(&statement));
            });
            let _already_reported = dropping.join();
        });
    }
}

/// Runs SQL on a connection of its own, to SQLite or PostgreSQL.
pub async fn execute(url: &str, sql: &str) {
    let connection = Database::connect(url).await.expect("the database answers");
    connection.execute_unprepared(sql).await.expect("the SQL runs");
    connection.close().await.expect("the connection closes");
}
