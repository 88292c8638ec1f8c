//! Members and records that are safe but hostile. Memory stays valid, and is freed once.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use dlpack_runtime::__private::record::{self, Found, ImportRecord, Part, Shared};
use dlpack_runtime::__private::{Access, Fill, Loan, Metadata, Region, Signature, Storage};
use dlpack_runtime::prelude::*;
use dlpack_runtime::{Error, ErrorKind};
use dlpack_test_support::{Drops, Token, counted, values};

use super::{cannot_export, ones, outline, refuses, shaped};

/// Panics, and prints nothing.
fn explode<T>() -> T {
    resume_unwind(Box::new("hostile"))
}

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    Calm,
    PanicsToLend,
    PanicsToDrop,
    IgnoresItsShape,
}

/// Storage that is longer each time that it is asked, and moves.
struct Growing(Vec<u8>, Mood, #[expect(dead_code)] Token);

impl Storage for Growing {
    const SIGNATURE: &'static Signature = &Signature::flat::<u8>(Access::Writable);

    fn lend<'a>(&'a self, _: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        unreachable!("an export borrows exclusively")
    }

    fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        self.0 = vec![7; self.0.len() + 1];
        match self.1 {
            Mood::PanicsToLend => explode(),
            Mood::IgnoresItsShape => Metadata::NONE.lay_out(Region::exclusive(&mut self.0)),
            _ => outer.lay_out(Region::exclusive(&mut self.0)),
        }
    }
}

impl Drop for Growing {
    fn drop(&mut self) {
        if self.1 == Mood::PanicsToDrop {
            explode()
        }
    }
}

#[derive(IntoTensors)]
struct Three {
    #[dlpack(shape = [n, 1])]
    a: Growing,
    #[dlpack(shape = [n, 1])]
    b: Growing,
    #[dlpack(shape = [n, 1])]
    c: Growing,
    #[dlpack(default)]
    other: Growing,
}

fn three(moods: [Mood; 4], drops: &Drops) -> Three {
    let [a, b, c, other] = moods.map(|mood| Growing(Vec::new(), mood, drops.token()));
    Three { a, b, c, other }
}

#[test]
fn a_member_is_asked_once_and_its_answer_is_checked() {
    let drops = Drops::default();
    let tensors = three([Mood::Calm; 4], &drops).into_tensors().unwrap();
    assert_eq!(outline(&tensors), "a[1, 1] b[1, 1] c[1, 1]");
    assert!(tensors.iter().all(|(_, tensor)| values::<u8>(tensor.view()) == [7]));

    let record = three([Mood::Calm, Mood::IgnoresItsShape, Mood::Calm, Mood::Calm], &drops);
    let back =
        cannot_export(record, ErrorKind::Rank, "`b` should have the shape [n, 1], but has [1]");
    assert_eq!([back.a.0.len(), back.b.0.len(), back.c.0.len()], [1, 1, 0]);
    drop((tensors, back));
    assert_eq!(drops.count(), 8);
}

#[test]
fn a_panic_in_an_export_drops_each_field_once() {
    for (position, mood) in
        [(0, Mood::PanicsToLend), (2, Mood::PanicsToLend), (3, Mood::PanicsToDrop)]
    {
        let (drops, mut moods) = (Drops::default(), [Mood::Calm; 4]);
        moods[position] = mood;
        assert!(catch_unwind(AssertUnwindSafe(|| three(moods, &drops).into_tensors())).is_err());
        assert_eq!(drops.count(), 4, "{position}");
    }
}

