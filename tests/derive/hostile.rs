//! User code that is safe but hostile. Whatever it does, memory stays valid and is freed once.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use dlpack_runtime::{
    AsDlpack, Buffer, BufferMut, DataType, Device, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor,
};
use dlpack_test_support::*;

/// Panics, and prints nothing.
fn explode<T>() -> T {
    resume_unwind(Box::new("hostile"))
}

#[track_caller]
fn assert_panics<R>(work: impl FnOnce() -> R) {
    let payload = catch_unwind(AssertUnwindSafe(work)).err().expect("no panic");
    assert_eq!(payload.downcast_ref(), Some(&"hostile"));
}

/// Asserts that importing a `T` panics, and deletes the tensor once on the way out.
#[track_caller]
fn import_panics<T: FromDlpack>() {
    let (input, drops) = counted(tensor(ramp::<u8>(3), &[3]));
    assert_panics(|| T::from_dlpack(input));
    assert_eq!(drops.count(), 1);
}

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Raw(#[dlpack(data)] BufferMut<u8>);

#[test]
fn an_accessor_that_panics_drops_the_value_once() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [self.step(0)], offset = self.step(1), data = &self.data[..self.step(2) + 1])]
    struct Fragile {
        data: Vec<u8>,
        fails_at: u8,
        _token: Token,
    }
    impl Fragile {
        fn step(&self, step: u8) -> usize {
            if step == self.fails_at { explode() } else { 1 }
        }
    }
    let drops = Drops::default();
    for fails_at in 0..3 {
        let fragile = Fragile { data: ramp(2), fails_at, _token: drops.token() };
        assert_panics(|| fragile.as_dlpack());
        assert_panics(|| fragile.into_dlpack());
        assert_eq!(drops.count(), usize::from(fails_at) + 1);
    }
}

#[test]
fn accessors_that_change_their_answers_are_asked_once() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [self.grow(0)], data = &self.data[..self.grow(1)])]
    struct Fickle {
        data: Vec<u8>,
        answers: [Cell<usize>; 2],
    }
    impl Fickle {
        fn grow(&self, which: usize) -> usize {
            self.answers[which].replace(1 << 20)
        }
    }
    let output = Fickle { data: ramp(2), answers: [2, 2].map(Cell::new) }.into_dlpack().unwrap();
    assert_eq!(values::<u8>(output.view()), [0, 1]);
}

#[test]
fn an_accessor_that_replaces_the_storage_cannot_outrun_the_bounds_check() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [len], data_mut = self.shrink())]
    struct Shrinking {
        data: Vec<u8>,
        len: usize,
    }
    impl Shrinking {
        fn shrink(&mut self) -> &mut [u8] {
            (self.data, self.len) = (vec![7], 1);
            &mut self.data
        }
    }
    let value = Shrinking { data: ramp(200), len: 200 };
    let value = cannot_export(value, ErrorKind::Shape, "length 200 for uint8[200], got 1");
    assert_eq!(values::<u8>(value.into_dlpack().unwrap().view()), [7]);
}

