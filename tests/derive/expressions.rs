//! Expressions over `self`, for the layout and for the data.

use std::sync::{Arc, Mutex};

use dlpack_runtime::{AsDlpack, AsDlpackMut, Buffer, DataType, ErrorKind, IntoDlpack};
use dlpack_test_support::*;

#[test]
fn list_entries_reach_nested_fields_and_compute() {
    struct Size {
        width: u32,
        height: u16,
    }
    #[derive(IntoDlpack)]
    #[dlpack(shape = [self.size.height, self.size.width / 2, 2], strides = [self.pitch(), 2, 1])]
    struct Chroma {
        #[dlpack(data)]
        data: Vec<u8>,
        size: Size,
    }
    impl Chroma {
        fn pitch(&self) -> u32 {
            self.size.width.next_multiple_of(8)
        }
    }
    let output =
        Chroma { data: ramp(16), size: Size { width: 4, height: 2 } }.into_dlpack().unwrap();
    assert_eq!(output.shape(), [2, 2, 2]);
    assert_eq!(values::<u8>(output.view()), [0, 1, 2, 3, 8, 9, 10, 11]);
}

#[test]
fn a_shape_expression_may_give_any_sequence() {
    macro_rules! gives {
        ($($sequence:ty = $convert:expr),*) => {$({
            #[derive(IntoDlpack)]
            #[dlpack(shape = self.dims())]
            struct Dims(#[dlpack(data)] Vec<u8>, [u32; 2]);
            impl Dims {
                fn dims(&self) -> $sequence {
                    $convert(&self.1)
                }
            }
            assert_eq!(Dims(ramp(6), [3, 2]).into_dlpack().unwrap().shape(), [3, 2]);
        })*};
    }
    gives!([u32; 2] = Clone::clone, Vec<u32> = Vec::from, &[u32] = <[u32; 2]>::as_slice);
}

#[test]
fn a_shape_expression_may_be_a_place() {
    struct Header {
        dims: Vec<u64>,
    }
    #[derive(IntoDlpack)]
    #[dlpack(shape = self.header.dims)]
    struct Whole {
        #[dlpack(data)]
        data: Vec<u8>,
        header: Header,
    }
    let whole = Whole { data: ramp(6), header: Header { dims: vec![3, 2] } };
    assert_eq!(whole.into_dlpack().unwrap().shape(), [3, 2]);
}

/// A tensor described by text, so that each expression can fail.
#[derive(IntoDlpack)]
#[dlpack(
    shape = self.numbers(0)?,
    strides = self.numbers(1)?,
    offset = self.text[2].parse::<usize>()?,
    dtype = self.text[3].parse::<DataType>()?,
)]
struct Parsed {
    #[dlpack(data)]
    bytes: Buffer<u8>,
    text: [&'static str; 4],
}

impl Parsed {
    fn new(text: [&'static str; 4]) -> Self {
        Self { bytes: Buffer::copy_of(bytemuck::cast_slice(&ramp::<u16>(8))), text }
    }

    fn numbers(&self, line: usize) -> Result<Vec<i64>, std::num::ParseIntError> {
        self.text[line].split(' ').map(str::parse).collect()
    }
}

#[test]
fn shape_strides_offset_and_dtype_may_all_be_expressions() {
    let parsed = Parsed::new(["2 2", "-4 1", "5", "uint16"]);
    let first = (&raw const parsed.bytes[10]).addr();
    let output = parsed.into_dlpack().unwrap();
    assert_eq!((address(&output), values::<u16>(output.view())), (first, vec![5, 6, 1, 2]));
}

#[test]
fn a_question_mark_refuses_the_export() {
    for line in 0..4 {
        let mut text = ["2 2", "-4 1", "5", "uint16"];
        text[line] = "x";
        let cause = if line == 3 { "expected a dtype such as" } else { "invalid digit" };
        let message = format!("cannot export Parsed: {cause}");
        assert_eq!(cannot_export(Parsed::new(text), ErrorKind::Check, &message).text, text);
    }
}

#[test]
fn data_exports_part_of_a_buffer_read_only() {
    #[derive(IntoDlpack)]
    #[dlpack(data = self.blob.get(..self.used).ok_or("past the end")?, shape = [_, 2])]
    struct Prefix {
        blob: Vec<i32>,
        used: usize,
    }
    let blob = ramp::<i32>(9);
    let start = blob.as_ptr().addr();
    let past = cannot_export(Prefix { blob, used: 10 }, ErrorKind::Check, "past the end");
    let output = Prefix { used: 4, ..past }.into_dlpack().unwrap();
    assert_eq!((address(&output), output.is_read_only()), (start, true));
    assert_eq!((output.shape(), values::<i32>(output.view())), (&[2, 2][..], ramp(4)));
}

#[test]
fn data_mut_exports_a_pool_guard_writable_and_returns_it_on_drop() {
    struct Guard(Vec<u8>, Arc<Mutex<Vec<Vec<u8>>>>);
    impl Drop for Guard {
        fn drop(&mut self) {
            self.1.lock().unwrap().push(std::mem::take(&mut self.0));
        }
    }
    #[derive(IntoDlpack)]
    #[dlpack(data_mut = &mut self.guard.0[..self.len], shape = [len])]
    struct Lease {
        guard: Guard,
        len: usize,
    }
    let pool = Arc::default();
    let lease = Lease { guard: Guard(ramp(4), Arc::clone(&pool)), len: 2 };
    let start = lease.guard.0.as_ptr().addr();
    let mut output = lease.into_dlpack().unwrap();
    output.view_mut().unwrap().into_slice::<u8>().unwrap().fill(9);
    assert_eq!((address(&output), pool.lock().unwrap().len()), (start, 0));
    drop(output);
    assert_eq!(*pool.lock().unwrap(), [[9, 9, 2, 3]]);
}

#[test]
fn data_and_data_mut_together_serve_views_of_enum_storage() {
    #[derive(IntoDlpack, AsDlpackMut)]
    #[dlpack(data = self.slice(), data_mut = self.slice_mut(), shape = [_])]
    enum Small {
        Inline([u8; 2]),
        Heap(Vec<u8>),
    }
    impl Small {
        fn slice(&self) -> &[u8] {
            match self {
                Self::Inline(array) => array,
                Self::Heap(vec) => vec,
            }
        }
        fn slice_mut(&mut self) -> &mut [u8] {
            match self {
                Self::Inline(array) => array,
                Self::Heap(vec) => vec,
            }
        }
    }
    for mut small in [Small::Inline([0, 1]), Small::Heap(ramp(2))] {
        small.as_dlpack_mut().unwrap().into_slice::<u8>().unwrap()[0] = 7;
        assert_eq!(small.as_dlpack().unwrap().data_ptr().addr(), small.slice().as_ptr().addr());
        let output = small.into_dlpack().unwrap();
        assert_eq!((values::<u8>(output.view()), output.is_read_only()), (vec![7, 1], false));
    }
}

#[test]
fn bytes_on_the_type_applies_to_its_expressions() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [2], strides = self.steps(), offset = self.header + 4, bytes)]
    struct Records {
        #[dlpack(data)]
        data: Vec<i32>,
        header: usize,
    }
    impl Records {
        fn steps(&self) -> [usize; 1] {
            [12]
        }
    }
    let output = Records { data: ramp(8), header: 8 }.into_dlpack().unwrap();
    assert_eq!(values::<i32>(output.view()), [3, 6]);
}
