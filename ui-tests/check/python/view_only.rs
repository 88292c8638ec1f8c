use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
#[dlpack(shape = [_], python)]
struct Row(#[dlpack(data)] Vec<f32>);

fn main() {}

// advice: give dlpack-runtime `features = ["python"]`
// elsewhere: tests/python/protocol/test_arguments.py test_a_failed_check_is_a_value_error_and_leaves_the_argument_usable

// advice: remove `python`
// - , python
// +
#[test]
fn mended() {
    assert_ramp::<f32>(Row(count(3)).as_dlpack().unwrap(), &[3]);
}
