//! What is known of a page besides its bytes.

use super::opening::Declarations;
use super::priors::Priors;
use crate::detect::Hints;
use crate::{Claim, Encoding, Kind, declaration};

/// How far to trust a page's declarations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Policy {
    /// Follow a browser's order, but overrule what the bytes refute, and mend mixed pages.
    #[default]
    Recover,
    /// Do exactly what browsers do. A declaration is never doubted.
    Browser,
}

/// Finds the encoding of pages, and decodes them.
///
/// Each setter replaces what it set before. To read many pages, keep one sniffer with the settings
/// that they share, and give each page's header and address to a clone of it.
///
/// ```
/// use bukva::{Encoding, Policy, Sniffer, Source};
///
/// let sniffer = Sniffer::new().content_type("text/html; charset=latin1");
/// let page = "<p>Déjà vu".as_bytes();
/// assert_eq!(sniffer.decode(page)?.text, "<p>Déjà vu");
///
/// let verdict = sniffer.policy(Policy::Browser).sniff(page);
/// assert_eq!((verdict.encoding, verdict.source), (Encoding::WINDOWS_1252, Source::Header));
/// # Ok::<(), bukva::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sniffer {
    pub(super) has_content_type: bool,
    pub(super) header: Option<Claim>,
    /// Whether only the content counts, as for [`Self::candidates`].
    pub(super) ignores_labels: bool,
    header_kind: Option<Kind>,
    fallback_kind: Kind,
    tld: Option<String>,
    pub(super) locale: Option<String>,
    pub(super) forced: Option<Encoding>,
    pub(super) parent: Option<Encoding>,
    pub(super) policy: Policy,
    pub(super) priors: Priors,
    window: Option<usize>,
}

impl Sniffer {
    /// The [window](Self::window) unless another is set: 4 MiB.
    pub const DEFAULT_WINDOW: usize = 4 << 20;

    /// A sniffer for HTML that came with no headers, under the Recover policy.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the value of the Content-Type header.
    pub fn content_type(mut self, value: impl AsRef<[u8]>) -> Self {
        (self.header_kind, self.header) = declaration::read_header(value.as_ref());
        self.has_content_type = true;
        self
    }

    /// Sets the values of all of a response's Content-Type headers, in order. There may be none.
    pub fn content_types(self, values: impl IntoIterator<Item: AsRef<[u8]>>) -> Self {
        let mut values = values.into_iter().peekable();
        let Some(first) = values.next() else {
            return Self { has_content_type: false, header: None, header_kind: None, ..self };
        };
        if values.peek().is_none() {
            return self.content_type(first);
        }
        let mut joined = first.as_ref().to_vec();
        for value in values {
            joined.extend_from_slice(b", ");
            joined.extend_from_slice(value.as_ref());
        }
        self.content_type(joined)
    }

    /// Sets the kind of document, for when no Content-Type names a kind of text.
    pub fn kind(mut self, kind: Kind) -> Self {
        self.fallback_kind = kind;
        self
    }

    /// Sets the page's address. Its top-level domain is a hint for a guess.
    pub fn url(mut self, url: &str) -> Self {
        self.tld = top_level_domain(url).map(str::to_ascii_lowercase);
        self
    }

    /// Overrides every declaration. Under the Browser policy, a byte order mark still wins.
    ///
    /// This is the only way to decode a prohibited encoding, except in plain text.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.forced = Some(encoding);
        self
    }

    /// Sets the encoding of the same-origin page that frames or links this document.
    pub fn parent(mut self, encoding: Encoding) -> Self {
        self.parent = Some(encoding).filter(|parent| !parent.is_utf16() && !parent.is_prohibited());
        self
    }

    /// Sets the reader's locale, such as `ru` or `zh_TW`. It gives the default, and is a hint.
    pub fn locale(mut self, locale: &str) -> Self {
        self.locale = Some(locale.to_owned());
        self
    }

    /// Sets the policy.
    pub fn policy(mut self, policy: Policy) -> Self {
        self.policy = policy;
        self
    }

    /// Sets how many bytes count: from the start for declarations and, in a stream, from the first
    /// non-ASCII byte for a guess. A stream holds back no more than this before it decides.
    ///
    /// The least is 1024, as browsers take a meta from anywhere in the first 1024 bytes.
    pub fn window(mut self, bytes: usize) -> Self {
        self.window = Some(bytes.max(1024));
        self
    }

    /// The kind of document: the Content-Type's, or else the one given to [`Self::kind`].
    pub fn document_kind(&self) -> Kind {
        self.header_kind.unwrap_or(self.fallback_kind)
    }

    /// The same hints and kind of document, and nothing that names an encoding.
    pub(super) fn for_content_alone(&self) -> Self {
        let policy = Policy::Recover;
        Self { ignores_labels: true, header: None, forced: None, policy, ..self.clone() }
    }

    pub(super) fn window_length(&self) -> usize {
        self.window.unwrap_or(Self::DEFAULT_WINDOW)
    }

    /// The start of a page, in which declarations and signatures count.
    pub(super) fn head<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[..bytes.len().min(self.window_length())]
    }

    pub(super) fn hints<'a>(&'a self, declarations: &'a Declarations) -> Hints<'a> {
        Hints {
            tld: self.tld.as_deref(),
            lang: declarations.lang.as_deref(),
            locale: self.locale.as_deref(),
            claimed: &declarations.legacy,
            priors: &self.priors.odds,
            excluded: self.excluded(),
            ..Hints::default()
        }
    }
}

fn top_level_domain(url: &str) -> Option<&str> {
    let after_scheme = match url.split_once("//") {
        Some((scheme, rest)) if !scheme.contains(['/', '?', '#']) => rest,
        _ => url,
    };
    let authority = after_scheme.split(['/', '\\', '?', '#']).next()?;
    let host = authority.rsplit('@').next()?.split(':').next()?;
    Some(host.trim().trim_end_matches('.').rsplit_once('.')?.1)
}

#[cfg(test)]
mod tests {
    use super::top_level_domain;

    #[test]
    fn the_domain_comes_from_the_host_alone() {
        assert_eq!(top_level_domain("https://a.b:c@example.RU.:8080/x.jp?y.kr"), Some("RU"));
        assert_eq!(top_level_domain("example.co.jp/index.html"), Some("jp"));
        assert_eq!(top_level_domain("example.ru/go?to=http://example.jp"), Some("ru"));
        assert_eq!(top_level_domain("http://localhost/a.pl"), None);
        assert_eq!(top_level_domain("file:///home/a.pl"), None);
    }
}
