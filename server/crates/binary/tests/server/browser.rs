//! A browser without JavaScript: it sends forms, and keeps cookies.

use std::collections::BTreeMap;

use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;

use crate::service::{Service, TOKEN, words};

pub struct Browser<'a> {
    service: &'a Service,
    cookies: BTreeMap<String, String>,
    pub is_operator: bool,
    /// The last number of its address, where the service trusts a proxy.
    pub client: u8,
}

impl<'a> Browser<'a> {
    pub fn new(service: &'a Service) -> Self {
        Self { service, cookies: BTreeMap::new(), is_operator: false, client: 1 }
    }

    pub fn of_operator(service: &'a Service) -> Self {
        Self { is_operator: true, ..Self::new(service) }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let cookies =
            Vec::from_iter(self.cookies.iter().map(|(name, value)| format!("{name}={value}")));
        let request = self.service.request(method, path).header("cookie", cookies.join("; "));
        let request = request.header("x-forwarded-for", format!("198.51.100.{}", self.client));
        if self.is_operator { request.bearer_auth(TOKEN) } else { request }
    }

    async fn send(&mut self, request: RequestBuilder) -> Response {
        let response = request.send().await.unwrap();
        for cookie in response.headers().get_all("set-cookie") {
            let (name, value) =
                cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.insert(name.into(), value.into());
        }
        response
    }

    pub async fn get(&mut self, path: &str) -> Response {
        self.send(self.request(Method::GET, path)).await
    }

    pub async fn text(&mut self, path: &str) -> String {
        self.get(path).await.text().await.unwrap()
    }

    pub async fn post(&mut self, path: &str, fields: &[(&str, &str)]) -> Response {
        self.send(self.request(Method::POST, path).form(fields)).await
    }

    /// What the page that a form leads to says.
    pub async fn press(&mut self, path: &str, fields: &[(&str, &str)]) -> String {
        let answer = self.post(path, fields).await;
        self.follow(answer).await
    }

    pub async fn follow(&mut self, answer: Response) -> String {
        words(&match answer.headers().get("location") {
            Some(next) => self.text(next.to_str().unwrap()).await,
            None => answer.text().await.unwrap(),
        })
    }

    /// As the editor's form is sent.
    pub fn multipart(&self, path: &str, fields: &[(&str, &str)]) -> RequestBuilder {
        let part = |(name, value): &(&str, &str)| {
            let file = if *name == "file" { "; filename=\"list\"" } else { "" };
            format!(
                "--edge\r\ncontent-disposition: form-data; name=\"{name}\"{file}\r\n\r\n{value}\r\n"
            )
        };
        let body = format!("{}--edge--\r\n", String::from_iter(fields.iter().map(part)));
        self.request(Method::POST, path)
            .header("content-type", "multipart/form-data; boundary=edge")
            .body(body)
    }

    pub async fn submit(&mut self, path: &str, fields: &[(&str, &str)]) -> Response {
        self.send(self.multipart(path, fields)).await
    }

    /// Returns the roster's path.
    pub async fn create(&mut self, title: &str, text: &str) -> String {
        saved_at(self.submit("/rosters/new", &[("title", title), ("text", text)]).await).await
    }

    /// What the editor is told of these fields.
    pub async fn reading(&mut self, fields: &[(&str, &str)]) -> Value {
        let answer = self.submit("/rosters/new/reading", fields).await;
        let (status, reading): (_, Value) = (answer.status(), answer.json().await.unwrap());
        assert_eq!(status, 200, "{reading}");
        reading
    }

    pub async fn edit_link(&mut self, path: &str) -> String {
        let page = self.text(&format!("{path}/members")).await;
        page.split('"').find(|value| value.contains("#key=")).unwrap().into()
    }
}

/// The path of the roster that a save leads to.
pub async fn saved_at(response: Response) -> String {
    let Some(next) = response.headers().get("location") else {
        panic!("{}", words(&response.text().await.unwrap()))
    };
    next.to_str().unwrap().strip_suffix("/members").unwrap().into()
}
