//! Each adapter but cudarc's. The ort tests need `ORT_DYLIB_PATH`.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::Arc;

// The glob hides none of the libraries but `ndarray`, `safetensors` and `cudarc`.
use dlpack_runtime::*;

use crate::support::{Outcome, ramp, refusal, values};

#[derive(AsDlpack, FromDlpack)]
struct Adopted<S>(#[dlpack(data)] S);

#[derive(FromDlpack)]
struct Copied<S>(#[dlpack(data, copy)] S);

#[test]
fn ndarray_arrays_views_and_handles() -> Outcome {
    use ::ndarray::{
        ArcArray2, Array2, ArrayRef2, ArrayView2, ArrayViewMut2, CowArray, Ix2, IxDyn, array, s,
    };
    use dlpack_runtime::ndarray::{ArrayHandle, ArrayHandleMut};

    implements!(Array2<u8>, ArrayViewMut2<'static, u8>, ArrayHandleMut<u8, Ix2>: IntoDlpack + AsDlpack + AsDlpackMut);
    implements!(ArcArray2<u8>, ArrayView2<'static, u8>, CowArray<'static, u8, Ix2>, ArrayHandle<u8, Ix2>: IntoDlpack + AsDlpack);
    implements!(ArrayRef2<u8>: AsDlpack + AsDlpackMut);
    implements!(ArrayHandle<u8, Ix2>, ArrayHandleMut<u8, IxDyn>: FromDlpack + Debug + Send + Sync + Unpin);

    let tensor = array![[1_u8, 2, 3], [4, 5, 6]].slice_move(s![..;-1, ..;2]).into_dlpack()?;
    assert_eq!(tensor.strides(), [-3, 2]);
    let mut corners = ArrayHandleMut::<u8, Ix2>::from_dlpack(tensor)?;
    corners.row_mut(0).fill(0);
    let mut tensor = corners.into_dlpack()?;
    ArrayViewMut2::<u8>::from_dlpack(tensor.view_mut()?)?[[0, 0]] = 9;

    let expected = array![[9, 0], [1, 3]];
    assert_eq!(ArrayView2::<u8>::from_dlpack(tensor.view())?, expected);
    assert_eq!(Adopted::<ArrayView2<u8>>::from_dlpack(tensor.view())?.0, expected);
    assert_eq!(Copied::<Array2<u8>>::from_dlpack(tensor.view())?.0, expected);
    assert_eq!(Copied::<ArcArray2<u8>>::from_dlpack(tensor.view())?.0, expected);

    // These are the array's methods, which the handle's own would hide.
    let handle = Adopted::<ArrayHandle<u8, Ix2>>::from_dlpack(tensor)?.0;
    let (owned, view): (Array2<u8>, ArrayView2<u8>) = (handle.to_owned(), handle.view());
    assert_eq!((handle.shape(), handle.strides()), (&[2_usize, 2][..], &[-3_isize, 2][..]));
    assert_eq!((owned, view.sum(), handle.len(), handle.ndim()), (expected, 13, 4, 2));
    Ok(())
}

#[test]
fn nalgebra_matrices_and_views() -> Outcome {
    use nalgebra::{DMatrix, DMatrixView, DMatrixViewMut, DVector, Matrix2};

    implements!(Matrix2<f32>, DMatrix<f32>, DVector<f32>: IntoDlpack + AsDlpack + AsDlpackMut);
    implements!(DMatrixViewMut<'_, f32>: AsDlpack + AsDlpackMut);

    let mut tensor = Matrix2::new(1.0_f32, 2.0, 3.0, 4.0).into_dlpack()?;
    assert_eq!(tensor.strides(), [1, 2]);
    DMatrixViewMut::<f32>::from_dlpack(tensor.view_mut()?)?[(0, 1)] = 7.0;
    assert_eq!(
        values::<f32>(&DMatrixView::<f32>::from_dlpack(tensor.view())?),
        [1.0, 7.0, 3.0, 4.0]
    );
    assert_eq!(Adopted::<DMatrixView<f32>>::from_dlpack(tensor.view())?.0[(1, 0)], 3.0);
    assert_eq!(Copied::<Matrix2<f32>>::from_dlpack(tensor)?.0[(0, 1)], 7.0);
    assert_eq!(Copied::<DMatrix<f32>>::from_dlpack(ramp::<f32>(&[2, 3]))?.0[(1, 0)], 3.0);
    assert_eq!(DVector::from_element(3, 0_u8).into_dlpack()?.shape(), [3]);
    Ok(())
}

#[test]
fn images_in_each_container() -> Outcome {
    use image::{DynamicImage, GrayImage, ImageBuffer, Rgb, RgbImage};
    type In<C> = ImageBuffer<Rgb<u8>, C>;

    implements!(RgbImage, DynamicImage, In<Box<[u8]>>, In<Buffer<u8>>, In<BufferMut<u8>>: IntoDlpack + AsDlpack + AsDlpackMut);
    implements!(In<Arc<[u8]>>: IntoDlpack + AsDlpack);
    implements!(In<&mut [u8]>: AsDlpack + AsDlpackMut);

    let mut tensor = RgbImage::from_pixel(4, 2, Rgb([9, 8, 7])).into_dlpack()?;
    In::<&mut [u8]>::from_dlpack(tensor.view_mut()?)?[(3, 1)] = Rgb([1, 2, 3]);
    assert_eq!(In::<&[u8]>::from_dlpack(tensor.view())?.as_dlpack()?.shape(), [2, 4, 3]);
    assert_eq!(Copied::<RgbImage>::from_dlpack(tensor.view())?.0[(3, 1)], Rgb([1, 2, 3]));
    assert_eq!(Copied::<In<Arc<[u8]>>>::from_dlpack(tensor.view())?.0.width(), 4);
    let tensor = In::<BufferMut<u8>>::from_dlpack(tensor)?.into_dlpack()?;
    assert_eq!(Adopted::<In<Buffer<u8>>>::from_dlpack(tensor)?.0[(0, 0)], Rgb([9, 8, 7]));
    assert_eq!(DynamicImage::from(GrayImage::new(4, 2)).into_dlpack()?.shape(), [2, 4]);
    Ok(())
}

#[test]
fn arrow_arrays() -> Outcome {
    use arrow_array::{Array, ArrayRef, FixedSizeListArray, Float32Array};

    implements!(Float32Array, FixedSizeListArray, ArrayRef: IntoDlpack + AsDlpack + FromDlpack);

    let column = Float32Array::from_dlpack(ramp::<f32>(&[6]))?.slice(2, 4);
    assert_eq!(values::<f32>(&column as &dyn Array), [2.0, 3.0, 4.0, 5.0]);
    let points =
        FixedSizeListArray::from_dlpack(IntoDlpack::into_builder(column).shape([2, 2]).build()?)?;
    assert_eq!((points.len(), points.value_length()), (2, 2));
    assert_eq!(Copied::<ArrayRef>::from_dlpack(points.as_dlpack()?)?.0.len(), 2);
    // An `ArrayRef` is an `Arc`, and has impls of its own.
    let any = Adopted::<ArrayRef>::from_dlpack(points.into_dlpack()?)?.0;
    assert_eq!(any.into_dlpack()?.shape(), [2, 2]);
    Ok(())
}

#[test]
fn bytes_are_flat_storage() -> Outcome {
    use bytes::{Bytes, BytesMut};

    implements!(BytesMut: IntoDlpack + AsDlpack + AsDlpackMut);

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Message(#[dlpack(data, copy)] Bytes, #[dlpack(dtype)] DataType);

    let payload = Bytes::from_dlpack(BytesMut::from(&b"ab"[..]).into_dlpack()?)?;
    assert_eq!(values::<u8>(&payload), b"ab");
    assert!(payload.into_dlpack()?.is_read_only());
    assert_eq!(values::<f32>(&Message::from_dlpack(ramp::<f32>(&[2]))?), [0.0, 1.0]);
    Ok(())
}

#[test]
fn a_checkpoint_in_memory_and_in_a_file() -> Outcome {
    use dlpack_runtime::safetensors::Checkpoint;

    implements!(Checkpoint: Debug + Send + Sync + Unpin);

    let header =
        r#"{"__metadata__":{"by":"us"},"w":{"dtype":"U8","shape":[2],"data_offsets":[0,2]}}"#;
    let contents = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &[4, 5]].concat();
    let path = format!("{}/frozen-{}.safetensors", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    std::fs::write(&path, &contents)?;
    let file = std::fs::File::open(&path)?;
    std::fs::remove_file(path)?;
    // SAFETY: the file has no name left, so nothing can change it.
    let mapped = unsafe { Checkpoint::map(&file) }?;

    for checkpoint in [mapped, Checkpoint::new::<Vec<u8>>(contents)?] {
        assert_eq!((checkpoint.names().len(), checkpoint.tensors().len()), (1, 1));
        assert_eq!(checkpoint.names().collect::<Vec<&str>>(), ["w"]);
        assert_eq!(checkpoint.metadata(), Some(&HashMap::from([("by".into(), "us".into())])));
        let (name, tensor): (&str, Result<ManagedTensor, Error>) =
            checkpoint.tensors().next().unwrap();
        assert_eq!(tensor?.data_ptr(), checkpoint.tensor(name)?.data_ptr());
        assert_eq!(*BufferMut::<u8>::from_dlpack(checkpoint.copy("w")?)?, [4, 5]);
    }
    assert_eq!(Checkpoint::new([1_u8]).unwrap_err().into_inner(), [1]);
    Ok(())
}

#[test]
fn candle_copies_and_lends() -> Outcome {
    use candle_core::Tensor;

    let source = ramp::<f32>(&[2, 2]);
    let tensor: Tensor = candle::copy_from_dlpack(source.view())?.t()?;
    assert_eq!(candle::with_view::<Vec<i64>>(&tensor, |view| view.strides().to_vec())?, [1, 2]);
    assert_eq!(values::<f32>(&candle::copy_to_dlpack(&tensor)?), [0.0, 2.0, 1.0, 3.0]);
    assert_eq!(Copied::<Tensor>::from_dlpack(source)?.0.dims(), [2, 2]);
    Ok(())
}

#[test]
fn ort_values_and_devices() -> Outcome {
    use ort::memory::MemoryInfo;
    use ort::value::{DynTensor, DynTensorRef, DynValue, Tensor, TensorRef};

    implements!(Tensor<f32>, DynTensor, DynValue: IntoDlpack + AsDlpack + AsDlpackMut);

    let tensor = Tensor::from_array(([1, 2], vec![3_f32, 4.0]))?.into_dlpack()?;
    assert_eq!(TensorRef::<f32>::from_dlpack(tensor.view())?.extract_tensor().1, [3.0, 4.0]);
    assert_eq!(
        DynTensorRef::from_dlpack(tensor.view())?.as_dlpack()?.data_ptr(),
        tensor.data_ptr()
    );
    assert_eq!(values::<f32>(&Adopted::<TensorRef<f32>>::from_dlpack(tensor.view())?), [3.0, 4.0]);
    assert_eq!(refusal(TensorRef::<u8>::from_dlpack(tensor.view())), ErrorKind::DataType);

    let memory = MemoryInfo::try_from(Device::CPU)?;
    assert_eq!([Device::try_from(&memory)?, Device::try_from(memory)?], [Device::CPU; 2]);
    Ok(())
}
