//! A kernel that is slow on purpose, so that a missing wait shows as a wrong value.

use std::sync::Arc;

use cudarc::driver::{
    CudaFunction, CudaStream, DeviceSlice, DriverError, LaunchArgs, LaunchConfig, PushKernelArg,
};
use dlpack_runtime::cudarc::KernelArg;

/// The kernel, and the stream that it runs on.
pub struct SlowAdd {
    pub stream: Arc<CudaStream>,
    function: CudaFunction,
}

impl SlowAdd {
    pub fn load(stream: Arc<CudaStream>) -> Result<Self, DriverError> {
        let module = stream.context().load_module(include_str!("slow_add.ptx").into())?;
        Ok(Self { stream, function: module.load_function("slow_add")? })
    }

    /// Queues `output = input + addend`, which starts by spinning for `delay_ms`.
    pub fn launch<Output: DeviceSlice<f32>>(
        &self,
        output: &mut Output,
        input: &KernelArg<'_, f32>,
        addend: f32,
        delay_ms: u32,
    ) -> Result<(), DriverError>
    where
        for<'a> LaunchArgs<'a>: PushKernelArg<&'a mut Output>,
    {
        assert!(*output.stream() == self.stream && *input.stream() == self.stream);
        assert_eq!(output.len(), input.len());
        let len = u32::try_from(input.len()).expect("a short tensor");
        let delay = u64::from(delay_ms) * 1_000_000;
        if len == 0 {
            return Ok(());
        }
        let mut launch = self.stream.launch_builder(&self.function);
        launch.arg(output);
        push_rest(&mut launch, input, (&addend, &len, &delay));
        // SAFETY: these are the kernel's parameters, and it stays inside `len` elements of each tensor.
        unsafe { launch.launch(LaunchConfig::for_num_elems(len)) }.map(drop)
    }
}

/// Apart from `launch`, whose bound would hide the other kinds of argument.
fn push_rest<'a>(
    launch: &mut LaunchArgs<'a>,
    input: &'a KernelArg<'_, f32>,
    (addend, len, delay): (&'a f32, &'a u32, &'a u64),
) {
    launch.arg(input).arg(addend).arg(len).arg(delay);
}
