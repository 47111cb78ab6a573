//! The order in which browsers consult the sources of an encoding.

use super::{Claim, Declaration, Metas, Source, bom, utf16_xml_prefix};
use crate::{Encoding, Kind, MediaType};

/// The claim that a browser obeys, or `None` if it would fall back on a guess or a default.
///
/// This is the Browser policy up to its guess, and needs no language model.
///
/// ```
/// use bukva::{Encoding, declaration};
///
/// let claim = declaration::obeyed(b"<meta charset=koi8-r>", Some(b"text/html")).unwrap();
/// assert_eq!(claim.encoding, Some(Encoding::KOI8_R));
/// assert_eq!(declaration::obeyed(b"<meta charset=koi8-r>", Some(b"text/plain")), None);
/// ```
pub fn obeyed(bytes: &[u8], content_type: Option<&[u8]>) -> Option<Claim> {
    let (kind, header) = content_type.map_or((None, None), read_header);
    let sources = Sources {
        kind: kind.unwrap_or_default(),
        forced: None,
        header: header.as_ref(),
        parent: None,
    };
    sources.find_map(bytes, &mut Metas::default(), |claim| claim.valid.then_some(claim))
}

/// The kind of text that a Content-Type names, and its claim.
pub(crate) fn read_header(value: &[u8]) -> (Option<Kind>, Option<Claim>) {
    let media_type = MediaType::parse(value);
    let claim = match media_type.as_ref().and_then(MediaType::charset) {
        Some(label) => Some(Claim::new(Source::Header, label, None)),
        None => Claim::meant_by_header(value),
    };
    (media_type.as_ref().and_then(MediaType::kind), claim)
}

/// What is known of a document besides its bytes.
pub(crate) struct Sources<'a> {
    pub kind: Kind,
    pub forced: Option<Encoding>,
    pub header: Option<&'a Claim>,
    pub parent: Option<Encoding>,
}

impl Sources<'_> {
    /// Gives each claim in turn to `visit`, until it returns something. `metas` is filled only if the
    /// search gets that far.
    #[inline(always)]
    pub fn find_map<'a, T>(
        &self,
        head: &'a [u8],
        metas: &mut Metas<'a>,
        mut visit: impl FnMut(Claim) -> Option<T>,
    ) -> Option<T> {
        let mut ask = |claim: Option<Claim>| claim.and_then(&mut visit);
        let given = |source, encoding: Option<_>| Some(Claim::unlabelled(source, encoding?, None));
        let xml = || Declaration::xml(head).map(|found| found.claim);
        let mut meta = || {
            metas.scan(head);
            metas.claim()
        };
        ask(bom(head).map(|(encoding, _)| Claim::unlabelled(Source::Bom, encoding, Some(0))))
            .or_else(|| ask(given(Source::Override, self.forced)))
            .or_else(|| ask(self.header.cloned()))
            .or_else(|| match self.kind {
                Kind::Html => {
                    ask(utf16_xml_prefix(head)).or_else(|| ask(meta())).or_else(|| ask(xml()))
                }
                // Browsers ignore a meta in XML, but XHTML's authors rely on it.
                Kind::Xml => ask(utf16_xml_prefix(head))
                    .or_else(|| ask(xml()))
                    .or_else(|| ask(meta().map(|claim| Claim { valid: false, ..claim }))),
                Kind::Css => ask(Declaration::css(head).map(|found| found.claim)),
                Kind::Script | Kind::Text | Kind::Utf8Text => None,
            })
            .or_else(|| match self.kind {
                Kind::Xml | Kind::Utf8Text => None,
                _ => ask(given(Source::Parent, self.parent)),
            })
    }
}
