use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(into = "Vec<u8>")]
struct Count(u8);

impl From<Count> for Vec<u8> {
    fn from(count: Count) -> Self {
        (0..count.0).collect()
    }
}

fn main() {}

// advice: derive `IntoDlpack` only on the other type, and call `Other::from(value).into_dlpack()`
// - #[derive(IntoDlpack)]
// - #[dlpack(into = "Vec<u8>")]
// +
#[test]
fn mended() {
    exports::<u8>(Vec::from(Count(3)), &[3]);
}
