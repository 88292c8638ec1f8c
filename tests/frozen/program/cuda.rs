//! The cudarc adapter. It needs a driver, which may be the mock.

use std::fmt::Debug;

use cudarc::driver::{
    CudaContext, CudaSlice, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice,
    LaunchArgs, PushKernelArg, UnifiedSlice,
};
use dlpack_runtime::cudarc::{KernelArg, KernelArgMut};
use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, Device, DeviceBuffer, ErrorKind, FromDlpack, IntoDlpack,
    Rejected,
};

use crate::support::{Outcome, ramp, refusal};

implements!(CudaSlice<f32>: IntoDlpack + AsDlpack + AsDlpackMut);
implements!(CudaViewMut<'_, f32>: AsDlpack + AsDlpackMut);
implements!(CudaView<'_, f32>: AsDlpack);
implements!(KernelArg<'_, f32>, KernelArgMut<'_, f32>: Debug + DevicePtr<f32> + Send + Sync + Unpin);
implements!(KernelArg<'_, f32>: std::panic::UnwindSafe + std::panic::RefUnwindSafe);
implements!(KernelArgMut<'_, f32>: DevicePtrMut<f32> + std::panic::RefUnwindSafe);
implements!(LaunchArgs<'static>: PushKernelArg<&'static KernelArg<'static, f32>>);
implements!(LaunchArgs<'static>: PushKernelArg<&'static KernelArgMut<'static, f32>>);
implements!(LaunchArgs<'static>: PushKernelArg<&'static mut KernelArgMut<'static, f32>>);
implements!(DeviceBuffer<f32>: TryFrom<CudaSlice<f32>, Error = Rejected<CudaSlice<f32>>>);
implements!(DeviceBuffer<f32>: TryFrom<UnifiedSlice<f32>, Error = Rejected<UnifiedSlice<f32>>>);

#[test]
fn allocations_cross_and_come_back_as_kernel_arguments() -> Outcome {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_, 2], device = "cuda")]
    struct Pairs(#[dlpack(data)] CudaSlice<f32>);

    #[derive(AsDlpack)]
    #[dlpack(shape = [_])]
    struct Part<'a>(#[dlpack(data)] CudaView<'a, f32>);

    let stream = CudaContext::new(0)?.new_stream()?;
    let slice = stream.clone_htod(&[1_f32, 2.0, 3.0, 4.0])?;
    assert_eq!(Part(slice.slice(1..)).as_dlpack()?.shape(), [3]);
    let mut tensor = Pairs(slice).into_dlpack()?;
    assert_eq!((tensor.shape(), tensor.device()), (&[2, 2][..], Device::cuda(0)));

    stream.memcpy_htod(&[7.0], &mut KernelArgMut::<f32>::new(tensor.view_mut()?, &stream)?)?;
    let argument = KernelArg::<f32>::new(tensor.view(), &stream)?;
    assert_eq!((argument.len(), stream.clone_dtoh(&argument)?), (4, vec![7.0, 2.0, 3.0, 4.0]));
    assert_eq!(
        refusal(KernelArg::<f32>::new(ramp::<f32>(&[1]).view(), &stream)),
        ErrorKind::Device
    );
    assert_eq!(DeviceBuffer::try_from(stream.alloc_zeros::<u8>(3)?)?.len(), 3);

    // SAFETY: the next line initialises it.
    let mut unified = unsafe { stream.context().alloc_unified::<f32>(2, true) }?;
    stream.memcpy_htod(&[1.0, 2.0], &mut unified)?;
    let mut managed = DeviceBuffer::try_from(unified)?.into_dlpack()?;
    managed.synchronize()?;
    assert_eq!(*Buffer::<f32>::from_dlpack(managed)?, [1.0, 2.0]);
    Ok(())
}
