//! Types with the kinds of fields that tensor-like structs have in public crates. Each test names
//! the crate whose struct it is modelled on.

use std::num::NonZeroUsize;
use std::sync::Arc;

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, DataType, Element, ErrorKind, FromDlpack, IntoDlpack,
};
use dlpack_test_support::*;

/// v_frame's `Plane`: a border on every side, and non-zero sizes in a nested struct.
#[test]
fn a_video_plane_with_a_border() {
    struct Extent {
        columns: NonZeroUsize,
        rows: NonZeroUsize,
        pitch: NonZeroUsize,
        border: usize,
    }
    #[derive(IntoDlpack)]
    #[dlpack(
        shape = [self.extent.rows, self.extent.columns],
        strides = [self.extent.pitch, 1],
        offset = self.extent.border * (self.extent.pitch.get() + 1),
    )]
    struct Luma<T> {
        #[dlpack(data)]
        samples: Box<[T]>,
        extent: Extent,
    }
    let [columns, rows, pitch] = [3, 2, 5].map(|size| NonZeroUsize::new(size).unwrap());
    let extent = Extent { columns, rows, pitch, border: 1 };
    let luma = Luma { samples: ramp::<u16>(20).into(), extent };
    let first = (&raw const luma.samples[6]).addr();
    let output = luma.into_dlpack().unwrap();
    assert_eq!(
        (address(&output), values::<u16>(output.view())),
        (first, vec![6, 7, 8, 11, 12, 13])
    );
}

/// imgref's `Img`: generic over its container, and so over its pixel, with a stride in pixels.
#[test]
fn an_image_that_is_generic_over_its_container() {
    // A shape expression leaves out the pixel's axis, as `..element` does in `libraries.rs`.
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = self.size(), strides = [pitch, 1], from = RawPicture<C>)]
    struct Picture<C> {
        #[dlpack(data)]
        container: C,
        pitch: usize,
        width: u32,
        height: u32,
    }
    impl<C> Picture<C> {
        fn size(&self) -> [u32; 2] {
            [self.height, self.width]
        }
    }
    #[derive(FromDlpack)]
    #[dlpack(strides = [self.2, 1])]
    struct RawPicture<C>(#[dlpack(data)] C, #[dlpack(shape)] [u32; 2], usize);
    impl<C> From<RawPicture<C>> for Picture<C> {
        fn from(RawPicture(container, [height, width], pitch): RawPicture<C>) -> Self {
            Self { container, pitch, width, height }
        }
    }
    let grey = Picture { container: ramp::<u8>(6), pitch: 3, width: 2, height: 2 };
    assert_eq!(values::<u8>(grey.as_dlpack().unwrap()), [0, 1, 3, 4]);

    let container = vec![[0, 1, 2], [9, 9, 9], [3, 4, 5_u8]];
    let start = container.as_ptr();
    let output = Picture { container, pitch: 2, width: 1, height: 2 }.into_dlpack().unwrap();
    assert_eq!((output.shape(), values::<u8>(output.view())), (&[2, 1, 3][..], ramp(6)));
    let borrowed = Picture::<&[[u8; 3]]>::from_dlpack(output.view()).unwrap();
    assert_eq!((borrowed.container.as_ptr(), borrowed.pitch, borrowed.height), (start, 2, 2));
}

/// fast_image_resize's `Image`: bytes that are owned or borrowed, and one enum for both the dtype
/// and the channels.
#[test]
fn an_image_with_a_run_time_pixel_format() {
    enum Bytes<'a> {
        Lent(&'a mut [u8]),
        Own(Vec<u8>),
    }
    #[derive(Clone, Copy)]
    enum Format {
        Rgb8,
        Grey16,
    }
    #[derive(IntoDlpack, AsDlpackMut)]
    #[dlpack(
        data_mut = match &mut self.bytes { Bytes::Lent(slice) => slice, Bytes::Own(vec) => &mut vec[..] },
        shape = [height, width, match self.format { Format::Rgb8 => 3, Format::Grey16 => 1 }],
        dtype = match self.format { Format::Rgb8 => DataType::U8, Format::Grey16 => DataType::U16 },
    )]
    struct Canvas<'a> {
        width: u32,
        height: u32,
        bytes: Bytes<'a>,
        format: Format,
    }
    let own = Canvas { width: 2, height: 1, bytes: Bytes::Own(ramp(6)), format: Format::Rgb8 };
    let output = own.into_dlpack().unwrap();
    assert_eq!((output.shape(), values::<u8>(output.view())), (&[1, 2, 3][..], ramp(6)));

    let mut words = [0_u16; 2];
    let bytes = Bytes::Lent(bytemuck::bytes_of_mut(&mut words));
    let mut lent = Canvas { width: 2, height: 1, bytes, format: Format::Grey16 };
    lent.as_dlpack_mut().unwrap().into_slice::<u16>().unwrap()[1] = 1000;
    assert_eq!(words, [0, 1000]);
}

