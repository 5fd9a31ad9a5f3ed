//! The folder over HTTP, with the preconditions of RFC 9110.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use headers::{ContentLength, ETag, HeaderMapExt, IfMatch, IfNoneMatch};

use super::folder::{self, Contents, Folder, Saved};
use super::refusal::Refusal;
use super::upload::{Kind, MAX_BYTES};
use super::{site, watch};

type Answer = Result<Response, Refusal>;

pub fn routes(folder: Folder) -> Router {
    Router::new().route("/files/", get(list)).route("/files/{*path}", get(read).put(save)).with_state(Arc::new(folder))
}

async fn list(State(folder): State<Arc<Folder>>) -> Response {
    let listing = serde_json::json!({ "files": tokio::task::block_in_place(|| folder.list()) });
    ([(header::CONTENT_TYPE, "application/json")], listing.to_string()).into_response()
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
    let contents = tokio::task::block_in_place(|| folder.read(&path));
    let Contents { bytes, tag } = contents.map_err(|refusal| refusal.about(&path))?;
    Ok(match failed_condition(&headers, Some(&tag)) {
        Some(Condition::Match) => stale(true).about(&path).into_response(),
        Some(Condition::NoneMatch) => (StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response(),
        None => {
            ([(header::CONTENT_TYPE, site::content_type(path.as_ref()))], [(header::ETAG, tag)], bytes).into_response()
        }
    })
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
    folder.locate(path)?;
    let kind = Kind::of(path).ok_or_else(|| {
        Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "only NAME.level.json, PNG, JPEG, WebP and GIF can be saved")
    })?;
    let saved = tokio::task::block_in_place(|| {
        kind.check(&bytes).map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")))?;
        folder.save(path, &bytes, |current| may_write(headers, current))
    })?;
    let status = if saved == Saved::Created { StatusCode::CREATED } else { StatusCode::NO_CONTENT };
    Ok((status, [(header::ETAG, folder::tag_of(&bytes))]).into_response())
}

fn may_write(headers: &HeaderMap, current: Option<&str>) -> Result<(), Refusal> {
    match failed_condition(headers, current) {
        Some(Condition::Match) => Err(stale(current.is_some())),
        Some(Condition::NoneMatch) => Err(Refusal::new(StatusCode::PRECONDITION_FAILED, "the file exists already")),
        None if current.is_some() && !headers.contains_key(header::IF_MATCH) => Err(Refusal::new(
            StatusCode::PRECONDITION_REQUIRED,
            "the file exists; send If-Match with its ETag to replace it",
        )),
        None => Ok(()),
    }
}

enum Condition {
    Match,
    NoneMatch,
}

/// The first of the request's conditions that the file's current tag does not meet.
fn failed_condition(headers: &HeaderMap, current: Option<&str>) -> Option<Condition> {
    let tag = current.and_then(|tag| tag.parse::<ETag>().ok());
    let matches =
        headers.typed_get::<IfMatch>().zip(tag.as_ref()).is_some_and(|(wanted, tag)| wanted.precondition_passes(tag));
    if headers.contains_key(header::IF_MATCH) && !matches {
        return Some(Condition::Match);
    }
    let (unwanted, tag) = headers.typed_get::<IfNoneMatch>().zip(tag)?;
    (!unwanted.precondition_passes(&tag)).then_some(Condition::NoneMatch)
}

fn stale(exists: bool) -> Refusal {
    let cause = if exists { "the file has changed since it was read" } else { "the file is gone" };
    Refusal::new(StatusCode::PRECONDITION_FAILED, cause)
}
