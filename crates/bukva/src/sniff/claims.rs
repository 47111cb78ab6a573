//! Gathers what each source claims, in a browser's order of precedence.

use super::Sniffer;
use crate::declaration::{Metas, Sources};
use crate::{Claim, Source};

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
        let (forced, header, parent) = (self.forced, self.header.as_ref(), self.parent);
        let sources = Sources { kind: self.document_kind(), forced, header, parent };
        sources.find_map(head, metas, |claim| {
            if self.ignores_labels && claim.source != Source::Bom { None } else { visit(claim) }
        })
    }
}