/// tiny-skia's `Pixmap`: RGBA bytes in a `Vec`, and a size that only its constructor can make.
#[test]
fn a_pixmap_with_an_opaque_size() {
    struct Size(u32, u32);
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [self.size.1, self.size.0, 4], from = RawSurface)]
    struct Surface {
        #[dlpack(data)]
        rgba: Vec<u8>,
        size: Size,
    }
    #[derive(FromDlpack)]
    #[dlpack(shape = [height, width, 4])]
    struct RawSurface {
        #[dlpack(data, copy)]
        rgba: Vec<u8>,
        width: std::num::NonZeroU32,
        height: std::num::NonZeroU32,
    }
    impl From<RawSurface> for Surface {
        fn from(raw: RawSurface) -> Self {
            Self { rgba: raw.rgba, size: Size(raw.width.get(), raw.height.get()) }
        }
    }
    let surface = Surface::from_dlpack(tensor(ramp::<u8>(8), &[1, 2, 4])).unwrap();
    assert_eq!((surface.size.0, surface.size.1, &surface.rgba), (2, 1, &ramp(8)));
    assert_eq!(surface.into_dlpack().unwrap().shape(), [1, 2, 4]);
    refuses::<Surface>(tensor(ramp::<u8>(0), &[0, 2, 4]), ErrorKind::Shape, "`height`");
}

/// audio-blocks' `Interleaved`: fewer frames and channels in use than were allocated.
#[test]
fn an_audio_block_with_spare_capacity() {
    #[derive(IntoDlpack, AsDlpackMut)]
    #[dlpack(shape = [frames, channels], strides = [room_for_channels, 1])]
    struct Block<S> {
        #[dlpack(data)]
        samples: Box<[S]>,
        channels: u16,
        frames: usize,
        room_for_channels: u16,
    }
    let samples = ramp::<f32>(16).into();
    let mut block = Block { samples, channels: 2, frames: 2, room_for_channels: 4 };
    assert_eq!(block.as_dlpack_mut().unwrap().data_ptr().addr(), block.samples.as_ptr().addr());
    assert_eq!(values::<f32>(block.into_dlpack().unwrap().view()), [0.0, 1.0, 4.0, 5.0]);
}

/// symphonia's `AudioBuffer`: an allocation for each channel, in an enum of sample types. No tensor
/// can span them, so each channel is one.
#[test]
fn planar_audio_lends_one_channel_at_a_time() {
    struct Planar<S> {
        planes: smallvec::SmallVec<[Vec<S>; 2]>,
        frames: usize,
    }
    #[derive(IntoDlpack)]
    #[dlpack(data = &self.0.planes.get(self.1).ok_or("no such channel")?[..self.0.frames])]
    #[dlpack(shape = [_])]
    struct Channel<S: Element>(Arc<Planar<S>>, usize);
    #[derive(IntoDlpack)]
    enum AnyChannel {
        I16(Channel<i16>),
    }
    let audio = Arc::new(Planar { planes: [ramp(4), vec![7, 8, 9, 0]].into(), frames: 3 });
    let channel = |index| AnyChannel::I16(Channel(Arc::clone(&audio), index));
    let right = channel(1).into_dlpack().unwrap();
    assert_eq!(address(&right), audio.planes[1].as_ptr().addr());
    assert_eq!(values::<i16>(right.view()), [7, 8, 9]);
    cannot_export(channel(2), ErrorKind::Check, "no such channel");
}

