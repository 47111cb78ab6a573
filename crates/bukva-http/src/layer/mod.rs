//! The tower layer.

mod body;
pub(crate) mod headers;
mod lookahead;
mod outcome;
mod partial;
mod rewrite;

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

pub use body::CharsetBody;
use bytes::Bytes;
use http::{Method, Request, Response};
use http_body::Body;
pub use outcome::{Action, Outcome};
use rewrite::Rewriter;
use tower_layer::Layer;
use tower_service::Service;

/// Sets the true charset in the Content-Type of text responses, or transcodes them to UTF-8.
///
/// It reads 64 KiB from a body's first non-ASCII byte, and 1 MiB at most. A charset that the
/// application sent is replaced only with UTF-8 or the page's own declaration, UTF-16 and
/// ISO-2022-JP are never guessed, and a response that leaves any doubt is not changed.
///
/// ```
/// use axum::{Router, response::Html, routing::get};
/// use bukva_http::CharsetLayer;
///
/// // axum's `Html` says UTF-8, whatever the bytes are.
/// let page = Html(&b"<meta charset=koi8-r>\xc2\xd5\xcb\xd7\xc1"[..]);
/// let app: Router = Router::new().route("/", get(page)).layer(CharsetLayer::new());
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct CharsetLayer {
    transcodes: bool,
    patience: Duration,
}

impl CharsetLayer {
    /// A layer that changes the header, and never the body.
    pub fn new() -> Self {
        Self { transcodes: false, patience: Duration::from_millis(200) }
    }

    /// Sends text as UTF-8, so that forms and links on its pages use UTF-8 too.
    pub fn transcode(self) -> Self {
        Self { transcodes: true, ..self }
    }

    /// How long to wait for the start of a body of unknown length, before deciding on what has
    /// come. The default is 200 ms. The wait uses tokio's timer.
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Puts the layer on a service, as [`Layer::layer`] does.
    pub fn wrap<S>(self, inner: S) -> Charset<S> {
        Charset { inner, layer: self }
    }
}

impl Default for CharsetLayer {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> Layer<S> for CharsetLayer {
    type Service = Charset<S>;

    fn layer(&self, inner: S) -> Charset<S> {
        self.wrap(inner)
    }
}

/// The service that [`CharsetLayer`] makes.
///
/// Its request bodies must be [`Default`], because a HEAD or a range request for text is followed
/// by a GET. hyper's `Incoming` is so once it is boxed.
#[derive(Clone, Debug)]
pub struct Charset<S> {
    inner: S,
    layer: CharsetLayer,
}

impl<S, In, Out> Service<Request<In>> for Charset<S>
where
    S: Service<Request<In>, Response = Response<Out>> + Clone + Send + 'static,
    S::Future: Send,
    In: Default + Send + 'static,
    Out: Body<Data = Bytes> + Send + 'static,
    Out::Error: Send,
{
    type Response = Response<CharsetBody<Out>>;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<Self::Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        let rewriter = Rewriter::new(&self.layer, &request);
        let is_head = request.method() == Method::HEAD;
        let second = partial::whole_request(&request, rewriter.transcodes);
        let second = second.map(|whole| (self.inner.clone(), whole));
        let first = self.inner.call(request);
        Box::pin(async move {
            let response = first.await?;
            match second.filter(|_| partial::needs_whole(&response, is_head, &rewriter)) {
                None => Ok(rewriter.rewrite(response).await),
                Some((mut inner, request)) => {
                    poll_fn(|context| inner.poll_ready(context)).await?;
                    let whole = inner.call(request).await?;
                    Ok(partial::reconcile(response, rewriter.rewrite(whole).await, is_head))
                }
            }
        })
    }
}
