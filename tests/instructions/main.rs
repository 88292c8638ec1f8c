//! Repeats one export or one import of the benchmark's types, for `run` to count under callgrind.

use std::hint::black_box;
use std::sync::Arc;

use dlpack_runtime::ffi::DLManagedTensorVersioned;
use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack, ManagedTensor};

type Pointer = *mut DLManagedTensorVersioned;

const SHAPE: [usize; 3] = [4, 8, 8];

#[derive(IntoDlpack)]
struct Outgoing {
    #[dlpack(data)]
    data: Arc<Vec<f32>>,
    #[dlpack(shape)]
    shape: [usize; 3],
}

#[derive(FromDlpack)]
struct Incoming {
    #[dlpack(data)]
    data: Buffer<f32>,
    #[dlpack(shape)]
    shape: [usize; 3],
}

#[inline(never)]
fn export(data: Arc<Vec<f32>>, shape: [usize; 3]) -> Pointer {
    Outgoing { data, shape }.into_dlpack().unwrap().into_raw()
}

/// # Safety
///
/// The caller gives up a valid tensor.
#[inline(never)]
unsafe fn import(pointer: Pointer) {
    // SAFETY: the caller's promise is the same.
    let tensor = unsafe { ManagedTensor::from_raw(pointer) }.unwrap();
    let volume = Incoming::from_dlpack(tensor).unwrap();
    black_box((&*volume.data, volume.shape));
}

#[inline(never)]
fn repeat_export(data: &Arc<Vec<f32>>, calls: u32) {
    for _ in 0..calls {
        let pointer = black_box(export(data.clone(), black_box(SHAPE)));
        // SAFETY: the export is new, so its header is valid.
        let deleter = unsafe { (*pointer).deleter }.unwrap();
        // SAFETY: nothing else has the export, so this is the deleter's one call.
        unsafe { deleter(pointer) };
    }
}

#[inline(never)]
fn repeat_import(data: &Arc<Vec<f32>>, calls: u32) {
    // A deleter of its own makes the tensor foreign, and one that does nothing lets it be used again.
    extern "C" fn keep(_: Pointer) {}
    let pointer = export(data.clone(), SHAPE);
    // SAFETY: the export is new, so its header is valid and nothing else has it.
    unsafe { (*pointer).deleter = Some(keep) };
    for _ in 0..calls {
        // SAFETY: the tensor is never freed, and each import ends before the next.
        unsafe { import(black_box(pointer)) };
    }
}

/// A second use of each conversion, as real programs have. The optimiser inlines a lone use unasked.
#[inline(never)]
fn round_trip(data: Arc<Vec<f32>>) -> Option<Incoming> {
    Incoming::from_dlpack(Outgoing { data, shape: SHAPE }.into_dlpack().ok()?).ok()
}

fn main() {
    black_box(round_trip as fn(_) -> _);
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (repeat, calls): (fn(&_, _), _) = match &arguments[..] {
        [work, calls] if work == "export" => (repeat_export, calls),
        [work, calls] if work == "import" => (repeat_import, calls),
        _ => panic!("expected `export CALLS` or `import CALLS`, got {arguments:?}"),
    };
    repeat(&Arc::new(vec![0.0; SHAPE.iter().product()]), calls.parse().expect("a number of calls"));
}
