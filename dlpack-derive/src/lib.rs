//! The macros of [`dlpack-runtime`](https://docs.rs/dlpack-runtime), which re-exports them and
//! has the manual. Depend on that crate, not on this one.
//!
//! A macro here only says which field plays which role. It emits a constant description and thin
//! calls into the runtime, and never `unsafe`.
#![forbid(unsafe_code)]

mod derives;
#[cfg(feature = "function")]
mod function;
mod methods;

use derives::Derive;
use proc_macro::TokenStream;

/// Lets a type be given away as a DLPack tensor. Also implements `AsDlpack`.
///
/// One field is the `#[dlpack(data)]`. The shape is a `#[dlpack(shape)]` field, or a list on the
/// type such as `#[dlpack(shape = [height, width, 3])]`.
///
/// | on a field | meaning |
/// | --- | --- |
/// | `data` | the storage. With `copy`, an import may copy into it. With `cast`, that copy may also convert the dtype |
/// | `shape` | an array, `Vec`, boxed slice or `SmallVec` of integers |
/// | `strides`, `offset` | in elements, or in bytes with `bytes` |
/// | `device` | a `Device`, or a type that converts to and from one |
/// | `dtype` | a `DataType`, or a type that converts. The storage is then bytes |
/// | `default`, `default = expr` | how an import or a builder fills a field with no role |
///
/// | on the type | meaning |
/// | --- | --- |
/// | `shape = [..]`, `strides = [..]` | each entry is a field, a constant, `_`, or an expression over `self`. In a shape, `..batch`, `..` and `..element` stand for several axes |
/// | `shape = expr`, and so `strides`, `offset`, `dtype` | an expression over `self`, which may use `?` |
/// | `bytes` | the type's `strides` and `offset` count bytes |
/// | `data = expr`, `data_mut = expr` | a `&[T]` or a `&mut [T]`, in place of a `data` field |
/// | `device_data = expr`, `device_data_mut = expr` | the same on any device: a `DeviceSlice`, and an `Option<DeviceSliceMut>` |
/// | `order = "F"` | column-major |
/// | `device = "cuda"` | only this kind of device |
/// | `read_only` | always export read-only |
/// | `from = Raw`, `try_from = Raw` | import `Raw`, then convert it with `From` or `TryFrom` |
/// | `check = path` | a `fn(&Self) -> Result<(), impl Display>` that can refuse an import |
/// | `builder` | also generate a builder, whose `build()` checks the layout |
/// | `python` | also convert to and from Python objects, with PyO3 |
/// | `bound = "..."` | replaces the inferred `where` clause |
/// | `crate = path` | where `dlpack_runtime` is |
///
/// An enum whose variants each hold one tensor exports the one that it holds.
///
/// ```
/// use dlpack_runtime::IntoDlpack;
///
/// #[derive(IntoDlpack)]
/// #[dlpack(shape = [height, width, 3])]
/// struct Image {
///     #[dlpack(data)]
///     pixels: Vec<u8>,
///     height: u32,
///     width: u32,
/// }
///
/// let tensor = Image { pixels: vec![0; 24], height: 2, width: 4 }.into_dlpack()?;
/// assert_eq!(tensor.shape(), [2, 4, 3]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[proc_macro_derive(IntoDlpack, attributes(dlpack))]
pub fn into_dlpack(input: TokenStream) -> TokenStream {
    derives::expand(Derive::IntoDlpack, input.into()).into()
}

/// Lets a type be made from a DLPack tensor, or borrow from a view of one.
///
/// It reads the same attributes as [`IntoDlpack`]. Each field needs a role, a place in a list, or
/// `#[dlpack(default)]`. An enum whose variants each hold one tensor takes the first that fits.
///
/// ```
/// use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};
///
/// #[derive(FromDlpack)]
/// #[dlpack(shape = [side, side])]
/// struct Square {
///     #[dlpack(data)]
///     values: Buffer<f32>,
///     side: usize,
/// }
///
/// let tensor = vec![1.0_f32; 9].into_builder().shape([3, 3]).build()?;
/// let square = Square::from_dlpack(tensor)?;
/// assert_eq!((square.side, square.values.len()), (3, 9));
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[proc_macro_derive(FromDlpack, attributes(dlpack))]
pub fn from_dlpack(input: TokenStream) -> TokenStream {
    derives::expand(Derive::FromDlpack, input.into()).into()
}

