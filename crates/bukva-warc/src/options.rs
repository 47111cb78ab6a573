//! Which pages to read, and how.

use bukva::Policy;

/// Which pages to read, and how. Fields may be added, so start from the default:
///
/// ```
/// use bukva_warc::{Options, StatusSet};
///
/// let options = Options { status: Some(StatusSet::from_iter([200])), ..Options::default() };
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether plain text, XML, CSS, JSON and scripts count as pages, besides HTML.
    pub all_text: bool,
    /// Whether the plain text of WET files counts, even without `all_text`.
    pub wet: bool,
    /// The HTTP statuses to read, if not all. A record that has no status is then skipped too.
    pub status: Option<StatusSet>,
    /// Pages with more bytes than this, packed or unpacked, are skipped.
    pub max_page_size: usize,
    /// How far to believe what a page declares.
    pub policy: Policy,
    /// Whether to mend text that was garbled before the page was served.
    pub repair: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            all_text: false,
            wet: false,
            status: None,
            max_page_size: 64 << 20,
            policy: Policy::Recover,
            repair: false,
        }
    }
}

/// A set of HTTP status codes, made from an iterator. Numbers of over three digits are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StatusSet([u64; 16]);

impl StatusSet {
    /// Whether `status` is in the set.
    pub fn contains(&self, status: u16) -> bool {
        self.0.get(usize::from(status / 64)).is_some_and(|bits| bits >> (status % 64) & 1 == 1)
    }
}

impl FromIterator<u16> for StatusSet {
    fn from_iter<I: IntoIterator<Item = u16>>(statuses: I) -> Self {
        let mut set = Self::default();
        for status in statuses.into_iter().filter(|&status| status < 1000) {
            set.0[usize::from(status / 64)] |= 1 << (status % 64);
        }
        set
    }
}
