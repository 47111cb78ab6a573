//! Where bytes come from: standard input, a file or a URL.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bukva::Kind;
use same_file::Handle;

pub use crate::fetch::Fetch;
use crate::fetch::{Download, escaped};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Stdin,
    File(PathBuf),
    Url(String),
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        let bytes = argument.as_encoded_bytes();
        let is_web = [&b"http://"[..], b"https://"].iter().any(|scheme| {
            bytes.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
        });
        match argument.to_str() {
            Some("-") => Self::Stdin,
            Some(url) if is_web => Self::Url(url.to_owned()),
            None if is_web => Self::Url(escaped(bytes)),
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
    pub body: Body,
    /// The values of the response's Content-Type headers.
    pub content_types: Vec<Vec<u8>>,
    /// The address after any redirects.
    pub url: Option<String>,
    /// What the name says the document is.
    pub kind: Kind,
}

/// An input's bytes. Only a file can seek.
pub enum Body {
    File(File),
    Stream(Box<dyn Read>),
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Stream(stream) => stream.read(buffer),
        }
    }
}

impl Seek for Body {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self {
            Self::File(file) => file.seek(position),
            Self::Stream(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }
}

impl Input {
    pub fn open(&self, fetch: &Fetch) -> Result<Page> {
        let kind = match self {
            Self::Stdin => Kind::Html,
            Self::File(path) => Kind::for_path(path),
            Self::Url(url) => {
                let Download { url, content_types, body } = fetch.get(url)?;
                let kind = Kind::for_path(url.path().as_ref());
                return Ok(Page {
                    body: Body::Stream(body),
                    content_types,
                    url: Some(url.into()),
                    kind,
                });
            }
        };
        Ok(Page { body: self.open_body()?, content_types: Vec::new(), url: None, kind })
    }

    /// Opens a file or standard input. If that is where the output goes, it would never end.
    pub fn open_local(&self) -> Result<Box<dyn Read>> {
        Ok(Box::new(self.open_body()?))
    }

    fn open_body(&self) -> Result<Body> {
        let (handle, body) = match self {
            Self::Stdin => (Handle::stdin(), Body::Stream(Box::new(io::stdin().lock()))),
            Self::File(path) => {
                let file = File::open(path)?;
                (file.try_clone().and_then(Handle::from_file), Body::File(file))
            }
            Self::Url(_) => bail!("a URL is not read here: pipe the download in"),
        };
        ensure!(!handle.is_ok_and(|input| is_output(&input)), "the input file is the output file");
        Ok(body)
    }
}

/// A terminal or a socket may well be both.
fn is_output(input: &Handle) -> bool {
    input.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
        && Handle::stdout().is_ok_and(|output| output == *input)
}

/// Gives `visit` the bytes of `source` a chunk at a time.
pub fn for_each_chunk(
    mut source: impl Read,
    mut visit: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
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