/// Lets a type lend a read-only view of itself, even if it borrows or is not `Send`.
///
/// It reads the same attributes as [`IntoDlpack`], which includes it: derive only one of the two.
///
/// ```
/// use dlpack_runtime::AsDlpack;
///
/// #[derive(AsDlpack)]
/// #[dlpack(shape = [_, 2])]
/// struct Pairs<'a>(#[dlpack(data)] &'a [i32]);
///
/// assert_eq!(Pairs(&[1, 2, 3, 4, 5, 6]).as_dlpack()?.shape(), [3, 2]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[proc_macro_derive(AsDlpack, attributes(dlpack))]
pub fn as_dlpack(input: TokenStream) -> TokenStream {
    derives::expand(Derive::AsDlpack, input.into()).into()
}

/// Lets a type lend a writable view of itself.
///
/// It reads the same attributes as [`IntoDlpack`]. The storage must be writable.
///
/// ```
/// use dlpack_runtime::AsDlpackMut;
///
/// #[derive(AsDlpackMut)]
/// #[dlpack(shape = [2, 2])]
/// struct Matrix(#[dlpack(data)] [f32; 4]);
///
/// let mut matrix = Matrix([0.0; 4]);
/// matrix.as_dlpack_mut()?.into_slice::<f32>()?.fill(1.0);
/// assert_eq!(matrix.0, [1.0; 4]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[proc_macro_derive(AsDlpackMut, attributes(dlpack))]
pub fn as_dlpack_mut(input: TokenStream) -> TokenStream {
    derives::expand(Derive::AsDlpackMut, input.into()).into()
}

/// Lets a struct of equal fields, such as `Rgb { r, g, b }`, be an element of a tensor.
///
/// The struct must be `bytemuck::Pod`. With `#[repr(C)]` its fields become the tensor's last axis.
/// A `#[repr(transparent)]` newtype adds no axis. The options are `crate` and `bound`.
///
/// ```
/// use dlpack_runtime::{DataType, Element, IntoDlpack};
///
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)]
/// #[repr(C)]
/// struct Rgb {
///     r: u8,
///     g: u8,
///     b: u8,
/// }
///
/// let tensor = vec![Rgb { r: 1, g: 2, b: 3 }; 5].into_dlpack()?;
/// assert_eq!((tensor.dtype(), tensor.shape()), (DataType::U8, &[5, 3][..]));
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[proc_macro_derive(Element, attributes(dlpack))]
pub fn element(input: TokenStream) -> TokenStream {
    derives::expand(Derive::Element, input.into()).into()
}

/// Lets a record, a struct of several tensors, be given away as named tensors.
///
/// A field that a shape list names is a size, and any other is a member: storage or a tensor type,
/// or an `Option` of one. The lists share their names.
///
/// | on a field | meaning |
/// | --- | --- |
/// | `shape = [..]` | each entry is a name, a constant, `_`, `..batch`, or arithmetic such as `rows + 1` |
/// | `copy`, `cast` | an import may copy the elements, or also convert their dtype |
/// | `device = "cuda"` | only this kind of device |
/// | `rename = "..."` | its name among the tensors, which may have dots |
/// | `nested` | a record, or an `Option` or a `Vec` of one, named as `layers.0.bias` |
/// | `default`, `default = expr` | it is left out, and an import fills it so |
///
/// | on the type | meaning |
/// | --- | --- |
/// | `deny_unknown` | an import refuses a name that the record lacks |
/// | `check = path` | a `fn(&Self) -> Result<(), impl Display>` that can refuse an import |
/// | `python` | also convert from a mapping or an object's attributes, and to a dict |
/// | `bound = "..."` | replaces the inferred `where` clause |
/// | `crate = path` | where `dlpack_runtime` is |
///
/// ```
/// use dlpack_runtime::IntoTensors;
///
/// #[derive(IntoTensors)]
/// struct Batch {
///     #[dlpack(shape = [n, width])]
///     images: Vec<u8>,
///     #[dlpack(shape = [n])]
///     labels: Option<Vec<i64>>,
///     width: usize,
/// }
///
/// let tensors = Batch { images: vec![0; 12], labels: None, width: 4 }.into_tensors()?;
/// assert_eq!((tensors.len(), tensors.get("images").unwrap().shape()), (1, &[3, 4][..]));
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[proc_macro_derive(IntoTensors, attributes(dlpack))]
pub fn into_tensors(input: TokenStream) -> TokenStream {
    derives::expand(Derive::IntoTensors, input.into()).into()
}

