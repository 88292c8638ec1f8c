//! Code that compiles today and that a harmless-looking addition would break, or change.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;

use dlpack_runtime::{
    AsDlpack, Buffer, BufferMut, DataType, Device, Element, Error, ErrorKind, FromDlpack,
    IntoDlpack, ManagedTensor, Source, Stream, TensorView, TensorViewMut,
};

use crate::support::{Outcome, ramp, refusal, values};

/// A second `PartialEq`, `AsRef` or `FromIterator` would leave these types unknown.
#[test]
fn a_single_impl_gives_the_type() -> Outcome {
    macro_rules! check {
        ($($Buffer:ident),*) => {$(
            let buffer = $Buffer::from(vec![1_u8, 2]);
            assert!(buffer == vec![1, 2].into());
            assert!(buffer == (1..3).collect());
            assert!(buffer != Default::default());
            assert!(buffer == FromDlpack::from_dlpack(vec![1_u8, 2].into_dlpack()?)?);
            assert_eq!(buffer.as_ref().len(), 2);
            let parsed: $Buffer<u8> = ["1", "2"].iter().map(|text| text.parse().unwrap()).collect();
            assert_eq!(parsed, buffer);
        )*};
    }
    check!(Buffer, BufferMut);
    assert_eq!(BufferMut::from(vec![1_u8]).as_mut().len(), 1);

    assert!(DataType::F32 == "float32".parse()?);
    assert!(Device::cuda(1) == "cuda:1".parse()?);
    assert!(Stream::LEGACY_DEFAULT == Default::default());

    struct Wrapped(ManagedTensor);
    impl From<Wrapped> for ManagedTensor {
        fn from(wrapped: Wrapped) -> Self {
            wrapped.0
        }
    }
    assert_eq!(*Buffer::<u8>::from_dlpack(Wrapped(ramp::<u8>(&[2])).into())?, [0, 1]);
    Ok(())
}

/// `Clone`, `Ord` or `IntoIterator` on a buffer would be found before the slice's method.
#[test]
fn methods_reach_the_slice_through_a_buffer() {
    macro_rules! check {
        ($($Buffer:ident),*) => {$(
            let buffer = $Buffer::from(vec![1_u8, 2]);
            let mut owned: Vec<u8> = buffer.to_owned();
            owned.push(3);
            buffer.clone_into(&mut owned);
            assert_eq!(owned, [1, 2]);
            assert!(buffer.cmp(&[1, 3][..]).is_lt());
            #[allow(clippy::into_iter_on_ref)]
            let first: Option<&u8> = buffer.into_iter().next();
            assert_eq!((first, buffer.to_vec(), &buffer[1..]), (Some(&1), owned, &[2][..]));
            assert_eq!((&buffer).into_iter().sum::<u8>(), 3);
            assert!(HashSet::from([buffer]).contains(&[1, 2][..]));
        )*};
    }
    check!(Buffer, BufferMut);
}

#[test]
fn a_type_around_a_buffer_has_a_clone_of_its_own() -> Outcome {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Signal<T: Element>(#[dlpack(data)] Buffer<T>);

    impl<T: Element> Clone for Signal<T> {
        fn clone(&self) -> Self {
            Self(Buffer::from(self.0.to_owned()))
        }
    }

    let signal = Signal::<u8>::from_dlpack(ramp::<u8>(&[2]))?;
    let (copy, elements): (_, Vec<u8>) = (signal.clone(), signal.0.to_owned());
    assert_eq!(*copy.0, elements);
    Ok(())
}

#[test]
fn a_data_expression_coerces_to_a_slice() -> Outcome {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    #[dlpack(data = match self {
        Self::Growing(vec) => vec,
        Self::Shared(arc) => arc,
        Self::Inline(array) => array,
        Self::Empty => &[],
    })]
    enum Store {
        Growing(Vec<u8>),
        Shared(Arc<Buffer<u8>>),
        Inline([u8; 1]),
        Empty,
    }

    #[derive(IntoDlpack)]
    #[dlpack(shape = [_], data = &self.0, data_mut = if self.2 { &mut self.0 } else { &mut self.1 })]
    struct Either(Box<[u8]>, [u8; 2], bool);

    let shared = Arc::new(Buffer::from(vec![1]));
    for store in [Store::Growing(vec![1]), Store::Shared(shared), Store::Inline([1])] {
        assert_eq!(values::<u8>(&store.into_dlpack()?), [1]);
    }
    assert_eq!(Store::Empty.as_dlpack()?.shape(), [0]);
    assert_eq!(Either(Box::default(), [0; 2], false).into_dlpack()?.shape(), [2]);
    Ok(())
}

#[test]
fn a_name_stands_on_an_elements_axis_in_a_generic_type() -> Outcome {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [points, coordinates])]
    struct Cloud<T> {
        #[dlpack(data)]
        data: Buffer<T>,
        points: usize,
        coordinates: usize,
    }

    let cloud = Cloud::<[f32; 3]>::from_dlpack(ramp::<f32>(&[4, 3]))?;
    assert_eq!((cloud.points, cloud.coordinates, cloud.data.len()), (4, 3, 4));
    assert_eq!(cloud.into_dlpack()?.shape(), [4, 3]);
    assert_eq!(Cloud::<f32>::from_dlpack(ramp::<f32>(&[4, 3]))?.data.len(), 12);
    Ok(())
}

