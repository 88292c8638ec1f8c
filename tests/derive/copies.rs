//! `#[dlpack(data, copy)]`.

use std::borrow::Cow;
use std::sync::Arc;

use dlpack_runtime::{
    AsDlpack, Buffer, DataType, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor,
};
use dlpack_test_support::*;

#[derive(IntoDlpack, FromDlpack)]
struct Copied<S> {
    #[dlpack(data, copy)]
    data: S,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn transposed() -> ManagedTensor {
    strided(ramp::<i32>(6), &[2, 3], &[1, 2], 0)
}

const TRANSPOSED: [i32; 6] = [0, 2, 4, 1, 3, 5];

#[test]
fn containers_copy_and_release_the_tensor_at_once() {
    macro_rules! copies {
        ($($storage:ty),*) => {$(
            for (input, expected) in [(transposed(), &TRANSPOSED[..]), (tensor(ramp::<i32>(6), &[2, 3]), &ramp(6))] {
                let (input, drops) = counted(input);
                let copied = Copied::<$storage>::from_dlpack(input).unwrap();
                assert_eq!((&copied.data[..], copied.shape, drops.count()), (expected, [2, 3], 1));
            }
        )*};
    }
    copies!(Vec<i32>, Box<[i32]>, [i32; 6], Box<[i32; 6]>);
    copies!(Arc<[i32]>, Arc<Vec<i32>>, Cow<'static, [i32]>);
}

#[test]
fn a_buffer_adopts_what_it_can() {
    let (input, drops) = counted(tensor(ramp::<i32>(6), &[2, 3]));
    let start = address(&input);
    let copied = Copied::<Buffer<i32>>::from_dlpack(input).unwrap();
    assert_eq!((copied.data.as_ptr().addr(), drops.count()), (start, 0));
    assert!(copied.into_dlpack().unwrap().is_read_only());
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_buffer_copies_the_rest_into_aligned_writable_memory() {
    let (input, drops) = counted(transposed());
    let copied = Copied::<Buffer<i32>>::from_dlpack(input).unwrap();
    assert_eq!((&*copied.data, drops.count()), (&TRANSPOSED[..], 1));
    let output = copied.into_dlpack().unwrap();
    assert_eq!((address(&output) % 256, output.is_read_only()), (0, false));
}

#[test]
fn a_copy_can_be_taken_from_a_view() {
    let input = tensor(ramp::<i32>(6), &[2, 3]);
    let buffer = Copied::<Buffer<i32>>::from_dlpack(input.view()).unwrap();
    let vec = Copied::<Vec<i32>>::from_dlpack(input.view()).unwrap();
    assert_ne!(buffer.data.as_ptr().addr(), address(&input));
    drop(input);
    assert_eq!((buffer.data.to_vec(), vec.data), (ramp(6), ramp(6)));
}

#[test]
fn a_copy_never_casts() {
    let text = "expected float32[_, _], got int32[2, 3]";
    refuses::<Copied<Vec<f32>>>(transposed(), ErrorKind::DataType, text);
    refuses::<Copied<Buffer<f32>>>(transposed(), ErrorKind::DataType, text);
}

#[test]
fn an_inline_array_takes_only_its_own_length() {
    refuses::<Copied<[i32; 4]>>(transposed(), ErrorKind::Shape, "the 4 elements");
    refuses::<Copied<Box<[i32; 8]>>>(transposed(), ErrorKind::Shape, "the 8 elements");
}

#[test]
fn strides_and_offset_describe_the_copy() {
    #[derive(AsDlpack, FromDlpack)]
    struct Described {
        #[dlpack(data, copy)]
        data: Vec<i32>,
        #[dlpack(shape)]
        shape: [usize; 2],
        #[dlpack(strides, bytes)]
        strides: [isize; 2],
        #[dlpack(offset)]
        offset: usize,
    }
    let value = Described::from_dlpack(strided(ramp::<i32>(9), &[2, 2], &[-6, 2], 6)).unwrap();
    assert_eq!((&value.data[..], value.strides, value.offset), (&[6, 8, 0, 2][..], [8, 4], 0));
    assert_eq!(values::<i32>(value.as_dlpack().unwrap()), value.data);
}

#[test]
fn a_padded_type_adopts_padding_and_copies_other_layouts() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_, _], strides = [pitch, 1])]
    struct Padded {
        #[dlpack(data, copy)]
        data: Buffer<i32>,
        pitch: usize,
    }
    let input = strided(ramp::<i32>(8), &[2, 3], &[5, 1], 0);
    let start = address(&input);
    let adopted = Padded::from_dlpack(input).unwrap();
    assert_eq!((adopted.data.as_ptr().addr(), adopted.pitch), (start, 5));
    let copied = Padded::from_dlpack(transposed()).unwrap();
    assert_eq!((&*copied.data, copied.pitch), (&TRANSPOSED[..], 3));
}

#[test]
fn a_copy_follows_the_order_of_its_type() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [2, 3], order = "F")]
    struct Columns(#[dlpack(data, copy)] Vec<i32>);

    assert_eq!(
        Columns::from_dlpack(tensor(ramp::<i32>(6), &[2, 3])).unwrap().0,
        [0, 3, 1, 4, 2, 5]
    );
}

#[test]
fn bytes_of_a_run_time_dtype_are_copied_by_whole_elements() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_, _])]
    struct Bytes(#[dlpack(data, copy)] Buffer<u8>, #[dlpack(dtype)] DataType);

    let Bytes(bytes, dtype) = Bytes::from_dlpack(transposed()).unwrap();
    assert_eq!((&*bytes, dtype), (bytemuck::bytes_of(&TRANSPOSED), DataType::I32));
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_copy_too_large_to_allocate_is_an_error() {
    let huge = || strided(vec![0_i32], &[1 << 31, 1 << 31], &[0, 0], 0);
    let buffer = Copied::<Buffer<i32>>::from_dlpack(huge()).err().unwrap();
    let vec = Copied::<Vec<i32>>::from_dlpack(huge()).err().unwrap();
    for rejected in [buffer, vec] {
        assert_eq!(rejected.error().kind(), ErrorKind::OutOfMemory, "{rejected}");
        assert_eq!(rejected.into_inner().shape(), [1 << 31, 1 << 31]);
    }
}

#[test]
fn the_strides_describe_the_copy_that_a_variant_makes() {
    #[derive(FromDlpack)]
    enum Mixed<S> {
        Shared(Buffer<u8>),
        Copied(S),
    }
    #[derive(FromDlpack)]
    #[dlpack(shape = [2, 3])]
    struct Strided(#[dlpack(data, copy)] Mixed<Vec<i32>>, #[dlpack(strides)] [usize; 2]);

    let Strided(data, strides) = Strided::from_dlpack(transposed()).unwrap();
    assert!(matches!(data, Mixed::Copied(copy) if copy == TRANSPOSED));
    assert_eq!(strides, [3, 1]);
    let Strided(data, strides) =
        Strided::from_dlpack(strided(ramp::<u8>(6), &[2, 3], &[1, 2], 0)).unwrap();
    assert!(matches!(data, Mixed::Shared(shared) if *shared == ramp::<u8>(6)));
    assert_eq!(strides, [1, 2]);
}