/// ros_pointcloud2's `PointCloud2Msg`: records in bytes, with steps and field offsets in bytes.
#[test]
fn a_point_cloud_message_of_byte_records() {
    struct Column {
        name: &'static str,
        start: u32,
    }
    #[derive(IntoDlpack)]
    #[dlpack(shape = [self.grid.0, self.grid.1, 3], dtype = DataType::F32)]
    #[dlpack(strides = [row_bytes, point_bytes, 4], offset = self.start_of("x")?, bytes)]
    struct Scan {
        #[dlpack(data)]
        records: Buffer<u8>,
        grid: (u32, u32),
        columns: Vec<Column>,
        point_bytes: u32,
        row_bytes: u32,
    }
    impl Scan {
        fn start_of(&self, name: &str) -> Result<u32, String> {
            let column = self.columns.iter().find(|column| column.name == name);
            column.map(|column| column.start).ok_or(format!("no column `{name}`"))
        }
    }
    let records = Buffer::copy_of(bytemuck::cast_slice(&ramp::<f32>(10)));
    let scan = Scan { records, grid: (1, 2), columns: vec![], point_bytes: 20, row_bytes: 40 };
    let mut scan = cannot_export(scan, ErrorKind::Check, "no column `x`");
    scan.columns.push(Column { name: "x", start: 4 });
    let first = (&raw const scan.records[4]).addr();
    let output = scan.into_dlpack().unwrap();
    assert_eq!(address(&output), first);
    assert_eq!(values::<f32>(output.view()), [1.0, 2.0, 3.0, 6.0, 7.0, 8.0]);
}

/// grid's `Grid`: a matrix whose order is a run-time value.
#[test]
fn a_matrix_of_either_order() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [rows, columns])]
    #[dlpack(strides = if self.by_column { [1, self.rows] } else { [self.columns, 1] })]
    struct Board<T> {
        #[dlpack(data)]
        cells: Vec<T>,
        columns: usize,
        rows: usize,
        by_column: bool,
    }
    for (by_column, expected) in [(false, [0, 1, 2, 3, 4, 5]), (true, [0, 2, 4, 1, 3, 5])] {
        let board = Board { cells: ramp::<i64>(6), columns: 3, rows: 2, by_column };
        assert_eq!(values::<i64>(board.into_dlpack().unwrap().view()), expected);
    }
}

/// nifti's `InMemNiftiVolume`: column-major bytes, with the rank in the first of eight sizes.
#[test]
fn a_medical_volume_with_a_counted_shape() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = &self.sizes[1..=usize::from(self.sizes[0])], dtype = self.dtype()?, order = "F")]
    struct Scan {
        sizes: [u16; 8],
        #[dlpack(data)]
        voxels: Buffer<u8>,
        native_endian: bool,
    }
    impl Scan {
        fn dtype(&self) -> Result<DataType, &'static str> {
            if self.native_endian { Ok(DataType::I16) } else { Err("swap the bytes first") }
        }
    }
    let voxels = Buffer::copy_of(bytemuck::cast_slice(&ramp::<i16>(6)));
    let scan = Scan { sizes: [2, 2, 3, 1, 1, 1, 1, 1], voxels, native_endian: false };
    let scan = cannot_export(scan, ErrorKind::Check, "swap the bytes first");
    let output = Scan { native_endian: true, ..scan }.into_dlpack().unwrap();
    assert_eq!(
        (output.shape(), values::<i16>(output.view())),
        (&[2, 3][..], vec![0, 2, 4, 1, 3, 5])
    );
}

/// gguf-rs-lib's `TensorInfo` and `TensorData`: a slice of a shared blob, with the fastest size
/// first, and quantised types that DLPack has no name for.
#[test]
fn model_weights_in_a_shared_blob() {
    #[derive(Clone)]
    struct TypeCode(u32);
    impl TryFrom<TypeCode> for DataType {
        type Error = ();
        fn try_from(code: TypeCode) -> Result<Self, ()> {
            [Self::F32, Self::F16].get(code.0 as usize).copied().ok_or(())
        }
    }
    #[derive(IntoDlpack)]
    #[dlpack(data = &self.blob[..], shape = self.sizes.iter().rev().copied().collect::<Vec<_>>())]
    struct Weight {
        blob: Arc<Buffer<u8>>,
        sizes: Vec<u64>,
        #[dlpack(offset, bytes)]
        start: u64,
        #[dlpack(dtype)]
        code: TypeCode,
    }
    let blob = Arc::new(Buffer::copy_of(bytemuck::cast_slice(&ramp::<f32>(12))));
    let weight = |start, code| Weight { blob: Arc::clone(&blob), sizes: vec![3, 1], start, code };
    let output = weight(32, TypeCode(0)).into_dlpack().unwrap();
    assert_eq!((address(&output), output.is_read_only()), (blob.as_ptr().addr() + 32, true));
    assert_eq!((output.shape(), values::<f32>(output.view())), (&[1, 3][..], vec![8.0, 9.0, 10.0]));
    cannot_export(weight(40, TypeCode(0)), ErrorKind::Layout, "covers bytes 40 to 52");
    cannot_export(weight(0, TypeCode(8)), ErrorKind::DataType, "`code` has no DLPack dtype");
}
