//! Types that strain the way in which generated code names fields and states bounds.
#![forbid(unsafe_code, unused)]
#![deny(warnings)]

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, DataType, Device, Element, FromDlpack, IntoDlpack,
};

mod private {
    use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Hidden<T>(#[dlpack(data)] Buffer<T>);

    #[derive(IntoDlpack, FromDlpack)]
    pub struct Public<T>(#[dlpack(data)] Hidden<T>);

    #[derive(IntoDlpack, FromDlpack)]
    pub struct Concrete(#[dlpack(data)] Hidden<u8>);
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(builder)]
struct NamesItself {
    #[dlpack(data, copy)]
    cells: [u8; Self::LEN],
    #[dlpack(shape)]
    shape: [core::num::NonZeroU8; Self::RANK],
    #[dlpack(default = Self::LEN)]
    spare: usize,
}

impl NamesItself {
    const LEN: usize = 4;
    const RANK: usize = 1;
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(builder)]
struct AllGeneric<S, Shape, I, D, K, Extra>
where
    Extra: Copy,
{
    #[dlpack(data)]
    data: S,
    #[dlpack(shape)]
    shape: Shape,
    #[dlpack(strides)]
    strides: Shape,
    #[dlpack(offset)]
    offset: I,
    #[dlpack(device)]
    device: D,
    #[dlpack(dtype)]
    dtype: K,
    #[dlpack(default)]
    extra: Extra,
}

#[derive(AsDlpack, FromDlpack)]
#[dlpack(shape = [self.1])]
struct Borrowed<'a, T>(#[dlpack(data)] &'a [T], u16);

#[derive(AsDlpack, FromDlpack)]
enum Either<'a, T> {
    Floats(Borrowed<'a, f32>),
    Other(Borrowed<'a, T>),
}

#[derive(FromDlpack)]
#[dlpack(from = Borrowed<'a, T>, check = Self::is_some)]
struct First<'a, T>(Option<&'a T>);

impl<'a, T> From<Borrowed<'a, T>> for First<'a, T> {
    fn from(all: Borrowed<'a, T>) -> Self {
        Self(all.0.first())
    }
}

impl<T> First<'_, T> {
    fn is_some(&self) -> Result<(), &str> {
        self.0.map(drop).ok_or("empty")
    }
}

#[derive(AsDlpackMut)]
#[dlpack(data_mut = self.0.as_mut().ok_or("taken")?, shape = [_], bound = "T: Element")]
struct OnlyMutable<T>(Option<Vec<T>>);

#[derive(IntoDlpack)]
#[dlpack(data = match self { Self::Inline(a) => a, Self::Heap(v) => v }, shape = [_])]
enum Small {
    Inline([u8; 2]),
    Heap(Vec<u8>),
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)]
#[repr(transparent)]
struct Metres<T>(T);

fn main() {
    let bytes = || vec![1_u8, 2, 3, 4].into_dlpack().unwrap();
    let public = private::Public::<u8>::from_dlpack(bytes()).unwrap();
    let concrete = private::Concrete::from_dlpack(public.into_dlpack().unwrap()).unwrap();
    assert_eq!(concrete.as_dlpack().unwrap().shape(), [4]);

    let named = NamesItself::from_dlpack(bytes().view()).unwrap();
    let named = NamesItself::builder().cells(named.cells).shape(named.shape).build().unwrap();
    assert_eq!(named.spare, 4);

    type Chosen = AllGeneric<Buffer<u8>, Vec<i8>, u8, Device, DataType, bool>;
    let all = Chosen::from_dlpack(bytes()).unwrap();
    let builder = Chosen::builder().data(all.data).shape(vec![2]).strides(vec![-1]).offset(3);
    let all = builder.device(all.device).dtype(all.dtype).extra(true).build().unwrap();
    assert!(all.extra && all.as_dlpack().unwrap().strides() == [-1]);

    let tensor = bytes();
    let either = Either::<u8>::from_dlpack(tensor.view()).unwrap();
    assert!(matches!(either, Either::Other(Borrowed(_, 4))));
    assert_eq!(First::<u8>::from_dlpack(either.as_dlpack().unwrap()).unwrap().0, Some(&1));

    let mut mutable = OnlyMutable(Some(vec![Metres(1.0_f32); 3]));
    assert_eq!(mutable.as_dlpack_mut().unwrap().shape(), [3]);
    for (small, len) in [(Small::Inline([0; 2]), 2), (Small::Heap(vec![0; 5]), 5)] {
        assert_eq!(small.into_dlpack().unwrap().shape(), [len]);
    }
}
