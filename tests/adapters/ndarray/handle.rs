use std::sync::Mutex;

use dlpack_runtime::ndarray::{ArrayHandle, ArrayHandleMut};
use dlpack_runtime::{AsDlpack, AsDlpackMut, Device, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::inputs::{address, counted, on_device, packed, ramp, strided, values};
use dlpack_test_support::{assert_handed_back, assert_refused, never};
use ndarray::{Axis, Ix1, Ix2, IxDyn, array};

#[test]
fn a_handle_keeps_the_tensor_alive_through_an_export() {
    let (tensor, drops) = counted(ramp(6), &[2, 3]);
    let first = tensor.data_ptr();
    let handle = ArrayHandle::<f32, Ix2>::from_dlpack(tensor).unwrap();
    assert_eq!((address(handle.as_ptr()), handle[[1, 2]]), (address(first), 5.0));
    assert_eq!(handle.as_dlpack().unwrap().data_ptr(), first);

    let tensor = std::thread::spawn(|| handle.into_dlpack().unwrap()).join().unwrap();
    assert_eq!((tensor.data_ptr(), tensor.is_read_only(), drops.count()), (first, true, 0));
    drop(tensor);
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_mutable_handle_writes_between_gaps_and_exports_its_present_layout() {
    let tensor = strided(ramp(12), &[2, 2], &[-6, 2], 6);
    let mut handle = ArrayHandleMut::<f32, Ix2>::from_dlpack(tensor).unwrap();
    assert_eq!(handle.view(), array![[6.0, 8.0], [0.0, 2.0]]);
    handle.row_mut(0).fill(-1.0);
    handle.invert_axis(Axis(0));
    assert_eq!(handle.as_dlpack_mut().unwrap().strides(), [6, 2]);

    let first = address(handle.as_ptr());
    let tensor = handle.into_dlpack().unwrap();
    assert_eq!((address(tensor.data_ptr()), tensor.is_read_only()), (first, false));
    assert_eq!(values::<f32>(&tensor.view()), [0.0, 2.0, -1.0, -1.0]);
}

#[test]
fn a_mutable_handle_refuses_what_it_may_not_write() {
    let import = ArrayHandleMut::<f32, IxDyn>::from_dlpack;
    let frozen = ramp(2).into_builder().read_only().build().unwrap();
    assert_refused(import(frozen), ErrorKind::ReadOnly, "read-only");
    assert_refused(import(strided(ramp(3), &[2, 3], &[0, 1], 0)), ErrorKind::Layout, "overlap");
    assert_refused(import(strided(ramp(3), &[2, 2], &[1, 1], 0)), ErrorKind::Layout, "overlap");
    assert_refused(import(on_device(Device::rocm(1), &[2])), ErrorKind::Device, "rocm:1");
}

#[test]
fn mutable_booleans_with_gaps_are_not_exported() {
    let tensor = strided(vec![true; 3], &[2], &[2], 0);
    let handle = ArrayHandleMut::<bool, Ix1>::from_dlpack(tensor).unwrap();
    assert_refused(handle.into_dlpack(), ErrorKind::Layout, "export a copy");
}

#[test]
fn a_refused_tensor_comes_back() {
    let (tensor, drops) = counted(ramp(6), &[6]);
    let tensor = ArrayHandle::<f32, Ix2>::from_dlpack(tensor).unwrap_err().into_inner();
    assert_eq!((values::<f32>(&tensor.view()), drops.count()), (ramp(6), 0));
}

#[test]
fn a_handle_that_gives_its_memory_back_can_no_longer_read_it() {
    static SEEN: Mutex<Vec<Vec<f32>>> = Mutex::new(Vec::new());

    #[derive(FromDlpack)]
    #[dlpack(check = never)]
    struct Shared(#[dlpack(data)] ArrayHandle<f32, IxDyn>);
    #[derive(FromDlpack)]
    #[dlpack(check = never)]
    struct Mutable(#[dlpack(data)] ArrayHandleMut<f32, IxDyn>);

    impl Drop for Shared {
        fn drop(&mut self) {
            SEEN.lock().unwrap().push(self.0.iter().copied().collect());
        }
    }

    impl Drop for Mutable {
        fn drop(&mut self) {
            self.0.fill(-1.0);
        }
    }

    for shape in [&[1, 1][..], &[]] {
        assert_handed_back::<Shared, f32>(packed(vec![7_f32], shape));
        assert_handed_back::<Mutable, f32>(packed(vec![7_f32], shape));
    }
    assert_eq!(*SEEN.lock().unwrap(), [vec![], vec![0.0]]);
}

#[test]
fn a_handle_is_a_data_field() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [n, n])]
    struct Square {
        #[dlpack(data)]
        cells: ArrayHandleMut<f32, Ix2>,
        #[dlpack(device)]
        device: Device,
        n: u8,
    }

    let tensor = strided(ramp(4), &[2, 2], &[1, 2], 0);
    let first = tensor.data_ptr();
    let mut square = Square::from_dlpack(tensor).unwrap();
    assert_eq!((square.n, square.device), (2, Device::CPU));
    square.cells.diag_mut().fill(9.0);
    let tensor = square.into_dlpack().unwrap();
    assert_eq!((tensor.data_ptr(), values(&tensor.view())), (first, vec![9_f32, 2.0, 1.0, 9.0]));
    assert_refused(Square::from_dlpack(packed(ramp(6), &[2, 3])), ErrorKind::Shape, "[n, n]");
    assert_eq!(Square::from_dlpack(packed(ramp(0), &[0, 0])).unwrap().cells.dim(), (0, 0));
}
