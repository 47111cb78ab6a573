//! HEAD, range and conditional requests, whose responses lack the start of the content.
//!
//! Their headers must still be those of the whole (RFC 9110, 9.3.2, 15.3.7 and 15.4.5), and a range
//! of the old bytes is no part of a transcoded body. So the layer may ask again, with a plain GET.

use bytes::Bytes;
use http::header::{
    CONTENT_LENGTH, CONTENT_TYPE, IF_MODIFIED_SINCE, IF_NONE_MATCH, IF_RANGE, RANGE,
    TRANSFER_ENCODING,
};
use http::{Method, Request, Response, StatusCode};
use http_body::Body;

use super::headers::{TextType, describe_not_modified, is_multipart_range};
use super::rewrite::Rewriter;
use super::{Action, CharsetBody, Outcome};

/// The GET for all of what `request` asks about, if it may be answered with less.
pub(super) fn whole_request<B: Default>(
    request: &Request<B>,
    transcodes: bool,
) -> Option<Request<B>> {
    let has = |name| request.headers().contains_key(name);
    let is_partial = match *request.method() {
        Method::HEAD => true,
        Method::GET => has(RANGE) || transcodes && has(IF_MODIFIED_SINCE) && !has(IF_NONE_MATCH),
        _ => false,
    };
    is_partial.then(|| {
        let mut whole = Request::new(B::default());
        *whole.uri_mut() = request.uri().clone();
        *whole.version_mut() = request.version();
        *whole.extensions_mut() = request.extensions().clone();
        *whole.headers_mut() = request.headers().clone();
        for name in [RANGE, IF_RANGE, IF_MODIFIED_SINCE, CONTENT_LENGTH, TRANSFER_ENCODING] {
            whole.headers_mut().remove(name);
        }
        whole
    })
}

/// Whether the layer could have changed the whole response that this one stands for.
pub(super) fn needs_whole<B>(response: &Response<B>, is_head: bool, rewriter: &Rewriter) -> bool {
    let is_text = || TextType::of(response.headers()).is_some();
    match response.status() {
        StatusCode::PARTIAL_CONTENT => {
            is_text() || rewriter.transcodes && is_multipart_range(response.headers())
        }
        // A range that is past the old end may be within the new one.
        StatusCode::RANGE_NOT_SATISFIABLE => rewriter.transcodes,
        // A tag would tell which bytes the client has. A date does not.
        StatusCode::NOT_MODIFIED => rewriter.transcodes && rewriter.known_tags.is_empty(),
        _ => is_head && is_text(),
    }
}

/// The response to send, given the `partial` one and the `whole` one as the layer rewrote it.
pub(super) fn reconcile<B: Body<Data = Bytes>>(
    partial: Response<B>,
    mut whole: Response<CharsetBody<B>>,
    is_head: bool,
) -> Response<CharsetBody<B>> {
    let mut partial = partial.map(CharsetBody::untouched);
    if partial.status() == StatusCode::NOT_MODIFIED {
        let action = whole.extensions().get::<Outcome>().map(|outcome| outcome.action);
        describe_not_modified(partial.headers_mut(), action == Some(Action::Transcoded));
        return partial;
    }
    // The second answer may be of something else, such as an error page.
    let is_same = whole.status() == partial.status() || whole.status() == StatusCode::OK;
    let Some(outcome) = whole.extensions().get::<Outcome>().filter(|_| is_same).cloned() else {
        return partial;
    };
    match outcome.action {
        Action::Transcoded if is_head => return whole.map(|_| CharsetBody::absent()),
        // A server may ignore Range (14.2).
        Action::Transcoded => return whole,
        Action::Labelled
            if partial.status() != StatusCode::RANGE_NOT_SATISFIABLE
                && TextType::of(partial.headers()).is_some() =>
        {
            let label = whole.headers_mut().remove(CONTENT_TYPE);
            partial.headers_mut().extend(label.map(|label| (Some(CONTENT_TYPE), label)));
        }
        _ => {}
    }
    partial.extensions_mut().insert(outcome);
    partial
}
