//! Decoding the responses that a client receives.

#[cfg(feature = "reqwest")]
pub mod reqwest;
#[cfg(feature = "response")]
pub mod response;

use bukva::Sniffer;
use http::HeaderMap;
use http::header::CONTENT_TYPE;

/// `sniffer`, told of every Content-Type in `headers`.
fn with_headers(sniffer: Sniffer, headers: &HeaderMap) -> Sniffer {
    sniffer.content_types(headers.get_all(CONTENT_TYPE))
}
