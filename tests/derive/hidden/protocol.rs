//! Taking memory and giving it back, in every wrong order.

use std::cell::RefCell;
use std::sync::Mutex;
use std::sync::atomic::AtomicPtr;

use dlpack_runtime::__private::{
    self as hidden, Adopt, CopyIn, Fill, Importable, Incoming, Signature,
};
use dlpack_runtime::{
    AsDlpackMut, Buffer, BufferMut, DeviceSliceMut, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor, TensorViewMut,
};
use dlpack_test_support::*;

type Owned = Incoming<ManagedTensor>;

/// What the tensor under test holds. A stranger holds other bytes.
const OURS: [u8; 4] = [1, 2, 3, 4];

enum Taken {
    Shared(Buffer<u8>),
    Mutable(BufferMut<u8>),
    Tensor(Box<ManagedTensor>),
}

thread_local!(static KEPT: RefCell<Vec<Taken>> = const { RefCell::new(Vec::new()) });

impl Taken {
    fn from(source: &mut Owned) -> Result<Self, Error> {
        let fill = if fastrand::bool() { Fill::SHARE } else { Fill::COPY };
        Ok(match fastrand::u8(..4) {
            0 => Self::Shared(Adopt::adopt(source, fill)?),
            1 => Self::Shared(CopyIn::copy_in(source, fill)?),
            2 => Self::Mutable(Adopt::adopt(source, fill)?),
            _ => Self::Tensor(Box::new(Adopt::adopt(source, fill)?)),
        })
    }

    fn give_back(&mut self, source: &mut Owned) {
        match self {
            Self::Shared(buffer) if fastrand::bool() => CopyIn::give_back(buffer, source),
            Self::Shared(buffer) => Adopt::give_back(buffer, source),
            Self::Mutable(buffer) => buffer.give_back(source),
            Self::Tensor(tensor) => tensor.give_back(source),
        }
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Shared(buffer) => buffer,
            Self::Mutable(buffer) => buffer,
            Self::Tensor(tensor) => tensor.view().as_slice().unwrap(),
        }
    }

    fn into_tensor(self) -> ManagedTensor {
        match self {
            Self::Shared(buffer) => buffer.into_dlpack().unwrap(),
            Self::Mutable(buffer) => buffer.into_dlpack().unwrap(),
            Self::Tensor(tensor) => *tensor,
        }
    }
}

fn keep(taken: Taken) {
    KEPT.with_borrow_mut(|kept| kept.insert(fastrand::usize(..=kept.len()), taken));
}

fn any_kept() -> Option<Taken> {
    KEPT.with_borrow_mut(Vec::pop)
}

fn refuse<T>() -> Result<T, Error> {
    Err(Error::new(ErrorKind::Check, "refused"))
}

/// Imports a tensor by random steps, and keeps what is handed back.
fn import(tensor: ManagedTensor) {
    if let Err(refused) =
        hidden::from_dlpack(tensor, "Liar", &hidden::Signature::UNKNOWN, |source, _| steps(source))
    {
        keep(Taken::Tensor(Box::new(refused.into_inner())));
    }
}

/// A call makes fewer than one further call on average, so the recursion ends.
fn steps(source: &mut Owned) -> Result<(), Error> {
    for _ in 0..fastrand::u8(..5) {
        let gives_back = <Buffer<u8> as Importable>::SIGNATURE;
        let signature = if fastrand::bool() { gives_back } else { &Signature::UNKNOWN };
        match fastrand::u8(..14) {
            0..3 => drop(Taken::from(source).map(keep)),
            3..6 => {
                if let Some(mut taken) = any_kept() {
                    taken.give_back(source);
                    keep(taken);
                }
            }
            6 => drop(any_kept()),
            7 => keep(Taken::Shared(Buffer::from_dlpack(tensor(vec![9_u8], &[1])).unwrap())),
            8 => any_kept().into_iter().for_each(|taken| import(taken.into_tensor())),
            9 => drop(source.checked(
                signature,
                Taken::from,
                |_| Err("refused".into()),
                |taken, source| {
                    // It swaps the value for another, which may be a stranger.
                    if let Some(other) = any_kept() {
                        keep(std::mem::replace(taken, other));
                    }
                    taken.give_back(source);
                },
            )),
            10 => drop(source.revocable(signature, |source| Taken::from(source).map(keep))),
            _ => drop(source.revocable(signature, steps)),
        }
    }
    if fastrand::u8(..4) == 0 { Ok(()) } else { refuse() }
}

