use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], numpy)]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn main() {}

// advice: did you mean `python`?
// elsewhere: tests/python/protocol/test_arguments.py test_an_enum_lists_its_variants_when_none_fits
