//! Whatever is refused, and however late, everything comes back.

use std::cell::{Cell, RefCell};

use dlpack_runtime::ErrorKind;
use dlpack_runtime::prelude::*;
use dlpack_test_support::{Drops, Token, never, ramp, strided, tensor};

use super::{cannot_export, ones, outline, refuses, shaped};

thread_local! {
    static CONVERTED: Cell<usize> = const { Cell::new(0) };
    static POOL: RefCell<Vec<BufferMut<f32>>> = const { RefCell::new(Vec::new()) };
}

/// Its storage is out of the derive's sight.
#[derive(FromDlpack)]
#[dlpack(from = BufferMut<f32>)]
struct Hidden(#[expect(dead_code)] Box<dyn Send>);

impl From<BufferMut<f32>> for Hidden {
    fn from(buffer: BufferMut<f32>) -> Self {
        CONVERTED.set(CONVERTED.get() + 1);
        Self(Box::new(buffer))
    }
}

/// Its drop writes to its memory, and then keeps it.
#[derive(FromDlpack)]
#[dlpack(shape = [_, 2])]
struct Pooled(#[dlpack(data)] BufferMut<f32>);

impl Drop for Pooled {
    fn drop(&mut self) {
        self.0.fill(0.0);
        POOL.with_borrow_mut(|pool| pool.push(std::mem::take(&mut self.0)));
    }
}

#[derive(FromDlpack)]
#[expect(dead_code)]
enum Either {
    Bytes(Buffer<u8>),
    Floats(Buffer<f32>),
}

/// A member of each kind.
#[derive(FromTensors)]
struct Kinds {
    hidden: Hidden,
    pooled: Option<Pooled>,
    either: Either,
    whole: ManagedTensor,
    shared: std::sync::Arc<Buffer<f32>>,
    device: DeviceBuffer<f32>,
    #[dlpack(copy)]
    copied: Vec<f32>,
    #[dlpack(copy)]
    uncopied: Buffer<f32>,
}

#[derive(FromTensors)]
struct Whole<Last> {
    #[dlpack(nested)]
    list: Vec<Kinds>,
    #[dlpack(nested)]
    option: Option<Kinds>,
    #[dlpack(nested)]
    last: Last,
}

/// Three times each kind, and `last.x`, in an order that is neither that of names nor that of fields.
fn whole(last: ManagedTensor) -> Tensors {
    let mut tensors = Tensors::from_iter([("unknown", ones(&[1])), ("last.x", last)]);
    for prefix in ["option", "list.1", "list.0"] {
        tensors.insert(format!("{prefix}.pooled"), ones(&[3, 2]));
        for name in ["whole", "hidden", "uncopied", "either", "shared", "device", "copied"] {
            tensors.insert(format!("{prefix}.{name}"), ones(&[3]));
        }
    }
    tensors
}

#[derive(FromTensors)]
struct One<T> {
    x: T,
}

#[test]
fn every_member_is_checked_before_any_is_taken() {
    let refused = |last, kind, text| refuses::<Whole<One<Pooled>>>(whole(last), kind, text);
    refused(ones(&[2, 3]), ErrorKind::Shape, "`last.x`: expected float32[_, 2], got float32[2, 3]");
    refused(tensor(ramp::<u8>(2), &[1, 2]), ErrorKind::DataType, "`last.x`: expected float32");
    let transposed = strided(ramp::<f32>(4), &[2, 2], &[1, 2], 0);
    refused(transposed, ErrorKind::Layout, "allocate a contiguous array");
    assert_eq!(CONVERTED.get(), 0);
    assert!(Whole::<One<Pooled>>::from_tensors(whole(ones(&[2, 2]))).is_ok());
    assert_eq!(CONVERTED.get(), 3);
}

#[test]
fn a_member_that_fails_late_gives_back_the_earlier_ones() {
    let read_only = ramp::<f32>(2).into_builder().read_only().build().unwrap();
    refuses::<Whole<One<BufferMut<f32>>>>(whole(read_only), ErrorKind::ReadOnly, "`last.x`: ");
    assert_eq!(CONVERTED.get(), 3);
    refuses::<Whole<One<Either>>>(whole(ones(&[1, 1])), ErrorKind::Rank, "`last.x`: no variant");

    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = never)]
    struct Picky(#[dlpack(data)] BufferMut<f32>);
    refuses::<Whole<One<Picky>>>(whole(ones(&[1])), ErrorKind::Check, "Whole: `last.x`: never");
}

#[test]
fn a_check_gives_back_every_member() {
    fn is_large(record: &Inner) -> Result<(), &'static str> {
        if record.x[0] > 1.0 { Ok(()) } else { Err("too small") }
    }
    #[derive(FromTensors)]
    #[dlpack(check = is_large)]
    struct Inner {
        x: Buffer<f32>,
    }
    refuses::<Whole<Inner>>(whole(ones(&[1])), ErrorKind::Check, "Whole: `last`: too small");
    assert!(Whole::<Inner>::from_tensors(whole(tensor(vec![2.0_f32], &[1]))).is_ok());

    #[derive(FromTensors)]
    #[dlpack(check = never)]
    struct Outer {
        #[dlpack(nested)]
        list: Vec<Kinds>,
        #[dlpack(nested)]
        option: Option<Kinds>,
    }
    refuses::<Outer>(whole(ones(&[1])), ErrorKind::Check, "cannot import Outer: never");

    // What came back can be imported, and extended in order.
    let mut tensors = Outer::from_tensors(whole(ones(&[1]))).err().unwrap().into_inner();
    tensors.insert("a", ones(&[1]));
    assert_eq!(tensors.iter().next_back().unwrap().0, "a");
    assert!(Whole::<One<Buffer<f32>>>::from_tensors(tensors).is_ok());
}

