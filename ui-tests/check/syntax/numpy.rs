use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], numpy)]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn main() {}

// advice: did you mean `python`?
// elsewhere: tests/python/protocol/test_arguments.py test_a_failed_check_is_a_value_error_and_leaves_the_argument_usable
