//! Fetching a URL, as leniently as curl and browsers read old servers.

use std::io::Read;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use bukva_warc::coding;
use percent_encoding::{CONTROLS, percent_encode};
use reqwest::Url;
use reqwest::blocking::{Client, ClientBuilder, Response};
use reqwest::header::{
    ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, LOCATION, TRANSFER_ENCODING,
};

/// As many as curl follows.
const MAX_REDIRECTS: usize = 50;
/// hyper allows 100, which a page that sets many cookies can pass.
const MAX_HEADER_FIELDS: usize = 1000;

// How to fetch a URL. A doc comment here would replace the summary of each command that has this.
#[derive(clap::Args, Clone)]
pub struct Fetch {
    /// Give up on a URL after this long; 0 waits for ever
    #[arg(long, visible_alias = "max-time", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f32(text.parse::<f32>()?.clamp(f32::MIN, 1e9))?)
}

/// A successful response.
pub struct Download {
    /// The address after any redirects.
    pub url: Url,
    pub content_types: Vec<Vec<u8>>,
    /// With its content codings undone.
    pub body: Box<dyn Read>,
}

impl Fetch {
    pub fn get(&self, url: &str) -> Result<Download> {
        let response = self.follow_redirects(Url::parse(url)?)?;
        let response = response.error_for_status().map_err(reqwest::Error::without_url)?;
        let values = |name| {
            response.headers().get_all(name).into_iter().map(|value| value.as_bytes().to_vec())
        };
        let content_types = values(CONTENT_TYPE).collect();
        let codings: Vec<_> = values(CONTENT_ENCODING).chain(values(TRANSFER_ENCODING)).collect();
        let url = response.url().clone();
        Ok(Download { url, content_types, body: coding::decode(&codings.join(&b','), response)? })
    }

    /// reqwest would stop at a Location that is not UTF-8, and give the redirect as the page.
    fn follow_redirects(&self, mut url: Url) -> Result<Response> {
        let start = Instant::now();
        for _ in 0..=MAX_REDIRECTS {
            let mut request =
                client(&url)?.get(url.clone()).header(ACCEPT_ENCODING, coding::ACCEPTED);
            if !self.timeout.is_zero() {
                // A client's limit is on each read; a request's is on the whole transfer.
                request = request.timeout(self.timeout.saturating_sub(start.elapsed()));
            }
            let response = request.send().map_err(reqwest::Error::without_url)?;
            let is_redirect = matches!(response.status().as_u16(), 300..=303 | 307 | 308);
            match response.headers().get(LOCATION) {
                Some(location) if is_redirect => url = redirected(&url, location.as_bytes())?,
                _ => return Ok(response),
            }
        }
        bail!("more than {MAX_REDIRECTS} redirects")
    }
}

/// An address as text. Bytes in a legacy encoding go back to the server as they came.
pub fn escaped(address: &[u8]) -> String {
    percent_encode(address, CONTROLS).to_string()
}

/// Where a redirect leads. A user name and password go along only within their origin.
fn redirected(from: &Url, location: &[u8]) -> Result<Url> {
    let mut to = from.join(&escaped(location)).context("a redirect has a bad address")?;
    if to.origin() == from.origin() && to.username().is_empty() {
        // These fail only for an address that has no host, and so another origin.
        let _ = to.set_username(from.username()).and(to.set_password(from.password()));
    }
    Ok(to)
}

fn client(url: &Url) -> reqwest::Result<Client> {
    // This fails only if an earlier request has done it already.
    #[allow(deprecated, reason = "aws-lc adds post-quantum key exchange, but a far longer build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    match builder().build() {
        // A machine with no certificates can still speak plain HTTP.
        Err(_) if url.scheme() == "http" => builder().tls_certs_only([]).build(),
        client => client,
    }
}

fn builder() -> ClientBuilder {
    Client::builder()
        .user_agent(concat!("bukva/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .timeout(None)
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_max_headers(MAX_HEADER_FIELDS)
}
