#[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
struct Strided<T, const N: usize> {
    #[dlpack(data, copy)]
    values: Buffer<T>,
    #[dlpack(shape)]
    shape: [usize; N],
    #[dlpack(strides)]
    strides: [isize; N],
    #[dlpack(offset)]
    offset: usize,
}
