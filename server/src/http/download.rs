//! Sends CSV as a file download.

use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};

pub fn csv_download(name: &str, body: Body) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}.csv\"")),
    ];
    (headers, body).into_response()
}
