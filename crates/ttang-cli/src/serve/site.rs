//! The app that the build embedded.

use std::path::Path;

use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use include_dir::{Dir, include_dir};

use super::conditions::answer;
use super::refusal::Refusal;

static SITE: Dir = include_dir!("$TTANG_EMBEDDED_SITE");

pub async fn page(uri: Uri, headers: HeaderMap) -> Result<Response, Refusal> {
    let path = Path::new(uri.path().trim_matches('/'));
    let file = SITE.get_file(path).or_else(|| SITE.get_file(path.join("index.html"))).ok_or_else(Refusal::not_found)?;
    answer(&headers, &file.path().to_string_lossy(), file.contents().into())
}
