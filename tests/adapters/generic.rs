//! An adapter's type is not refused as generic data, even where no bound yet says that it is storage.

#![allow(dead_code, reason = "the definitions are the test")]

#[allow(unused_macros, reason = "each adapter is optional")]
macro_rules! accepted {
    ($name:ident<$($parameter:ident),+> = $data:ty) => {
        #[derive(dlpack_runtime::AsDlpack, dlpack_runtime::FromDlpack)]
        struct $name<$($parameter),+>(#[dlpack(data)] $data);
    };
}

#[cfg(feature = "ndarray")]
accepted!(Array<T, D> = ndarray::Array<T, D>);
#[cfg(feature = "ndarray")]
accepted!(Handle<D> = dlpack_runtime::ndarray::ArrayHandle<u8, D>);
#[cfg(feature = "nalgebra")]
accepted!(Matrix<T> = nalgebra::DMatrix<T>);
#[cfg(feature = "image")]
accepted!(Image<C> = image::ImageBuffer<image::Rgb<u8>, C>);
