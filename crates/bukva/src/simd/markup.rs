//! Searching for a byte that is usually a few bytes away.

/// Like `memchr::memchr`, but inlined: on x86-64 that picks its instructions by an indirect call,
/// which costs more than a short search.
#[inline(always)]
pub(crate) fn find_nearby(wanted: u8, bytes: &[u8]) -> Option<usize> {
    if bytes.first() == Some(&wanted) {
        return Some(0);
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(finder) = memchr::arch::x86_64::sse2::memchr::One::new(wanted) {
        return finder.find(bytes);
    }
    memchr::memchr(wanted, bytes)
}
