//! Imports that check one thing and take another: wrong signatures, fills and slots.

use std::cell::Cell;

use dlpack_runtime::__private::{
    self as hidden, Access, Adopt, CopyIn, Fill, Importable, Incoming, Signature,
};
use dlpack_runtime::{
    Buffer, BufferMut, DataType, Device, Error, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor,
};
use dlpack_test_support::*;
use fastrand::Rng;

use super::{any_signature, one_of, unless_it_panics};

type Owned = Incoming<ManagedTensor>;

thread_local!(static SEED: Cell<u64> = const { Cell::new(0) });

/// The fill of a plan for a random signature, once every field has been asked of that plan.
fn any_fill(source: &Owned) -> Result<Fill, Error> {
    let rng = &mut Rng::with_seed(SEED.get());
    let (signature, mut names) = (any_signature(rng), vec![None; rng.usize(..3)]);
    let plan = source.check(&signature, one_of(rng, &[Fill::SHARE, Fill::COPY]), &mut names)?;
    let _ = plan.named::<i64>(one_of(rng, &[0, 1, 2, usize::MAX]), "name");
    let _ = (plan.shape::<[u8; 2]>("shape"), plan.strides::<Vec<i64>>("strides"));
    let _ = (plan.rest::<Vec<usize>>("rest"), plan.offset::<u8>("offset"));
    let _ = plan.device::<Device>("device", |_| String::new());
    let _ = plan.dtype::<DataType>("dtype", |_| String::new());
    Ok(plan.fill())
}

/// Each is a view of the bytes `0..24`, with the lowest and the highest that it covers.
fn any_view(rng: &mut Rng) -> (ManagedTensor, [u8; 2]) {
    let (shape, strides, offset, ends): (&[usize], &[isize], _, _) = match rng.u8(..6) {
        0 => (&[4, 3, 2], &[6, 2, 1], 0, [0, 23]),
        1 => (&[6, 4], &[1, 6], 0, [0, 23]),
        2 => (&[3, 2], &[-8, 1], 17, [1, 18]),
        3 => (&[5, 2], &[0, 1], 3, [3, 4]),
        4 => (&[], &[], 9, [9, 9]),
        _ => (&[6], &[1], 2, [2, 7]),
    };
    (strided(ramp::<u8>(24), shape, strides, offset), ends)
}

type Import<T> = fn(&mut Owned, Fill) -> Result<T, Error>;

fn check_imports<T: AsRef<[u8]>>(import: Import<T>) {
    let mut imported = 0;
    for seed in 0..3000 {
        SEED.set(seed);
        let (view, [lowest, highest]) = any_view(&mut Rng::with_seed(!seed));
        let (view, drops) = counted(view);
        if let Some(got) = unless_it_panics(|| {
            hidden::from_dlpack(view, "Liar", &hidden::Signature::UNKNOWN, import).ok()
        }) {
            let got = got.as_ref();
            let ends = [got.iter().min(), got.iter().max()];
            assert_eq!(ends, [Some(&lowest), Some(&highest)], "seed {seed}");
            imported += 1;
        }
        assert_eq!(drops.count(), 1, "seed {seed}");
    }
    assert!(imported > 100, "only {imported} were imported");
}

#[test]
fn any_plan_fills_storage_with_the_tensors_own_bytes_or_not_at_all() {
    check_imports(|source, _| Buffer::<u8>::adopt(source, any_fill(source)?));
    check_imports(|source, _| BufferMut::<u8>::adopt(source, any_fill(source)?));
    check_imports(|source, _| Buffer::<u8>::copy_in(source, any_fill(source)?));
    check_imports(|source, _| Vec::<u8>::copy_in(source, any_fill(source)?));
    check_imports(|source, _| <[u8; 6]>::copy_in(source, any_fill(source)?));
}

/// Takes a `T` with no check at all, and with a fill that lets bytes stand for any dtype.
struct Unchecked<T>(T);

impl<T> Importable for Unchecked<T> {
    const SIGNATURE: &'static Signature = &Signature::UNKNOWN;
}

