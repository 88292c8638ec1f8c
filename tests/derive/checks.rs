//! `check` and `from`: imports that run the user's code, and still hand a refused tensor back.

use std::cell::Cell;

use dlpack_runtime::{Buffer, BufferMut, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor};
use dlpack_test_support::*;

fn ascending() -> ManagedTensor {
    tensor(vec![1, 2, 3_i32], &[3])
}

fn descending() -> ManagedTensor {
    tensor(vec![3, 2, 1_i32], &[3])
}

fn sorted(values: &[i32]) -> Result<(), &'static str> {
    if values.is_sorted() { Ok(()) } else { Err("not sorted") }
}

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], check = Self::validate)]
struct Sorted<S: AsRef<[i32]>>(#[dlpack(data)] S);

impl<S: AsRef<[i32]>> Sorted<S> {
    fn validate(&self) -> Result<(), &'static str> {
        sorted(self.0.as_ref())
    }
}

#[derive(FromDlpack)]
#[dlpack(shape = [len])]
struct Raw {
    #[dlpack(data)]
    data: BufferMut<i32>,
    len: usize,
}

#[test]
fn a_check_that_passes_changes_nothing() {
    let (input, drops) = counted(ascending());
    let start = address(&input);
    let Sorted(buffer) = Sorted::<Buffer<i32>>::from_dlpack(input).unwrap();
    assert_eq!((buffer.as_ptr().addr(), drops.count()), (start, 0));
    drop(buffer);
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_check_that_fails_hands_the_tensor_back() {
    let text = "cannot import Sorted: not sorted";
    refuses::<Sorted<Buffer<i32>>>(descending(), ErrorKind::Check, text);
    refuses::<Sorted<BufferMut<i32>>>(descending(), ErrorKind::Check, text);

    let mut back = Sorted::<Buffer<i32>>::from_dlpack(descending()).unwrap_err().into_inner();
    back.view_mut().unwrap().into_slice::<i32>().unwrap().sort();
    assert_eq!(*Sorted::<BufferMut<i32>>::from_dlpack(back).unwrap().0, [1, 2, 3]);
}

#[test]
fn a_check_runs_on_borrowed_imports_but_not_on_exports() {
    let mut input = Sorted(vec![2, 1]).into_dlpack().unwrap();
    says(&Sorted::<&[i32]>::from_dlpack(input.view()).unwrap_err(), ErrorKind::Check, "not sorted");
    let error = Sorted::<&mut [i32]>::from_dlpack(input.view_mut().unwrap()).unwrap_err();
    says(&error, ErrorKind::Check, "not sorted");
}

#[test]
fn a_check_after_a_copy_hands_the_original_back() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = validate)]
    struct Copied<S: AsRef<[i32]>>(#[dlpack(data, copy)] S);
    fn validate<S: AsRef<[i32]>>(copied: &Copied<S>) -> Result<(), String> {
        sorted(copied.0.as_ref()).map_err(str::to_uppercase)
    }
    let reversed = || strided(ramp::<i32>(3), &[3], &[-1], 2);
    refuses::<Copied<Vec<i32>>>(descending(), ErrorKind::Check, "NOT SORTED");
    refuses::<Copied<Buffer<i32>>>(descending(), ErrorKind::Check, "NOT SORTED");
    refuses::<Copied<Buffer<i32>>>(reversed(), ErrorKind::Check, "NOT SORTED");
}

