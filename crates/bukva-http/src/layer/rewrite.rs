//! One response: reading its start, and labelling or transcoding it.

use std::time::Duration;

use bukva::declaration::relabel_as_utf8;
use bukva::{Encoding, Kind, Note, Sniffer, Status};
use bytes::Bytes;
use http::header::{HOST, IF_NONE_MATCH};
use http::{HeaderMap, HeaderValue, Request, Response, StatusCode};
use http_body::Body;

use super::headers::{self, TextType};
use super::lookahead::Lookahead;
use super::outcome::objection;
use super::{Action, CharsetBody, CharsetLayer, Outcome};

/// What the layer's settings and a request say of how to treat the response.
pub(super) struct Rewriter {
    pub transcodes: bool,
    patience: Duration,
    /// Its top-level domain is a hint for a guess.
    host: Option<HeaderValue>,
    /// The request's If-None-Match headers.
    pub known_tags: Vec<Vec<u8>>,
}

impl Rewriter {
    pub fn new<B>(layer: &CharsetLayer, request: &Request<B>) -> Self {
        let headers = request.headers();
        let authority = || HeaderValue::from_str(request.uri().host()?).ok();
        Self {
            transcodes: layer.transcodes && !headers::forbids_transforming(headers),
            patience: layer.patience,
            host: authority().or_else(|| headers.get(HOST).cloned()),
            known_tags: headers::list(headers, IF_NONE_MATCH).map(Vec::from).collect(),
        }
    }

    /// Rewrites a response that has its whole content, if any.
    pub async fn rewrite<B: Body<Data = Bytes>>(
        &self,
        response: Response<B>,
    ) -> Response<CharsetBody<B>> {
        let (mut head, body) = response.into_parts();
        if head.status == StatusCode::NOT_MODIFIED {
            let is_transcoded = self.has_transcoded(&head.headers);
            headers::describe_not_modified(&mut head.headers, is_transcoded);
        }
        let has_content = !matches!(head.status.as_u16(), 100..200 | 204..=206 | 304);
        let Some(text_type) = TextType::of(&head.headers).filter(|_| has_content) else {
            return Response::from_parts(head, CharsetBody::untouched(body));
        };
        let window =
            Lookahead::read(body, headers::content_length(&head.headers), self.patience).await;
        let (body, outcome) = self.act(&mut head.headers, &text_type, window);
        head.extensions.insert(outcome);
        Response::from_parts(head, body)
    }

    fn act<B: Body<Data = Bytes>>(
        &self,
        headers: &mut HeaderMap,
        text_type: &TextType,
        window: Lookahead<B>,
    ) -> (CharsetBody<B>, Outcome) {
        let host = self.host.as_ref().and_then(|host| host.to_str().ok()).unwrap_or_default();
        let sniffer = Sniffer::new().content_type(&text_type.value).url(host);
        let evidence = window.evidence();
        let transcodes = self.transcodes && !headers::is_download(headers);
        // The text is of use only if it is all that will be sent.
        let document = (transcodes && window.is_whole).then(|| sniffer.decode(evidence).ok());
        let (text, verdict) = match document.flatten() {
            Some(document) => (document.text, document.verdict),
            None => ("".into(), sniffer.sniff(evidence)),
        };
        let encoding = verdict.encoding;
        let is_mixed = verdict.notes.iter().any(|note| matches!(note, Note::Mixed { .. }));
        // Mending reads parts of the page in a guessed encoding, which must not overrule a header.
        let mends = is_mixed && !text_type.has_charset;
        // XML parsers believe the declaration, as they are seldom told of the header.
        let is_xml = sniffer.document_kind() == Kind::Xml;
        let is_misdeclared = || is_xml && declares_legacy_xml(evidence);

        let inherits = text_type.inherits() && !transcodes;
        let action = objection(&verdict, evidence, text_type, inherits).unwrap_or_else(|| {
            if transcodes && (encoding != Encoding::UTF_8 || mends || is_misdeclared()) {
                Action::Transcoded
            } else if encoding.status() != Status::Standard {
                Action::Withheld
            } else if text_type.names(encoding) {
                Action::Confirmed
            } else {
                Action::Labelled
            }
        });
        let body = match action {
            Action::Transcoded if window.is_whole && (mends || !is_mixed) => {
                let text = if is_xml {
                    relabel_as_utf8(&text, Kind::Xml).into()
                } else {
                    text.into_owned()
                };
                headers::describe_transcoded(headers, Some(text.len()));
                CharsetBody::replaced(window, text)
            }
            Action::Transcoded => {
                headers::describe_transcoded(headers, None);
                let sniffer = if mends { sniffer } else { sniffer.encoding(encoding) };
                CharsetBody::transcoded(window, sniffer.stream(), sniffer.document_kind())
            }
            _ => CharsetBody::resumed(window),
        };
        match action {
            Action::Transcoded => text_type.label(headers, Encoding::UTF_8),
            Action::Labelled => text_type.label(headers, encoding),
            _ => {}
        }
        (body, Outcome { verdict, action })
    }

    /// Whether the client named the tag that transcoding gives this response.
    fn has_transcoded(&self, headers: &HeaderMap) -> bool {
        let is_known =
            |tag: HeaderValue| self.known_tags.iter().any(|known| known == tag.as_bytes());
        self.transcodes && headers::weakened_tag(headers).is_some_and(is_known)
    }
}

fn declares_legacy_xml(start: &[u8]) -> bool {
    let declaration = bukva::declaration::find(start, Kind::Xml).into_iter().next();
    declaration.is_some_and(|declaration| !start[declaration.label].eq_ignore_ascii_case(b"utf-8"))
}
