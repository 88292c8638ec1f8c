use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(python)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: give dlpack-runtime `features = ["python"]`
// elsewhere: tests/python/protocol/test_arguments.py test_a_failed_check_is_a_value_error_and_leaves_the_argument_usable