#[test]
fn either_of_two_nested_checks_hands_the_tensor_back() {
    #[derive(FromDlpack)]
    #[dlpack(check = Self::validate)]
    struct Positive(#[dlpack(data)] Sorted<Buffer<i32>>);
    impl Positive {
        fn validate(&self) -> Result<(), String> {
            if self.0.0[0] > 0 { Ok(()) } else { Err(format!("{} is too low", self.0.0[0])) }
        }
    }
    assert_eq!(*Positive::from_dlpack(ascending()).unwrap().0.0, [1, 2, 3]);
    refuses::<Positive>(descending(), ErrorKind::Check, "cannot import Positive: not sorted");
    refuses::<Positive>(tensor(ramp::<i32>(2), &[2]), ErrorKind::Check, "0 is too low");
}

#[test]
fn a_rejected_value_is_dropped_once() {
    thread_local!(static DROPS: Cell<u32> = const { Cell::new(0) });
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = Self::validate)]
    struct Guarded(#[dlpack(data)] Buffer<i32>);
    impl Guarded {
        fn validate(&self) -> Result<(), &'static str> {
            sorted(&self.0)
        }
    }
    impl Drop for Guarded {
        fn drop(&mut self) {
            DROPS.set(DROPS.get() + 1);
        }
    }
    refuses::<Guarded>(tensor(vec![0_u8], &[1]), ErrorKind::DataType, "got uint8[1]");
    assert_eq!(DROPS.get(), 0);
    refuses::<Guarded>(descending(), ErrorKind::Check, "not sorted");
    assert_eq!(DROPS.get(), 1);
}

/// Its fields have no roles, so only `from` can import it.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(data = &self.store[..], shape = [self.range.len()], from = Raw, check = Self::validate)]
struct Series {
    store: Buffer<i32>,
    range: std::ops::Range<usize>,
}

impl From<Raw> for Series {
    fn from(raw: Raw) -> Self {
        Self { store: raw.data.into(), range: 0..raw.len }
    }
}

impl Series {
    fn validate(&self) -> Result<(), &'static str> {
        sorted(&self.store)
    }
}

#[test]
fn from_imports_a_plain_type_and_converts_it() {
    let (input, drops) = counted(ascending());
    let start = address(&input);
    let series = Series::from_dlpack(input).unwrap();
    assert_eq!((series.store.as_ptr().addr(), series.range.clone()), (start, 0..3));
    let output = series.into_dlpack().unwrap();
    assert_eq!((address(&output), drops.count()), (start, 0));
    drop(output);
    assert_eq!(drops.count(), 1);
}

#[test]
fn from_hands_the_tensor_back_before_and_after_the_conversion() {
    let text = "cannot import Series: expected int32[len], got int32[1, 3]";
    refuses::<Series>(tensor(ramp::<i32>(3), &[1, 3]), ErrorKind::Rank, text);
    refuses::<Series>(descending(), ErrorKind::Check, "cannot import Series: not sorted");
}

#[test]
fn from_chains_and_nests_under_a_check() {
    #[derive(FromDlpack)]
    #[dlpack(from = Series)]
    struct Total(i32);
    impl From<Series> for Total {
        fn from(series: Series) -> Self {
            Self(series.store.iter().sum())
        }
    }
    #[derive(FromDlpack)]
    #[dlpack(check = Self::validate)]
    struct Small(#[dlpack(data)] Total);
    impl Small {
        fn validate(&self) -> Result<(), i32> {
            if self.0.0 < 5 { Ok(()) } else { Err(self.0.0) }
        }
    }
    let (input, drops) = counted(tensor(vec![1, 2_i32], &[2]));
    let small = Small::from_dlpack(input).unwrap();
    assert_eq!((small.0.0, drops.count()), (3, 1));
    refuses::<Small>(descending(), ErrorKind::Check, "not sorted");
    refuses::<Small>(ascending(), ErrorKind::Check, "cannot import Small: 6");
}

#[test]
fn from_may_name_a_type_that_borrows() {
    #[derive(FromDlpack)]
    #[dlpack(from = Sorted<&'a [i32]>)]
    struct Ends<'a>(&'a i32, &'a i32);
    impl<'a> From<Sorted<&'a [i32]>> for Ends<'a> {
        fn from(Sorted(slice): Sorted<&'a [i32]>) -> Self {
            Self(&slice[0], &slice[slice.len() - 1])
        }
    }
    let input = ascending();
    let Ends(low, high) = Ends::from_dlpack(input.view()).unwrap();
    assert_eq!((std::ptr::from_ref(low).addr(), *high), (address(&input), 3));
}
