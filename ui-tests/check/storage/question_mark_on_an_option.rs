use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], data = self.values.get(..2)?)]
struct Row {
    values: Vec<u8>,
}

fn main() {}

// advice: use `.ok_or(...)?`
// - (..2)
// + (..2).ok_or("too short")
#[test]
fn mended() {
    exports::<u8>(Row { values: count(3) }, &[2]);
}
