//! The service that answers with the files that a site means to publish.

use std::convert::Infallible;
use std::io;
use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use http::header::{
    ACCEPT_RANGES, ALLOW, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_TYPE, LOCATION, RETRY_AFTER,
};
use http::{HeaderName, HeaderValue, Method, Request, Response, StatusCode, Uri};
use tower_service::Service;

use super::conditions::{Selection, Validators};
use super::file::{FileBody, Opened};
use super::log::Withheld;
use super::resolve::{Root, Target};

type Answer = Response<FileBody>;

/// A service that sends a folder's files.
///
/// It sends the kinds of file that sites publish, unless they hold server-side code or a key. All
/// else gets a 404, as do dot files but `.well-known`, and whatever is outside the folder.
///
/// It reads files on the thread that polls it, so it is for a local disk.
#[derive(Clone, Debug)]
pub struct Folder {
    root: Arc<Root>,
}

impl Folder {
    /// Serves the folder at `path`.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref().canonicalize()?;
        path.read_dir()?;
        Ok(Self { root: Arc::new(Root { path, allow_source: false, searches: Arc::default() }) })
    }

    /// Sends every kind of file, even source, dumps, keys and backups.
    pub fn allow_source(mut self) -> Self {
        Arc::make_mut(&mut self.root).allow_source = true;
        self
    }

    async fn answer(self, request: Request<()>) -> Answer {
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return plain_with(StatusCode::METHOD_NOT_ALLOWED, ALLOW, "GET, HEAD");
        }
        match self.root.resolve(request.uri().path()).await {
            Some(Target::File { file, media_type }) => send(file, media_type, &request),
            Some(Target::Withheld) => {
                let mut response = plain(StatusCode::NOT_FOUND);
                response.extensions_mut().insert(Withheld);
                response
            }
            Some(Target::Unavailable) => {
                plain_with(StatusCode::SERVICE_UNAVAILABLE, RETRY_AFTER, "1")
            }
            Some(Target::Folder) => {
                plain_with(StatusCode::TEMPORARY_REDIRECT, LOCATION, &with_slash(request.uri()))
            }
            None => plain(StatusCode::NOT_FOUND),
        }
    }
}

impl<B> Service<Request<B>> for Folder {
    type Response = Answer;
    type Error = Infallible;
    type Future = Pin<Box<dyn Future<Output = Result<Answer, Infallible>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let is_head = request.method() == Method::HEAD;
        let answer = self.clone().answer(request.map(drop));
        Box::pin(async move {
            Ok(answer.await.map(|body| if is_head { FileBody::default() } else { body }))
        })
    }
}

fn send(file: Opened, media_type: &'static str, request: &Request<()>) -> Answer {
    let (validators, length) = (Validators::of(file.version), file.version.length);
    let mut response = Answer::default();
    let range = match validators.select(request) {
        Selection::Whole => 0..length,
        Selection::Part(range) => {
            let span = format!("bytes {}-{}/{length}", range.start, range.end - 1);
            response = plain_with(StatusCode::PARTIAL_CONTENT, CONTENT_RANGE, &span);
            range
        }
        Selection::NotModified => {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
            validators.write(response.headers_mut());
            return response;
        }
        Selection::PreconditionFailed => return plain(StatusCode::PRECONDITION_FAILED),
        Selection::Unsatisfiable => {
            let span = format!("bytes */{length}");
            return plain_with(StatusCode::RANGE_NOT_SATISFIABLE, CONTENT_RANGE, &span);
        }
    };
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    headers.insert(CONTENT_LENGTH, (range.end - range.start).into());
    headers.insert(ACCEPT_RANGES, HeaderValue::from_static("bytes"));
    validators.write(headers);
    response.map(|_| file.into_body(range))
}

/// A relative reference, so that a path which starts with `//` cannot name another host.
fn with_slash(uri: &Uri) -> String {
    let name = uri.path().rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("./{name}/{query}")
}

/// A status, with its name for a body.
pub(super) fn plain(status: StatusCode) -> Answer {
    let text = format!("{status}\n");
    let mut response = Answer::default();
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
    headers.insert(CONTENT_LENGTH, text.len().into());
    response.map(|_| FileBody::text(text))
}

fn plain_with(status: StatusCode, name: HeaderName, value: &str) -> Answer {
    let Ok(value) = HeaderValue::from_str(value) else { return plain(StatusCode::BAD_REQUEST) };
    let mut response = plain(status);
    response.headers_mut().insert(name, value);
    response
}
