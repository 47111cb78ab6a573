//! Gathers what each source claims, in a browser's order of precedence.

use super::Sniffer;
use crate::declaration::{self, Declaration, Metas};
use crate::{Claim, Kind, Source};

impl Sniffer {
    /// What each source says of the encoding, in order of precedence, whether true or not.
    ///
    /// Declarations that browsers ignore are included, with [`Claim::valid`] false.
    pub fn claims(&self, bytes: &[u8]) -> Vec<Claim> {
        self.all_claims(self.head(bytes)).0
    }

    pub(super) fn all_claims<'a>(&self, head: &'a [u8]) -> (Vec<Claim>, Metas<'a>) {
        let (mut claims, mut metas) = (Vec::new(), Metas::default());
        self.visit_claims(head, &mut metas, |claim| {
            claims.push(claim);
            None::<()>
        });
        (claims, metas)
    }

    /// Gives each claim to `visit` until it returns something. `metas` is filled if it is reached.
    #[inline(always)]
    pub(super) fn visit_claims<'a, T>(
        &self,
        head: &'a [u8],
        metas: &mut Metas<'a>,
        mut visit: impl FnMut(Claim) -> Option<T>,
    ) -> Option<T> {
        let kind = self.document_kind();
        let unlabelled =
            |source, offset| move |encoding| Claim::unlabelled(source, encoding, offset);
        let mut offer = |claim: Option<Claim>| claim.and_then(&mut visit);
        let xml = || Declaration::xml(head).map(|found| found.claim);
        let mut meta = || {
            metas.scan(head);
            metas.claim()
        };
        offer(
            declaration::bom(head)
                .map(|(encoding, _)| encoding)
                .map(unlabelled(Source::Bom, Some(0))),
        )
        .or_else(|| offer(self.forced.map(unlabelled(Source::Override, None))))
        .or_else(|| offer(self.header.clone()))
        .or_else(|| offer(declaration::utf16_xml_prefix(head).filter(|_| kind.is_markup())))
        .or_else(|| match kind {
            Kind::Html => offer(meta()).or_else(|| offer(xml())),
            // Browsers ignore a meta in XML, but XHTML's authors rely on it.
            Kind::Xml => {
                offer(xml()).or_else(|| offer(meta().map(|claim| Claim { valid: false, ..claim })))
            }
            Kind::Css => offer(Declaration::css(head).map(|found| found.claim)),
            Kind::Script | Kind::Text | Kind::Utf8Text => None,
        })
        .or_else(|| {
            let parent =
                if matches!(kind, Kind::Xml | Kind::Utf8Text) { None } else { self.parent };
            offer(parent.map(unlabelled(Source::Parent, None)))
        })
    }
}