#[test]
fn any_order_of_steps_leaves_one_holder_at_most_and_deletes_once() {
    let mut outcomes = [0; 2];
    for seed in 0..20_000 {
        fastrand::seed(seed);
        // A stranger that has been through a revocable import has a ticket of its own.
        let stranger = hidden::from_dlpack(
            tensor(vec![9_u8; 4], &[4]),
            "",
            &hidden::Signature::UNKNOWN,
            |source, _| source.revocable(<Buffer<u8> as Importable>::SIGNATURE, Taken::from),
        );
        keep(stranger.ok().unwrap());
        let (ours, drops) = counted(tensor(OURS.to_vec(), &[4]));
        import(ours);

        let kept = KEPT.take();
        let holders = kept.iter().filter(|taken| taken.bytes() == OURS).count();
        assert_eq!(holders + drops.count(), 1, "seed {seed}: {holders} hold the memory");
        outcomes[holders] += 1;
        drop(kept);
        assert_eq!(drops.count(), 1, "seed {seed}");
    }
    assert!(outcomes.iter().all(|&n| n > 1000), "{outcomes:?}");
}

#[test]
fn memory_is_taken_once() {
    let twice = hidden::from_dlpack(
        tensor(OURS.to_vec(), &[4]),
        "",
        &hidden::Signature::UNKNOWN,
        |source, fill| {
            let first = BufferMut::<u8>::adopt(source, fill)?;
            let again = [
                Buffer::<u8>::adopt(source, fill).err(),
                ManagedTensor::adopt(source, fill).err(),
                Vec::<u8>::copy_in(source, fill).err(),
                source.check(&Signature::UNKNOWN, fill, &mut []).err(),
            ];
            Ok((first, again.map(|error| error.map(|error| error.kind()))))
        },
    );
    let (first, again) = twice.unwrap();
    assert_eq!((&*first, again), (&OURS[..], [Some(ErrorKind::Aliasing); 4]));
}

#[test]
fn a_mutable_view_is_lent_again_only_for_the_whole_of_its_own_borrow() {
    type Part = for<'a> fn(&'a mut [u8]) -> &'a mut [u8];
    fn is_lent_again<const N: usize>(
        source: &mut Incoming<TensorViewMut<'_>>,
        fill: Fill,
    ) -> Result<bool, Error> {
        let parts: [Part; 5] =
            [|all| all, |all| &mut all[1..], |all| &mut all[..3], |_| &mut [], |_| stranger()];
        parts[N](<&mut [u8]>::adopt(source, fill)?).give_back(source);
        Ok(<&mut [u8]>::adopt(source, fill).is_ok())
    }
    let mut bytes = OURS.to_vec();
    let mut lent = |import: for<'v> fn(&mut Incoming<TensorViewMut<'v>>, Fill) -> _| {
        hidden::from_dlpack(bytes.as_dlpack_mut().unwrap(), "", &hidden::Signature::UNKNOWN, import)
            .unwrap()
    };
    assert!(lent(is_lent_again::<0>));
    assert!(!lent(is_lent_again::<1>) && !lent(is_lent_again::<2>));
    assert!(!lent(is_lent_again::<3>) && !lent(is_lent_again::<4>));
}

#[test]
fn a_strangers_device_slice_does_not_free_a_mutable_view() {
    type Slice<'a> = DeviceSliceMut<'a, u8>;
    fn import(source: &mut Incoming<TensorViewMut<'_>>, fill: Fill) -> Result<[bool; 2], Error> {
        let mut own = Slice::adopt(source, fill)?;
        Slice::from_dlpack(stranger().as_dlpack_mut()?)?.give_back(source);
        let for_a_stranger = Slice::adopt(source, fill).is_ok();
        own.give_back(source);
        Ok([for_a_stranger, Slice::adopt(source, fill).is_ok()])
    }
    let lent = hidden::from_dlpack(
        OURS.to_vec().as_dlpack_mut().unwrap(),
        "",
        &hidden::Signature::UNKNOWN,
        import,
    );
    assert_eq!(lent.unwrap(), [false, true]);
}

/// Other memory of the same length, for any lifetime.
fn stranger() -> &'static mut [u8] {
    // Each stays reachable, so that a leak check passes.
    static LEAKED: Mutex<Vec<AtomicPtr<u8>>> = Mutex::new(Vec::new());
    let bytes = OURS.to_vec().leak();
    LEAKED.lock().unwrap().push(bytes.as_mut_ptr().into());
    bytes
}
