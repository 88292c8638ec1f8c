//! Builds and loads the mock driver, and gives it to one test at a time.

use std::ffi::{CStr, c_char, c_int};
use std::process::{self, Command};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use cudarc::driver::{CudaContext, CudaStream, DeviceRepr};
use dlpack_runtime::cudarc::KernelArg;
use dlpack_runtime::{Element, IntoDlpack, ManagedTensor, Stream};
use libloading::Library;

static LIBRARY: LazyLock<Mutex<Library>> = LazyLock::new(|| {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/mock/libcuda.c");
    let path = format!("{}/mock-cuda-{}.so", env!("CARGO_TARGET_TMPDIR"), process::id());
    // Once a library of this name is loaded, cudarc gets it in place of any real driver.
    let arguments = ["-shared", "-fPIC", "-Wl,-soname,libcuda.so", source, "-o", &path];
    assert!(Command::new("cc").args(arguments).status().expect("a C compiler").success());
    // SAFETY: the mock has no initialisers.
    let library = unsafe { Library::new(&path) }.unwrap();
    std::fs::remove_file(path).unwrap();
    Mutex::new(library)
});

/// Declare it first: when it drops, the test must have released all that it took from the driver.
pub struct Mock {
    library: MutexGuard<'static, Library>,
    held_before: c_int,
}

impl Mock {
    pub fn new() -> Self {
        let library = LIBRARY.lock().unwrap_or_else(PoisonError::into_inner);
        let mut mock = Self { library, held_before: 0 };
        mock.held_before = mock.call(b"mock_held");
        mock.text();
        mock
    }

    /// Two streams of device 0, which wait for no other.
    pub fn streams(&self) -> [Arc<CudaStream>; 2] {
        let context = CudaContext::new(0).unwrap();
        [(); 2].map(|()| context.new_stream().unwrap())
    }

    /// Runs `work` as if a stream were being captured into a graph.
    pub fn capturing(&self, work: impl FnOnce()) {
        // SAFETY: this is the function's own type.
        let set =
            unsafe { self.library.get::<extern "C" fn(c_int)>(b"mock_set_capturing") }.unwrap();
        set(1);
        work();
        set(0);
    }

    /// Ends a test that leaks on purpose.
    pub fn forgive_leaks(mut self) {
        self.held_before = self.call(b"mock_held");
    }

    /// The waits and frees since the last time.
    pub fn log(&self) -> Vec<String> {
        let text = self.text();
        assert!(!text.contains("MISUSE"), "{text}");
        text.lines().map(str::to_owned).collect()
    }

    fn text(&self) -> String {
        // SAFETY: it gives a string that lasts until its next call.
        unsafe { CStr::from_ptr(self.call::<*const c_char>(b"mock_take_log")) }
            .to_string_lossy()
            .into()
    }

    fn call<R>(&self, name: &[u8]) -> R {
        // SAFETY: both callers name the function's own type.
        unsafe { self.library.get::<extern "C" fn() -> R>(name) }.unwrap()()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.log();
            assert_eq!(self.call::<c_int>(b"mock_held"), self.held_before, "something leaked");
        }
    }
}

pub fn handle(stream: &CudaStream) -> Stream {
    // SAFETY: the mock reports the use of a destroyed stream.
    unsafe { Stream::from_raw(stream.cu_stream().cast()) }
}

/// The log's line for a wait.
pub fn waits(waiter: &CudaStream, ready: &CudaStream) -> String {
    format!("{:#x} waits for {:#x}", waiter.cu_stream().addr(), ready.cu_stream().addr())
}

/// Another library's tensor, which has no hook of its own. Its upload is still queued on `stream`.
pub fn foreign<T: Element + DeviceRepr + 'static>(
    stream: &Arc<CudaStream>,
    values: &[T],
) -> ManagedTensor {
    let mut tensor = through_c(stream.clone_htod(values).unwrap().into_dlpack().unwrap());
    // SAFETY: the upload is the only work on the memory.
    unsafe { tensor.set_stream(handle(stream)) };
    tensor
}

pub fn through_c(tensor: ManagedTensor) -> ManagedTensor {
    // SAFETY: `into_raw` gives up the tensor. To read it on the wrong stream is harmless in the mock.
    unsafe { ManagedTensor::from_raw(tensor.into_raw()) }.unwrap()
}

pub fn download(stream: &Arc<CudaStream>, tensor: &ManagedTensor) -> Vec<f32> {
    stream.clone_dtoh(&KernelArg::<f32>::new(tensor.view(), stream).unwrap()).unwrap()
}
