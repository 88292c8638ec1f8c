//! What a user would write with `#[dlpack_function]`: a kernel that runs on its caller's stream.

use std::ffi::CString;
use std::sync::{Arc, OnceLock};

use cudarc::driver::{CudaContext, DriverError, result};
use dlpack_runtime::{DeviceBuffer, DeviceSlice, DeviceSliceMut, Error, dlpack_function};

/// The first GPU's context, and the handle of the kernel in it.
fn kernel() -> &'static (Arc<CudaContext>, usize) {
    static KERNEL: OnceLock<(Arc<CudaContext>, usize)> = OnceLock::new();
    KERNEL.get_or_init(|| {
        let context = CudaContext::new(0).unwrap();
        let source = CString::new(include_str!("../slow_add.ptx")).unwrap();
        // SAFETY: the source is PTX that ends in a zero, and the context is current.
        let module = unsafe { result::module::load_data(source.as_ptr().cast()) }.unwrap();
        // SAFETY: the module is never unloaded.
        let function = unsafe { result::module::get_function(module, c"slow_add".into()) }.unwrap();
        (context, function.expose_provenance())
    })
}

/// Queues `out = x + addend`, which starts by spinning for `delay_ms`.
#[dlpack_function(python, c, tvm)]
pub fn add_on_stream(
    #[dlpack(shape = [..axes], device = "cuda")] x: DeviceSlice<'_, f32>,
    mut addend: f32,
    #[dlpack(default = 0)] delay_ms: u32,
    #[dlpack(shape = [..axes], output)] mut out: DeviceSliceMut<'_, f32>,
) -> Result<(), DriverError> {
    assert_eq!((x.device(), x.stream()), (out.device(), out.stream()));
    let (context, function) = kernel();
    context.bind_to_thread()?;
    let (mut source, mut target) = (x.as_ptr().addr() as u64, out.as_mut_ptr().addr() as u64);
    let (mut len, mut delay) = (x.len() as u32, u64::from(delay_ms) * 1_000_000);
    let grid = (len.div_ceil(256), 1, 1);
    let parameters = &mut [
        (&raw mut target).cast(),
        (&raw mut source).cast(),
        (&raw mut addend).cast(),
        (&raw mut len).cast(),
        (&raw mut delay).cast(),
    ];
    let (function, stream) =
        (std::ptr::with_exposed_provenance_mut(*function), x.stream().as_raw());
    // SAFETY: these are the kernel's parameters, both slices have `len` elements, and the work is on
    // the stream on which their caller goes on.
    unsafe { result::launch_kernel(function, grid, (256, 1, 1), 0, stream.cast(), parameters) }
}

dlpack_runtime::c_library!(prefix = devices, add_on_stream);
dlpack_runtime::tvm_library!(add_on_stream);

/// The stream of each, on whatever device they are.
#[dlpack_function(python)]
pub fn streams_of(
    #[dlpack(shape = [n])] a: DeviceSlice<'_, f32>,
    #[dlpack(shape = [n])] b: DeviceSlice<'_, f32>,
) -> (usize, usize) {
    (a.stream().as_raw().addr(), b.stream().as_raw().addr())
}

/// Tries to leave a buffer on the caller's stream, which may be gone after the call.
#[dlpack_function(python)]
pub fn keep_stream(
    #[dlpack(shape = [_])] x: DeviceSlice<'_, f32>,
    mut kept: DeviceBuffer<f32>,
) -> Result<(), Error> {
    kept.move_to_stream(x.stream())
}