#[test]
fn a_generic_type_nests_storage_by_an_alias_or_a_derive() -> Outcome {
    type Shared<T> = Arc<Vec<T>>;

    #[derive(IntoDlpack)]
    struct Inner<T>(#[dlpack(data)] Shared<T>, #[dlpack(shape)] [usize; 2]);

    #[derive(IntoDlpack)]
    #[dlpack(shape = [_, 2])]
    struct Outer<T>(#[dlpack(data)] Inner<T>);

    assert_eq!(Outer(Inner(Arc::new(vec![0_u8; 6]), [3, 2])).into_dlpack()?.shape(), [3, 2]);
    assert!(Outer(Inner(Arc::new(vec![0_u8; 6]), [2, 3])).into_dlpack().is_err());
    Ok(())
}

#[test]
fn an_enum_of_buffers_works_beside_a_shape() -> Outcome {
    #[derive(IntoDlpack, FromDlpack)]
    enum Elements {
        Bytes(Buffer<u8>),
        Floats(Buffer<f32>),
    }

    #[derive(IntoDlpack, FromDlpack)]
    struct Dynamic(#[dlpack(data)] Elements, #[dlpack(shape)] Vec<usize>);

    let dynamic = Dynamic::from_dlpack(ramp::<f32>(&[3]))?;
    assert!(matches!(dynamic.0, Elements::Floats(_)) && dynamic.1 == [3]);
    assert_eq!(values::<f32>(&dynamic.into_dlpack()?), [0.0, 1.0, 2.0]);
    Ok(())
}

#[test]
fn a_value_that_is_not_sync_is_exported_and_dropped_with_its_tensor() -> Outcome {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Counted(#[dlpack(data)] Vec<u8>, Cell<Option<Arc<()>>>);

    impl Drop for Counted {
        fn drop(&mut self) {
            self.1.take();
        }
    }

    let count = Arc::new(());
    let tensor = Counted(vec![0], Cell::new(Some(count.clone()))).into_dlpack()?;
    assert_eq!(Arc::strong_count(&count), 2);
    std::thread::spawn(move || drop(tensor)).join().unwrap();
    assert_eq!(Arc::strong_count(&count), 1);
    Ok(())
}

/// Impls for `Arc<S>` or `Box<S>` are found first, and must serve wherever `S`'s did.
#[test]
fn methods_reach_a_tensor_type_through_a_pointer() -> Outcome {
    #[derive(AsDlpack)]
    #[dlpack(shape = [_])]
    struct Borrowed<'a>(#[dlpack(data)] &'a [u8]);

    let elements = vec![1_u8, 2];
    assert_eq!(Arc::new(Borrowed(&elements)).as_dlpack()?.shape(), [2]);
    assert_eq!(Arc::new(ramp::<u8>(&[2, 3])).as_dlpack()?.shape(), [2, 3]);
    let object: Arc<dyn AsDlpack> = Arc::new(elements);
    assert_eq!(object.as_dlpack()?.shape(), [2]);
    assert!(!Box::new(Buffer::<u8>::zeroed(1)).into_dlpack()?.is_read_only());
    Ok(())
}

#[test]
fn views_are_covariant_and_their_borrows_end_at_their_last_use() -> Outcome {
    fn shorten<'a>(view: TensorView<'static>, _: &'a u8) -> TensorView<'a> {
        view
    }
    fn shorten_mut<'a, 'b: 'a>(view: TensorViewMut<'b>, _: &'a u8) -> TensorViewMut<'a> {
        view
    }
    fn outlive_the_view(tensor: &ManagedTensor) -> Result<&[u8], Error> {
        tensor.view().as_slice()
    }

    let mut tensor = ramp::<u8>(&[2]);
    let written = shorten_mut(tensor.view_mut()?, &0);
    assert_eq!(written.shape(), [2]);
    let read = tensor.view();
    assert!(!read.overlaps(&shorten([0_u8][..].as_dlpack()?, &0)));
    assert_eq!(outlive_the_view(&tensor)?, [0, 1]);
    drop(tensor);
    Ok(())
}

#[test]
fn generic_code_needs_only_the_public_bounds() -> Outcome {
    fn import<S: Source, T: FromDlpack<S>>(
        source: S,
    ) -> Result<T, Box<dyn std::error::Error + Send + Sync>> {
        Ok(T::from_dlpack(source)?)
    }
    fn cause<S: Source>(error: S::Error) -> Error {
        error.into()
    }
    fn relay<A: IntoDlpack, B: FromDlpack>(value: A) -> Result<B, Error> {
        Ok(B::from_dlpack(value.into_builder().read_only().build()?)?)
    }
    /// `Element` implies each of these.
    fn twice<T: Element>(element: T) -> impl Send + Sync + 'static + AsRef<[T]> {
        assert!(bytemuck::bytes_of(&T::zeroed()).iter().all(|byte| *byte == 0));
        Buffer::from(vec![element, element])
    }

    let tensor = ramp::<u8>(&[2]);
    assert_eq!(import::<_, &[u8]>(tensor.view()).unwrap(), [0, 1]);
    let error = <&[f32]>::from_dlpack(tensor.view()).unwrap_err();
    assert_eq!(cause::<TensorView>(error).kind(), ErrorKind::DataType);
    assert_eq!(refusal(relay::<_, BufferMut<u8>>(tensor)), ErrorKind::ReadOnly);
    assert_eq!(twice(true).as_ref(), [true, true]);
    Ok(())
}
