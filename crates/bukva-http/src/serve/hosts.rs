//! The host names that a server answers to.
//!
//! Any web page can point a name of its own at 127.0.0.1, and then read what is served there as its
//! own origin. Only the Host header gives this DNS rebinding away.

use std::net::IpAddr;

use http::header::HOST;
use http::uri::Authority;
use http::{Request, StatusCode, Version};

#[derive(Debug)]
pub(super) struct Hosts {
    /// `None` for a public server that answers to any name.
    names: Option<Vec<String>>,
}

impl Hosts {
    pub fn for_listener(address: IpAddr) -> Self {
        Self { names: address.to_canonical().is_loopback().then(Vec::new) }
    }

    pub fn add(&mut self, name: &str) {
        self.names.get_or_insert_default().extend(host_name(name.as_bytes()));
    }

    /// The status to refuse a request with, if any. hyper leaves RFC 9112, 3.2 to its users.
    pub fn refusal<B>(&self, request: &Request<B>) -> Option<StatusCode> {
        let mut fields = request.headers().get_all(HOST).iter();
        let field = fields.next().map(|value| value.as_bytes());
        if fields.next().is_some() || field.is_none() && request.version() >= Version::HTTP_11 {
            return Some(StatusCode::BAD_REQUEST);
        }
        let names = self.names.as_ref()?;
        // Browsers always name a host, so a request that names none is not from a web page.
        let authority = request.uri().host().map(str::as_bytes).or(field)?;
        let is_known = host_name(authority).is_some_and(|name| {
            name.rsplit('.').next() == Some("localhost")
                || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
                || names.contains(&name)
        });
        (!is_known).then_some(StatusCode::MISDIRECTED_REQUEST)
    }
}

/// In lower case, without a port or a final dot.
fn host_name(authority: &[u8]) -> Option<String> {
    Some(Authority::try_from(authority).ok()?.host().trim_end_matches('.').to_ascii_lowercase())
}
