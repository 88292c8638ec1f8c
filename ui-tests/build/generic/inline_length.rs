use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
#[dlpack(shape = [N, N])]
struct Square<const N: usize> {
    #[dlpack(data)]
    cells: [f32; 16],
}

fn main() {
    let _ = Square::<3> { cells: [0.0; 16] }.as_dlpack();
}

// advice: make them equal
// - <3>
// + <4>
#[test]
fn mended() {
    let square = Square::<4> { cells: count(16).try_into().unwrap() };
    assert_ramp::<f32>(square.as_dlpack().unwrap(), &[4, 4]);
    main();
}
