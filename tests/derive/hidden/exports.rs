//! A `Storage` that lies about its memory.

use dlpack_runtime::__private::{
    self as hidden, Access, ElementAxes, Loan, Metadata, Region, Signature, Storage,
};
use dlpack_runtime::{
    Buffer, BufferMut, DataType, Device, Element, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor,
};
use dlpack_test_support::*;
use fastrand::Rng;

use super::{any_signature, number, one_of, unless_it_panics};

/// Lends its data with random metadata, under the signature of something else.
struct Liar<S> {
    data: S,
    seed: u64,
    _token: Token,
}

impl<S: Storage> Storage for Liar<S> {
    const SIGNATURE: &'static Signature = &Signature::flat::<[f64; 9]>(Access::Writable);

    fn lend<'a>(&'a self, _: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        with_any_metadata(self.seed, |metadata| self.data.lend(metadata))
    }

    fn lend_mut<'a>(&'a mut self, _: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        with_any_metadata(self.seed, |metadata| self.data.lend_mut(metadata))
    }
}

fn with_any_metadata<T>(seed: u64, call: impl FnOnce(&Metadata<'_>) -> T) -> T {
    let rng = &mut Rng::with_seed(seed);
    let rank = one_of(rng, &[0, 1, 1, 2, 2, 2, 3, 65]);
    let [shape, strides, rest] = [(); 3].map(|()| Vec::from_iter((0..rank).map(|_| number(rng))));
    let names = Vec::from_iter((0..rng.u8(..3)).map(|_| rng.bool().then(|| number(rng))));
    let dtypes = [DataType::U8, DataType::BOOL, DataType::F64, DataType::F4_E2M1FN];
    call(&Metadata {
        signature: &any_signature(rng),
        names: &names,
        rest: (rng.u8(..4) == 0).then_some(&rest),
        shape: rng.bool().then_some(&shape),
        strides: rng.bool().then_some(&strides),
        offset: rng.bool().then(|| number(rng)),
        dtype: (rng.u8(..4) == 0).then(|| one_of(rng, &dtypes)),
        device: (rng.u8(..8) == 0).then(|| one_of(rng, &[Device::CPU, Device::cuda(0)])),
        overrides: None,
    })
}

/// The first byte of a tensor that is not empty, and the byte after its last.
fn bounds(tensor: &ManagedTensor) -> (i128, i128) {
    let bits = i128::from(tensor.dtype().bits());
    let (mut low, mut high) = (0, bits);
    for (&size, &stride) in tensor.shape().iter().zip(tensor.strides()) {
        let reach = i128::from(size - 1) * i128::from(stride) * bits;
        (low, high) = (low + reach.min(0), high + reach.max(0));
    }
    (address(tensor) as i128 + low / 8, address(tensor) as i128 + (high + 7) / 8)
}

/// `make` gives storage of 24 bytes, and their address.
fn check_exports<S: Storage + Send + 'static>(writable: bool, make: impl Fn() -> (S, usize)) {
    let mut exported = 0;
    for seed in 0..3000 {
        let ((data, start), drops) = (make(), Drops::default());
        let liar = Liar { data, seed, _token: drops.token() };
        if let Some(tensor) = unless_it_panics(|| hidden::into_dlpack(liar, None, "Liar").ok()) {
            assert_eq!(tensor.device(), Device::CPU, "seed {seed}");
            assert!(writable || tensor.is_read_only(), "seed {seed}");
            if !tensor.shape().contains(&0) {
                let ((low, high), start) = (bounds(&tensor), start as i128);
                assert!(start <= low && high <= start + 24, "seed {seed}: {tensor:?}");
                // Only a broadcast can be too large to copy.
                assert!(tensor.strides().contains(&0) || tensor.view().copy().is_ok());
                exported += 1;
            }
        }
        assert_eq!(drops.count(), 1, "seed {seed}");
    }
    assert!(exported > 100, "only {exported} were exported");
}

fn at<T, S: AsRef<[T]>>(storage: S) -> (S, usize) {
    let start = storage.as_ref().as_ptr().addr();
    (storage, start)
}

#[test]
fn any_metadata_gives_a_tensor_inside_the_storage_or_none() {
    check_exports(true, || at(Buffer::<u8>::zeroed(24)));
    check_exports(true, || at(vec![[0_u16; 3]; 4]));
    check_exports(true, || at(vec![true; 24]));
    check_exports(false, || at(std::sync::Arc::<[f32]>::from([0.0; 6])));
    check_exports(true, || {
        let shaped = tensor(ramp::<u8>(24), &[4, 6]);
        let start = address(&shaped);
        (shaped, start)
    });
}

#[test]
fn a_shared_loan_cannot_be_passed_off_as_a_mutable_one() {
    let (values, tensor) = (vec![1_u8], tensor(vec![1_u8], &[1]));
    let flat = Metadata::NONE.lay_out(Region::shared(&values));
    for loan in [flat, Storage::lend(&tensor, &Metadata::NONE), Ok(tensor.view().into())] {
        assert_eq!(hidden::as_dlpack_mut(loan, "Liar").unwrap_err().kind(), ErrorKind::ReadOnly);
    }
}

#[test]
fn a_loan_of_other_memory_exports_that_memory_and_drops_the_value() {
    static OTHER: [u8; 3] = [7, 8, 9];
    struct Stranger {
        _token: Token,
    }
    impl Storage for Stranger {
        const SIGNATURE: &'static Signature = &Signature::flat::<f64>(Access::Writable);
        fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
            outer.lay_out(Region::shared(&OTHER))
        }
    }
    let drops = Drops::default();
    let tensor = hidden::into_dlpack(Stranger { _token: drops.token() }, None, "").unwrap();
    assert!(tensor.is_read_only());
    assert_eq!(values::<u8>(tensor.view()), OTHER);
    drop(tensor);
    assert_eq!(drops.count(), 1);
}

#[test]
fn bools_cannot_be_lent_as_bytes() {
    let mut flags = [true, false];
    let as_bytes = Metadata { dtype: Some(DataType::U8), ..Metadata::NONE };
    let loan = as_bytes.lay_out(Region::exclusive(&mut flags));
    assert_eq!(loan.err().map(|error| error.kind()), Some(ErrorKind::DataType));
}

#[test]
fn an_element_that_claims_to_be_bool_neither_makes_nor_spoils_one() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(transparent)]
    struct Pretender(u8);
    impl Element for Pretender {
        const DTYPE: DataType = DataType::BOOL;
        const AXES: ElementAxes = ElementAxes::NONE;
    }
    let made = Buffer::<bool>::from_dlpack(vec![Pretender(2)].into_dlpack().unwrap());
    assert_eq!(made.unwrap_err().error().kind(), ErrorKind::Value);
    let spoilt = BufferMut::<Pretender>::from_dlpack(vec![true].into_dlpack().unwrap());
    assert_eq!(spoilt.err().map(|refused| refused.error().kind()), Some(ErrorKind::DataType));
}