#[test]
fn a_missing_member_is_named() {
    refuses::<One<Buffer<f32>>>(shaped(&[]), ErrorKind::Name, "expected `x`, which is missing");
}

#[test]
fn a_refused_export_gives_back_the_whole_value() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [len])]
    struct Inline {
        #[dlpack(data)]
        values: [u8; 3],
        len: usize,
        _token: Token,
    }
    #[derive(IntoTensors)]
    struct Part {
        inline: Inline,
        heap: Option<Vec<u8>>,
        absent: Option<Vec<u8>>,
        #[dlpack(default)]
        note: String,
    }
    #[derive(IntoTensors)]
    struct Parts {
        #[dlpack(nested)]
        parts: Option<Vec<Part>>,
    }
    for wrong in 0..3 {
        let drops = Drops::default();
        let part = |k: u8| Part {
            inline: Inline {
                values: [k; 3],
                len: 3 + usize::from(k == wrong),
                _token: drops.token(),
            },
            heap: Some(vec![k]),
            absent: None,
            note: k.to_string(),
        };
        let state = |p: &Part| {
            (p.inline.values, p.heap.as_ref().map(Vec::as_ptr), p.absent.clone(), p.note.clone())
        };
        let parts = Vec::from_iter((0..3).map(part));
        let before = Vec::from_iter(parts.iter().map(state));
        let text =
            format!("cannot export Parts: `parts.{wrong}.inline`: expected storage of length 4");
        let mut back = cannot_export(Parts { parts: Some(parts) }, ErrorKind::Shape, &text);
        let parts = back.parts.as_mut().unwrap();
        assert_eq!((Vec::from_iter(parts.iter().map(state)), drops.count()), (before, 0));

        parts[usize::from(wrong)].inline.len = 3;
        let tensors = back.into_tensors().unwrap();
        assert!(
            outline(&tensors).starts_with("parts.0.inline[3] parts.0.heap[1] parts.1.inline[3]")
        );
        assert_eq!(tensors.get("parts.2.inline").unwrap().view().as_slice::<u8>().unwrap(), [2; 3]);
        drop(tensors);
        assert_eq!(drops.count(), 3);
    }
}
