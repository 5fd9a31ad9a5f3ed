//! The app that the build embedded.

use std::path::Path;

use axum::http::{HeaderValue, Uri, header};
use axum::response::IntoResponse;
use include_dir::{Dir, include_dir};

use super::refusal::Refusal;

static SITE: Dir = include_dir!("$TTANG_EMBEDDED_SITE");

pub async fn page(uri: Uri) -> Result<impl IntoResponse, Refusal> {
    let path = Path::new(uri.path().trim_matches('/'));
    let file = SITE.get_file(path).or_else(|| SITE.get_file(path.join("index.html"))).ok_or_else(Refusal::not_found)?;
    Ok(([(header::CONTENT_TYPE, content_type(file.path()))], file.contents()))
}

pub fn content_type(path: &Path) -> HeaderValue {
    HeaderValue::from_static(mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream"))
}