#[test]
fn a_panic_in_an_import_deletes_each_tensor_once() {
    thread_local!(static FUSE: Cell<usize> = const { Cell::new(0) });
    fn burn<T>(_: &T) -> Result<(), &'static str> {
        if FUSE.replace(FUSE.get().wrapping_sub(1)) == 0 { explode() } else { Ok(()) }
    }
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = burn)]
    struct Fragile(#[dlpack(data)] Buffer<f32>);
    #[derive(FromTensors)]
    #[dlpack(check = burn)]
    struct Record {
        a: Fragile,
        b: Fragile,
        #[dlpack(default = burn(&()))]
        _other: Result<(), &'static str>,
    }
    for fuse in 0..5 {
        FUSE.set(fuse);
        let (tensors, drops): (Vec<_>, Vec<_>) = (0..3).map(|_| counted(ones(&[1]))).unzip();
        let tensors = ["a", "b", "c"].into_iter().zip(tensors).collect();
        let outcome = catch_unwind(AssertUnwindSafe(|| drop(Record::from_tensors(tensors))));
        assert_eq!(outcome.is_ok(), fuse == 4);
        assert!(drops.iter().all(|drops| drops.count() == 1), "{fuse}");
    }
}

#[test]
fn memory_that_a_check_keeps_comes_back_as_an_empty_tensor() {
    thread_local!(static KEPT: RefCell<Option<Arc<BufferMut<f32>>>> = const { RefCell::new(None) });
    fn keep(record: &Greedy) -> Result<(), &'static str> {
        KEPT.set(Some(record.kept.clone()));
        Err("no")
    }
    #[derive(FromTensors)]
    #[dlpack(check = keep)]
    struct Greedy {
        kept: Arc<BufferMut<f32>>,
        other: BufferMut<f32>,
    }
    let (kept, drops) = counted(ones(&[2]));
    let tensors = Tensors::from_iter([("kept", kept), ("other", ones(&[3]))]);
    assert_eq!(
        outline(&Greedy::from_tensors(tensors).err().unwrap().into_inner()),
        "kept[0] other[3]"
    );
    assert_eq!(
        (KEPT.with_borrow(|kept| kept.as_ref().unwrap().to_vec()), drops.count()),
        (vec![1.0; 2], 0)
    );
    KEPT.take();
    assert_eq!(drops.count(), 1);
}

/// A record written by hand, which misuses the hidden calls.
struct Wrong<const WAY: u8>;

impl<const WAY: u8> ImportRecord for Wrong<WAY> {
    const NAME: &'static str = "Wrong";
    const PART: &'static Part = {
        const ANY: &Part = &Part::Tensor(<ManagedTensor as Storage>::SIGNATURE, Fill::SHARE);
        &Part::Record(&[("a", ANY), ("b", ANY)], &[0, 1], false)
    };

    fn take(found: Found<'_>) -> Result<Self, Error> {
        let take = |position| found.part(position).take::<Shared, BufferMut<f32>>();
        match WAY {
            0 => take(0).and_then(|_first| take(0)).map(|_| Self),
            1 => take(0).and_then(|_first| take(2)).map(|_| Self),
            2 => found.part(0).take::<Shared, Buffer<f64>>().map(|_| Self),
            _ => {
                let (mut a, mut b) = (take(0)?.keep(), take(1)?.keep());
                found.part(0).give_back::<Shared, _>(&mut b);
                found.part(1).give_back::<Shared, _>(&mut a);
                Err(Error::new(ErrorKind::Check, "swapped"))
            }
        }
    }

    fn give_back(&mut self, _: Found<'_>) {}
}

impl<const WAY: u8> FromTensors for Wrong<WAY> {
    fn from_tensors(tensors: Tensors) -> record::Imported<Self> {
        record::from_tensors(tensors)
    }
}

#[test]
fn a_wrong_impl_of_the_hidden_trait_is_harmless() {
    let tensors = || shaped(&[("a", &[2]), ("b", &[50])]);
    refuses::<Wrong<0>>(tensors(), ErrorKind::Aliasing, "`a`: ");
    refuses::<Wrong<1>>(tensors(), ErrorKind::Name, "expected a member");
    refuses::<Wrong<2>>(tensors(), ErrorKind::DataType, "`a`: ");
    assert_eq!(
        outline(&Wrong::<3>::from_tensors(tensors()).err().unwrap().into_inner()),
        "a[0] b[0]"
    );
}
