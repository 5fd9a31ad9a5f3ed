//! The preconditions of RFC 9110, section 13. Nothing served has a date, so only those on tags apply.

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use headers::{ETag, HeaderMapExt, IfMatch, IfNoneMatch};

use super::refusal::Refusal;

enum Condition {
    Match,
    NoneMatch,
}

/// A strong ETag. It follows the bytes, since two saves can share a size and a timestamp.
pub fn tag_of(bytes: &[u8]) -> String {
    format!("\"{:032x}\"", xxhash_rust::xxh3::xxh3_128(bytes))
}

/// The answer to a GET or HEAD of a file with this name and these bytes.
pub fn answer(headers: &HeaderMap, name: &str, bytes: Bytes) -> Result<Response, Refusal> {
    let (tag, kind) = (tag_of(&bytes), mime_guess::from_path(name).first_raw().unwrap_or("application/octet-stream"));
    match failed(headers, Some(&tag)) {
        Some(Condition::Match) => Err(stale(true).about(name)),
        Some(Condition::NoneMatch) => Ok((StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response()),
        None => Ok(([(header::CONTENT_TYPE, kind)], [(header::ETAG, tag)], bytes).into_response()),
    }
}

/// Whether a PUT may go ahead, given the tag of the file that is there.
pub fn may_write(headers: &HeaderMap, current: Option<&str>) -> Result<(), Refusal> {
    match failed(headers, current) {
        Some(Condition::Match) => Err(stale(current.is_some())),
        Some(Condition::NoneMatch) => Err(Refusal::new(StatusCode::PRECONDITION_FAILED, "the file exists already")),
        None if current.is_some() && !headers.contains_key(header::IF_MATCH) => Err(Refusal::new(
            StatusCode::PRECONDITION_REQUIRED,
            "the file exists; send If-Match with its ETag to replace it",
        )),
        None => Ok(()),
    }
}

/// The first of the request's conditions that the current tag does not meet.
fn failed(headers: &HeaderMap, current: Option<&str>) -> Option<Condition> {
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
