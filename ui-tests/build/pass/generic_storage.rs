//! Generic data that some arguments make storage is not refused where it is defined.

use dlpack_runtime::{AsDlpack, Buffer, DataType, Element, FromDlpack, IntoDlpack};

trait Backend {
    type Storage: Send + Sync + Unpin;
}

impl Backend for f32 {
    type Storage = String;
}

impl Backend for () {
    type Storage = Buffer<u8>;
}

type Projected<B> = <B as Backend>::Storage;
type Same<S> = S;

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct ByProjection<B: Backend>(#[dlpack(data)] Projected<B>);

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct ByAlias<S>(#[dlpack(data)] Same<S>);

#[derive(IntoDlpack, FromDlpack)]
struct Nested<S>(#[dlpack(data)] ByAlias<S>);

#[derive(AsDlpack, FromDlpack)]
#[dlpack(shape = [_, N])]
struct Borrowed<'a, 'b: 'a, T: 'b + Element, U: ?Sized, const N: usize>(
    #[dlpack(data)] &'a [[T; N]],
    #[dlpack(default)] Option<&'b U>,
)
where
    Self: Sized;

#[derive(AsDlpack)]
struct NestedBorrow<'a, T: Element>(#[dlpack(data)] Borrowed<'a, 'a, T, str, 2>);

#[allow(non_upper_case_globals)]
const i8: DataType = DataType::I8;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], dtype = i8)]
struct NamedLikeAType(#[dlpack(data)] Vec<u8>);

fn main() {
    let tensor = || vec![0_u8; 4].into_dlpack().unwrap();
    let tensor = ByProjection::<()>::from_dlpack(tensor()).unwrap().into_dlpack().ok().unwrap();
    let nested = Nested::<Buffer<u8>>::from_dlpack(tensor).unwrap();
    assert_eq!(nested.as_dlpack().unwrap().shape(), [4]);
    assert_eq!(NestedBorrow(Borrowed(&[[0_u8; 2]], None)).as_dlpack().unwrap().shape(), [1, 2]);
    assert_eq!(NamedLikeAType(vec![0]).as_dlpack().unwrap().dtype(), DataType::I8);
}
