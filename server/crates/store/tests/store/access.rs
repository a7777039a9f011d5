//! Sessions, sign-in links and the operator's choices.

use store::Preference;

use crate::{database::Database, minute};

#[tokio::test]
async fn a_sign_in_link_works_once_and_is_no_session() {
    let db = Database::new().await;
    db.add_token("link", false, minute(10)).await.unwrap();
    assert!(!db.has_session("link", minute(0)).await.unwrap());
    assert!(!db.spend_token("link", false, minute(10)).await.unwrap());
    assert!(db.spend_token("link", false, minute(0)).await.unwrap());
    assert!(!db.spend_token("link", false, minute(0)).await.unwrap());
}

#[tokio::test]
async fn a_session_ends_with_its_time_or_with_a_new_password() {
    let db = Database::new().await;
    db.add_token("cookie", true, minute(10)).await.unwrap();
    assert!(db.has_session("cookie", minute(9)).await.unwrap());
    assert!(!db.has_session("cookie", minute(10)).await.unwrap());
    db.set_password_hash("hash", None).await.unwrap();
    assert!(!db.has_session("cookie", minute(9)).await.unwrap());
    let tx = db.write().await.unwrap();
    assert_eq!(tx.preference::<String>(Preference::PasswordHash).await.unwrap().unwrap(), "hash");
}
