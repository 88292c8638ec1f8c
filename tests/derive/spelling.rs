//! How a type is spelt in a constant, for stubs.

#![allow(dead_code, reason = "only the types matter")]

use dlpack_runtime::__private::Text;
use dlpack_runtime::element::F8E4M3Fn;
use dlpack_runtime::{Buffer, DataType, FromDlpack};
use ndarray::{Array2, ArrayD};

fn spelt<T: FromDlpack>() -> &'static str {
    const { &Text::EMPTY.signature(T::__SIGNATURE) }.as_str()
}

#[derive(FromDlpack)]
struct Around<S>(#[dlpack(data)] S);

#[derive(FromDlpack)]
struct Ranked<S>(#[dlpack(data, copy)] S, #[dlpack(shape)] [usize; 2]);

#[derive(FromDlpack)]
#[dlpack(shape = [rows, 4])]
struct Listed<S> {
    #[dlpack(data)]
    data: S,
    rows: usize,
}

#[derive(FromDlpack)]
enum Either<A, B> {
    A(A),
    B(B),
}

#[derive(FromDlpack)]
struct Bytes(#[dlpack(data)] Buffer<u8>, #[dlpack(dtype)] DataType, #[dlpack(shape)] Vec<usize>);

#[test]
fn the_outermost_shape_is_spelt_with_the_innermost_dtype() {
    type Floats = Either<Buffer<f32>, Buffer<f64>>;
    assert_eq!(spelt::<Buffer<[[F8E4M3Fn; 2]; 10]>>(), "float8_e4m3fn[_, 10, 2]");
    assert_eq!(spelt::<Around<Listed<Buffer<i8>>>>(), "int8[rows, 4]");
    assert_eq!(spelt::<Ranked<Vec<[u8; 3]>>>(), "uint8[_, _, 3]");
    assert_eq!(spelt::<Ranked<ArrayD<u8>>>(), "uint8[_, _]");
    assert_eq!(spelt::<Ranked<Array2<u8>>>(), "uint8[_, _]");
    assert_eq!(spelt::<Bytes>(), "any[..]");
    assert_eq!(spelt::<Listed<Bytes>>(), "any[rows, 4]");
    assert_eq!(spelt::<Listed<Floats>>(), "float32[rows, 4] | float64[rows, 4]");
    assert_eq!(
        spelt::<Either<Listed<Buffer<bool>>, Around<Floats>>>(),
        "bool[rows, 4] | float32[_] | float64[_]"
    );
}

#[test]
fn a_dtype_is_spelt_as_it_prints() {
    for name in ["bool", "bcomplex32", "float32x4", "float4_e2m1fnx2", "code42_16", "code6_16"] {
        let dtype: DataType = name.parse().unwrap();
        assert_eq!((Text::EMPTY.dtype(Some(dtype)).as_str(), &*dtype.to_string()), (name, name));
    }
}

#[test]
fn text_that_is_too_long_ends_at_a_word() {
    let text = (0..400).fold(Text::EMPTY, |text, _| text.word("é,")).word("x");
    assert_eq!(text.as_str(), "é,".repeat(341));
}
