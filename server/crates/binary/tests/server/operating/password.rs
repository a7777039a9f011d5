//! Changing the password.

use reqwest::{Method, Response};

use crate::{
    browser::Browser,
    service::{MINUTE, Service},
};

fn session(answer: &Response) -> String {
    let cookies = answer.headers().get_all("set-cookie").into_iter();
    let mut pairs = cookies.map(|cookie| cookie.to_str().unwrap().split(';').next().unwrap());
    pairs.find(|pair| pair.starts_with("tributary_session=")).unwrap().into()
}

#[tokio::test]
async fn a_new_password_may_be_sent_twice_and_then_the_old_session_is_over() {
    let service = Service::start().await;
    let first = [("password", "the first one")];
    let old = session(&Browser::of_operator(&service).post("/password", &first).await);
    let with = |cookie: &str, method, path| service.request(method, path).header("cookie", cookie);
    let change = async |form: [(&str, &str); 2]| {
        with(&old, Method::POST, "/password").form(&form).send().await.unwrap()
    };
    assert_eq!(change([("current", "a guess"), ("password", "the second")]).await.status(), 401);
    let form = [("current", "the first one"), ("password", "the second")];
    change(form).await;
    let new = session(&change(form).await);
    service.after(MINUTE).await;
    for (cookie, status) in [(&new, 200), (&old, 401)] {
        assert_eq!(with(cookie, Method::GET, "/blocks").send().await.unwrap().status(), status);
    }
}
