//! A PostgreSQL that vanishes without closing its connections.

use std::sync::Arc;

use store::{Location, Store};
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    sync::Notify,
};
use url::Url;

use crate::{database::Database, minute};

/// Returns the URL by way of a relay, whose open connections fall silent at each `cut`.
async fn relayed(url: &str, cut: Arc<Notify>) -> Location {
    let (mut url, listener) =
        (Url::parse(url).unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let server = url.socket_addrs(|| Some(5432)).unwrap();
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let (mut far, cut) = (TcpStream::connect(&*server).await.unwrap(), cut.clone());
            tokio::spawn(async move {
                tokio::select! {
                    biased;
                    () = cut.notified() => drop(far),
                    _ = copy_bidirectional(&mut near, &mut far) => return,
                }
                std::future::pending().await
            });
        }
    });
    Location::Postgres(url.into())
}

#[tokio::test]
#[ignore = "needs PostgreSQL, and is run by `scripts/test postgres`"]
async fn a_write_that_gets_no_answer_is_given_up_and_the_next_one_goes_through() {
    let db = Database::new().await;
    let Location::Postgres(url) = db.location() else {
        panic!("TRIBUTARY_TEST_POSTGRES is not set")
    };
    let cut = Arc::new(Notify::new());
    let store = Store::open(&relayed(url, cut.clone()).await).await.unwrap();

    // More often than the pool has connections.
    for _ in 0..3 {
        // An idle connection that fell silent with the other costs one more try.
        let tx = match store.write().await {
            Err(error) if error.is_temporary() => store.write().await.unwrap(),
            first => first.unwrap(),
        };
        cut.notify_waiters();
        tokio::time::pause();
        let error = tx.release_all("nobody").await.unwrap_err();
        drop(tx);
        tokio::time::sleep(policy::settings::MINUTE).await;
        tokio::time::resume();
        assert!(
            error.is_temporary() && error.to_string() == "the database does not answer",
            "{error}"
        );
    }
    drop(store.write().await);
    store.pause_by_hand(minute(1)).await.unwrap();
    assert_eq!(db.open_incidents().await.unwrap().len(), 1);
}
