//! Memory for very large results, which costs more to fault in than to fill.

use std::mem::MaybeUninit;

/// A string with room for `capacity` bytes, most of which are about to be written.
#[inline]
pub(crate) fn new_text(capacity: usize) -> String {
    let mut text = String::with_capacity(capacity);
    // SAFETY: the contents are not changed.
    prefer_huge_pages(unsafe { text.as_mut_vec() }.spare_capacity_mut());
    text
}

/// Asks Linux to back `room` with huge pages, which makes filling it several times as fast.
#[inline]
pub(crate) fn prefer_huge_pages<T>(room: &mut [MaybeUninit<T>]) {
    /// An allocation this large gets a mapping of its own, so the advice goes when it is freed and
    /// does not affect other memory.
    const LEAST: usize = 32 << 20;
    if size_of_val(room) < LEAST {
        return;
    }
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = room.as_mut_ptr().cast::<libc::c_void>();
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let length = (size_of_val(room) - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is inside `room`. The advice changes no contents, and may be refused.
        unsafe { libc::madvise(start.byte_add(skipped), length, libc::MADV_HUGEPAGE) };
    }
}

#[test]
fn a_huge_text_is_an_ordinary_string() {
    let mut text = new_text(40 << 20);
    let capacity = text.capacity();
    text.push_str(&"буква ".repeat(3 << 20));
    assert_eq!((text.len(), text.capacity()), (33 << 20, capacity));
    assert!(text.ends_with("буква буква "));
}
