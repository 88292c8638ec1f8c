use std::sync::Arc;

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, BufferMut, DataType, Device, ErrorKind, FromDlpack, IntoDlpack,
};
use dlpack_test_support::inputs::{address, counted, on_device, packed, strided, values};
use dlpack_test_support::{assert_handed_back, assert_refused, never};
use image::{ColorType, DynamicImage, GrayImage, ImageBuffer, Luma, Rgb, RgbImage};

type Adopted<P> = ImageBuffer<P, Buffer<u8>>;

fn samples(len: u8) -> Vec<u8> {
    (0..len).collect()
}

#[test]
fn an_image_exports_in_place_as_height_width_channels() {
    let mut image = RgbImage::from_raw(4, 2, samples(24)).unwrap();
    image.as_dlpack_mut().unwrap().into_slice::<u8>().unwrap()[3] = 99;
    assert_eq!(image[(1, 0)], Rgb([99, 4, 5]));
    let (first, expected) = (address(image.as_ptr()), image.to_vec());
    let tensor = image.into_dlpack().unwrap();
    assert_eq!((tensor.shape(), address(tensor.data_ptr())), (&[2, 4, 3][..], first));
    assert_eq!((values(&tensor.view()), tensor.is_read_only()), (expected, false));

    assert_eq!(GrayImage::new(4, 2).into_dlpack().unwrap().shape(), [2, 4]);
    assert_eq!(RgbImage::new(0, 2).into_dlpack().unwrap().shape(), [2, 0, 3]);
}

#[test]
fn a_container_may_be_too_long_borrowed_or_shared() {
    let long = GrayImage::from_raw(2, 2, samples(9)).unwrap().into_dlpack().unwrap();
    assert_eq!(values::<u8>(&long.view()), samples(4));

    let shared: Arc<[u8]> = samples(9).into();
    let sliced = ImageBuffer::<Luma<u8>, _>::from_raw(2, 1, &shared[5..]).unwrap();
    assert_eq!(address(sliced.as_dlpack().unwrap().data_ptr()), address(&shared[5]));
    let image = ImageBuffer::<Rgb<u8>, _>::from_raw(3, 1, shared).unwrap();
    assert!(image.into_dlpack().unwrap().is_read_only());
}

#[test]
fn every_dynamic_image_exports_in_place() {
    use ColorType::*;
    let kinds = [
        (DataType::U8, &[L8, La8, Rgb8, Rgba8][..]),
        (DataType::U16, &[L16, La16, Rgb16, Rgba16]),
        (DataType::F32, &[Rgb32F, Rgba32F]),
    ];
    for (dtype, colours) in kinds {
        for &colour in colours {
            let image = DynamicImage::new(5, 2, colour);
            let (first, channels) = (address(image.as_bytes()), i64::from(colour.channel_count()));
            let tensor = image.into_dlpack().unwrap();
            assert_eq!(tensor.shape(), &[2, 5, channels][..if channels == 1 { 2 } else { 3 }]);
            assert_eq!((tensor.dtype(), address(tensor.data_ptr())), (dtype, first));
        }
    }
}

#[test]
fn an_image_adopts_a_tensor_and_exports_it_again() {
    let (tensor, drops) = counted(samples(24), &[2, 4, 3]);
    let first = tensor.data_ptr();
    let image = Adopted::<Rgb<u8>>::from_dlpack(tensor).unwrap();
    assert_eq!((image.dimensions(), image[(3, 1)]), ((4, 2), Rgb([21, 22, 23])));
    assert_eq!(address(image.as_ptr()), address(first));
    let tensor = image.into_dlpack().unwrap();
    assert_eq!((tensor.data_ptr(), tensor.is_read_only(), drops.count()), (first, true, 0));
    drop(tensor);
    assert_eq!(drops.count(), 1);

    let own = Adopted::<Luma<u8>>::from_raw(2, 2, Buffer::zeroed(4)).unwrap();
    assert!(!own.into_dlpack().unwrap().is_read_only());
}

#[test]
fn grey_imports_with_or_without_its_channel() {
    for shape in [&[2, 3][..], &[2, 3, 1]] {
        let image = Adopted::<Luma<u8>>::from_dlpack(packed(samples(6), shape)).unwrap();
        assert_eq!((image.dimensions(), image[(2, 1)]), ((3, 2), Luma([5])));
    }
    let empty = Adopted::<Luma<u8>>::from_dlpack(packed(samples(0), &[0, 7])).unwrap();
    assert_eq!(empty.dimensions(), (7, 0));
}

#[test]
fn mutable_and_borrowed_images_import() {
    let mut image =
        ImageBuffer::<Luma<u8>, BufferMut<u8>>::from_dlpack(packed(samples(4), &[2, 2])).unwrap();
    image.put_pixel(0, 1, Luma([70]));
    let mut tensor = image.into_dlpack().unwrap();
    let lent = tensor.view_mut().unwrap();
    ImageBuffer::<Luma<u8>, &mut [u8]>::from_dlpack(lent).unwrap().put_pixel(1, 1, Luma([80]));
    let view = ImageBuffer::<Luma<u8>, &[u8]>::from_dlpack(tensor.view()).unwrap();
    assert_eq!(view.into_raw(), [0, 1, 70, 80]);
}

#[test]
fn a_wrong_tensor_is_refused_by_its_cause() {
    let import = Adopted::<Rgb<u8>>::from_dlpack;
    let expected =
        "cannot import ImageBuffer: expected uint8[height, width, 3], got uint8[1, 2, 4]";
    assert_refused(import(packed(samples(8), &[1, 2, 4])), ErrorKind::Shape, expected);
    assert_refused(import(packed(samples(6), &[2, 3])), ErrorKind::Rank, "got uint8[2, 3]");
    assert_refused(import(packed(vec![0_u16; 3], &[1, 1, 3])), ErrorKind::DataType, "uint16");
    assert_refused(import(packed(samples(0), &[0, 1 << 32, 3])), ErrorKind::Shape, "width");
    let planar = strided(samples(12), &[2, 2, 3], &[2, 1, 4], 0);
    assert_refused(import(planar), ErrorKind::Layout, "`copy`");
    let far =
        ImageBuffer::<Luma<f32>, Buffer<f32>>::from_dlpack(on_device(Device::cuda(0), &[2, 2]));
    assert_refused(far, ErrorKind::Device, "cuda:0");
}

#[test]
fn an_image_is_a_data_field() {
    #[derive(IntoDlpack, FromDlpack)]
    struct Photo(#[dlpack(data, copy)] Adopted<Rgb<u8>>);
    #[derive(FromDlpack)]
    struct Owned(#[dlpack(data, copy)] RgbImage);
    #[derive(FromDlpack)]
    #[dlpack(check = never)]
    struct Picky(#[dlpack(data)] Adopted<Luma<u8>>);

    let planar = || strided(samples(12), &[2, 2, 3], &[2, 1, 4], 0);
    assert_eq!(Photo::from_dlpack(planar()).unwrap().0[(1, 1)], Rgb([3, 7, 11]));
    assert_eq!(Owned::from_dlpack(planar()).unwrap().0[(1, 0)], Rgb([1, 5, 9]));
    let tensor = packed(samples(12), &[2, 2, 3]);
    let first = tensor.data_ptr();
    assert_eq!(Photo::from_dlpack(tensor).unwrap().into_dlpack().unwrap().data_ptr(), first);
    assert_handed_back::<Picky, u8>(packed(samples(4), &[2, 2, 1]));
}
