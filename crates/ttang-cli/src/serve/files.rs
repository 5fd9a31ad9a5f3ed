//! The folder over HTTP.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use headers::{ContentLength, HeaderMapExt};

use super::conditions::{answer, may_write, tag_of};
use super::folder::{Folder, Saved};
use super::refusal::Refusal;
use super::upload::{Kind, MAX_BYTES};
use super::watch;

type Answer = Result<Response, Refusal>;

pub fn routes(folder: Folder) -> Router {
    Router::new().route("/files/", get(list)).route("/files/{*path}", get(read).put(save)).with_state(Arc::new(folder))
}

async fn list(State(folder): State<Arc<Folder>>, headers: HeaderMap) -> Answer {
    let listing = serde_json::json!({ "files": tokio::task::block_in_place(|| folder.list()) });
    answer(&headers, "files.json", listing.to_string().into())
}

async fn read(State(folder): State<Arc<Folder>>, Path(mut path): Path<String>, uri: Uri, headers: HeaderMap) -> Answer {
    let real = folder.locate(&path).map_err(|refusal| refusal.about(&path))?;
    if uri.query().is_some_and(|query| query.split('&').any(|pair| pair.split('=').next() == Some("watch"))) {
        return Ok(watch::changes(folder, path).into_response());
    }
    if real.join("index.html").is_file() {
        if !path.ends_with('/') {
            return Ok(Redirect::temporary(&format!("{}/", uri.path())).into_response());
        }
        path += "index.html";
    }
    let bytes = tokio::task::block_in_place(|| folder.read(&path)).map_err(|refusal| refusal.about(&path))?;
    answer(&headers, &path, bytes.into())
}

async fn save(State(folder): State<Arc<Folder>>, Path(path): Path<String>, headers: HeaderMap, body: Body) -> Answer {
    receive(&folder, &path, &headers, body).await.map_err(|refusal| refusal.about(&path))
}

async fn receive(folder: &Folder, path: &str, headers: &HeaderMap, body: Body) -> Answer {
    let too_large = || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a file may have {} MiB", MAX_BYTES >> 20));
    if headers.typed_get().is_some_and(|ContentLength(length)| length > MAX_BYTES as u64) {
        return Err(too_large());
    }
    let bytes = to_bytes(body, MAX_BYTES).await.map_err(|_| too_large())?;
    if headers.contains_key(header::CONTENT_RANGE) {
        return Err(Refusal::new(StatusCode::BAD_REQUEST, "a file is saved whole, not by Content-Range"));
    }
    folder.locate(path)?;
    let kind = Kind::of(path).ok_or_else(|| {
        Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "only NAME.level.json, PNG, JPEG, WebP and GIF can be saved")
    })?;
    let saved = tokio::task::block_in_place(|| {
        kind.check(&bytes).map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")))?;
        folder.save(path, &bytes, |current| may_write(headers, current))
    })?;
    let status = if saved == Saved::Created { StatusCode::CREATED } else { StatusCode::NO_CONTENT };
    Ok((status, [(header::ETAG, tag_of(&bytes))]).into_response())
}
