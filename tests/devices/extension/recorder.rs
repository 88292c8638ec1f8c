//! Device memory that does not exist, with an owner that records what is asked of it.

use std::ptr;
use std::sync::{Arc, Mutex};

use dlpack_runtime::{Device, DeviceBuffer, DeviceOwner, Element, Error, ErrorKind, Stream};

/// A stream by its number.
///
/// # Safety
///
/// It is a real stream, or it never reaches a real driver.
pub unsafe fn stream(number: usize) -> Stream {
    // SAFETY: the caller's promise is the same.
    unsafe { Stream::from_raw(ptr::with_exposed_provenance_mut(number)) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Wait { ready: usize, waiter: usize },
    Synchronize(usize),
    Drop,
}

/// The calls that its buffers' owners got.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Vec<Call>>>);

impl Recorder {
    /// The hooks refuse to make this stream wait.
    pub const BROKEN_STREAM: usize = 0xbad0;

    /// A buffer whose owner has both hooks, or neither.
    ///
    /// # Safety
    ///
    /// The host does not read the memory, unless it is `len` elements that outlive the buffer.
    pub unsafe fn buffer<T: Element>(
        &self,
        pointer: *mut T,
        len: usize,
        device: Device,
        ready: Stream,
        has_hooks: bool,
    ) -> DeviceBuffer<T> {
        let owner = Plain(self.clone());
        if has_hooks {
            // SAFETY: no device works on the memory, and the caller vouches for the host.
            unsafe { DeviceBuffer::from_raw_parts(pointer, len, device, ready, Hooked(owner)) }
        } else {
            // SAFETY: likewise.
            unsafe { DeviceBuffer::from_raw_parts(pointer, len, device, ready, owner) }
        }
    }

    /// The calls since the last time.
    pub fn take(&self) -> Vec<Call> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

struct Plain(Recorder);

impl Plain {
    fn record(&self, call: Call) {
        self.0.0.lock().unwrap().push(call);
    }
}

impl DeviceOwner for Plain {}

impl Drop for Plain {
    fn drop(&mut self) {
        self.record(Call::Drop);
    }
}

struct Hooked(Plain);

impl DeviceOwner for Hooked {
    fn make_wait(&self, ready: Stream, waiter: Stream) -> Result<(), Error> {
        let (ready, waiter) = (ready.as_raw().addr(), waiter.as_raw().addr());
        if waiter == Recorder::BROKEN_STREAM {
            return Err(Error::new(ErrorKind::Stream, "that stream is broken"));
        }
        self.0.record(Call::Wait { ready, waiter });
        Ok(())
    }

    fn synchronize(&self, ready: Stream) -> Result<(), Error> {
        self.0.record(Call::Synchronize(ready.as_raw().addr()));
        Ok(())
    }
}
