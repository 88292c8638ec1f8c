//! XLA has the processor take subnormal floats for zero while a program runs. Rust code is compiled on the
//! promise that it does not, so the handler switches that off for the length of a call.

/// Runs `work` with the floats of IEEE 754. It must not unwind, or the thread keeps them.
pub(super) fn kept<R>(work: impl FnOnce() -> R) -> R {
    /// No float operation can move out of a call that is not inlined.
    #[inline(never)]
    fn apart<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    let before = control::read();
    // SAFETY: it differs from the thread's own state only by being nearer to the one that Rust assumes.
    unsafe { control::write(before & !control::FLUSH) };
    let result = apart(work);
    // SAFETY: it is the state that the handler was called in, and no float operation follows.
    unsafe { control::write(before) };
    result
}

#[cfg(target_arch = "x86_64")]
mod control {
    use core::arch::asm;

    /// The bits "flush to zero" and "denormals are zero" of MXCSR.
    pub(super) const FLUSH: u32 = 1 << 15 | 1 << 6;

    pub(super) fn read() -> u32 {
        let mut state = 0;
        // SAFETY: it writes four bytes to `state`, and changes nothing else.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut state, options(nostack, preserves_flags)) };
        state
    }

    /// # Safety
    ///
    /// `state` is from [`read`], less any bits, and it suits the code that follows.
    pub(super) unsafe fn write(state: u32) {
        // SAFETY: it reads four bytes from `state`, in which no reserved bit is set.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const state, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    use core::arch::asm;

    /// The bit "flush to zero" of FPCR.
    pub(super) const FLUSH: u64 = 1 << 24;

    pub(super) fn read() -> u64 {
        let state;
        // SAFETY: it only reads a register, which user code may.
        unsafe { asm!("mrs {}, fpcr", out(reg) state, options(nostack, preserves_flags)) };
        state
    }

    /// # Safety
    ///
    /// `state` is from [`read`], less any bits, and it suits the code that follows.
    pub(super) unsafe fn write(state: u64) {
        // SAFETY: user code may write this register, and the caller vouches for the value.
        unsafe { asm!("msr fpcr, {}", in(reg) state, options(nostack)) };
    }
}

/// jaxlib is built for no other processor.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod control {
    pub(super) const FLUSH: u32 = 0;

    pub(super) fn read() -> u32 {
        0
    }

    /// # Safety
    ///
    /// It does nothing.
    pub(super) unsafe fn write(_: u32) {}
}

/// `tests/runtime` includes this file, and so runs these on processors for which the tests have no Python.
#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use super::{control, kept};
    use core::hint::black_box;

    /// The bits of a quotient that is subnormal.
    #[inline(never)]
    fn halved_minimum() -> u32 {
        black_box(black_box(f32::MIN_POSITIVE) / black_box(2.0)).to_bits()
    }

    #[test]
    fn subnormals_are_kept_during_the_call_alone() {
        let usual = control::read();
        // SAFETY: the state is XLA's. The only floats that follow are hidden from the compiler.
        unsafe { control::write(usual | control::FLUSH) };
        let seen = [halved_minimum(), kept(halved_minimum), halved_minimum()];
        // SAFETY: it is the thread's own state.
        unsafe { control::write(usual) };
        assert_eq!(seen, [0, 1 << 22, 0]);
    }
}
