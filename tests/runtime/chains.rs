//! Each kind of owner that can hold another, in a chain too long to drop by recursion.

use std::sync::Arc;

use dlpack_runtime::ffi::DLManagedTensorVersioned;
use dlpack_runtime::{
    Buffer, BufferMut, Device, DeviceBuffer, DeviceOwner, FromDlpack, IntoDlpack, ManagedTensor,
    Stream,
};
use dlpack_test_support::Drops;
use dlpack_test_support::allocator::tally;
use dlpack_test_support::chains::{LINKS, assert_chain_drops, on_a_small_stack};
use dlpack_test_support::floats::ramp;

fn buffer(tensor: ManagedTensor) -> Buffer<u8> {
    Buffer::from_dlpack(tensor).unwrap()
}

#[test]
fn of_buffers() {
    assert_chain_drops(&[4], buffer);
    assert_chain_drops(&[4], |tensor| BufferMut::<u8>::from_dlpack(tensor).unwrap());
    assert_chain_drops(&[4], |tensor| DeviceBuffer::<u8>::from_dlpack(tensor).unwrap());
}

#[test]
fn of_whole_tensors() {
    #[derive(IntoDlpack)]
    struct Whole(#[dlpack(data)] ManagedTensor);

    assert_chain_drops(&[4], Whole);
    assert_chain_drops(&[4], |tensor| tensor.into_builder().read_only().build().unwrap());
}

#[test]
fn of_buffers_behind_an_expression() {
    #[derive(IntoDlpack)]
    #[dlpack(data = &self.0, shape = [_])]
    struct Hidden(Arc<Buffer<u8>>);

    assert_chain_drops(&[4], |tensor| Hidden(Arc::new(buffer(tensor))));
}

#[test]
fn of_raw_pointers() {
    assert_chain_drops(&[4], |tensor| {
        let pointer = buffer(tensor).into_dlpack().unwrap().into_raw();
        // SAFETY: `into_raw` gave it up.
        unsafe { ManagedTensor::from_raw(pointer) }.unwrap()
    });
}

#[test]
fn of_legacy_pointers() {
    assert_chain_drops(&[4], |tensor| {
        // SAFETY: `into_raw_legacy` gave it up.
        let tensor = unsafe { ManagedTensor::from_raw_legacy(tensor.into_raw_legacy().unwrap()) };
        let mut tensor = tensor.unwrap();
        // SAFETY: it was writable, or `into_raw_legacy` would have refused it.
        unsafe { tensor.assume_writable() };
        tensor
    });
}

/// Another library's deleters nest unseen, so each link has an export of ours too.
#[test]
fn of_another_librarys_wrappers() {
    unsafe extern "C" fn delete(wrapper: *mut DLManagedTensorVersioned) {
        // SAFETY: the test boxed the wrapper.
        let inner = unsafe { Box::from_raw(wrapper) }.manager_ctx.cast();
        // SAFETY: its context is the tensor that it owns.
        drop(unsafe { ManagedTensor::from_raw(inner) });
    }

    assert_chain_drops(&[4], |tensor| {
        let inner = buffer(tensor).into_dlpack().unwrap().into_raw();
        // SAFETY: the header lives until its deleter runs.
        let DLManagedTensorVersioned { version, flags, dl_tensor, .. } = *unsafe { &*inner };
        let (manager_ctx, deleter) = (inner.cast(), Some(delete as _));
        let wrapper = DLManagedTensorVersioned { version, manager_ctx, deleter, flags, dl_tensor };
        // SAFETY: the wrapper is new, and owns the tensor that it describes.
        unsafe { ManagedTensor::from_raw(Box::into_raw(Box::new(wrapper))) }.unwrap()
    });
}

#[test]
fn of_device_owners_with_no_export_between() {
    struct Keeps(#[expect(dead_code, reason = "it is held to be dropped")] DeviceBuffer<u8>);
    impl DeviceOwner for Keeps {}

    assert_chain_drops_without_exports(|tensor| {
        let address = tensor.data_ptr().cast::<u8>();
        (0..LINKS).fold(DeviceBuffer::from_dlpack(tensor).unwrap(), |inner, _| {
            let (device, stream) = (Device::CPU, Stream::LEGACY_DEFAULT);
            // SAFETY: the owner keeps these four bytes alive, and never uses them.
            unsafe { DeviceBuffer::from_raw_parts(address, 4, device, stream, Keeps(inner)) }
        })
    });
}

fn assert_chain_drops_without_exports<T: Send + 'static>(chain: impl FnOnce(ManagedTensor) -> T) {
    let (tensor, drops) = dlpack_test_support::inputs::counted(vec![1_u8; 4], &[4]);
    let chain = chain(tensor);
    assert_eq!(drops.count(), 0);
    on_a_small_stack(|| drop(chain));
    assert_eq!(drops.count(), 1);
}

#[test]
fn checked_imports_of_one_tensor_leave_nothing_behind() {
    #[derive(FromDlpack)]
    #[dlpack(from = ManagedTensor, check = accept)]
    struct Checked(ManagedTensor);

    fn accept(_: &Checked) -> Result<(), String> {
        Ok(())
    }

    impl From<ManagedTensor> for Checked {
        fn from(tensor: ManagedTensor) -> Self {
            Self(tensor)
        }
    }

    assert_chain_drops_without_exports(|tensor| {
        let import = |tensor, _| Checked::from_dlpack(tensor).unwrap().0;
        let (tensor, tally) = tally(|| (0..LINKS).fold(tensor, import));
        assert_eq!(tally.allocations - tally.frees, 1);
        tensor
    });
}

/// One crossing of some memory. Its drop counts only if that memory is still intact.
#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Link(#[dlpack(data)] Buffer<f32>, Drops);

impl Drop for Link {
    fn drop(&mut self) {
        if *self.0 == [0.0, 1.0] {
            drop(self.1.token());
        }
    }
}

#[test]
fn each_link_drops_while_its_memory_is_intact() {
    let drops = Drops::default();
    let chain = (0..LINKS).fold(ramp(2).into_dlpack().unwrap(), |tensor, _| {
        Link(Buffer::from_dlpack(tensor).unwrap(), drops.clone()).into_dlpack().unwrap()
    });
    assert_eq!(drops.count(), 0);
    on_a_small_stack(|| drop(chain));
    assert_eq!(drops.count(), LINKS);
}

#[test]
fn a_refusal_hands_the_tensor_back_inside_a_drop_at_any_depth() {
    #[derive(FromDlpack)]
    #[dlpack(try_from = Buffer<f32>)]
    struct Refused;

    impl TryFrom<Buffer<f32>> for Refused {
        type Error = &'static str;

        fn try_from(_: Buffer<f32>) -> Result<Self, Self::Error> {
            Err("never")
        }
    }

    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Imports(#[dlpack(data)] Buffer<f32>, Drops);

    impl Drop for Imports {
        fn drop(&mut self) {
            let refused = Refused::from_dlpack(ramp(3).into_dlpack().unwrap());
            if refused.is_err_and(|rejected| rejected.into_inner().shape() == [3]) {
                drop(self.1.token());
            }
        }
    }

    let handed_back = Drops::default();
    drop((0..40).fold(ramp(2).into_dlpack().unwrap(), |tensor, _| {
        Imports(Buffer::from_dlpack(tensor).unwrap(), handed_back.clone()).into_dlpack().unwrap()
    }));
    assert_eq!(handed_back.count(), 40);
}
