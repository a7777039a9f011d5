//! Sends a file as a download.

use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};

/// `file` must hold nothing that a header would have to escape.
pub fn download(file: &str, content_type: &str, body: Body) -> Response {
    let headers = [
        (header::CONTENT_TYPE, content_type.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file}\"")),
    ];
    (headers, body).into_response()
}

pub fn csv_download(name: &str, body: Body) -> Response {
    download(&format!("{name}.csv"), "text/csv; charset=utf-8", body)
}
