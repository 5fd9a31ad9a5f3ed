//! Who may ask what. Every request passes here first.

use std::net::IpAddr;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use headers::{Cookie, HeaderMapExt, Host};

use super::refusal::Refusal;

pub struct Guard {
    /// This machine's addresses that were printed.
    pub addresses: Vec<IpAddr>,
    pub port: u16,
    /// What reaching the folder takes, when the local network is served.
    pub token: Option<String>,
    /// Other origins that may read the folder.
    pub readers: Vec<String>,
}

pub fn new_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot make a token: {error}"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let cookie = guard.token_in_query(&request).and_then(|token| {
        HeaderValue::try_from(format!("{}={token}; Path=/; HttpOnly; SameSite=Strict", guard.cookie_name())).ok()
    });
    let reader = request.headers().get(header::ORIGIN).filter(|origin| guard.may_read(origin)).cloned();
    let mut response = match guard.check(&request) {
        Ok(()) => next.run(request).await,
        Err(cause) => Refusal::new(StatusCode::FORBIDDEN, cause).into_response(),
    };

    let headers = response.headers_mut();
    for (name, value) in [
        // A saved level must never come back stale, so every use is revalidated.
        ("cache-control", "no-cache"),
        ("access-control-expose-headers", "etag"),
        ("vary", "origin"),
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
        ("x-frame-options", "SAMEORIGIN"),
        ("referrer-policy", "same-origin"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers.extend(cookie.map(|cookie| (header::SET_COOKIE, cookie)));
    headers.extend(reader.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    response
}

impl Guard {
    fn check(&self, request: &Request) -> Result<(), &'static str> {
        let headers = request.headers();
        // Another name that resolves here is how a hostile page would get past the same-origin rule.
        let host = headers.typed_get::<Host>().filter(|host| self.is_ours(host.hostname()));
        let host = host.ok_or("this server answers only to localhost and the addresses that it printed")?;

        let foreign = headers.get(header::ORIGIN).is_some_and(|origin| *origin != format!("http://{host}"));
        if foreign && !request.method().is_safe() {
            return Err("a page of another origin may not write here");
        }
        if let Some(token) = &self.token
            && request.uri().path().starts_with("/files")
        {
            let in_cookie = headers
                .typed_get::<Cookie>()
                .is_some_and(|cookies| cookies.get(&self.cookie_name()).is_some_and(|given| same_secret(given, token)));
            if !in_cookie && self.token_in_query(request).is_none() {
                return Err("the folder needs the token: open the address that ttang printed");
            }
        }
        Ok(())
    }

    fn is_ours(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|address| self.addresses.contains(&address))
    }

    fn may_read(&self, origin: &HeaderValue) -> bool {
        self.readers.iter().any(|reader| origin == reader.trim_end_matches('/'))
    }

    fn token_in_query(&self, request: &Request) -> Option<&str> {
        let given = request.uri().query()?.split('&').find_map(|pair| pair.strip_prefix("token="))?;
        self.token.as_deref().filter(|token| same_secret(given, token))
    }

    /// Browsers share cookies among a host's ports, and each server has its own token.
    fn cookie_name(&self) -> String {
        format!("ttang-{}", self.port)
    }
}

fn same_secret(given: &str, token: &str) -> bool {
    constant_time_eq::constant_time_eq(given.as_bytes(), token.as_bytes())
}