#[test]
fn a_dtype_that_changes_its_answer_is_asked_once() {
    #[derive(Clone)]
    struct Widening(std::sync::Arc<std::sync::Mutex<DataType>>);
    impl From<Widening> for DataType {
        fn from(widening: Widening) -> Self {
            std::mem::replace(&mut widening.0.lock().unwrap(), Self::F64)
        }
    }
    #[derive(IntoDlpack)]
    #[dlpack(shape = [2])]
    struct Bytes(#[dlpack(data)] Vec<u8>, #[dlpack(dtype)] Widening);

    let dtype = Widening(std::sync::Arc::new(DataType::I8.into()));
    assert_eq!(values::<i8>(Bytes(ramp(2), dtype).into_dlpack().unwrap().view()), [0, 1]);
}

#[test]
fn accessors_and_drops_may_export_and_import() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [self.measure()])]
    struct Recursive {
        #[dlpack(data)]
        data: Vec<u8>,
        _token: Token,
    }
    impl Recursive {
        fn measure(&self) -> usize {
            let Some((_, rest)) = self.data.split_first() else { return 0 };
            let inner = Self { data: rest.to_vec(), _token: Token::default() };
            1 + Raw::from_dlpack(inner.into_dlpack().unwrap()).unwrap().0.len()
        }
    }
    impl Drop for Recursive {
        fn drop(&mut self) {
            self.data = vec![0; self.measure()];
        }
    }
    let drops = Drops::default();
    let output = Recursive { data: ramp(3), _token: drops.token() }.into_dlpack().unwrap();
    assert_eq!(values::<u8>(output.view()), ramp::<u8>(3));
    drop(output);
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_panic_in_drop_stops_at_the_deleter() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            // This payload must be leaked, or the chain might never end, so it takes no memory.
            resume_unwind(Box::new(()));
        }
    }
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Exploding {
        #[dlpack(data)]
        data: Vec<u8>,
        _token: Token,
    }
    impl Drop for Exploding {
        fn drop(&mut self) {
            // Even the payload panics when it is dropped.
            resume_unwind(Box::new(Bomb));
        }
    }
    let drops = Drops::default();
    drop(Exploding { data: ramp(2), _token: drops.token() }.into_dlpack().unwrap());
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_panic_in_a_check_a_default_or_a_conversion_deletes_the_tensor_once() {
    #[derive(FromDlpack)]
    #[dlpack(check = Self::validate)]
    struct InCheck(#[dlpack(data)] Raw);
    impl InCheck {
        fn validate(&self) -> Result<(), u8> {
            explode()
        }
    }
    #[derive(FromDlpack)]
    struct InDefault {
        #[dlpack(data)]
        _raw: Raw,
        #[dlpack(default = explode())]
        _other: u8,
    }
    #[derive(FromDlpack)]
    #[dlpack(from = Raw, check = never)]
    struct InFrom;
    impl From<Raw> for InFrom {
        fn from(_: Raw) -> Self {
            explode()
        }
    }
    impl From<Device> for InFrom {
        fn from(_: Device) -> Self {
            explode()
        }
    }
    #[derive(FromDlpack)]
    struct InDevice {
        #[dlpack(data)]
        _raw: Raw,
        #[dlpack(device)]
        _device: InFrom,
    }
    import_panics::<InCheck>();
    import_panics::<InDefault>();
    import_panics::<InFrom>();
    import_panics::<InDevice>();
}

#[test]
fn a_panic_while_a_check_is_refusing_deletes_the_tensor_once() {
    struct Unprintable;
    impl std::fmt::Display for Unprintable {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            explode()
        }
    }
    #[derive(FromDlpack)]
    #[dlpack(check = Self::validate)]
    struct InMessage(#[dlpack(data)] Raw);
    impl InMessage {
        fn validate(&self) -> Result<(), Unprintable> {
            Err(Unprintable)
        }
    }
    #[derive(FromDlpack)]
    #[dlpack(check = never)]
    struct InDrop(#[dlpack(data)] Raw);
    impl Drop for InDrop {
        fn drop(&mut self) {
            explode()
        }
    }
    import_panics::<InMessage>();
    import_panics::<InDrop>();
}

thread_local!(static STASH: RefCell<BufferMut<u8>> = RefCell::default());

/// Keeps the buffer that it is given, and is then rejected.
#[derive(FromDlpack)]
#[dlpack(from = Raw, check = never)]
struct Thief;

impl From<Raw> for Thief {
    fn from(raw: Raw) -> Self {
        STASH.set(raw.0);
        Self
    }
}

/// Asserts that a refusal by `T` leaves the memory with the stash alone, which frees it once.
#[track_caller]
fn only_the_stash_has_the_memory<T: FromDlpack>() {
    let (input, drops) = counted(tensor(ramp::<u8>(3), &[3]));
    let back = T::from_dlpack(input).err().expect("accepted").into_inner();
    assert_eq!((address(&back), back.shape()), (0, &[0][..]));
    drop(back);
    let stashed = STASH.take();
    assert_eq!((&*stashed, drops.count()), (&[0, 1, 2][..], 0));
    drop(stashed);
    assert_eq!(drops.count(), 1);
}

#[test]
fn memory_that_a_conversion_keeps_is_not_also_handed_back() {
    only_the_stash_has_the_memory::<Thief>();
}

#[test]
fn memory_that_one_variant_keeps_is_not_given_to_the_next() {
    #[derive(FromDlpack)]
    #[expect(dead_code, reason = "no variant may be made")]
    #[allow(clippy::large_enum_variant)]
    enum Either {
        Thief(Thief),
        Adopted(Raw),
        Copied(Copied),
        Whole(ManagedTensor),
    }
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Copied {
        #[dlpack(data, copy)]
        _data: Vec<u8>,
    }
    only_the_stash_has_the_memory::<Either>();
}

#[test]
fn a_drop_after_a_failed_check_finds_nothing_to_keep() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = never)]
    struct Hoarder(#[dlpack(data)] BufferMut<u8>);
    impl Drop for Hoarder {
        fn drop(&mut self) {
            self.0.fill(9);
            STASH.set(std::mem::take(&mut self.0));
        }
    }
    refuses::<Hoarder>(tensor(ramp::<u8>(3), &[3]), ErrorKind::Check, "never");
    assert!(STASH.take().is_empty());
}