fn as_bytes(source: &Owned) -> Fill {
    const BYTES: Signature = Signature::around(&Signature::flat::<u8>(Access::Writable))
        .shape_field(None)
        .strides_field(None)
        .dtype_field();
    source.check(&BYTES, Fill::SHARE, &mut []).map_or(Fill::COPY, |plan| plan.fill())
}

impl<T: Adopt<ManagedTensor>> Adopt<ManagedTensor> for Unchecked<T> {
    fn adopt(source: &mut Owned, _: Fill) -> Result<Self, Error> {
        T::adopt(source, as_bytes(source)).map(Self)
    }
}

impl<T: CopyIn<ManagedTensor>> CopyIn<ManagedTensor> for Unchecked<T> {
    fn copy_in(source: &mut Owned, _: Fill) -> Result<Self, Error> {
        T::copy_in(source, as_bytes(source)).map(Self)
    }
}

fn refusal<T>(tensor: ManagedTensor, import: Import<Unchecked<T>>) -> ErrorKind {
    let start = address(&tensor);
    let (error, back) = hidden::from_dlpack(tensor, "Liar", &hidden::Signature::UNKNOWN, import)
        .err()
        .unwrap()
        .into_parts();
    assert_eq!(address(&back), start);
    error.kind()
}

#[test]
fn storage_repeats_each_check_that_an_impl_skips() {
    use ErrorKind::{Device as Elsewhere, *};
    let bytes = || tensor(ramp::<u8>(8), &[8]);
    let two = || inputs::reinterpreted(&[2], dlpack_runtime::DataType::BOOL, &[1], &[1]);
    let remote = || inputs::on_device(dlpack_runtime::Device::cuda(0), &[4]);
    let read_only = ramp::<u8>(8).into_builder().read_only().build().unwrap();
    let stepped = |step| strided(ramp::<u8>(8), &[4], &[step], 0);
    let flags = vec![true].into_dlpack().unwrap();

    assert_eq!(refusal::<Buffer<f64>>(bytes(), Adopt::adopt), DataType);
    assert_eq!(refusal::<Buffer<bool>>(bytes(), Adopt::adopt), DataType);
    assert_eq!(refusal::<Buffer<bool>>(two(), Adopt::adopt), Value);
    assert_eq!(refusal::<Buffer<[u8; 3]>>(bytes(), Adopt::adopt), Layout);
    assert_eq!(refusal::<Buffer<f32>>(remote(), Adopt::adopt), Elsewhere);
    assert_eq!(refusal::<BufferMut<u8>>(read_only, Adopt::adopt), ReadOnly);
    assert_eq!(refusal::<BufferMut<u8>>(stepped(0), Adopt::adopt), Layout);
    assert_eq!(refusal::<BufferMut<u8>>(stepped(2), Adopt::adopt), Layout);
    assert_eq!(refusal::<BufferMut<u8>>(flags, Adopt::adopt), DataType);
    assert_eq!(refusal::<Vec<f32>>(remote(), CopyIn::copy_in), Elsewhere);
    assert_eq!(refusal::<Vec<bool>>(two(), CopyIn::copy_in), Value);
    assert_eq!(refusal::<Vec<[u8; 3]>>(bytes(), CopyIn::copy_in), Shape);
    assert_eq!(refusal::<[u8; 4]>(bytes(), CopyIn::copy_in), Shape);
    assert_eq!(refusal::<Box<[u8; 9]>>(bytes(), CopyIn::copy_in), Shape);
}

#[test]
fn a_derived_type_trusts_nothing_that_its_storage_says() {
    /// It claims to be floats, and takes bytes.
    struct Floats(Buffer<u8>);
    impl Importable for Floats {
        const SIGNATURE: &'static Signature = <Buffer<f32> as Importable>::SIGNATURE;
    }
    impl Adopt<ManagedTensor> for Floats {
        fn adopt(source: &mut Owned, _: Fill) -> Result<Self, Error> {
            Buffer::adopt(source, as_bytes(source)).map(Self)
        }
    }
    #[derive(FromDlpack)]
    #[dlpack(shape = [len])]
    struct Row {
        #[dlpack(data)]
        data: Floats,
        len: usize,
    }
    let row = Row::from_dlpack(tensor(vec![0.0_f32; 3], &[3])).ok().unwrap();
    assert_eq!((row.len, &*row.data.0), (3, &[0; 12][..]));
}
