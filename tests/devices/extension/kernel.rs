//! A kernel that is slow on purpose, so that a missing wait shows as a wrong value.

use std::sync::Arc;

use cudarc::driver::{
    CudaFunction, CudaStream, DeviceSlice, DriverError, LaunchConfig, PushKernelArg,
};
use dlpack_runtime::cudarc::{KernelArg, KernelArgMut};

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
    pub fn launch(
        &self,
        output: &mut KernelArgMut<'_, f32>,
        input: &KernelArg<'_, f32>,
        addend: f32,
        delay_ms: u32,
    ) -> Result<(), DriverError> {
        assert!(*output.stream() == self.stream && *input.stream() == self.stream);
        assert_eq!(output.len(), input.len());
        let len = u32::try_from(input.len()).expect("a short tensor");
        let delay = u64::from(delay_ms) * 1_000_000;
        if len == 0 {
            return Ok(());
        }
        let mut launch = self.stream.launch_builder(&self.function);
        launch.arg(output).arg(input).arg(&addend).arg(&len).arg(&delay);
        // SAFETY: these are the kernel's parameters, and it stays inside `len` elements of each tensor.
        unsafe { launch.launch(LaunchConfig::for_num_elems(len)) }.map(drop)
    }
}
