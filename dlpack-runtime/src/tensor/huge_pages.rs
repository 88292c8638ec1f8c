//! Asks Linux to back a large block with huge pages, as NumPy does.
//!
//! Fresh memory faults once for each page that is touched, and with pages of 4 kB that takes longer
//! than the copy. Many systems give huge pages only to a program that asks.

/// The size of a huge page on the usual systems, and a multiple of every base page.
const HUGE_PAGE: usize = 2 << 20;

/// Advises the whole huge pages in a block that is about to be written, if it is sure to have one.
#[inline]
pub(crate) fn advise_huge_pages(start: *mut u8, bytes: usize) {
    if bytes >= 2 * HUGE_PAGE {
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        advise(start.wrapping_add(skipped), (bytes - skipped) / HUGE_PAGE * HUGE_PAGE);
    }
}

fn advise(_start: *mut u8, _bytes: usize) {
    #[cfg(all(feature = "std", target_os = "linux", not(miri)))]
    {
        use core::ffi::{c_int, c_void};

        const MADV_HUGEPAGE: c_int = 14;
        unsafe extern "C" {
            fn madvise(start: *mut c_void, bytes: usize, advice: c_int) -> c_int;
        }
        // SAFETY: `std` links the C library. This advice changes neither the contents nor the
        // validity of any memory. If it is refused, the pages stay small.
        unsafe { madvise(_start.cast(), _bytes, MADV_HUGEPAGE) };
    }
}
