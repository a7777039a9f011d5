//! A request that cannot be answered: as JSON for a program, or as a page for a person.

use axum::{
    Extension, Json,
    extract::rejection::BytesRejection,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use service::ErrorKind;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub status: StatusCode,
    pub message: String,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }
}

impl From<service::Error> for Failure {
    fn from(service::Error { kind, message }: service::Error) -> Self {
        let status = match kind {
            ErrorKind::Invalid => StatusCode::BAD_REQUEST,
            ErrorKind::NeedsOperator => StatusCode::UNAUTHORIZED,
            ErrorKind::Withheld => StatusCode::FORBIDDEN,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Conflict => StatusCode::CONFLICT,
            ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorKind::TooMany => StatusCode::TOO_MANY_REQUESTS,
            ErrorKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            ErrorKind::Unreadable => StatusCode::BAD_GATEWAY,
            ErrorKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            ErrorKind::NotTried => StatusCode::GATEWAY_TIMEOUT,
        };
        Self { status, message }
    }
}

impl From<model::query::BadQuery> for Failure {
    fn from(error: model::query::BadQuery) -> Self {
        Self::bad_request(error.to_string())
    }
}

impl From<BytesRejection> for Failure {
    fn from(why: BytesRejection) -> Self {
        let limits = "the limits are 2 MB and five minutes";
        Self::new(why.status(), format!("the body cannot be read ({limits}): {why}"))
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        service::Error::from(error).into()
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        service::Error::from(error).into()
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let advice = match self.status {
            StatusCode::TOO_MANY_REQUESTS => Some([(header::RETRY_AFTER, "30")]),
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            _ => None,
        };
        let json = Json(serde_json::json!({ "error": self.message }));
        (self.status, advice, Extension(self), json).into_response()
    }
}

/// A failure that a person will read. It is shown as a page even if the request did not ask for
/// HTML.
#[derive(Clone)]
pub struct PageError(pub Failure);

impl<E: Into<Failure>> From<E> for PageError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for PageError {
    fn into_response(self) -> Response {
        (Extension(self.clone()), self.0).into_response()
    }
}

/// Gives a failure's message a capital and a full stop. A host at its start keeps its case.
pub fn sentence(message: &str) -> String {
    let mut text = message.to_owned();
    let opens_with_word =
        message.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    if let Some(first) = text.get_mut(..1).filter(|_| opens_with_word) {
        first.make_ascii_uppercase();
    }
    if !text.ends_with(['.', '?', '!']) {
        text.push('.');
    }
    text
}
