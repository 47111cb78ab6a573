//! Where bytes come from: standard input, a file or a URL.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use bukva::Kind;
use reqwest::header::CONTENT_TYPE;

/// As many as curl follows.
const MOST_REDIRECTS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Stdin,
    File(PathBuf),
    Url(String),
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        let is_web = |scheme: &str| {
            scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
        };
        match argument.to_str() {
            Some("-") => Self::Stdin,
            Some(url) if url.split_once("://").is_some_and(|it| is_web(it.0)) => {
                Self::Url(url.to_owned())
            }
            _ => Self::File(argument.into()),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => formatter.write_str("-"),
            Self::File(path) => path.display().fmt(formatter),
            Self::Url(url) => match reqwest::Url::parse(url) {
                Ok(mut parsed) if parsed.password().is_some() => {
                    parsed.set_password(None).map_err(|()| fmt::Error)?;
                    parsed.fmt(formatter)
                }
                _ => formatter.write_str(url),
            },
        }
    }
}

/// An open input, and what came with it.
pub struct Page {
    pub body: Box<dyn Read>,
    /// The values of the response's Content-Type headers.
    pub content_types: Vec<Vec<u8>>,
    /// The address after any redirects.
    pub url: Option<String>,
    /// What the name says the document is.
    pub kind: Kind,
}

// How to fetch a URL. A doc comment here would replace the summary of each command that has this.
#[derive(clap::Args, Clone)]
pub struct Fetch {
    /// Give up on a URL after this long; 0 waits for ever
    #[arg(long, visible_alias = "max-time", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f32(text.parse::<f32>()?.clamp(f32::MIN, 1e9))?)
}

impl Input {
    pub fn open(&self, fetch: &Fetch) -> anyhow::Result<Page> {
        let local = |body, kind| Page { body, content_types: Vec::new(), url: None, kind };
        match self {
            Self::Stdin => Ok(local(Box::new(io::stdin().lock()) as Box<dyn Read>, Kind::Html)),
            Self::File(path) => Ok(local(Box::new(File::open(path)?), Kind::for_path(path))),
            Self::Url(url) => fetch.get(url).map_err(|error| error.without_url().into()),
        }
    }
}

impl Fetch {
    fn get(&self, url: &str) -> reqwest::Result<Page> {
        // This fails only if an earlier URL has done it already.
        #[allow(
            deprecated,
            reason = "aws-lc adds post-quantum key exchange, but a far longer build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::blocking::Client::builder()
            .user_agent(concat!("bukva/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::limited(MOST_REDIRECTS))
            .referer(false)
            .timeout(None)
            .build()?;
        // The client's limit is on each read; a request's is on the whole transfer.
        let request = client.get(url);
        let request = if self.timeout.is_zero() { request } else { request.timeout(self.timeout) };
        let response = request.send()?.error_for_status()?;
        Ok(Page {
            content_types: response
                .headers()
                .get_all(CONTENT_TYPE)
                .iter()
                .map(|it| it.as_bytes().to_vec())
                .collect(),
            url: Some(response.url().to_string()),
            kind: Kind::for_path(response.url().path().as_ref()),
            body: Box::new(response),
        })
    }
}

/// Gives `visit` the bytes of `source` a chunk at a time.
pub fn for_each_chunk(
    mut source: impl Read,
    mut visit: impl FnMut(&[u8]) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut chunk = vec![0; 128 << 10];
    loop {
        match source.read(&mut chunk) {
            Ok(0) => return Ok(()),
            Ok(length) => visit(&chunk[..length])?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
}