/// Lets a record be made from named tensors, which are all checked before any is taken.
///
/// It reads the same attributes as [`IntoTensors`].
///
/// ```
/// use dlpack_runtime::{Buffer, FromTensors, IntoDlpack, Tensors};
///
/// #[derive(FromTensors)]
/// struct Ragged {
///     values: Buffer<f32>,
///     #[dlpack(shape = [rows + 1])]
///     offsets: Buffer<i32>,
///     rows: usize,
/// }
///
/// let (values, offsets) = (vec![0.0_f32; 5].into_dlpack()?, vec![0_i32, 2, 5].into_dlpack()?);
/// let ragged = Ragged::from_tensors(Tensors::from_iter([("values", values), ("offsets", offsets)]))?;
/// assert_eq!((ragged.rows, ragged.values.len(), ragged.offsets[1]), (2, 5, 2));
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[proc_macro_derive(FromTensors, attributes(dlpack))]
pub fn from_tensors(input: TokenStream) -> TokenStream {
    derives::expand(Derive::FromTensors, input.into()).into()
}

/// Gives a `#[pyclass]` the methods `__dlpack__` and `__dlpack_device__`, and `__array__` unless it
/// has its own.
///
/// Put it above the class's `#[pymethods]`. The class must be `AsDlpack` and `Sync`, and Python
/// gets a read-only view of it. The one option is `crate = path`. The manual's page on Python has an
/// example, under "Your own class".
#[proc_macro_attribute]
pub fn dlpack_methods(options: TokenStream, item: TokenStream) -> TokenStream {
    methods::expand(options.into(), item.into()).into()
}

/// Binds a function by the shapes of its parameters. It stays an ordinary Rust function.
///
/// | on the function | meaning |
/// | --- | --- |
/// | `python` | also make it a PyO3 function. Above `#[pymethods]`, do so for each method that has a `#[dlpack]` parameter |
/// | `c`, `tvm` | let `c_library!` or `tvm_library!` export it. Beside them `python` does nothing unless its feature is on |
/// | `T = [f32, f64]` | the dtypes of a type parameter |
/// | `name = "..."` | the name that callers use |
/// | `crate = path` | where `dlpack_runtime` is |
///
/// | on a parameter | meaning |
/// | --- | --- |
/// | `shape = [..]` | it is a tensor. Lists share their names, and a parameter of such a name gets that size |
/// | `output` | the caller gets it back |
/// | `copy`, `cast` | a tensor that does not suit the type is copied, or converted too |
/// | `device = "cuda"` | only this kind of device |
/// | `default = expr` | the caller may leave it out |
///
/// ```
/// use dlpack_runtime::dlpack_function;
///
/// #[dlpack_function(T = [f32, i64])]
/// fn row_sums<T: Copy + std::iter::Sum>(
///     #[dlpack(shape = [..batch, d], copy)] x: &[T],
///     #[dlpack(shape = [..batch], output)] sums: &mut [T],
///     d: usize,
/// ) {
///     for (k, sum) in sums.iter_mut().enumerate() {
///         *sum = x[k * d..][..d].iter().copied().sum();
///     }
/// }
///
/// let mut sums = [0; 2];
/// row_sums(&[1, 2, 3, 4], &mut sums, 2);
/// assert_eq!(sums, [3, 7]);
/// ```
#[cfg(feature = "function")]
#[proc_macro_attribute]
pub fn dlpack_function(options: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(options.into(), item.into()).into()
}
