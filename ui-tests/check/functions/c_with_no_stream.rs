use dlpack_runtime::{DeviceSlice, c_library, dlpack_function};

type Floats<'a> = DeviceSlice<'a, f32>;

#[dlpack_function(c)]
fn launch(#[dlpack(shape = [_])] _x: Floats<'_>) {}

c_library!(prefix = no_stream, launch);

fn main() {}

// advice: say where it is, as in `device = "cuda"`
// - shape = [_]
// + shape = [_], device = "cuda"
#[test]
fn mended() {
    assert!(c_header().contains("_launch(const DLTensor *_x, void *stream);"));
}

// advice: take a `DeviceSlice`
// - _x: Floats<'_>
// + _x: DeviceSlice<'_, f32>
// - type Floats<'a> = DeviceSlice<'a, f32>;
// +
// - no_stream
// + spelt
#[test]
fn mended() {
    assert!(c_header().contains("_launch(const DLTensor *_x, void *stream);"));
}