#[test]
fn a_check_that_swaps_the_buffer_cannot_pass_off_another_as_the_input() {
    #[derive(FromDlpack)]
    #[dlpack(from = Raw, check = Self::swap)]
    struct Swapper(RefCell<BufferMut<u8>>);
    impl From<Raw> for Swapper {
        fn from(raw: Raw) -> Self {
            Self(raw.0.into())
        }
    }
    impl Swapper {
        fn swap(&self) -> Result<(), &'static str> {
            let other = Raw::from_dlpack(tensor(vec![9_u8], &[1])).unwrap();
            STASH.set(self.0.replace(other.0));
            Err("swapped")
        }
    }
    only_the_stash_has_the_memory::<Swapper>();
}

#[test]
fn a_check_may_run_other_imports_that_fail() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = Self::recurse)]
    struct Nested(#[dlpack(data)] Buffer<u8>);
    impl Nested {
        fn recurse(&self) -> Result<(), usize> {
            if let Some((_, rest)) = self.0.split_first() {
                let text = format!("cannot import Nested: {}", rest.len());
                refuses::<Self>(tensor(rest.to_vec(), &[rest.len()]), ErrorKind::Check, &text);
            }
            Err(self.0.len())
        }
    }
    refuses::<Nested>(tensor(ramp::<u8>(3), &[3]), ErrorKind::Check, "3");
}

#[test]
fn a_mutable_borrow_that_a_conversion_keeps_is_not_lent_twice() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Slice<'a>(#[dlpack(data)] &'a mut [u8]);
    #[derive(FromDlpack)]
    #[dlpack(from = Slice<'static>, check = never)]
    struct Keeper;
    thread_local!(static KEPT: Cell<Option<&'static mut [u8]>> = const { Cell::new(None) });
    impl From<Slice<'static>> for Keeper {
        fn from(slice: Slice<'static>) -> Self {
            KEPT.set(Some(slice.0));
            Self
        }
    }
    #[derive(FromDlpack)]
    #[expect(dead_code, reason = "no variant may be made")]
    enum Either {
        Keeper(Keeper),
        Slice(Slice<'static>),
    }
    let view = dlpack_runtime::AsDlpackMut::as_dlpack_mut(ramp::<u8>(3).leak()).unwrap();
    says(&Either::from_dlpack(view).err().unwrap(), ErrorKind::Check, "Slice: the tensor's memory");
    // The static keeps the leaked memory reachable for leak checkers.
    static LEAKED: std::sync::OnceLock<&[u8]> = std::sync::OnceLock::new();
    assert_eq!(*LEAKED.get_or_init(|| KEPT.take().unwrap()), [0, 1, 2]);
}
