//! How often conversions allocate, under a counting allocator.

use dlpack_runtime::prelude::*;
use dlpack_test_support::allocator::{allocating, bytes_allocated, tally};
use dlpack_test_support::floats::ramp;
use dlpack_test_support::producer::Producer;
use dlpack_test_support::types::{Counted, Matrix};

#[derive(IntoDlpack, FromDlpack)]
struct Ranked<const N: usize> {
    #[dlpack(data)]
    values: BufferMut<f32>,
    #[dlpack(shape)]
    shape: [usize; N],
    #[dlpack(strides)]
    strides: [usize; N],
}

fn round_trip<const N: usize>() {
    let values = ramp(1 << N);
    let values = allocating(0, || values.into());
    let value = Ranked { values, shape: [2; N], strides: std::array::from_fn(|k| 1 << k) };
    allocating(0, || value.as_dlpack().unwrap());
    let pointer = allocating(1, || value.into_dlpack().unwrap().into_raw());
    // SAFETY: `into_raw` gave it up.
    let tensor = allocating(0, || unsafe { ManagedTensor::from_raw(pointer) }.unwrap());
    assert_eq!(allocating(0, || Ranked::<N>::from_dlpack(tensor).unwrap()).shape, [2; N]);
}

#[test]
fn an_export_allocates_once_and_an_import_never() {
    round_trip::<0>();
    round_trip::<1>();
    round_trip::<3>();
    round_trip::<6>();
    round_trip::<8>();
}

#[test]
fn a_dynamic_shape_exports_in_one_allocation() {
    #[derive(IntoDlpack)]
    struct Dynamic(#[dlpack(data)] Vec<f32>, #[dlpack(shape)] Vec<usize>);

    let value = Dynamic(ramp(64), vec![2; 6]);
    allocating(1, || value.into_dlpack().unwrap());
}

#[test]
fn a_check_and_a_copy_that_can_adopt_allocate_nothing() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = starts_at_zero)]
    struct Checked(#[dlpack(data, copy)] Buffer<f32>);

    fn starts_at_zero(checked: &Checked) -> Result<(), &'static str> {
        if checked.0[0] == 0.0 { Ok(()) } else { Err("it starts elsewhere") }
    }

    let tensor = Producer::new(&[4], None).import().unwrap();
    allocating(0, || Checked::from_dlpack(tensor).unwrap());
}

#[test]
fn every_path_frees_what_it_allocates() {
    let ((), tally) = tally(|| {
        drop(Counted::new().0.into_dlpack());
        drop(Counted::new().0.into_builder().shape([7]).build());
        drop(Matrix { values: ramp(5).into(), shape: [2, 3], device: Device::CPU }.into_dlpack());
        drop(Matrix::from_dlpack(Producer::new(&[6], None).import().unwrap()));
        drop(Producer::new(&[1; 20], None).import().unwrap().view().copy());
        drop(Producer::new(&[-1; 20], None).import());
        // Above rank 8 the axes are allocated.
        for shape in [&[1][..], &[1; 20]] {
            let tensor = ramp(1).into_builder().shape(shape).build().unwrap();
            // SAFETY: `into_raw_legacy` gave it up.
            let tensor =
                unsafe { ManagedTensor::from_raw_legacy(tensor.into_raw_legacy().unwrap()) };
            // SAFETY: `into_raw` gave it up, under a new header.
            drop(unsafe { ManagedTensor::from_raw(tensor.unwrap().into_raw()) });
        }
    });
    assert_eq!(tally.frees, tally.allocations);
}

#[test]
fn a_record_allocates_in_proportion_to_its_members() {
    #[derive(IntoTensors, FromTensors)]
    struct Layer {
        #[dlpack(shape = [d])]
        weight: Buffer<f32>,
        #[dlpack(shape = [d])]
        bias: Buffer<f32>,
    }
    #[derive(IntoTensors, FromTensors)]
    #[dlpack(deny_unknown)]
    struct Model {
        #[dlpack(nested)]
        layers: Vec<Layer>,
    }
    let [small, large] = [1_000, 10_000].map(|members| {
        let layer = |_| Layer { weight: ramp(1).into(), bias: ramp(1).into() };
        let cross = || {
            let model = Model { layers: (0..members / 2).map(layer).collect() };
            let mut tensors = model.into_tensors().unwrap();
            tensors.insert("other", ramp(1).into_dlpack().unwrap());
            let mut tensors = Model::from_tensors(tensors).err().unwrap().into_inner();
            tensors.remove("other");
            assert_eq!(Model::from_tensors(tensors).unwrap().layers.len(), members / 2);
        };
        let ((), tally) = tally(cross);
        assert_eq!(tally.frees, tally.allocations);
        tally
    });
    assert!(large.allocations <= 11 * small.allocations, "{small:?}, {large:?}");
    // A vector's capacity may be up to twice its length.
    assert!(large.bytes <= 20 * small.bytes, "{small:?}, {large:?}");
}

#[test]
fn a_strided_cast_allocates_its_result_and_one_small_block() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_, _])]
    struct Cast(#[dlpack(data, cast)] Vec<u8>);

    for (side, block) in [(128, 16 << 10), (1024, 128 << 10), (2048, 256 << 10)] {
        let count = side * side;
        let input = vec![1_i64; count].into_builder().shape([side, side]).strides([1, side]);
        let input = input.build().unwrap();
        let (cast, bytes) = bytes_allocated(|| Cast::from_dlpack(input).unwrap());
        assert_eq!((cast.0, bytes), (vec![1; count], count + block));
    }
}

/// Whether Linux has been asked for huge pages at an address.
#[cfg(target_os = "linux")]
fn has_huge_pages<T>(address: *const T) -> bool {
    let maps = std::fs::read_to_string("/proc/self/smaps").unwrap();
    let holds = |line: &str| {
        let (start, end) = line.split_once(' ')?.0.split_once('-')?;
        let [start, end] = [start, end].map(|bound| usize::from_str_radix(bound, 16).ok());
        Some((start?..end?).contains(&address.addr()))
    };
    let mut mapping = maps.lines().skip_while(|line| holds(line) != Some(true));
    mapping.find(|line| line.starts_with("VmFlags:")).is_some_and(|flags| flags.contains(" hg"))
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_result_asks_for_huge_pages() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Copied(#[dlpack(data, copy)] Vec<u8>);
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Shared(#[dlpack(data, copy)] std::sync::Arc<[u8]>);
    unsafe extern "C" {
        fn madvise(start: *mut u8, bytes: usize, advice: i32) -> i32;
    }
    // The C library maps a block of this size afresh, so no earlier advice clings to it.
    const SIZE: usize = 33 << 20;

    // An emulator, or a kernel with no huge pages, ignores the advice.
    let mut control = vec![0_u8; SIZE];
    let aligned = control.as_mut_ptr().map_addr(|start| start.next_multiple_of(2 << 20));
    // SAFETY: `MADV_HUGEPAGE` changes no memory.
    unsafe { madvise(aligned, 2 << 20, 14) };
    let is_heeded = has_huge_pages(aligned);

    let input = || vec![1_u8].into_builder().shape([SIZE]).strides([0]).build().unwrap();
    assert_eq!(has_huge_pages(&Buffer::<u8>::zeroed(SIZE)[SIZE / 2]), is_heeded);
    assert_eq!(has_huge_pages(&Copied::from_dlpack(input()).unwrap().0[SIZE / 2]), is_heeded);
    assert_eq!(has_huge_pages(&Shared::from_dlpack(input()).unwrap().0[SIZE / 2]), is_heeded);
}
