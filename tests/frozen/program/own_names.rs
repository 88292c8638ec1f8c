//! A user's own names, beside a glob import of the runtime and inside derived types.

use std::sync::mpsc::*;

use dlpack_runtime::*;

use crate::support::{Outcome, ramp};

// A local name hides one of the glob's, so the runtime may take any of these.
struct Tensors(Vec<ManagedTensor>);
struct DeviceSlice(usize);
mod prelude {
    pub const LEN: usize = 2;
}

// Two globs with one name are ambiguous, so it may take none of these.
mod model {
    pub struct Tensor(pub usize);
    pub struct Shape(pub usize);
    pub struct Layout(pub usize);
    pub struct Storage(pub usize);
    pub struct Signature(pub usize);
}
use model::*;

#[test]
fn a_glob_import_leaves_other_names_alone() {
    // A glob would hide the standard prelude's `Result`.
    let parsed: Result<usize, std::num::ParseIntError> = "2".parse();
    let (sender, receiver): (Sender<_>, Receiver<_>) = channel();
    sender.send(Tensors(vec![ramp::<u8>(&[parsed.unwrap()])])).unwrap();
    let len = receiver.recv().unwrap().0[0].shape()[0] as usize;
    assert_eq!(DeviceSlice(len).0, prelude::LEN);
    assert_eq!(
        [Tensor(len).0, Shape(len).0, Layout(len).0, Storage(len).0, Signature(len).0],
        [2; 5]
    );
}

/// Each item would be ambiguous if one of the runtime's traits, or a supertrait, gained its name.
trait Described: Sized {
    const NAME: &str = "mine";
    const RANK: usize = 1;
    const SHAPE: usize = 2;
    const SIGNATURE: usize = 3;
    const CHANNELS: usize = 4;
    const ZERO: usize = 5;

    fn signature() -> usize {
        6
    }
    fn cast(&self) -> usize {
        7
    }
    fn to_f64(&self) -> usize {
        8
    }
    fn shape(&self) -> usize {
        9
    }
    fn dtype(&self) -> usize {
        10
    }
    fn ndim(&self) -> usize {
        11
    }
}

impl<T> Described for T {}

#[test]
fn a_users_trait_stands_beside_each_of_the_runtimes() {
    macro_rules! check {
        ($value:expr, $($bounds:tt)*) => {{
            fn items<T: Described + $($bounds)*>(value: T) -> [usize; 12] {
                let (a, b, c) = (value.cast(), value.to_f64(), value.shape());
                let (d, e, f) = (value.dtype(), value.ndim(), T::NAME.len() - 4);
                [f, T::RANK, T::SHAPE, T::SIGNATURE, T::CHANNELS, T::ZERO, T::signature(), a, b, c, d, e]
            }
            assert!(items($value).into_iter().eq(0..12));
        }};
    }
    check!(0_u8, Element);
    check!(Buffer::<u8>::default(), IntoDlpack + AsDlpack + AsDlpackMut + FromDlpack);
    check!((), DeviceOwner);
}

/// Its fields are named like options and keywords, and its methods like those that generated code needs.
#[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
#[dlpack(shape = [batch, element, cast, output, shape])]
struct Clashing {
    #[dlpack(data)]
    dlpack: BufferMut<u8>,
    batch: usize,
    element: usize,
    cast: usize,
    output: usize,
    shape: usize,
}

/// The type does not say `builder`, so this name is free.
struct ClashingBuilder(u8);

macro_rules! own_methods {
    ($($name:ident)*) => {
        #[allow(clippy::should_implement_trait, clippy::wrong_self_convention)]
        impl Clashing {
            $(fn $name(&self) -> &'static str { stringify!($name) })*
        }

        #[test]
        fn a_derived_type_keeps_its_own_methods_and_fields() -> Outcome {
            let mut value = <Clashing as FromDlpack>::from_dlpack(ramp::<u8>(&[1, 2, 3, 4, 5]))?;
            $(assert_eq!(Clashing::$name(&value), stringify!($name));)*
            assert_eq!([value.batch, value.element, value.cast, value.output, value.shape], [1, 2, 3, 4, 5]);
            assert_eq!(TensorViewMut::shape(&AsDlpackMut::as_dlpack_mut(&mut value)?), [1, 2, 3, 4, 5]);
            assert_eq!(ManagedTensor::shape(&IntoDlpack::into_dlpack(value)?), [1, 2, 3, 4, 5]);
            assert_eq!(ClashingBuilder(1).0, 1);
            Ok(())
        }
    };
}

own_methods! {
    into_dlpack as_dlpack as_dlpack_mut from_dlpack into_builder into_tensors from_tensors builder
    shape strides dtype device len ndim signature check lend lend_mut adopt take clone into as_ref
}

/// Generated code names none of these by the path that the user's module gives them.
#[allow(dead_code, non_camel_case_types)]
mod shadowed {
    struct Ok;
    struct Err;
    struct Some;
    struct None;
    struct Result;
    struct Option;
    struct Error;
    struct Box;
    struct Send;
    struct Default;
    struct i64;
    mod core {}
    mod std {}
    mod dlpack_runtime {}

    #[derive(::dlpack_runtime::IntoDlpack, ::dlpack_runtime::FromDlpack)]
    #[dlpack(shape = [len], builder)]
    pub struct Vector<S> {
        #[dlpack(data)]
        pub source: S,
        pub len: usize,
        #[dlpack(default)]
        pub value: u8,
    }
}

#[test]
fn generated_code_ignores_shadowed_names() -> Outcome {
    let vector = shadowed::Vector::builder().source(vec![0_u8; 2]).len(2).build()?;
    assert_eq!(shadowed::Vector::<Buffer<u8>>::from_dlpack(vector.into_dlpack()?)?.len, 2);
    Ok(())
}
