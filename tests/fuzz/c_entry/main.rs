//! Calls the symbols of a `c_library!` with any headers over one block of real memory, with null pointers
//! and with overlaps. A call must give a model's verdict and bytes. A refusal must write nothing, and
//! leave a message that is no panic's.

#![no_main]

mod argument;
mod library;
mod model;

use std::ffi::CStr;
use std::ptr;

use dlpack_fuzz::{noise, number, numbers, rarely, show, unusual};
use dlpack_runtime::DataType;
use libfuzzer_sys::arbitrary::{Result, Unstructured};

use argument::{Argument, MEMORY};
use library::{Sum, fuzz_flags, fuzz_last_error, fuzz_repeat, fuzz_slices, fuzz_views};
use model::Success;
use model::Takes::{self, Cast, Copy, Slice, View};

const SUMS: [(Sum, (DataType, [Takes; 4])); 3] = [
    (fuzz_slices, (DataType::I16, [Copy, Cast, Slice, Slice])),
    (fuzz_flags, (DataType::BOOL, [Copy, Slice, Slice, Slice])),
    (fuzz_views, (DataType::I16, [View; 4])),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(&mut Unstructured::new(bytes)).expect("spent input reads as zeros");
});

fn run(input: &mut Unstructured<'_>) -> Result<()> {
    let mut memory = noise(MEMORY, input.arbitrary()?);
    assert!(memory.as_ptr().cast::<u64>().is_aligned());
    let (status, before, expected) = match SUMS.get(input.int_in_range(0..=SUMS.len())?) {
        Some(&(function, parameters)) => sum(function, parameters, &mut memory, input)?,
        None => repeat(&mut memory, input)?,
    };
    // SAFETY: the library's message ends in a NUL, and stays until its next failure.
    let message = unsafe { CStr::from_ptr(fuzz_last_error()) }.to_str().unwrap();
    match (status, expected) {
        (0, Some(success)) => assert!(memory == success.memory, "it wrote the wrong bytes"),
        (0, None) => panic!("it took what the model refuses"),
        (_, expected) => {
            assert!(expected.is_none_or(|success| !success.is_certain), "it refused: {message}");
            assert!(status == -1 && memory == before, "a refusal wrote: {message}");
            assert!(message.contains('`') && !message.contains("panicked"), "{message}");
        }
    }
    Ok(())
}

/// The status of a call, the memory before it, and the model's answer.
type Outcome = Result<(i32, Vec<u8>, Option<Success>)>;

fn sum(
    function: Sum,
    parameters: (DataType, [Takes; 4]),
    memory: &mut [u8],
    input: &mut Unstructured<'_>,
) -> Outcome {
    let (before, rank) = (memory.to_vec(), input.int_in_range(0..=4)?);
    let (shape, step, start) = (numbers(input, rank)?, number(input)?, memory.as_mut_ptr());
    let mut draw = |quarter| Argument::draw(input, (parameters.0, &shape), start, quarter);
    let arguments = [draw(0)?, draw(1)?, draw(2)?, draw(3)?];
    show(&(parameters, &arguments, step));

    let [x, y, total, out] = arguments.each_ref().map(Argument::pointer);
    // SAFETY: each header is null or whole, and one that is valid and on the host lies in `memory`.
    let status = unsafe { function(x, y, total, out, step) };
    let expected = model::sum(parameters, &arguments, step, &before);
    Ok((status, before, expected))
}

/// The sizes and the text lie in the memory too, at any alignment, and the output may cover them.
fn repeat(memory: &mut [u8], input: &mut Unstructured<'_>) -> Outcome {
    let shape = [number(input)?, number(input)?];
    let size = [unusual(input, number)?.unwrap_or(shape[0]), shape[1]];
    let len = input.int_in_range(0..=8)?.min(input.len());
    let text = input.bytes(len)?.split(|&byte| byte == 0).next().unwrap_or_default();
    let passed = [&size[0].to_ne_bytes(), &size[1].to_ne_bytes(), text, &[0]].concat();
    let at = input.int_in_range(0..=MEMORY - passed.len())?;
    memory[at..][..passed.len()].copy_from_slice(&passed);

    let (before, start) = (memory.to_vec(), memory.as_mut_ptr());
    let out = Argument::draw(input, (DataType::U8, &shape), start, 0)?;
    let (size, text) = ((!rarely(input)?).then_some(size), (!rarely(input)?).then_some(text));
    show(&(size, text, at, &out));

    let size_pointer = size.map_or(ptr::null_mut(), |_| start.wrapping_add(at));
    let text_pointer = text.map_or(ptr::null_mut(), |_| start.wrapping_add(at + 16));
    // SAFETY: as in `sum`. The other pointers are null, or lead to two sizes and to text with a NUL.
    let status =
        unsafe { fuzz_repeat(size_pointer.cast(), text_pointer.cast(), Argument::pointer(&out)) };
    let expected = model::repeat(size, text, out.as_ref(), &before);
    Ok((status, before, expected))
}
