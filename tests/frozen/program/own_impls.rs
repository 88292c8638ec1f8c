//! The public traits, implemented by hand with their required items alone.

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, BufferMut, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor, Rejected, TensorView, TensorViewMut,
};

use crate::elements::Metres;
use crate::support::{Outcome, ramp, refusal, values};

pub struct Samples(pub Vec<u8>);

impl IntoDlpack for Samples {
    fn into_dlpack(self) -> Result<ManagedTensor, Rejected<Self>> {
        self.0.into_dlpack().map_err(|rejected| {
            let (error, vec) = rejected.into_parts();
            Rejected::new(error, Self(vec))
        })
    }
}

impl AsDlpack for Samples {
    fn as_dlpack(&self) -> Result<TensorView<'_>, Error> {
        self.0.as_dlpack()
    }
}

impl AsDlpackMut for Samples {
    fn as_dlpack_mut(&mut self) -> Result<TensorViewMut<'_>, Error> {
        self.0.as_dlpack_mut()
    }
}

impl FromDlpack for Samples {
    fn from_dlpack(tensor: ManagedTensor) -> Result<Self, Rejected<ManagedTensor>> {
        Buffer::from_dlpack(tensor).map(|buffer: Buffer<u8>| Self(buffer.to_vec()))
    }
}

impl FromDlpack<TensorView<'_>> for Samples {
    fn from_dlpack(view: TensorView<'_>) -> Result<Self, Error> {
        Ok(Self(view.as_slice()?.to_vec()))
    }
}

impl FromDlpack<TensorViewMut<'_>> for Samples {
    fn from_dlpack(view: TensorViewMut<'_>) -> Result<Self, Error> {
        Self::from_dlpack(view.view())
    }
}

// A blanket impl for `&T` or `Box<T>` would conflict with these two.
impl AsDlpack for &Samples {
    fn as_dlpack(&self) -> Result<TensorView<'_>, Error> {
        self.0[..1].as_dlpack()
    }
}

impl IntoDlpack for Box<Samples> {
    fn into_dlpack(self) -> Result<ManagedTensor, Rejected<Self>> {
        Err(Rejected::new(Error::new(ErrorKind::Unsupported, "boxed"), self))
    }
}

#[test]
fn a_type_with_impls_of_its_own_crosses() -> Outcome {
    let mut tensor = ramp::<u8>(&[3]);
    assert_eq!(Samples::from_dlpack(tensor.view())?.0, [0, 1, 2]);
    assert_eq!(Samples::from_dlpack(tensor.view_mut()?)?.0, [0, 1, 2]);
    let mut samples = Samples::from_dlpack(tensor)?;

    let object: &mut dyn AsDlpackMut = &mut samples;
    object.as_dlpack_mut()?.into_slice::<u8>()?.reverse();
    assert_eq!(values::<u8>(&samples as &dyn AsDlpack), [2, 1, 0]);
    assert_eq!(values::<u8>(&&samples), [2]);
    assert!(samples.into_builder().read_only().build()?.is_read_only());
    assert_eq!(refusal(Box::new(Samples(vec![])).into_dlpack()), ErrorKind::Unsupported);
    Ok(())
}

#[test]
fn an_element_needs_only_its_dtype() -> Outcome {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Path(#[dlpack(data, copy)] Vec<Metres>);

    assert_eq!(values::<f32>(&vec![Metres(1.5)].into_dlpack()?), [1.5]);
    assert_eq!(BufferMut::<Metres>::from_dlpack(ramp::<f32>(&[2]))?[1].0, 1.0);
    assert_eq!(Path::from_dlpack(ramp::<f32>(&[2]))?.0[1].0, 1.0);
    Ok(())
}

#[test]
fn a_derive_stands_beside_impls_by_hand() -> Outcome {
    #[derive(AsDlpack)]
    #[dlpack(shape = [_])]
    struct Mixed(#[dlpack(data)] Vec<u8>);

    impl IntoDlpack for Mixed {
        fn into_dlpack(self) -> Result<ManagedTensor, Rejected<Self>> {
            self.as_dlpack()
                .and_then(|view| view.copy())
                .map_err(|error| Rejected::new(error, self))
        }
    }

    #[derive(IntoDlpack)]
    #[dlpack(shape = [1])]
    struct Converted(#[dlpack(data)] Vec<u8>);

    impl TryFrom<Converted> for ManagedTensor {
        type Error = Failure;
        fn try_from(value: Converted) -> Result<Self, Failure> {
            Ok(value.into_dlpack()?)
        }
    }

    #[derive(Debug, PartialEq)]
    struct Failure(ErrorKind);

    impl<T> From<Rejected<T>> for Failure {
        fn from(rejected: Rejected<T>) -> Self {
            Self(rejected.error().kind())
        }
    }

    assert_eq!(values::<u8>(&Mixed(vec![4]).into_dlpack()?), [4]);
    assert_eq!(ManagedTensor::try_from(Converted(vec![])).err(), Some(Failure(ErrorKind::Shape)));
    Ok(())
}
